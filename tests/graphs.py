"""Graphs and helpers that several test files share."""

import networkx as nx
import numpy as np
from hypothesis import strategies as st

import tgpa_backends as tg
from tgpa_backends.core.prepared import Prepared

PAW = [(0, 1), (1, 2), (0, 2), (2, 3)]


def edges_of(graph):
    return Prepared(graph).edges


def from_networkx(graph):
    graph = nx.convert_node_labels_to_integers(graph)
    return tg.Edges(len(graph), list(graph.edges()), graph.is_directed())


def to_networkx(graph):
    edges = edges_of(graph)
    result = nx.empty_graph(edges.n, nx.DiGraph if edges.directed else nx.Graph)
    result.add_edges_from((u, v) for u, v in edges.ends.tolist() if u != v)
    return result


def hill(degrees, top):
    """Hill's estimate of the exponent from the `top` largest values."""
    ordered = np.sort(degrees)[::-1]
    cut = ordered[top]
    tail = ordered[ordered > cut]
    return 1 + 1 / np.log(tail / (cut + 0.5)).mean()


@st.composite
def awkward(draw, most_nodes=9):
    """Small graphs with loops, repeats and isolated nodes, directed or not."""
    n = draw(st.integers(0, most_nodes))
    node = st.integers(0, max(n - 1, 0))
    ends = draw(st.lists(st.tuples(node, node), max_size=4 * n))
    weights = [2 + i / 4 for i in range(len(ends))] if draw(st.booleans()) else None
    names = [f"n {v}" for v in range(n)] if draw(st.booleans()) else None
    return tg.Edges(n, ends, draw(st.booleans()), weights, names)
