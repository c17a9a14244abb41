"""Edges as lines of text, for every text format."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tgpa_backends.core.edges import Edges
from tgpa_backends.runtime.arrays import Floats

BATCH_BYTES = 2**23
MAX_PADDED = 64  # longer cells are not padded, as one long name would widen them all


def numerals(start: int, stop: int) -> NDArray[np.bytes_]:
    return np.arange(start, stop).astype(f"S{len(str(stop))}")


def encoded(texts: Sequence[str]) -> NDArray[Any]:
    cells = [text.encode() for text in texts]
    return np.array(cells, "S" if max(map(len, cells), default=0) <= MAX_PADDED else object)


def decimals(numbers: Floats) -> NDArray[Any]:
    """The shortest text that reads back as each number."""
    distinct, inverse = np.unique(numbers, return_inverse=True)
    return encoded(list(map(_decimal, distinct.tolist())))[inverse]


def _decimal(number: float) -> str:
    text = repr(number)
    # Without a point, GML takes 1e-05 for an integer followed by a key.
    return text.removesuffix(".0") if "." in text else text.replace("e", ".0e")


def has_repeats(edges: Edges) -> bool:
    return not np.diff(np.sort(edges.keys(edges.directed))).all()


def edge_lines(
    edges: Edges, labels: NDArray[Any], template: str, weight: str = ""
) -> Iterator[bytes]:
    """Fill the `template`'s three ``{}`` for each edge: the ends' labels, and then `weight`.

    `weight` is a template for the weight, left out if the graph has none.
    """
    template = template.format("{}", "{}", "" if edges.weights is None else weight)
    batch = BATCH_BYTES // (len(template) + 2 * MAX_PADDED)
    for start in range(0, len(edges), batch):
        rows = slice(start, start + batch)
        columns = [labels[edges.ends[rows, 0]], labels[edges.ends[rows, 1]]]
        if edges.weights is not None:
            columns.append(decimals(edges.weights[rows]))
        yield lines(template, *columns)


def lines(template: str, *columns: NDArray[Any]) -> bytes:
    """The `template` once for each row, with a cell of each column in place of each ``{}``."""
    count = len(columns[0])
    *before, after = (np.full(count, text.encode()) for text in template.split("{}"))
    parts = [*chain.from_iterable(zip(before, columns, strict=True)), after]
    if any(column.dtype == object for column in columns):
        return b"".join(np.column_stack(parts).ravel().tolist())
    # Cells are padded with zero bytes, so the text is the padded records less their zeros.
    records = np.empty(count, [("", part.dtype) for part in parts])
    for name, part in zip(records.dtype.names or (), parts, strict=True):
        records[name] = part
    return records.tobytes().translate(None, b"\0")
