"""Which nodes a sampler takes. Each kernel marks `wanted` of them in `seen`.

`order` starts as all nodes and is shuffled only as far as it is read, to restart at a uniform
unseen node.
"""

import numpy as np

from tgpa_backends.kernels.jit import helper, kernel, prefetch
from tgpa_backends.kernels.random import below, draw_into_place, peek, uniform
from tgpa_backends.runtime.arrays import Mask, Nodes, Words


@helper
def _restart(order: Nodes, read: int, seen: Mask, state: Words) -> int:
    """The place in `order`, from `read` on, that now holds a uniform unseen node."""
    while seen[draw_into_place(state, order, read, len(order))]:
        read += 1
    return read


@kernel
def uniform_nodes(order: Nodes, seen: Mask, wanted: int, state: Words) -> None:
    read = 0
    for _ in range(wanted):
        read = _restart(order, read, seen, state)
        seen[order[read]] = True
        read += 1


@kernel
def fire(
    indptr: Nodes, indices: Nodes, order: Nodes, seen: Mask, wanted: int, state: Words, burn: float
) -> None:
    """At ``burn = 1`` this is breadth-first search."""
    queue = np.empty(len(seen) + 1, np.int32)
    done = size = read = 0
    while size < wanted:
        caught = size
        if done == size:
            read = _restart(order, read, seen, state)
            queue[caught] = order[read]
            caught += 1
            read += 1
        else:
            prefetch(indptr, queue[min(done + 16, size - 1)])
            prefetch(indices, indptr[queue[min(done + 8, size - 1)]])
            for slot in range(indptr[queue[done]], indptr[queue[done] + 1]):
                queue[caught] = v = indices[slot]
                caught += (not seen[v]) & (uniform(state) < burn)
            done += 1
        while size < min(caught, wanted):
            seen[draw_into_place(state, queue, size, caught)] = True
            size += 1


@kernel
def depth_first(
    indptr: Nodes, indices: Nodes, order: Nodes, seen: Mask, wanted: int, state: Words, stack: Nodes
) -> None:
    """`stack` holds the open nodes' untried neighbours, the deepest's from ``floors[depth]``."""
    floors = np.zeros(wanted + 1, np.int32)
    depth = size = read = 0
    while wanted:
        if size == 0:
            read, depth = _restart(order, read, seen, state), 0
            u = order[read]
            read += 1
        else:
            while floors[depth] == size:
                depth -= 1
            place = floors[depth] + below(state, size - floors[depth])
            size -= 1
            u, stack[place] = stack[place], stack[size]
        if not seen[u]:
            seen[u] = True
            wanted -= 1
            depth += 1
            floors[depth] = size
            for slot in range(indptr[u], indptr[u + 1]):
                stack[size] = v = indices[slot]
                size += not seen[v]
                prefetch(indices, indptr[v])


@kernel
def walk(
    indptr: Nodes,
    indices: Nodes,
    order: Nodes,
    seen: Mask,
    wanted: int,
    state: Words,
    metropolis: bool,
    patience: int,
) -> None:
    """A walk that jumps after `patience` steps without a new node."""
    u = degree = read = idle = 0
    while wanted:
        if degree == 0 or idle == patience:
            read = _restart(order, read, seen, state)
            u = order[read]
            read += 1
        else:
            v = indices[indptr[u] + below(state, degree)]
            if not metropolis or uniform(state) * (indptr[v + 1] - indptr[v]) < degree:
                u = v
        degree = indptr[u + 1] - indptr[u]
        idle = idle + 1 if seen[u] else 0
        wanted -= not seen[u]
        seen[u] = True


@kernel
def uniform_edges(
    ends: Nodes, order: Nodes, seen: Mask, wanted: int, state: Words
) -> tuple[int, int]:
    """Here `order` holds edges. Returns how many were taken, and the nodes still wanted."""
    taken = 0
    while wanted > 0 and taken < len(ends):
        # Later draws are known, so their places, and then their edges, can be fetched early.
        left = max(len(ends) - taken - 32, 0)
        prefetch(order, taken + 32 + int(peek(state, 33) * left))
        prefetch(
            ends, 2 * order[min(taken + 16 + int(peek(state, 17) * (left + 16)), len(ends) - 1)]
        )
        edge = draw_into_place(state, order, taken, len(ends))
        taken += 1
        for side in range(2):
            wanted -= not seen[ends[edge, side]]
            seen[ends[edge, side]] = True
    return taken, max(wanted, 0)
