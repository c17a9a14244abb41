"""Likelihood-ratio tests of Clauset's power law against its rivals, on the same tail."""

import math
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from tgpa_backends.results.base import Result, frame_of
from tgpa_backends.results.tables import PValue, Table
from tgpa_backends.runtime.arrays import Floats
from tgpa_backends.tails.fitting import PowerLawFit
from tgpa_backends.tails.laws import RIVAL_LAWS, Cutoff, Law

if TYPE_CHECKING:
    import pandas as pd

SIGNIFICANT = 0.05
POWER_LAW, NEITHER = "power law", "neither"


@dataclass(frozen=True)
class Rival:
    """One rival's best fit. `log_ratio` is positive where the power law is the likelier.

    `favoured` names the law that is better at p < 0.05, or is ``"neither"``. For the exponential,
    `pvalue` is Vuong's. The others hold the power law at a boundary, so it is half that of a
    chi-squared test. `classic_pvalue` is what Clauset, Shalizi and Newman would print: Vuong's, or
    the whole chi-squared for the cutoff.
    """

    name: str
    parameters: dict[str, float]
    log_ratio: float
    pvalue: float
    favoured: str
    classic_pvalue: float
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
            (r.name, r.log_ratio, PValue(r.pvalue), r.favoured, _describe(r.parameters))
            for r in vars(self).values()
            if r is not None
        ]
        columns = ("Rival", "Log ratio", "p", "Favoured", "Parameters")
        note = "A positive ratio leans to the power law." if rows else "There is no tail to fit."
        return Table("Rivals on Clauset's tail", columns, rows, [note], mathematical=True)


def _describe(parameters: dict[str, float]) -> str:
    return ", ".join(f"{name} {value:.4g}" for name, value in parameters.items()).replace(
        "inf", "∞"
    )


def compare_rivals(fit: PowerLawFit) -> Rivals:
    if not fit.n_tail:
        return Rivals()
    return Rivals(*(weigh(fit, family) for family in RIVAL_LAWS))


@np.errstate(all="ignore")  # a search tries points at which the likelihood overflows
def weigh(fit: PowerLawFit, family: type[Law]) -> Rival:
    """Fit one rival and test it."""
    law = family(fit)
    point = law.likeliest()
    ratios = fit.log_density(fit.tail.values) - law.log_densities(point)
    log_ratio = np.sum(ratios * law.counts)
    spread = np.sqrt(np.sum((ratios - log_ratio / fit.n_tail) ** 2 * law.counts))
    vuong = math.erfc(abs(log_ratio) / spread / math.sqrt(2))
    chi_squared = math.erfc(np.sqrt(np.maximum(-log_ratio, 0)))
    pvalue = chi_squared / 2 if law.nests_power_law else vuong
    better = POWER_LAW if log_ratio > 0 else law.name
    favoured = better if pvalue < SIGNIFICANT else NEITHER
    classic = chi_squared if family is Cutoff else vuong
    parameters = {name: float(value) for name, value in law.parameters(point).items()}
    return Rival(law.name, parameters, float(log_ratio), pvalue, favoured, classic, law, point)
