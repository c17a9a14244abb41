"""Neighbour lists and cuts of a graph-tool graph."""

from __future__ import annotations

import graph_tool as gt
import numpy as np

from tgpa_backends.core.protocol.records import Declared
from tgpa_backends.core.protocol.sampling import Lookup, Sampling, by_position
from tgpa_backends.graphtool.ids import edge_rows, hides_nodes
from tgpa_backends.graphtool.properties import hints_of, set_hints
from tgpa_backends.graphtool.records import GraphToolRecords
from tgpa_backends.runtime.arrays import Mask, Nodes


class GraphToolSampling(GraphToolRecords, Sampling[gt.Graph]):
    def neighbors(self, graph: gt.Graph, node: int) -> list[int]:
        return self.neighbor_lookup(graph)(node)

    def neighbor_lookup(self, graph: gt.Graph) -> Lookup:
        return _over_visible(graph, lambda own: graph.get_all_neighbors(own).tolist())

    def successor_lookup(self, graph: gt.Graph) -> Lookup:
        return _over_visible(graph, lambda own: graph.get_out_neighbors(own).tolist())

    def subgraph(
        self, graph: gt.Graph, nodes: Nodes, keep: Mask | None, attributes: Declared
    ) -> gt.Graph:
        part = pruned(view_of(graph, nodes, keep))
        set_hints(part, hints_of(graph))
        return part


def _over_visible(graph: gt.Graph, lookup: Lookup) -> Lookup:
    return by_position(graph.get_vertices().tolist(), lookup) if hides_nodes(graph) else lookup


def view_of(graph: gt.Graph, nodes: Nodes, keep: Mask | None = None) -> gt.Graph:
    on_nodes, on_edges = graph.new_vp("bool"), None
    on_nodes.a[graph.get_vertices()[nodes]] = True
    if keep is not None:
        on_edges = graph.new_ep("bool")
        on_edges.a[np.sort(edge_rows(graph)[:, 2])[keep]] = True
    return gt.GraphView(graph, vfilt=on_nodes, efilt=on_edges)


def pruned(view: gt.Graph) -> gt.Graph:
    """A copy of what `view` shows. graph-tool would reverse a reversed view's copy once more."""
    reverse = view.is_reversed()
    view.set_reversed(False)
    copy = gt.Graph(view, prune=True)
    copy.set_reversed(reverse)
    return copy
