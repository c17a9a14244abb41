"""The rule that turns the evidence on a tail into a verdict. docs/power-laws.md has its rates."""

import math
from typing import Literal, NamedTuple, TypeAlias

from tgpa_backends.results.tables import PValue
from tgpa_backends.tails.evidence import DEFEAT, FITS, Evidence
from tgpa_backends.tails.fitting import FEWEST_DISTINCT, PowerLawFit
from tgpa_backends.tails.shapes import CUTOFF, LOGNORMAL, STRETCHED
from tgpa_backends.tails.thresholds import FEWEST_BINS, FEWEST_IN_TAIL

Verdict: TypeAlias = Literal["supported", "rejected", "inconclusive"]

_LIGHT_XI = 0.2  # an exponent of 6
_DEFEAT_BY_CUTOFF = -9  # stricter, as this is a second try of the same idea
_CLEAR_OF_CUTOFF = 6
_STEEPEST = 11


class Ruling(NamedTuple):
    verdict: Verdict
    reason: str


def judge(fit: PowerLawFit, evidence: Evidence | None) -> Ruling:
    """The first step that applies decides."""
    if evidence is None:
        return Ruling("inconclusive", _why_no_evidence(fit))
    if against := _case_against(evidence):
        return Ruling("rejected", against)
    if lacking := _what_is_lacking(evidence):
        return Ruling("inconclusive", lacking)
    tail, (pvalue, lead) = _tail(evidence), evidence.cutoff()
    if lead < _DEFEAT_BY_CUTOFF and pvalue < 0.001:
        return Ruling("rejected", f"for {tail}, a {CUTOFF} is {_odds(-lead)} times as likely")
    # The level falls as the sample grows, so that true laws come to be supported every time.
    if lead < _CLEAR_OF_CUTOFF and not pvalue >= min(0.1, 1000 / fit.n):
        hint = f"the largest values fall short, as under a cutoff ({PValue(pvalue).clause})"
        return Ruling("inconclusive", f"{hint}, and it takes more values to be sure")
    least = min(evidence.contest.leads[name] for name in (LOGNORMAL, STRETCHED))
    return Ruling(
        "supported",
        f"for {tail}, it is {_odds(least)} times as likely as a {LOGNORMAL} or a {STRETCHED} that "
        "puts about as many values there, and no cutoff shows",
    )


def judge_spectrum(fit: PowerLawFit, evidence: Evidence | None, holds_tail: bool) -> Ruling:
    """A spectrum with no tail ends at an edge, which Clauset's fit takes for a steep power law."""
    if fit.n >= FEWEST_IN_TAIL and fit.alpha - fit.alpha_error > _STEEPEST:
        edge = f"the largest eigenvalues span only a factor of {fit.span:.2f}"
        return Ruling("rejected", f"the spectrum ends at an edge, not in a tail: {edge}")
    ruling = judge(fit, evidence)
    if holds_tail or ruling.verdict == "supported":
        return ruling
    hope = "the tail may reach past the eigenvalues computed, so a larger k may settle it"
    return Ruling("inconclusive", f"{ruling.reason}; {hope}")


def _why_no_evidence(fit: PowerLawFit) -> str:
    where = " from xmin up" if fit.xmin_fixed else ""
    if not fit.n_tail:
        return f"there are fewer than {FEWEST_DISTINCT} distinct positive values{where}"
    return (
        f"there are too few values{where}, or too few sizes: a verdict takes a tail of "
        f"{FEWEST_IN_TAIL} values that "
        f"spread over {FEWEST_BINS} sizes or more"
    )


def _case_against(evidence: Evidence) -> str | None:
    law, contest = evidence.law, evidence.contest
    # The edge of a spectrum's bulk can reach into its tail, and make it look light.
    if law.xi + 2 * law.error < _LIGHT_XI and not evidence.heavy and not evidence.spectral:
        return "as far as the values go, the tail is light: it falls faster than with exponent 6"
    rival, lead = min(contest.leads.items(), key=lambda item: item[1])
    if lead < DEFEAT:
        return f"for {_tail(evidence)}, a {rival} is {_odds(-lead)} times as likely"
    if evidence.fit.xmin_fixed and contest.pvalue < 0.001:
        return f"it does not fit {_tail(evidence)} (p < 0.001), though it may from a higher xmin"
    return None


def _what_is_lacking(evidence: Evidence) -> str | None:
    contest, tail = evidence.contest, _tail(evidence)
    size, needed = contest.law.bins.size, evidence.fit.n ** (2 / 3)
    if contest.pvalue < FITS:
        return f"neither it nor any rival fits even {tail}"
    if not evidence.heavy:
        return "the tail has too few large values to be told from an exponential"
    if size < needed and not evidence.spectral:
        return f"the laws fit only {tail}, and support takes a tail of {math.ceil(needed):,}"
    # A longer tail must show a larger lead, or a rival that is nearly straight would lose by luck.
    to_beat = 2 if evidence.spectral else max(3, math.log(size) / 2)
    close = [name for name in (LOGNORMAL, STRETCHED) if contest.leads[name] <= to_beat]
    if contest.leads[CUTOFF] <= -max(2, math.log(size) - 6):
        close.append(CUTOFF)
    if close:
        return f"a {' or a '.join(close)} fits {tail} about as well; it takes more values to tell"
    return None


def _tail(evidence: Evidence) -> str:
    bins = evidence.contest.law.bins
    start = f"{bins.threshold:,.0f}" if 1000 <= bins.threshold < 1e15 else f"{bins.threshold:.4g}"
    return f"the {bins.size:,.0f} values from {start} up"


def _odds(lead: float) -> str:
    """The likelihood ratio of a lead in deviance, rounded down."""
    digits = lead / 2 / math.log(10)
    return f"{int(10**digits):,}" if digits < 6 else "over a million"
