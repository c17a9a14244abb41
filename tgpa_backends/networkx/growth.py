"""Adding to a NetworkX graph."""

from __future__ import annotations

import itertools
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import networkx as nx

from tgpa_backends.core.columns import (
    NAME_KEYS,
    WEIGHT_KEYS,
    Column,
    among,
    name_key,
    weight_key,
)
from tgpa_backends.core.edges import Edges
from tgpa_backends.core.protocol.growth import Growth, Insert
from tgpa_backends.networkx.records import NetworkXRecords
from tgpa_backends.networkx.rows import Graph
from tgpa_backends.runtime.arrays import Names, Nodes
from tgpa_backends.runtime.errors import BackendError


class NetworkXGrowth(NetworkXRecords, Growth[Graph]):
    def extend(self, graph: Graph, count: int, ends: Nodes, names: Names | None = None) -> None:
        if nx.is_frozen(graph):
            raise BackendError("a view or a frozen graph cannot grow in place; grow its copy()")
        nodes = list(graph)
        new_nodes = self._new_nodes(graph, count, names)
        nodes += new_nodes
        pairs = [(nodes[u], nodes[v]) for u, v in ends.tolist()]
        if not graph.is_multigraph():
            repeated = Edges(len(nodes), ends, graph.is_directed()).has_repeats
            if repeated or any(itertools.starmap(graph.has_edge, pairs)):
                raise BackendError(
                    f"a {type(graph).__name__} cannot hold repeated edges; grow a multigraph, "
                    "or leave simple=True"
                )
        weights = _unit_weight(graph)
        graph.add_nodes_from(new_nodes.items())
        graph.add_edges_from((u, v, weights) for u, v in pairs)

    def inserting(self, graph: Graph) -> AbstractContextManager[Insert | None]:
        nodes, weights = list(graph), _unit_weight(graph)
        return nullcontext(lambda u, v: graph.add_edge(nodes[u], nodes[v], **weights))

    def holds_repeats(self, graph: Graph) -> bool:
        return bool(graph.is_multigraph())

    def _new_nodes(self, graph: Graph, count: int, names: Names | None) -> dict[Any, Any]:
        """Each new node and its attributes. Names go where the old nodes have theirs."""
        unused = (number for number in itertools.count(len(graph)) if number not in graph)
        nodes = list(itertools.islice(unused, count))
        columns = {} if names is None else self.attributes(graph, NAME_KEYS).nodes
        if names is None or (key := name_key(columns)) is None:
            return {node: {} for node in nodes}
        if columns[key].tolist() == list(graph):
            nodes = names.tolist()
        is_attribute = any(key in data for _, data in graph.nodes(data=True))
        named = zip(nodes, names.tolist(), strict=True)
        return {node: {key: name} if is_attribute else {} for node, name in named}


def _unit_weight(graph: Graph) -> dict[str, float]:
    """The attributes of a new edge, going by those of the first old one."""
    first: dict[Any, Any] = next(iter(graph.edges(data=True)), (None, None, {}))[2]
    columns = {str(name): Column.of([first[name]]) for name in among(first, WEIGHT_KEYS)}
    key = weight_key(columns)
    return {} if key is None else {key: 1 if columns[key].kind == "int" else 1.0}
