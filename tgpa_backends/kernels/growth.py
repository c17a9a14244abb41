"""The paper's growth processes, on one flat array of half-edges.

Edge i fills ``slots[2 * i]`` and ``slots[2 * i + 1]``. So a uniform slot h holds a node drawn by
degree, and slot ``h ^ 1`` holds a uniform neighbour of it: one draw, and no neighbour lists.

Each growth kernel takes the graph so far as ``now = (nodes, filled slots, steps taken)``, runs
until one of the three reaches its value in `stop`, and returns them.
"""

from tgpa_backends.kernels.jit import helper, kernel, prefetch
from tgpa_backends.kernels.random import below, peek, skip, uniform
from tgpa_backends.runtime.arrays import Counts, Floats, Nodes, Words

_AHEAD = 16


@helper
def join(slots: Nodes, size: int, u: int, v: int) -> int:
    slots[size], slots[size + 1] = u, v
    return size + 2


@helper
def _add_component(slots: Nodes, size: int, first: int, triangles: bool) -> int:
    size = join(slots, size, first, first + 1)
    return join(slots, size, first + 1, first + 2) if triangles else size


@kernel
def events(
    slots: Nodes,
    now: Counts,
    stop: Counts,
    state: Words,
    p: Floats,
    r: Floats,
    triangles: bool,
    close_wedges: bool,
) -> Counts:
    """TGPA, or GPA without `triangles`. The rates are one a step, or one for all steps."""
    nodes, size, first_step = now
    step, component = first_step, 2 + triangles
    while nodes < stop[0] and size < stop[1] and step < stop[2]:
        at = min(step - first_step, len(p) - 1)
        # A step owns three draws, so a later step's slot is known and can be fetched early.
        prefetch(slots, int(peek(state, 3 * _AHEAD + 2) * (size + _AHEAD * (2 + 2 * triangles))))
        toss, h = peek(state, 1), int(peek(state, 2) * size)
        if toss < p[at]:
            size = join(slots, size, nodes, slots[h])
            if triangles:
                size = join(slots, size, nodes, slots[h ^ 1])
            nodes += 1
        elif toss < p[at] + r[at]:
            v1, w, v2 = slots[h], slots[h ^ 1], slots[int(peek(state, 3) * size)]
            size = join(slots, size, v1, v2)
            if triangles:
                size = join(slots, size, v2 if close_wedges else v1, w)
        elif nodes + component <= stop[0]:
            size = _add_component(slots, size, nodes, triangles)
            nodes += component
        skip(state, 3)
        step += 1
    return nodes, size, step


@kernel
def rounds(
    slots: Nodes,
    now: Counts,
    stop: Counts,
    state: Words,
    p: float,
    m: int,
    triangles: bool,
    last: int,
) -> Counts:
    """The contracted models, in whole rounds of `m` steps unless step `last` cuts one short."""
    nodes, size, step = now
    component, own_slots = 2 + triangles, 1 + triangles
    while nodes < stop[0] and size < stop[1] and step < stop[2]:
        super_node = -1
        for _ in range(min(m, last - step)):
            if uniform(state) >= p:
                if nodes + component <= stop[0]:
                    size = _add_component(slots, size, nodes, triangles)
                    nodes += component
            elif super_node >= 0 or nodes < stop[0]:
                if super_node < 0:
                    super_node = nodes
                    nodes += 1
                h = below(state, size + own_slots)
                u, w = (slots[h], slots[h ^ 1]) if h < size else (super_node, super_node)
                size = join(slots, size, super_node, u)
                if triangles:
                    size = join(slots, size, super_node, w)
            step += 1
    return nodes, size, step
