"""The part of the protocol that crawls a graph and cuts a piece out of it."""

from __future__ import annotations

from abc import abstractmethod
from typing import Protocol

from tgpa_backends.core.protocol.records import Declared, G, Records
from tgpa_backends.runtime.arrays import Mask, Nodes


class Sampling(Records[G], Protocol[G]):
    """Neighbour lists and cuts."""

    @abstractmethod
    def neighbors(self, graph: G, node: int) -> list[int]:
        """The far end of each half-edge at `node`, whatever its direction. A loop has two."""

    @abstractmethod
    def subgraph(self, graph: G, nodes: Nodes, keep: Mask | None, attributes: Declared) -> G:
        """A new graph on the ascending `nodes`, in that order, with its attributes.

        It has every edge among them, or only the rows of `to_edges` that `keep` marks.
        `attributes` gives names and types for a library that cannot list its own.
        """
