"""The classic growth processes, with the half-edge array and the counts of `growth`."""

import numpy as np

from tgpa_backends.kernels.growth import join
from tgpa_backends.kernels.jit import helper, kernel, prefetch
from tgpa_backends.kernels.random import below, peek, uniform
from tgpa_backends.runtime.arrays import Counts, Ints, Nodes, Words

# Neighbour lists that grow: row u of `blocks` is (start in `pool`, length); its last row holds the
# pool's used length. A full list moves to a block twice as long, so the pool needs 4 cells a slot.
POOL_CELLS_A_SLOT = 4


@helper
def _append(pool: Nodes, blocks: Ints, u: int, v: int) -> None:
    start, length = blocks[u, 0], blocks[u, 1]
    if length & (length - 1) == 0:
        moved = blocks[-1, 0]
        for i in range(length):
            pool[moved + i] = pool[start + i]
        blocks[u, 0] = start = moved
        blocks[-1, 0] += max(1, 2 * length)
    pool[start + length] = v
    blocks[u, 1] = length + 1


@kernel
def list_neighbors(slots: Nodes, first: int, stop: int, pool: Nodes, blocks: Ints) -> None:
    for h in range(first, stop):
        _append(pool, blocks, slots[h], slots[h ^ 1])


@helper
def _free_neighbor(neighbors: Nodes, taken_by: Nodes, newcomer: int, state: Words) -> int:
    """A uniform neighbour that `newcomer` has not yet joined, or -1."""
    for _ in range(min(4, len(neighbors))):
        v = neighbors[below(state, len(neighbors))]
        if taken_by[v] != newcomer:
            return int(v)
    chosen, free = -1, 0
    for v in neighbors:
        if taken_by[v] != newcomer:
            free += 1
            if below(state, free) == 0:
                chosen = v
    return chosen


@kernel
def holme_kim(
    slots: Nodes,
    now: Counts,
    stop: Counts,
    state: Words,
    m: int,
    p: float,
    taken_by: Nodes,
    pool: Nodes,
    blocks: Ints,
) -> Counts:
    """At p = 0 this is Barabási-Albert, and the neighbour lists are not kept."""
    nodes, size, step = now
    while nodes < stop[0] and size < stop[1] and step < stop[2]:
        before, anchor = size, -1
        for edge in range(m):
            target = -1
            if p > 0 and edge > 0 and uniform(state) < p:
                neighbors = pool[blocks[anchor, 0] : blocks[anchor, 0] + blocks[anchor, 1]]
                target = _free_neighbor(neighbors, taken_by, nodes, state)
            prefetch(slots, int(peek(state, 16 * m) * (before + 32 * m)))  # a guess, 16 nodes on
            while target < 0 or taken_by[target] == nodes:
                target = anchor = slots[below(state, before)]
            taken_by[target] = nodes
            size = join(slots, size, nodes, target)
        if p > 0:
            list_neighbors(slots, before, size, pool, blocks)
        nodes += 1
        step += 1
    return nodes, size, step


@kernel
def duplication(
    slots: Nodes, now: Counts, stop: Counts, state: Words, p: float, pool: Nodes, blocks: Ints
) -> Counts:
    nodes, size, step = now
    while nodes < stop[0] and size < stop[1] and step < stop[2]:
        before, original = size, below(state, nodes)
        for v in pool[blocks[original, 0] : blocks[original, 0] + blocks[original, 1]]:
            if uniform(state) < p:
                size = join(slots, size, nodes, v)
        list_neighbors(slots, before, size, pool, blocks)
        nodes += size > before
        step += 1
    return nodes, size, step


# In the directed models edges stay sorted by tail, and node u's begin at ``starts[u]``.


@kernel
def copying(
    slots: Nodes, now: Counts, stop: Counts, state: Words, p: float, starts: Nodes
) -> Counts:
    nodes, size, step = now
    while nodes < stop[0] and size < stop[1] and step < stop[2]:
        target = below(state, nodes)
        links = starts[target + 1] - starts[target]
        if uniform(state) >= p and links:
            target = slots[2 * (starts[target] + below(state, links)) + 1]
        size = join(slots, size, nodes, target)
        nodes += 1
        starts[nodes] = size // 2
        step += 1
    return nodes, size, step


@kernel
def walking(
    slots: Nodes, now: Counts, stop: Counts, state: Words, p: float, starts: Nodes, met_by: Nodes
) -> Counts:
    nodes, size, step = now
    while nodes < stop[0] and size < stop[1] and step < stop[2]:
        followed, first = size, below(state, nodes)
        met_by[first] = nodes
        size = join(slots, size, nodes, first)
        while followed < size:  # the newcomer's own links are the queue
            u = slots[followed + 1]
            followed += 2
            for edge in range(starts[u], starts[u + 1]):
                v = slots[2 * edge + 1]
                if met_by[v] != nodes:
                    met_by[v] = nodes
                    if uniform(state) < p:
                        size = join(slots, size, nodes, v)
        nodes += 1
        starts[nodes] = np.int32(size // 2)
        step += 1
    return nodes, size, step
