"""`GraphBackend` for ``graph_tool.Graph`` and its views, which keep their base graph's ids."""

import itertools
from collections.abc import Mapping
from typing import Any

import graph_tool as gt
import numpy as np
from graph_tool import clustering, generation, stats, topology

from tgpa_backends.arrays import Ints, Mask, Names, Nodes
from tgpa_backends.edges import Edges
from tgpa_backends.errors import InputError, LimitError
from tgpa_backends.graphtool import references
from tgpa_backends.protocol import (
    BareCall,
    Capability,
    GraphBackend,
    Mode,
    triangles_from_clustering,
)

# graph-tool finds triangles by walking every two-edge path.
_PATHS_WORTH_TRIMMING = 1e10
_MOST_PATHS = 2e11


class GraphToolBackend(GraphBackend[gt.Graph]):
    name = "graphtool"
    version = gt.__version__.split()[0]
    capabilities = Capability.ALL

    def owns(self, graph: object) -> bool:
        return isinstance(graph, gt.Graph)

    def size(self, graph: gt.Graph) -> tuple[int, int]:
        return graph.num_vertices(), graph.num_edges()

    def is_directed(self, graph: gt.Graph) -> bool:
        return bool(graph.is_directed())

    def from_edges(self, edges: Edges) -> gt.Graph:
        graph = gt.Graph(directed=edges.directed)
        _add(graph, edges.n, edges.ends)
        if edges.names is not None:
            graph.vp["name"] = graph.new_vp("string", vals=edges.names)
        if edges.weights is not None:
            graph.ep["weight"] = graph.new_ep("double")
            graph.ep["weight"].a = edges.weights
        return graph

    def to_edges(self, graph: gt.Graph, labelled: bool = True) -> Edges:
        rows = _rows(graph)
        ids = graph.get_vertices() if _hides_nodes(graph) else None
        names = weights = None
        if labelled and "name" in graph.vp:
            names = [str(name) for name in graph.vp["name"]]
        if labelled and "weight" in graph.ep:
            if (by_index := graph.ep["weight"].a) is None:
                raise InputError("the edge property 'weight' must hold numbers")
            weights = by_index[rows[:, 2]]
        ends = _positions(graph, rows[:, :2])
        return Edges(graph.num_vertices(), ends, graph.is_directed(), weights, names, ids)

    def extend(self, graph: gt.Graph, count: int, ends: Nodes, names: Names | None = None) -> None:
        first_node, first_edge = graph.num_vertices(ignore_filter=True), graph.edge_index_range
        new_ids = np.arange(first_node, first_node + count)
        ids = np.append(graph.get_vertices(), new_ids)[ends] if _hides_nodes(graph) else ends
        for values in [*graph.vp.values(), *graph.base.vp.values()]:
            values.shrink_to_fit()  # or a new node would inherit a removed node's values
        if free := first_edge - graph.num_edges(ignore_filter=True):
            # A new edge would take a removed edge's index and inherit its values in every map.
            # Loops on a spare node hold those indices meanwhile.
            spare = first_node + count
            _add(graph, count + 1, np.vstack([np.full((free, 2), spare), ids]))
            graph.clear_vertex(spare)
            graph.remove_vertex(spare, fast=True)
        else:
            _add(graph, count, ids)
        if names is not None and not graph.vp["name"].value_type().startswith("vector"):
            _name_nodes(graph.vp["name"], first_node, names)
        for holder in graph, graph.base:
            if "weight" in holder.ep and holder.ep["weight"].a is not None:
                holder.ep["weight"].a[first_edge:] = 1

    def neighbors(self, graph: gt.Graph, node: int) -> list[int]:
        own = graph.get_vertices()[node] if _hides_nodes(graph) else node
        return list(_positions(graph, graph.get_all_neighbors(own)).tolist())

    def subgraph(
        self, graph: gt.Graph, nodes: Nodes, keep: Mask | None, attributes: Mapping[str, type]
    ) -> gt.Graph:
        on_nodes, on_edges = graph.new_vp("bool"), None
        on_nodes.a[graph.get_vertices()[nodes]] = True
        if keep is not None:
            on_edges = graph.new_ep("bool")
            on_edges.a[_rows(graph)[keep, 2]] = True
        return _pruned(gt.GraphView(graph, vfilt=on_nodes, efilt=on_edges))

    def simplified(self, graph: gt.Graph, directed: bool = False) -> gt.Graph:
        view = gt.GraphView(graph, directed=directed, skip_properties=True)
        repeats = generation.label_parallel_edges(view, mark_only=True)
        loops = generation.label_self_loops(view, mark_only=True)
        if not repeats.a.any() and not loops.a.any():
            return view
        return _pruned(gt.GraphView(view, efilt=(repeats.a | loops.a) == 0))

    def degrees(self, graph: gt.Graph, mode: Mode = "all") -> Ints:
        return _per_node(graph.degree_property_map("total" if mode == "all" else mode))

    def triangles(self, graph: gt.Graph, degrees: Ints) -> Ints:
        paths = np.square(degrees, dtype=np.float64).sum()
        if paths > _PATHS_WORTH_TRIMMING and (leaves := degrees == 1).any():
            counts = np.zeros_like(degrees)
            inner = np.flatnonzero(~leaves).astype(np.int32)
            trimmed = self.subgraph(graph, inner, None, {})
            counts[inner] = self.triangles(trimmed, self.degrees(trimmed))
            return counts
        if paths > _MOST_PATHS:
            raise LimitError(
                f"graph-tool would walk {paths:.1e} paths to count these triangles, past the "
                f"limit of {_MOST_PATHS:.0e}; name another backend, such as scipy"
            )
        local = clustering.local_clustering(graph)
        return triangles_from_clustering(local.fa, degrees)

    def components(self, graph: gt.Graph) -> Ints:
        return _per_node(topology.label_components(graph)[0])

    def core_numbers(self, graph: gt.Graph) -> Ints:
        return _per_node(topology.kcore_decomposition(graph))

    def distance_counts_from(self, graph: gt.Graph, source: int) -> Ints:
        hops = _per_node(topology.shortest_distance(graph, graph.get_vertices()[source]))
        return np.bincount(hops[hops < len(hops)])

    def distance_counts(self, graph: gt.Graph) -> Ints:
        return np.asarray(stats.distance_histogram(graph, float_count=False)[0], np.int64)

    def reference_graph(self, model: str, seed: int, **parameters: Any) -> gt.Graph | None:
        return references.generate(model, seed, **parameters)

    def bare_calls(self, graph: gt.Graph) -> list[BareCall]:
        return references.bare_calls(graph)


