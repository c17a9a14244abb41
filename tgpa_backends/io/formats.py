"""The file formats. To add one, add an entry to `FORMATS` and write the module that it names."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from tgpa_backends.io.streams import STANDARD_STREAM, Document, format_suffix
from tgpa_backends.runtime.checks import one_of
from tgpa_backends.runtime.errors import FileFormatError, InputError

if TYPE_CHECKING:
    from tgpa_backends.core.edges import Edges
    from tgpa_backends.io.options import ReadOptions


@dataclass(frozen=True)
class Format:
    """`module` defines ``read(document, options)`` and ``write(edges, **style)``.

    It is imported on first use, so that listing the formats costs nothing.
    """

    module: str
    suffixes: tuple[str, ...]
    signature: bytes | None = None  # how a file starts, after any comments
    style: Mapping[str, str] = field(default_factory=dict)

    def read(self, document: Document, options: ReadOptions) -> Edges:
        edges: Edges = import_module(f".{self.module}", __package__).read(document, options)
        return edges

    def write(self, edges: Edges) -> Iterable[bytes]:
        module = import_module(f".{self.module}", __package__)
        chunks: Iterable[bytes] = module.write(edges, **self.style)
        return chunks


FORMATS = {
    "edgelist": Format("edgelist", (".txt", ".edges", ".edgelist", ".el", ".ncol", ".dat")),
    "csv": Format("edgelist", (".csv",), style={"separator": ","}),
    "tsv": Format("edgelist", (".tsv", ".tab"), style={"separator": "\t"}),
    "mtx": Format("matrix_market", (".mtx", ".mm"), rb"%%?\s*MatrixMarket\s"),
    "graphml": Format("graphml", (".graphml", ".xml"), rb"<\?xml\s|<graphml[\s>]"),
    "gml": Format("gml", (".gml",), rb'(?:(?:Creator\s+"|Version\s+\d).*\s+)*graph\s*\['),
    "pajek": Format("pajek", (".net", ".pajek"), rb"\*(?:vertices|network)\s"),
    "metis": Format("metis", (".graph", ".metis")),
    "gt": Format("gt", (".gt",), "⛾ gt".encode()),
}
_BY_SUFFIX = {suffix: format for format in FORMATS.values() for suffix in format.suffixes}
_LEADING_COMMENTS = rb"(?:\xef\xbb\xbf)?\s*+(?:[#%].*+\s++)*?"

# Text that would otherwise pass for an edge list, and files that must never be loaded.
_FOREIGN = {".adjlist", ".dot", ".gdf", ".gexf", ".gv", ".json", ".lgl", ".sif", ".xls", ".xlsx"}
_FOREIGN |= {".gpickle", ".pickle", ".picklez", ".pkl"}


def format_called(name: str) -> Format:
    one_of("format", name, FORMATS)
    return FORMATS[name]


def format_of(document: Document) -> Format:
    """By how the file starts, else by its suffix, else an edge list."""
    start = document.data[: 2**16]
    suffix = format_suffix(document.path)
    if suffix in _FOREIGN:
        raise FileFormatError(f"{suffix} files are not read; export one of {', '.join(FORMATS)}")
    for format in FORMATS.values():
        if format.signature and re.match(
            rb"(?i)%b(?:%b)" % (_LEADING_COMMENTS, format.signature), start
        ):
            return format
    return _BY_SUFFIX.get(suffix, FORMATS["edgelist"])


def format_to_write(path: Path) -> Format:
    suffix = format_suffix(path)
    if path == STANDARD_STREAM or not suffix:
        return FORMATS["edgelist"]
    if suffix not in _BY_SUFFIX:
        raise InputError(
            f"cannot write {path}: no format has the suffix {suffix}; "
            f"use one of {', '.join(format.suffixes[0] for format in FORMATS.values())}"
        )
    return _BY_SUFFIX[suffix]
