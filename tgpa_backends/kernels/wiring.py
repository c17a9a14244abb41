"""A graph as half-edges that stay with their nodes while swaps pair them up anew.

Half-edges are sorted by *port*. An undirected node is one port. A directed node u has two: its arcs
leave from port u and arrive at port n + u.
"""

from typing import NamedTuple

import numpy as np

from tgpa_backends.kernels.jit import kernel, lean, prefetch
from tgpa_backends.kernels.random import below, peek
from tgpa_backends.runtime.arrays import Ints, Nodes, Words


class Wiring(NamedTuple):
    """Port p owns the half-edges ``starts[p]`` up to ``starts[p + 1]``."""

    n: int
    starts: Nodes
    owner: Nodes  # each half-edge's port
    mate: Nodes  # the half-edge that it is joined to
    other: Nodes  # that one's port
    row: Nodes  # the edge's row of attributes; empty if there are none to carry
    bits: Ints  # a bit for each pair of ports, which spares `clashes` a search; or empty


class Groups(NamedTuple):
    """Which half-edges may trade partners: those of one group."""

    of_half: Nodes
    starts: Nodes
    members: Nodes


class Search(NamedTuple):
    """Room for `splits_off`. The last entry of `seen` counts the searches."""

    seen: Ints
    queue: Nodes


