"""Broido and Clauset's (2019) grades of evidence that a network is scale-free."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from tgpa_backends.tails.bootstrap import PLAUSIBLE
from tgpa_backends.tails.fitting import PowerLawFit
from tgpa_backends.tails.rivals import Rivals


class Criteria(NamedTuple):
    """Which of their conditions one degree sequence meets."""

    unbeaten: bool
    weakest: bool
    weak: bool
    strong: bool

    @classmethod
    def of(cls, fit: PowerLawFit, pvalue: float, rivals: Rivals) -> "Criteria":
        """By their own tests of the rivals, so that the grade compares with theirs."""
        tried = [rival for rival in vars(rivals).values() if rival]
        beaten = any(rival.log_ratio < 0 and rival.classic_pvalue < 0.1 for rival in tried)
        unbeaten, weakest = bool(tried) and not beaten, pvalue >= PLAUSIBLE
        weak = weakest and fit.n_tail >= 50
        return cls(unbeaten, weakest, weak, weak and unbeaten and 2 < fit.alpha < 3)


def grade(sequences: Sequence[Criteria]) -> str:
    """The highest grade that a network with these degree sequences earns."""
    unbeaten, weakest, weak, strong = map(fmean, zip(*sequences, strict=True))
    earned = {
        "strongest": strong >= 0.9 and unbeaten >= 0.95,
        "strong": strong >= 0.5,
        "weak": weak >= 0.5,
        "weakest": weakest >= 0.5,
        "super-weak": unbeaten >= 0.5,
    }
    return next((name for name, met in earned.items() if met), "not scale-free")
