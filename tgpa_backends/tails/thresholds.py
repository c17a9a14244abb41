"""A sample in bins that thin out towards its largest values, and the tails that they offer."""

from __future__ import annotations

import math
import sys
from dataclasses import dataclass, replace

import numpy as np

from tgpa_backends.runtime.arrays import Floats
from tgpa_backends.tails.values import Tally

FEWEST_IN_BIN, FEWEST_IN_TAIL, FEWEST_BINS = 5, 40, 4
_LARGEST = sys.float_info.max


@dataclass(frozen=True, eq=False)
class Bins:
    """The values from a threshold up: `counts` of them from each of the `edges` to the next.

    The last bin ends at `stop`, which is infinite unless the law is bounded. `n` and `least` are
    the size and the smallest value of the whole sample.
    """

    edges: Floats
    counts: Floats
    stop: float
    discrete: bool
    n: float
    least: float

    @classmethod
    def of(cls, sample: Tally, discrete: bool, start: float, stop: float) -> Bins:
        """Each edge leaves at most 1/√2 as many values above it as the one before."""
        tail = sample.split(start)[1]
        at_least = np.cumsum(tail.counts[::-1])  # rising, as the values fall
        places = [len(at_least) - 1]
        while True:
            above = int(at_least[places[-1]])
            most = min(int(above / math.sqrt(2)), above - FEWEST_IN_BIN)
            place = int(np.searchsorted(at_least, most, "right")) - 1
            if place < 0 or at_least[place] < FEWEST_IN_BIN:
                break
            places.append(place)
        edges = np.append(start, tail.values[::-1][places[1:]])
        counts = -np.diff(at_least[places], append=0).astype(np.float64)
        return cls(edges, counts, stop, discrete, sample.size, float(sample.values[0]))

    @property
    def threshold(self) -> float:
        return float(self.edges[0])

    @property
    def size(self) -> float:
        return float(self.counts.sum())

    @property
    def has_floor(self) -> bool:
        """Whether smaller values may have gone unrecorded, as in lists of cities or fortunes."""
        return self.least > self.threshold / 10 and not (self.discrete and self.least <= 50)

    @property
    def suffices(self) -> bool:
        """Whether a law of two parameters can be fitted and then tested."""
        return self.size >= FEWEST_IN_TAIL and len(self.edges) >= FEWEST_BINS

    def with_top_apart(self, sample: Tally) -> Bins:
        """With a bin for each of the largest values, and an empty one past them."""
        top = sample.split(self.edges[-1])[1]
        past = top.values[-1] + 1 if self.discrete else min(top.values[-1] * 1.01, _LARGEST)
        if len(top.values) > 4 * FEWEST_IN_BIN or not top.values[-1] < past < self.stop - 0.5:
            return self
        edges = np.concatenate([self.edges[:-1], top.values, [past]])
        return replace(
            self, edges=edges, counts=np.concatenate([self.counts[:-1], top.counts, [0]])
        )

    def tails(self) -> list[Bins]:
        """The bins from each later edge up, for as long as they suffice."""
        later = range(1, len(self.edges))
        cuts = (replace(self, edges=self.edges[i:], counts=self.counts[i:]) for i in later)
        return [tail for tail in cuts if tail.suffices]


def no_larger_than(tails: list[Bins], size: float) -> list[Bins]:
    """The tails of at most that size or, if there is none, the smallest."""
    return [tail for tail in tails if tail.size <= size] or tails[-1:]
