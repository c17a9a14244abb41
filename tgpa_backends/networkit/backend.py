"""`GraphBackend` for ``networkit.Graph``, whose deleted ids stay behind as holes."""

import copy
from collections.abc import Mapping
from itertools import chain
from typing import Any

import networkit as nk
import numpy as np
from scipy.sparse import csr_matrix

from tgpa_backends import kernels
from tgpa_backends.arrays import Floats, Ints, Mask, Names, Nodes, packed
from tgpa_backends.edges import Edges
from tgpa_backends.networkit import references
from tgpa_backends.networkit.attributes import copy_attributes, read_names, write_names
from tgpa_backends.protocol import (
    BareCall,
    Capability,
    GraphBackend,
    Mode,
    triangles_from_clustering,
)

_DISTANCES_AT_ONCE = 2**22
_FEW_NODES = 1000  # under this, asking node by node is quicker than waking OpenMP's threads


class NetworKitBackend(GraphBackend[nk.Graph]):
    name = "networkit"
    version = nk.__version__
    capabilities = Capability.ALL

    def owns(self, graph: object) -> bool:
        return isinstance(graph, nk.Graph)

    def size(self, graph: nk.Graph) -> tuple[int, int]:
        return graph.numberOfNodes(), graph.numberOfEdges()

    def is_directed(self, graph: nk.Graph) -> bool:
        return bool(graph.isDirected())

    def from_edges(self, edges: Edges) -> nk.Graph:
        weighted = edges.weights is not None
        if len(edges):
            graph = nk.GraphFromCsr(_rows(edges), directed=edges.directed, weighted=weighted)
        else:
            graph = nk.Graph(edges.n, directed=edges.directed, weighted=weighted)
        if edges.names is not None:
            write_names(graph, 0, edges.names)
        return graph

    def to_edges(self, graph: nk.Graph, labelled: bool = True) -> Edges:
        n = graph.numberOfNodes()
        ids = _ids(graph) if _has_holes(graph) else None
        if labelled and graph.isWeighted():
            rows = np.fromiter(chain.from_iterable(graph.iterEdgesWeights()), np.float64)
            ends, weights = rows.reshape(-1, 3)[:, :2].astype(np.int64), rows[2::3]
        else:
            ends, weights = np.fromiter(chain.from_iterable(graph.iterEdges()), np.int64), None
        names = read_names(graph) if labelled else None
        return Edges(n, _positions(graph, ends), graph.isDirected(), weights, names, ids)

    def extend(self, graph: nk.Graph, count: int, ends: Nodes, names: Names | None = None) -> None:
        first = graph.upperNodeIdBound()
        if count:
            graph.addNodes(count)  # addEdges must never be left to add them: it deletes others
        if names is not None:
            write_names(graph, first, names)
        if len(ends):
            ids = _ids(graph)[ends] if _has_holes(graph) else ends
            graph.addEdges((ids[:, 0].astype(np.int64), ids[:, 1].astype(np.int64)))

    def neighbors(self, graph: nk.Graph, node: int) -> list[int]:
        own = _id(graph, node)
        found = list(graph.iterNeighbors(own))
        found += graph.iterInNeighbors(own) if graph.isDirected() else [own] * found.count(own)
        return _positions(graph, np.array(found)).tolist() if _has_holes(graph) else found

    def subgraph(
        self, graph: nk.Graph, nodes: Nodes, keep: Mask | None, attributes: Mapping[str, type]
    ) -> nk.Graph:
        ids = _ids(graph)[nodes].tolist()
        if keep is None:
            part = nk.graphtools.subgraphFromNodes(graph, ids, compact=True)
            if (names := read_names(graph, ids)) is not None:
                write_names(part, 0, names)
        else:  # NetworKit has no cut by edges
            part = self.from_edges(self.to_edges(graph).cut(nodes, keep))
        copy_attributes(graph, part, ids, attributes)
        return part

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
        return _hop_counts(_unweighted(graph), [_id(graph, source)])

    def distance_counts(self, graph: nk.Graph) -> Ints:
        graph, ids = _unweighted(graph), _ids(graph).tolist()
        total = np.zeros(len(ids) + 1, np.int64)
        batch = max(1, _DISTANCES_AT_ONCE // max(1, graph.upperNodeIdBound()))
        for first in range(0, len(ids), batch):
            counts = _hop_counts(graph, ids[first : first + batch])
            total[: len(counts)] += counts
        return total

    def reference_graph(self, model: str, seed: int, **parameters: Any) -> nk.Graph | None:
        return references.generate(model, seed, **parameters)

    def bare_calls(self, graph: nk.Graph) -> list[BareCall]:
        return references.bare_calls(graph)


def _rows(edges: Edges) -> Any:
    """The edges by tail, repeats and all: NetworKit loads this several times faster than pairs."""
    starts, heads, rows = kernels.adjacency.group_by_tail(edges.n, edges.ends)
    weights = np.ones(len(edges)) if edges.weights is None else edges.weights[rows]
    return csr_matrix((weights, heads, starts), (edges.n, edges.n))


def _has_holes(graph: nk.Graph) -> bool:
    return bool(graph.numberOfNodes() < graph.upperNodeIdBound())


def _ids(graph: nk.Graph) -> Ints:
    n = graph.numberOfNodes()
    return np.fromiter(graph.iterNodes(), np.int64, n) if _has_holes(graph) else np.arange(n)


def _id(graph: nk.Graph, position: int) -> int:
    return int(_ids(graph)[position]) if _has_holes(graph) else position


def _positions(graph: nk.Graph, ids: Ints) -> Ints:
    return np.searchsorted(_ids(graph), ids) if _has_holes(graph) else ids


def _live(graph: nk.Graph, by_id: Any) -> Any:
    return by_id[_ids(graph)] if _has_holes(graph) else by_id


def _scores(graph: nk.Graph, centrality: Any) -> Floats:
    scores = centrality.run().scores() if graph.numberOfNodes() else []
    return np.asarray(_live(graph, packed(scores, np.float64)))


def _unweighted(graph: nk.Graph) -> nk.Graph:
    """Its searches follow weights whenever a graph has them."""
    return nk.graphtools.toUnweighted(graph) if graph.isWeighted() else graph


def _hop_counts(graph: nk.Graph, sources: list[int]) -> Ints:
    hops = nk.distance.SPSP(graph, sources).run().getDistances(asarray=True)
    return np.bincount(hops[hops < graph.numberOfNodes()].astype(np.int64))
