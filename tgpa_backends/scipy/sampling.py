"""Rows and submatrices."""

from __future__ import annotations

from typing import Any

from tgpa_backends.core.protocol.records import Declared
from tgpa_backends.core.protocol.sampling import Sampling
from tgpa_backends.runtime.arrays import Mask, Nodes
from tgpa_backends.scipy.records import SciPyRecords, in_class, settled


class SciPySampling(SciPyRecords, Sampling[Any]):
    def neighbors(self, graph: Any, node: int) -> list[int]:
        matrix, directed = settled(graph)
        found: list[int] = matrix.indices[matrix.indptr[node] : matrix.indptr[node + 1]].tolist()
        if not directed:
            return found + [node] * found.count(node)
        return [*found, *matrix[:, [node]].nonzero()[0].tolist()]

    def subgraph(self, graph: Any, nodes: Nodes, keep: Mask | None, attributes: Declared) -> Any:
        if keep is None:
            return in_class(type(graph), settled(graph)[0][nodes][:, nodes])
        return self.builder(graph)(self.to_edges(graph).cut(nodes, keep))
