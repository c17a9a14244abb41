"""NumPy's .npy, and .npz files as ``scipy.sparse.save_npz`` or ``numpy.savez`` write them."""

import io
import zipfile
import zlib
from tokenize import TokenError
from typing import Any

import numpy as np
import pyarrow as pa
from scipy import sparse

from tgpa_backends.core.edges import Edges
from tgpa_backends.core.inputs import may_list_edges
from tgpa_backends.core.registry import get_backend
from tgpa_backends.io.formats import Written
from tgpa_backends.io.formats.matrices import graph_of_matrix
from tgpa_backends.io.naming import one_of_several
from tgpa_backends.io.options import ReadOptions
from tgpa_backends.io.streams import Document
from tgpa_backends.io.tables import edgelist
from tgpa_backends.io.tables.grid import Grid
from tgpa_backends.runtime.errors import FileFormatError, InputError

_DAMAGE = (ValueError, TypeError, KeyError, EOFError, OSError, SyntaxError, RuntimeError)
_DAMAGE += (MemoryError, TokenError, zipfile.BadZipFile, zlib.error)  # type: ignore[assignment]


def read(document: Document, options: ReadOptions) -> Edges:
    try:
        matrix = _load(document.data, options)
    except InputError:
        raise
    except _DAMAGE as error:
        raise FileFormatError(
            f"it is damaged, or holds pickled objects, which are never loaded ({error!s:.80})"
        ) from None
    return graph_of_array(matrix, options)


def graph_of_array(matrix: Any, options: ReadOptions) -> Edges:
    """An array is a matrix, unless its shape or the options say that it lists edges."""
    if sparse.issparse(matrix) or matrix.ndim != 2 or matrix.dtype.kind not in "biufU":
        return graph_of_matrix(matrix, options)
    told_ends = options.source_column is not None or options.target_column is not None
    if not (
        told_ends or matrix.dtype.kind == "U" or (may_list_edges(matrix) and not options.two_mode)
    ):
        return graph_of_matrix(matrix, options)
    table = matrix.T if matrix.shape[0] < min(4, matrix.shape[1]) else matrix
    grid = Grid([pa.array(column.tolist()).cast(pa.string()) for column in table.T])
    if not told_ends and matrix.dtype.kind != "U":
        raise grid.unclear(
            "this may list edges or be a matrix; "
            "give source_column= and target_column=, or pass two_mode=True"
        )
    return edgelist.graph_of(grid, options)


def _load(data: bytes, options: ReadOptions) -> Any:
    loaded = np.load(io.BytesIO(data), allow_pickle=False)
    if isinstance(loaded, np.ndarray):
        return loaded
    with loaded:
        if "format" not in loaded:
            return loaded[loaded.files[one_of_several(loaded.files, "array", options)]]
    matrix = sparse.load_npz(io.BytesIO(data))
    if hasattr(matrix, "check_format"):  # SciPy trusts the indices, and crashes on a wrong one
        matrix.check_format(full_check=True)
    return matrix


def write(edges: Edges) -> Written:
    backend, file = get_backend("scipy"), io.BytesIO()
    matrix, lost = backend.from_edges(edges), backend.cannot_hold(edges)
    if edges.directed and not backend.is_directed(matrix):
        lost.append("the direction (the matrix is symmetric)")
    sparse.save_npz(file, matrix)
    return Written([file.getvalue()], lost)
