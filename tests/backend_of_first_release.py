"""A backend written against the protocol of 0.1.0, which must keep working as it stands."""

import networkx as nx
import numpy as np

from tgpa_backends import Capability, Edges, GraphBackend


class NetworkXBackend(GraphBackend[nx.Graph]):
    name = "networkx"
    version = nx.__version__
    capabilities = Capability.ALL
    bytes_per_edge = 700

    def owns(self, graph):
        return isinstance(graph, nx.Graph)

    def size(self, graph):
        return len(graph), graph.size()

    def is_directed(self, graph):
        return graph.is_directed()

    def from_edges(self, edges):
        graph = nx.empty_graph(edges.n, nx.MultiDiGraph if edges.directed else nx.MultiGraph)
        if edges.weights is None:
            graph.add_edges_from(edges.ends.tolist())
        else:
            graph.add_weighted_edges_from(zip(*edges.ends.T.tolist(), edges.weights, strict=True))
        if edges.names is not None:
            nx.set_node_attributes(graph, dict(enumerate(edges.names)), "name")
        return graph

    def to_edges(self, graph, labelled=True):
        position, rows = _positions(graph), list(graph.edges(data="weight"))
        names = weights = None
        if labelled and nx.get_node_attributes(graph, "name"):
            names = [str(data.get("name", node)) for node, data in graph.nodes(data=True)]
        if labelled and any(weight is not None for _, _, weight in rows):
            weights = [1 if weight is None else weight for _, _, weight in rows]
        ends = [(position[u], position[v]) for u, v, _ in rows]
        return Edges(len(graph), ends, graph.is_directed(), weights, names)

    def extend(self, graph, count, ends, names=None):
        first = 1 + max((node for node in graph if isinstance(node, int)), default=-1)
        for i in range(count):
            graph.add_node(first + i, **({} if names is None else {"name": names[i]}))
        nodes = list(graph)
        graph.add_edges_from((nodes[u], nodes[v]) for u, v in ends)  # no weight reads as 1

    def neighbors(self, graph, node):
        position, own = _positions(graph), list(graph)[node]
        found = [position[v] for _, v in graph.edges(own)]
        if graph.is_directed():
            return found + [position[u] for u, _ in graph.in_edges(own)]
        return found + [node] * found.count(node)

    def subgraph(self, graph, nodes, keep, attributes):
        part = graph.copy()
        if keep is not None:
            rows = graph.edges(keys=True) if graph.is_multigraph() else graph.edges
            part.remove_edges_from(row for row, kept in zip(rows, keep, strict=True) if not kept)
        wanted = set(nodes.tolist())
        part.remove_nodes_from(node for i, node in enumerate(graph) if i not in wanted)
        return nx.convert_node_labels_to_integers(part)

    def simplified(self, graph, directed=False):
        simple = nx.DiGraph(graph) if directed else nx.Graph(graph)
        simple.remove_edges_from(list(nx.selfloop_edges(simple)))
        return simple

    def degrees(self, graph, mode="all"):
        return _per_node(graph, getattr(graph, "degree" if mode == "all" else f"{mode}_degree"))

    def triangles(self, graph, degrees):
        return _per_node(graph, nx.triangles(graph))

    def components(self, graph):
        find = nx.strongly_connected_components if graph.is_directed() else nx.connected_components
        return _per_node(graph, {node: i for i, part in enumerate(find(graph)) for node in part})

    def core_numbers(self, graph):
        return _per_node(graph, nx.core_number(graph))

    def distance_counts_from(self, graph, source):
        return np.array([len(layer) for layer in nx.bfs_layers(graph, [list(graph)[source]])])


def _positions(graph):
    return {node: position for position, node in enumerate(graph)}


def _per_node(graph, values):
    return np.array([values[node] for node in graph], np.int64)
