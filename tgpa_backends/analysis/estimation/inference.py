"""From a crawl's tours to estimates, their intervals, and whether to believe them.

Each tour gives an unbiased estimate of any total: what was known when it set out, plus what it met
times the number of exits. A `Total` is the weighted mean of those, kept as a sum of independent
parts, whose spread gives the interval.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from types import SimpleNamespace
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from scipy.special import stdtrit

from tgpa_backends.analysis.estimation.explored import Totals
from tgpa_backends.analysis.estimation.tours import Crawl, Step
from tgpa_backends.runtime.arrays import Floats, Ints

Number = TypeVar("Number", float, Floats)

_LEAST_CHOICES = 30  # along a chain, a walk has none
_PARTS_OF_A_WHOLE_WALK = 15  # a tour that takes much of the walk is cut into stretches
_TRIMMED_FROM = 100  # tours
_UNSEEN_ALLOWANCE = 1.1  # a sample of long-tailed tours lacks the longest, so looks too steady
_POCKET = 5.5  # times the typical clique; set so that the PGP web of trust is covered
_MOST_HIDDEN = 0.15  # of a total
_UNSEEN = 3  # the rule of three: what was never met may be that common, at 95%
_MOST_LEAN = 0.25
_OLD_TRACK = 0.02  # of the nodes asked for: how far back a node counts as old
_MOST_RETRACED = 0.05


@dataclass(frozen=True, eq=False)
class Interval(Generic[Number]):
    """An estimate with its 95% interval.

    Attributes
    ----------
    value, low, high : float or numpy.ndarray
        The estimate, and the two ends of its interval.

    Examples
    --------
    >>> import tgpa_backends as tg
    >>> found = tg.Interval(9.8, 9.1, 10.6)
    >>> found.low < 10 < found.high
    True
    """

    value: Number
    low: Number
    high: Number

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Interval) and np.array_equal(
            [self.value, self.low, self.high], [other.value, other.low, other.high], equal_nan=True
        )

    __hash__ = None  # type: ignore[assignment]


class Total(NamedTuple):
    value: float  # with the longest tours trimmed
    parts: Floats  # without that
    hidden: float = 0  # what places that no tour found might add


class Inference:
    """The estimators of one crawl that has not reached the whole component."""

    def __init__(self, crawl: Crawl) -> None:
        self.crawl = crawl
        self.degrees = np.array(list(map(len, crawl.explored.neighbors.values())), np.float64)
        columns = np.array(crawl.steps, np.float64).reshape(-1, len(Step._fields)).T
        self.steps = SimpleNamespace(**dict(zip(Step._fields, columns, strict=True)))
        self.tour, self.rank = self.steps.tour.astype(np.int64), self.steps.rank.astype(np.int64)
        self.asked, self.exits = np.array([tour[:2] for tour in crawl.tours]).T
        self.known: Any = Totals(*np.array([tour.known for tour in crawl.tours], np.float64).T)
        # A walk meets a node in proportion to its degree. A tour's last step meets no new node.
        self.per_visit = (self.rank >= 0) / self.degrees[self.rank]
        lengths = np.bincount(self.tour)
        self._weigh_tours(lengths)
        self._cut_into_parts(lengths)

    def _weigh_tours(self, lengths: Ints) -> None:
        # Later tours know more, and stray less far.
        self.weight = np.sqrt(self.asked) / np.sqrt(self.asked).sum()
        self.mass = self.weight * self.exits * lengths
        # One tour that stumbles into a dense pocket would swamp the rest, and later ones count that
        # pocket exactly. So no tour counts for more than the third longest.
        cap = np.sort(self.mass)[-3] if len(self.mass) >= _TRIMMED_FROM else math.inf
        self.trim = np.minimum(1, cap / self.mass)

    def _cut_into_parts(self, lengths: Ints) -> None:
        longest_part = max(len(self.tour) // _PARTS_OF_A_WHOLE_WALK, 1)
        first_steps = lengths.cumsum() - lengths
        place_in_tour = np.arange(len(self.tour)) - first_steps[self.tour]
        self.part_starts = np.flatnonzero(place_in_tour % longest_part == 0)
        self.part_tour = self.tour[self.part_starts]
        self.part_share = 1 / np.bincount(self.part_tour)[self.part_tour]

    @property
    def one_leaf(self) -> float:
        """What meeting one more node of degree 1 would add to the count of nodes."""
        return float(np.mean(self.weight * self.exits))

    @property
    def is_mixed(self) -> bool:
        """A walk that keeps meeting its own old track is held in one region of the network."""
        choices = np.count_nonzero(self.degrees[self.rank[self.rank >= 0]] > 2)
        if self.crawl.is_trapped or choices < _LEAST_CHOICES:
            return False
        old = self.steps.asked_since > max(_OLD_TRACK * len(self.degrees), 10)
        return bool(old.mean() <= _MOST_RETRACED)

    @cached_property
    def hidden_clique(self) -> float:
        """A dense pocket with few ways in can be missed by every tour, and leave no trace.

        Networks that are made of large cliques have such pockets. So upper ends allow for one more
        clique, several times the size of the one that a typical triangle lies in.
        """
        triangles = self.steps.triangles
        clique_sizes = triangles**2 * self.steps.local_clustering  # near 0 on an edge between hubs
        return _POCKET * float(np.sum(triangles * clique_sizes) / max(triangles.sum(), 1))

    def total(self, known: Floats, at_steps: Floats) -> Total:
        tours = self.part_tour
        inside = (self.weight * known)[tours] * self.part_share
        outside = (self.weight * self.exits)[tours] * np.add.reduceat(at_steps, self.part_starts)
        return Total(float(np.sum(inside + outside * self.trim[tours])), inside + outside)

    def over_nodes(self, values: Any) -> Total:
        """Of a number that is known for each node that was asked for."""
        return self.total(np.cumsum(values)[self.asked - 1], values[self.rank] * self.per_visit)

    def nodes(self) -> Total:
        """Those that an answer has named are known, so a tour counts only those beyond."""
        total = self.total(self.known.nodes, (self.steps.links_inside == 0) * self.per_visit)
        return total._replace(hidden=min(self.one_leaf, total.value))

    def degree_distribution(self, everyone: Total) -> Interval[Floats]:
        """A walk seldom meets a node of low degree, so many can go unseen."""
        value, low, high = np.zeros((3, int(self.degrees.max()) + 1))
        unseen = _UNSEEN * self.one_leaf / np.arange(1, len(high))
        high[1:] = unseen / (unseen + everyone.value)
        for degree in np.unique(self.degrees).astype(int):
            share = self.share(self.over_nodes(self.degrees == degree), everyone)
            value[degree], low[degree] = share.value, share.low
            high[degree] = np.maximum(share.high, high[degree])
        return Interval(value, low, high)

    def half_edges(self) -> Total:
        beyond = self.degrees[self.rank] - self.steps.links_inside
        total = self.total(self.known.half_edges, beyond * self.per_visit)
        return total._replace(hidden=min(self.hidden_clique**2, _MOST_HIDDEN * total.value))

    def triangles(self) -> Total:
        total = self.total(self.known.triangles, self.steps.triangles)
        return total._replace(hidden=min(self.hidden_clique**3, _MOST_HIDDEN * total.value))

    def wedges(self) -> Total:
        """Hubs that turned up late in the crawl tell how large the unseen ones may be."""
        late_hub = float(self.degrees[len(self.degrees) // 2 :].max())
        total = self.over_nodes(self.degrees * (self.degrees - 1))
        return total._replace(hidden=_UNSEEN * late_hub**2)

    def local_clustering(self) -> Total:
        return self.total(self.known.local_clustering, self.steps.local_clustering)

    def size(self, total: Total, least: float) -> Interval[float]:
        """A size rests on how soon tours come back, so it has no upper end if too few did."""
        by_tour = np.bincount(self.part_tour, total.parts)
        down, up = _margins(by_tour / by_tour.sum() - self.weight)
        if len(by_tour) < _TRIMMED_FROM:  # a tour's length varies by at least its mean
            unknown = 1 - np.sum(self.weight * self.known.nodes) / self.nodes().value
            floor = _quantile(len(by_tour)) * float(unknown) / math.sqrt(len(by_tour))
            down, up = max(down, floor), max(up, floor)
        value = max(total.value, least)
        still_out = not self.crawl.finished and self.mass[-1] > self.mass.sum() / 2
        high = math.inf if still_out else value * _exp(up) + total.hidden
        return Interval(value, max(value / _exp(down), least), high)

    def mean(self, above: Total, below: Total) -> Interval[float]:
        value, down, up = _ratio(above, below)
        return Interval(value, value - down, value + up)

    def positive(self, above: Total, below: Total) -> Interval[float]:
        """With the margins laid out on a log scale."""
        value, down, up = _ratio(above, below)
        return Interval(value, value / _exp(down / value), value * _exp(up / value))

    def share(self, above: Total, below: Total) -> Interval[float]:
        """With the margins laid out in log odds. At 0 or 1 it follows the rule of three."""
        value, down, up = _ratio(above, below)
        if math.isnan(value):
            return Interval(value, value, value)
        if not 1e-12 < value < 1 - 1e-12:
            visits = self.per_visit.sum() ** 2 / np.sum(self.per_visit**2)
            value, unseen = float(value > 0.5), min(float(_UNSEEN / visits), 1.0)
            return Interval(value, max(value - unseen, 0.0), min(value + unseen, 1.0))
        odds, slope = value / (1 - value), value * (1 - value)
        low, high = odds / (odds + _exp(down / slope)), odds / (odds + 1 / _exp(up / slope))
        hidden = above.hidden / below.value
        return Interval(
            value, low / (1 + below.hidden / below.value), (high + hidden) / (1 + hidden)
        )


def _ratio(above: Total, below: Total) -> tuple[float, float, float]:
    """The ratio of two totals, and how far down and up its interval goes."""
    if not below.value:
        return math.nan, math.nan, math.nan
    residuals = above.parts - below.parts * above.parts.sum() / below.parts.sum()
    return above.value / below.value, *_margins(residuals / below.parts.sum())


def _margins(residuals: Floats) -> tuple[float, float]:
    """How far down and up a sum's 95% interval goes, from the residuals of its parts.

    Where a few parts make most of the variance, it has few degrees of freedom (Satterthwaite 1946).
    And the truth tends to lie on the side of the long tail (Johnson 1978).
    """
    if not (scale := float(np.abs(residuals).max())) > 0:
        return scale, scale
    error = scale * float(np.linalg.norm(residuals / scale))
    standard = residuals / error
    freedom = min(3 / np.sum(standard**4), len(residuals) - 1)
    half_width = _UNSEEN_ALLOWANCE * _quantile(freedom) * error
    lean = float(np.clip(np.sum(standard**3), -_MOST_LEAN, _MOST_LEAN))
    return half_width * (1 - lean), half_width * (1 + lean)


def _quantile(freedom: float) -> float:
    return float(stdtrit(max(freedom, 1), 0.975))


def _exp(exponent: float) -> float:
    return math.exp(min(exponent, 300))
