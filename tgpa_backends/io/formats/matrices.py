"""What a matrix in a file means as a graph."""

from typing import Any

import numpy as np

from tgpa_backends.core.columns import Column
from tgpa_backends.core.edges import Edges
from tgpa_backends.core.inputs import two_mode_graph
from tgpa_backends.core.matrices import edges_of_matrix
from tgpa_backends.io.limits import check_claim
from tgpa_backends.io.naming import names_from
from tgpa_backends.io.options import ReadOptions
from tgpa_backends.runtime.errors import FileFormatError


def graph_of_matrix(
    matrix: Any,
    options: ReadOptions,
    rows: list[str] | None = None,
    columns: list[str] | None = None,
) -> Edges:
    """Its entries are weights. It has two modes if asked, or if it is not square."""
    if matrix.ndim != 2 or matrix.dtype.kind not in "biuf":
        raise FileFormatError(
            f"expected a matrix of real numbers, not {matrix.shape} of {matrix.dtype}"
        )
    height, width = matrix.shape
    check_claim(height + width)
    if options.two_mode is False and height != width:
        raise FileFormatError(f"a matrix of {height} by {width} cannot have one mode")
    if options.two_mode or height != width:
        graph = two_mode_graph(matrix)
        names = (
            (rows or _numbered(height)) + (columns or _numbered(width)) if rows or columns else None
        )
    else:
        graph, names = edges_of_matrix(matrix), rows or columns
        graph = both_ways(graph) if options.directed and not graph.directed else graph
    of_nodes = (names_from(Column.of(names)) if names else {}) | graph.node_attributes
    weights = {} if graph.weights is None else {"weight": Column("float", graph.weights)}
    return graph.with_attributes(graph.attributes._replace(nodes=of_nodes, edges=weights))


def _numbered(count: int) -> list[str]:
    return list(map(str, range(1, count + 1)))


def both_ways(graph: Edges) -> Edges:
    """Each edge of a symmetric matrix as its two arcs."""
    mirrored = np.flatnonzero(graph.ends[:, 0] != graph.ends[:, 1])
    arcs = graph.cut(keep=np.append(np.arange(len(graph)), mirrored))
    arcs.ends[len(graph) :] = graph.ends[mirrored, ::-1]
    return arcs.with_direction(True)
