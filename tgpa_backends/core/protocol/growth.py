"""The part of the protocol that adds to a graph in place."""

from __future__ import annotations

from abc import abstractmethod
from typing import Literal, Protocol, TypeAlias

from tgpa_backends.core.protocol.records import G, Records
from tgpa_backends.runtime.arrays import Names, Nodes

Engine: TypeAlias = Literal["bulk", "stepwise"]
ENGINES: tuple[Engine, ...] = ("bulk", "stepwise")


class Growth(Records[G], Protocol[G]):
    """Insertion."""

    @abstractmethod
    def extend(self, graph: G, count: int, ends: Nodes, names: Names | None = None) -> None:
        """Add `count` nodes, then edges of weight 1 between old or new positions, in place.

        Whatever it refuses, it refuses before the graph changes.
        """
