"""A backend for rustworkx, which keeps attributes as NetworkX does: in a dict on each item.

A removed node leaves a hole among rustworkx's indices, so positions are places in
``node_indices()``.
"""

import numpy as np
import rustworkx as rx

from tgpa_backends import Capability, Edges, GraphBackend


class RustworkxBackend(GraphBackend[rx.PyGraph | rx.PyDiGraph]):
    name = "rustworkx"
    version = rx.__version__
    capabilities = Capability.ALL | Capability.ATTRIBUTES
    bytes_per_edge = 250

    def owns(self, graph):
        return isinstance(graph, rx.PyGraph | rx.PyDiGraph)

    def size(self, graph):
        return graph.num_nodes(), graph.num_edges()

    def is_directed(self, graph):
        return isinstance(graph, rx.PyDiGraph)

    def from_edges(self, edges):
        graph = (rx.PyDiGraph if edges.directed else rx.PyGraph)(attrs=dict(edges.graph_attributes))
        graph.add_nodes_from(_dicts(edges.node_attributes, edges.n))
        payloads = _dicts(edges.edge_attributes, len(edges))
        graph.add_edges_from(list(zip(*edges.ends.T.tolist(), payloads, strict=True)))
        return graph

    def to_edges(self, graph, labelled=True):
        ends = _positions(graph, graph.edge_list())
        return Edges(
            graph.num_nodes(),
            ends,
            self.is_directed(graph),
            node_attributes=_columns(graph.nodes()) if labelled else None,
            edge_attributes=_columns(graph.edges()) if labelled else None,
            graph_attributes=graph.attrs if labelled and isinstance(graph.attrs, dict) else None,
        )

    def extend(self, graph, count, ends, names=None):
        old = list(graph.node_indices())
        if names is None:
            payloads = [{} for _ in range(count)]
        else:
            key = self.to_edges(graph).name_key
            payloads = [{key: name} for name in names]
        indices = [*old, *graph.add_nodes_from(payloads)]
        graph.add_edges_from(
            [(indices[u], indices[v], {}) for u, v in ends]
        )  # no weight reads as 1

    def neighbors(self, graph, node):
        own = graph.node_indices()[node]
        pairs = map(graph.get_edge_endpoints_by_index, set(_incident(graph, own)))
        ends = [far for u, v in pairs for near, far in ((u, v), (v, u)) if near == own]
        return _positions(graph, ends).tolist()

    def subgraph(self, graph, nodes, keep, attributes):
        return self.from_edges(self.to_edges(graph).cut(nodes, keep))

    def simplified(self, graph, directed=False):
        simple = (rx.PyDiGraph if directed else rx.PyGraph)(multigraph=False)
        simple.add_nodes_from(range(graph.num_nodes()))
        pairs = _positions(graph, graph.edge_list()).tolist()
        simple.add_edges_from_no_data([(u, v) for u, v in pairs if u != v])
        return simple

    def degrees(self, graph, mode="all"):
        if not self.is_directed(graph):
            return _per_node(graph, graph.degree)
        inward, outward = _per_node(graph, graph.in_degree), _per_node(graph, graph.out_degree)
        return {"all": inward + outward, "in": inward, "out": outward}[mode]

    def triangles(self, graph, degrees):
        return _per_node(graph, lambda v: graph.subgraph(graph.neighbors(v)).num_edges())

    def components(self, graph):
        directed = self.is_directed(graph)
        parts = (rx.strongly_connected_components if directed else rx.connected_components)(graph)
        return _per_node(graph, {v: i for i, part in enumerate(parts) for v in part}.get)

    def core_numbers(self, graph):
        return _per_node(graph, rx.core_number(graph).get)

    def distance_counts_from(self, graph, source):
        return np.array([len(layer) for layer in rx.bfs_layers(graph, [source])])


def _dicts(columns, count):
    rows = [{} for _ in range(count)]
    for name, column in columns.items():
        for row, value in zip(rows, column, strict=True):
            row[name] = value
    return rows


def _columns(payloads):
    """A payload that is no dict becomes the attribute "payload"."""
    rows = [each if isinstance(each, dict) else {"payload": each} for each in payloads]
    names = dict.fromkeys(name for row in rows for name in row)
    return {name: [row.get(name) for row in rows] for name in names}


def _incident(graph, index):
    if isinstance(graph, rx.PyDiGraph):
        return graph.incident_edges(index, all_edges=True)
    return graph.incident_edges(index)


def _positions(graph, indices):
    return np.searchsorted(np.array(graph.node_indices()), np.array(indices, np.int64))


def _per_node(graph, value_at):
    return np.array([value_at(index) for index in graph.node_indices()], np.int64)
