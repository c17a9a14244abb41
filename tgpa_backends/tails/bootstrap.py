"""The semi-parametric bootstrap behind the p-value."""

import math
from contextlib import closing

import numpy as np

from tgpa_backends import kernels
from tgpa_backends.runtime.arrays import Floats, Ints
from tgpa_backends.tails.fitting import PowerLawFit
from tgpa_backends.tails.resampling import resample, run_batches

PLAUSIBLE = 0.1
EARLY_STOP_RISK = 0.001
_TIE = 1e-9  # a replicate equal to the data must count as no closer, whatever the rounding


class NullModel:
    """Samples like the data if the fit were true: its own body, and a power-law tail.

    The body and the common whole numbers of a discrete tail are *listed*, and drawn as counts.
    Only the values beyond them are drawn one by one. With a fixed xmin the body plays no part.
    """

    def __init__(self, fit: PowerLawFit) -> None:
        self.fit = fit
        self.body = fit.sample.split(0 if fit.xmin_fixed else fit.xmin)[0]
        common = fit.xmin + np.arange(self._common_values() + 1)
        # The last share is that of everything from common[-1] up.
        self.shares = -np.diff(np.minimum.accumulate(fit.survival(common).clip(max=1)), append=0)
        self.listed = np.log(np.concatenate([self.body.values, common]))
        self.width = len(self.listed) + int(fit.n_tail * self.shares[-1])

    def _common_values(self) -> int:
        """How many whole numbers from xmin are expected in at least every second sample."""
        fit = self.fit
        if not fit.discrete:
            return 0
        log_expected = math.log(2 * fit.n_tail) + fit.log_density(np.array([fit.xmin]))[0]
        reach = min(max(log_expected, 0) / fit.alpha, fit.log_stop - math.log(fit.xmin))
        return int(min(math.ceil(fit.xmin * math.expm1(reach)), (fit.xmax or math.inf) - fit.xmin))

    def draw(self, rng: np.random.Generator, size: int) -> tuple[Ints, Ints, Floats]:
        """`size` replicates: counts of the listed values, how many lie beyond, their spacings."""
        n = self.body.size + self.fit.n_tail
        in_tail = rng.binomial(n, self.fit.n_tail / n, size)
        body = resample(rng, self.body.counts, n - in_tail)
        tallies = np.hstack([body, rng.multinomial(in_tail, self.shares)])
        beyond = tallies[:, -1].copy()
        tallies[:, -1] = 0
        return tallies, beyond, rng.standard_exponential(beyond.sum())

    def count_worse(self, rng: np.random.Generator, size: int) -> int:
        """How many of `size` replicates fit their own power law no better than the data do."""
        fit = self.fit
        return kernels.replicates.count_worse(
            self.listed,
            *self.draw(rng, size),
            alpha=fit.alpha,
            log_start=self.listed[-1],
            log_stop=fit.log_stop,
            discrete=fit.discrete,
            fixed=fit.xmin_fixed,
            distance=fit.ks * (1 - _TIE),
        )


def bootstrap(
    fit: PowerLawFit, replicates: int, stop_early: bool, rng: np.random.Generator
) -> tuple[int, int]:
    """How many replicates fitted worse than the data, and how many were drawn."""
    null = NullModel(fit)
    batches = run_batches(null.count_worse, replicates, null.width, rng, "Testing the power law")
    worse = drawn = 0
    with closing(batches):
        for size, count in batches:
            worse, drawn = worse + count, drawn + size
            if stop_early and is_settled(worse, drawn):
                break
    return worse, drawn


def is_settled(worse: int, drawn: int) -> bool:
    """Whether 0.1 has left Robbins' (1970) confidence sequence for the p-value.

    However often it is asked, it settles on the wrong side with at most `EARLY_STOP_RISK`.
    """
    closer = drawn - worse
    log_ways = math.lgamma(drawn + 2) - math.lgamma(worse + 1) - math.lgamma(closer + 1)
    log_chance = worse * math.log(PLAUSIBLE) + closer * math.log1p(-PLAUSIBLE)
    return log_ways + log_chance <= math.log(EARLY_STOP_RISK)
