"""A crawl as tours: walks that leave the explored part by a uniform edge, until they re-enter it.

A walk that never steps straight back uses every edge equally often in the long run. So a tour
crosses each edge outside, in each direction, 1/(number of exits) times on average, whatever the
network's shape (Avrachenkov, Ribeiro and Sreedharan 2016). What is inside is known exactly, and
each tour's nodes then join it.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from tgpa_backends.analysis.estimation.explored import Explored, Node, Totals
from tgpa_backends.runtime.progress import track

# Nodes for a plain walk, so that tours do not all leave from one corner. It does not grow with the
# budget, so a crawl with a larger one begins with the same steps.
_FIRST_WALK = 50
_FIRST_WALK_PATIENCE = 100
_MOST_STEPS = 50  # for each node of the budget; a walk that needs more is trapped


class Tour(NamedTuple):
    """How things stood when it set out."""

    asked: int
    exits: int
    known: Totals


class Step(NamedTuple):
    """One edge of a tour, and the node that it leads to."""

    tour: int
    rank: int  # of the node, in the order of asking; -1 if the tour ends there
    links_inside: int
    triangles: int
    local_clustering: float
    asked_since: int  # how many nodes have been asked for since this one was


@dataclass
class Crawl:
    """If it is not `finished`, the last tour was cut short by the budget."""

    explored: Explored
    budget: int
    rng: np.random.Generator
    tours: list[Tour] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    finished: bool = True

    @property
    def is_trapped(self) -> bool:
        return len(self.steps) >= _MOST_STEPS * self.budget

    def run(self, start: Node) -> None:
        explored = self.explored
        with track("Crawling", self.budget) as advance:
            self._first_walk(start)
            reported = 0
            while explored.exit_count and len(explored) < self.budget and not self.is_trapped:
                self._tour()
                advance(len(explored) - reported)
                reported = len(explored)

    def _first_walk(self, node: Node) -> None:
        explored, previous, idle = self.explored, node, 0
        explored.ask(node)
        while explored.exit_count and len(explored) < min(_FIRST_WALK, self.budget // 2):
            previous, node = node, self._onward(previous, node)
            idle = idle + 1 if node in explored.rank else 0
            if idle == _FIRST_WALK_PATIENCE:
                return
            if not idle:
                explored.ask(node)

    def _tour(self) -> None:
        explored, first = self.explored, len(self.explored)
        self.tours.append(Tour(first, explored.exit_count, explored.totals))
        previous, node = self._uniform_exit()
        links_inside: dict[Node, int] = {}
        while (rank := explored.rank.get(node, len(explored))) >= first:
            is_new = rank == len(explored)
            if self.is_trapped or (is_new and rank == self.budget):
                self.finished = False
                return
            if is_new:
                links_inside[node] = sum(explored.rank[u] < first for u in explored.ask(node))
            self._record(previous, node, rank, links_inside[node])
            previous, node = node, self._onward(previous, node)
        self._record(previous, node, -1, 0)

    def _record(self, previous: Node, node: Node, rank: int, links_inside: int) -> None:
        since = len(self.explored) - 1 - rank if rank >= 0 else 0
        on_edge = self.explored.on_edge(previous, node)
        self.steps.append(Step(len(self.tours) - 1, rank, links_inside, *on_edge, since))

    def _uniform_exit(self) -> tuple[Node, Node]:
        exits, named_by = self.explored.exits, self.explored.named_by
        while exits[place := self._below(len(exits))] not in named_by:
            exits[place] = exits[-1]
            exits.pop()
        inside = named_by[exits[place]]
        return inside[self._below(len(inside))], exits[place]

    def _onward(self, previous: Node, node: Node) -> Node:
        options = self.explored.neighbors[node]
        while True:
            chosen = options[self._below(len(options))]
            if chosen != previous or len(options) == 1:
                return chosen

    def _below(self, bound: int) -> int:
        return int(self.rng.random() * bound)
