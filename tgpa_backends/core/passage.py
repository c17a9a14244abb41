"""How a command puts a file's graph through the library that its user named."""

from tgpa_backends.core.edges import Edges
from tgpa_backends.core.prepared import Prepared
from tgpa_backends.core.registry import Backend
from tgpa_backends.runtime.arrays import Nodes


def through(
    edges: Edges, backend: Backend, nodes: Nodes | None = None, pairs: Nodes | None = None
) -> Edges:
    """Have the library load the graph, cut it if `nodes` are given, and say which edges it holds.

    Those are then taken from the record, with their attributes and in their order. So the file is
    the same on every backend, even one that holds no names or parallel edges.
    """
    structure = Prepared(backend.from_edges(edges.bare()), backend)
    graph = structure.native if nodes is None else structure.subgraph(nodes, pairs)
    held = backend.to_edges(graph, labelled=False).ends
    return edges.cut(nodes, edges.joining(held if nodes is None else nodes[held]))
