"""The rule that turns a fit, its p-value and its rivals into a verdict."""

from typing import Literal, TypeAlias

from tgpa_backends.tails.bootstrap import PLAUSIBLE
from tgpa_backends.tails.fitting import FEWEST_DISTINCT, PowerLawFit
from tgpa_backends.tails.laws import RIVAL_LAWS
from tgpa_backends.tails.rivals import POWER_LAW, weigh

Verdict: TypeAlias = Literal["supported", "rejected", "inconclusive"]

FEWEST_VALUES = 50
LEAST_SPAN = 3


def judge(fit: PowerLawFit, pvalue: float, replicates: int) -> tuple[Verdict, str]:
    """The verdict and its reason. The first step that applies decides; the costly ones are last."""
    if not fit.n_tail:
        where = " from xmin up" if fit.xmin_fixed else ""
        return "inconclusive", (
            f"a fit needs at least {FEWEST_DISTINCT} distinct positive values{where}"
        )
    if fit.n < FEWEST_VALUES:
        return "inconclusive", f"{fit.n} values are too few to judge; it takes {FEWEST_VALUES}"
    if 1 / (replicates + 1) >= PLAUSIBLE:
        return "inconclusive", f"{replicates} replicates are too few to reject anything"
    evidence = f"p = {pvalue:.3g}"
    if pvalue < PLAUSIBLE:
        return "rejected", f"true power laws seldom fit as badly as this tail does ({evidence})"
    passes = f"the tail passes the test ({evidence})"
    if fit.n_tail < FEWEST_VALUES:
        return (
            "inconclusive",
            f"{passes} but holds only {fit.n_tail} values; it takes {FEWEST_VALUES}",
        )
    if fit.span < LEAST_SPAN:
        return "inconclusive", (
            f"{passes} but spans only a factor of {fit.span:.3g}; it takes {LEAST_SPAN}"
        )
    for family in RIVAL_LAWS:
        rival = weigh(fit, family)
        if rival.favoured == rival.name:
            return (
                "rejected",
                f"{passes} but the {rival.name} fits it better (p = {rival.pvalue:.2g})",
            )
        if family is RIVAL_LAWS[0] and rival.favoured != POWER_LAW:
            return "inconclusive", f"{passes} but cannot be told from an exponential"
    return "supported", (
        f"{passes} with {fit.n_tail:,} values over a factor of {fit.span:,.1f}, "
        "it beats the exponential, and no rival fits it better"
    )
