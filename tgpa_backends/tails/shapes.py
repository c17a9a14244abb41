"""The shifted power law and its three rivals, fitted to the bins of one tail."""

from __future__ import annotations

import math
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
from scipy.special import chdtrc

from tgpa_backends import kernels
from tgpa_backends.runtime.arrays import Floats
from tgpa_backends.tails.thresholds import Bins

LOGNORMAL, STRETCHED, CUTOFF = "lognormal", "stretched exponential", "power law with cutoff"
_FLOOR = 100.0  # values recorded above a floor may be as little as the top 1% of their law


def chance_of(deviance: float, bins: Bins, parameters: int = 2) -> float:
    """The p-value of a law's fit to the bins."""
    return float(chdtrc(len(bins.edges) - 1 - parameters, max(deviance, 0)))


@dataclass(frozen=True)
class ShiftedLaw:
    """P(X >= x) = (1 + xi (x - u)/s)**(-1/xi) from the threshold u of `bins`: generalized Pareto.

    A positive `xi` is a power law of exponent 1 + 1/xi; 0 is an exponential.
    """

    bins: Bins
    deviance: float
    xi: float
    log_scale: float

    @classmethod
    def fit(cls, bins: Bins) -> ShiftedLaw:
        t = _log_excess(bins.edges)
        # The slope between two far edges is near xi, and the second edge gives the scale.
        depth = -np.log(np.cumsum(bins.counts[::-1])[::-1] / bins.size)
        middle = len(depth) // 2
        xi = max((t[-1] - t[middle]) / (depth[-1] - depth[middle]) - 0.2, 0.05)
        log_scale = t[1] + math.log(xi) - xi * depth[1] - math.log(-math.expm1(-xi * depth[1]))
        return cls(bins, math.inf, xi, log_scale).refit(bins)

    def refit(self, bins: Bins) -> ShiftedLaw:
        """The best law for `bins`, searched for from this one."""
        laws, t = kernels.binned_laws, _log_excess(np.append(bins.edges, bins.stop))
        found = laws.fit(laws.SHIFTED, self.xi, self.log_scale, t, bins.counts, 0.0)
        return ShiftedLaw(bins, *found)

    @property
    def pvalue(self) -> float:
        return chance_of(self.deviance, self.bins)

    @property
    def error(self) -> float:
        """The standard error of xi, from the Fisher information of the bins."""
        edges, step = np.append(self.bins.edges, self.bins.stop), 1e-5
        here = self._log_shares(edges)
        moved = [self._log_shares(edges, step, 0), self._log_shares(edges, 0, step)]
        scores = (np.array(moved) - here) / step
        (of_xi, shared), (_, of_scale) = self.bins.size * (scores * np.exp(here)) @ scores.T
        determinant = of_xi * of_scale - shared**2
        return math.sqrt(of_scale / determinant) if determinant > 0 else math.inf

    def survival(self, x: Floats) -> Floats:
        """P(X >= x) within the tail, for rising x that start at the threshold."""
        shares = np.exp(self._log_shares(np.append(x, self.bins.stop)))
        return np.cumsum(shares[::-1])[::-1]

    def _log_shares(self, edges: Floats, more_xi: float = 0, more_scale: float = 0) -> Floats:
        laws, point = kernels.binned_laws, (self.xi + more_xi, self.log_scale + more_scale)
        return laws.log_shares(laws.SHIFTED, *point, _log_excess(edges), 0.0)


def _log_excess(edges: Floats) -> Floats:
    return np.append(-np.inf, np.log(edges[1:] - edges[0]))


def rival_deviances(bins: Bins, leeway: float) -> dict[str, float]:
    """How badly each rival fits, at its best.

    Far enough out in its own tail, a lognormal or a stretched exponential is as straight as a power
    law. So each must put as much of its mass above the threshold as the sample does, over `leeway`.
    """
    laws, depth = kernels.binned_laws, math.log(bins.size / bins.counts[-1])
    from_least = min(bins.least, bins.threshold - 1e-3 * (bins.edges[1] - bins.threshold))
    origins = {from_least: leeway, 0.5 * bins.discrete: _FLOOR if bins.has_floor else leeway}
    found = dict.fromkeys([LOGNORMAL, STRETCHED], math.inf)
    for origin, allowed in origins.items():
        if origin >= bins.threshold:
            continue
        t, least_share = _log_ratios(bins, origin), bins.size / (allowed * bins.n)
        z, hazard = -NormalDist().inv_cdf(least_share), -math.log(least_share)
        rate = depth / t[-2]  # the slope of a straight line through the tail
        starts = {
            LOGNORMAL: (laws.LOGNORMAL, 0.5, math.log(rate / (z + 1.5)), z),
            STRETCHED: (laws.STRETCHED, 0.5, math.log(rate / (hazard + 2)), hazard),
        }
        for name, (law, a, b, limit) in starts.items():
            found[name] = min(found[name], laws.fit(law, a, b, t, bins.counts, limit)[0])
    t = _log_ratios(bins, 0.5 * bins.discrete)
    found[CUTOFF] = laws.fit(laws.TAPERED, 0.8 * depth / t[-2], 0.7, t, bins.counts, t[-2])[0]
    return found


def _log_ratios(bins: Bins, origin: float) -> Floats:
    logs = np.log(np.append(bins.edges, bins.stop) - origin)
    return np.asarray(logs - logs[0])
