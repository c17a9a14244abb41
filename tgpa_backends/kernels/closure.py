"""Trades that close or open triangles, until classes of nodes have the counts that they should."""

from typing import NamedTuple

import numpy as np

from tgpa_backends.kernels.jit import lean
from tgpa_backends.kernels.random import below
from tgpa_backends.kernels.wiring import (
    Groups,
    Search,
    Wiring,
    clashes,
    partner,
    trade_if_whole,
)
from tgpa_backends.runtime.arrays import Floats, Ints, Nodes, Words

# Where a ledger keeps its sums for the whole graph.
REPEATS, PRODUCTS, TRIANGLES, LOCAL = -4, -3, -2, -1
_WALKS = 3  # in a near-clique most walks of two steps end at a neighbour
_PLANTING_TRIES = 4


class Ledger(NamedTuple):
    """Sums less their targets, and what the square of each such gap costs.

    For k classes there are k sums of triangles, k of the logs of neighbours' degrees, and then the
    whole graph's: the real edges that it can be expected to repeat, the products of linked degrees,
    triangles and local clustering. Too few repeats cost nothing.
    """

    gaps: Floats
    costs: Floats
    of_node: Nodes  # its class
    degree: Floats
    log_degree: Floats
    per_triangle: Floats  # what one adds to the node's local clustering
    band: Nodes  # its row and column of `density`
    density: Floats  # the chance that a pair of nodes from two bands is a real edge


@lean
def _any_half(w: Wiring, node: int, state: Words) -> int:
    return int(w.starts[node] + below(state, w.starts[node + 1] - w.starts[node]))


@lean
def _mark(starts: Nodes, other: Nodes, node: int, marks: Nodes) -> None:
    """Stale marks would need clearing, so each marking has a number, kept in the last entry."""
    marks[-1] += 1
    stamp = marks[-1]
    for half in range(np.uint32(starts[node]), np.uint32(starts[node + 1])):
        marks[np.uint32(other[half])] = stamp


@lean
def _marked(starts: Nodes, other: Nodes, node: int, marks: Nodes, found: Nodes, size: int) -> int:
    """Append the marked neighbours of `node` to ``found[:size]``, and return the new size."""
    stamp = marks[-1]
    for half in range(np.uint32(starts[node]), np.uint32(starts[node + 1])):
        found[np.uint32(size)] = other[half]
        size += marks[np.uint32(other[half])] == stamp
    return size


@lean
def _book(gaps: Floats, costs: Floats, entry: int, amount: float) -> float:
    """Change one sum, and return the change in cost."""
    gaps[entry] += amount
    return float(costs[entry] * amount * (2 * gaps[entry] - amount))


@lean
def _settle(
    ledger: Ledger,
    ends: tuple[int, int, int, int],
    lost: Nodes,
    won: Nodes,
    firsts: tuple[int, int],
    sign: int,
) -> float:
    """Book the change of u-a and v-b into u-v and a-b or, with `sign` -1, take it back.

    `lost` and `won` are the third corners of triangles. So many `firsts` of each are those of the
    edge at u, and the rest those of the edge at b.
    """
    gaps, costs, of_node, degree, log_degree, per_triangle, band, density = ledger
    (u, a, v, b), (lost_ua, won_uv) = ends, firsts
    lost_vb, won_ab = len(lost) - lost_ua, len(won) - won_uv
    change = local = 0.0
    for corners, amount in (lost, -sign), (won, sign):
        for node in corners:
            change += _book(gaps, costs, of_node[node], amount)
            local += amount * per_triangle[node]
    classes = (len(gaps) + REPEATS) // 2
    for node, old, new, triangles in (
        (u, a, v, won_uv - lost_ua),
        (a, u, b, won_ab - lost_ua),
        (v, b, u, won_uv - lost_vb),
        (b, v, a, won_ab - lost_vb),
    ):
        change += _book(gaps, costs, of_node[node], sign * triangles)
        shift = sign * (log_degree[new] - log_degree[old])
        change += _book(gaps, costs, classes + of_node[node], shift)
        local += sign * triangles * per_triangle[node]
    repeats = density[band[u], band[v]] + density[band[a], band[b]]
    repeats -= density[band[u], band[a]] + density[band[v], band[b]]
    excess = max(gaps[REPEATS], 0.0)
    gaps[REPEATS] += sign * repeats
    change += costs[REPEATS] * (max(gaps[REPEATS], 0.0) ** 2 - excess**2)
    products = (degree[u] - degree[b]) * (degree[v] - degree[a])
    change += _book(gaps, costs, PRODUCTS, 2 * sign * products)
    change += _book(gaps, costs, TRIANGLES, 3 * sign * (len(won) - len(lost)))
    return float(change + _book(gaps, costs, LOCAL, local))


@lean
def _may_trade(w: Wiring, groups: Groups, community: Nodes, one: int, two: int) -> bool:
    """Whether it would leave the graph simple, with as many edges between any two communities."""
    u, a, b, v = w.owner[one], w.other[one], w.owner[two], w.other[two]
    if community[a] != community[v] and community[b] != community[u]:
        return False
    if len(w.row) and groups.of_half[one] != groups.of_half[two]:
        return False  # an edge with repeats must meet its like
    return not (clashes(w, u, v) or clashes(w, a, b))


@lean
def count_support(w: Wiring, support: Nodes, room: Nodes) -> None:
    """Fill in each half-edge's `support`: the number of triangles that its edge is in."""
    starts, other, marks, found = w.starts, w.other, room[0], room[1]
    marks[:] = 0
    for u in range(w.n):
        _mark(starts, other, u, marks)
        for half in range(starts[u], starts[u + 1]):
            v = other[half]
            if starts[v + 1] - starts[v] <= starts[u + 1] - starts[u]:  # search the shorter list
                support[half] = support[w.mate[half]] = _marked(starts, other, v, marks, found, 0)