@kernel
def pair_up(ports: Nodes, starts: Nodes) -> tuple[Nodes, Nodes]:
    """Each half-edge's mate and row, for edges that join ``ports[2 * row]`` and the next."""
    free, mate, row = starts.copy(), np.empty_like(ports), np.empty_like(ports)
    for edge in range(len(ports) // 2):
        one = free[ports[2 * edge]]
        free[ports[2 * edge]] += 1
        two = free[ports[2 * edge + 1]]
        free[ports[2 * edge + 1]] += 1
        mate[one], mate[two], row[one], row[two] = two, one, edge, edge
    return mate, row


@lean
def links(starts: Nodes, other: Nodes, p: int, q: int) -> int:
    """How many edges join two ports. Counting all of the shorter list lets it be vectorised."""
    if starts[p + 1] - starts[p] > starts[q + 1] - starts[q]:
        p, q = q, p
    found, wanted = np.int32(0), np.int32(q)
    for half in range(np.uint32(starts[p]), np.uint32(starts[p + 1])):
        found = np.int32(found + np.int32(other[half] == wanted))
    return int(found)


@lean
def _bit(w: Wiring, p: int, q: int) -> int:
    return int(min(p, q) * np.int64(len(w.starts)) + max(p, q))


@lean
def _flip(w: Wiring, half: int) -> None:
    bit = _bit(w, w.owner[half], w.other[half])
    w.bits[np.uint64(bit >> 6)] ^= 1 << (bit & 63)


@lean
def set_bits(w: Wiring) -> None:
    """Fill in `bits`, which start as zeros."""
    for half in range(len(w.owner)):
        if half < w.mate[half]:
            _flip(w, half)


@lean
def clashes(w: Wiring, p: int, q: int) -> bool:
    """Whether a new edge between two ports would be a loop or a repeat."""
    if p == q or abs(p - q) == w.n:
        return True
    if len(w.bits):
        bit = _bit(w, p, q)
        return bool(w.bits[np.uint64(bit >> 6)] >> (bit & 63) & 1)
    return links(w.starts, w.other, p, q) > 0


@lean
def exchange(owner: Nodes, mate: Nodes, other: Nodes, one: int, two: int) -> None:
    """The part of `trade` that re-pairs half-edges. It only writes to the far ends, never reads."""
    here, there = np.uint32(one), np.uint32(two)
    first, second = np.uint32(mate[here]), np.uint32(mate[there])
    mate[here], mate[second], mate[there], mate[first] = second, here, first, there
    other[here], other[there] = other[there], other[here]
    other[first], other[second] = owner[there], owner[here]


@lean
def trade(w: Wiring, one: int, two: int) -> None:
    """Two half-edges trade partners. Doing it again undoes it."""
    first, second = w.mate[one], w.mate[two]
    if len(w.bits):
        _flip(w, one)
        _flip(w, two)
    exchange(w.owner, w.mate, w.other, one, two)
    if len(w.bits):
        _flip(w, one)
        _flip(w, two)
    if len(w.row):  # an arc's row stays with its source
        one, two = (first, second) if w.owner[one] < w.n <= w.owner[first] else (one, two)
        w.row[one], w.row[two] = w.row[two], w.row[one]


@lean
def partner(w: Wiring, groups: Groups, half: int, state: Words) -> int:
    """A uniform half-edge of the same group."""
    if len(groups.starts) == 2:
        return below(state, len(w.owner))
    group = groups.of_half[half]
    first = groups.starts[group]
    return int(groups.members[first + below(state, groups.starts[group + 1] - first)])


@lean
def splits_off(w: Wiring, node: int, goal: int, search: Search) -> bool:
    """Whether `node` lies in a piece without `goal` that is small enough to fit in the queue."""
    seen, queue = search
    seen[-1] += 1
    stamp, size = seen[-1], 1
    queue[0], seen[node] = node, stamp
    for place in range(len(queue)):
        if place == size:
            return True
        for port in range(queue[place], len(w.starts) - 1, w.n):
            for half in range(w.starts[port], w.starts[port + 1]):
                found = w.other[half] - w.n * (w.other[half] >= w.n)
                if seen[found] != stamp:
                    if found == goal or size == len(queue):
                        return False
                    queue[size], seen[found] = found, stamp
                    size += 1
    return True


@lean
def trade_if_whole(w: Wiring, one: int, two: int, search: Search) -> bool:
    """Make a trade, unless a small piece would come loose. An empty queue asks for no check."""
    trade(w, one, two)
    if not len(search.queue):
        return True
    u, v = w.owner[one] % w.n, w.owner[two] % w.n
    if splits_off(w, u, v, search) or splits_off(w, v, u, search):
        trade(w, one, two)
        return False
    return True


@lean
def swap_edges(w: Wiring, groups: Groups, search: Search, tries: int, state: Words) -> int:
    """Try trades at random, and return how many were made.

    Each is as likely as its undoing, so all the graphs that they reach come up equally often.
    """
    made, directed = 0, len(w.starts) > w.n + 1
    for _ in range(tries):
        for draw in 25, 26:  # a try makes two draws, so those of a later one are known
            ahead = int(peek(state, draw) * len(w.owner))
            prefetch(w.owner, ahead)
            prefetch(w.other, ahead)
            prefetch(w.mate, ahead)
        if len(w.bits):  # and by now, what those of a sooner one lead to has arrived
            one, two = int(peek(state, 9) * len(w.owner)), int(peek(state, 10) * len(w.owner))
            for x, y in (one, one), (one, two), (two, one), (two, two):
                prefetch(w.bits, _bit(w, w.owner[x], w.other[y]) >> 6)
            for x in one, two:
                prefetch(w.mate, w.mate[x])
                prefetch(w.other, w.mate[x])
        one = below(state, len(w.owner))
        two = partner(w, groups, one, state)
        a, b, c, d = w.owner[one], w.other[one], w.owner[two], w.other[two]
        if directed and abs(b - c) == w.n:
            made += _turn_triangle(w, groups, one, two)
        elif not (clashes(w, a, d) or clashes(w, c, b)):
            made += trade_if_whole(w, one, two, search)
    return made


@lean
def _turn_triangle(w: Wiring, groups: Groups, one: int, two: int) -> int:
    """Reverse the directed triangle that these two arcs begin, if any. No single trade can."""
    a, b, c, d = w.owner[one], w.other[one], w.owner[two], w.other[two]
    last, back = d + c - b, a + b - c  # the third node's port like a and c, and a's like b and d
    if last == a:
        return 0
    for three in range(w.starts[last], w.starts[last + 1]):
        if w.other[three] == back and groups.of_half[three] == groups.of_half[one]:
            if clashes(w, a, d) or clashes(w, c, back) or clashes(w, last, b):
                return 0
            trade(w, one, two)
            trade(w, two, three)
            return 1
    return 0


@kernel
def shared_edges(w: Wiring, before: Nodes) -> int:
    """How many edges were there too when `other` was `before`."""
    marks, shared = np.full(len(w.starts), -1, np.int32), 0
    for port in range(len(w.starts) - 1):
        for half in range(w.starts[port], w.starts[port + 1]):
            marks[before[half]] = port
        for half in range(w.starts[port], w.starts[port + 1]):
            shared += marks[w.other[half]] == port
    return shared // 2


@kernel
def faulty_halves(w: Wiring) -> Nodes:
    """One half of each loop, and of each edge that repeats another."""
    marks, found, size = np.full(w.n, -1, np.int32), np.empty_like(w.owner), 0
    for half in range(len(w.owner)):
        u, v = w.owner[half], w.other[half]
        if half < w.mate[half] and (u == v or marks[v] == u):
            found[size] = half
            size += 1
        marks[v] = u
    return found[:size]


@lean
def mend(w: Wiring, groups: Groups, faulty: Nodes, patience: int, state: Words) -> None:
    """Trade each loop or repeat away. Where no trade ends it, one may move it to more room."""
    for half in faulty:
        for tried in range(patience):
            if below(state, 2):
                half = w.mate[half]
            a, b = w.owner[half], w.other[half]
            if a != b and links(w.starts, w.other, a, b) < 2:
                break
            two = partner(w, groups, half, state)
            c, d = w.owner[two], w.other[two]
            if a == c or b == d:
                continue
            here, there = clashes(w, a, d), clashes(w, c, b) or (a == b and c == d)
            if not (here and there) and (tried >= 4 or not (here or there)):
                trade(w, half, two)
                half = two if there else half


@kernel
def join_pieces(w: Wiring, groups: Groups, piece: Nodes, loose: Nodes, state: Words) -> None:
    """Trade each `loose` half-edge with one in another piece. If one is on a cycle, they join."""
    for half in loose:
        for _ in range(8):
            two = partner(w, groups, half, state)
            a, b, c, d = w.owner[half], w.other[half], w.owner[two], w.other[two]
            if piece[a] != piece[c] and not (clashes(w, a, d) or clashes(w, c, b)):
                trade(w, half, two)
                break
