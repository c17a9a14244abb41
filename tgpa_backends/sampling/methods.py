"""The samplers. Each marks its nodes in `seen`, and returns its edges unless it takes them all."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from tgpa_backends import kernels
from tgpa_backends.core.adjacency import Adjacency
from tgpa_backends.runtime.arrays import Mask, Nodes, Words

BURN = 0.7
PATIENCE = 100


@dataclass(frozen=True)
class Crawl:
    graph: Adjacency
    seen: Mask
    wanted: int
    burn: float
    state: Words

    def arguments(self) -> tuple[Nodes, Nodes, Nodes, Mask, int, Words]:
        order = np.arange(self.graph.n, dtype=np.int32)
        return self.graph.indptr, self.graph.indices, order, self.seen, self.wanted, self.state


def _depth_first(crawl: Crawl) -> None:
    stack = np.empty(len(crawl.graph.indices) + 1, np.int32)
    kernels.sampling.depth_first(*crawl.arguments(), stack)


def _random_edge(crawl: Crawl) -> Nodes:
    ends, seen = crawl.graph.ends, crawl.seen
    order = np.arange(len(ends), dtype=np.int32)
    taken, wanted = kernels.sampling.uniform_edges(ends, order, seen, crawl.wanted, crawl.state)
    if wanted:
        nodes = np.arange(len(seen), dtype=np.int32)
        kernels.sampling.uniform_nodes(nodes, seen, wanted, crawl.state)
    return np.take(ends, order[:taken], axis=0)


METHODS: dict[str, Callable[[Crawl], Nodes | None]] = {
    "forest_fire": lambda crawl: kernels.sampling.fire(*crawl.arguments(), crawl.burn),
    "depth_first": _depth_first,
    "breadth_first": lambda crawl: kernels.sampling.fire(*crawl.arguments(), 1.0),
    "random_edge": _random_edge,
    "random_node": lambda crawl: kernels.sampling.uniform_nodes(*crawl.arguments()[2:]),
    "random_walk": lambda crawl: kernels.sampling.walk(*crawl.arguments(), False, PATIENCE),
    "metropolis": lambda crawl: kernels.sampling.walk(*crawl.arguments(), True, PATIENCE),
}
