"""Checked input: positive numbers as distinct values and their counts."""

from __future__ import annotations

import math
from dataclasses import dataclass
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from tgpa_backends.runtime.arrays import Floats, Ints, Mask
from tgpa_backends.runtime.errors import InputError

EIGENVALUE_NOISE = 1e-8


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


def tally(values: ArrayLike, discrete: bool = False) -> tuple[Tally, int]:
    """The positive values, and the number of zeros left out."""
    distinct, counts = np.unique(_finite_numbers(values), return_counts=True)
    _refuse(distinct, distinct < 0, "a power law has no negative values")
    if discrete:
        _refuse(distinct, distinct != np.floor(distinct), "discrete values must be whole numbers")
    positive = distinct > 0
    return Tally(distinct[positive], counts[positive]), int(counts[~positive].sum())


def check_xmin(xmin: object, discrete: bool) -> float:
    if not isinstance(xmin, Real) or not 0 < float(xmin) < math.inf:
        raise InputError(f"xmin must be a positive number, not {xmin!r}")
    if discrete and not float(xmin).is_integer():
        raise InputError(f"xmin must be a whole number for discrete values, not {xmin}")
    return float(xmin)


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


def _finite_numbers(values: ArrayLike) -> Floats:
    try:
        if np.iscomplexobj(values):
            raise TypeError("they are complex")
        numbers = np.asarray(values, np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"the values must be a sequence of real numbers: {error}") from None
    if numbers.ndim != 1:
        raise InputError(f"the values must be one flat sequence, not of shape {numbers.shape}")
    _refuse(numbers, ~np.isfinite(numbers), "the values cannot be NaN or infinite")
    return numbers


def _refuse(numbers: Floats, wrong: Mask, rule: str) -> None:
    if wrong.any():
        raise InputError(f"{rule}, but they include {numbers[wrong][0]}")
