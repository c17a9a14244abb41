"""Curveball trades (Strona et al. 2014): two nodes deal out anew the neighbours they do not share.

A trade makes many swaps from two lists that lie in order in memory, and need look up no edge.
"""

import numpy as np

from tgpa_backends.kernels.jit import lean
from tgpa_backends.kernels.random import below
from tgpa_backends.kernels.wiring import Wiring, exchange
from tgpa_backends.runtime.arrays import Mask, Nodes, Words


@lean
def _unshared(w: Wiring, u: int, v: int, marks: Mask, pool: Nodes) -> tuple[int, int]:
    """Pool the half-edges of `v`, and then of `u`, that the other could take. Count both lots.

    `marks` are all false before and after.
    """
    other = w.other
    first, stop = np.uint32(w.starts[u]), np.uint32(w.starts[u + 1])
    for half in range(first, stop):
        marks[np.uint32(other[half])] = True
    marks[u], marks[v] = True, False  # an edge between the two stays
    size = 0
    for half in range(np.uint32(w.starts[v]), np.uint32(w.starts[v + 1])):
        pool[np.uint32(size)] = half
        size += not marks[np.uint32(other[half])]
        marks[np.uint32(other[half])] = False
    marks[u], from_v = False, size
    for half in range(first, stop):
        pool[np.uint32(size)] = half
        size += marks[np.uint32(other[half])]
        marks[np.uint32(other[half])] = False
    return from_v, size - from_v


@lean
def _deal(w: Wiring, pool: Nodes, lot: int, state: Words) -> int:
    """Deal the pool's partners anew, and return how many the first `lot` drew from the rest.

    A shuffle that stops at the end of that lot is enough, since the rest are all one node's.
    """
    owner, mate, other, row = w.owner, w.mate, w.other, w.row
    size, made = len(pool), 0
    for dealt in range(lot):
        drawn = dealt + below(state, size - dealt)
        one, two = pool[np.uint32(dealt)], pool[np.uint32(drawn)]
        exchange(owner, mate, other, one, two)
        if len(row):
            row[one], row[two] = row[two], row[one]
        made += drawn >= lot
    return made


@lean
def trade_neighbors(w: Wiring, trades: int, marks: Mask, pool: Nodes, state: Words) -> int:
    """Make so many trades in a simple undirected graph, and return how many swaps they made.

    The pairs do not depend on the wiring and each deal is uniform, so every graph with these
    degrees comes up equally often. One node is uniform and the other is drawn by degree. Then n
    trades offer every half-edge one move, a hub's as much as a leaf's, as a sweep of swaps does.
    """
    made = 0
    for _ in range(trades):
        u, v = below(state, w.n), w.owner[below(state, len(w.owner))]
        if u == v:
            continue
        if w.starts[u + 1] - w.starts[u] < w.starts[v + 1] - w.starts[v]:
            u, v = v, u  # so that the lot to be dealt is the smaller
        from_v, from_u = _unshared(w, u, v, marks, pool)
        made += _deal(w, pool[: from_v + from_u], from_v, state)
    return made
