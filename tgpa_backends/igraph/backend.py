"""`GraphBackend` for ``igraph.Graph``."""

import gc
from collections.abc import Mapping
from itertools import chain
from typing import Any

import igraph as ig
import numpy as np

from tgpa_backends.arrays import Floats, Ints, Mask, Names, Nodes, packed
from tgpa_backends.edges import Edges
from tgpa_backends.errors import InputError
from tgpa_backends.igraph import references
from tgpa_backends.protocol import (
    BareCall,
    Capability,
    GraphBackend,
    Mode,
    triangles_from_clustering,
)


class IGraphBackend(GraphBackend[ig.Graph]):
    name = "igraph"
    version = ig.__version__
    capabilities = Capability.ALL

    def owns(self, graph: object) -> bool:
        return isinstance(graph, ig.Graph)

    def size(self, graph: ig.Graph) -> tuple[int, int]:
        return graph.vcount(), graph.ecount()

    def is_directed(self, graph: ig.Graph) -> bool:
        return bool(graph.is_directed())

    def from_edges(self, edges: Edges) -> ig.Graph:
        graph = ig.Graph(edges.n, _pairs(edges.ends), directed=edges.directed)
        if edges.names is not None:
            graph.vs["name"] = edges.names.tolist()
        if edges.weights is not None:
            graph.es["weight"] = edges.weights.tolist()
        return graph

    def to_edges(self, graph: ig.Graph, labelled: bool = True) -> Edges:
        names = weights = None
        if labelled and graph.is_named():
            names = [str(v if name is None else name) for v, name in enumerate(graph.vs["name"])]
        if labelled and graph.is_weighted():
            weights = _weights(graph)
        return Edges(graph.vcount(), _ends(graph), graph.is_directed(), weights, names)

    def extend(self, graph: ig.Graph, count: int, ends: Nodes, names: Names | None = None) -> None:
        if names is None:
            graph.add_vertices(count)
        else:
            kind = int if isinstance(graph.vs[0]["name"], int) else str
            graph.add_vertices(count, {"name": list(map(kind, names))})
        # Left alone, the new weights would be None, which breaks every weighted call.
        graph.add_edges(
            _pairs(ends), {"weight": [1.0] * len(ends)} if graph.is_weighted() else None
        )

    def neighbors(self, graph: ig.Graph, node: int) -> list[int]:
        return list(graph.neighbors(node))

    def subgraph(
        self, graph: ig.Graph, nodes: Nodes, keep: Mask | None, attributes: Mapping[str, type]
    ) -> ig.Graph:
        if keep is not None:
            graph = graph.subgraph_edges(np.flatnonzero(keep).tolist(), delete_vertices=False)
        return graph.induced_subgraph(nodes.tolist())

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

    def reference_graph(self, model: str, seed: int, **parameters: Any) -> ig.Graph | None:
        return references.generate(model, seed, **parameters)

    def reference_exponent(self, degrees: list[int], xmin: int) -> float:
        return float(ig.power_law_fit(degrees, xmin, "discrete", p_precision=0.5).alpha)

    def bare_calls(self, graph: ig.Graph) -> list[BareCall]:
        return references.bare_calls(graph)


def _pairs(ends: Nodes) -> Any:
    """Zipped columns load faster than an array, which igraph first turns into lists."""
    return zip(ends[:, 0].data, ends[:, 1].data, strict=True)


def _ends(graph: ig.Graph) -> Nodes:
    """igraph exports only tuples, and the collector would spend as long again looking at them."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        return np.fromiter(chain.from_iterable(graph.get_edgelist()), np.int32, 2 * graph.ecount())
    finally:
        if collecting:
            gc.enable()


def _weights(graph: ig.Graph) -> Floats:
    try:
        return np.array([1.0 if w is None else w for w in graph.es["weight"]], np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"the edge attribute 'weight' must hold numbers: {error}") from None
