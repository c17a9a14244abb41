"""Checked input: positive numbers as distinct values and their counts."""

from __future__ import annotations

import math
from dataclasses import dataclass
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from tgpa_backends.runtime.arrays import Floats, Ints, Mask
from tgpa_backends.runtime.errors import InputError, LimitError

EIGENVALUE_NOISE = 1e-8
MOST_VALUES = 1e12


@dataclass(frozen=True, eq=False)
class Tally:
    """Distinct positive values in ascending order, and how often each occurs."""

    values: Floats
    counts: Ints

    @property
    def size(self) -> int:
        return int(self.counts.sum())

    def shares_at_least(self) -> Floats:
        """The empirical P(X >= x) at each value."""
        return np.cumsum(self.counts[::-1])[::-1] / self.size

    def split(self, xmin: float) -> tuple[Tally, Tally]:
        """The body, below `xmin`, and the tail."""
        cut = np.searchsorted(self.values, xmin)
        return (
            Tally(self.values[:cut], self.counts[:cut]),
            Tally(self.values[cut:], self.counts[cut:]),
        )


def tally(
    values: ArrayLike, discrete: bool = False, counts: ArrayLike | None = None
) -> tuple[Tally, int]:
    """The positive values, and the number of zeros left out. What is masked is no value."""
    if counts is None:
        distinct, times = np.unique(_finite_numbers(values), return_counts=True)
    else:
        distinct, times = _add_up(values, counts)
    _refuse(distinct, distinct < 0, "a power law has no negative values")
    if discrete:
        _refuse(distinct, distinct != np.floor(distinct), "discrete values must be whole numbers")
    positive = distinct > 0
    return Tally(distinct[positive], times[positive]), int(times[~positive].sum())


def _add_up(values: ArrayLike, counts: ArrayLike) -> tuple[Floats, Ints]:
    if np.shape(values) != np.shape(counts):
        raise InputError(f"there are {np.size(values):,} values but {np.size(counts):,} counts")
    hidden = np.ma.getmask(values) | np.ma.getmask(counts)
    numbers = _finite_numbers(np.ma.array(values, mask=hidden))
    times = _finite_numbers(np.ma.array(counts, mask=hidden), "counts")
    _refuse(times, (times < 0) | (times != np.floor(times)), "counts must be whole numbers from 0")
    if times.sum() > MOST_VALUES:
        raise LimitError(f"the counts add up to {times.sum():.3g}, and the limit is 10^12")
    distinct, place = np.unique(numbers[times > 0], return_inverse=True)
    return distinct, np.bincount(place, times[times > 0]).astype(np.int64)


def check_bound(name: str, bound: object, discrete: bool) -> float:
    """An xmin or an xmax."""
    if not isinstance(bound, Real) or not 0 < float(bound) < math.inf:
        raise InputError(f"{name} must be a positive number, not {bound!r}")
    if discrete and not float(bound).is_integer():
        raise InputError(f"{name} must be a whole number for discrete values, not {bound}")
    return float(bound)


def eigenvalue_magnitudes(eigenvalues: ArrayLike, *, positive: bool = False) -> Floats:
    """A spectrum made ready to fit: its absolute values, or its `positive` ones, falling.

    Values under 1e-8 are dropped. Those within 1e-8 of each other become equal, so that a solver's
    rounding cannot split a repeated eigenvalue into many candidates for xmin.
    """
    signed = _finite_numbers(eigenvalues)
    sizes = np.sort(signed if positive else np.abs(signed))[::-1]
    sizes = sizes[sizes >= EIGENVALUE_NOISE]
    starts_run = np.diff(sizes, prepend=np.inf) < -EIGENVALUE_NOISE
    return sizes[starts_run][np.cumsum(starts_run) - 1]


def _finite_numbers(values: ArrayLike, name: str = "values") -> Floats:
    try:
        if np.iscomplexobj(values):
            raise TypeError("they are complex")
        numbers = np.asarray(values, np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"the {name} must be a sequence of real numbers: {error}") from None
    if numbers.ndim != 1:
        raise InputError(f"the {name} must be one flat sequence, not of shape {numbers.shape}")
    if np.ma.is_masked(values):
        numbers = numbers[~np.ma.getmask(values)]
    _refuse(numbers, ~np.isfinite(numbers), f"the {name} cannot be NaN or infinite")
    return numbers


def _refuse(numbers: Floats, wrong: Mask, rule: str) -> None:
    if wrong.any():
        raise InputError(f"{rule}, but they include {numbers[wrong][0]}")
