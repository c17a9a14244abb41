"""Spectral bounds on edge expansion, which is itself too hard to compute."""

import math
import warnings
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import eigsh, lobpcg

from tgpa_backends import kernels
from tgpa_backends.core.adjacency import Adjacency
from tgpa_backends.core.prepared import Prepared
from tgpa_backends.core.registry import BackendChoice
from tgpa_backends.measures.connectivity import components
from tgpa_backends.measures.spectrum import graph_matrix
from tgpa_backends.results.base import Result
from tgpa_backends.results.tables import Table
from tgpa_backends.runtime.errors import LimitError

_DENSE = 500
_FACTORABLE = 3000  # the widest level of a breadth-first search, which bounds the fill


@dataclass(frozen=True)
class Expansion(Result):
    """Bounds on the least number of edges that leave a set, per node, over sets of at most half."""

    lower: float
    upper: float
    algebraic_connectivity: float
    nodes: int

    def table(self) -> Table:
        rows = [
            ("at least", self.lower),
            ("at most", self.upper),
            ("algebraic connectivity", self.algebraic_connectivity),
        ]
        return Table(f"Expansion of the largest component ({self.nodes:,} nodes)", (), rows)


def expansion(graph: object, *, backend: BackendChoice = None) -> Expansion:
    """Bound the expansion h of the largest component (a disconnected graph's own is 0).

    With a the second-smallest Laplacian eigenvalue and D the largest degree, Cheeger's inequality
    gives a/2 <= h <= sqrt(2 a D). Nor can h pass the smallest degree.
    """
    prepared = Prepared.of(graph, backend)
    nodes = np.flatnonzero(components(prepared).labels == 0).astype(np.int32)
    if len(nodes) < 2:
        return Expansion(math.nan, math.nan, math.nan, len(nodes))
    part = prepared.adjacency.induced(nodes)
    gap, degrees = _algebraic_connectivity(part), part.degrees
    upper = min(math.sqrt(2 * gap * degrees.max()), float(degrees.min()))
    return Expansion(gap / 2, upper, gap, part.n)


def _algebraic_connectivity(graph: Adjacency) -> float:
    laplacian, n = graph_matrix(graph.matrix(), "laplacian"), graph.n
    if n <= _DENSE:
        return float(np.linalg.eigvalsh(laplacian.toarray())[1])
    start = np.random.default_rng(0).standard_normal((n, 2))
    depth = kernels.connectivity.search_order(graph.indptr, graph.indices)[2][0]
    if depth > 20 and n / depth < _FACTORABLE:
        # A thin graph's gap is too small to iterate towards, but its matrix factors cheaply.
        return float(eigsh(laplacian.tocsc(), 2, sigma=-1 / n**2, v0=start[:, 0])[0].max())
    scaling = sparse.diags_array(1 / graph.degrees)
    with warnings.catch_warnings(action="ignore"):  # convergence is checked below
        values, vectors = lobpcg(
            laplacian, start, M=scaling, Y=np.ones((n, 1)), largest=False, tol=1e-6, maxiter=2000
        )
    gap, vector = float(values.min()), vectors[:, values.argmin()]
    if np.linalg.norm(laplacian @ vector - gap * vector) > 1e-3 * gap:
        raise LimitError("the algebraic connectivity did not converge; measure a smaller piece")
    return gap
