"""Adding to a NetworKit graph."""

from __future__ import annotations

from contextlib import AbstractContextManager, nullcontext

import networkit as nk
import numpy as np

from tgpa_backends.core.columns import (
    Column,
    name_key,
)
from tgpa_backends.core.protocol.growth import Growth, Insert
from tgpa_backends.networkit.attributes import Catalogue, keep_spare_catalogue, write
from tgpa_backends.networkit.encoding import STORAGE
from tgpa_backends.networkit.ids import has_holes, node_ids
from tgpa_backends.networkit.records import NetworKitRecords
from tgpa_backends.runtime.arrays import Names, Nodes


class NetworKitGrowth(NetworKitRecords, Growth[nk.Graph]):
    def extend(self, graph: nk.Graph, count: int, ends: Nodes, names: Names | None = None) -> None:
        first = graph.upperNodeIdBound()
        if count:
            graph.addNodes(count)  # addEdges must never be left to add them: it deletes others
            keep_spare_catalogue(graph)
        if names is not None:
            listed = Catalogue.of(graph).nodes
            if key := name_key(listed):
                attribute = graph.getNodeAttribute(key, STORAGE[listed[key]])
                write(attribute, Column.of(names), listed[key], first)
        if len(ends):
            ids = node_ids(graph)[ends] if has_holes(graph) else ends
            graph.addEdges((ids[:, 0].astype(np.int64), ids[:, 1].astype(np.int64)))

    def inserting(self, graph: nk.Graph) -> AbstractContextManager[Insert | None]:
        ids = node_ids(graph).tolist()
        return nullcontext(lambda u, v: graph.addEdge(ids[u], ids[v]))
