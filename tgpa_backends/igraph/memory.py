"""An igraph graph's edges, copied straight from its C structure.

igraph exports edges only as Python tuples, which takes a hundred times as long. It documents
``_raw_pointer`` for use with ctypes, and what that leads to is declared in ``igraph_datatype.h``.
"""

import ctypes
from itertools import chain

import igraph as ig
import numpy as np

from tgpa_backends.runtime.arrays import Ints, Nodes
from tgpa_backends.runtime.collector import collector_paused

# Versions of the C library whose layout has been checked. Any other gets the slow export.
CHECKED_VERSIONS = ("1.0.",)


class _Vector(ctypes.Structure):
    _fields_ = tuple((name, ctypes.c_size_t) for name in ("begin", "end_of_storage", "end"))

    def holds(self, count: int) -> bool:
        return bool(self.end - self.begin == 8 * count and self.end <= self.end_of_storage)

    def view(self, count: int) -> Ints:
        return np.frombuffer((ctypes.c_int64 * count).from_address(self.begin), np.int64)


class _Graph(ctypes.Structure):
    _fields_ = (
        ("n", ctypes.c_int64),
        ("directed", ctypes.c_bool),
        ("tails", _Vector),
        ("heads", _Vector),
    )


def ends_of(graph: ig.Graph) -> Nodes:
    """The pairs of ``get_edgelist()``, as an array."""
    count = graph.ecount()
    if count and ig.__igraph_version__.startswith(CHECKED_VERSIONS):
        raw = _Graph.from_address(graph._raw_pointer())
        # A build with 32-bit integers has another layout, and fails this test.
        if raw.n == graph.vcount() and raw.tails.holds(count) and raw.heads.holds(count):
            ends = np.empty((count, 2), np.int32)
            first = 0 if graph.is_directed() else 1  # an undirected edge's larger end is its tail
            ends[:, first], ends[:, 1 - first] = raw.tails.view(count), raw.heads.view(count)
            return ends
    with collector_paused():
        listed = np.fromiter(chain.from_iterable(graph.get_edgelist()), np.int32, 2 * count)
    return listed.reshape(-1, 2)
