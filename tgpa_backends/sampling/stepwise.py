"""The paper's three samplers as literal crawls over a library's own neighbour lists."""

from collections import deque
from collections.abc import Iterator

import numpy as np

from tgpa_backends.core.prepared import Prepared
from tgpa_backends.runtime.arrays import Mask, Nodes
from tgpa_backends.runtime.errors import InputError, LimitError

PAPER_METHODS = ("forest_fire", "depth_first", "random_edge")
MAX_NODES = 50_000


class Crawler:
    """Each method yields nodes in the order it takes them, for as long as it is asked."""

    def __init__(self, prepared: Prepared, burn: float, rng: np.random.Generator) -> None:
        if prepared.n > MAX_NODES:
            raise LimitError(f"the stepwise engine stops at {MAX_NODES:,} nodes; use the bulk one")
        self.prepared, self.burn, self.rng = prepared, burn, rng
        self.seen: Mask = np.zeros(prepared.n, bool)
        self.edges: list[tuple[int, int]] = []

    def run(self, method: str, wanted: int) -> tuple[Mask, Nodes | None]:
        if method not in PAPER_METHODS:
            raise InputError(f"the stepwise engine follows {', '.join(PAPER_METHODS)} only")
        for nodes in getattr(self, method)():
            wanted -= int(np.count_nonzero(~self.seen[nodes]))
            self.seen[nodes] = True
            if wanted <= 0:
                break
        taken = np.array(self.edges, np.int32).reshape(-1, 2)
        return self.seen, taken if method == "random_edge" else None

    def neighbors(self, u: int) -> list[int]:
        found = sorted(self.prepared.backend.neighbors(self.prepared.simple, u))
        self.rng.shuffle(found)
        return found

    def restarts(self) -> Iterator[int]:
        return (u for u in self.rng.permutation(self.prepared.n).tolist() if not self.seen[u])

    def forest_fire(self) -> Iterator[int]:
        for spark in self.restarts():
            yield spark
            burning = deque([spark])
            while burning:
                for v in self.neighbors(burning.popleft()):
                    if not self.seen[v] and self.rng.random() < self.burn:
                        yield v
                        burning.append(v)

    def depth_first(self) -> Iterator[int]:
        path = [self.restarts()]
        while path:
            v = next((v for v in path[-1] if not self.seen[v]), None)
            if v is None:
                path.pop()
            else:
                yield v
                path.append(iter(self.neighbors(v)))

    def random_edge(self) -> Iterator[int | list[int]]:
        edges = [(u, v) for u in range(self.prepared.n) for v in self.neighbors(u) if u < v]
        self.rng.shuffle(edges)
        for edge in edges:
            self.edges.append(edge)
            yield list(edge)
        yield from self.restarts()
