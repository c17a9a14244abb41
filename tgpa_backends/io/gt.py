"""graph-tool's binary format, through graph-tool."""

import struct
from collections.abc import Iterator

from tgpa_backends.edges import Edges
from tgpa_backends.errors import FileFormatError
from tgpa_backends.graphtool import files
from tgpa_backends.io.options import ReadOptions
from tgpa_backends.io.streams import Document

MAGIC = "⛾ gt".encode()


def read(document: Document, options: ReadOptions) -> Edges:
    data = document.data
    if not data.startswith(MAGIC):
        raise FileFormatError("it does not start as a graph-tool file does")
    # The magic, a version, the byte order, a comment with its length, the direction, the nodes.
    word = ">Q" if data[7:8] == b"\1" else "<Q"
    try:
        (comment,) = struct.unpack_from(word, data, 8)
        (nodes,) = struct.unpack_from(word, data, 17 + min(comment, len(data)))
    except struct.error:
        raise FileFormatError("the file is damaged or cut short") from None
    if 8 * nodes > len(data):  # each node's list of neighbours starts with its length
        raise FileFormatError(f"it declares {nodes:,} nodes, but has only {len(data):,} bytes")
    return files.parse(data)


def write(edges: Edges) -> Iterator[bytes]:
    yield files.render(edges)
