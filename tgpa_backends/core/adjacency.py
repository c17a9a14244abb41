"""A simple graph as sorted neighbour lists, the form in which the kernels take it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from tgpa_backends import kernels
from tgpa_backends.runtime.arrays import Ints, Lists, Nodes

if TYPE_CHECKING:
    from tgpa_backends.core.edges import Edges


@dataclass(frozen=True, eq=False)
class Adjacency:
    """A simple graph as sorted neighbour lists, in compressed sparse row form.

    `Edges.adjacency` makes one. Backends and `Model.spaces` receive it.

    Attributes
    ----------
    indptr, indices : numpy.ndarray
        The neighbours of node u are ``indices[indptr[u]:indptr[u + 1]]``, in ascending order.
    directed : bool
        If set, the lists hold each node's successors. Otherwise every edge is in two lists.

    Examples
    --------
    >>> import tgpa_backends as tg
    >>> path = tg.Edges(3, [(0, 1), (1, 2), (2, 1)]).adjacency()
    >>> path.indptr.tolist(), path.indices.tolist(), path.edge_count
    ([0, 1, 3, 4], [1, 0, 2, 1], 2)
    """

    indptr: Nodes
    indices: Nodes
    directed: bool = False

    @property
    def n(self) -> int:
        """The number of nodes."""
        return len(self.indptr) - 1

    @property
    def lists(self) -> Lists:
        """The pair of `indptr` and `indices`."""
        return self.indptr, self.indices

    @property
    def edge_count(self) -> int:
        """The number of edges, or of arcs if directed."""
        return len(self.indices) if self.directed else len(self.indices) // 2

    @property
    def degrees(self) -> Ints:
        """Out-degrees, if directed."""
        return np.diff(self.indptr).astype(np.int64)

    @property
    def ends(self) -> Nodes:
        """Every edge once, in sorted order."""
        return kernels.adjacency.list_edges(self.indptr, self.indices, self.directed)

    def edges(self) -> Edges:
        """The same graph as a list of edges."""
        from tgpa_backends.core.edges import Edges

        return Edges(self.n, self.ends, self.directed)

    def induced(self, nodes: Nodes) -> Adjacency:
        """The subgraph on `nodes`, which ascend."""
        return Adjacency(*kernels.adjacency.induce(self.indptr, self.indices, nodes), self.directed)

    def matrix(self) -> Any:
        """The adjacency matrix, as a ``scipy.sparse.csr_array`` that shares these arrays."""
        from scipy.sparse import csr_array

        ones = np.ones(len(self.indices))
        matrix = csr_array((ones, self.indices, self.indptr), shape=(self.n, self.n))
        matrix.has_canonical_format = True
        return matrix
