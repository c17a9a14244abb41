"""Likelihood-ratio tests of the power law against its rivals, on the same tail."""

import math
import threading
import warnings
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from tgpa_backends.arrays import Floats
from tgpa_backends.results import Result
from tgpa_backends.tables import Table, show
from tgpa_backends.tails.fitting import PowerLawFit
from tgpa_backends.tails.laws import RIVAL_LAWS, Law

SIGNIFICANT = 0.05
POWER_LAW, NEITHER = "power law", "neither"


@dataclass(frozen=True)
class Rival:
    """One rival's best fit. `log_ratio` is positive where the power law is the likelier.

    `pvalue` is the chance of a ratio so far from 0 if the two fit equally well, and `favoured`
    names the better law, or is ``"neither"``.
    """

    name: str
    parameters: dict[str, float]
    log_ratio: float
    pvalue: float
    favoured: str
    _law: Law = field(repr=False, compare=False)
    _point: Floats = field(repr=False, compare=False)

    def survival(self, x: ArrayLike) -> Floats:
        """The rival's P(X >= x) within the tail, for a sequence of x from xmin up."""
        with np.errstate(all="ignore"):
            return self._law.survival(self._point, np.array(x, np.float64, ndmin=1))


@dataclass(frozen=True)
class Rivals(Result):
    rivals: tuple[Rival, ...]

    def table(self) -> Table:
        return Table("", (), [])


def weigh(fit: PowerLawFit, family: type[Law]) -> Rival:
    """Fit one rival and test it: Vuong's test, or Wilks' if the rival contains the power law."""
    with np.errstate(all="ignore"):  # a search tries points at which the likelihood overflows
        law = family(fit)
        point = law.likeliest(law.start())
        values, counts = law.tail.values, law.tail.counts
        ratios = fit.log_density(values) - law.log_density(point, values)
        log_ratio = np.sum(ratios * counts)
        spread = np.sqrt(np.sum((ratios - log_ratio / fit.n_tail) ** 2 * counts))
        score = np.sqrt(max(-2 * log_ratio, 0)) if law.nests_power_law else abs(log_ratio) / spread
        parameters = {name: float(value) for name, value in law.parameters(point).items()}
    pvalue = math.erfc(score / math.sqrt(2))
    better = POWER_LAW if log_ratio > 0 else law.name
    favoured = better if pvalue < SIGNIFICANT else NEITHER
    return Rival(law.name, parameters, float(log_ratio), pvalue, favoured, law, point)


def compare_rivals(fit: PowerLawFit) -> Rivals:
    return Rivals(tuple(weigh(fit, family) for family in RIVAL_LAWS if fit.n_tail))
