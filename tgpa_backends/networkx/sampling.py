"""Neighbour lists and cuts of a NetworkX graph."""

from __future__ import annotations

from itertools import compress
from typing import Any

from tgpa_backends.core.edges import Edges
from tgpa_backends.core.protocol.records import Declared
from tgpa_backends.core.protocol.sampling import Lookup, Sampling, by_position
from tgpa_backends.networkx.records import NetworkXRecords
from tgpa_backends.networkx.rows import Graph, Rows, empty_like, fill
from tgpa_backends.runtime.arrays import Mask, Nodes
from tgpa_backends.runtime.collector import collector_paused


class NetworkXSampling(NetworkXRecords, Sampling[Graph]):
    def neighbors(self, graph: Graph, node: int) -> list[int]:
        return self.neighbor_lookup(graph)(node)

    def neighbor_lookup(self, graph: Any) -> Lookup:
        def neighbors(own: Any) -> list[Any]:
            found = _far_ends(graph, graph._adj[own])
            if graph.is_directed():
                return found + _far_ends(graph, graph._pred[own])
            return found + [own] * found.count(own)  # it lists a loop once

        return by_position(list(graph), neighbors)

    def successor_lookup(self, graph: Graph) -> Lookup:
        return by_position(list(graph), lambda own: list(graph.successors(own)))

    def subgraph(
        self, graph: Graph, nodes: Nodes, keep: Mask | None, attributes: Declared
    ) -> Graph:
        """The nodes stay what they were. ``graph.subgraph`` would not keep their order."""
        with collector_paused():
            rows = Rows(graph)
            part = empty_like(type(graph), graph.is_directed(), graph.is_multigraph())
            whole = Edges(len(graph), rows.ends)
            keep = whole.inside(nodes) if keep is None else keep
            chosen, kept = [rows.nodes[position] for position in nodes.tolist()], keep.tolist()
            keys, node_data = rows.edge_keys, graph.nodes
            part.graph.update(graph.graph)
            fill(
                part,
                chosen,
                (dict(node_data[node]) for node in chosen),
                whole.cut(nodes, keep).ends,
                map(dict, compress(rows.edge_data, kept)),
                None if keys is None else list(compress(keys, kept)),
            )
        return part


def _far_ends(graph: Graph, linked: Any) -> list[Any]:
    if graph.is_multigraph():
        return [node for node, parallel in linked.items() for _ in parallel]
    return list(linked)
