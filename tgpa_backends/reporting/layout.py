"""Where to draw the nodes of a small graph."""

import math

import numpy as np

from tgpa_backends.core.adjacency import Adjacency
from tgpa_backends.core.registry import get_backend
from tgpa_backends.runtime.arrays import Floats


def positions(adjacency: Adjacency) -> Floats:
    """Each component by Kamada and Kawai's method, which needs no randomness, packed in rows."""
    graph = get_backend("igraph").from_adjacency(adjacency)
    parts = sorted(graph.connected_components(), key=len, reverse=True)
    sides = [math.sqrt(len(part)) for part in parts]
    row_width = 1.4 * math.sqrt(adjacency.n)
    points = np.zeros((adjacency.n, 2))
    left = top = height = 0.0
    for part, side in zip(parts, sides, strict=True):
        if left + side > row_width:
            left, top, height = 0.0, top - height, 0.0
        own = np.array(graph.induced_subgraph(part).layout_kamada_kawai().coords)
        own -= (own.min(axis=0) + own.max(axis=0)) / 2
        points[part] = own * (side - 0.7) / (np.ptp(own) or 1) + [left + side / 2, top - side / 2]
        left, height = left + side, max(height, side)
    return points
