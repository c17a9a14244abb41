"""Pajek's .net files, parsed by igraph."""

import re
from collections.abc import Iterator

from tgpa_backends.core.edges import Edges
from tgpa_backends.io import attributes, ids, rendering
from tgpa_backends.io.limits import check_claim
from tgpa_backends.io.options import ReadOptions
from tgpa_backends.io.streams import Document, broken
from tgpa_backends.runtime.errors import FileFormatError

_VERTICES = re.compile(r"(?im)^[ \t]*\*vertices\s+([0-9]{1,100})")
# A section's kind, and the first digit of its first row if it has one.
_SECTION = re.compile(r"(?i)\*(arcs|edges|matrix)(?:list)?\b.*+\s*+(?:%.*+\s*+)*+([0-9])?")
_UNSAFE = r'[\x00-\x1f"\\*]|&(?=#?\w+;)'


def read(document: Document, options: ReadOptions) -> Edges:
    from tgpa_backends.igraph import files

    text = document.text
    if not (counts := _VERTICES.findall(text)):
        raise FileFormatError("a Pajek file needs a *Vertices line; is --format edgelist meant?")
    check_claim(max(map(int, counts)))
    directed = _is_directed(text, options)
    # Parsed as arcs, each edge keeps its ends in order.
    arcs = re.sub(r"(?i)(\n[ \t]*\*)edges", r"\1arcs", text)
    try:
        bare, of_nodes, of_edges = files.parse(arcs + "\n", "Pajek")
    except FileFormatError as error:
        raise _with_line(error, text) from None
    names = None
    if "name" in of_nodes:
        names = list(map(attributes.unescape, of_nodes["name"]))
        if '""' not in text:  # so a blank is a missing label
            names = [name or str(number) for number, name in enumerate(names, 1)]
        names = ids.unless_counting(names)
    return Edges(bare.n, bare.ends, directed, attributes.weights(of_edges, options), names)


def _with_line(error: FileFormatError, text: str) -> FileFormatError:
    """igraph names a vertex that is out of range, but not its line."""
    vertex = re.search(r"Invalid vertex ID \((-?[0-9]+)\)", str(error))
    row = vertex and re.search(rf"(?m)^[ \t]*(?:[0-9]+[ \t]+)?{vertex[1]}\b", text)
    return broken(text.count("\n", 0, row.start()) + 1, str(error)) if row else error


def _is_directed(text: str, options: ReadOptions) -> bool:
    """Pajek writes both headings and leaves one empty, where igraph goes by the last."""
    sections = [(kind.lower() != "edges", filled) for kind, filled in _SECTION.findall(text)]
    kinds = {directed for directed, filled in sections if filled}
    if len(kinds) > 1 and options.directed is None:
        raise FileFormatError(attributes.MIXED_DIRECTIONS)
    return (kinds or {directed for directed, _ in sections}) == {True}


def write(edges: Edges) -> Iterator[bytes]:
    numbers = rendering.numerals(1, edges.n + 1)
    if edges.names is None:
        names = rendering.numerals(0, edges.n)
    else:
        names = rendering.encoded([attributes.escape(name, _UNSAFE) for name in edges.names])
    yield f"*Vertices {edges.n}\n".encode()
    yield rendering.lines('{} "{}"\n', numbers, names)
    yield b"*Arcs\n" if edges.directed else b"*Edges\n"
    yield from rendering.edge_lines(edges, numbers, "{} {}{}\n", " {}")
