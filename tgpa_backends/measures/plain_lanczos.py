"""The eigenvalues of largest magnitude, by Lanczos without reorthogonalisation.

A run keeps two vectors, so a step costs little more than a product with the matrix. In exchange,
rounding makes it find converged eigenvalues again and again (Cullum and Willoughby 1985), and it
cannot tell those copies from true repeats. So there are two runs, from different random starts.
Each finds its start's projection on an eigenspace, and the two projections are parallel only if
that space is a line.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from tgpa_backends import kernels
from tgpa_backends.measures.deflation import outer_eigenpairs
from tgpa_backends.runtime.arrays import Floats, Mask
from tgpa_backends.runtime.threads import blas_limit, run_tasks

MAX_STEPS = 40_000  # the tridiagonal matrix costs the square of this to solve

_SAME = 1e-9  # of the matrix's norm: values this close are copies of one
_ROUNDING = 1e-13  # of the matrix's norm
_SPURIOUS = 1e-8  # a true eigenvalue's weight is chi-squared, and a half-formed copy's is noise
_ANGLE = 1e-6  # a converged vector's error, bounded by its residual over the gap to the next value
_PARALLEL = 2e-5  # also about the chance that a double eigenvalue passes for a single one
_WORK_AT_ONCE = 10**8  # between chances for Ctrl-C
_ROTATION_WORK = 20  # in entries of the sparse matrix
_ROW_WORK = 6  # likewise


@dataclass(frozen=True)
class Ritz:
    """One run's approximate eigenvalues, ascending, without copies.

    `weights` are the squared lengths of the start's projections, whose means are the numbers of
    eigenvalues that the values stand for. `sketches` are the products of each unit projection with
    two random vectors. The run has found every eigenvalue of magnitude over `floor`.
    """

    values: Floats
    weights: Floats
    sketches: Floats
    floor: float


@dataclass(frozen=True)
class Top:
    """The eigenvalues of magnitude over `floor`, in any order.

    A `repeated` value stands for two or more, and its entry in `weights` estimates how many.
    `points` and `counts` are a quadrature rule: an estimate of the whole spectrum.
    """

    values: Floats
    repeated: Mask
    weights: Floats
    floor: float
    points: Floats
    counts: Floats


class PairedLanczos:
    """Two runs on a sparse symmetric matrix, which can be taken further at any time."""

    def __init__(self, matrix: Any) -> None:
        n = matrix.shape[0]
        rng = np.random.default_rng(0)  # fixed, so that results repeat exactly
        # With the fullest rows first, the entries read most often stay in the cache.
        order = np.argsort(-np.diff(matrix.indptr), kind="stable")
        matrix = matrix[order][:, order]
        with blas_limit:
            known = outer_eigenpairs(matrix, rng)
            shared = _split(matrix), known, rng.standard_normal((2, n))
            self._runs = [_Run(*shared, rng.standard_normal(n)) for _ in range(2)]
        self._outer = known[0]
        self._rows, self._step_work = n, self.work_of_step(matrix)
        self.steps = 0

    @staticmethod
    def work_of_step(matrix: Any) -> int:
        """The cost of a step, in units of one entry of the sparse matrix."""
        return int(matrix.nnz + _ROW_WORK * matrix.shape[0])

    def advance(self, steps: int, progress: Callable[[float], None] = lambda steps: None) -> Top:
        """Go on until `steps` have been taken in all, and return what both runs have found."""
        with blas_limit:
            while self.steps < steps:
                more = min(steps - self.steps, 1 + _WORK_AT_ONCE // self._step_work)
                self.steps += more
                list(run_tasks(lambda run: run.advance(self.steps), self._runs))
                progress(more)
        one, other = self._solve()
        return _compare(one, other, self._outer, self._rows)

    def _solve(self) -> list[Ritz]:
        problems = [_Tridiagonal(run.record, run.start_weight) for run in self._runs]
        rows_at_once = 1 + _WORK_AT_ONCE // (_ROTATION_WORK * self.steps)
        while not all(problem.solved for problem in problems):
            list(run_tasks(lambda problem: problem.advance(rows_at_once), problems))
        return [problem.ritz() for problem in problems]


def _split(matrix: Any) -> "kernels.lanczos.SplitMatrix":
    entries = sparse.coo_array(matrix.tocsc())
    index = np.uint16 if matrix.shape[0] <= 2**16 else np.uint32
    rows, columns = entries.row.astype(index), entries.col.astype(index)
    is_one = entries.data == 1
    # The matrix is symmetric, so each column's entries serve as that row's.
    starts = np.append(0, np.cumsum(np.bincount(columns[is_one], minlength=matrix.shape[0])))
    others = rows[~is_one], columns[~is_one], entries.data[~is_one]
    return starts.astype(np.uint32), rows[is_one], *others


class _Run:
    def __init__(
        self,
        matrix: "kernels.lanczos.SplitMatrix",
        known: "kernels.lanczos.Eigenpairs",
        probes: Floats,
        start: Floats,
    ) -> None:
        self._shared = matrix, known, probes
        self._tiny = _ROUNDING * float(np.abs(matrix[-1]).max(initial=1))
        start = start - (known[1] @ start) @ known[1]
        self._drift = np.tile([0.0, 1.0], (len(known[0]), 1))
        self.start_weight = float(np.square(start).sum())
        self._vectors = np.stack([start / np.sqrt(self.start_weight), np.zeros_like(start)])
        self.record: Floats = np.empty((0, 4))

    def advance(self, steps: int) -> None:
        done = len(self.record)
        if done and self.record[-1, 1] < self._tiny:
            return
        record = np.vstack([self.record, np.empty((steps - done, 4))])
        state = *self._shared, self._vectors, self._drift, record
        self.record = record[: kernels.lanczos.advance(*state, done, self._tiny)]


class _Tridiagonal:
    """The eigenproblem of one run's record, solved a few rows at a time."""

    def __init__(self, record: Floats, start_weight: float) -> None:
        self._diagonal, self._beside = record[:, 0].copy(), np.append(record[:-1, 1], 0.0)
        self._norm = float(np.abs(record[:, :2]).max())
        # An eigenvector's first entry gives its weight, and its last gives its residual.
        self._carried = np.hstack([np.zeros((len(record), 2)), record[:, 2:]])
        self._carried[0, 0], self._carried[-1, 1] = np.sqrt(start_weight), record[-1, 1]
        self._done = 0

    @property
    def solved(self) -> bool:
        return self._done == len(self._diagonal)

    def advance(self, rows: int) -> None:
        stop = min(self._done + rows, len(self._diagonal))
        state = self._diagonal, self._beside, self._carried
        kernels.lanczos.diagonalize(*state, self._done, stop, self._norm)
        self._done = stop

    def ritz(self) -> Ritz:
        order = np.argsort(self._diagonal)
        values, carried = self._diagonal[order], self._carried[order]
        norm = float(np.abs(values).max())
        # Copies share out one eigenvalue's part of the start, so sums over them restore it.
        firsts = np.flatnonzero(np.diff(values, prepend=-np.inf) > _SAME * norm)
        sums = np.add.reduceat(carried[:, :1] * carried, firsts)
        moments = np.add.reduceat(carried[:, 0] ** 2 * values, firsts)
        # A faint value is true all the same if its residual is too small for a half-formed copy.
        is_sharp = np.abs(sums[:, 1]) < 0.01 * _SAME * norm * np.sqrt(sums[:, 0])
        genuine = (sums[:, 0] > _SPURIOUS) | (is_sharp & (sums[:, 0] > _SPURIOUS**2))
        weights = sums[genuine, 0]
        values = moments[genuine] / weights
        products = sums[genuine, 1:] / np.sqrt(weights)[:, None]
        residuals = np.abs(products[:, 0])
        spacings = np.diff(values, prepend=values[0] - norm, append=values[-1] + norm)
        gaps = np.minimum(spacings[:-1], spacings[1:])
        converged = residuals <= np.maximum(_ANGLE * gaps, _ROUNDING * norm)
        above = _reach(values[::-1], residuals[::-1], converged[::-1])
        below = _reach(-values, residuals, converged)
        return Ritz(values, weights, products[:, 1:], max(above, below))


