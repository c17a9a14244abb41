"""NetworkX's own counts."""

from __future__ import annotations

from itertools import islice
from typing import Any

import networkx as nx
import numpy as np

from tgpa_backends.core.protocol.metrics import Metrics, Mode
from tgpa_backends.networkx.records import NetworkXRecords
from tgpa_backends.networkx.rows import Graph
from tgpa_backends.runtime.arrays import Ints
from tgpa_backends.runtime.collector import collector_paused
from tgpa_backends.runtime.errors import LimitError

_MOST_LIST_STEPS = 1e11


class NetworkXMetrics(NetworkXRecords, Metrics[Graph]):
    slowness = 25

    def simplified(self, graph: Graph, directed: bool = False) -> Graph:
        plain = graph.is_directed() == directed and not graph.is_multigraph()
        if plain and not nx.number_of_selfloops(graph):
            return graph
        simple: Graph = nx.DiGraph() if directed else nx.Graph()
        with collector_paused():
            simple.add_nodes_from(graph)
            for u, neighbors in graph.adjacency():
                simple.add_edges_from((u, v) for v in neighbors if v != u)
        return simple

    def degrees(self, graph: Graph, mode: Mode = "all") -> Ints:
        return _per_node(
            graph, dict(getattr(graph, "degree" if mode == "all" else f"{mode}_degree"))
        )

    def triangles(self, graph: Graph, degrees: Ints) -> Ints:
        return _per_node(graph, nx.triangles(graph))

    def components(self, graph: Any) -> Ints:
        find = nx.strongly_connected_components if graph.is_directed() else nx.connected_components
        return _per_node(graph, {node: i for i, part in enumerate(find(graph)) for node in part})

    def core_numbers(self, graph: Graph) -> Ints:
        # Its peeling takes each neighbour out of a list, so a hub costs the square of its degree.
        steps = np.square(self.degrees(graph), dtype=np.float64).sum()
        if steps > _MOST_LIST_STEPS:
            raise LimitError(
                f"NetworkX would take {steps:.1e} steps to find these cores, past the limit of "
                f"{_MOST_LIST_STEPS:.0e}; name another backend, such as scipy"
            )
        return _per_node(graph, nx.core_number(graph))

    def distance_counts_from(self, graph: Graph, source: int) -> Ints:
        start = next(islice(graph, source, None))
        return np.bincount(list(nx.single_source_shortest_path_length(graph, start).values()))

    def distance_counts(self, graph: Graph) -> Ints:
        total = np.zeros(len(graph) + 1, np.int64)
        for _, hops in nx.all_pairs_shortest_path_length(graph):
            counts = np.bincount(list(hops.values()))
            total[: len(counts)] += counts
        return total


def _per_node(graph: Graph, values: Any) -> Ints:
    return np.fromiter(map(values.__getitem__, graph), np.int64, len(graph))
