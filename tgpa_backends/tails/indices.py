"""The Hill, moments and kernel estimates of a tail's exponent, tuned by the double bootstrap."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from tgpa_backends.results.base import Result, frame_of
from tgpa_backends.results.tables import Table
from tgpa_backends.runtime.arrays import Floats, Ints, Seed
from tgpa_backends.runtime.checks import generator, one_of, require_memory, whole_number
from tgpa_backends.tails.exponent import exponent_of
from tgpa_backends.tails.order_statistics import Blocks, Estimates
from tgpa_backends.tails.resampling import run_batches
from tgpa_backends.tails.values import tally

if TYPE_CHECKING:
    import pandas as pd

_ESTIMATORS = ("hill", "moments", "kernel")
_FEWEST_VALUES = 100
_BLOCK_WIDTH = 0.025  # as a share of its rank
_FEWEST_ABOVE = 5  # values that a resample is expected to have above the highest threshold


@dataclass(frozen=True)
class TailIndices(Result):
    """What `tail_indices` found: three estimates of a tail's exponent.

    Attributes
    ----------
    hill, moments, kernel : float
        Each estimator's exponent, 1 + 1/xi. It is infinite where xi is not positive, and NaN for
        under 100 values or under 3 distinct ones.
    xi : dict
        The extreme-value index, by estimator.
    tail : dict
        How many of the largest values each estimator used.
    n : int
        The number of positive values.

    Examples
    --------
    >>> import tgpa_backends as tg
    >>> values = [(10_000 / rank) ** 0.5 for rank in range(1, 10_001)]  # exponent 3
    >>> found = tg.tail_indices(values, discrete=False, replicates=100, rng=1)
    >>> round(found.hill, 1), round(found.xi["hill"], 1), found.n
    (3.0, 0.5, 10000)
    """

    hill: float
    moments: float
    kernel: float
    xi: dict[str, float]
    tail: dict[str, int]
    n: int

    def _rows(self) -> list[tuple[str, float, float, int]]:
        return [(name, vars(self)[name], self.xi[name], self.tail[name]) for name in _ESTIMATORS]

    def to_frame(self) -> pd.DataFrame:
        """A row for each estimator."""
        columns = "estimator", "alpha", "xi", "tail"
        return frame_of([dict(zip(columns, row, strict=True)) for row in self._rows()], "estimator")

    def table(self) -> Table:
        rows = [(name.capitalize(), *numbers) for name, *numbers in self._rows()]
        note = "If all three xi pass 1/4 the tail is heavy, as a lognormal's is too."
        if not self.tail["hill"]:
            note = f"Estimates take {_FEWEST_VALUES} positive values, of 3 sizes or more."
        columns = "Estimator", "alpha", "xi", "Values used"
        return Table("Tail indices", columns, rows, [note], mathematical=True)


def tail_indices(
    values: ArrayLike,
    *,
    discrete: bool,
    counts: ArrayLike | None = None,
    replicates: int = 500,
    rng: Seed = None,
) -> TailIndices:
    """Estimate a tail's exponent by the Hill, moments and kernel estimators.

    Each finds its own threshold by the double bootstrap, as in Voitalov, van der Hoorn, van der
    Hofstad and Krioukov (2019). They assume a power law, and do not test for one.

    Parameters
    ----------
    values : array_like
        Zeros and masked entries are left out.
    discrete : bool
        Whether the values are whole numbers. Each then gets uniform noise of up to 1/2.
    counts : array_like, optional
        How often each of the values occurs.
    replicates : int
        Resamples in each of the two bootstraps.
    rng : int or numpy.random.Generator, optional
        One seed gives one result at any thread count.

    Returns
    -------
    TailIndices

    Raises
    ------
    InputError
        For negative numbers, NaN, and fractions declared `discrete`.

    References
    ----------
    Hill (1975), "A simple general approach to inference about the tail of a distribution".

    Voitalov, van der Hoorn, van der Hofstad and Krioukov (2019), "Scale-free networks well done".

    Examples
    --------
    >>> import tgpa_backends as tg
    >>> from tgpa_backends.tails import power_law_variates
    >>> values = power_law_variates(2.5, 100_000, discrete=False, rng=1)
    >>> round(tg.tail_indices(values, discrete=False, rng=1).hill, 1)
    2.5
    """
    one_of("discrete", discrete, (True, False))
    replicates, random = whole_number("replicates", replicates, 1), generator(rng)
    sample = tally(values, discrete, counts)[0]
    n = sample.size
    xi, tail = dict.fromkeys(_ESTIMATORS, math.nan), dict.fromkeys(_ESTIMATORS, 0)
    if n < _FEWEST_VALUES or len(sample.values) < 3:
        return TailIndices(math.nan, math.nan, math.nan, xi, tail, n)
    require_memory(200 * n, f"estimating from {n:,} values", "estimate from a sample of them")
    every = np.repeat(sample.values, sample.counts)
    if discrete:
        every = np.sort(every + random.uniform(-0.5, 0.5, n))
    logs = np.log(every[::-1])
    longest = min(int(0.99 * n), n - int(sample.counts[0]))  # the least value is no part of a tail
    with np.errstate(all="ignore"):  # ties and empty tails give NaN, which is passed over
        tail = _best_tails(logs, longest, replicates, random)
        xi = {name: _estimate(name, logs, size) for name, size in tail.items()}
    hill, moments, kernel = (x if math.isnan(x) else exponent_of(x) for x in xi.values())
    return TailIndices(hill, moments, kernel, xi, tail, n)


def _estimate(name: str, logs: Floats, size: int) -> float:
    """Exactly, from the `size` largest values."""
    blocks = Blocks.of(logs, np.arange(1, size + 1))
    return float(getattr(Estimates(blocks, blocks.sizes), name)()[0][-1])


def _best_tails(
    logs: Floats, longest: int, replicates: int, rng: np.random.Generator
) -> dict[str, int]:
    """The best tails of resamples of two sizes, extrapolated to the whole sample."""
    n = len(logs)
    steps = math.ceil(math.log(longest) / _BLOCK_WIDTH) + 1
    blocks = Blocks.of(logs, np.unique(np.geomspace(1, longest, steps).round().astype(np.int64)))
    larger = int(n / math.sqrt(2))
    sizes = larger, larger**2 // n
    errors = [_mean_squared_errors(blocks, n, size, replicates, rng) for size in sizes]
    best = {}
    for name, *curves in zip(_ESTIMATORS, *errors, strict=True):
        first, second = _minima(blocks.ranks * sizes[0] / n, blocks.ranks * sizes[1] / n, *curves)
        if name == "hill":
            factor = _hill_factor(first, larger)
        elif name == "moments":
            factor = _moments_factor(first, larger, _estimate(name, logs, math.isqrt(n)))
        else:
            factor = _kernel_factor(first, larger)
        size = first**2 / second * (factor if math.isfinite(factor) else 1)
        best[name] = int(np.clip(round(size), _FEWEST_ABOVE, n - 1))
    return best


def _mean_squared_errors(
    blocks: Blocks, n: int, size: int, replicates: int, rng: np.random.Generator
) -> Floats:
    """For each estimator and threshold, over resamples of that size."""
    shares = np.append(blocks.sizes, n - blocks.ranks[-1]) / n

    def resample(rng: np.random.Generator, count: int) -> Floats:
        counts: Ints = rng.multinomial(size, shares, count)[:, :-1]
        found = Estimates(blocks, counts)
        with np.errstate(all="ignore"):  # each thread has its own setting
            squares = np.array([getattr(found, name)()[1] for name in _ESTIMATORS]) ** 2
        defined = np.isfinite(squares)
        return np.array([squares.sum(axis=1, where=defined), defined.sum(axis=1)])

    batches = run_batches(resample, replicates, 8 * len(shares), rng, "Choosing thresholds")
    total, defined = np.sum([sums for _, sums in batches], axis=0)
    return np.asarray(np.where(2 * defined > replicates, total / defined, np.inf))


def _minima(
    first_tails: Floats, second_tails: Floats, first_errors: Floats, second_errors: Floats
) -> tuple[float, float]:
    """The best tail in each size of resample.

    The smaller resample cannot truly want the longer tail. If it does, the other's minimum is a
    chance dip among short tails, and the search starts again above it.
    """
    start = min(int(np.searchsorted(second_tails, _FEWEST_ABOVE)), len(first_tails) - 1)
    while True:
        one, two = (
            start + int(errors[start:].argmin()) for errors in (first_errors, second_errors)
        )
        if second_tails[two] <= first_tails[one]:
            return max(float(first_tails[one]), 2), max(float(second_tails[two]), 2)
        start = one + 1


def _hill_factor(tail: float, size: int) -> float:
    """Qi (2008)."""
    share = math.log(tail) / math.log(size)
    return float((2 / share - 1) ** (share - 1))


def _kernel_factor(tail: float, size: int) -> float:
    """Groeneboom, Lopuhaä and de Wolf (2003), for the biweight and triweight kernels."""
    share = math.log(tail / size) / math.log(size)
    return float((143 * (1 + share) ** 2 / (3 * (1 - 13 * share) ** 2)) ** -share)


def _moments_factor(tail: float, size: int, pilot: float) -> float:
    """Draisma and others (1999): the variance and bias of the estimator, and of the difference."""
    xi, rho = np.float64(pilot), math.log(tail) / (2 * math.log(tail / size))
    if xi >= 0:
        variance_ratio = np.float64(4)
        bias = xi / (rho * (1 - rho)) + 1 / (1 - rho) ** 2
        twin_bias = (rho + xi * (1 - rho)) / (2 * (1 - rho) ** 3)
    else:
        twin = float(np.polyval([72, -222, 263, -154, 48, -8, 1], xi))
        variance_ratio = 4 * (1 - 2 * xi) ** 2 * (6 * xi**2 - xi + 1) * (1 - 5 * xi) * (1 - 6 * xi)
        variance_ratio /= twin
        both = (1 - xi) * (1 - 2 * xi)
        bias, twin_bias = 1 / (1 - xi), (1 - 2 * xi - np.sqrt(both)) / both
        if xi < rho:
            below = (1 - rho - xi) * (1 - rho - 2 * xi)
            bias, twin_bias = both / below, rho * (1 - xi) ** 2 / (2 * below * (1 - rho - 3 * xi))
    return float((variance_ratio * (twin_bias / bias) ** 2) ** (1 / (1 - 2 * rho)))