def _add(graph: gt.Graph, count: int, ids: Any) -> None:
    if count:
        graph.add_vertex(count)
    if len(ids):
        graph.add_edge_list(ids)


def _pruned(view: gt.Graph) -> gt.Graph:
    """A copy of what `view` shows. graph-tool would reverse a reversed view's copy once more."""
    reverse = view.is_reversed()
    view.set_reversed(False)
    copy = gt.Graph(view, prune=True)
    copy.set_reversed(reverse)
    return copy


def _name_nodes(values: Any, first: int, names: Names) -> None:
    """Give the names, which are numbers, in the map's own type and unlike a hidden node's."""
    taken = {str(values[node]) for node in range(first)}
    unused = (name for name in map(str, itertools.count(first)) if name not in taken)
    kind = str if values.a is None else int
    for node, name in enumerate(names, first):
        taken.add(chosen := next(unused) if name in taken else name)
        values[node] = kind(chosen)


def _rows(graph: gt.Graph) -> Ints:
    """Source, target and index of each edge. Maps are in index order; edges are not."""
    return np.asarray(graph.get_edges([graph.edge_index]), np.int64).reshape(-1, 3)


def _hides_nodes(graph: gt.Graph) -> bool:
    return bool(graph.num_vertices() < graph.num_vertices(ignore_filter=True))


def _positions(graph: gt.Graph, ids: Ints) -> Ints:
    return np.searchsorted(graph.get_vertices(), ids) if _hides_nodes(graph) else ids


def _per_node(values: Any) -> Ints:
    """A copy of the visible entries: the map's own array dies with the map."""
    return np.array(values.fa, np.int64)
