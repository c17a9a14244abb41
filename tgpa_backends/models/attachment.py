"""Preferential attachment with m edges a node."""

from dataclasses import dataclass

import numpy as np

from tgpa_backends import kernels
from tgpa_backends.core.adjacency import Adjacency
from tgpa_backends.core.edges import Edges
from tgpa_backends.models.base import Advance, GrowthModel, Plan, Request, Space, option, short
from tgpa_backends.models.neighbor_lists import NeighborLists
from tgpa_backends.runtime.arrays import Counts, Nodes, Words
from tgpa_backends.runtime.checks import probability, whole_number
from tgpa_backends.runtime.errors import InputError


@dataclass(frozen=True)
class AttachmentModel(GrowthModel):
    m: int = option("Edges that each new node brings.", int)

    def __post_init__(self) -> None:
        self._settle(m=whole_number("m", self.m, 1))

    @property
    def exponent(self) -> float:
        return 3.0

    def first_graph(self, request: Request, start: int | None) -> Edges:
        return super().first_graph(request, self.m + 1 if start is None else start)

    def _check(self, seed: Edges, request: Request) -> None:
        super()._check(seed, request)
        if (linked := np.count_nonzero(np.bincount(seed.ends.ravel()))) < self.m:
            raise InputError(f"{self} needs {self.m} nodes with edges to attach to, not {linked}")

    def _expected_edges(self, steps: float, nodes: int) -> float:
        return steps * self.m

    def _most_edges_at_once(self, plan: Plan) -> int:
        return self.m

    def _attach(self, plan: Plan, state: Words, p: float) -> Advance:
        taken_by = np.zeros(plan.nodes, np.int32)
        lists = NeighborLists(plan, kept=p > 0)

        def advance(slots: Nodes, now: Counts, stop: Counts) -> Counts:
            return kernels.attachment.holme_kim(
                slots, now, stop, state, self.m, p, taken_by, *lists.arrays(slots)
            )

        return advance


@dataclass(frozen=True)
class BarabasiAlbert(AttachmentModel):
    """Barabási and Albert (1999): each new node joins m distinct nodes, drawn by degree."""

    name = "barabasi-albert"

    @classmethod
    def spaces(cls, graph: Adjacency) -> list[Space]:
        return [Space(0, lambda: cls(_edges_a_node(graph)))]

    def _kernel(self, plan: Plan, state: Words) -> Advance:
        return self._attach(plan, state, 0.0)


@dataclass(frozen=True)
class HolmeKim(AttachmentModel):
    """Holme and Kim (2002): preferential attachment with triad formation.

    The first of a node's m edges goes by degree. Each later one goes, with probability p, to a
    free neighbour of the last node drawn by degree, and otherwise by degree.
    """

    name = "holme-kim"

    p: float = option("Chance that a later edge closes a triangle.")

    def __post_init__(self) -> None:
        super().__post_init__()
        self._settle(p=probability("p", self.p))

    @classmethod
    def spaces(cls, graph: Adjacency) -> list[Space]:
        m = _edges_a_node(graph)
        return [Space(1, lambda x: cls(m, short(1 - (1 - x) ** 2)))]

    def _kernel(self, plan: Plan, state: Words) -> Advance:
        return self._attach(plan, state, self.p)


def _edges_a_node(graph: Adjacency) -> int:
    """The m that gives nearly as many edges as `graph` has."""
    m = np.arange(1, graph.n)
    edges = m * (m + 1) / 2 + m * (graph.n - m - 1)  # the first clique's, and the later nodes'
    return int(m[np.abs(edges - graph.edge_count).argmin()])
