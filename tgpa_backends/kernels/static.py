"""The models that do not grow, each in time linear in its nodes and edges."""

import math

import numpy as np

from tgpa_backends.kernels.jit import helper, kernel, prefetch
from tgpa_backends.kernels.random import below, peek, uniform
from tgpa_backends.runtime.arrays import Ints, Nodes, Words

# A set of undirected edges: open addressing in a table whose length is a power of two; 0 is empty.


@helper
def _key(u: int, v: int) -> int:
    return int(np.int64(min(u, v)) << 32 | max(u, v))


@helper
def _home(table: Ints, key: int) -> int:
    scattered = np.uint64(key ^ key >> 29) * np.uint64(0x9E3779B97F4A7C15)
    return int(np.int64(scattered >> np.uint64(31)) & (len(table) - 1))


@helper
def _cell(table: Ints, key: int) -> int:
    """Where `key` is, or would go."""
    cell = _home(table, key)
    while table[cell] != 0 and table[cell] != key:
        cell = (cell + 1) & (len(table) - 1)
    return cell


@helper
def _remove(table: Ints, key: int) -> None:
    """Close the gap with any later key that would otherwise be cut off from its home."""
    mask = len(table) - 1
    gap = _cell(table, key)
    cell = (gap + 1) & mask
    while table[cell] != 0:
        if (cell - _home(table, table[cell])) & mask >= (cell - gap) & mask:
            table[gap] = table[cell]
            gap = cell
        cell = (cell + 1) & mask
    table[gap] = 0


@kernel
def random_pairs(n: int, p: float, ends: Nodes, state: Words) -> int:
    """Fill `ends` with G(n, p), jumping from edge to edge (Batagelj and Brandes 2005)."""
    per_log = 1 / math.log1p(-p)
    size, u, v = 0, -1, 1
    while size < len(ends):
        u += 1 + int(min(math.log(1 - uniform(state)) * per_log, 4e18))
        while u >= v and v < n:
            u -= v
            v += 1
        if v >= n:
            break
        ends[size, 0], ends[size, 1] = u, v
        size += 1
    return size


@helper
def _on_ring(ends: Nodes, n: int, reach: int, u: int, v: int) -> bool:
    """Whether the ring's edge from u forward to v exists and has not moved."""
    ahead = v - u if v > u else v - u + n
    return ahead <= reach and bool(ends[(ahead - 1) * n + u, 1] == v)


@kernel
def small_world(n: int, reach: int, moves: Nodes, table: Ints, state: Words) -> Nodes:
    """A ring with `reach` neighbours a side, after the edges `moves` each get a new far end."""
    ends = np.empty((n * reach, 2), np.int32)
    degree = np.empty(n, np.int32)
    degree.fill(2 * reach)
    for ahead in range(1, reach + 1):
        for u in range(n):
            edge = (ahead - 1) * n + u
            ends[edge, 0], ends[edge, 1] = u, u + ahead if u + ahead < n else u + ahead - n
    for edge in moves:
        u = v = ends[edge, 0]
        if degree[u] == n - 1:
            continue
        while (
            v == u
            or table[_cell(table, _key(u, v))] != 0
            or _on_ring(ends, n, reach, u, v)
            or _on_ring(ends, n, reach, v, u)
        ):
            v = below(state, n)
        table[_cell(table, _key(u, v))] = _key(u, v)
        degree[ends[edge, 1]] -= 1
        degree[v] += 1
        ends[edge, 1] = v
    return ends


@kernel
def havel_hakimi(wanted: Ints, at_least: Ints, ends: Nodes) -> bool:
    """Join the node that wants fewest edges to those that want most; False if that fails.

    `wanted` falls, and ``at_least[k]`` counts its entries of k or more. Among equals the last one
    gets the edge, which keeps it sorted.
    """
    size = 0
    while at_least[1]:
        u = at_least[1] - 1
        for k in range(1, wanted[u] + 1):
            at_least[k] -= 1
        if wanted[u] > at_least[1]:
            return False
        for place in range(wanted[u] - 1, -1, -1):
            at_least[wanted[place]] -= 1
            v = at_least[wanted[place]]
            wanted[v] -= 1
            ends[size, 0], ends[size, 1] = u, v
            size += 1
    return True


@kernel
def index_edges(ends: Nodes, table: Ints) -> None:
    for edge in range(len(ends)):
        key = _key(ends[edge, 0], ends[edge, 1])
        table[_cell(table, key)] = key


@kernel
def swap_edges(ends: Nodes, table: Ints, tries: int, state: Words) -> None:
    """Turn a-b and c-d into a-d and c-b, unless that makes a loop or a repeat."""
    flat = ends.reshape(-1)
    for _ in range(tries):
        # A try makes two draws, so later tries' edges, and then their cells, can be fetched early.
        for draw in 33, 34:
            prefetch(flat, int(peek(state, draw) * len(flat)))
        one, two = int(peek(state, 17) * len(flat)) & -2, int(peek(state, 18) * len(flat))
        for x, y in (one, one + 1), (two, two ^ 1), (one, two ^ 1), (two, one + 1):
            prefetch(table, _home(table, _key(flat[x], flat[y])))
        edge, half = below(state, len(ends)), below(state, 2 * len(ends))
        other, side = half >> 1, half & 1
        a, b, c, d = ends[edge, 0], ends[edge, 1], ends[other, side], ends[other, 1 - side]
        first, second = _key(a, d), _key(c, b)
        if a == d or c == b or table[_cell(table, first)] or table[_cell(table, second)]:
            continue
        _remove(table, _key(a, b))
        _remove(table, _key(c, d))
        table[_cell(table, first)] = first
        table[_cell(table, second)] = second
        ends[edge, 1], ends[other, 1 - side] = d, b
