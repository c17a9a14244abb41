"""The eigenvalues of largest magnitude, repeats included.

ARPACK can miss copies of a repeated eigenvalue, and most of its time goes to restarts. This is
thick-restart Lanczos (Wu and Simon 2000), run again beside what it has found until nothing larger
turns up.
"""

from contextlib import nullcontext
from typing import Any

import numpy as np

from tgpa_backends.runtime.arrays import Floats, Ints
from tgpa_backends.runtime.checks import require_memory
from tgpa_backends.runtime.errors import LimitError
from tgpa_backends.runtime.interruptible import interruptibly
from tgpa_backends.runtime.threads import blas_limit

_RESIDUAL = 1e-9  # of the largest eigenvalue; an isolated eigenvalue errs by about its square
_FAVOUR = 1e-8  # added before taking magnitudes, so that the positive one of a ± pair leads
_MAX_RESTARTS = 300
_MAX_STEPS = 2e12
_SLOW_RESTART = 2e10  # multiplications in one call of BLAS
_THREADS_PAY = 300_000  # under so many entries of eigenvectors, BLAS threads only wait

TOO_CLOSE = (
    "the top eigenvalues lie too close together to separate, as in a long, thin graph; "
    "measure a smaller piece"
)


def largest_eigenvalues(matrix: Any, k: int) -> Floats:
    """The `k` largest in magnitude of a sparse symmetric matrix of over 8k rows."""
    n = matrix.shape[0]
    task = f"finding the top {k:,} eigenvalues of {n:,} nodes"
    if float(n) * _basis_size(k) ** 2 > _MAX_STEPS:
        raise LimitError(f"{task} would take hours; ask for fewer")
    require_memory(8 * n * (_basis_size(k) + 3 * k), task, "ask for fewer")
    slow = float(n) * _basis_size(k) ** 2 > _SLOW_RESTART
    with blas_limit if n * k < _THREADS_PAY else nullcontext():
        return interruptibly(_search, matrix, k, slow=slow)


def _search(matrix: Any, k: int) -> Floats:
    n = matrix.shape[0]
    rng = np.random.default_rng(0)  # fixed, so that results repeat exactly
    values, vectors = _converge(matrix, k, np.empty((0, n)), rng)
    wanted = 1
    while True:
        more, their_vectors = _converge(matrix, wanted, vectors, rng)
        if abs(more[0] + _FAVOUR) <= abs(values[-1] + _FAVOUR) + _FAVOUR:
            return values
        values, vectors = np.append(values, more), np.vstack([vectors, their_vectors])
        best = ranking(values)[:k]
        values, vectors, wanted = values[best], vectors[best], min(2 * wanted, k)


def ranking(values: Floats) -> Ints:
    """The order of falling magnitude."""
    return np.argsort(-np.abs(values + _FAVOUR), kind="stable")


def _basis_size(k: int) -> int:
    return 5 * k // 2 + 60


def _converge(
    matrix: Any, k: int, known: Floats, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """The top `k` eigenpairs that one random start sees, at right angles to the rows of `known`."""
    size, n = _basis_size(k), matrix.shape[0]
    rows = np.empty((len(known) + size + 1, n))
    rows[: len(known)] = known
    basis, projected = rows[len(known) :], np.zeros((size + 1, size + 1))
    scale = np.abs(matrix.data).max()

    def append(j: int, vector: Floats) -> float:
        """Make `vector` basis row j, and return how much of it was new."""
        before = rows[: len(known) + j]
        for _ in range(3):
            length = np.linalg.norm(vector)
            vector -= (before @ vector) @ before
            if (left := float(np.linalg.norm(vector))) > length / 2:
                break
        if left < 1e-12 * scale:  # the space is invariant, so go on from a new direction
            append(j, rng.standard_normal(n))
            return 0.0
        basis[j] = vector / left
        return left

    append(0, rng.standard_normal(n))
    kept = 0
    for _ in range(_MAX_RESTARTS):
        for j in range(kept, size):
            image = matrix @ basis[j]
            projected[j, j] = image @ basis[j]
            first = 0 if j == kept else j - 1
            image -= projected[j, first : j + 1] @ basis[first : j + 1]
            projected[j + 1, j] = append(j + 1, image)
        values, mix = np.linalg.eigh(projected[:size, :size])
        kept = k + (size - k) // 3
        best = ranking(values)[:kept]
        values, mix = values[best], mix[:, best]
        residuals = projected[size, size - 1] * mix[-1]
        if np.abs(residuals[:k]).max() <= _RESIDUAL * max(abs(values[0]), scale):
            return values[:k], mix[:, :k].T @ basis[:size]
        basis[:kept], basis[kept] = mix.T @ basis[:size], basis[size]
        projected[:] = 0
        projected[range(kept), range(kept)], projected[kept, :kept] = values, residuals
    raise LimitError(TOO_CLOSE)
