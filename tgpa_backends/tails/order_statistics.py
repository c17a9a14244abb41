"""Three estimators of the extreme-value index xi, at every threshold and for many resamples.

Neighbouring ranks are merged into blocks, so a resample is one multinomial draw over a few hundred
blocks, whatever the size of the sample. Each estimator comes with a twin that has the same limit;
their difference is what the double bootstrap makes small.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tgpa_backends.runtime.arrays import Floats, Ints

_KERNEL_POWER = 0.6  # Groeneboom, Lopuhaä and de Wolf's alpha
# The biweight and triweight kernels on [0, 1], by their coefficients of 1, u², u⁴ and u⁶.
_KERNELS = np.array([np.array([1, -2, 1, 0]) * 15 / 8, np.array([1, -3, 3, -1]) * 35 / 16])
_DEGREES = np.arange(0, 8, 2)


@dataclass(frozen=True, eq=False)
class Blocks:
    """Falling logs, cut at `ranks`: each block's mean of the log, its square and its cube.

    A block's threshold is the first value after it.
    """

    ranks: Ints
    powers: Floats
    thresholds: Floats

    @classmethod
    def of(cls, logs: Floats, ranks: Ints) -> Blocks:
        top, starts = logs[: ranks[-1]] - logs[ranks[-1]], np.append(0, ranks[:-1])
        sums = np.array([np.add.reduceat(power, starts) for power in (top, top**2, top**2 * top)])
        return cls(ranks, sums / (ranks - starts), logs[ranks] - logs[ranks[-1]])

    @property
    def sizes(self) -> Ints:
        return np.diff(self.ranks, prepend=0)


@dataclass(frozen=True, eq=False)
class Estimates:
    """For samples with these `counts` in the blocks: a row for each, and a column a threshold."""

    blocks: Blocks
    counts: Ints

    @cached_property
    def _above(self) -> Floats:
        return np.cumsum(self.counts, axis=-1, dtype=np.float64)

    @cached_property
    def _moments(self) -> tuple[Floats, Floats, Floats]:
        """The mean of the log's excess over the threshold, of its square and of its cube."""
        one, two, three = (
            np.cumsum(self.counts * power, axis=-1) / self._above for power in self.blocks.powers
        )
        t = self.blocks.thresholds
        return one - t, two - t * (2 * one - t), three - t * (3 * two - t * (3 * one - t))

    def hill(self) -> tuple[Floats, Floats]:
        """Hill (1975), with the statistic of Danielsson and others (2001) as the difference."""
        first, second, _ = self._moments
        return first, second - 2 * first**2

    def moments(self) -> tuple[Floats, Floats]:
        """Dekkers, Einmahl and de Haan (1989), and its difference from Draisma's twin (1999)."""
        first, second, third = self._moments
        xi = first + 1 - 0.5 / (1 - first**2 / second)
        return xi, xi - (np.sqrt(second / 2) + 1 - (2 / 3) / (1 - first * second / third))

    def kernel(self) -> tuple[Floats, Floats]:
        """Groeneboom, Lopuhaä and de Wolf (2003): biweight, and its difference from triweight."""
        plain, damped = self._spacing_sums(1.0), self._spacing_sums(_KERNEL_POWER)
        positive = np.tensordot(_KERNELS, plain, 1)
        derivative = np.tensordot(_KERNELS * (1 + _KERNEL_POWER + _DEGREES), damped, 1)
        biweight, triweight = positive - 1 + derivative / np.tensordot(_KERNELS, damped, 1)
        return biweight, biweight - triweight

    def _spacing_sums(self, power: float) -> Floats:
        """By even degree, the gaps between logs times (rank / bandwidth)**(power + degree)."""
        means = self.blocks.powers[0]
        gaps = means - np.append(means[1:], self.blocks.thresholds[-1])
        weight, square, sums = self._above**power, self._above**2, []
        for _ in _DEGREES:
            sums.append(np.cumsum(weight * gaps, axis=-1) / weight)
            weight = weight * square
        return np.array(sums)
