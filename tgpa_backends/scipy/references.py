"""SciPy's own searches, as references for conformance."""

from typing import Any

from scipy.sparse import csgraph

from tgpa_backends.core.protocol.references import References


class SciPyReferences(References[Any]):
    def reference_search(self, graph: Any, method: str) -> list[int] | None:
        search = getattr(csgraph, f"{method}_order")
        return list(search(graph, 0, return_predecessors=False).tolist())
