"""Eigenvalues of a graph's matrices, found on as small a problem as its structure allows."""

from contextlib import nullcontext
from typing import Any, Literal, TypeAlias

import numpy as np
from scipy import linalg, sparse
from scipy.sparse import csgraph

from tgpa_backends.core.adjacency import Adjacency
from tgpa_backends.core.prepared import Prepared
from tgpa_backends.core.registry import BackendChoice
from tgpa_backends.measures.lanczos import largest_eigenvalues, ranking
from tgpa_backends.measures.weights import weight_matrix
from tgpa_backends.runtime.arrays import Floats, Ints
from tgpa_backends.runtime.checks import one_of, require_memory, whole_number
from tgpa_backends.runtime.errors import InputError, LimitError
from tgpa_backends.runtime.progress import track
from tgpa_backends.runtime.threads import blas_limit

Matrix: TypeAlias = Literal["adjacency", "laplacian", "normalized_laplacian"]

MAX_DENSE = 20_000
_MAX_BANDED_STEPS = 2e11
_THREADS_PAY = 300_000  # under so many entries of eigenvectors, BLAS threads only wait
_SMALL = 200
_CELLS_AT_ONCE = 2**22


def spectrum(
    graph: object,
    k: int | None = None,
    *,
    matrix: Matrix = "adjacency",
    weighted: bool = False,
    backend: BackendChoice = None,
) -> Floats:
    """Eigenvalues of the undirected graph by falling magnitude: all, or the first `k`.

    SciPy solves on every backend, since the libraries' own routines disagree.

    Parameters
    ----------
    graph : graph
        Loops and direction play no part.
    k : int, optional
        How many to find. Unset: all.
    matrix : {"adjacency", "laplacian", "normalized_laplacian"}
        An isolated node adds a 0 to each.
    weighted : bool
        Give each two nodes the total weight of the edges between them, in either direction. An
        edge without a weight weighs 1. Otherwise each pair of neighbours counts once.
    backend : str or GraphBackend, optional
        The library that holds the graph, if it is not a built-in one.

    Returns
    -------
    numpy.ndarray
        Repeated eigenvalues are kept, and of a ± pair the positive one comes first.

    Raises
    ------
    LimitError
        For the whole spectrum of a component past 20,000 nodes.

    Examples
    --------
    >>> spectrum([(0, 1), (1, 2), (2, 0)]).round(9).tolist()
    [2.0, -1.0, -1.0]
    """
    one_of("matrix", matrix, ("adjacency", "laplacian", "normalized_laplacian"))
    k = None if k is None else whole_number("k", k, 1)
    prepared = Prepared.of(graph, backend)
    if not prepared.n:
        return np.empty(0)
    with track("Finding eigenvalues"):
        if weighted:
            return _weighted_spectrum(weight_matrix(prepared), matrix, k)
        adjacency = prepared.adjacency
        quotient, known = _merge_twins(adjacency, graph_matrix(adjacency.matrix(), matrix))
        values = np.concatenate([known, *_by_component(quotient, k)])
    return values[ranking(values)[:k]]


def _weighted_spectrum(weights: Any, kind: Matrix, k: int | None) -> Floats:
    normalized = kind == "normalized_laplacian"
    if normalized and (weights.data < 0).any():
        raise InputError("the normalized Laplacian is not defined for negative weights")
    unit = float(np.abs(weights.data).max(initial=0)) or 1.0  # the solvers' tolerances are absolute
    values = np.concatenate(_by_component(graph_matrix(weights / unit, kind), k))
    return values[ranking(values)[:k]] * (1.0 if normalized else unit)


def graph_matrix(adjacency: Any, kind: Matrix) -> Any:
    if kind == "adjacency":
        return adjacency
    return sparse.csr_array(csgraph.laplacian(adjacency, normed=kind == "normalized_laplacian"))


