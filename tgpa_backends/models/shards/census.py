"""The table of node counts from which a node's number follows, and where the process ends."""

from __future__ import annotations

import math
import threading
from collections.abc import Iterator

import numpy as np

from tgpa_backends.kernels import shards
from tgpa_backends.kernels.shards import STEPS_A_STRETCH, Census, Rules
from tgpa_backends.models.shards.recipe import Recipe
from tgpa_backends.runtime.arrays import Ints
from tgpa_backends.runtime.errors import InputError
from tgpa_backends.runtime.forking import hold_across_fork
from tgpa_backends.runtime.threads import run_tasks

MOST_BYTES = 640_000_000
_LEAST_BLOCK_BITS = 4
_STRETCHES_A_TASK = 1024

_lock = threading.Lock()
_latest: dict[Recipe, Census] = {}
hold_across_fork(_lock.acquire, _lock.release)


def census_of(recipe: Recipe) -> Census:
    """Each process makes its own, once: that is quicker than sending it, and takes less memory."""
    with _lock:
        if recipe not in _latest:
            _latest.clear()
            _latest[recipe] = _count(recipe)
        return _latest[recipe]


def forget() -> None:
    _latest.clear()


def turns_of(census: Census) -> int:
    return census.regular + len(census.last_steps)


def _count(recipe: Recipe) -> Census:
    rules, last_step = recipe.rules(), math.inf if recipe.steps is None else recipe.steps
    goal = math.inf if recipe.n is None else recipe.n
    # The steps that n takes have a relative spread of about its inverse root.
    steps = recipe.expected_steps * (1 + 12 / math.sqrt(max(goal, 1))) + STEPS_A_STRETCH
    while True:
        census = _table(rules, int(min(steps, last_step)))
        if census.stretches[-1] >= goal or steps >= last_step:
            break
        steps *= 2
    # Go on step by step from the last stretch that cannot have met the goal.
    stretch = max(int(np.count_nonzero(census.stretches < goal)) - 1, 0)
    stretch = int(min(stretch * STEPS_A_STRETCH, last_step)) // STEPS_A_STRETCH
    regular, last_steps, nodes = _ending(
        rules, stretch, int(census.stretches[stretch]), goal, last_step
    )
    if recipe.n is not None and nodes < recipe.n:
        raise InputError(
            f"{recipe.steps:,} steps grow only {nodes:,} of {recipe.n:,} nodes; allow more "
            "steps, or give steps alone to keep whatever they grow"
        )
    return census._replace(regular=regular, last_steps=last_steps, nodes=nodes)


def _table(rules: Rules, steps: int) -> Census:
    stretches, block_bits = steps // STEPS_A_STRETCH + 1, _LEAST_BLOCK_BITS
    while 2 * (steps >> block_bits) > MOST_BYTES:
        block_bits += 1
    blocks = np.empty(stretches * STEPS_A_STRETCH >> block_bits, np.uint16)

    def count(first: int) -> Ints:
        stop = min(first + _STRETCHES_A_TASK, stretches)
        return shards.count_stretches(rules, first, stop, block_bits, blocks)

    totals = run_tasks(count, range(0, stretches, _STRETCHES_A_TASK), "Counting the nodes")
    before = np.cumsum(np.concatenate([[rules.first_nodes], *totals]))
    return Census(before, blocks, block_bits, 0, np.empty(0, np.int64), 0)


def _ending(
    rules: Rules, stretch: int, nodes: int, goal: float, last_step: float
) -> tuple[int, Ints, int]:
    """The number of steps before one is skipped, the steps that count after it, and the nodes."""
    step, first_skipped, last_steps = stretch * STEPS_A_STRETCH, None, []
    arrivals = _arrivals(rules, step)
    while nodes < goal and step < last_step:
        born = next(arrivals)
        if nodes + born > goal:
            first_skipped = step if first_skipped is None else first_skipped
        else:
            nodes += born
            if first_skipped is not None:
                last_steps.append(step)
        step += 1
    return step if first_skipped is None else first_skipped, np.array(last_steps, np.int64), nodes


def _arrivals(rules: Rules, step: int) -> Iterator[int]:
    born = np.empty(STEPS_A_STRETCH, np.uint8)
    while True:
        shards.fill_born(rules, step, born)
        yield from born.tolist()
        step += len(born)
