"""Which nodes a sampler takes. Each kernel fills a `Sample` whose first `count` nodes are given."""

from typing import NamedTuple

import numpy as np

from tgpa_backends.kernels import tally
from tgpa_backends.kernels.jit import kernel, lean, prefetch
from tgpa_backends.kernels.random import below, draw_into_place, peek, uniform
from tgpa_backends.runtime.arrays import Counts, Ints, Mask, Nodes, Words


class Sample(NamedTuple):
    taken: Nodes  # in order; its length is the number of nodes wanted
    seen: Mask
    unread: Nodes  # all nodes, shuffled only as far as they are read, to restart at a uniform one
    state: Words


class Gait(NamedTuple):
    """What sets one kind of walk apart from the plain one."""

    patience: int  # steps without a new node, after which a walker jumps
    metropolis: bool = False
    never_back: bool = False
    restart: float = 0.0


@lean
def _restart(unread: Nodes, read: int, seen: Mask, state: Words) -> int:
    """The place in `unread`, from `read` on, that now holds a uniform unseen node."""
    while seen[draw_into_place(state, unread, read, len(unread))]:
        read += 1
    return read


@kernel
def fill_from(pool: Nodes, sample: Sample, count: int) -> int:
    """Take nodes from `pool` in random order, until it runs out. Returns the new count.

    A node that is listed once for each of its edges is thus drawn by degree.
    """
    taken, seen, _, state = sample
    read = 0
    while count < len(taken) and read < len(pool):
        node = draw_into_place(state, pool, read, len(pool))
        taken[count] = node
        count += not seen[node]
        seen[node] = True
        read += 1
    return count


class Fire(NamedTuple):
    """A node passes on to each neighbour with chance `burn`, and to `most` of them at most."""

    burn: float
    most: int
    queue: Nodes  # the nodes taken, and then room for those that one node has caught


@kernel
def spread(
    indptr: Nodes, indices: Nodes, windowed: bool, fire: Fire, sample: Sample, now: Counts
) -> Counts:
    """Go on from `now`: the nodes taken, those that have passed the fire on, and restarts read.

    If the lists are `windowed`, they are those of the next few nodes in the queue alone, and it
    stops at the end of them. Without chance or a limit, this is breadth-first search.
    """
    (burn, most, queue), (taken, seen, unread, state), (count, done, read) = fire, sample, now
    first = done
    while count < len(taken):
        caught = count
        if done == count:
            read = _restart(unread, read, seen, state)
            queue[caught] = unread[read]
            caught += 1
            read += 1
        elif windowed and done - first == len(indptr) - 1:
            break
        else:
            if not windowed:
                prefetch(indptr, queue[min(done + 16, count - 1)])
                prefetch(indices, indptr[queue[min(done + 8, count - 1)]])
            row = done - first if windowed else queue[done]
            for slot in range(indptr[row], indptr[row + 1]):
                queue[caught] = v = indices[slot]
                caught += (not seen[v]) & (uniform(state) < burn)
            done += 1
        stop = min(caught, count + most, len(taken))
        while count < stop:
            taken[count] = draw_into_place(state, queue, count, caught)
            seen[taken[count]] = True
            count += 1
    return count, done, read


@kernel
def depth_first(indptr: Nodes, indices: Nodes, sample: Sample, count: int, stack: Nodes) -> None:
    """`stack` holds the open nodes' untried neighbours, the deepest's from ``floors[depth]``."""
    taken, seen, unread, state = sample
    floors = np.zeros(len(taken) + 1, np.int32)
    roots, root, depth, size, read = count, 0, 0, 0, 0
    while count < len(taken):
        if size == 0 and root < roots:
            u, depth = taken[root], 0
            root += 1
        elif size == 0:
            read, depth = _restart(unread, read, seen, state), 0
            u = unread[read]
            read += 1
        else:
            while floors[depth] == size:
                depth -= 1
            place = floors[depth] + below(state, size - floors[depth])
            size -= 1
            u, stack[place] = stack[place], stack[size]
            if seen[u]:
                continue
        taken[count] = u
        count += not seen[u]
        seen[u] = True
        depth += 1
        floors[depth] = size
        for slot in range(indptr[u], indptr[u + 1]):
            stack[size] = v = indices[slot]
            size += not seen[v]
            prefetch(indices, indptr[v])


@lean
def _step(indptr: Nodes, indices: Nodes, u: int, previous: int, gait: Gait, state: Words) -> int:
    degree = indptr[u + 1] - indptr[u]
    v = indices[indptr[u] + below(state, degree)]
    while gait.never_back and v == previous and degree > 1:
        v = indices[indptr[u] + below(state, degree)]
    if gait.metropolis and uniform(state) * (indptr[v + 1] - indptr[v]) >= degree:
        return u
    return int(v)


@kernel
def walk(
    indptr: Nodes,
    indices: Nodes,
    sample: Sample,
    count: int,
    gait: Gait,
    by_degree: Ints,
    visits: Ints,
) -> None:
    """A walker sets out from each node taken so far, and their steps are counted in `visits`.

    They take turns, unless there is a tally of their nodes' degrees to draw them `by_degree`.
    """
    taken, seen, unread, state = sample
    at, home = taken[:count].copy(), taken[:count].copy()
    previous = np.full(count, -1, np.int32)
    all_degrees = (indptr[at + 1] - indptr[at]).sum()
    walker, read, idle = -1, 0, 0
    while count < len(taken):
        if len(by_degree) and all_degrees:
            walker = tally.find(by_degree, below(state, all_degrees))
        else:
            walker = walker + 1 if walker + 1 < len(at) else 0
        u = at[walker]
        degree = indptr[u + 1] - indptr[u]
        # At the dead end of an arrow, a walk that restarts has its home to go back to.
        stuck = degree == 0 and (gait.restart == 0 or u == home[walker])
        if stuck or idle == gait.patience:
            read = _restart(unread, read, seen, state)
            v = home[walker] = unread[read]
            read += 1
        elif degree == 0 or (gait.restart > 0 and uniform(state) < gait.restart):
            v = home[walker]
        else:
            v = _step(indptr, indices, u, previous[walker], gait, state)
        previous[walker], at[walker] = u, v
        if len(by_degree):
            change = indptr[v + 1] - indptr[v] - degree
            tally.add(by_degree, walker, change)
            all_degrees += change
        visits[v] += 1
        idle = idle + 1 if seen[v] else 0
        taken[count] = v
        count += not seen[v]
        seen[v] = True


@kernel
def uniform_edges(ends: Nodes, rows: Nodes, seen: Mask, wanted: int, state: Words) -> int:
    """Shuffle `rows` until its first edges touch `wanted` nodes, and return how many those are."""
    drawn = 0
    while wanted > 0 and drawn < len(ends):
        # Later draws are known, so their places, and then their edges, can be fetched early.
        left = max(len(ends) - drawn - 32, 0)
        prefetch(rows, drawn + 32 + int(peek(state, 33) * left))
        sooner = drawn + 16 + int(peek(state, 17) * (left + 16))
        prefetch(ends, 2 * rows[min(sooner, len(ends) - 1)])
        edge = draw_into_place(state, rows, drawn, len(ends))
        drawn += 1
        for side in range(2):
            wanted -= not seen[ends[edge, side]]
            seen[ends[edge, side]] = True
    return drawn


@kernel
def first_appearances(nodes: Nodes, n: int) -> Nodes:
    listed, found, count = np.zeros(n, np.bool_), np.empty(len(nodes), np.int32), 0
    for node in nodes:
        found[count] = node
        count += not listed[node]
        listed[node] = True
    return found[:count]
