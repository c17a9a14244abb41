"""A kernel chooses the nodes; the user's library makes the cut."""

from __future__ import annotations

from dataclasses import dataclass, field
from numbers import Real
from typing import TYPE_CHECKING, Any, TypedDict, Unpack, overload

import numpy as np

from tgpa_backends import kernels
from tgpa_backends.core.adjacency import Adjacency
from tgpa_backends.core.edges import Edges
from tgpa_backends.core.passage import through
from tgpa_backends.core.plain import is_plain
from tgpa_backends.core.prepared import Prepared
from tgpa_backends.core.protocol.growth import ENGINES, Engine
from tgpa_backends.core.protocol.records import Declared, G
from tgpa_backends.core.registry import BackendChoice
from tgpa_backends.results.base import Result, frame_from
from tgpa_backends.results.tables import Table
from tgpa_backends.runtime.arrays import Mask, Nodes, Seed
from tgpa_backends.runtime.checks import generator, one_of, probability
from tgpa_backends.runtime.errors import InputError
from tgpa_backends.sampling.methods import BURN, METHODS, Crawl
from tgpa_backends.sampling.stepwise import Crawler

if TYPE_CHECKING:
    import pandas as pd
    from numpy.typing import NDArray

    from tgpa_backends.core.graph_types import StandIn


@dataclass(frozen=True, eq=False)
class Selection(Result):
    """The nodes that a sampler chose.

    Attributes
    ----------
    method : str
        The sampler.
    positions : numpy.ndarray
        The nodes, as ascending indices into per-node arrays such as `degrees`.
    ids : numpy.ndarray
        The nodes as the original's library knows them. Node i of the sample is node ``ids[i]``.
    """

    method: str
    positions: Nodes
    _pairs: Nodes | None = field(repr=False)  # None: every edge among the nodes
    _parent: Prepared = field(repr=False)
    _as_drawn: tuple[Any, ...] = field(repr=False)

    @property
    def ids(self) -> NDArray[Any]:
        ids = self._as_drawn[0]
        return self.positions.astype(np.int64) if ids is None else ids[self.positions]

    def cut(self, attributes: Declared | None = None) -> Any:
        """The sample as a new graph, as `sample` returns it.

        Raises `InputError` if the original's nodes or edges have changed since the choice.
        """
        return self._unchanged_parent(attributes).subgraph(self.positions, self._pairs)

    def edges(self) -> Edges:
        """The sample as a record for a file. Nodes without names get their old ids as names."""
        parent = self._unchanged_parent(None)
        whole = parent.edges.named()
        if parent.named:
            return through(whole, parent.named, self.positions, self._pairs)
        return whole.cut(
            self.positions, None if self._pairs is None else whole.joining(self._pairs)
        )

    def _unchanged_parent(self, attributes: Declared | None) -> Prepared:
        old = self._parent
        if old.owner is None:  # a snapshot
            return Prepared.of(old, declared=attributes)
        now = Prepared(old.graph, old.named, attributes)
        if not all(map(np.array_equal, _state_of(now), self._as_drawn)):
            raise InputError(
                "the graph has changed since this sample was chosen; cut it before the change, or "
                "choose from a snapshot, which prepare(graph) takes"
            )
        return now

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {
            "ids": [id if is_plain(id) else str(id) for id in self.ids.tolist()]
        }

    def to_frame(self) -> pd.DataFrame:
        """A row for each node of the sample: its `position` and `id` in the original."""
        return frame_from(position=self.positions, id=self.ids)

    def table(self) -> Table:
        rows = [("method", self.method), ("nodes", len(self.positions))]
        return Table("A sample", (), rows)


