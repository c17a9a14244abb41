"""Likelihood-ratio tests of the power law against its rivals, on the same tail."""

import math
import threading
import warnings
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from tgpa_backends.results.base import Result, frame_of
from tgpa_backends.results.tables import Table
from tgpa_backends.runtime.arrays import Floats
from tgpa_backends.tails.fitting import PowerLawFit
from tgpa_backends.tails.laws import RIVAL_LAWS, Law

if TYPE_CHECKING:
    import pandas as pd

SIGNIFICANT = 0.05
POWER_LAW, NEITHER = "power law", "neither"
LARGEST_POWERLAW_TAIL = 10_000  # the package calls mpmath once for each value
_SHORTFALL = 0.01  # in log-likelihood

_powerlaw_lock = threading.Lock()  # warning filters and mpmath's precision are process-wide


@dataclass(frozen=True)
class Rival:
    """One rival's best fit. `log_ratio` is positive where the power law is the likelier.

    `pvalue` is the chance of a ratio so far from 0 if the two fit equally well, and `favoured`
    names the better law, or is ``"neither"``. `fitted_by` is ``"powerlaw"`` or ``"tgpa"``.
    """

    name: str
    parameters: dict[str, float]
    log_ratio: float
    pvalue: float
    favoured: str
    fitted_by: str
    _law: Law = field(repr=False, compare=False)
    _point: Floats = field(repr=False, compare=False)

    @np.errstate(all="ignore")
    def survival(self, x: ArrayLike) -> Floats:
        """The rival's P(X >= x) within the tail, for a sequence of x from xmin up."""
        return self._law.survival(self._point, np.array(x, np.float64, ndmin=1))


@dataclass(frozen=True)
class Rivals(Result):
    """The four comparisons. All are None if there was no tail to fit."""

    exponential: Rival | None = None
    cutoff: Rival | None = None
    lognormal: Rival | None = None
    stretched_exponential: Rival | None = None

    def to_frame(self) -> "pd.DataFrame":
        """A row for each rival."""
        return frame_of([rival for rival in vars(self).values() if rival], "name")

    def table(self) -> Table:
        rows = [
            (r.name, r.log_ratio, r.pvalue, r.favoured, _describe(r.parameters), r.fitted_by)
            for r in vars(self).values()
            if r is not None
        ]
        columns = ("Rival", "Log ratio", "p", "Favoured", "Parameters", "Fitted by")
        note = "A positive ratio leans to the power law." if rows else "There is no tail to fit."
        return Table("Rival laws", columns, rows, [note])


def _describe(parameters: dict[str, float]) -> str:
    return ", ".join(f"{name} {value:.4g}" for name, value in parameters.items())


def compare_rivals(fit: PowerLawFit) -> Rivals:
    if not fit.n_tail:
        return Rivals()
    ask_powerlaw = fit.n_tail <= LARGEST_POWERLAW_TAIL
    return Rivals(*(weigh(fit, family, ask_powerlaw) for family in RIVAL_LAWS))


@np.errstate(all="ignore")  # a search tries points at which the likelihood overflows
def weigh(fit: PowerLawFit, family: type[Law], ask_powerlaw: bool = False) -> Rival:
    """Fit one rival and test it: Vuong's test, or Wilks' if the rival contains the power law.

    The powerlaw package's fit, if asked for, is kept only where it reaches the maximum likelihood.
    """
    law = family(fit)
    point, fitted_by = law.likeliest(), "tgpa"
    theirs = _powerlaw_point(law) if ask_powerlaw else None
    if theirs is not None and law.log_likelihood(theirs) > law.log_likelihood(point) - _SHORTFALL:
        point, fitted_by = theirs, "powerlaw"

    values, counts = law.tail.values, law.tail.counts
    ratios = fit.log_density(values) - law.log_density(point, values)
    log_ratio = np.sum(ratios * counts)
    spread = np.sqrt(np.sum((ratios - log_ratio / fit.n_tail) ** 2 * counts))
    score = np.sqrt(max(-2 * log_ratio, 0)) if law.nests_power_law else abs(log_ratio) / spread
    pvalue = math.erfc(score / math.sqrt(2)) if np.isfinite(log_ratio) else math.nan
    better = POWER_LAW if log_ratio > 0 else law.name
    favoured = better if pvalue < SIGNIFICANT else NEITHER
    parameters = {name: float(value) for name, value in law.parameters(point).items()}
    return Rival(law.name, parameters, float(log_ratio), pvalue, favoured, fitted_by, law, point)


def _powerlaw_point(law: Law) -> Floats | None:
    import powerlaw

    with _powerlaw_lock, warnings.catch_warnings(action="ignore"):
        try:
            theirs = getattr(powerlaw, law.powerlaw_class)(
                data=np.repeat(law.tail.values, law.tail.counts),
                xmin=law.xmin,
                discrete=law.discrete,
                parameter_ranges={"alpha": [0, None]},
                verbose=0,
            )
        except Exception:  # it and mpmath fail in many ways, above all on steep discrete tails
            return None
    return law.point(theirs.parameters)
