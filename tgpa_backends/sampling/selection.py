"""A kernel chooses the nodes; the user's library makes the cut."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from numbers import Real
from typing import Any

import numpy as np

from tgpa_backends import kernels
from tgpa_backends.arrays import Ints, Mask, Nodes, Seed
from tgpa_backends.checks import generator, one_of, probability
from tgpa_backends.edges import Adjacency, Edges
from tgpa_backends.errors import InputError
from tgpa_backends.protocol import ENGINES, Engine
from tgpa_backends.registry import BackendChoice
from tgpa_backends.sampling.methods import BURN, METHODS, Crawl
from tgpa_backends.sampling.stepwise import Crawler
from tgpa_backends.subject import Subject


@dataclass(frozen=True, eq=False)
class Selection:
    """The nodes that a sampler chose. Node i of the sample is node ``ids[i]`` of the original.

    `positions` are the same nodes as indices into per-node arrays such as `degrees`.
    """

    method: str
    positions: Nodes
    _edges: Nodes | None = field(repr=False)  # None: every edge among the nodes
    _subject: Subject = field(repr=False)

    @property
    def ids(self) -> Ints:
        ids = self._subject.structure.ids
        return self.positions.astype(np.int64) if ids is None else ids[self.positions]

    def cut(self, attributes: Mapping[str, type] | None = None) -> Any:
        """The sample as a new native graph. See `sample` for `attributes`."""
        subject, keep = self._subject, None
        if self._edges is not None:
            own = subject.backend is subject.owner
            rows = subject.structure if own else subject.backend.to_edges(subject.native, False)
            keep = _among(rows, self._edges)
        return subject.backend.subgraph(subject.native, self.positions, keep, attributes or {})

    def edges(self) -> Edges:
        """The sample as a record for a file. Nodes without names get their old ids as names."""
        whole = self._subject.edges
        if self._edges is None:
            keep = np.isin(whole.ends, self.positions, kind="table").all(axis=1)
        else:
            keep = _among(whole, self._edges)
        part = whole.cut(self.positions, keep)
        names = self.ids.astype(str) if part.names is None else part.names
        return Edges(part.n, part.ends, part.directed, part.weights, names)


def _among(edges: Edges, pairs: Nodes) -> Mask:
    """Which `edges` join one of these `pairs`, either way round."""
    taken, keys = np.sort(Edges(edges.n, pairs).keys()), edges.keys()
    return np.asarray(np.append(taken, -1)[np.searchsorted(taken, keys)] == keys)


def sample_size(fraction: float, n: int) -> int:
    if not isinstance(fraction, Real) or not 0 < fraction <= 1:
        raise InputError(f"the fraction must be above 0 and at most 1, not {fraction!r}")
    if not (size := round(fraction * n)):
        raise InputError(f"a fraction of {fraction} of {n:,} nodes is no node at all")
    return size


def choose(
    graph: Adjacency, method: str, size: int, burn: float, rng: np.random.Generator
) -> tuple[Mask, Nodes | None]:
    """The sampled nodes, and the sampled edges unless the sample is induced."""
    crawl = Crawl(graph, np.zeros(graph.n, bool), size, burn, kernels.random.stream(rng))
    return crawl.seen, METHODS[method](crawl)


def select_sample(
    graph: object,
    method: str,
    fraction: float,
    *,
    burn: float = BURN,
    engine: Engine = "bulk",
    backend: BackendChoice = None,
    rng: Seed = None,
) -> Selection:
    """Choose as `sample` does, and return the choice: its `ids` lead back to the original."""
    one_of("the method", method, METHODS)
    one_of("engine", engine, ENGINES)
    subject, burn = Subject.of(graph, backend), probability("burn", burn)
    size = sample_size(fraction, subject.n)
    if engine == "bulk":
        seen, edges = choose(subject.adjacency, method, size, burn, generator(rng))
    else:
        seen, edges = Crawler(subject, burn, generator(rng)).run(method, size)
    return Selection(method, np.flatnonzero(seen).astype(np.int32), edges, subject)


def sample(
    graph: object,
    method: str,
    fraction: float,
    *,
    burn: float = BURN,
    attributes: Mapping[str, type] | None = None,
    engine: Engine = "bulk",
    backend: BackendChoice = None,
    rng: Seed = None,
) -> Any:
    """Sample ``round(fraction * n)`` nodes, as a new graph of `graph`'s own type.

    The methods are "forest_fire" (which passes to each neighbour with probability `burn`),
    "depth_first", "breadth_first", "random_edge", "random_node", "random_walk" and "metropolis".
    They ignore direction and weights, and restart at a uniform unseen node when they run dry.
    "random_edge" keeps only the edges that it drew and may take one node more; the others keep
    every edge among their nodes.

    Names, weights and attributes come along. NetworKit cannot list its attributes, so give it any
    besides "name" as ``attributes={"age": int}``. One seed gives one sample on every backend.
    """
    selection = select_sample(
        graph, method, fraction, burn=burn, engine=engine, backend=backend, rng=rng
    )
    return selection.cut(attributes)
