"""Clauset's fit: the pure power law that is likeliest for a sample's tail."""

import math
import sys
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike

from tgpa_backends import kernels
from tgpa_backends.results.base import Result
from tgpa_backends.results.tables import Table
from tgpa_backends.runtime.arrays import Floats, Seed
from tgpa_backends.runtime.checks import generator, one_of, probability, whole_number
from tgpa_backends.runtime.errors import InputError
from tgpa_backends.tails.exponent import resampled_interval
from tgpa_backends.tails.thresholds import Bins
from tgpa_backends.tails.values import Tally, check_bound, tally

FEWEST_DISTINCT = 3
_LOG_LARGEST_SPAN = math.log(sys.float_info.max)


@dataclass(frozen=True)
class PowerLawFit(Result):
    """What `fit_power_law` found: P(x) ∝ x**-alpha for the values from `xmin` up.

    If there was too little to fit, `n_tail` is 0 and the fitted numbers are NaN.

    Attributes
    ----------
    discrete : bool
        Whether the law is one of whole numbers.
    xmin_fixed : bool
        Whether `xmin` was given, and not searched for.
    n, zeros : int
        The number of positive values, and of the zeros that were left out.
    alpha : float
        The maximum-likelihood exponent.
    alpha_error : float
        Its standard error if the law is pure from this `xmin`, which it seldom is. Quote the
        ``interval`` of `power_law_test` instead.
    xmin : float
        Where the tail starts.
    n_tail : int
        The number of values in the tail.
    ks : float
        The Kolmogorov-Smirnov distance between the tail and the fitted law.
    span : float
        The largest value over `xmin`, but at most what the law predicts for a tail of this size, so
        that outliers add nothing.
    xmax : float or None
        The largest value that the law allows, if one was given.
    above_xmax : int
        How many values were left out for passing it.

    Examples
    --------
    >>> import tgpa_backends as tg
    >>> fit = tg.fit_power_law([0, 1, 2, 4, 8], discrete=False, xmin=1)
    >>> round(fit.alpha, 3), fit.n_tail, fit.zeros
    (1.962, 4, 1)
    >>> fit.survival([1, 10]).round(3).tolist()
    [1.0, 0.109]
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
    xmax: float | None = None
    above_xmax: int = 0

    @property
    def log_stop(self) -> float:
        """The log of the first value that the law does not reach."""
        return math.log(_stop(self.xmax, self.discrete))

    def bins(self, start: float | None = None) -> Bins:
        """The values from `start`, or from the least, in bins."""
        first = self._sample.values[0] if start is None else start
        return Bins.of(self._sample, self.discrete, first, _stop(self.xmax, self.discrete))

    def from_xmin(self, xmin: float) -> "PowerLawFit":
        """The fit to the same values from that xmin up."""
        given = (self.discrete, True, self.n, self.zeros, self._sample)
        return _fitted(PowerLawFit(*given, xmax=self.xmax, above_xmax=self.above_xmax), xmin)

    def over_body(self, body: Tally) -> "PowerLawFit":
        """The same fit, for a sample that also has those of `body` that lie under all its own."""
        own, below = self._sample, body.split(self._sample.values[0])[0]
        whole = Tally(np.append(below.values, own.values), np.append(below.counts, own.counts))
        return replace(self, n=whole.size, _sample=whole)

    def tails(self) -> list[Bins]:
        """The tails that laws of two parameters can be tried on: only one, if xmin was given."""
        if not self.n_tail:
            return []
        if not self.xmin_fixed:
            return self.bins().tails()
        return [tail for tail in [self.bins(self.xmin)] if tail.suffices]

    @property
    def sample(self) -> Tally:
        """Every positive value."""
        return self._sample

    @property
    def tail(self) -> Tally:
        """The values from `xmin` up, as distinct ``values`` and their ``counts``."""
        return self._sample.split(self.xmin)[1]

    def survival(self, x: ArrayLike) -> Floats:
        """The fitted P(X >= x) within the tail, for a sequence of x from xmin up."""
        logs = np.log(np.array(x, np.float64, ndmin=1))
        shares = kernels.zeta.survivals(
            self.alpha, math.log(self.xmin), self.log_stop, logs, self.discrete
        )
        return shares.clip(0, 1)  # NumPy's log of xmin can be a bit below math's

    def log_density(self, x: Floats) -> Floats:
        """The log of the fitted density, or probability if discrete, at each x from xmin up."""
        log_xmin = math.log(self.xmin)
        normalizer = kernels.zeta.moments(self.alpha, log_xmin, self.log_stop, self.discrete)[0]
        return -self.alpha * (np.log(x) - log_xmin) - log_xmin - math.log(normalizer)

    def alpha_interval(
        self, level: float = 0.95, *, replicates: int = 1000, rng: Seed = None
    ) -> tuple[float, float]:
        """A bootstrap interval for the tail's exponent, at any `level`.

        It resamples the shifted power law behind `PowerLawTest.interval`, so it allows for a tail
        that only tends to a power law, and need not hold `alpha`. Where the tail is too short for
        that law, it is NaN.
        """
        level, replicates = probability("level", level), whole_number("replicates", replicates, 1)
        return resampled_interval(self.tails(), level, replicates, generator(rng))

    def table(self) -> Table:
        def bound(x: float) -> float:
            return int(x) if self.discrete and x < 1e15 else x

        rows: list[tuple[str, object]] = [
            ("Positive values", self.n),
            ("Zeros left out", self.zeros),
            ("alpha", self.alpha),
            ("xmin, as given" if self.xmin_fixed else "xmin", bound(self.xmin)),
            ("Values in the tail", self.n_tail),
            ("Span of the tail", self.span),
            ("KS distance", self.ks),
        ]
        if self.xmax is not None:
            rows += [("xmax", bound(self.xmax)), ("Values above it, left out", self.above_xmax)]
        title = f"Clauset's {'discrete' if self.discrete else 'continuous'} power law"
        return Table(title, (), rows, mathematical=True)


def fit_power_law(
    values: ArrayLike,
    *,
    discrete: bool,
    xmin: float | None = None,
    xmax: float | None = None,
    counts: ArrayLike | None = None,
) -> PowerLawFit:
    """Fit a pure power law to the tail of `values`, as Clauset, Shalizi and Newman (2009) do.

    A fit says nothing of whether the law holds: `power_law_test` does.

    Parameters
    ----------
    values : array_like
        Zeros are left out and counted. Masked entries are left out.
    discrete : bool
        Whether the values can only be whole numbers, as degrees are.
    xmin : float, optional
        Where the tail starts. Unset: the value whose tail has the smallest KS distance from its
        own fit, among all that have two larger ones.
    xmax : float, optional
        The largest value that the law allows. Larger ones are left out and counted.
    counts : array_like, optional
        How often each of the values occurs.

    Returns
    -------
    PowerLawFit
        alpha is the exact maximum-likelihood estimate, with no upper limit. It is NaN for a tail
        of under three distinct values.

    Raises
    ------
    InputError
        For negative numbers, NaN, and fractions declared `discrete`.

    References
    ----------
    Clauset, Shalizi and Newman (2009), "Power-law distributions in empirical data".

    Examples
    --------
    >>> import tgpa_backends as tg
    >>> round(tg.fit_power_law([1, 2, 4, 8], discrete=False, xmin=1).alpha, 3)
    1.962
    """
    one_of("discrete", discrete, (True, False))
    xmin = None if xmin is None else check_bound("xmin", xmin, discrete)
    xmax = None if xmax is None else check_bound("xmax", xmax, discrete)
    if xmin and xmax and xmax <= xmin:
        raise InputError(f"xmax must be above xmin=, but they are {xmax:g} and {xmin:g}")
    everything, zeros = tally(values, discrete, counts)
    sample, above = everything.split(math.nextafter(xmax or math.inf, math.inf))
    unfitted = PowerLawFit(bool(discrete), xmin is not None, sample.size, zeros, sample)
    return _fitted(replace(unfitted, xmax=xmax, above_xmax=above.size), xmin)


def _stop(xmax: float | None, discrete: bool) -> float:
    return math.inf if xmax is None else math.nextafter(xmax + discrete, math.inf)


def _fitted(fit: PowerLawFit, xmin: float | None) -> PowerLawFit:
    searched = fit.sample if xmin is None else fit.sample.split(xmin)[1]
    values, counts = searched.values, searched.counts
    if len(values) < FEWEST_DISTINCT:
        return fit
    if xmin is not None and xmin < values[0]:
        values, counts = np.insert(values, 0, xmin), np.insert(counts, 0, 0)
    logs, kind = np.log(values), (fit.log_stop, fit.discrete)
    first, alpha, ks = kernels.tail_scan.scan(logs, counts, *kind, fit.xmin_fixed, math.inf)
    if first < 0:
        return fit
    n_tail = int(counts[first:].sum())
    information = n_tail * kernels.zeta.moments(alpha, logs[first], *kind)[2]
    predicted = math.log(n_tail) / (alpha - 1) if alpha > 1 else math.inf
    log_span = min(logs[-1] - logs[first], predicted, _LOG_LARGEST_SPAN)
    return replace(
        fit,
        alpha=alpha,
        alpha_error=1 / math.sqrt(information) if information > 0 else math.inf,
        xmin=float(values[first]),
        n_tail=n_tail,
        ks=ks,
        span=math.exp(log_span),
    )
