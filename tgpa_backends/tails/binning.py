"""Histograms, the CCDF and straight lines through them: for teaching, not for estimating."""

import math
from dataclasses import dataclass
from numbers import Real
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from tgpa_backends.results.base import Result, frame_from
from tgpa_backends.results.tables import Table
from tgpa_backends.runtime.arrays import Floats
from tgpa_backends.runtime.errors import InputError
from tgpa_backends.tails.values import Tally, check_bound, tally

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class Curve(Result):
    """Points (x, y), and the least-squares line ln y = intercept + slope·ln x through them.

    `alpha` is the exponent that the slope implies. It is biased: `fit_power_law` is not.
    """

    method: str
    x: Floats
    y: Floats
    slope: float
    intercept: float
    alpha: float

    def to_frame(self) -> "pd.DataFrame":
        """A row for each point."""
        return frame_from(x=self.x, y=self.y)

    def table(self) -> Table:
        rows = [("Points", len(self.x)), ("Slope", self.slope), ("alpha", self.alpha)]
        return Table(f"Regression on {self.method}", (), rows)


def linear_bins(
    values: ArrayLike, *, discrete: bool, width: float = 1, xmin: float | None = None
) -> Curve:
    """The density in bins of equal `width`, from `xmin` or the smallest value."""
    _check_above("width", width, 0)
    sample, start = _tail(values, discrete, xmin)
    index = np.floor((sample.values - start) / width)
    low, high = start + index * width, start + (index + 1) * width
    return _histogram("linear bins", sample, low, high, discrete)


def log_bins(
    values: ArrayLike, *, discrete: bool, ratio: float = 2, xmin: float | None = None
) -> Curve:
    """The density in bins that each end at `ratio` times their start: 1, 2, 4, 8, ..."""
    _check_above("ratio", ratio, 1)
    sample, start = _tail(values, discrete, xmin)
    # The nudge keeps a value on an edge, such as 1000 at ratio 10, in the bin that it starts.
    index = np.floor(np.log(sample.values / start) / math.log(ratio) + 1e-12)
    low, high = start * ratio**index, start * ratio ** (index + 1)
    return _histogram("logarithmic bins", sample, low, high, discrete)


def ccdf(values: ArrayLike, *, xmin: float | None = None) -> Curve:
    """P(X >= x) at each distinct value. A power law gives it the slope 1 - alpha."""
    sample, _ = _tail(values, False, xmin)
    slope, intercept = _line(sample.values, shares := sample.shares_at_least())
    return Curve("the CCDF", sample.values, shares, slope, intercept, 1 - slope)


def _check_above(name: str, value: float, least: int) -> None:
    if not isinstance(value, Real) or not least < value < math.inf:
        raise InputError(f"{name} must be a number above {least}, not {value!r}")


def _tail(values: ArrayLike, discrete: bool, xmin: float | None) -> tuple[Tally, float]:
    sample, _ = tally(values, discrete)
    start = (
        sample.values.min(initial=math.inf) if xmin is None else check_bound("xmin", xmin, discrete)
    )
    return sample.split(start)[1], start


def _histogram(method: str, sample: Tally, low: Floats, high: Floats, discrete: bool) -> Curve:
    """Density at the geometric centre of each occupied bin, given the bin of each value."""
    low, firsts = np.unique(low, return_index=True)
    high = high[firsts]
    if discrete:  # a bin is as wide as the whole numbers in it
        low, high = np.ceil(low), np.ceil(high)
    resolved = high > low  # far enough out, floats are spaced wider than a linear bin
    counts = np.add.reduceat(sample.counts, firsts)[resolved]
    low, high = low[resolved], high[resolved]
    x, y = np.sqrt(low) * np.sqrt(high - discrete), counts / sample.size / (high - low)
    slope, intercept = _line(x, y)
    return Curve(method, x, y, slope, intercept, -slope)


def _line(x: Floats, y: Floats) -> tuple[float, float]:
    if len(x) < 2:
        return math.nan, math.nan
    slope, intercept = np.polyfit(np.log(x), np.log(y), 1)
    return float(slope), float(intercept)
