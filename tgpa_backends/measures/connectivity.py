"""Components and cores."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from tgpa_backends.arrays import Ints
from tgpa_backends.registry import BackendChoice
from tgpa_backends.results import Result
from tgpa_backends.subject import Subject
from tgpa_backends.tables import Table


@dataclass(frozen=True, eq=False)
class Components(Result):
    """`sizes` fall, and `labels` gives each node's place among them on every backend alike."""

    count: int
    largest: int
    strong: bool
    backend: str
    sizes: Ints = field(repr=False)
    _found: Ints = field(repr=False)

    @cached_property
    def labels(self) -> Ints:
        """Each node's component: 0 is the largest, and ties go by smallest node."""
        n, sizes = len(self._found), np.bincount(self._found)
        first_node = np.full(len(sizes), n)
        np.minimum.at(first_node, self._found, np.arange(n))
        rank = np.empty_like(sizes)
        rank[np.lexsort([first_node, -sizes])] = np.arange(len(sizes))
        return rank[self._found]

    def table(self) -> Table:
        title = f"{'Strong components' if self.strong else 'Components'}, by {self.backend}"
        return Table(title, (), [("count", self.count), ("nodes in the largest", self.largest)])


def components(
    graph: object, *, directed: bool = False, backend: BackendChoice = None
) -> Components:
    """The connected components or, with `directed`, the strongly connected ones."""
    subject = Subject.of(graph, backend)
    found = subject.backend.components(subject.simple_directed if directed else subject.simple)
    sizes = np.sort(np.bincount(found))[::-1]
    sizes = sizes[sizes > 0]
    largest, strong = int(sizes.max(initial=0)), directed and subject.directed
    return Components(len(sizes), largest, strong, subject.backend.name, sizes, found)


def largest_component(
    graph: object,
    *,
    directed: bool = False,
    attributes: Mapping[str, type] | None = None,
    backend: BackendChoice = None,
) -> Any:
    """The largest component as a new native graph, with its edges and attributes as they were.

    NetworKit cannot list attributes, so give it their names and types in `attributes`.
    """
    subject = Subject.of(graph, backend)
    nodes = np.flatnonzero(components(subject, directed=directed).labels == 0).astype(np.int32)
    return subject.backend.subgraph(subject.native, nodes, None, attributes or {})


def core_numbers(graph: object, *, backend: BackendChoice = None) -> Ints:
    """For each node, the largest k such that it lies in a subgraph of least degree k."""
    subject = Subject.of(graph, backend)
    return subject.backend.core_numbers(subject.simple)
