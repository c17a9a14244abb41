"""Adding to an igraph graph. It indexes all its edges anew each time, so they come in batches."""

from __future__ import annotations

import igraph as ig

from tgpa_backends.core.columns import (
    WEIGHT_KEYS,
    name_key,
    weight_key,
)
from tgpa_backends.core.protocol.growth import Growth
from tgpa_backends.igraph.records import IGraphRecords, pairs
from tgpa_backends.runtime.arrays import Names, Nodes


class IGraphGrowth(IGraphRecords, Growth[ig.Graph]):
    def extend(self, graph: ig.Graph, count: int, ends: Nodes, names: Names | None = None) -> None:
        of_nodes, of_edges = {}, {}
        if names is not None:
            of_nodes[name_key(graph.vs.attributes()) or "name"] = names.tolist()
        columns = self.attributes(graph, WEIGHT_KEYS).edges
        # Left alone, the new weights would be None, which breaks every weighted call.
        if key := weight_key(columns):
            of_edges[key] = [1 if columns[key].kind == "int" else 1.0] * len(ends)
        graph.add_vertices(count, of_nodes)
        graph.add_edges(pairs(ends), of_edges)
