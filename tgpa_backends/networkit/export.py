"""A NetworKit graph's edges as arrays. Its only bulk export is to a file."""

import tempfile
from itertools import chain
from pathlib import Path
from typing import Any

import networkit as nk
import numpy as np

from tgpa_backends import kernels
from tgpa_backends.core.edges import Edges
from tgpa_backends.networkit.ids import positions
from tgpa_backends.runtime.arrays import Floats, Ints

FEW_EDGES = 20_000  # under this, tuples are quicker than a file
_GT_HEADER_BYTES = 25


def ends_of(graph: nk.Graph) -> Any:
    """The pairs of ``iterEdges()``, as positions."""
    if graph.numberOfEdges() < FEW_EDGES:
        return positions(graph, np.fromiter(chain.from_iterable(graph.iterEdges()), np.int64))
    if not graph.isDirected():
        lists = graph.upperNodeIdBound(), kernels.binary.VARIABLE, 4
        return positions(
            graph, _through_file(graph, nk.graphio.ThrillGraphBinaryWriter(), 0, *lists)
        )
    # That faster writer drops half the arcs. This one numbers the nodes by position.
    n = graph.numberOfNodes()
    id_width = next(width for width in (1, 2, 4) if n < 256**width)
    return _through_file(
        graph, nk.graphio.GraphToolBinaryWriter(), _GT_HEADER_BYTES, n, 8, id_width
    )


def _through_file(
    graph: nk.Graph, writer: Any, start: int, n: int, length_width: int, id_width: int
) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "edges")
        writer.write(graph, str(path))
        data = np.fromfile(path, np.uint8)
    ends: Any = np.empty((len(data) // id_width, 2), np.int32)
    count, stop = kernels.binary.read_lists(data, start, n, length_width, id_width, ends)
    if stop != len(data):
        raise OSError(f"NetworKit could not write its edges to {path.parents[1]}; is it full?")
    return ends[:count]


def weights_of(graph: nk.Graph) -> Floats:
    """In the order of `ends_of`."""
    return np.fromiter(chain.from_iterable(graph.iterEdgesWeights()), np.float64)[2::3].copy()


def ids_and_weights(graph: nk.Graph) -> tuple[Ints, Floats]:
    """Each edge's id and weight, in the order of `ends_of`. Only ``forEdges`` tells the ids."""
    flat: list[float] = []
    graph.forEdges(lambda *edge: flat.extend(edge))
    rows = np.array(flat, np.float64).reshape(-1, 4)
    if not graph.isDirected():  # it then goes by the larger end, and `ends_of` by the smaller
        n = graph.numberOfNodes()
        visited = Edges(n, positions(graph, rows[:, :2].astype(np.int64))).keys()
        exported = Edges(n, ends_of(graph)).keys()
        rows[np.argsort(exported, kind="stable")] = rows[np.argsort(visited, kind="stable")]
    return rows[:, 3].astype(np.int64), rows[:, 2].copy()
