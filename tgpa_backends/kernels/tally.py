"""Counts that change, from which a place is drawn in proportion to its count (Fenwick 1994).

Entry i of a tally holds the sum of the ``i & -i`` counts that end at place i - 1.
"""

import numpy as np

from tgpa_backends.kernels.jit import kernel
from tgpa_backends.runtime.arrays import Ints


def tally_of(counts: Ints) -> Ints:
    running, entries = np.append(0, np.cumsum(counts)), np.arange(len(counts) + 1)
    return np.asarray(running - running[entries - (entries & -entries)], np.int64)


@kernel
def add(tally: Ints, place: int, amount: int) -> None:
    entry = place + 1
    while entry < len(tally):
        tally[entry] += amount
        entry += entry & -entry


@kernel
def find(tally: Ints, unit: int) -> int:
    """The place that holds this `unit`, when the counts are laid end to end from unit 0."""
    place, stride = 0, 1
    while 2 * stride < len(tally):
        stride *= 2
    while stride:
        if place + stride < len(tally) and tally[place + stride] <= unit:
            place += stride
            unit -= tally[place]
        stride //= 2
    return place
