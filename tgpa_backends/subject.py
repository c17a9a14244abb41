"""A user's graph under study, and the forms of it that the work needs, each made once."""

from __future__ import annotations

from functools import cached_property
from typing import Any

from tgpa_backends.arrays import Ints
from tgpa_backends.edges import Adjacency, Edges
from tgpa_backends.protocol import Capability
from tgpa_backends.registry import Backend, BackendChoice, backend_of, get_backend


class Subject:
    """A native graph or an `Edges` record, with the backend that is to measure it.

    That is the named backend, else the graph's own library, else the default backend.
    """

    def __init__(self, graph: object, backend: BackendChoice = None) -> None:
        if isinstance(graph, Subject):
            backend = backend or graph.named
            graph = graph.graph
        self.graph: Any = graph
        self.named: Backend | None = None if backend is None else get_backend(backend)
        self.owner: Backend | None = None
        if not isinstance(graph, Edges):
            self.owner = self.named if self.named and self.named.owns(graph) else backend_of(graph)

    @staticmethod
    def of(graph: object, backend: BackendChoice = None) -> Subject:
        """Like the constructor, but a subject passes through with all that it has made."""
        return graph if isinstance(graph, Subject) and backend is None else Subject(graph, backend)

    @cached_property
    def backend(self) -> Backend:
        return self.named or self.owner or get_backend()

    @cached_property
    def n(self) -> int:
        return int(self.owner.size(self.graph)[0] if self.owner else self.graph.n)

    @cached_property
    def directed(self) -> bool:
        return bool(self.owner.is_directed(self.graph) if self.owner else self.graph.directed)

    @cached_property
    def edges(self) -> Edges:
        """Everything: loops, repeats, names and weights."""
        return self.owner.to_edges(self.graph) if self.owner else self.graph

    @cached_property
    def structure(self) -> Edges:
        """`edges`, without the cost of reading names and weights."""
        if self.owner is None or "edges" in vars(self):
            return self.edges
        return self.owner.to_edges(self.graph, labelled=False)

    @cached_property
    def adjacency(self) -> Adjacency:
        """The simple undirected graph, for the kernels."""
        direct = self.owner and self.owner.as_adjacency(self.graph)
        return direct or self.structure.adjacency()

    @cached_property
    def arcs(self) -> Adjacency:
        """The simple graph with its direction, for the kernels."""
        return self.structure.adjacency(directed=True) if self.directed else self.adjacency

    @cached_property
    def native(self) -> Any:
        """The whole graph in `backend`'s type."""
        return self.graph if self.backend is self.owner else self.backend.from_edges(self.edges)

    @cached_property
    def simple(self) -> Any:
        """The simple undirected graph in `backend`'s type."""
        if self.backend is self.owner:
            return self.backend.simplified(self.graph)
        return self.backend.from_adjacency(self.adjacency)

    @cached_property
    def simple_directed(self) -> Any:
        """The simple graph with its direction, in `backend`'s type."""
        if not self.directed:
            return self.simple
        if self.backend is self.owner:
            return self.backend.simplified(self.graph, directed=True)
        return self.backend.from_adjacency(self.arcs)

    @cached_property
    def degrees(self) -> Ints:
        """Of `simple`, as `backend` counts them."""
        return self.backend.degrees(self.simple)

    @cached_property
    def triangles(self) -> Ints:
        return self.backend.triangles(self.simple, self.degrees)

    @property
    def held_whole(self) -> bool:
        """Whether `native` is sure to have every parallel edge, and the direction."""
        needed = Capability.PARALLEL_EDGES | Capability.DIRECTION_FLAG
        return self.backend is self.owner or needed in self.backend.capabilities


def convert(graph: object, backend: BackendChoice = None) -> Any:
    """Copy `graph` into `backend`'s own type, with its direction, weights and node names.

    Nodes are renumbered from 0 by ascending id, and other attributes stay behind. A SciPy matrix
    holds no names and merges repeated edges, adding up their weights if they have any.
    """
    return get_backend(backend).from_edges(Subject.of(graph).edges)


def edge_hash(graph: object) -> str:
    """A short hash of the nodes, direction and edges, the same on every backend."""
    return Subject.of(graph).structure.digest()
