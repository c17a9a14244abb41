"""What a sampler is asked for and what it gives back, whichever engine runs it."""

from __future__ import annotations

from dataclasses import dataclass
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, NamedTuple

from tgpa_backends.runtime.checks import probability, whole_number
from tgpa_backends.runtime.errors import InputError

if TYPE_CHECKING:
    from tgpa_backends.runtime.arrays import Ints, Nodes

SEARCHES = ("forest_fire", "depth_first", "breadth_first", "snowball")
WALKS = ("random_walk", "metropolis", "restart_walk", "non_backtracking", "frontier")
CRAWLS = (*SEARCHES, *WALKS)
METHODS = (*CRAWLS, "random_node", "degree_node", "random_edge", "induced_edge")
PAPER_METHODS = ("forest_fire", "depth_first", "random_edge")

BURN = 0.7
REFERRALS = 5
RESTART = 0.15
WALKERS = 10
PATIENCE = 100


@dataclass(frozen=True)
class Rules:
    """The samplers' parameters, as `sample` describes them. `starts` are positions."""

    burn: float = BURN
    referrals: int = REFERRALS
    restart: float = RESTART
    walkers: int = WALKERS
    starts: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        vars(self).update(
            burn=probability("burn", self.burn),
            referrals=whole_number("referrals", self.referrals, 1),
            restart=probability("restart", self.restart),
            walkers=whole_number("walkers", self.walkers, 1),
        )


class Choice(NamedTuple):
    """The nodes in the order in which they were taken."""

    order: Nodes
    visits: Ints | None = None  # for each of them; None if each was visited once
    pairs: Nodes | None = None  # the edges; None for every edge among the nodes


def share_of(fraction: Any, n: int) -> int:
    """The number of nodes in a sample of this share of `n`."""
    if not isinstance(fraction, Real) or not 0 < float(fraction) <= 1:
        raise InputError(f"the fraction must be above 0 and at most 1, not {fraction!r}")
    if not (size := round(float(fraction) * n)):
        raise InputError(f"a fraction of {fraction} of {n:,} nodes is no node at all")
    return size


def sample_size(fraction: Any, size: Any, n: int) -> int:
    """The number of nodes that a caller asks for, as a share or as a count."""
    if (fraction is None) == (size is None):
        raise InputError("say how many nodes to take: give either fraction= or size=")
    if isinstance(fraction, Integral) and int(fraction) > 1:
        size = fraction
    if size is None:
        return share_of(fraction, n)
    if (count := whole_number("size", size, 1)) > n:
        raise InputError(f"a sample cannot have {count:,} nodes: the graph has {n:,}")
    return count
