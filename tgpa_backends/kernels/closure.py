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
    stays_whole,
    trade,
)
from tgpa_backends.runtime.arrays import Floats, Nodes, Words


class Ledger(NamedTuple):
    """Sums less their targets, and what the square of each such gap costs.

    For k classes there are k sums of triangles, k of the logs of neighbours' degrees, and then the
    whole graph's products of linked degrees, triangles and local clustering.
    """

    gaps: Floats
    costs: Floats
    of_node: Nodes  # its class
    degree: Floats
    log_degree: Floats
    per_triangle: Floats  # what one adds to the node's local clustering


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
    gaps, costs, of_node, degree, log_degree, per_triangle = ledger
    (u, a, v, b), (lost_ua, won_uv) = ends, firsts
    lost_vb, won_ab = len(lost) - lost_ua, len(won) - won_uv
    change = local = 0.0
    for corners, amount in (lost, -sign), (won, sign):
        for node in corners:
            change += _book(gaps, costs, of_node[node], amount)
            local += amount * per_triangle[node]
    classes = (len(gaps) - 3) // 2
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
    products = (degree[u] - degree[b]) * (degree[v] - degree[a])
    change += _book(gaps, costs, 2 * classes, 2 * sign * products)
    change += _book(gaps, costs, 2 * classes + 1, 3 * sign * (len(won) - len(lost)))
    return change + _book(gaps, costs, 2 * classes + 2, local)


@lean
def close_triangles(
    w: Wiring,
    groups: Groups,
    search: Search,
    ledger: Ledger,
    community: Nodes,
    visits: Nodes,
    room: Nodes,
    state: Words,
) -> None:
    """At each node of `visits`, try one trade, and keep it unless it adds to the cost.

    A node short of triangles links to a node two steps away, as in TGPA. Trades keep the number of
    edges between any two communities. `room` is three rows of 2n + 1 to work in.
    """
    starts, other = w.starts, w.other
    marks, lost, won = room[0], room[1], room[2]
    marks[:] = 0
    for u in visits:
        one = _any_half(w, u, state)
        if ledger.gaps[ledger.of_node[u]] < 0 or (ledger.gaps[-1] < 0 and below(state, 2)):
            via = other[_any_half(w, u, state)]
            two = w.mate[_any_half(w, other[_any_half(w, via, state)], state)]
        else:
            two = partner(w, groups, one, state)
        a, b, v = other[one], w.owner[two], other[two]
        if community[a] != community[v] and community[b] != community[u]:
            continue
        if len(w.row) and groups.of_half[one] != groups.of_half[two]:
            continue  # an edge with repeats must meet its like
        if clashes(w, u, v) or clashes(w, a, b):
            continue
        _mark(starts, other, u, marks)
        lost_ua = _marked(starts, other, a, marks, lost, 0)
        marks[a] = marks[b] = 0  # the edges that would close those triangles are given up
        won_uv = _marked(starts, other, v, marks, won, 0)
        _mark(starts, other, b, marks)
        all_lost = _marked(starts, other, v, marks, lost, lost_ua)
        marks[u] = marks[v] = 0
        all_won = _marked(starts, other, a, marks, won, won_uv)
        ends, firsts = (u, a, v, b), (lost_ua, won_uv)
        if _settle(ledger, ends, lost[:all_lost], won[:all_won], firsts, 1) <= 1e-12:
            trade(w, one, two)
            if stays_whole(w, one, two, search):
                continue
            trade(w, one, two)
        _settle(ledger, ends, lost[:all_lost], won[:all_won], firsts, -1)
