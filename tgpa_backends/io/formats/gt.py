"""graph-tool's binary format.

graph-tool's own reader unpickles what the file holds, and allocates whatever length a damaged file
claims. This one does neither, and works where graph-tool is not installed.
"""

import struct
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from tgpa_backends.core.columns import Column, Columns, spoken
from tgpa_backends.core.edges import Edges
from tgpa_backends.io import catalogue, naming
from tgpa_backends.io.formats import Written
from tgpa_backends.io.options import ReadOptions
from tgpa_backends.io.streams import Document
from tgpa_backends.runtime.arrays import objects
from tgpa_backends.runtime.errors import FileFormatError, warn_of_loss

MAGIC = "⛾ gt".encode() + b"\1"  # with the format's version
OWNERS = ("graph", "node", "edge")
# Value types 0 to 5 are these and 6 is text. Types 7 to 13 are vectors of them.
NUMBER_TYPES = ["u1", "i2", "i4", "i8", "f8", "g"]
NUMBER_BYTES = [1, 2, 4, 8, 8, 16]
BOOL, STRING, VECTOR, PICKLE = 0, 6, 7, 14
TYPE_OF_KIND = {"bool": BOOL, "int": 3, "float": 4, "text": STRING}
NODE_MASK, EDGE_MASK, REVERSED = (
    "_Graph__save__vfilter",
    "_Graph__save__efilter",
    "_Graph__reversed",
)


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

    def column(self, kind: int, count: int) -> Column | None:
        """A property's values. Pickles are stepped over."""
        if kind < STRING:
            numbers = np.frombuffer(
                self.take(count * NUMBER_BYTES[kind]), self.byte_order + NUMBER_TYPES[kind]
            )
            with np.errstate(all="ignore"):  # a long double is rounded
                return Column.of(
                    numbers.astype({BOOL: bool, 5: float}.get(kind, NUMBER_TYPES[kind]))
                )
        if kind == STRING:
            return Column("text", objects([self.text() for _ in range(count)]))
        if kind < PICKLE:
            vectors = [self.column(kind - VECTOR, self.length()) for _ in range(count)]
            return Column("object", objects([list(vector or ()) for vector in vectors]))
        if kind > PICKLE:
            raise FileFormatError(f"the file is damaged, or its value type {kind} is a new one")
        for _ in range(count):
            self.vector()
        return None


def _index_bytes(n: int) -> int:
    return next(size for size in (1, 2, 4, 8) if n < 256**size)


def read(document: Document, options: ReadOptions) -> Edges:
    data = document.data
    if not data.startswith(MAGIC):
        raise FileFormatError("it does not start as a graph-tool file does")
    cursor = _Cursor(data, len(MAGIC), "<")
    cursor.byte_order = ">" if cursor.byte() else "<"
    comment, directed, n = cursor.text(), bool(cursor.byte()), cursor.length()
    if 8 * n > len(data):  # each node's list of neighbours starts with its length
        raise FileFormatError(f"it declares {n:,} nodes, but has only {len(data):,} bytes")
    size = _index_bytes(n)
    lists = [cursor.vector(size) for _ in range(n)]
    sources = np.repeat(np.arange(n), np.fromiter(map(len, lists), np.int64, n) // size)
    targets = np.frombuffer(b"".join(lists), f"{cursor.byte_order}u{size}")
    if targets.size and targets.max() >= n:
        raise FileFormatError(f"the file is damaged: it has no node {targets.max()}")
    ends = np.column_stack([sources, targets])

    by_networkit = not comment and cursor.at == len(data)  # its files alone end without properties
    of_graph, of_nodes, of_edges = _properties(
        cursor, 0 if by_networkit else cursor.length(), (1, n, len(ends))
    )
    own = {name: column.tolist()[0] for name, column in of_graph.items()}
    reverse, *inverted = (bool(own.pop(name, False)) for name in (REVERSED, NODE_MASK, EDGE_MASK))
    masks = of_nodes.pop(NODE_MASK, None), of_edges.pop(EDGE_MASK, None)
    graph = Edges(
        n,
        ends[:, ::-1] if reverse else ends,
        directed,
        node_attributes=of_nodes,
        edge_attributes=of_edges,
        graph_attributes=own,
    )
    if masks != (None, None):  # a view is saved as its whole base graph and these masks
        nodes, edges = (
            np.ones(count, bool) if mask is None else mask.values.astype(bool) != flipped
            for mask, flipped, count in zip(masks, inverted, (n, len(ends)), strict=True)
        )
        graph = graph.cut(np.flatnonzero(nodes), edges & nodes[ends].all(axis=1))
    return naming.finished(graph, None, comment, options, keep_order=True)


def _properties(cursor: _Cursor, number: int, counts: tuple[int, int, int]) -> list[Columns]:
    """Those of the graph, of the nodes and of the edges."""
    found: list[Columns] = [{}, {}, {}]
    pickles = []
    for _ in range(number):
        if (owner := cursor.byte()) >= len(OWNERS):
            raise FileFormatError(f"the file is damaged at byte {cursor.at:,}")
        name = cursor.text()
        if (column := cursor.column(cursor.byte(), counts[owner])) is None:
            pickles.append(spoken(OWNERS[owner], name))
        else:
            found[owner][name] = column
    warn_of_loss("a safe reader", pickles, "pickled objects are never loaded")
    return found


def write(edges: Edges) -> Written:
    by_source = edges.cut(keep=np.argsort(edges.ends[:, 0], kind="stable"))
    stored = catalogue.store(by_source, catalogue.Room(missing=False, vectors=True))
    return Written(_chunks(stored.graph, stored.comment), stored.lost)


def _length(count: int) -> bytes:
    return struct.pack("<Q", count)


def _text(string: str) -> bytes:
    return _length(len(data := string.encode())) + data


def _with_lengths(items: Any, lengths: Any) -> bytes:
    """Lists of numbers, each after its length."""
    starts = np.repeat((lengths.cumsum() - lengths) * items.itemsize, 8)
    return bytes(np.insert(items.view(np.uint8), starts, lengths.astype("<u8").view(np.uint8)))


def _chunks(edges: Edges, comment: str) -> Iterator[bytes]:
    yield MAGIC + b"\0" + _text(comment) + bytes([edges.directed]) + _length(edges.n)
    targets = edges.ends[:, 1].astype(f"<u{_index_bytes(edges.n)}")
    yield _with_lengths(targets, np.bincount(edges.ends[:, 0], minlength=edges.n))
    properties = list(edges.attributes.columns())
    yield _length(len(properties))
    for owner, name, column in properties:
        vectors = column.vectors
        items = vectors.items if vectors else column
        kind = TYPE_OF_KIND[items.kind]
        yield bytes([OWNERS.index(owner)]) + _text(name) + bytes([kind + VECTOR * bool(vectors)])
        if kind == STRING and vectors:
            yield b"".join(_length(len(cell)) + b"".join(map(_text, cell)) for cell in column)
        elif kind == STRING:
            yield b"".join(map(_text, column.values))
        else:
            numbers = items.values.astype(f"<{NUMBER_TYPES[kind]}")
            yield _with_lengths(numbers, vectors.lengths) if vectors else numbers.tobytes()
