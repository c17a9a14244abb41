"""The tail's exponent, from a shifted power law, with an interval that covers it."""

import math
from dataclasses import replace

import numpy as np

from tgpa_backends.tails.shapes import ShiftedLaw
from tgpa_backends.tails.thresholds import Bins, no_larger_than

_PLAINLY_WRONG = 1e-4
# What is left of the body biases xi a little, so standard errors are widened by this factor.
_ALLOWANCE = 1.1


def exponent_law(tails: list[Bins]) -> ShiftedLaw:
    """The shifted law on a tail whose size follows from n, unless it plainly fails there.

    A threshold chosen by goodness of fit alone lies too low: bias shows in xi before it does in p.
    """
    n = tails[0].n
    for tail in no_larger_than(tails, min(5 * n ** (2 / 3), 0.4 * n)):
        if (law := ShiftedLaw.fit(tail)).pvalue >= _PLAINLY_WRONG:
            break
    return law


def exponent_of(xi: float) -> float:
    """Infinite for a tail that falls faster than any power."""
    return 1 + 1 / xi if xi > 0 else math.inf


def interval_of(law: ShiftedLaw) -> tuple[float, float]:
    """The 95% interval for the exponent."""
    margin = 1.96 * _ALLOWANCE * law.error
    return exponent_of(law.xi + margin), exponent_of(law.xi - margin)


def resampled_interval(
    tails: list[Bins], level: float, replicates: int, rng: np.random.Generator
) -> tuple[float, float]:
    """A percentile interval for the exponent, from resamples of the bins."""
    if not tails:
        return math.nan, math.nan
    law = exponent_law(tails)
    bins = law.bins
    rows = rng.multinomial(int(bins.size), bins.counts / bins.size, replicates).astype(np.float64)
    indices = [law.refit(replace(bins, counts=row)).xi for row in rows]
    spread = np.quantile(indices, [(1 + level) / 2, (1 - level) / 2]) - law.xi
    low, high = (exponent_of(float(xi)) for xi in law.xi + _ALLOWANCE * spread)
    return low, high
