"""The second-smallest eigenvalue of a connected graph's Laplacian.

Iteration alone is quick on a well-knit graph and stalls on trees and thin parts. Factoring is the
other way round. So the trees and thin parts are factored, and that guides the iteration.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph
from scipy.sparse.linalg import splu

from tgpa_backends.measures.reduction import graph_matrix
from tgpa_backends.runtime.arrays import Floats
from tgpa_backends.runtime.errors import LimitError
from tgpa_backends.runtime.interruptible import interruptibly
from tgpa_backends.runtime.threads import blas_limit

_DENSE = 500
_FACTORABLE = 3000  # the widest level of a breadth-first search, which bounds the fill
_SLOW_FACTORING = 20_000  # nodes
_MAX_ORDERING_STEPS = 1e9
_BASIS, _KEPT = 12, 4
_MAX_ITERATIONS = 5000
_RESIDUAL = 1e-6  # of the eigenvalue, whose own error is about the square of this
_ROUNDING = 1e-14


def algebraic_connectivity(adjacency: Any) -> float:
    """The eigenvalue, given the sparse adjacency matrix of two or more nodes."""
    n = adjacency.shape[0]
    if n <= _DENSE:
        return float(np.linalg.eigvalsh(graph_matrix(adjacency, "laplacian").toarray())[1])
    with blas_limit:
        return interruptibly(_iterate, adjacency, slow=n > _SLOW_FACTORING)


def _iterate(adjacency: Any) -> float:
    """Davidson's method: grow a basis by preconditioned residuals, and restart it when full."""
    n, laplacian = adjacency.shape[0], graph_matrix(adjacency, "laplacian")
    degrees, precondition = laplacian.diagonal(), _preconditioner(adjacency)
    basis, images = np.empty((2, _BASIS, n))
    projected = np.zeros((_BASIS, _BASIS))
    residual = np.random.default_rng(0).standard_normal(n)  # fixed, so that results repeat exactly
    size, previous = 0, np.empty(0)
    for _ in range(_MAX_ITERATIONS):
        direction = precondition(residual - residual.mean())
        for _ in range(2):
            direction -= (basis[:size] @ direction) @ basis[:size]
            direction -= direction.mean()  # the constant vector belongs to the eigenvalue 0
        basis[size] = direction / np.linalg.norm(direction)
        images[size] = laplacian @ basis[size]
        size += 1
        projected[size - 1, :size] = projected[:size, size - 1] = basis[:size] @ images[size - 1]
        values, mix = np.linalg.eigh(projected[:size, :size])
        vector = mix[:, 0] @ basis[:size]
        residual = mix[:, 0] @ images[:size] - values[0] * vector
        noise = _ROUNDING * (np.linalg.norm(degrees * vector) + values[-1])
        if np.linalg.norm(residual) <= _RESIDUAL * values[0] + noise:
            # A sum of squares over the edges keeps the digits of a tiny eigenvalue.
            edges = sparse.triu(adjacency)
            return float(np.square(vector[edges.row] - vector[edges.col]).sum())
        previous, best = np.append(previous, 0.0), mix[:, 0]
        if size == _BASIS:
            # Keeping the last best vector too gives the pace of conjugate gradients.
            kept = np.linalg.qr(np.column_stack([mix[:, : _KEPT - 1], previous]))[0].T
            basis[:_KEPT], images[:_KEPT] = kept @ basis, kept @ images
            projected[:_KEPT, :_KEPT] = kept @ projected @ kept.T
            size, best = _KEPT, kept @ best
        previous = best
    raise LimitError("the algebraic connectivity did not converge; measure a smaller piece")


def _preconditioner(adjacency: Any) -> Callable[[Floats], Floats]:
    """Solve with the Laplacian, less the off-diagonal entries that would be costly to factor.

    Those of a breadth-first tree stay, and all those within the search's narrow levels.
    """
    n, degrees = adjacency.shape[0], np.diff(adjacency.indptr)
    levels, parents = csgraph.dijkstra(
        adjacency, indices=degrees.argmax(), unweighted=True, return_predecessors=True
    )
    levels = levels.astype(np.int64)
    narrow = np.bincount(levels)[levels] <= min(_FACTORABLE, n / 20)
    u, v = adjacency.nonzero()
    keep = (parents[u] == v) | (parents[v] == u) | (narrow[u] & narrow[v])
    kept = sparse.csr_array((np.ones(keep.sum()), (u[keep], v[keep])), shape=(n, n))
    # The shift makes the matrix invertible, and is below any connected graph's eigenvalue.
    diagonal = degrees + np.maximum(1 / n**2, _ROUNDING * degrees)
    order = np.argsort(-levels, kind="stable")  # from the leaves up, a tree has no fill
    matrix = sparse.csc_array((sparse.diags_array(diagonal) - kept)[order][:, order])
    # Minimum degree is the better order for meshes, but takes the square of each degree to find.
    has_hubs = np.square(np.diff(kept.indptr), dtype=float).sum() > _MAX_ORDERING_STEPS
    ordering = "NATURAL" if has_hubs else "MMD_AT_PLUS_A"
    factors = splu(matrix, ordering, diag_pivot_thresh=0, relax=1, options={"SymmetricMode": True})

    def solve(vector: Floats) -> Floats:
        solution = np.empty(n)
        solution[order] = factors.solve(vector[order])
        return solution

    return solve
