"""Any slot of a TGPA or GPA graph at constant rates, without those before it.

A step fills a fixed number of slots, and its three draws follow from the seed and its number. So a
slot is found by redrawing its step, and following the slot that it copied back to a node's birth
(Sanders and Schulz 2016). See `growth.events` for the process itself.

A *turn* is a step that fills slots: all do, until a component no longer fits under n. A *birth*
names a node before its number is known: a first node by that number, and any other by
``first_nodes + 4 * turn + place in its component``. Births are in the order of the nodes.
"""

from typing import Any, NamedTuple

import numpy as np

from tgpa_backends.kernels.jit import kernel, lean, prefetch
from tgpa_backends.kernels.random import UNIT, bits_at
from tgpa_backends.runtime.arrays import Ints, Mask

STEPS_A_STRETCH = 2**14  # so that the nodes born in one can be counted in 16 bits
_SLOTS_AT_ONCE = 1024
_AHEAD = 16


class Rules(NamedTuple):
    """A step's first draw makes it a node event under `node_below`, a wedge under `wedge_below`."""

    seed: np.uint64
    node_below: int
    wedge_below: int
    triangles: int
    close_wedges: int
    first_nodes: int
    first_slots: Ints


class Census(NamedTuple):
    """The nodes before each stretch, and from there before each block of ``2**block_bits`` steps.

    The turns past the `regular` ones, which are the steps of their own number, take `last_steps`.
    """

    stretches: Ints
    blocks: Any
    block_bits: int
    regular: int
    last_steps: Ints
    nodes: int


@lean
def _toss(seed: np.uint64, step: int) -> int:
    return bits_at(seed, 3 * step + 1)


@lean
def _step_of(regular: int, last_steps: Ints, turn: int) -> int:
    return turn if turn < regular else int(last_steps[turn - regular])


@lean
def _born_at(rules: Rules, step: int) -> int:
    toss = _toss(rules.seed, step)
    return (toss < rules.node_below) + (toss >= rules.wedge_below) * (2 + rules.triangles)


@lean
def fill_born(rules: Rules, first_step: int, born: Any) -> None:
    """How many nodes each of these steps brings, if it is not skipped."""
    for place in range(len(born)):
        born[place] = _born_at(rules, first_step + place)


@kernel
def count_stretches(rules: Rules, first: int, stop: int, block_bits: int, blocks: Any) -> Ints:
    """Fill in these stretches' `blocks`, and return the nodes that are born in each."""
    totals, born = np.empty(stop - first, np.int64), np.empty(STEPS_A_STRETCH, np.uint8)
    width, count = 1 << block_bits, STEPS_A_STRETCH >> block_bits
    for stretch in range(first, stop):
        fill_born(rules, stretch * STEPS_A_STRETCH, born)
        total = 0
        for block in range(count):
            blocks[stretch * count + block] = total
            for place in range(np.uint64(block * width), np.uint64((block + 1) * width)):
                total += born[place]
        totals[stretch - first] = total
    return totals


