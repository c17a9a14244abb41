"""A script's events, carried out on a graph as equations 11 and 12 have them."""

from __future__ import annotations

from itertools import pairwise
from typing import Any

import numpy as np

from tgpa_backends.core.registry import Backend
from tgpa_backends.models.stepwise.multigraph import Batches, Multigraph, Pair
from tgpa_backends.models.stepwise.script import Event, Kind, Script
from tgpa_backends.models.tgpa import EventModel
from tgpa_backends.runtime.arrays import Names
from tgpa_backends.runtime.collector import collector_paused
from tgpa_backends.runtime.errors import BackendError
from tgpa_backends.runtime.progress import track

_EVENTS_A_REPORT = 10_000


class Process:
    def __init__(self, script: Script, graph: Multigraph) -> None:
        self.script, self.graph, self.triangles = script, graph, script.model.triangles
        self.closes_wedges = isinstance(script.model, EventModel) and script.model.closes_wedges

    def run(self) -> None:
        events = self.script.events
        with track("Growing", len(events)) as advance, collector_paused():
            for first in range(0, len(events), _EVENTS_A_REPORT):
                for event in events[first : first + _EVENTS_A_REPORT]:
                    for u, v in self.edges_of(event):
                        self.graph.add(u, v)
                advance(_EVENTS_A_REPORT)

    def edges_of(self, event: Event) -> list[Pair]:
        """Every draw sees the graph as it stood before the step."""
        kind, node, draws = event
        if kind is Kind.COMPONENT:
            return list(pairwise(range(node, node + 2 + self.triangles)))
        if kind is Kind.LOOPS:
            return [(node, node)] * (1 + self.triangles)
        u = self.by_degree(draws[0])
        if kind is Kind.NODE:
            edges, closer = [(node, u)], node
        else:
            v = self.by_degree(draws[1])
            edges, closer = [(u, v)], v if self.closes_wedges else u
        return [*edges, (closer, self.neighbor_of(u, draws[-1]))] if self.triangles else edges

    def by_degree(self, uniform: float) -> int:
        return self.graph.by_degree(uniform)

    def neighbor_of(self, u: int, uniform: float) -> int:
        neighbors = self.graph.neighbors(u)
        return neighbors[int(uniform * len(neighbors))]


def grow_stepwise(
    graph: Any, backend: Backend, script: Script, simple: bool, names: Names | None = None
) -> None:
    """Add the script's nodes to `graph`, where they wait without edges, and then run its events."""
    if not simple and not backend.holds_repeats(graph):
        raise BackendError(
            f"a {type(graph).__name__} cannot hold repeated edges; grow a multigraph, or leave "
            "simple=True"
        )

    def extend(edges: list[Pair]) -> None:
        backend.extend(graph, 0, np.array(edges, np.int32))

    backend.extend(graph, script.nodes - script.first_nodes, np.empty((0, 2), np.int32), names)
    degrees, lookup = backend.degrees(graph), backend.neighbor_lookup(graph)
    with backend.inserting(graph) as insert:
        if insert is not None:
            Process(script, Multigraph(degrees, lookup, insert, simple)).run()
        else:
            batches = Batches(sum(backend.size(graph)), lookup, extend)
            Process(script, Multigraph(degrees, batches.lookup, batches.insert, simple)).run()
            batches.flush()
