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
    """A simple graph as sorted neighbour lists: node u has ``indices[indptr[u]:indptr[u + 1]]``."""

    indptr: Nodes
    indices: Nodes
    directed: bool = False

    @property
    def n(self) -> int:
        return len(self.indptr) - 1

    @property
    def lists(self) -> Lists:
        return self.indptr, self.indices

    @property
    def edge_count(self) -> int:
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
