"""The few outermost eigenpairs, which a long Lanczos run does better to stay away from.

The steps that a run needs grow with the width of the spectrum, and a graph's hubs put a few
eigenvalues far outside the rest.
"""

from typing import Any

import numpy as np
from scipy import linalg

from tgpa_backends.runtime.arrays import Floats

_RESIDUAL = 1e-13  # of the matrix's norm
_MOST_STEPS = 400
_MOST_CELLS = 10**8


def outer_eigenpairs(matrix: Any, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """The eigenvalues, and their vectors as rows, that a short orthogonal Lanczos run settles."""
    n, row_sums = matrix.shape[0], abs(matrix).sum(axis=1)
    if row_sums.max() <= 2 * row_sums.mean():  # no hubs
        return np.empty(0), np.empty((0, n))
    # The fuller the rows, the more a saved step is worth beside the cost of this run.
    worthwhile = int(40 * np.sqrt(6 + matrix.nnz / n))
    size = max(1, min(worthwhile, _MOST_STEPS, _MOST_CELLS // n, n // 4))
    basis, diagonal, beside = np.empty((size, n)), np.empty(size), np.empty(size)
    vector = rng.standard_normal(n)
    for step in range(size):
        basis[step] = vector / np.linalg.norm(vector)
        vector = matrix @ basis[step]
        diagonal[step] = vector @ basis[step]
        for before in basis[max(step - 1, 0) : step + 1], basis[: step + 1]:
            vector -= (before @ vector) @ before
        beside[step] = np.linalg.norm(vector)
        if beside[step] <= 1e-6 * beside[0]:  # so few distinct eigenvalues need no help
            return np.empty(0), np.empty((0, n))
    values, mix = linalg.eigh_tridiagonal(diagonal, beside[:-1])
    settled = np.abs(beside[-1] * mix[-1]) <= _RESIDUAL * np.abs(values).max()
    return values[settled], mix[:, settled].T @ basis
