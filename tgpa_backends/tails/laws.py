"""The rivals of Clauset's power law, with likelihoods that stay accurate on any tail.

Each law is a weight on t = ln(x/xmin), in coordinates in which the power law is the point (1, 0)
and not a far limit, so a fit converges on power-law data too. A discrete law is the continuous
density at the whole numbers, and therefore holds the zeta law exactly.
"""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from functools import cached_property
from typing import ClassVar

import numpy as np

from tgpa_backends.runtime.arrays import Floats
from tgpa_backends.tails.fitting import PowerLawFit

_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(96)
_REACHES = np.geomspace(1e-12, 1e6, 150)
_NEGLIGIBLE = 40  # a fall in the log of the weight
_LEAST_BEND = 1e-4  # any straighter, and a law is the power law to within rounding
_SUMMED_TERMS = 200


class Law(ABC):
    """A family of laws on the tail of `fit`. A *point* is an array of its free coordinates."""

    name: ClassVar[str]
    nests_power_law: ClassVar[bool] = True
    simplex: ClassVar[list[list[float]]] = [[0.9, 0.1], [1.1, 0.1], [0.9, 0.3]]

    def __init__(self, fit: PowerLawFit) -> None:
        self.fit, self.counts = fit, fit.tail.counts
        self.t = np.log(fit.tail.values) - math.log(fit.xmin)
        self.rate = max(fit.alpha - 1, 0.1)  # a bounded law may be flatter
        # The mean of x/xmin - 1, as a log, since it can pass the largest float.
        scaled = np.exp(self.t - self.t[-1]) * -np.expm1(-self.t)
        self.log_overshoot = self.t[-1] + math.log(scaled @ self.counts / fit.n_tail)

    @abstractmethod
    def parameters(self, point: Floats) -> dict[str, float]:
        """The usual parameters, under the powerlaw package's names."""

    @abstractmethod
    def log_weight(self, point: Floats, t: Floats) -> Floats:
        """The log of the density of t, up to a constant. It is concave in t."""

    def log_densities(self, point: Floats) -> Floats:
        """The log of the density, or probability if discrete, at each value of the tail."""
        log_x = self.t + math.log(self.fit.xmin)
        log_mass = self._log_mass(point, self.fit.xmin)
        return np.asarray(self.log_weight(point, self.t) - log_x - log_mass)

    def survival(self, point: Floats, x: Floats) -> Floats:
        """P(X >= x)."""
        masses = np.array([self._log_mass(point, start) for start in x])
        return np.asarray(np.exp(masses - self._log_mass(point, self.fit.xmin)))

    def likeliest(self) -> Floats:
        """The point of maximum likelihood, or NaN if the search does not converge."""
        from scipy.optimize import minimize

        def loss(point: Floats) -> float:
            log_mass = self._log_mass(point, self.fit.xmin)
            total = self.fit.n_tail * log_mass - self._total_log_weight(point)
            return total if math.isfinite(total) else math.inf

        tolerance = 1e-4 + 1e-13 * self.fit.n_tail
        options = {"initial_simplex": self.simplex, "xatol": 0.002, "fatol": tolerance}
        search = minimize(
            loss, self.simplex[0], method="Nelder-Mead", options=options | {"maxiter": 2000}
        )
        return np.where(search.success, search.x, np.nan)

    def _total_log_weight(self, point: Floats) -> float:
        return float(np.sum(self.log_weight(point, self.t) * self.counts))

    def _log_mass(self, point: Floats, start: float) -> float:
        """The log of the sum, or integral, of the weights from `start` up."""
        fit, log_xmin = self.fit, math.log(self.fit.xmin)
        end = math.inf if fit.xmax is None else fit.xmax + 0.5 * fit.discrete
        x = factors = np.empty(0)
        if fit.discrete:
            x = start + np.arange(min(_SUMMED_TERMS, end - start))
            factors = 1 / x
            start += len(x)
            if start < end:  # the midpoint rule takes over, with its first correction
                factors[-2:] *= 23 / 24, 1 / 24
                start -= 1.5
        t = np.log(x) - log_xmin
        if start < end:
            first = math.log(start) - log_xmin
            reach = min(self._reach(point, first), math.log(end) - math.log(start))
            t = np.append(t, first + reach / 2 * (_NODES + 1))
            factors = np.append(factors, reach / 2 * _WEIGHTS)
        logs = self.log_weight(point, t)
        peak = logs.max(initial=-math.inf)
        return float(peak + np.log(factors @ np.exp(logs - peak)))

    @np.errstate(over="ignore")  # far enough out, a weight is 0
    def _reach(self, point: Floats, first: float) -> float:
        """How far past `first` the weights still matter."""
        logs = self.log_weight(point, first + _REACHES)
        matter = np.flatnonzero(logs > logs.max() - _NEGLIGIBLE)
        return float(_REACHES[min(int(matter.max(initial=0)) + 1, len(_REACHES) - 1)])


