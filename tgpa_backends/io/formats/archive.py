"""A zip file that holds a graph file and perhaps a node table, as Netzschleuder's do."""

import io
import zipfile
import zlib
from dataclasses import replace
from pathlib import Path

from tgpa_backends.core.edges import Edges
from tgpa_backends.io import node_table
from tgpa_backends.io.formats import FORMATS, format_of
from tgpa_backends.io.naming import one_of_several
from tgpa_backends.io.options import ReadOptions
from tgpa_backends.io.streams import Document
from tgpa_backends.io.tables.parsing import read_grid
from tgpa_backends.runtime.checks import require_memory
from tgpa_backends.runtime.errors import FileFormatError

_GRAPH_PROPERTIES = "gprops.csv"


def read(document: Document, options: ReadOptions) -> Edges:
    members = _members(document)
    if "[Content_Types].xml" in members or "content.xml" in members:  # an open file has no suffix
        return FORMATS["excel"].read(document, options)
    if all(name.endswith(".npy") for name in members) and members:
        return FORMATS["npz"].read(document, options)
    own = members.pop(next((n for n in members if Path(n).name == _GRAPH_PROPERTIES), ""), None)
    tables = [name for name in members if node_table.is_named_for_nodes(Path(name).stem)]
    nodes = members.pop(tables[0]) if len(tables) == 1 and len(members) > 1 else None
    names = [
        name for name in members if not Path(name).name.lower().startswith(("readme", "licen"))
    ]
    chosen = members[names[one_of_several(names, "file", options)]]
    if (format := format_of(chosen)) is FORMATS["zip"]:
        raise FileFormatError("this is an archive inside an archive; unpack it")
    graph = format.read(chosen, replace(options, part=None))
    if nodes is not None and options.nodes is None:
        graph = node_table.attach(graph, read_grid(nodes, ReadOptions(), headed=True), options)
    if (
        own is not None
        and (grid := read_grid(own, ReadOptions(), headed=True)).columns[1:]
        and not grid.columns[2:]
    ):
        properties = dict(zip(*(column.to_pylist() for column in grid.columns), strict=True))
        graph = graph.with_attributes(graph.attributes._replace(graph=properties))
    return graph


def _members(document: Document) -> dict[str, Document]:
    """Its files, less the hidden ones that macOS adds."""
    try:
        with zipfile.ZipFile(io.BytesIO(document.data)) as archive:
            files = [
                each
                for each in archive.infolist()
                if not each.is_dir() and not Path(each.filename).name.startswith(".")
            ]
            require_memory(
                sum(each.file_size for each in files), "unpacking it", "unpack the one file"
            )
            return {
                each.filename: Document(Path(each.filename), archive.read(each), document.encoding)
                for each in files
            }
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, OSError) as error:
        raise FileFormatError(
            f"the archive is damaged, cut short or locked ({error!s:.80})"
        ) from None
