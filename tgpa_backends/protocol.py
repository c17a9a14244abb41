"""What a graph library must offer. Backends count; the core defines and divides."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Mapping
from enum import Flag, auto
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Protocol, TypeAlias, TypeVar

import numpy as np

if TYPE_CHECKING:
    from tgpa_backends.arrays import Floats, Ints, Mask, Names, Nodes
    from tgpa_backends.edges import Adjacency, Edges

G = TypeVar("G")
Mode: TypeAlias = Literal["all", "in", "out"]
Engine: TypeAlias = Literal["bulk", "stepwise"]
ENGINES: tuple[Engine, ...] = ("bulk", "stepwise")


class Capability(Flag):
    """What a backend's graph type can hold or do."""

    NAMES = auto()
    PARALLEL_EDGES = auto()
    DIRECTION_FLAG = auto()  # without it, a graph whose every arc is returned reads as undirected
    GROWS_IN_PLACE = auto()

    ALL = NAMES | PARALLEL_EDGES | DIRECTION_FLAG | GROWS_IN_PLACE


class GraphBackend(Protocol[G]):
    """Bulk, stateless calls on one library's graph type `G`. Subclass it to get the defaults.

    Nodes are always named by *position*: 0 to n - 1 over the live nodes, by ascending native id.
    Only `extend` changes a graph.
    """

    name: str
    version: str
    capabilities: Capability
    bytes_per_edge: int = 128  # at the peak of building a graph, to refuse one that cannot fit

    @abstractmethod
    def owns(self, graph: object) -> bool: ...

    @abstractmethod
    def size(self, graph: G) -> tuple[int, int]:
        """The numbers of nodes and edges."""

    @abstractmethod
    def is_directed(self, graph: G) -> bool: ...

    # Building and growing

    @abstractmethod
    def from_edges(self, edges: Edges) -> G:
        """A new graph with ids 0 to n - 1, and the direction, weights and names it can hold."""

    @abstractmethod
    def to_edges(self, graph: G, labelled: bool = True) -> Edges:
        """Every edge, in an order that repeats. Names and weights are read only if `labelled`."""

    def from_adjacency(self, adjacency: Adjacency) -> G:
        return self.from_edges(adjacency.edges())

    def as_adjacency(self, graph: G) -> Adjacency | None:
        """A short cut for a simple undirected graph that is already stored as sorted lists."""
        return None

    @abstractmethod
    def extend(self, graph: G, count: int, ends: Nodes, names: Names | None = None) -> None:
        """Add `count` nodes, then edges of weight 1 between old or new positions, in place."""

    @abstractmethod
    def neighbors(self, graph: G, node: int) -> list[int]:
        """The far end of each half-edge at `node`, whatever its direction. A loop has two."""

    @abstractmethod
    def subgraph(
        self, graph: G, nodes: Nodes, keep: Mask | None, attributes: Mapping[str, type]
    ) -> G:
        """A new graph on the ascending `nodes`, renumbered from 0, with its attributes.

        It has every edge among them, or only the rows of `to_edges` that `keep` marks.
        `attributes` gives names and types for a library that cannot list its own.
        """

    # Metrics. Those after `degrees` are only ever given a graph that `simplified` returned.

    @abstractmethod
    def simplified(self, graph: G, directed: bool = False) -> G:
        """The graph without loops, repeats or (unless `directed`) direction; itself if it is so."""

    @abstractmethod
    def degrees(self, graph: G, mode: Mode = "all") -> Ints:
        """Half-edges at each node, so a loop adds 2. "in" and "out" come with directed graphs."""

    @abstractmethod
    def triangles(self, graph: G, degrees: Ints) -> Ints:
        """Triangles at each node. `degrees` are this backend's own, in case they help."""

    @abstractmethod
    def components(self, graph: G) -> Ints:
        """Any small whole numbers that label the components; strong ones if directed."""

    @abstractmethod
    def core_numbers(self, graph: G) -> Ints: ...

    @abstractmethod
    def distance_counts_from(self, graph: G, source: int) -> Ints:
        """Entry d counts the nodes d hops from `source`, along the arrows. Entry 0 is ignored."""

    def distance_counts(self, graph: G) -> Ints:
        """The sum of `distance_counts_from` over all nodes."""
        n = self.size(graph)[0]
        total = np.zeros(n + 1, np.int64)
        for source in range(n):
            counts = self.distance_counts_from(graph, source)
            total[: len(counts)] += counts
        return total

    def distance_cost(self, graph: G) -> float:
        """The work in `distance_counts`, in visits to a node or an edge."""
        nodes, edges = self.size(graph)
        return float(nodes) * (nodes + edges)

    # Optional: the library's own ways, for conformance. The references run in a process of their
    # own, so they may seed global state.

    def reference_graph(self, model: str, seed: int, **parameters: Any) -> G | None:
        """A graph from the library's own generator, or None if it has none for `model`."""
        return None

    def reference_exponent(self, degrees: list[int], xmin: int) -> float | None:
        """The library's own maximum-likelihood exponent, or None if it fits no power laws."""
        return None

    def bare_calls(self, graph: G) -> list[BareCall]:
        """What a user of the library would call on `graph`, without simplifying it first."""
        return []


class BareCall(NamedTuple):
    """`minds` lists which of "loops", "repeats" and "direction" change the library's number."""

    measure: str
    name: str
    run: Callable[[], float]
    minds: tuple[str, ...] = ()
    convention: str = ""  # how it differs on a simple graph too
    crashes_on: tuple[str, ...] = ()  # the part of `minds` with which it must not be run


def triangles_from_clustering(local: Floats, degrees: Ints) -> Ints:
    """Undo a library's division. It is exact: a count is far below 2**52."""
    counts = degrees - 1.0
    for factor in degrees, local, 0.5:
        counts *= factor
    return np.rint(counts, out=counts).astype(np.int64)
