"""The rule that turns a fit, its p-value and its rivals into a verdict."""

import math
from typing import Literal, TypeAlias

from tgpa_backends.results.tables import show
from tgpa_backends.tails.bootstrap import PLAUSIBLE
from tgpa_backends.tails.fitting import FEWEST_DISTINCT, PowerLawFit
from tgpa_backends.tails.laws import RIVAL_LAWS, Exponential
from tgpa_backends.tails.rivals import POWER_LAW, weigh

Verdict: TypeAlias = Literal["supported", "rejected", "inconclusive"]

FEWEST_VALUES = 50
LEAST_SPAN = 3


def judge(fit: PowerLawFit, pvalue: float, replicates: int) -> tuple[Verdict, str]:
    """The verdict and its reason. The first step that applies decides, so rivals come last."""
    if lack := _lack_of_evidence(fit, replicates):
        return "inconclusive", lack
    if pvalue < PLAUSIBLE:
        return "rejected", f"true power laws seldom fit as badly as this tail (p = {pvalue:.3g})"
    verdict, finding = _weigh_tail(fit)
    return verdict, f"the tail passes the test (p = {pvalue:.3g}), {finding}"


def _lack_of_evidence(fit: PowerLawFit, replicates: int) -> str | None:
    if not fit.n_tail:
        where = " from xmin up" if fit.xmin_fixed else ""
        return f"there are fewer than {FEWEST_DISTINCT} distinct positive values{where}"
    if fit.n < FEWEST_VALUES:
        return f"there are only {fit.n} positive values, and a verdict takes {FEWEST_VALUES}"
    if 1 / (replicates + 1) >= PLAUSIBLE:
        return "so few replicates cannot reject anything"
    return None


def _weigh_tail(fit: PowerLawFit) -> tuple[Verdict, str]:
    size, span = f"{fit.n_tail:,} values", f"a factor of {show(fit.span)}"
    if fit.n_tail < FEWEST_VALUES:
        return "inconclusive", f"but holds only {size}, and support takes {FEWEST_VALUES}"
    if fit.span < LEAST_SPAN:
        return "inconclusive", f"but spans only {span}, and support takes {LEAST_SPAN}"
    for family in RIVAL_LAWS:
        rival = weigh(fit, family)
        if math.isnan(rival.pvalue):
            return "inconclusive", f"but the {rival.name} could not be fitted for comparison"
        if rival.favoured == rival.name:
            return "rejected", f"but the {rival.name} fits it better (p = {rival.pvalue:.2g})"
        if family is Exponential and rival.favoured != POWER_LAW:
            return "inconclusive", "but cannot be told from an exponential"
    return "supported", f"holds {size} over {span}, and no rival law fits it better"
