"""The rivals of the power law, with likelihoods that stay accurate on any tail.

Each law is written in coordinates in which the power law is the point (1, 0), not a far limit,
so a fit converges on power-law data too. As in the powerlaw package, the discrete lognormal and
stretched exponential are the continuous ones, rounded.
"""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from typing import ClassVar

import numpy as np

from tgpa_backends.runtime.arrays import Floats
from tgpa_backends.tails.fitting import PowerLawFit

_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(96)
_LEAST_BEND = 1e-4  # any straighter, and a law is the power law to within rounding
_SUMMED_TERMS = np.arange(200, dtype=np.float64)
_NEAR_POWER_LAW = np.array([[0.9, 0.1], [1.1, 0.1], [0.9, 0.3]])


class Law(ABC):
    """A family of laws on the tail of `fit`. A *point* is an array of its free coordinates."""

    name: ClassVar[str]
    powerlaw_class: ClassVar[str]
    nests_power_law: ClassVar[bool] = False

    def __init__(self, fit: PowerLawFit) -> None:
        self.discrete, self.xmin, self.tail = fit.discrete, fit.xmin, fit.tail
        self.edge = fit.xmin - 0.5 * fit.discrete
        self.rate = fit.alpha - 1
        self.mean_overshoot = float((self.tail.values - fit.xmin) @ self.tail.counts) / fit.n_tail

    @abstractmethod
    def parameters(self, point: Floats) -> dict[str, float]:
        """The usual parameters, under the powerlaw package's names."""

    @abstractmethod
    def point(self, parameters: dict[str, float]) -> Floats:
        """The inverse of `parameters`."""

    @abstractmethod
    def log_density(self, point: Floats, x: Floats) -> Floats:
        """The log of the density, or probability if discrete."""

    @abstractmethod
    def survival(self, point: Floats, x: Floats) -> Floats:
        """P(X >= x)."""

    def log_likelihood(self, point: Floats) -> float:
        total = float(np.sum(self.log_density(point, self.tail.values) * self.tail.counts))
        return total if math.isfinite(total) else -math.inf

    def likeliest(self) -> Floats:
        """The point of maximum likelihood, or NaN if the search does not converge."""
        from scipy.optimize import minimize

        search = minimize(
            lambda point: -self.log_likelihood(point),
            _NEAR_POWER_LAW[0],
            method="Nelder-Mead",
            options={"initial_simplex": _NEAR_POWER_LAW, "xatol": 0.002, "maxiter": 2000},
        )
        return np.where(search.success, search.x, np.nan)


class Exponential(Law):
    """exp(-Lambda·x), which is geometric if discrete. The point is (Lambda,)."""

    name, powerlaw_class = "exponential", "Exponential"

    def likeliest(self) -> Floats:
        inverse = 1 / self.mean_overshoot
        return np.array([math.log1p(inverse) if self.discrete else inverse])

    def parameters(self, point: Floats) -> dict[str, float]:
        return {"Lambda": point[0]}

    def point(self, parameters: dict[str, float]) -> Floats:
        return np.array([parameters["Lambda"]])

    def log_density(self, point: Floats, x: Floats) -> Floats:
        at_xmin = -np.expm1(-point[0]) if self.discrete else point[0]
        return np.asarray(np.log(at_xmin) - point[0] * (x - self.xmin))

    def survival(self, point: Floats, x: Floats) -> Floats:
        return np.asarray(np.exp(-point[0] * (x - self.xmin)))


class _BentLaw(Law):
    """A law of t = ln(x/edge) with a slope and a bend, both in units of the power law's rate."""

    @abstractmethod
    def _log_survival(self, slope: float, bend: float, t: Floats) -> Floats: ...

    @abstractmethod
    def _log_density(self, slope: float, bend: float, t: Floats) -> Floats: ...

    def _shape(self, point: Floats) -> tuple[float, float]:
        return point[0] * self.rate, max(abs(point[1]), _LEAST_BEND) * self.rate

    def log_density(self, point: Floats, x: Floats) -> Floats:
        shape = self._shape(point)
        smooth = self._log_density(*shape, np.log(x / self.edge)) - np.log(x)
        if not self.discrete:
            return smooth
        reached = self._log_survival(*shape, np.log((x - 0.5) / self.edge))
        passed = self._log_survival(*shape, np.log((x + 0.5) / self.edge))
        # Where the two nearly cancel, the density at x is the more accurate.
        drop = reached - passed
        return np.where(drop > 1e-3, reached + np.log(-np.expm1(-drop)), smooth)

    def survival(self, point: Floats, x: Floats) -> Floats:
        t = np.log((x - 0.5 * self.discrete) / self.edge)
        return np.exp(self._log_survival(*self._shape(point), t))


