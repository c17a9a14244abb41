"""Adding to a graph-tool graph. Growing a view grows its base graph."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import graph_tool as gt
import numpy as np

from tgpa_backends.core.columns import (
    WEIGHT_KEYS,
    name_key,
    weight_key,
)
from tgpa_backends.core.protocol.growth import Growth, Insert
from tgpa_backends.graphtool.ids import hides_nodes
from tgpa_backends.graphtool.records import GraphToolRecords, add
from tgpa_backends.runtime.arrays import Names, Nodes
from tgpa_backends.runtime.errors import InputError


class GraphToolGrowth(GraphToolRecords, Growth[gt.Graph]):
    def extend(self, graph: gt.Graph, count: int, ends: Nodes, names: Names | None = None) -> None:
        first_node = graph.num_vertices(ignore_filter=True)
        key = None if names is None else name_key(list(graph.vp.keys()))
        new_names = [] if names is None or key is None else _fitting_names(graph, key, names)

        new_ids = np.arange(first_node, first_node + count)
        ids = np.append(graph.get_vertices(), new_ids)[ends] if hides_nodes(graph) else ends
        for values in [*graph.vp.values(), *graph.base.vp.values()]:
            values.shrink_to_fit()  # or a new node would inherit a removed node's values
        add(graph, count, [])
        for node, name in enumerate(new_names, first_node):
            graph.vp[key][node] = name
        with self._new_edges(graph):
            add(graph, 0, ids)

    @contextmanager
    def inserting(self, graph: gt.Graph) -> Iterator[Insert]:
        ids = graph.get_vertices().tolist()
        with self._new_edges(graph):
            yield lambda u, v: graph.add_edge(ids[u], ids[v], add_missing=False)

    @contextmanager
    def _new_edges(self, graph: gt.Graph) -> Iterator[None]:
        """Edges that are added inside the block get fresh indices, and weigh 1."""
        first_edge, spare = graph.edge_index_range, graph.num_vertices(ignore_filter=True)
        weights = weight_key(self.attributes(graph, WEIGHT_KEYS).edges)
        # A new edge would take a removed edge's index and inherit its values in every map.
        # Loops on a spare node hold those indices meanwhile.
        if free := first_edge - graph.num_edges(ignore_filter=True):
            add(graph, 1, np.full((free, 2), spare))
        try:
            yield
        finally:
            if free:
                graph.clear_vertex(spare)
                graph.remove_vertex(spare, fast=True)
            for holder in graph, graph.base:
                if weights in holder.ep and holder.ep[weights].a is not None:
                    holder.ep[weights].a[first_edge:] = 1


def _fitting_names(graph: gt.Graph, key: str, names: Names) -> list[Any]:
    """The names, which are numbers, unlike any hidden node's and within the map's range."""
    values, first = graph.vp[key], graph.num_vertices(ignore_filter=True)
    kind, chosen = values.value_type(), names.tolist()
    if kind.startswith("vector") or not chosen:
        return []
    if hides_nodes(graph):
        taken = {str(values[node]) for node in range(first)}
        numbers = map(type(chosen[0]), itertools.count(first))
        chosen = list(itertools.islice((n for n in numbers if str(n) not in taken), len(chosen)))
    if values.a is not None and values.a.dtype.kind in "iu":
        largest = 1 if kind == "bool" else np.iinfo(values.a.dtype).max
        if max(chosen) > largest:
            raise InputError(
                f"the new nodes need names up to {max(chosen):,}, but the property {key!r} is "
                f'{kind}; widen it first: g.vp[{key!r}] = g.vp[{key!r}].copy("int64_t")'
            )
    return chosen  # type: ignore[no-any-return]
