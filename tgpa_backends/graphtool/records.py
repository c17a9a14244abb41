"""graph-tool graphs as records. The attributes are the internal property maps."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

import graph_tool as gt
import numpy as np

from tgpa_backends.core.columns import (
    Attributes,
    among,
)
from tgpa_backends.core.edges import Edges
from tgpa_backends.core.keys import NETWORKX_KEY
from tgpa_backends.core.protocol.records import Capability, Declared, Records
from tgpa_backends.graphtool import properties
from tgpa_backends.graphtool.ids import by_index, edge_rows, hides_nodes, positions
from tgpa_backends.graphtool.properties import Hint


class GraphToolRecords(Records[gt.Graph]):
    name = "graphtool"
    version = gt.__version__.split()[0]
    capabilities = Capability.ALL | Capability.ATTRIBUTES

    def owns(self, graph: object) -> bool:
        return isinstance(graph, gt.Graph)

    def size(self, graph: gt.Graph) -> tuple[int, int]:
        return graph.num_vertices(), graph.num_edges()

    def is_directed(self, graph: gt.Graph) -> bool:
        return bool(graph.is_directed())

    def from_edges(self, edges: Edges) -> gt.Graph:
        graph, hints = gt.Graph(directed=edges.directed), {}
        add(graph, edges.n, edges.ends)
        for owner, name, column in edges.attributes.columns():
            key_type = {"node": "v", "edge": "e", "graph": "g"}[owner]
            is_key = owner == "node" and name in (edges.name_key, NETWORKX_KEY)
            kind, hints[key_type, name] = properties.value_type(
                column, is_key, (owner, name) == ("edge", edges.weight_key)
            )
            if owner == "graph":
                value = edges.graph_attributes[name]
                graph.gp[name] = graph.new_gp("object" if value is None else kind, value)
            else:
                graph.properties[key_type, name] = properties.new_map(graph, key_type, kind, column)
        properties.set_hints(graph, hints)
        return graph

    def to_edges(self, graph: gt.Graph, labelled: bool = True) -> Edges:
        rows = edge_rows(graph)
        ends = positions(graph, rows[:, :2]).astype(np.int32).take(by_index(rows[:, 2]), axis=0)
        ids = graph.get_vertices() if hides_nodes(graph) else None
        edges = Edges(graph.num_vertices(), ends, graph.is_directed(), ids=ids)
        return edges.with_attributes(self.attributes(graph)) if labelled else edges

    def attributes(
        self, graph: gt.Graph, only: Collection[str] | None = None, declared: Declared | None = None
    ) -> Attributes:
        found, hints = Attributes({}, {}, {}), properties.hints_of(graph)
        for name in among(graph.vp.keys(), only):
            hint = hints.get(("v", name), Hint())
            nodes = graph.get_vertices()
            found.nodes[name] = properties.column_of(graph.vp[name], nodes, slice(None), hint)
        if wanted := among(graph.ep.keys(), only):
            indices = edge_rows(graph)[:, 2]
            visits = by_index(indices)
            for name in wanted:
                hint = hints.get(("e", name), Hint())
                found.edges[name] = properties.column_of(
                    graph.ep[name], indices[visits], visits, hint
                )
        for name in among(graph.gp.keys(), only):
            kind, hint = graph.properties["g", name].value_type(), hints.get(("g", name), Hint())
            found.graph[name] = properties.plain_value(graph.gp[name], kind, hint.container)
        return found


def add(graph: gt.Graph, count: int, ids: Any) -> None:
    if count:
        graph.add_vertex(count)
    if len(ids):
        graph.add_edge_list(ids)
