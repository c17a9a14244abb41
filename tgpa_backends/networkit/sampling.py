"""Neighbour lists and cuts of a NetworKit graph."""

from __future__ import annotations

import networkit as nk
import numpy as np

from tgpa_backends.core.protocol.records import Declared
from tgpa_backends.core.protocol.sampling import Sampling
from tgpa_backends.networkit.attributes import Catalogue, attach, read
from tgpa_backends.networkit.ids import has_holes, id_at, node_ids, positions
from tgpa_backends.networkit.records import NetworKitRecords
from tgpa_backends.runtime.arrays import Mask, Nodes


class NetworKitSampling(NetworKitRecords, Sampling[nk.Graph]):
    def neighbors(self, graph: nk.Graph, node: int) -> list[int]:
        own = id_at(graph, node)
        found = list(graph.iterNeighbors(own))
        found += graph.iterInNeighbors(own) if graph.isDirected() else [own] * found.count(own)
        return positions(graph, np.array(found)).tolist() if has_holes(graph) else found

    def subgraph(
        self, graph: nk.Graph, nodes: Nodes, keep: Mask | None, attributes: Declared
    ) -> nk.Graph:
        catalogue = Catalogue.of(graph, attributes)
        if keep is not None or catalogue.edges:  # its own cut goes by nodes, and drops edge ids
            whole = self.to_edges(graph, labelled=False)
            whole = whole.with_attributes(self.attributes(graph, declared=attributes))
            return self.from_edges(whole.cut(nodes, keep))
        ids = node_ids(graph)[nodes]
        part = nk.graphtools.subgraphFromNodes(graph, ids.tolist(), compact=True)
        columns = read(graph.getNodeAttribute, catalogue.nodes, ids)
        catalogue.nodes = attach(part.attachNodeAttribute, columns)
        catalogue.save(part)
        return part
