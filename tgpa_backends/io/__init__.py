"""Read and write graph files.

The commands import this package to list its formats and options, so it loads NumPy lazily.
"""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack, overload

from tgpa_backends.io import streams
from tgpa_backends.io.formats import Format, format_called, format_of, format_to_write
from tgpa_backends.io.options import ReadKeywords, ReadOptions
from tgpa_backends.runtime.atomic import check_destination
from tgpa_backends.runtime.checks import one_of
from tgpa_backends.runtime.errors import FileFormatError, InputError, LimitError, warn_of_loss

if TYPE_CHECKING:
    from tgpa_backends.core import graph_types as types
    from tgpa_backends.core.edges import Edges
    from tgpa_backends.core.protocol import GraphBackend
    from tgpa_backends.core.protocol.records import Declared, G
    from tgpa_backends.core.registry import BackendChoice
    from tgpa_backends.runtime.arrays import Floats

File = str | os.PathLike[str]


@overload
def read(
    path: File, *, backend: types.IGraphName, **options: Unpack[ReadKeywords]
) -> types.IGraph: ...
@overload
def read(
    path: File, *, backend: types.NetworKitName, **options: Unpack[ReadKeywords]
) -> types.NetworKit: ...
@overload
def read(
    path: File, *, backend: types.GraphToolName, **options: Unpack[ReadKeywords]
) -> types.GraphTool: ...
@overload
def read(
    path: File, *, backend: types.NetworkXName, **options: Unpack[ReadKeywords]
) -> types.NetworkX: ...
@overload
def read(
    path: File, *, backend: types.SciPyName, **options: Unpack[ReadKeywords]
) -> types.SciPy: ...
@overload
def read(path: File, *, backend: GraphBackend[G], **options: Unpack[ReadKeywords]) -> G: ...
@overload
def read(path: File, *, backend: BackendChoice = None, **options: Unpack[ReadKeywords]) -> Any: ...
def read(path: File, *, backend: BackendChoice = None, **options: Unpack[ReadKeywords]) -> Any:
    """Read a file as a graph of the backend's own type.

    The format follows from the content and the suffix, and ``"-"`` is standard input. Loops and
    repeated edges are kept. Names become the node attribute "name", and weights the edge attribute
    "weight". The `options`, which are the fields of `ReadOptions`, settle what a file leaves open:
    ``read("calls.csv", directed=True, source_column="caller", target_column="callee")``.

    Raises `FileFormatError`, with the cause and the line, if the file is broken or ambiguous.
    """
    from tgpa_backends.core.prepared import build
    from tgpa_backends.core.registry import get_backend

    target = get_backend(backend)
    return build(read_edges(path, **options), target)


def write(
    graph: object, path: File, *, format: str | None = None, attributes: Declared | None = None
) -> None:
    """Write any backend's graph, in the format and compression that the suffixes name.

    ``"-"`` is standard output. The file appears whole or not at all, and `read` gives the same
    graph back. Raises `InputError` if the format cannot hold the graph.
    """
    from tgpa_backends.core.prepared import Prepared

    check_writable(path, format)
    write_edges(Prepared.of(graph, declared=attributes).edges, path, format=format)


def read_edges(path: File, **options: Any) -> Edges:
    """`read`, without building a library's graph."""
    from tgpa_backends.core.edges import Edges

    chosen = _options(options)
    format = None if chosen.format is None else format_called(chosen.format)
    with _opened(path, chosen) as document:
        edges = (format or format_of(document)).read(document, chosen)
        if chosen.weighted and edges.weights is None:
            raise FileFormatError("there are no weights; if a column holds them, name it")
    directed = edges.directed if chosen.directed is None else chosen.directed
    weights = None if chosen.weighted is False else edges.weights
    return Edges(edges.n, edges.ends, directed, weights, edges.names)


def write_edges(edges: Edges, path: File, *, format: str | None = None) -> None:
    """`write`, for a graph that is already a list of edges."""
    import numpy as np

    from tgpa_backends.core.columns import spoken
    from tgpa_backends.core.edges import Edges

    if edges.weights is not None and not np.isfinite(edges.weights).all():
        raise InputError(f"cannot write {path}: a weight is infinite or not a number")
    held = [("node", edges.name_key), ("edge", edges.weight_key)]
    lost = [spoken(*each[:2]) for each in edges.attributes.columns() if each[:2] not in held]
    names = None if edges.names is None else list(map(str, edges.names))
    edges = Edges(edges.n, edges.ends, edges.directed, edges.weights, names)
    streams.save(check_writable(path, format).write(edges), Path(path))
    warn_of_loss(str(path), lost)


def check_writable(path: File, format: str | None = None) -> Format:
    """Refuse a missing folder, an unknown format or a missing library, before any long work."""
    target = Path(path)
    if target != streams.STANDARD_STREAM:
        check_destination(target)
        streams.compressor(target)
    return format_to_write(target) if format is None else format_called(format)


def read_values(path: File, *, column: str | int | None = None, **options: Any) -> Floats:
    """Read a column of numbers, chosen by name or by number from 1 if there are several."""
    from tgpa_backends.io import values

    chosen = _options(options)
    with _opened(path, chosen) as document:
        return values.read(document, column, chosen)


def _options(given: dict[str, Any]) -> ReadOptions:
    for name in given:
        one_of("a reading option", name, [field.name for field in fields(ReadOptions)])
    return ReadOptions(**given)


@contextmanager
def _opened(path: File, options: ReadOptions) -> Iterator[streams.Document]:
    """Yield the file's content, and put the file's name on what is found wrong with it."""
    source = Path(path)
    try:
        yield streams.load(source, options.encoding)
    except (FileFormatError, LimitError) as error:
        name = "standard input" if source == streams.STANDARD_STREAM else source
        raise type(error)(f"{name}: {error}") from None
