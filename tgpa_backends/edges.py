"""The two records in which graphs pass between the core and the libraries."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass
from decimal import Decimal
from typing import TYPE_CHECKING, Any

import numpy as np

from tgpa_backends import kernels
from tgpa_backends.arrays import Floats, Ints, Mask, Names, Nodes
from tgpa_backends.errors import InputError, LimitError

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

# Nodes and half-edges are numbered in 32 bits, which halves the memory traffic of every kernel.
MAX_NODES = 2_000_000_000
MAX_EDGES = 1_000_000_000


def check_size(nodes: float, edges: float) -> None:
    for count, limit, unit in (nodes, MAX_NODES, "nodes"), (edges, MAX_EDGES, "edges"):
        if count > limit:
            raise LimitError(
                f"a graph of {Decimal(int(count)):.3g} {unit} is past the limit of {limit:,}"
            )


@dataclass(frozen=True, eq=False, init=False)
class Edges:
    """A graph as a list of edges, with its loops and repeats.

    Nodes are *positions* 0 to n - 1, in ascending order of native id. `ids` holds the native ids
    where they differ from the positions. `names` are strings, one a node.
    """

    n: int
    ends: Nodes
    directed: bool
    weights: Floats | None
    names: Names | None
    ids: Ints | None

    def __init__(
        self,
        n: int,
        ends: ArrayLike,
        directed: bool = False,
        weights: ArrayLike | None = None,
        names: ArrayLike | None = None,
        ids: ArrayLike | None = None,
    ) -> None:
        pairs = np.asarray(ends).reshape(-1, 2)
        check_size(n, len(pairs))
        # The libraries and the kernels trust these numbers, and crash on a wrong one.
        if pairs.size and (pairs.dtype.kind not in "iu" or pairs.min() < 0 or pairs.max() >= n):
            raise InputError(f"edge ends must be whole numbers from 0 to {n - 1}")
        vars(self).update(
            n=int(n),
            ends=np.ascontiguousarray(pairs, np.int32),
            directed=bool(directed),
            weights=_column("weights", weights, np.float64, len(pairs)),
            names=_column("names", names, object, n),
            ids=_column("ids", ids, np.int64, n),
        )

    def __len__(self) -> int:
        return len(self.ends)

    @property
    def loops(self) -> int:
        return int(np.count_nonzero(self.ends[:, 0] == self.ends[:, 1]))

    def keys(self, directed: bool = False) -> Ints:
        """One number an edge, equal for repeats and ordered as the pairs of ends are."""
        u, v = self.ends.T
        if not directed:
            u, v = np.minimum(u, v), np.maximum(u, v)
        return np.asarray(u.astype(np.int64) << 32 | v)

    def sorted(self) -> Edges:
        """The same graph, in an order that does not depend on which library exported it."""
        keys, weights = self.keys(self.directed), self.weights
        if weights is not None:
            weights = weights[np.lexsort([weights, keys])]
        keys.sort()
        return Edges(self.n, ends_of(keys), self.directed, weights, self.names, self.ids)

    def digest(self) -> str:
        """A hash of the node count, direction and edges, whatever their order."""
        digest = hashlib.sha256(f"{self.n} {int(self.directed)} ".encode())
        digest.update(self.sorted().ends.astype("<i4", copy=False).tobytes())
        return digest.hexdigest()[:16]

    def cut(self, nodes: Nodes, keep: Mask) -> Edges:
        """The edges that `keep` marks, which lie among the ascending `nodes`, renumbered."""
        position = np.zeros(self.n, np.int32)
        position[nodes] = np.arange(len(nodes))
        weights = None if self.weights is None else self.weights[keep]
        names = None if self.names is None else self.names[nodes]
        return Edges(len(nodes), position[self.ends[keep]], self.directed, weights, names)

    def simplified(self) -> Edges:
        """The bare undirected graph without loops and repeats, sorted by its first column."""
        by_larger_end = kernels.adjacency.group_by_head(self.n, self.ends, False)
        return Edges(self.n, kernels.adjacency.list_edges(*by_larger_end, True))

    def adjacency(self, directed: bool = False) -> Adjacency:
        """The simple graph: undirected, unless this one is directed and `directed` is set."""
        directed = directed and self.directed
        by_head = kernels.adjacency.group_by_head(self.n, self.ends, directed)
        finish = kernels.adjacency.transpose if directed else kernels.adjacency.symmetrize
        return Adjacency(*finish(*by_head), directed)


def ends_of(keys: Ints) -> Nodes:
    """The inverse of `Edges.keys`."""
    ends = np.empty((len(keys), 2), np.int32)
    ends[:, 0], ends[:, 1] = keys >> 32, keys & 0xFFFFFFFF
    return ends


def _column(name: str, values: ArrayLike | None, dtype: type, length: int) -> Any:
    if values is None:
        return None
    column: Any = np.ascontiguousarray(values, dtype)
    if column.shape != (length,):
        raise InputError(f"expected {length} {name}, not {column.size}")
    return column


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