def _reach(falling: Floats, residuals: Floats, converged: Mask) -> float:
    """How high an eigenvalue can lie that has not converged."""
    if converged.all():
        return -np.inf
    first = int(converged.argmin())
    bound = falling[first] + residuals[first]
    return float(min(bound, (falling[first - 1] + falling[first]) / 2) if first else bound)


def _compare(one: Ritz, other: Ritz, outer: Floats, rows: int) -> Top:
    tolerance = _SAME * float(np.abs(one.values).max())
    floor = max(one.floor, other.floor)
    for run, second in (one, other), (other, one):
        # A start can be nearly at right angles to an eigenvector, and so find it late.
        nearest = second.values[_nearest(second.values, run.values)]
        unconfirmed = run.values[np.abs(run.values - nearest) > tolerance]
        floor = max(floor, float(np.abs(unconfirmed).max(initial=-np.inf)))
    floor += 2 * tolerance  # so that rounding cannot part a ± pair
    mine = np.flatnonzero(np.abs(one.values) > floor)
    theirs = _nearest(other.values, one.values[mine])
    ours, others = one.sketches[mine], other.sketches[theirs]
    apart = np.minimum(np.abs(ours - others).max(axis=1), np.abs(ours + others).max(axis=1))
    weights = (one.weights[mine] + other.weights[theirs]) / 2
    shares = np.append(one.weights, other.weights)
    above = outer[np.abs(outer) > floor]
    return Top(
        values=np.append(above, one.values[mine]),
        repeated=np.append(np.zeros(len(above), bool), apart > _PARALLEL),
        weights=np.append(np.ones(len(above)), weights),
        floor=floor,
        points=np.concatenate([outer, one.values, other.values]),
        counts=np.append(np.ones(len(outer)), shares / shares.sum() * (rows - len(outer))),
    )


def _nearest(ascending: Floats, values: Floats) -> Any:
    return np.searchsorted((ascending[:-1] + ascending[1:]) / 2, values)
