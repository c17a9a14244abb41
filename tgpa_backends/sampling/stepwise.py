"""The samplers followed to the letter, on the neighbour lists that a library serves.

This shares no code with the kernels, which is what makes it their yardstick. Every list is sorted
before our own stream chooses from it, so one seed gives one sample on every library.
"""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import cycle, islice

import numpy as np

from tgpa_backends.core.protocol.sampling import Lookup
from tgpa_backends.sampling.rules import PATIENCE, Choice, Rules


@dataclass
class Walker:
    at: int
    home: int
    previous: int | None = None


class Crawler:
    """Each sampler is a method that yields the nodes that it visits, for as long as it is asked."""

    def __init__(self, n: int, lookup: Lookup, rules: Rules, rng: np.random.Generator) -> None:
        self.n, self.rules, self.rng = n, rules, rng
        self.neighbors = cache(lambda u: sorted(set(lookup(u)) - {u}))
        self.visits: Counter[int] = Counter(rules.starts)  # in the order of first visits
        self.edges: list[tuple[int, int]] = []

    def run(self, method: str, size: int) -> Choice:
        visited = getattr(self, method)()
        while len(self.visits) < size:
            self.visits[next(visited)] += 1
        if method not in ("random_edge", "induced_edge"):
            return Choice(
                np.fromiter(self.visits, np.int32), np.fromiter(self.visits.values(), np.int64)
            )
        self.visits.update(self.edges[-1] if self.edges else ())  # an edge brings both its ends
        pairs = np.array(self.edges, np.int32).reshape(-1, 2) if method == "random_edge" else None
        return Choice(np.fromiter(self.visits, np.int32), pairs=pairs)

    def shuffled_neighbors(self, u: int) -> list[int]:
        found = list(self.neighbors(u))
        self.rng.shuffle(found)
        return found

    def random_node(self) -> Iterator[int]:
        return (u for u in self.rng.permutation(self.n).tolist() if u not in self.visits)

    def degree_node(self) -> Iterator[int]:
        """A race in which each node arrives at a rate equal to its degree."""
        degrees = np.array([len(self.neighbors(u)) for u in range(self.n)])
        linked = np.flatnonzero(degrees)
        yield from linked[np.argsort(self.rng.exponential(1 / degrees[linked]))].tolist()
        yield from self.random_node()

    def random_edge(self) -> Iterator[int]:
        edges = [(u, v) for u in range(self.n) for v in self.shuffled_neighbors(u) if u < v]
        self.rng.shuffle(edges)
        for edge in edges:
            self.edges.append(edge)
            yield from edge
        yield from self.random_node()

    induced_edge = random_edge

    def forest_fire(self) -> Iterator[int]:
        return self._spread(self.rules.burn, self.n)

    def breadth_first(self) -> Iterator[int]:
        return self._spread(1, self.n)

    def snowball(self) -> Iterator[int]:
        return self._spread(1, min(self.rules.referrals, self.n))

    def _spread(self, chance: float, most: int) -> Iterator[int]:
        queue, sparks = deque(self.rules.starts), self.random_node()
        while True:
            if queue:
                unseen = (
                    v for v in self.shuffled_neighbors(queue.popleft()) if v not in self.visits
                )
                caught = islice((v for v in unseen if self.rng.random() < chance), most)
            else:
                caught = islice(sparks, 1)
            for v in caught:
                yield v
                queue.append(v)

    def depth_first(self) -> Iterator[int]:
        path = [self.random_node()]
        path += [iter(self.shuffled_neighbors(u)) for u in reversed(self.rules.starts)]
        while path:
            v = next((v for v in path[-1] if v not in self.visits), None)
            if v is None:
                path.pop()
            else:
                yield v
                path.append(iter(self.shuffled_neighbors(v)))

    def random_walk(self) -> Iterator[int]:
        return self._walk("random_walk")

    def metropolis(self) -> Iterator[int]:
        return self._walk("metropolis")

    def restart_walk(self) -> Iterator[int]:
        return self._walk("restart_walk")

    def non_backtracking(self) -> Iterator[int]:
        return self._walk("non_backtracking")

    def frontier(self) -> Iterator[int]:
        return self._walk("frontier")

    def _walk(self, method: str) -> Iterator[int]:
        jumps = self.random_node()
        if not self.visits:
            yield from islice(jumps, min(self.rules.walkers, self.n) if method == "frontier" else 1)
        walkers, idle = [Walker(u, u) for u in self.visits], 0
        for walker in self._by_degree(walkers) if method == "frontier" else cycle(walkers):
            v = self._step(method, walker) if idle < PATIENCE else None
            if v is None:
                v = walker.home = next(jumps)
            walker.previous, walker.at = walker.at, v
            idle = idle + 1 if v in self.visits else 0
            yield v

    def _by_degree(self, walkers: list[Walker]) -> Iterator[Walker]:
        degrees = np.array([len(self.neighbors(walker.at)) for walker in walkers])
        index = -1
        while True:
            running_total = degrees.cumsum()
            if running_total[-1]:
                index = int(running_total.searchsorted(self._below(running_total[-1]), "right"))
            else:
                index = (index + 1) % len(walkers)
            yield walkers[index]
            degrees[index] = len(self.neighbors(walkers[index].at))

    def _step(self, method: str, walker: Walker) -> int | None:
        """The walker's next node, or None if it has nowhere to go."""
        options = self.neighbors(walker.at)
        restart = self.rules.restart if method == "restart_walk" else 0
        if not options:
            return walker.home if restart and walker.at != walker.home else None
        if restart and self.rng.random() < restart:
            return walker.home
        v = options[self._below(len(options))]
        while method == "non_backtracking" and v == walker.previous and len(options) > 1:
            v = options[self._below(len(options))]
        if method == "metropolis" and self.rng.random() * len(self.neighbors(v)) >= len(options):
            return walker.at
        return v

    def _below(self, bound: int) -> int:
        return int(self.rng.random() * bound)
