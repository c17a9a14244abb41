"""`GraphBackend` for sparse matrices. An asymmetric one is directed; its values are weights."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import scipy
from scipy import sparse

from tgpa_backends import kernels
from tgpa_backends.arrays import Ints, Mask, Names, Nodes
from tgpa_backends.edges import Adjacency, Edges, check_size
from tgpa_backends.errors import BackendError, InputError
from tgpa_backends.protocol import Capability, GraphBackend, Mode
from tgpa_backends.scipy.cliques import clique_counts
from tgpa_backends.scipy.distances import SearchPlan


class _Simple(sparse.csr_array):  # type: ignore[misc]
    """What `simplified` returns for an undirected graph: it need not be checked again."""


class SciPyBackend(GraphBackend[sparse.csr_array]):
    name = "scipy"
    version = scipy.__version__
    capabilities = Capability(0)
    bytes_per_edge = 32

    def owns(self, graph: object) -> bool:
        return bool(sparse.issparse(graph))

    def size(self, graph: Any) -> tuple[int, int]:
        matrix = _canonical(graph)
        if not _is_symmetric(matrix):
            return matrix.shape[0], matrix.nnz
        return matrix.shape[0], (matrix.nnz + int(np.count_nonzero(matrix.diagonal()))) // 2

    def is_directed(self, graph: Any) -> bool:
        return not _is_symmetric(_canonical(graph))

    def from_edges(self, edges: Edges) -> Any:
        if edges.weights is None and not edges.loops:
            return edges.adjacency(directed=True).matrix()
        weights = np.ones(len(edges)) if edges.weights is None else edges.weights
        u, v = (edges.ends if edges.directed else np.sort(edges.ends, axis=1)).T
        matrix = sparse.csr_array((weights, (u, v)), shape=(edges.n, edges.n))
        if edges.weights is None:
            matrix.data[:] = 1
        if not matrix.data.all():
            raise BackendError("a matrix cannot hold an edge of weight 0; use another backend")
        return matrix if edges.directed else matrix + sparse.triu(matrix, 1, format="csr").T

    def to_edges(self, graph: Any, labelled: bool = True) -> Edges:
        matrix = _canonical(graph)
        directed = not _is_symmetric(matrix)
        entries = matrix.tocoo() if directed else sparse.triu(matrix)
        weights = entries.data if labelled and (entries.data != 1).any() else None
        return Edges(matrix.shape[0], np.column_stack(entries.coords), directed, weights)

    def from_adjacency(self, adjacency: Adjacency) -> Any:
        return adjacency.matrix()

    def as_adjacency(self, graph: Any) -> Adjacency | None:
        lists = _lists(_canonical(graph))
        simple = isinstance(graph, _Simple) or kernels.adjacency.is_undirected(
            lists.indptr, lists.indices, False
        )
        return lists if simple else None

    def extend(self, graph: Any, count: int, ends: Nodes, names: Names | None = None) -> None:
        raise BackendError("a sparse matrix cannot grow in place")

    def neighbors(self, graph: Any, node: int) -> list[int]:
        matrix = _canonical(graph)
        found: list[int] = matrix.indices[matrix.indptr[node] : matrix.indptr[node + 1]].tolist()
        if _is_symmetric(matrix):
            return found + [node] * found.count(node)
        return [*found, *matrix[:, [node]].nonzero()[0].tolist()]

    def subgraph(
        self, graph: Any, nodes: Nodes, keep: Mask | None, attributes: Mapping[str, type]
    ) -> Any:
        if keep is None:
            return _canonical(graph)[nodes][:, nodes]
        return self.from_edges(self.to_edges(graph).cut(nodes, keep))

    def simplified(self, graph: Any, directed: bool = False) -> Any:
        if self.as_adjacency(graph):
            return _Simple(_canonical(graph))
        lists = self.to_edges(graph, labelled=False).adjacency(directed)
        return lists.matrix() if lists.directed else _Simple(lists.matrix())

    def degrees(self, graph: Any, mode: Mode = "all") -> Ints:
        matrix = _canonical(graph)
        outward = _lists(matrix).degrees
        if mode == "out" or isinstance(graph, _Simple):
            return outward
        if mode == "all" and _is_symmetric(matrix):
            return np.asarray(outward + (matrix.diagonal() != 0))
        inward = np.bincount(matrix.indices, minlength=len(outward))
        return inward if mode == "in" else inward + outward

    def triangles(self, graph: Any, degrees: Ints) -> Ints:
        return clique_counts(_lists(graph), 3)

    def components(self, graph: Any) -> Ints:
        from scipy.sparse.csgraph import connected_components

        # On a symmetric matrix the strong components are the components, and need no transpose.
        return np.asarray(connected_components(graph, connection="strong")[1], np.int64)

    def core_numbers(self, graph: Any) -> Ints:
        lists = _lists(graph)
        return kernels.connectivity.core_numbers(lists.indptr, lists.indices).astype(np.int64)

    def distance_counts_from(self, graph: Any, source: int) -> Ints:
        lists = _lists(graph)
        return kernels.distances.one_by_one(lists.indptr, lists.indices, source, 1, 0, lists.n)

    def distance_counts(self, graph: Any) -> Ints:
        return self._plan(graph).run()

    def distance_cost(self, graph: Any) -> float:
        return self._plan(graph).cost

    def _plan(self, graph: Any) -> SearchPlan:
        return SearchPlan(_lists(graph), _lists(self.simplified(graph)))


def _canonical(graph: Any) -> Any:
    """The matrix in sorted rows without duplicates or stored zeros, copied if that changes it."""
    if isinstance(graph, _Simple):
        return graph
    if graph.ndim != 2 or graph.shape[0] != graph.shape[1] or graph.dtype.kind == "c":
        raise InputError(f"a graph's matrix is square and real, not {graph.shape} {graph.dtype}")
    check_size(graph.shape[0], graph.nnz / 2)
    matrix = graph if isinstance(graph, sparse.csr_array) else sparse.csr_array(graph)
    if not (matrix.has_canonical_format and matrix.data.all()):
        matrix = matrix.copy()
        matrix.sum_duplicates()
        matrix.eliminate_zeros()
    return matrix


def _lists(matrix: Any) -> Adjacency:
    indptr, indices = (np.require(a, np.int32, ["C", "W"]) for a in (matrix.indptr, matrix.indices))
    return Adjacency(indptr, indices)


def _is_symmetric(matrix: Any) -> bool:
    if isinstance(matrix, _Simple):
        return True
    lists = _lists(matrix)
    if not kernels.adjacency.is_undirected(lists.indptr, lists.indices, True):
        return False
    values = matrix.data
    if (values == values[:1]).all():
        return True
    return np.array_equal(values, matrix.T.tocsr().data, equal_nan=True)
