"""graph-tool's binary format.

graph-tool's own reader unpickles what the file holds, and allocates whatever length a damaged file
claims. This one does neither, and works where graph-tool is not installed.
"""

import struct
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tgpa_backends.core.edges import Edges
from tgpa_backends.io import attributes
from tgpa_backends.io.options import ReadOptions
from tgpa_backends.io.streams import Document
from tgpa_backends.runtime.errors import FileFormatError

MAGIC = "⛾ gt".encode() + b"\1"  # with the format's version
NODE, EDGE = 1, 2  # whose property it is; 0 is the graph's
# Value types 0 to 5 are these, and 7 to 12 are vectors of them.
NUMBER_TYPES = ["u1", "i2", "i4", "i8", "f8", "g"]
NUMBER_BYTES = [1, 2, 4, 8, 8, 16]
DOUBLE, STRING, FIRST_VECTOR, STRING_VECTOR, PICKLE = 4, 6, 7, 13, 14
NODE_MASK, EDGE_MASK, REVERSED = (
    "_graph__save__vfilter",
    "_graph__save__efilter",
    "_graph__reversed",
)

Properties = dict[str, Any]


@dataclass
class _Cursor:
    data: bytes
    at: int
    byte_order: str

    def take(self, size: int) -> bytes:
        start, self.at = self.at, self.at + size
        if self.at > len(self.data):
            raise FileFormatError(
                f"the file is damaged or cut short: {size:,} bytes should follow byte {start:,}"
            )
        return self.data[start : self.at]

    def byte(self) -> int:
        return self.take(1)[0]

    def length(self) -> int:
        return int(struct.unpack(f"{self.byte_order}Q", self.take(8))[0])

    def vector(self, item_bytes: int = 1) -> bytes:
        return self.take(self.length() * item_bytes)

    def text(self) -> str:
        return self.vector().decode(errors="backslashreplace")

    def values(self, kind: int, count: int) -> NDArray[Any] | list[str] | None:
        """A property's numbers or strings. Vectors and pickles are stepped over."""
        if kind < STRING:
            data = self.take(count * NUMBER_BYTES[kind])
            return np.frombuffer(data, self.byte_order + NUMBER_TYPES[kind])
        if kind == STRING:
            return [self.text() for _ in range(count)]
        if kind > PICKLE:
            raise FileFormatError(f"the file is damaged, or its value type {kind} is a new one")
        for _ in range(count):
            if kind == STRING_VECTOR:
                self.values(STRING, self.length())
            else:
                self.vector(1 if kind == PICKLE else NUMBER_BYTES[kind - FIRST_VECTOR])
        return None


def _index_bytes(n: int) -> int:
    return next(size for size in (1, 2, 4, 8) if n < 256**size)


def read(document: Document, options: ReadOptions) -> Edges:
    data = document.data
    if not data.startswith(MAGIC):
        raise FileFormatError("it does not start as a graph-tool file does")
    cursor = _Cursor(data, len(MAGIC), "<")
    cursor.byte_order = ">" if cursor.byte() else "<"
    cursor.vector()  # a comment
    directed, n = bool(cursor.byte()), cursor.length()
    if 8 * n > len(data):  # each node's list of neighbours starts with its length
        raise FileFormatError(f"it declares {n:,} nodes, but has only {len(data):,} bytes")
    size = _index_bytes(n)
    lists = [cursor.vector(size) for _ in range(n)]
    sources = np.repeat(np.arange(n), np.fromiter(map(len, lists), np.int64, n) // size)
    targets = np.frombuffer(b"".join(lists), f"{cursor.byte_order}u{size}")
    if targets.size and targets.max() >= n:
        raise FileFormatError(f"the file is damaged: it has no node {targets.max()}")
    ends = np.column_stack([sources, targets])

    of_graph, of_nodes, of_edges = _properties(cursor, counts=(1, n, len(ends)))
    for properties, name in ((of_nodes, "name"), (of_edges, "weight")):
        if name in properties and properties[name] is None:
            raise FileFormatError(
                f"the property {name!r} holds vectors or pickled objects, which are never loaded; "
                "save it as strings or numbers"
            )
    weights = attributes.weights({k: v for k, v in of_edges.items() if v is not None}, options)
    names = np.array(attributes.texts(of_nodes["name"]), object) if "name" in of_nodes else None
    if np.any(of_graph.get(REVERSED)):
        ends = ends[:, ::-1]
    graph = Edges(n, ends, directed, weights, names)
    if NODE_MASK in of_nodes or EDGE_MASK in of_edges:
        # Older versions of graph-tool flag a mask that is to be inverted.
        nodes = np.not_equal(of_nodes.get(NODE_MASK, np.ones(n)), np.any(of_graph.get(NODE_MASK)))
        edges = np.not_equal(of_edges.get(EDGE_MASK, 1), np.any(of_graph.get(EDGE_MASK)))
        return _visible(graph, nodes, edges & nodes[ends].all(axis=1))
    return graph


def _properties(cursor: _Cursor, counts: tuple[int, int, int]) -> list[Properties]:
    """Those of the graph, of the nodes and of the edges, under their names in lower case."""
    found: list[Properties] = [{}, {}, {}]
    ended = cursor.at == len(cursor.data)  # NetworKit's files stop here
    for _ in range(0 if ended else cursor.length()):
        if (owner := cursor.byte()) > EDGE:
            raise FileFormatError(f"the file is damaged at byte {cursor.at:,}")
        name = cursor.text().lower()
        found[owner][name] = cursor.values(cursor.byte(), counts[owner])
    return found


def _visible(graph: Edges, nodes: NDArray[np.bool_], edges: NDArray[np.bool_]) -> Edges:
    """A view is saved as its whole base graph and two masks."""
    return Edges(
        int(nodes.sum()),
        (np.cumsum(nodes) - 1)[graph.ends[edges]],
        graph.directed,
        None if graph.weights is None else graph.weights[edges],
        None if graph.names is None else graph.names[nodes],
    )


def write(edges: Edges) -> Iterator[bytes]:
    def length(count: int) -> bytes:
        return struct.pack("<Q", count)

    def text(string: str) -> bytes:
        return length(len(data := string.encode())) + data

    yield MAGIC + b"\0" + text("tgpa-backends") + bytes([edges.directed]) + length(edges.n)
    sources, size = edges.ends[:, 0], _index_bytes(edges.n)
    order = np.argsort(sources, kind="stable")
    targets = edges.ends[order, 1].astype(f"<u{size}").view(np.uint8)
    degrees = np.bincount(sources, minlength=edges.n)
    starts = np.repeat((degrees.cumsum() - degrees) * size, 8)
    yield np.insert(targets, starts, degrees.astype("<u8").view(np.uint8)).tobytes()
    yield length((edges.names is not None) + (edges.weights is not None))
    if edges.names is not None:
        yield bytes([NODE]) + text("name") + bytes([STRING]) + b"".join(map(text, edges.names))
    if edges.weights is not None:
        yield bytes([EDGE]) + text("weight") + bytes([DOUBLE])
        yield edges.weights[order].astype("<f8").tobytes()
