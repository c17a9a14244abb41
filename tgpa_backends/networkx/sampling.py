"""Neighbour lists and cuts of a NetworkX graph."""

from __future__ import annotations

from itertools import compress
from typing import Any

from tgpa_backends.core.edges import Edges
from tgpa_backends.core.protocol.records import Declared
from tgpa_backends.core.protocol.sampling import Sampling
from tgpa_backends.networkx.records import NetworkXRecords
from tgpa_backends.networkx.rows import Graph, Rows, empty_like, fill, positions
from tgpa_backends.runtime.arrays import Mask, Nodes
from tgpa_backends.runtime.collector import collector_paused


class NetworkXSampling(NetworkXRecords, Sampling[Graph]):
    def neighbors(self, graph: Any, node: int) -> list[int]:
        position, own = positions(graph), list(graph)[node]
        found = [position[v] for _, v in graph.edges([own])]
        if graph.is_directed():
            return found + [position[u] for u, _ in graph.in_edges([own])]
        return found + [node] * found.count(node)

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
