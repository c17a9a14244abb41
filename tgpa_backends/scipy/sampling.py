"""Rows and submatrices."""

from __future__ import annotations

from functools import partial
from typing import Any

from tgpa_backends.core.protocol.records import Declared
from tgpa_backends.core.protocol.sampling import Lookup, Sampling
from tgpa_backends.runtime.arrays import Mask, Nodes
from tgpa_backends.scipy.records import SciPyRecords, in_class, settled


class SciPySampling(SciPyRecords, Sampling[Any]):
    def neighbors(self, graph: Any, node: int) -> list[int]:
        return self.neighbor_lookup(graph)(node)

    def neighbor_lookup(self, graph: Any) -> Lookup:
        matrix, directed = settled(graph)
        transposed = matrix.T.tocsr() if directed else None

        def neighbors(node: int) -> list[int]:
            found = _row(matrix, node)
            return found + (_row(transposed, node) if directed else [node] * found.count(node))

        return neighbors

    def successor_lookup(self, graph: Any) -> Lookup:
        return partial(_row, settled(graph)[0])

    def subgraph(self, graph: Any, nodes: Nodes, keep: Mask | None, attributes: Declared) -> Any:
        if keep is None:
            return in_class(type(graph), settled(graph)[0][nodes][:, nodes])
        return self.builder(graph)(self.to_edges(graph).cut(nodes, keep))


def _row(matrix: Any, node: int) -> list[int]:
    return list(matrix.indices[matrix.indptr[node] : matrix.indptr[node + 1]].tolist())
