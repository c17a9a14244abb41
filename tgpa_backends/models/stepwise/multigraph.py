"""The growing multigraph, as the library holds it and as the process needs to see it."""

from __future__ import annotations

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Callable

from tgpa_backends import kernels
from tgpa_backends.core.protocol.growth import Insert
from tgpa_backends.core.protocol.sampling import Lookup
from tgpa_backends.runtime.arrays import Ints

Pair = tuple[int, int]

_LONG_LIST = 32
_BATCHES_A_DOUBLING = 16


class Multigraph:
    """Degrees, sorted neighbour lists and insertions, each in about constant time.

    Growth runs on the multigraph. So if the library's graph is to stay `simple`, the loops and
    repeats that it is spared are kept here.
    """

    def __init__(self, degrees: Ints, lookup: Lookup, insert: Insert, simple: bool) -> None:
        self._lookup, self._insert, self._simple = lookup, insert, simple
        self._degrees, self._total = kernels.tally.tally_of(degrees), int(degrees.sum())
        self._spared: defaultdict[int, list[int]] = defaultdict(list)
        self._long_lists: dict[int, list[int]] = {}

    def by_degree(self, uniform: float) -> int:
        return kernels.tally.find(self._degrees, int(uniform * self._total))

    def neighbors(self, u: int) -> list[int]:
        """A hub's list is read once and then kept up, or each step would cost the hub's degree."""
        if u in self._long_lists:
            return self._long_lists[u]
        found = sorted(self._lookup(u) + self._spared.get(u, []))
        if len(found) > _LONG_LIST:
            self._long_lists[u] = found
        return found

    def add(self, u: int, v: int) -> None:
        is_spared = self._simple and (u == v or self._links(u, v))
        if not is_spared:
            self._insert(u, v)
        for near, far in (u, v), (v, u):
            kernels.tally.add(self._degrees, near, 1)
            if near in self._long_lists:
                insort(self._long_lists[near], far)
            elif is_spared:
                self._spared[near].append(far)
        self._total += 2

    def _links(self, u: int, v: int) -> bool:
        found = self.neighbors(u)
        place = bisect_left(found, v)
        return place < len(found) and found[place] == v


class Batches:
    """A lookup and an insertion for a library whose every insertion costs the whole graph's size.

    Edges wait until they are a fixed share of the graph, which keeps the total time linear.
    """

    def __init__(self, size: int, lookup: Lookup, extend: Callable[[list[Pair]], None]) -> None:
        self._size, self._lookup, self._extend = size, lookup, extend
        self._waiting: list[Pair] = []
        self._waiting_at: defaultdict[int, list[int]] = defaultdict(list)

    def lookup(self, u: int) -> list[int]:
        return self._lookup(u) + self._waiting_at.get(u, [])

    def insert(self, u: int, v: int) -> None:
        self._waiting.append((u, v))
        self._waiting_at[u].append(v)
        self._waiting_at[v].append(u)
        if _BATCHES_A_DOUBLING * len(self._waiting) >= self._size:
            self.flush()

    def flush(self) -> None:
        if self._waiting:
            self._extend(self._waiting)
        self._size += len(self._waiting)
        self._waiting = []
        self._waiting_at.clear()
