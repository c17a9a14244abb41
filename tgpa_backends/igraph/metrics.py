"""igraph's own counts."""

from __future__ import annotations

import igraph as ig
import numpy as np

from tgpa_backends.core.protocol.metrics import Metrics, Mode, triangles_from_clustering
from tgpa_backends.igraph.records import IGraphRecords
from tgpa_backends.runtime.arrays import Ints, packed


class IGraphMetrics(IGraphRecords, Metrics[ig.Graph]):
    def simplified(self, graph: ig.Graph, directed: bool = False) -> ig.Graph:
        if graph.is_directed() == directed and graph.is_simple():
            return graph
        copy = graph.copy()
        if not directed:
            copy.to_undirected("collapse")
        return copy.simplify()

    def degrees(self, graph: ig.Graph, mode: Mode = "all") -> Ints:
        return packed(graph.degree(mode=mode), np.int64)

    def triangles(self, graph: ig.Graph, degrees: Ints) -> Ints:
        local = packed(graph.transitivity_local_undirected(mode="zero"), np.float64)
        return triangles_from_clustering(local, degrees)

    def components(self, graph: ig.Graph) -> Ints:
        # Graph's own method wraps this list in a clustering object, at many times the cost.
        return packed(ig.GraphBase.connected_components(graph), np.int64)

    def core_numbers(self, graph: ig.Graph) -> Ints:
        return packed(graph.coreness(), np.int64)

    def distance_counts_from(self, graph: ig.Graph, source: int) -> Ints:
        return np.diff(np.array([0, *graph.bfs(source)[1][1:]]))

    def distance_counts(self, graph: ig.Graph) -> Ints:
        counts, _ = ig.GraphBase.path_length_hist(graph, directed=True)
        return np.array([0, *counts], np.int64) * (1 if graph.is_directed() else 2)
