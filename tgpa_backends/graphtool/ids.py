"""Between positions and graph-tool's indices. A view keeps those of its base graph."""

import graph_tool as gt
import numpy as np

from tgpa_backends.runtime.arrays import Ints


def hides_nodes(graph: gt.Graph) -> bool:
    return bool(graph.num_vertices() < graph.num_vertices(ignore_filter=True))


def positions(graph: gt.Graph, ids: Ints) -> Ints:
    return np.searchsorted(graph.get_vertices(), ids) if hides_nodes(graph) else ids


def edge_rows(graph: gt.Graph) -> Ints:
    """Source, target and index of each edge, in the order in which graph-tool visits them."""
    return np.asarray(graph.get_edges([graph.edge_index]), np.int64).reshape(-1, 3)


def by_index(indices: Ints) -> Ints:
    """The order that sorts these distinct indices, which is the order of the edges' creation."""
    place = np.full(indices.max(initial=-1) + 1, -1)
    place[indices] = np.arange(len(indices))
    return place if len(place) == len(indices) else place[place >= 0]