def _merge_twins(graph: Adjacency, matrix: Any) -> tuple[Any, Floats]:
    """Shrink each set of twins to one row, and return the eigenvalues that this sets aside.

    Twins have the same neighbours apart from each other, so the difference of two is an
    eigenvector. What remains is the matrix on vectors that are constant on each set.
    """
    # Equal sums of random words mean equal sets, but for a chance of 2**-64 a pair.
    words = np.random.PCG64(0).random_raw(graph.n)
    running = np.append(np.uint64(0), np.cumsum(words[graph.indices]))
    neighbors = np.diff(running[graph.indptr])
    leader = np.minimum(_first_equal(neighbors), _first_equal(neighbors + words))
    followers = np.flatnonzero(leader != np.arange(graph.n))
    if not len(followers):
        return matrix, np.empty(0)
    known = matrix.diagonal()[followers] - matrix[followers, leader[followers]]
    _, group, sizes = np.unique(leader, return_inverse=True, return_counts=True)
    basis = sparse.csr_array((sizes[group] ** -0.5, group, np.arange(graph.n + 1)))
    return sparse.csr_array(basis.T @ matrix @ basis), known


def _first_equal(values: Any) -> Ints:
    _, first, group = np.unique(values, return_index=True, return_inverse=True)
    return first[group]


def _by_component(matrix: Any, k: int | None) -> list[Floats]:
    labels = csgraph.connected_components(matrix, directed=False)[1]
    size_at = np.bincount(labels)[labels]
    order = np.lexsort([labels, -size_at])  # the largest first, so that a refusal comes at once
    matrix, size_at = matrix[order][:, order], size_at[order]
    found, first = [], 0
    while first < len(order):
        size = int(size_at[first])
        alike = int(np.searchsorted(-size_at, -size, "right")) if size <= _SMALL else 0
        stop = first + size * max(1, min((alike - first) // size, _CELLS_AT_ONCE // size**2))
        block = matrix[first:stop, first:stop]
        found.append(_small(block, size) if size <= _SMALL else _large(block, k))
        first = stop
    return found


def _small(blocks: Any, size: int) -> Floats:
    """Many components of one size, in one call."""
    entries = blocks.tocoo()
    stack = np.zeros((blocks.shape[0], size))
    stack[entries.row, entries.col % size] = entries.data
    return np.asarray(np.linalg.eigvalsh(stack.reshape(-1, size, size)), np.float64).ravel()


def _large(block: Any, k: int | None) -> Floats:
    n = block.shape[0]
    order = csgraph.reverse_cuthill_mckee(block, symmetric_mode=True)
    lower = sparse.tril(block[order][:, order])
    width = int((lower.row - lower.col).max())
    # A long, thin graph fits a narrow band. Its crowded eigenvalues would also stall Lanczos.
    if width < n / 40 and float(n) * n * width < _MAX_BANDED_STEPS / (1 if k is None else 100):
        band = np.zeros((width + 1, n))
        band[lower.row - lower.col, lower.col] = lower.data
        return np.asarray(linalg.eigvals_banded(band, lower=True))
    if k is not None and n > 8 * k:
        with blas_limit if n * k < _THREADS_PAY else nullcontext():
            return largest_eigenvalues(block, k)
    if n > MAX_DENSE:
        raise LimitError(
            f"the whole spectrum of a component of {n:,} distinct nodes is past the limit of "
            f"{MAX_DENSE:,}; ask for the top k, with k at most {(n - 1) // 8:,}"
        )
    require_memory(16 * n * n, f"the whole spectrum of {n:,} nodes", "ask for the top k")
    # A bipartite component's double cover falls in two, and its eigenvalues are ± singular values.
    pieces, side = csgraph.connected_components(sparse.block_array([[None, block], [block, None]]))
    if pieces == 1:
        return np.linalg.eigvalsh(block.toarray())
    left = side[:n] == 0
    values = np.linalg.svd(block[left][:, ~left].toarray(), compute_uv=False)
    return np.concatenate([values, -values, np.zeros(n - 2 * len(values))])
