"""The Lanczos recurrence, and the eigenvalues of the tridiagonal matrix that it builds."""

import math
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from tgpa_backends.kernels.jit import helper, kernel
from tgpa_backends.runtime.arrays import Floats

Indices: TypeAlias = NDArray[np.unsignedinteger[Any]]  # unsigned, so Numba checks no signs
# Most entries of a graph's matrix are 1, and need only their place: row starts and columns.
# The others follow as rows, columns and values.
SplitMatrix: TypeAlias = tuple[Indices, Indices, Indices, Indices, Floats]
Eigenpairs: TypeAlias = tuple[Floats, Floats]  # values, and vectors as rows

_ROUNDING = 2.0**-51
_MOST_DRIFT = 1e6  # rounding errors; an error does harm only once its square is above rounding


@helper
def _multiply_add(matrix: SplitMatrix, vector: Floats, factor: float, out: Floats) -> None:
    """``out = matrix @ vector + factor * out``."""
    starts, ones, rows, columns, values = matrix
    one, two, three, four = np.uint64(1), np.uint64(2), np.uint64(3), np.uint64(4)
    for row in range(len(out)):
        at, stop = np.uint64(starts[row]), np.uint64(starts[row + 1])
        a = b = c = d = 0.0  # four sums, so that no addition waits for the one before
        while at + four <= stop:
            a += vector[ones[at]]
            b += vector[ones[at + one]]
            c += vector[ones[at + two]]
            d += vector[ones[at + three]]
            at += four
        while at < stop:
            a += vector[ones[at]]
            at += one
        out[row] = (a + b) + (c + d) + factor * out[row]
    for entry in range(len(values)):
        out[rows[entry]] += values[entry] * vector[columns[entry]]


@kernel
def advance(
    matrix: SplitMatrix,
    known: Eigenpairs,
    probes: Floats,
    vectors: Floats,
    drift: Floats,
    record: Floats,
    first: int,
    tiny: float,
) -> int:
    """Fill the rows of `record` from `first` on, and return how many it then has.

    A row holds a step's diagonal entry, its off-diagonal entry, and its vector's products with
    the two `probes`. Step j's vector is ``vectors[j % 2]``, and the other is the one before. An
    off-diagonal entry under `tiny` ends the run: the start reaches nothing more.
    """
    for step in range(first, len(record)):
        current, following = vectors[step % 2], vectors[1 - step % 2]
        last_length = record[step - 1, 1] if step else 0.0
        _multiply_add(matrix, current, -last_length, following)
        diagonal = np.dot(current, following)
        _subtract(following, diagonal, current)
        length = math.sqrt(np.dot(following, following))
        record[step, 0], record[step, 1] = diagonal, length
        record[step, 2], record[step, 3] = np.dot(current, probes[0]), np.dot(current, probes[1])
        if length < tiny:
            return step + 1
        shrink = 1 / length
        for i in range(len(following)):
            following[i] *= shrink
        _avoid(known, vectors, drift, diagonal, last_length, length)
    return len(record)


@helper
def _avoid(
    known: Eigenpairs,
    vectors: Floats,
    drift: Floats,
    diagonal: float,
    last_length: float,
    length: float,
) -> None:
    """Keep `vectors` at right angles to the `known` eigenvectors (Parlett and Scott 1979).

    A rounding error along one of them grows by the Lanczos recurrence at its eigenvalue. `drift`
    follows that growth over the last two steps, so the error is removed only when it matters.
    """
    values, eigenvectors = known
    for i in range(len(values)):
        grown = ((values[i] - diagonal) * drift[i, 1] - last_length * drift[i, 0]) / length
        drift[i, 0], drift[i, 1] = drift[i, 1], grown + math.copysign(1.0, grown)
        if abs(grown) > _MOST_DRIFT:
            for row in range(2):
                _subtract(vectors[row], np.dot(vectors[row], eigenvectors[i]), eigenvectors[i])
            drift[i, 0], drift[i, 1] = 0.0, 1.0


@helper
def _subtract(vector: Floats, factor: float, other: Floats) -> None:
    for i in range(len(vector)):
        vector[i] -= factor * other[i]


@kernel
def diagonalize(
    diagonal: Floats, beside: Floats, carried: Floats, first: int, stop: int, norm: float
) -> None:
    """Turn ``diagonal[first:stop]`` into eigenvalues, by the implicit QL method, in place.

    `beside` is the off-diagonal, with a 0 at its end. The four columns of `carried` are rotated
    along, so that row i ends as their products with eigenvector i. That takes linear memory,
    where LAPACK would build every eigenvector.
    """
    for top in range(first, stop):
        negligible = _ROUNDING * norm
        while abs(beside[top]) > negligible:
            bottom = top + 1
            while abs(beside[bottom]) > negligible:
                bottom += 1
            _sweep(diagonal, beside, carried, top, bottom)
            negligible *= 1.2  # so that rounding cannot hold an entry just above it for ever


@helper
def _sweep(diagonal: Floats, beside: Floats, carried: Floats, top: int, bottom: int) -> None:
    """Chase one bulge from `bottom` to `top`, with Wilkinson's shift."""
    slope = (diagonal[top + 1] - diagonal[top]) / (2 * beside[top])
    shift = diagonal[top] - beside[top] / (slope + math.copysign(math.hypot(slope, 1), slope))
    pivot = diagonal[bottom] - shift
    sine, cosine, moved = 1.0, 1.0, 0.0
    for i in range(bottom - 1, top - 1, -1):
        bulge, coupling = sine * beside[i], cosine * beside[i]
        squares = bulge * bulge + pivot * pivot
        lower = diagonal[i + 1] - moved
        if squares < 1e-290:  # the matrix has split here
            diagonal[i + 1], beside[i + 1], beside[bottom] = lower, 0.0, 0.0
            return
        # The next pivot is found without the square root, which would otherwise set the pace.
        inverse = 1 / squares
        mixed = (diagonal[i] - lower) * bulge + 2 * coupling * pivot
        beside[i + 1] = length = math.sqrt(squares)
        sine, cosine = bulge * inverse * length, pivot * inverse * length
        moved = bulge * mixed * inverse
        pivot = pivot * mixed * inverse - coupling
        diagonal[i + 1] = lower + moved
        for column in range(4):
            above, below = carried[i, column], carried[i + 1, column]
            carried[i, column] = cosine * above - sine * below
            carried[i + 1, column] = sine * above + cosine * below
    diagonal[top] -= moved
    beside[top], beside[bottom] = pivot, 0.0
