"""The goodness-of-fit test and its verdict."""

import math
from dataclasses import dataclass

from numpy.typing import ArrayLike

from tgpa_backends.results.base import Result
from tgpa_backends.results.tables import Table
from tgpa_backends.runtime.arrays import Seed
from tgpa_backends.runtime.checks import generator, whole_number
from tgpa_backends.tails.bootstrap import bootstrap
from tgpa_backends.tails.fitting import PowerLawFit, fit_power_law
from tgpa_backends.tails.rivals import Rivals, compare_rivals
from tgpa_backends.tails.verdict import Verdict, judge

_OPENINGS = {
    "supported": "A power law is supported",
    "rejected": "A power law is rejected",
    "inconclusive": "The test is inconclusive",
}


@dataclass(frozen=True)
class PowerLawTest(Result):
    """A fit, its p-value with that value's Monte Carlo standard error, and a verdict.

    `replicates` counts those drawn, which is fewer than asked after an early stop.
    """

    fit: PowerLawFit
    pvalue: float
    pvalue_error: float
    replicates: int
    verdict: Verdict
    reason: str

    @property
    def sentence(self) -> str:
        """The verdict and its reason in plain words."""
        return f"{_OPENINGS[self.verdict]}: {self.reason}."

    def compare_rivals(self) -> Rivals:
        """Test the fit against the exponential, lognormal, stretched exponential and cutoff."""
        return compare_rivals(self.fit)

    def table(self) -> Table:
        fit = self.fit.table()
        rows = [
            ("p-value", self.pvalue),
            ("Monte Carlo error of p", self.pvalue_error),
            ("Replicates", self.replicates),
            ("Verdict", self.verdict),
        ]
        return Table(fit.title, (), [*fit.rows, *rows], [self.sentence])


def power_law_test(
    values: ArrayLike,
    *,
    discrete: bool,
    xmin: float | None = None,
    replicates: int = 2500,
    stop_early: bool = False,
    rng: Seed = None,
) -> PowerLawTest:
    """Fit a power law as `fit_power_law` does, test it, and give a verdict.

    The p-value is the share of synthetic samples, drawn from the fit and fitted afresh, that lie
    as far from their fit as the data do (Clauset, Shalizi and Newman 2009). Almost any data pass
    at 0.1 on a short enough tail, so the verdict also weighs the tail's size, its span and rival
    laws: docs/power-laws.md has the rule and its error rates.

    `stop_early` stops drawing once p is known to lie on one side of 0.1, at a risk of 0.001. The
    p-value is then rough. One seed gives one result at any thread count.

    >>> power_law_test([8, 8, 3, 0, 0, 0, 0], discrete=True).verdict
    'inconclusive'
    """
    replicates, random = whole_number("replicates", replicates, 1), generator(rng)
    fit = fit_power_law(values, discrete=discrete, xmin=xmin)
    pvalue, error, drawn = math.nan, math.nan, 0
    if fit.n_tail:
        worse, drawn = bootstrap(fit, replicates, stop_early, random)
        pvalue = (worse + 1) / (drawn + 1)
        smoothed = (worse + 1) / (drawn + 2)  # so that a p-value of 1 does not pass for exact
        error = math.sqrt(smoothed * (1 - smoothed) / drawn)
    return PowerLawTest(fit, pvalue, error, drawn, *judge(fit, pvalue, drawn))