@lean
def _nodes_before(rules: Rules, stretches: Ints, blocks: Any, block_bits: int, step: int) -> int:
    """The whole block is recounted under a mask, which vectorises and has no branch to miss."""
    block = step >> block_bits
    nodes = stretches[np.uint64(step // STEPS_A_STRETCH)] + blocks[np.uint64(block)]
    for other in range(block << block_bits, (block + 1) << block_bits):
        nodes += _born_at(rules, other) * (other < step)
    return int(nodes)


@lean
def _source_of(rules: Rules, slot: int, step: int) -> int:
    """The earlier slot that `slot` copied or, as a negative ``~birth``, the node born in it."""
    shift, first = 1 + rules.triangles, len(rules.first_slots)
    turn, place = (slot - first) >> shift, (slot - first) & ((1 << shift) - 1)
    toss = _toss(rules.seed, step)
    is_node, is_component = toss < rules.node_below, toss >= rules.wedge_below
    # A node event fills (new, h, new, h ^ 1), and a wedge (h, h2, h or h2, h ^ 1).
    takes_second = (not is_node) & ((place == 1) | ((place == 2) & (rules.close_wedges == 1)))
    uniform = bits_at(rules.seed, 3 * step + 2 + takes_second) * UNIT
    copied = int(uniform * (slot - place)) ^ (place == 3)
    birth = rules.first_nodes + 4 * turn + is_component * ((place + 1) >> 1)
    return ~birth if is_component | (is_node & (place & 1 == 0)) else copied


@kernel
def trace(rules: Rules, census: Census, slots: Ints) -> None:
    """Replace each of `slots` by the birth of its node.

    All chains of a batch go back one link at a time, so that the work vectorises.
    """
    shift, first = 1 + rules.triangles, len(rules.first_slots)
    at, steps = np.empty(_SLOTS_AT_ONCE, np.int64), np.empty(_SLOTS_AT_ONCE, np.int64)
    places = np.empty(_SLOTS_AT_ONCE, np.uint64)
    for batch in range(0, len(slots), _SLOTS_AT_ONCE):
        count = min(_SLOTS_AT_ONCE, len(slots) - batch)
        for chain in range(count):
            at[chain], places[chain] = slots[batch + chain], batch + chain
        while count:
            going = np.uint64(0)
            for chain in range(count):
                slot, place = at[chain], places[chain]
                if np.uint64(slot) < np.uint64(first):
                    slot = ~rules.first_slots[slot]
                slots[place], at[going], places[going] = ~slot, slot, place
                steps[going] = _step_of(census.regular, census.last_steps, (slot - first) >> shift)
                going += np.uint64(slot >= 0)
            count = int(going)
            for chain in range(count):
                at[chain] = _source_of(rules, at[chain], steps[chain])


@kernel
def number(rules: Rules, census: Census, births: Ints, first_turn: int, stop_turn: int) -> None:
    """Replace each of `births` by its node's number. Those of these turns are the commonest."""
    stretches, blocks, block_bits, regular, last_steps, nodes = census
    first_turn = min(first_turn, regular)
    recent = np.empty(max(min(stop_turn, regular) - first_turn, 0) + 1, np.int64)
    fill_born(rules, first_turn, recent[1:])
    recent[0] = _nodes_before(rules, stretches, blocks, block_bits, first_turn)
    for place in range(1, len(recent)):
        recent[place] += recent[place - 1]
    for place in range(len(births)):
        coming = (births[min(place + _AHEAD, len(births) - 1)] - rules.first_nodes) >> 2
        prefetch(blocks, coming >> block_bits)
        prefetch(stretches, coming // STEPS_A_STRETCH)
        since_first = births[place] - rules.first_nodes
        turn, in_component = since_first >> 2, since_first & 3
        if turn >= regular:  # at most two nodes are born that late, and one ends the process
            births[place] = nodes - 1 if turn == regular + len(last_steps) - 1 else nodes - 2
        elif turn >= first_turn:
            births[place] = recent[np.uint64(turn - first_turn)] + in_component
        elif turn >= 0:
            births[place] = _nodes_before(rules, stretches, blocks, block_bits, turn) + in_component


@kernel
def slots_of(
    rules: Rules, census: Census, first: int, stop: int, births: bool, wedges: bool
) -> Ints:
    """The slots of those turns that give birth, or that are wedges, or both."""
    width = 2 + 2 * rules.triangles
    slots, size = np.empty(width * (stop - first + 1), np.int64), np.uint64(0)
    for turn in range(first, stop):
        for place in range(4):
            slots[size + np.uint64(place % width)] = (
                len(rules.first_slots) + width * turn + place % width
            )
        gives_birth = _born_at(rules, _step_of(census.regular, census.last_steps, turn)) > 0
        size += np.uint64(width * (births if gives_birth else wedges))
    return slots[:size]


@kernel
def came_with_a_birth(rules: Rules, census: Census, edges: Ints) -> Mask:
    """For pairs of births, the later one first: whether that node arrived with this edge."""
    width, first = 2 + 2 * rules.triangles, len(rules.first_slots)
    targets = np.zeros((len(edges), 2), np.int64)
    found = edges[:, 0] < rules.first_nodes  # they start as a clique
    by_node_event = np.zeros(len(edges), np.bool_)
    for row in np.flatnonzero(~found):
        turn, in_component = divmod(edges[row, 0] - rules.first_nodes, 4)
        if _born_at(rules, _step_of(census.regular, census.last_steps, turn)) == 1:
            by_node_event[row] = True
            targets[row, 0] = first + width * turn + 1
            targets[row, 1] = first + width * turn + width - 1
        else:
            found[row] = in_component > 0 and edges[row, 1] == edges[row, 0] - 1
    trace(rules, census, targets.reshape(-1))
    is_target = (targets[:, 0] == edges[:, 1]) | (targets[:, 1] == edges[:, 1])
    return np.asarray(found | (by_node_event & is_target))


@lean
def _hash(source: int, target: int) -> int:
    return bits_at(np.uint64(bits_at(np.uint64(source), 1)), target)


@kernel
def owners(edges: Ints, parts: int) -> Ints:
    """The part that each edge belongs to, which its repeats share."""
    found = np.empty(len(edges), np.int64)
    for row in range(len(edges)):
        found[row] = min(int(_hash(edges[row, 0], edges[row, 1]) * UNIT * parts), parts - 1)
    return found


@kernel
def drop_repeats(edges: Ints) -> int:
    """Move the first copy of each edge to the front, and return how many those are."""
    size = 2
    while size < 1.5 * len(edges):
        size *= 2
    rows, kept = np.full(size, -1, np.int32), 0
    for row in range(len(edges)):
        coming = min(row + _AHEAD, len(edges) - 1)
        prefetch(rows, _hash(edges[coming, 0], edges[coming, 1]) & (size - 1))
        source, target = edges[row, 0], edges[row, 1]
        cell = _hash(source, target) & (size - 1)
        while rows[cell] >= 0 and (
            edges[rows[cell], 0] != source or edges[rows[cell], 1] != target
        ):
            cell = (cell + 1) & (size - 1)
        if rows[cell] < 0:
            rows[cell], edges[kept, 0], edges[kept, 1] = kept, source, target
            kept += 1
    return kept


@kernel
def tidy_new_edges(edges: Ints) -> Ints:
    """Put the later node first, and drop the repeat that a node makes by joining a loop."""
    kept, previous = 0, (-1, -1)
    for row in range(len(edges)):
        edge = max(edges[row, 0], edges[row, 1]), min(edges[row, 0], edges[row, 1])
        edges[kept, 0], edges[kept, 1] = edge
        kept += edge != previous
        previous = edge
    return edges[:kept]