class Lognormal(Law):
    """t has the density exp(-slope·t - (bend·t)²/2), up to a factor."""

    name = "lognormal"

    def _shape(self, point: Floats) -> tuple[float, float]:
        slope = self.fit.alpha - 1 + (point[0] - 1) * self.rate
        return slope, max(abs(point[1]), _LEAST_BEND) * self.rate

    def parameters(self, point: Floats) -> dict[str, float]:
        slope, bend = self._shape(point)
        return {"mu": math.log(self.fit.xmin) - slope / bend**2, "sigma": 1 / bend}

    def log_weight(self, point: Floats, t: Floats) -> Floats:
        slope, bend = self._shape(point)
        return -t * (slope + bend * bend / 2 * t)


class StretchedExponential(Law):
    """P(X >= x) ∝ exp(-(Lambda·x)**beta): t has the hazard slope·exp(beta·t)."""

    name = "stretched exponential"

    def _shape(self, point: Floats) -> tuple[float, float]:
        return np.exp(point[0] - 1) * self.rate, max(point[1] ** 2, _LEAST_BEND**2) * self.rate

    def parameters(self, point: Floats) -> dict[str, float]:
        slope, beta = self._shape(point)
        return {"Lambda": np.power(slope / beta, 1 / beta) / self.fit.xmin, "beta": beta}

    def log_weight(self, point: Floats, t: Floats) -> Floats:
        slope, beta = self._shape(point)
        return np.asarray(beta * t - slope / beta * np.expm1(beta * t))


class Cutoff(Law):
    """x**-alpha · exp(-Lambda·x), with alpha >= 0."""

    name = "power law with cutoff"

    def _shape(self, point: Floats) -> tuple[float, float]:
        """alpha, and Lambda times the mean of x - xmin."""
        alpha = abs(self.fit.alpha + (point[0] - 1) * self.rate)
        return alpha, max(point[1] ** 2, _LEAST_BEND**3)

    def parameters(self, point: Floats) -> dict[str, float]:
        alpha, decay = self._shape(point)
        log_unit = self.log_overshoot + math.log(self.fit.xmin)
        return {"alpha": alpha, "Lambda": decay * np.exp(-log_unit)}

    def log_weight(self, point: Floats, t: Floats) -> Floats:
        alpha, decay = self._shape(point)
        return np.asarray((1 - alpha) * t + decay * np.exp(t - self.log_overshoot) * np.expm1(-t))

    def _total_log_weight(self, point: Floats) -> float:
        alpha, decay = self._shape(point)  # two sums say it all, however long the tail
        return (1 - alpha) * self._total_t - decay * self.fit.n_tail

    @cached_property
    def _total_t(self) -> float:
        return float(np.sum(self.t * self.counts))


class Exponential(Cutoff):
    """exp(-Lambda·x), which is geometric if discrete. Its point has one coordinate."""

    name, nests_power_law = "exponential", False
    simplex: ClassVar[list[list[float]]] = [[0.0], [-0.2]]

    def _shape(self, point: Floats) -> tuple[float, float]:
        return 0.0, np.exp(point[0])

    def parameters(self, point: Floats) -> dict[str, float]:
        return {"Lambda": super().parameters(point)["Lambda"]}

    def likeliest(self) -> Floats:
        if self.fit.xmax is not None:
            return super().likeliest()
        mean = np.exp(self.log_overshoot) * self.fit.xmin
        return np.log([mean * np.log1p(1 / mean) if self.fit.discrete else 1.0])


RIVAL_LAWS: tuple[type[Law], ...] = (Exponential, Cutoff, Lognormal, StretchedExponential)
