"""The part of a network that a crawl has asked for, and the edges that lead out of it."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import NamedTuple, TypeAlias

from tgpa_backends.runtime.errors import InputError

Node: TypeAlias = Hashable

_MOST_ONE_WAY = 0.1  # of the links that were seen from both ends
_FORGIVEN_AT_FIRST = 20


class Totals(NamedTuple):
    """Sums over the explored part, or over a stretch of a walk. Edges count in both directions."""

    nodes: float = 0  # asked for, or named in an answer
    half_edges: float = 0  # with an end at a node that was asked for
    triangles: float = 0  # six times their number
    local_clustering: float = 0


class Explored:
    """`neighbors` has each node that was asked for, in order, and `named_by` each that was not.

    A live network changes while it is crawled. So where two nodes' answers disagree on their edge,
    the earlier answer holds.
    """

    def __init__(self, fetch: Callable[[Node], list[Node]]) -> None:
        self._fetch = fetch
        self.neighbors: dict[Node, list[Node]] = {}
        self.rank: dict[Node, int] = {}
        self.named_by: dict[Node, list[Node]] = {}
        self.exits: list[Node] = []  # the far end of each edge that leads out, or once did
        self.exit_count = 0
        self.one_way = 0
        self._example: tuple[Node, Node] = None, None
        self._sets: dict[Node, set[Node]] = {}
        self._inner_edges, self._triangles, self._local_clustering = 0, 0, 0.0

    def __len__(self) -> int:
        return len(self.neighbors)

    @property
    def totals(self) -> Totals:
        """The triangles are those on the edges whose ends have both been asked for."""
        return Totals(
            len(self) + len(self.named_by),
            2 * (self._inner_edges + self.exit_count),
            self._triangles,
            self._local_clustering,
        )

    def ask(self, node: Node) -> list[Node]:
        """Fetch a node's neighbours, and return those of them that were asked for before it."""
        answer, earlier = self._fetch(node), self.named_by.pop(node, [])
        onward = [other for other in answer if other not in self.neighbors]
        self.rank[node], self.neighbors[node] = len(self), earlier + onward
        self._sets[node] = set(self.neighbors[node])
        for other in onward:
            self.named_by.setdefault(other, []).append(node)
        self.exits += onward
        self.exit_count += len(onward) - len(earlier)
        self._inner_edges += len(earlier)
        for other in earlier:
            triangles, local_clustering = self.on_edge(node, other)
            self._triangles += 2 * triangles
            self._local_clustering += 2 * local_clustering
        self._note_one_way(node, self._sets[node].symmetric_difference(answer))
        return earlier

    def on_edge(self, u: Node, v: Node) -> tuple[int, float]:
        """The triangles on an edge, and the mean of what they add to its ends' local clustering."""
        near, far = self._sets[u], self._sets[v]
        if not (shared := len(near & far)):
            return 0, 0.0
        wedges_near, wedges_far = len(near) * (len(near) - 1), len(far) * (len(far) - 1)
        return shared, (shared / wedges_near + shared / wedges_far) / 2

    def _note_one_way(self, node: Node, others: set[Node]) -> None:
        self.one_way += len(others)
        if others:
            self._example = node, min(others, key=repr)
            self.require_mutual(_FORGIVEN_AT_FIRST)

    def require_mutual(self, forgiven: int) -> None:
        if self.one_way > forgiven + _MOST_ONE_WAY * self._inner_edges:
            node, other = self._example
            raise InputError(
                f"the neighbours are not mutual: only one of {node!r:.60} and "
                f"{other!r:.60} lists the other, and so it is with {self.one_way} "
                "pairs so far; return all of a node's links, in both directions, "
                "and as ids of the same type as start"
            )