def _state_of(prepared: Prepared) -> tuple[Any, ...]:
    """The nodes' ids, and arrays that differ once the graph's nodes or edges have changed."""
    stored = prepared.owner and prepared.owner.as_adjacency(prepared.graph)
    if stored:  # these are the graph's own arrays, and would change with it
        return None, stored.indptr.copy(), stored.indices.copy()
    structure = prepared.structure
    return structure.ids, (structure.n, structure.directed), structure.ends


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
    """Choose as `sample` does, and return the choice, whose `ids` lead back to the original.

    Parameters
    ----------
    graph, method, fraction, burn, engine, backend, rng
        As for `sample`.

    Returns
    -------
    Selection
        Its ``cut()`` is the sample.

    Examples
    --------
    >>> select_sample([(0, 1), (1, 2), (2, 3)], "breadth_first", 0.5, rng=1).ids.tolist()
    [2, 3]
    """
    prepared = Prepared.of(graph, backend)
    nodes, pairs = _draw(prepared, method, fraction, burn, engine, rng)
    return Selection(method, nodes, pairs, prepared, _state_of(prepared))


def _draw(
    prepared: Prepared, method: str, fraction: float, burn: float, engine: Engine, rng: Seed
) -> tuple[Nodes, Nodes | None]:
    one_of("the method", method, METHODS)
    one_of("engine", engine, ENGINES)
    burn, size = probability("burn", burn), sample_size(fraction, prepared.n)
    if engine == "bulk":
        seen, pairs = choose(prepared.adjacency, method, size, burn, generator(rng))
    else:
        seen, pairs = Crawler(prepared, burn, generator(rng)).run(method, size)
    return np.flatnonzero(seen).astype(np.int32), pairs


class _Options(TypedDict, total=False):
    burn: float
    attributes: Declared | None
    engine: Engine
    rng: Seed


@overload
def sample(
    graph: StandIn,
    method: str,
    fraction: float,
    *,
    backend: BackendChoice = None,
    **options: Unpack[_Options],
) -> Any: ...
@overload
def sample(
    graph: G, method: str, fraction: float, *, backend: None = None, **options: Unpack[_Options]
) -> G: ...
@overload
def sample(
    graph: object,
    method: str,
    fraction: float,
    *,
    backend: BackendChoice,
    **options: Unpack[_Options],
) -> Any: ...
def sample(
    graph: object,
    method: str,
    fraction: float,
    *,
    burn: float = BURN,
    attributes: Declared | None = None,
    engine: Engine = "bulk",
    backend: BackendChoice = None,
    rng: Seed = None,
) -> Any:
    """Sample a share of a graph's nodes, as a new graph with all their attributes.

    The samplers ignore direction and weights, and restart at a uniform unseen node when they run
    dry. One seed gives one sample on every backend.

    Parameters
    ----------
    graph : graph
        Any library's graph, an edge table, a matrix or a list of pairs.
    method : str
        "forest_fire", "depth_first", "breadth_first", "random_node", "random_walk" or "metropolis",
        which keep every edge among their nodes; or "random_edge", which keeps only the edges that
        it drew and may take one node more.
    fraction : float
        The sample has ``round(fraction * n)`` nodes.
    burn : float
        The chance that a forest fire passes to each neighbour.
    attributes : mapping, optional
        The names and types of the attributes that you attached to a NetworKit graph.
    engine : {"bulk", "stepwise"}
        Choose in a compiled kernel, or by a literal crawl over the library's neighbour lists.
    backend : str or GraphBackend, optional
        The library that is to make the cut. Unset: the graph's own.
    rng : int or numpy.random.Generator, optional
        The seed.

    Returns
    -------
    graph
        Of `backend`'s type if one is named, else of `graph`'s own. A table, a two-mode matrix or a
        list of pairs gives a graph of the default backend.

    Examples
    --------
    >>> import networkx as nx
    >>> part = sample(nx.les_miserables_graph(), "forest_fire", 0.2, rng=1)
    >>> type(part).__name__, len(part), "Valjean" in part
    ('Graph', 15, True)
    """
    prepared = Prepared.of(graph, backend, attributes)
    return prepared.subgraph(*_draw(prepared, method, fraction, burn, engine, rng))
