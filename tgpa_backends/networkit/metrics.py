"""NetworKit's own counts."""

from __future__ import annotations

import copy
from typing import Any

import networkit as nk
import numpy as np

from tgpa_backends.core.protocol.metrics import Metrics, Mode, triangles_from_clustering
from tgpa_backends.networkit.ids import has_holes, id_at, node_ids
from tgpa_backends.networkit.records import NetworKitRecords
from tgpa_backends.runtime.arrays import Floats, Ints, packed

_DISTANCES_AT_ONCE = 2**22
_FEW_NODES = 1000  # under this, asking node by node is quicker than waking OpenMP's threads


class NetworKitMetrics(NetworKitRecords, Metrics[nk.Graph]):
    def simplified(self, graph: nk.Graph, directed: bool = False) -> nk.Graph:
        # The consistency check is NetworKit's only test for parallel edges. It also finds the
        # wrong edge count that `toUndirected` leaves after mutual arcs, which crashes clustering.
        if graph.isDirected() == directed:
            if not graph.numberOfSelfLoops() and graph.checkConsistency():
                return graph
            simple = copy.copy(graph)
            simple.removeSelfLoops()
            simple.removeMultiEdges()
            if simple.checkConsistency():
                return simple
        return self.from_adjacency(self.to_edges(graph, labelled=False).adjacency(directed))

    def degrees(self, graph: nk.Graph, mode: Mode = "all") -> Ints:
        def count(outward: bool = True) -> Ints:
            if graph.numberOfNodes() < _FEW_NODES:
                each = map(graph.degreeOut if outward else graph.degreeIn, graph.iterNodes())
                return np.fromiter(each, np.int64)
            scores = nk.centrality.DegreeCentrality(graph, False, outward, ignoreSelfLoops=False)
            return _scores(graph, scores).astype(np.int64)

        if graph.isDirected():
            return count() + count(outward=False) if mode == "all" else count(mode == "out")
        counted = count()
        if graph.numberOfSelfLoops():  # each was counted once
            for position, v in enumerate(graph.iterNodes()):
                if graph.hasEdge(v, v):
                    counted[position] += list(graph.iterNeighbors(v)).count(v)
        return counted

    def triangles(self, graph: nk.Graph, degrees: Ints) -> Ints:
        # Without turbo, a hub costs the square of its degree.
        local = _scores(graph, nk.centrality.LocalClusteringCoefficient(graph, turbo=True))
        return triangles_from_clustering(local, degrees)

    def components(self, graph: nk.Graph) -> Ints:
        kind = "StronglyConnectedComponents" if graph.isDirected() else "ConnectedComponents"
        labels = getattr(nk.components, kind)(graph).run().getPartition().getVector()
        return np.asarray(_live(graph, packed(labels, np.uint64)), np.int64)

    def core_numbers(self, graph: nk.Graph) -> Ints:
        return _scores(graph, nk.centrality.CoreDecomposition(graph)).astype(np.int64)

    def distance_counts_from(self, graph: nk.Graph, source: int) -> Ints:
        return _hop_counts(_unweighted(graph), [id_at(graph, source)])

    def distance_counts(self, graph: nk.Graph) -> Ints:
        graph, ids = _unweighted(graph), node_ids(graph).tolist()
        total = np.zeros(len(ids) + 1, np.int64)
        batch = max(1, _DISTANCES_AT_ONCE // max(1, graph.upperNodeIdBound()))
        for first in range(0, len(ids), batch):
            counts = _hop_counts(graph, ids[first : first + batch])
            total[: len(counts)] += counts
        return total


def _live(graph: nk.Graph, by_id: Any) -> Any:
    return by_id[node_ids(graph)] if has_holes(graph) else by_id


def _scores(graph: nk.Graph, centrality: Any) -> Floats:
    scores = centrality.run().scores() if graph.numberOfNodes() else []
    return np.asarray(_live(graph, packed(scores, np.float64)))


def _unweighted(graph: nk.Graph) -> nk.Graph:
    """Its searches follow weights whenever a graph has them."""
    return nk.graphtools.toUnweighted(graph) if graph.isWeighted() else graph


def _hop_counts(graph: nk.Graph, sources: list[int]) -> Ints:
    hops = nk.distance.SPSP(graph, sources).run().getDistances(asarray=True)
    return np.bincount(hops[hops < graph.numberOfNodes()].astype(np.int64))
