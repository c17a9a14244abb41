"""What a sample shows about its tail, before any verdict is drawn from it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from tgpa_backends import kernels
from tgpa_backends.runtime.arrays import Floats
from tgpa_backends.tails.exponent import exponent_law, exponent_of, interval_of
from tgpa_backends.tails.fitting import PowerLawFit
from tgpa_backends.tails.laws import Cutoff, Exponential
from tgpa_backends.tails.rivals import POWER_LAW, weigh
from tgpa_backends.tails.shapes import ShiftedLaw, chance_of, rival_deviances
from tgpa_backends.tails.thresholds import Bins, no_larger_than

FITS = 0.005  # the least p-value at which a law counts as fitting
DEFEAT = -6  # a lead, in deviance: the rival is 20 times as likely
LEAST_XI = 0.1  # an exponent of 11
_WORTH_A_SHIFT = 10.8  # in deviance: a pure law gains more from a shift once in 1,000 samples
_BULK = 0.7  # a larger share of the values is no longer a tail


@dataclass(frozen=True)
class Contest:
    """The power law and its rivals on one tail.

    `leads` has each rival's deviance less the power law's: twice the log of their likelihood ratio.
    """

    law: ShiftedLaw
    leads: dict[str, float]
    pvalue: float  # of the law that fits best

    @classmethod
    def on(cls, tail: Bins, pure: PowerLawFit | None) -> Contest:
        # Where a pure law explains the body too, the rivals must put the tail in its place.
        leeway = 1.1 if pure and pure.n_tail > _BULK * tail.n else 2.0
        law, rivals = ShiftedLaw.fit(tail), rival_deviances(tail, leeway)
        ours = law.deviance
        if pure and tail.threshold >= pure.xmin:
            ours = min(ours, _deviance(pure.survival, tail))
        leads = {name: deviance - ours for name, deviance in rivals.items()}
        return cls(law, leads, chance_of(min(ours, *rivals.values()), tail))


@dataclass(frozen=True)
class Evidence:
    """`law` gives the exponent, and `contest` is on the longest tail that any of the laws fits.

    `pure` is a pure power law that fits a long tail and needs no shift, if there is one. It gives
    the more precise exponent.
    """

    fit: PowerLawFit
    law: ShiftedLaw
    contest: Contest
    pure: PowerLawFit | None
    spectral: bool = False

    @classmethod
    def of(cls, fit: PowerLawFit) -> Evidence | None:
        """None if no tail has enough values."""
        if not (tails := fit.tails()):
            return None
        law = exponent_law(tails)
        pure = _pure_law(fit, law)
        for tail in no_larger_than(tails, _BULK * fit.n):
            if (contest := Contest.on(tail, pure)).pvalue >= FITS:
                break
        return cls(fit, law, contest, pure)

    @classmethod
    def of_spectrum(cls, fit: PowerLawFit, n: int) -> Evidence | None:
        """For the largest of `n` eigenvalues, on Clauset's tail.

        Below that tail lies the bulk of the spectrum, which has a law of its own.
        """
        if not fit.n_tail or not (tail := replace(fit.bins(fit.xmin), n=n, least=0.0)).suffices:
            return None
        contest = Contest.on(tail, fit)
        return cls(fit, contest.law, contest, pure=fit, spectral=True)

    @property
    def alpha(self) -> float:
        return self.pure.alpha if self.pure else exponent_of(self.law.xi)

    @property
    def interval(self) -> tuple[float, float]:
        """The shifted law's even for a pure tail, since a shift too small to see still biases."""
        low, high = interval_of(self.law)
        if not self.pure:
            return low, high
        alpha, margin = self.pure.alpha, 1.96 * self.pure.alpha_error
        if self._too_flat_to_shift:
            return alpha - 2 * margin, alpha + 2 * margin
        return min(low, alpha - margin), max(high, alpha + margin)

    @cached_property
    def heavy(self) -> bool:
        errors = 2 if self.spectral else 3  # eigenvalues repel each other, so xi varies less
        clear = self.law.xi > max(errors * self.law.error, LEAST_XI)
        if self.spectral:  # bands and gaps, as in a lattice, can mimic a positive xi
            clear = (
                clear and self.contest.pvalue >= FITS and min(self.contest.leads.values()) > DEFEAT
            )
        if self.pure and self._too_flat_to_shift:
            return weigh(self.pure, Exponential).favoured == POWER_LAW and self.pure.span > 10
        return clear and self.contest.law.xi > LEAST_XI

    @property
    def _too_flat_to_shift(self) -> bool:
        """A bounded law's exponent can be near or under 1, which no shifted law reaches."""
        return self.pure is not None and self.pure.xmax is not None and self.pure.alpha < 1.3

    def cutoff(self) -> tuple[float, float]:
        """The p-value of a cutoff on the exponent's tail, and the shifted law's lead over one.

        A cutoff shows in the few largest values, which the contest's bins merge.
        """
        law = self.contest.law
        thresholds = {law.bins.threshold, self.law.bins.threshold}
        rivals = {start: weigh(self.fit.from_xmin(start), Cutoff) for start in thresholds}
        bins = law.bins.with_top_apart(self.fit.sample)
        lead = _deviance(rivals[bins.threshold].survival, bins) - law.refit(bins).deviance
        return rivals[self.law.bins.threshold].pvalue, lead


def _pure_law(fit: PowerLawFit, law: ShiftedLaw) -> PowerLawFit | None:
    """That of the whole sample if it will do, or else Clauset's."""
    if not fit.xmin_fixed and _needs_no_shift(whole := fit.from_xmin(fit.sample.values[0])):
        return whole
    long = fit.xmin_fixed or fit.n_tail >= min(1.25 * law.bins.size, 0.4 * fit.n)
    return fit if long and _needs_no_shift(fit) else None


def _needs_no_shift(fit: PowerLawFit) -> bool:
    if not fit.n_tail or not (bins := fit.bins(fit.xmin)).suffices:
        return False
    deviance = _deviance(fit.survival, bins)
    needs_shift = deviance - ShiftedLaw.fit(bins).deviance > _WORTH_A_SHIFT
    return chance_of(deviance, bins, parameters=1) > 0.0005 and not needs_shift


def _deviance(survival: Callable[[Floats], Floats], bins: Bins) -> float:
    reached = survival(bins.edges)
    shares = np.maximum(-np.diff(reached, append=0) / max(reached[0], 1e-300), 1e-300)
    return kernels.binned_laws.deviance(bins.counts, np.log(shares))
