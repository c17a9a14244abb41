"""Neighbour lists and cuts of a NetworKit graph."""

from __future__ import annotations

import networkit as nk

from tgpa_backends.core.protocol.records import Declared
from tgpa_backends.core.protocol.sampling import Lookup, Sampling, by_position
from tgpa_backends.networkit.attributes import Catalogue, attach, read
from tgpa_backends.networkit.ids import has_holes, node_ids
from tgpa_backends.networkit.records import NetworKitRecords
from tgpa_backends.runtime.arrays import Mask, Nodes


class NetworKitSampling(NetworKitRecords, Sampling[nk.Graph]):
    def neighbors(self, graph: nk.Graph, node: int) -> list[int]:
        return self.neighbor_lookup(graph)(node)

    def neighbor_lookup(self, graph: nk.Graph) -> Lookup:
        def neighbors(own: int) -> list[int]:
            found = list(graph.iterNeighbors(own))
            if graph.isDirected():
                return found + list(graph.iterInNeighbors(own))
            return found + [own] * found.count(own)  # it lists a loop once

        return _without_holes(graph, neighbors)

    def successor_lookup(self, graph: nk.Graph) -> Lookup:
        return _without_holes(graph, lambda own: list(graph.iterNeighbors(own)))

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


def _without_holes(graph: nk.Graph, lookup: Lookup) -> Lookup:
    return by_position(node_ids(graph).tolist(), lookup) if has_holes(graph) else lookup