@lean
def _add_support(
    w: Wiring, support: Nodes, ends: tuple[int, int], corners: Nodes, amount: int, marks: Nodes
) -> None:
    """Add to the support of the edges from both `ends` to each of the `corners`."""
    if not len(corners):
        return
    marks[-1] += 1
    stamp = marks[-1]
    for corner in corners:
        marks[corner] = stamp
    for node in ends:
        for half in range(np.uint32(w.starts[node]), np.uint32(w.starts[node + 1])):
            if marks[np.uint32(w.other[half])] == stamp:
                support[half] += amount
                support[w.mate[half]] += amount


@lean
def _weak_half(w: Wiring, support: Nodes, node: int, choices: int, state: Words) -> int:
    """Of so many of the node's half-edges, drawn at random, the one in the fewest triangles."""
    weakest = _any_half(w, node, state)
    for _ in range(choices - 1):
        if not support[weakest]:
            break
        half = _any_half(w, node, state)
        if support[half] < support[weakest]:
            weakest = half
    return weakest


@lean
def _two_steps_on(w: Wiring, node: int, state: Words) -> int:
    """The end of a walk of two steps: if a few walks find one, a node that is not a neighbour."""
    for _ in range(_WALKS):
        via = w.other[_any_half(w, node, state)]
        end = w.other[_any_half(w, via, state)]
        if not clashes(w, node, end):
            break
    return int(end)


@lean
def close_triangles(
    w: Wiring,
    groups: Groups,
    search: Search,
    ledger: Ledger,
    community: Nodes,
    visits: Nodes,
    support: Nodes,
    choices: int,
    room: Nodes,
    state: Words,
) -> None:
    """At each node of `visits`, try one trade, and keep it unless it adds to the cost.

    A node short of triangles links to a node two steps away, as in TGPA, and each gives up the edge
    with the least `support` of so many `choices`. `room` is three rows of 2n + 1 to work in.
    """
    starts, other = w.starts, w.other
    marks, lost, won = room[0], room[1], room[2]
    marks[:] = 0
    for u in visits:
        if ledger.gaps[ledger.of_node[u]] < 0 or (ledger.gaps[LOCAL] < 0 and below(state, 2)):
            one = _weak_half(w, support, u, choices, state)
            two = w.mate[_weak_half(w, support, _two_steps_on(w, u, state), choices, state)]
        else:
            one = _any_half(w, u, state)
            two = partner(w, groups, one, state)
        if not _may_trade(w, groups, community, one, two):
            continue
        a, b, v = other[one], w.owner[two], other[two]
        _mark(starts, other, u, marks)
        lost_ua = _marked(starts, other, a, marks, lost, 0)
        marks[a] = marks[b] = 0  # the edges that would close those triangles are given up
        won_uv = _marked(starts, other, v, marks, won, 0)
        _mark(starts, other, b, marks)
        all_lost = _marked(starts, other, v, marks, lost, lost_ua)
        marks[u] = marks[v] = 0
        all_won = _marked(starts, other, a, marks, won, won_uv)
        ends, firsts = (u, a, v, b), (lost_ua, won_uv)
        change = _settle(ledger, ends, lost[:all_lost], won[:all_won], firsts, 1)
        if change <= 1e-12 and trade_if_whole(w, one, two, search):
            _add_support(w, support, (u, a), lost[:lost_ua], -1, marks)
            _add_support(w, support, (v, b), lost[lost_ua:all_lost], -1, marks)
            _add_support(w, support, (u, v), won[:won_uv], 1, marks)
            _add_support(w, support, (a, b), won[won_uv:all_won], 1, marks)
            support[one] = support[w.mate[one]] = won_uv
            support[two] = support[w.mate[two]] = all_won - won_uv
        else:
            _settle(ledger, ends, lost[:all_lost], won[:all_won], firsts, -1)


@lean
def _outward_half(w: Wiring, clique: Nodes, node: int, state: Words) -> int:
    """One of the node's half-edges that leads out of its clique, or -1 if none does."""
    first, degree = w.starts[node], w.starts[node + 1] - w.starts[node]
    turn = below(state, degree)
    for step in range(degree):
        half = first + (turn + step) % degree
        if clique[w.other[half]] != clique[node]:
            return int(half)
    return -1


@lean
def number_cliques(members: Nodes, size: Ints, place: Nodes, clique: Nodes) -> None:
    """Cut `members` into runs in one `place`, each no longer than its last node's `size`.

    A node's `clique` is the position at which its run starts.
    """
    first = 0
    for position, node in enumerate(members):
        if place[node] != place[members[first]] or position - first >= size[node]:
            first = position
        clique[node] = first


@lean
def plant_cliques(
    w: Wiring,
    groups: Groups,
    search: Search,
    community: Nodes,
    members: Nodes,
    clique: Nodes,
    state: Words,
) -> None:
    """Link each of the `members` to the earlier ones of its clique, where a trade allows it."""
    for position, u in enumerate(members):
        for v in members[clique[u] : position]:
            for _ in range(_PLANTING_TRIES):
                one, at_v = _outward_half(w, clique, u, state), _outward_half(w, clique, v, state)
                if one < 0 or at_v < 0:
                    break
                two = w.mate[at_v]
                allowed = _may_trade(w, groups, community, one, two)
                if allowed and trade_if_whole(w, one, two, search):
                    break
