"""The file formats. To add one, add an entry to `FORMATS` and write the module that it names."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from tgpa_backends.io.streams import STANDARD_STREAM, Document, format_suffix
from tgpa_backends.runtime.checks import one_of
from tgpa_backends.runtime.errors import FileFormatError, InputError

if TYPE_CHECKING:
    from tgpa_backends.core.edges import Edges
    from tgpa_backends.io.options import ReadOptions


class Written(NamedTuple):
    """A file's content, and in words what it has no place for."""

    chunks: Iterable[bytes]
    lost: Sequence[str] = ()


@dataclass(frozen=True)
class Format:
    """`module` defines ``read(document, options)`` and, if `writable`, ``write(edges)``.

    It is imported on first use, so that listing the formats costs nothing.
    """

    module: str
    suffixes: tuple[str, ...]
    signature: bytes | None = None  # how a file starts, after any comments
    writable: bool = True
    holds_all: bool = False  # whether it has a place for any attribute, and for gaps in one
    counts_from_one: bool = False  # whether its nodes go by the numbers 1 to n
    reading: Mapping[str, Any] = field(default_factory=dict)  # further arguments of each function
    writing: Mapping[str, Any] = field(default_factory=dict)

    def read(self, document: Document, options: ReadOptions) -> Edges:
        module = import_module(f"tgpa_backends.io.{self.module}")
        edges: Edges = module.read(document, options, **self.reading)
        return edges

    def write(self, edges: Edges) -> Written:
        name = "tables.writing" if self.module == _TABLE else self.module
        written: Written = import_module(f"tgpa_backends.io.{name}").write(edges, **self.writing)
        return written


_TABLE = "tables.edgelist"
_XML = rb"(?:<[?!](?:[^>]|>(?<!-->)(?=[^<]*-->))*+>\s*+)*+<(?:\w+:)?"
FORMATS = {
    "edgelist": Format(_TABLE, (".txt", ".edges", ".edgelist", ".el", ".ncol", ".dat")),
    "csv": Format(_TABLE, (".csv",), writing={"separator": ","}),
    "tsv": Format(_TABLE, (".tsv", ".tab"), writing={"separator": "\t"}),
    "parquet": Format("formats.parquet", (".parquet", ".pq"), rb"PAR1\x15", holds_all=True),
    "graphml": Format(
        "formats.graphml", (".graphml", ".xml"), _XML + rb"graphml[\s>]", holds_all=True
    ),
    "gexf": Format("formats.gexf", (".gexf",), _XML + rb"gexf[\s>]", holds_all=True),
    "gml": Format(
        "formats.gml",
        (".gml",),
        rb'(?:(?:Creator\s+"[^"]*"|Version\s+\S+)\s+)*graph\s*\[',
        holds_all=True,
    ),
    "json": Format(
        "formats.node_link",
        (".json",),
        rb'\{\s*"(?:directed|multigraph|graph|nodes|links|edges)"\s*:',
        holds_all=True,
    ),
    "gt": Format("formats.gt", (".gt",), "⛾ gt".encode(), holds_all=True),
    "pajek": Format(
        "formats.pajek",
        (".net", ".pajek"),
        rb"\*(?:vertices|network|partition|vector)\s",
        counts_from_one=True,
    ),
    "paj": Format("formats.pajek", (".paj",), counts_from_one=True, writing={"project": True}),
    "metis": Format("formats.metis", (".graph", ".metis"), counts_from_one=True),
    "mtx": Format(
        "formats.matrix_market", (".mtx", ".mm"), rb"%%?\s*MatrixMarket\s", counts_from_one=True
    ),
    "npz": Format("formats.numpy_files", (".npz",)),
    "npy": Format("formats.numpy_files", (".npy",), rb"\x93NUMPY", writable=False),
    "mat": Format("formats.matlab", (".mat",), rb"MATLAB \d\.\d MAT-file", writable=False),
    "matrix": Format("formats.matrix_table", (), writable=False),
    "adjlist": Format("formats.lists", (".adjlist", ".adj"), writable=False),
    "sif": Format("formats.lists", (".sif",), writable=False, reading={"interactions": True}),
    "excel": Format(
        "formats.workbook", (".xlsx", ".xlsm", ".xls", ".xlsb", ".ods"), writable=False
    ),
    "zip": Format("formats.archive", (".zip",), writable=False),
}
WRITABLE = {name: format for name, format in FORMATS.items() if format.writable}

_BY_SUFFIX = {suffix: format for format in FORMATS.values() for suffix in format.suffixes}
_LEADING_COMMENTS = rb"(?:\xef\xbb\xbf)?\s*+(?:[#%].*+\s++)*?"
# Text that would otherwise pass for an edge list, and files that must never be loaded.
_FOREIGN = {".dot", ".gdf", ".gv", ".lgl", ".dl", ".gpickle", ".pickle", ".picklez", ".pkl"}


def format_of(document: Document, name: str | None = None) -> Format:
    """The one of that name; else by how the file starts, else by its suffix, else an edge list."""
    start, suffix = document.data[: 2**16], format_suffix(document.path)
    if name is not None and not (name == "matrix" and suffix in FORMATS["excel"].suffixes):
        return FORMATS[name]
    if suffix in _FOREIGN:
        raise FileFormatError(f"{suffix} files are not read; export one of {', '.join(WRITABLE)}")
    if suffix in (".tar", ".tgz", ".7z"):
        raise FileFormatError("this is an archive; unpack it and name the file inside")
    for format in FORMATS.values():
        if format.signature and re.match(
            rb"(?i)%b(?:%b)" % (_LEADING_COMMENTS, format.signature), start
        ):
            return format
    if start.startswith(b"PK\3\4") and suffix not in _BY_SUFFIX:
        return FORMATS["zip"]
    return _BY_SUFFIX.get(suffix, FORMATS["edgelist"])


def format_to_write(path: Path, name: str | None = None) -> Format:
    if name is not None:
        one_of("the format to write", name, WRITABLE)
        return WRITABLE[name]
    suffix = format_suffix(path)
    if path == STANDARD_STREAM or not suffix:
        return FORMATS["edgelist"]
    if suffix not in _BY_SUFFIX or not _BY_SUFFIX[suffix].writable:
        raise InputError(
            f"cannot write {path}: no format that is written has the suffix {suffix}; "
            f"use one of {', '.join(format.suffixes[0] for format in WRITABLE.values())}"
        )
    return _BY_SUFFIX[suffix]