class Lognormal(_BentLaw):
    """t has the density exp(-slope·t - (bend·t)²/2), up to a factor."""

    name, powerlaw_class = "lognormal", "Lognormal"

    def parameters(self, point: Floats) -> dict[str, float]:
        slope, bend = self._shape(point)
        return {"mu": math.log(self.edge) - slope / bend**2, "sigma": 1 / bend}

    def point(self, parameters: dict[str, float]) -> Floats:
        bend = 1 / parameters["sigma"]
        slope = (math.log(self.edge) - parameters["mu"]) * bend**2
        return np.array([slope / self.rate, bend / self.rate])

    def _log_survival(self, slope: float, bend: float, t: Floats) -> Floats:
        return self._log_density(slope, bend, t) + _log_mills_ratio(slope, bend, t)

    def _log_density(self, slope: float, bend: float, t: Floats) -> Floats:
        return -t * (slope + bend * bend / 2 * t) - _log_mills_ratio(slope, bend, 0.0)


def _log_mills_ratio(slope: float, bend: float, t: Floats | float) -> Floats:
    """ln(survival / density), which stays finite however far into the normal's tail t lies."""
    from scipy.special import erfcx, log_ndtr

    z = slope / bend + bend * t
    scaled = np.log(erfcx(z / math.sqrt(2)) / 2) if slope > 0 else log_ndtr(-z) + z * z / 2
    return np.asarray(scaled + math.log(math.sqrt(2 * math.pi) / bend))


class StretchedExponential(_BentLaw):
    """P(X >= x) ∝ exp(-(Lambda·x)**beta): t has the hazard slope·exp(bend·t), and beta = bend."""

    name, powerlaw_class = "stretched exponential", "Stretched_Exponential"

    def _shape(self, point: Floats) -> tuple[float, float]:
        return np.exp(point[0] - 1) * self.rate, super()._shape(point)[1]

    def parameters(self, point: Floats) -> dict[str, float]:
        slope, beta = self._shape(point)
        return {"Lambda": np.power(slope / beta, 1 / beta) / self.edge, "beta": beta}

    def point(self, parameters: dict[str, float]) -> Floats:
        beta = parameters["beta"]
        log_slope = np.log(beta / self.rate) + beta * np.log(parameters["Lambda"] * self.edge)
        return np.array([1 + log_slope, beta / self.rate])

    def _log_survival(self, slope: float, bend: float, t: Floats) -> Floats:
        return -slope / bend * np.expm1(bend * t)

    def _log_density(self, slope: float, bend: float, t: Floats) -> Floats:
        return np.asarray(np.log(slope) + bend * t + self._log_survival(slope, bend, t))


class Cutoff(Law):
    """x**-alpha · exp(-Lambda·x), with alpha >= 0."""

    name, powerlaw_class = "power law with cutoff", "Truncated_Power_Law"
    nests_power_law = True

    def parameters(self, point: Floats) -> dict[str, float]:
        decay = max(point[1] ** 2, _LEAST_BEND**3) / self.mean_overshoot
        return {"alpha": abs(1 + point[0] * self.rate), "Lambda": decay}

    def point(self, parameters: dict[str, float]) -> Floats:
        bend = np.sqrt(parameters["Lambda"] * self.mean_overshoot)
        return np.array([(parameters["alpha"] - 1) / self.rate, bend])

    def log_density(self, point: Floats, x: Floats) -> Floats:
        alpha, decay = self.parameters(point).values()
        log_total = float(np.log(self._mass(alpha, decay, self.xmin)))
        return self._log_weight(alpha, decay, x) - log_total

    def survival(self, point: Floats, x: Floats) -> Floats:
        alpha, decay = self.parameters(point).values()
        total = self._mass(alpha, decay, self.xmin)
        return np.array([self._mass(alpha, decay, start) / total for start in x])

    def _log_weight(self, alpha: float, decay: float, x: Floats) -> Floats:
        return -alpha * np.log(x / self.xmin) - decay * (x - self.xmin)

    def _mass(self, alpha: float, decay: float, start: float) -> float:
        """The sum, or integral, of the weights from `start` up."""
        summed = 0.0
        if self.discrete:  # past the first terms, the midpoint rule and its first correction
            weights = np.exp(self._log_weight(alpha, decay, start + _SUMMED_TERMS))
            summed = weights[:-1].sum() + (weights[-1] - weights[-2]) / 24
            start += _SUMMED_TERMS[-1] - 0.5
        # Integrate over ln x, to where either factor has fallen by exp(-40).
        reach = np.log1p(40 / (decay * start))
        if alpha > 1:
            reach = min(reach, 40 / (alpha - 1))
        x = start * np.exp(reach / 2 * (_NODES + 1))
        integrand = x * np.exp(self._log_weight(alpha, decay, x))
        return float(summed + reach / 2 * (_WEIGHTS @ integrand))


RIVAL_LAWS: tuple[type[Law], ...] = (Exponential, Cutoff, Lognormal, StretchedExponential)
