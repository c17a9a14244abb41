"""The edges of any range of a graph's steps.

An edge that a node arrives with is the only one of its pair so far. So only the edges between old
nodes, which wedges add, can repeat one from another part.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from tgpa_backends.kernels import shards
from tgpa_backends.models.shards.census import census_of, turns_of
from tgpa_backends.models.shards.recipe import Recipe
from tgpa_backends.runtime.arrays import Ints

_TURNS_AT_ONCE = 2**14  # their slots stay in the cache


class Part:
    """One of `count` equal ranges of the steps. Its edges come in batches of rows of two."""

    def __init__(self, recipe: Recipe, number: int, count: int) -> None:
        self.recipe, self.rules, self.census = recipe, recipe.rules(), census_of(recipe)
        turns = turns_of(self.census)
        self.first, self.stop = turns * number // count, turns * (number + 1) // count
        self.has_first_graph = number == 0

    def own_edges(self) -> Iterator[Ints]:
        """For a multigraph, all of them in order. For a simple graph, those of the new nodes."""
        simple = self.recipe.simple
        if self.has_first_graph:
            clique = self.rules.first_slots.reshape(-1, 2)
            yield clique[:, ::-1] if simple else clique
        for first, stop in self._batches():
            edges = self._numbered(self._births(first, stop, True, not simple), first, stop)
            yield shards.tidy_new_edges(edges) if simple else edges

    def wedge_edges(self) -> Ints:
        """The distinct edges that these steps add between old nodes, with the later node first."""
        found = [np.empty((0, 2), np.int64)]
        for first, stop in self._batches():
            births = self._births(first, stop, False, True)
            if self.recipe.model.triangles and not self.recipe.model.closes_wedges:
                births = births[::2]  # a wedge's second edge is a copy of an old one
            earlier, later = np.minimum(*births.T), np.maximum(*births.T)
            pairs = np.column_stack([later, earlier])[earlier != later]
            is_new = ~shards.came_with_a_birth(self.rules, self.census, pairs)
            found.append(self._numbered(pairs[is_new], first, stop))
        return distinct(np.concatenate(found))

    def _batches(self) -> Iterator[tuple[int, int]]:
        for first in range(self.first, self.stop, _TURNS_AT_ONCE):
            yield first, min(first + _TURNS_AT_ONCE, self.stop)

    def _births(self, first: int, stop: int, of_new_nodes: bool, of_wedges: bool) -> Ints:
        slots = shards.slots_of(self.rules, self.census, first, stop, of_new_nodes, of_wedges)
        shards.trace(self.rules, self.census, slots)
        return slots.reshape(-1, 2)

    def _numbered(self, births: Ints, first: int, stop: int) -> Ints:
        shards.number(self.rules, self.census, births.reshape(-1), first, stop)
        return births


def distinct(edges: Ints) -> Ints:
    """It reuses the array."""
    return edges[: shards.drop_repeats(edges)]
