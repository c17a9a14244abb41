"""A user's graph under study, and the forms of it that the work needs, each made once."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from functools import cached_property, partial
from typing import Any

import numpy as np

from tgpa_backends.core.adjacency import Adjacency
from tgpa_backends.core.columns import WEIGHT_KEYS
from tgpa_backends.core.edges import Edges
from tgpa_backends.core.inputs import as_graph
from tgpa_backends.core.protocol.records import Capability, Declared
from tgpa_backends.core.protocol.sampling import Lookup
from tgpa_backends.core.registry import Backend, BackendChoice, backend_of, get_backend
from tgpa_backends.runtime.arrays import Ints, Nodes
from tgpa_backends.runtime.errors import InputError, warn_of_loss

_SAME_ON_ANY_BACKEND = (
    "edges",
    "structure",
    "adjacency",
    "arcs",
    "_home",
    "_builder",
    "known_by_id",
)


class Prepared:
    """A snapshot of a graph, which `prepare` returns and every function but `grow` accepts.

    It keeps each exported or simplified form of the graph from the first call that needs it.

    Attributes
    ----------
    n : int
        The number of nodes.
    directed : bool
        Whether the graph is directed.
    edges : Edges
        The whole graph, with its attributes.
    backend : GraphBackend
        What measures it: the named backend, else the graph's own library, else the default.

    Examples
    --------
    >>> import tgpa_backends as tg
    >>> ready = tg.prepare([(0, 1), (1, 2), (2, 0), (2, 3)])
    >>> ready
    <prepared undirected graph of 4 nodes and 4 edges>
    >>> tg.clustering(ready).cliques, tg.components(ready).count
    (1, 1)
    """

    def __init__(
        self, graph: object, backend: BackendChoice = None, declared: Declared | None = None
    ) -> None:
        self.named: Backend | None = None if backend is None else get_backend(backend)
        self.declared = checked_declaration(declared)
        self.graph: Any = as_graph(graph)
        self.owner: Backend | None = None  # of `graph`, unless that is a record
        self._home: Backend | None = None  # of the graph that a snapshot was taken of
        self._builder: Callable[[Edges], Any] | None = None
        self._on_backend: dict[int, Prepared] = {}
        if isinstance(self.graph, np.ndarray):  # every look at a dense matrix would read it all
            self.owner = get_backend("scipy")
            self.detach()
        elif not isinstance(self.graph, Edges):
            owns = self.named is not None and self.named.owns(self.graph)
            self.owner = self.named if owns else backend_of(self.graph)
        # A piece of a table, or of a NetworkX graph, must lead back to the ids that its user knows.
        is_from_table = self.graph is not graph and not self._home
        self.known_by_id = self.owner.nodes_are_ids if self.owner else is_from_table

    @staticmethod
    def of(
        graph: object, backend: BackendChoice = None, declared: Declared | None = None
    ) -> Prepared:
        """Like the constructor, but a prepared graph passes through with all that it has made."""
        if not isinstance(graph, Prepared):
            return Prepared(graph, backend, declared)
        if unread := checked_declaration(declared).keys() - graph.declared.keys():
            raise InputError(f"{', '.join(map(repr, unread))} must be in prepare's own attributes=")
        return graph if backend is None else graph._on(get_backend(backend))

    @staticmethod
    def of_adjacency(graph: Adjacency) -> Prepared:
        """A simple graph's matrix, whose lists need not be checked or made again."""
        prepared = Prepared(graph.matrix())
        vars(prepared).update(n=graph.n, directed=False, adjacency=graph)
        return prepared

    def _on(self, backend: Backend) -> Prepared:
        if id(backend) not in self._on_backend:
            other = Prepared(self.graph, backend, self.declared)
            made = vars(self).keys() & _SAME_ON_ANY_BACKEND
            vars(other).update({form: vars(self)[form] for form in made})
            self._on_backend[id(backend)] = other
        return self._on_backend[id(backend)]

    def detach(self) -> None:
        """Export the graph now and let go of it, so that later changes to it play no part."""
        if self.owner is not None:
            self._home, self._builder = self.owner, self.owner.builder(self.graph)
            self.graph, self.owner = self.edges, None

    def __repr__(self) -> str:
        kind = "directed" if self.directed else "undirected"
        return f"<prepared {kind} graph of {self.n:,} nodes and {len(self.structure):,} edges>"

    @property
    def is_exported(self) -> bool:
        """Whether the edges are at hand as arrays, or would have to be for `backend` to work."""
        at_hand = self.owner is None or vars(self).keys() & {"edges", "structure", "adjacency"}
        return bool(at_hand) or self.backend is not self.owner

    @cached_property
    def backend(self) -> Backend:
        """The named backend, else that of the graph's own library, else the default."""
        return self.named or self.owner or self._home or get_backend()

    @cached_property
    def n(self) -> int:
        """The number of nodes."""
        return int(self.owner.size(self.graph)[0] if self.owner else self.graph.n)

    @cached_property
    def directed(self) -> bool:
        """Whether the graph is directed."""
        return bool(self.owner.is_directed(self.graph) if self.owner else self.graph.directed)

    @cached_property
    def edges(self) -> Edges:
        """Everything: loops, repeats and attributes."""
        if self.owner is None:
            record: Edges = self.graph
            return record
        if not self.declared:
            return self.owner.to_edges(self.graph)
        attributes = self.owner.attributes(self.graph, declared=self.declared)
        return self.structure.with_attributes(attributes)

    @cached_property
    def structure(self) -> Edges:
        """`edges`, without the cost of reading attributes."""
        if self.owner is None or "edges" in vars(self):
            return self.edges.bare()
        return self.owner.to_edges(self.graph, labelled=False)

    def with_only(self, names: Collection[str]) -> Edges:
        """`edges`, without the cost of reading other attributes than these, in any letter case."""
        if self.owner is None or "edges" in vars(self):
            return self.edges
        attributes = self.owner.attributes(self.graph, names, self.declared)
        return self.structure.with_attributes(attributes)

    @cached_property
    def weighted(self) -> Edges:
        """`structure`, with the weights if there are any."""
        return self.with_only(WEIGHT_KEYS)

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
        """The whole graph in `backend`'s type, to cut a piece from."""
        if self.backend is self.owner:
            return self.graph
        return self.maker()(self.edges)

    def maker(self) -> Callable[[Edges], Any]:
        """What turns a record of these nodes into a graph for the user, in `backend`'s type."""
        if self.backend is self.owner:
            return self.backend.builder(self.graph)
        if self._builder and self.backend is self._home:
            return self._builder
        by_id = self.known_by_id and Capability.NAMES in self.backend.capabilities
        named = by_id and not self.backend.nodes_are_ids
        return partial(_build_named if named else build, backend=self.backend)

    @cached_property
    def multigraph(self) -> Any:
        """The loops and repeats in `backend`'s type, or None if it would merge some of them."""
        if self.backend is self.owner:
            return self.graph
        needed = Capability.PARALLEL_EDGES | Capability.DIRECTION_FLAG
        holds = needed in self.backend.capabilities
        return self.backend.from_edges(self.structure) if holds else None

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
        """The triangles at each node of `simple`, as `backend` counts them."""
        return self.backend.triangles(self.simple, self.degrees)

    def lookup(self, along_arrows: bool = False) -> Lookup:
        """Neighbour lists as `backend` serves them: from the user's graph, if that is its own."""
        graph = self.graph if self.backend is self.owner else self.simple_directed
        if along_arrows and self.backend.is_directed(graph):
            return self.backend.successor_lookup(graph)
        return self.backend.neighbor_lookup(graph)

    def subgraph(self, nodes: Nodes, pairs: Nodes | None = None) -> Any:
        """`backend`'s own cut: every edge among the `nodes`, or those that join these `pairs`."""
        backend, declared = self.backend, self.declared if self.backend is self.owner else {}
        part = backend.subgraph(self.native, nodes, None, declared)
        if pairs is None:
            return part
        # The edges are sought in the piece, which is quicker to export than the whole.
        position = np.empty(self.n, np.int32)
        position[nodes] = everyone = np.arange(len(nodes), dtype=np.int32)
        keep = backend.to_edges(part, labelled=False).joining(position[pairs])
        return backend.subgraph(part, everyone, keep, declared)


def build(edges: Edges, backend: Backend) -> Any:
    """A graph for the user, who is warned of whatever its type has no place for."""
    graph = backend.from_edges(edges)
    warn_of_loss(f"the {backend.name} backend", backend.cannot_hold(edges))
    return graph


def _build_named(edges: Edges, backend: Backend) -> Any:
    return build(edges.named(), backend)


def checked_declaration(declared: object) -> Declared:
    if declared is None:
        return {}
    if not isinstance(declared, Mapping) or not all(isinstance(name, str) for name in declared):
        raise InputError(f'attributes maps names to types, as in {{"age": int}}, not {declared!r}')
    return declared
