"""Models in which a new node copies links, and preferential attachment follows by itself."""

import math
from dataclasses import dataclass

import numpy as np

from tgpa_backends import kernels
from tgpa_backends.core.adjacency import Adjacency
from tgpa_backends.core.edges import Edges
from tgpa_backends.models.base import Advance, GrowthModel, Plan, Request, Space, option, short
from tgpa_backends.models.neighbor_lists import NeighborLists
from tgpa_backends.runtime.arrays import Nodes, Words
from tgpa_backends.runtime.checks import probability
from tgpa_backends.runtime.errors import InputError

# How many edges these two make is hard to foresee, and can be of the order of n squared.
EXPLOSIVE_EDGE_BUDGET = 100_000_000


def _first_edges(plan: Plan) -> Nodes:
    """Where each node's out-links start among the edges, which are sorted by tail."""
    starts = np.zeros(plan.nodes + 1, np.int32)
    out_degrees = np.bincount(plan.seed.ends[:, 0], minlength=plan.seed.n)
    starts[1 : plan.seed.n + 1] = np.cumsum(out_degrees)
    return starts


@dataclass(frozen=True)
class Copying(GrowthModel):
    """Directed: a new node links to a uniform node with probability p, otherwise to its target.

    In a user's graph that is a uniform one of the node's targets, or the node if it has none.
    """

    name = "copying"
    directed = True

    p: float = option("Chance of a uniform target in place of a copied one.")

    def __post_init__(self) -> None:
        self._settle(p=probability("p", self.p))

    @property
    def exponent(self) -> float:
        """Of the in-degrees."""
        return 1 + 1 / (1 - self.p) if self.p < 1 else math.inf

    def _kernel(self, plan: Plan, state: Words) -> Advance:
        starts = _first_edges(plan)
        return lambda slots, now, stop: kernels.attachment.copying(
            slots, now, stop, state, self.p, starts
        )


@dataclass(frozen=True)
class Walking(GrowthModel):
    """Directed: a new node links to a uniform node, then walks on from each node it has linked to.

    It links to each node that it meets with probability p, one toss a node.
    """

    name = "walking"
    directed = True
    edge_budget = EXPLOSIVE_EDGE_BUDGET

    p: float = option("Chance of linking to each node met.")

    @classmethod
    def spaces(cls, graph: Adjacency) -> list[Space]:
        return [Space(1, lambda x: cls(short(x)))]

    def __post_init__(self) -> None:
        self._settle(p=probability("p", self.p))

    def _most_edges_at_once(self, plan: Plan) -> int:
        return plan.nodes

    def _kernel(self, plan: Plan, state: Words) -> Advance:
        starts, met_by = _first_edges(plan), np.zeros(plan.nodes, np.int32)
        return lambda slots, now, stop: kernels.attachment.walking(
            slots, now, stop, state, self.p, starts, met_by
        )


@dataclass(frozen=True)
class Duplication(GrowthModel):
    """Copy a uniform node, keeping each of its edges with probability p.

    A copy that is left without edges is discarded.
    """

    name = "duplication"
    edge_budget = EXPLOSIVE_EDGE_BUDGET

    p: float = option("Chance of keeping each copied edge.")

    @classmethod
    def spaces(cls, graph: Adjacency) -> list[Space]:
        return [Space(1, lambda x: cls(short(0.02 + 0.98 * x)))]

    def __post_init__(self) -> None:
        self._settle(p=probability("p", self.p))
        if self.p == 0:
            raise InputError("p must be above 0, or every copy would be discarded")

    def _check(self, seed: Edges, request: Request) -> None:
        if seed.loops == len(seed):
            raise InputError("Duplication needs an edge between two nodes to copy")

    def _expected_steps(self, new_nodes: int, clock: int) -> float:
        return new_nodes / self.p

    def _expected_edges(self, steps: float, nodes: int) -> float:
        return min(steps, nodes)

    def _most_edges_at_once(self, plan: Plan) -> int:
        return plan.nodes

    def _kernel(self, plan: Plan, state: Words) -> Advance:
        lists = NeighborLists(plan)
        return lambda slots, now, stop: kernels.attachment.duplication(
            slots, now, stop, state, self.p, *lists.arrays(slots)
        )
