"""The maximum-likelihood power law of a sample's tail."""

import math
import sys
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from tgpa_backends import kernels
from tgpa_backends.results.base import Result
from tgpa_backends.results.tables import Table
from tgpa_backends.runtime.arrays import Floats, Seed
from tgpa_backends.runtime.checks import generator, one_of, probability, whole_number
from tgpa_backends.tails.resampling import resample, run_batches
from tgpa_backends.tails.values import Tally, check_xmin, tally

FEWEST_DISTINCT = 3
_LOG_LARGEST_SPAN = math.log(sys.float_info.max)


@dataclass(frozen=True)
class PowerLawFit(Result):
    """P(x) ∝ x**-alpha for the `n_tail` values from `xmin` up, of `n` positive values in all.

    `alpha_error` is the standard error at this xmin; `alpha_interval` also lets xmin vary. `ks` is
    the Kolmogorov-Smirnov distance. `span` is the largest value over xmin, but at most what the law
    predicts for a tail of this size, so that outliers add nothing. All are NaN, and `n_tail` is 0,
    when there was nothing to fit.
    """

    discrete: bool
    xmin_fixed: bool
    n: int
    zeros: int
    _sample: Tally = field(repr=False, compare=False)
    alpha: float = math.nan
    alpha_error: float = math.nan
    xmin: float = math.nan
    n_tail: int = 0
    ks: float = math.nan
    span: float = math.nan

    @property
    def sample(self) -> Tally:
        """Every positive value."""
        return self._sample

    @property
    def tail(self) -> Tally:
        return self._sample.split(self.xmin)[1]

    def survival(self, x: ArrayLike) -> Floats:
        """The fitted P(X >= x) within the tail, for a sequence of x from xmin up."""
        logs = np.log(np.array(x, np.float64, ndmin=1))
        shares = kernels.zeta.survivals(self.alpha, math.log(self.xmin), logs, self.discrete)
        return np.minimum(shares, 1.0)  # NumPy's log of xmin can be a bit below math's

    def log_density(self, x: Floats) -> Floats:
        """The log of the fitted density, or probability if discrete, at each x from xmin up."""
        log_xmin = math.log(self.xmin)
        normalizer, _ = kernels.zeta.normalizer_and_information(self.alpha, log_xmin, self.discrete)
        return -self.alpha * (np.log(x) - log_xmin) - log_xmin - math.log(normalizer)

    def alpha_interval(
        self, level: float = 0.95, *, replicates: int = 1000, rng: Seed = None
    ) -> tuple[float, float]:
        """A percentile bootstrap interval for alpha. Each resample finds its own xmin."""
        outside = 1 - probability("level", level)
        replicates, random = whole_number("replicates", replicates, 1), generator(rng)
        if not self.n_tail:
            return math.nan, math.nan
        values, counts = self._sample.values, self._sample.counts
        xmin = self.xmin if self.xmin_fixed else None

        def refit(rng: np.random.Generator, size: int) -> list[float]:
            rows = resample(rng, counts, np.full(size, self.n))
            samples = (Tally(values[row > 0], row[row > 0]) for row in rows)
            return [_fit(sample, 0, self.discrete, xmin).alpha for sample in samples]

        batches = run_batches(refit, replicates, len(values), random, "Resampling alpha")
        alphas = [alpha for _, batch in batches for alpha in batch if not math.isnan(alpha)]
        low, high = np.quantile(alphas or [math.nan], [outside / 2, 1 - outside / 2])
        return float(low), float(high)

    def table(self) -> Table:
        whole = self.discrete and self.n_tail
        rows: list[tuple[str, object]] = [
            ("Positive values", self.n),
            ("Zeros left out", self.zeros),
            ("alpha", self.alpha),
            ("Standard error of alpha", self.alpha_error),
            (
                "xmin, as given" if self.xmin_fixed else "xmin",
                int(self.xmin) if whole else self.xmin,
            ),
            ("Values in the tail", self.n_tail),
            ("Span of the tail", self.span),
            ("KS distance", self.ks),
        ]
        return Table(f"{'Discrete' if self.discrete else 'Continuous'} power law", (), rows)


def fit_power_law(values: ArrayLike, *, discrete: bool, xmin: float | None = None) -> PowerLawFit:
    """Fit a power law to the tail of `values` (Clauset, Shalizi and Newman 2009).

    alpha is the exact maximum-likelihood estimate, with no upper limit. Unless given, xmin is the
    value whose tail has the smallest KS distance from its own fit, among all that have two larger
    ones. A fit says nothing of whether the law holds: `power_law_test` does.

    Zeros are left out and counted. A tail of under three distinct values gives NaN. Negative
    numbers, NaN, and fractions declared `discrete` raise `InputError`.

    >>> round(fit_power_law([1, 2, 4, 8], discrete=False, xmin=1).alpha, 3)
    1.962
    """
    one_of("discrete", discrete, (True, False))
    xmin = None if xmin is None else check_xmin(xmin, discrete)
    return _fit(*tally(values, discrete), bool(discrete), xmin)


def _fit(sample: Tally, zeros: int, discrete: bool, xmin: float | None) -> PowerLawFit:
    fixed = xmin is not None
    given = (discrete, fixed, sample.size, zeros, sample)
    searched = sample if xmin is None else sample.split(xmin)[1]
    values, counts = searched.values, searched.counts
    if len(values) < FEWEST_DISTINCT:
        return PowerLawFit(*given)
    if xmin is not None and xmin < values[0]:
        values, counts = np.insert(values, 0, xmin), np.insert(counts, 0, 0)
    logs = np.log(values)
    first, alpha, ks = kernels.tail_scan.scan(logs, counts, discrete, fixed, math.inf)
    if first < 0:
        return PowerLawFit(*given)
    xmin, n_tail = float(values[first]), int(counts[first:].sum())
    _, information = kernels.zeta.normalizer_and_information(alpha, logs[first], discrete)
    error = 1 / math.sqrt(n_tail * information)
    log_span = min(logs[-1] - logs[first], math.log(n_tail) / (alpha - 1), _LOG_LARGEST_SPAN)
    return PowerLawFit(*given, alpha, error, xmin, n_tail, ks, math.exp(log_span))
