"""Matrix Market's coordinate format.

Its entries are read as any other table is. ``scipy.io.mmread`` refuses Network Repository's files,
and mirrors a symmetric matrix, which hides the edges that the file repeats.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from tgpa_backends.core.edges import Edges
from tgpa_backends.io import rendering
from tgpa_backends.io.columns import read_columns
from tgpa_backends.io.ids import Ids
from tgpa_backends.io.limits import check_claim
from tgpa_backends.io.notes import Notes
from tgpa_backends.io.options import ReadOptions
from tgpa_backends.io.streams import Document, broken
from tgpa_backends.io.table import WHITESPACE, Table
from tgpa_backends.runtime.arrays import Ints
from tgpa_backends.runtime.errors import FileFormatError

_BANNER = re.compile(r"(?i)%%?\s*MatrixMarket\s+matrix\s+(\S+)\s+(\S+)\s+(\S+)")
_SIZE = re.compile(r"%?\s*([0-9]{1,100})\s+([0-9]{1,100})\s+([0-9]{1,100})\s*")
_READABLE = re.compile(r"coordinate (pattern|integer|real|double) (general|symmetric)")


def read(document: Document, options: ReadOptions) -> Edges:
    whole = Table(document.text, WHITESPACE, ("%",))
    comments = [comment[0].strip() for comment in whole.comments()]
    if not (banner := next(filter(None, map(_BANNER.match, comments)), None)):
        raise broken(1, "the %%MatrixMarket line is missing; is --format edgelist meant?")
    kind = " ".join(banner.groups()).lower()
    if not _READABLE.fullmatch(kind):
        raise FileFormatError(
            f"the matrix is {kind!r}; only real, general or symmetric coordinate matrices are read"
        )
    symmetric = kind.endswith("symmetric")
    (rows, columns, count), table = _size_and_entries(whole, banner[0], comments[-1])
    if symmetric and rows != columns:
        raise FileFormatError(f"a symmetric matrix cannot have {rows} rows and {columns} columns")
    # A matrix that is not square links its rows to its columns, which are further nodes.
    n = rows if rows == columns else rows + columns
    check_claim(n, count)

    valued = "pattern" not in kind or len(table.first) == 3
    table = replace(table, width=2 + valued)
    weight = 2 if valued and options.weighted is not False else None
    found, weights = read_columns(table, (0, 1), weight, options.decimal)
    if len(found.codes) != count:
        raise FileFormatError(f"it declares {count:,} entries, but has {len(found.codes):,}")
    ends = _indices(table, found, rows, columns) + np.array([0, n - columns])
    if symmetric and options.directed:
        mirrored = ends[:, 0] != ends[:, 1]
        ends = np.vstack([ends, ends[mirrored, ::-1]])
        weights = None if weights is None else np.append(weights, weights[mirrored])
    names = Notes.parse(comments).names_for(n)
    return Edges(n, ends, rows == columns and not symmetric, weights, names)


def _size_and_entries(whole: Table, banner: str, last_comment: str) -> tuple[list[int], Table]:
    first = list(islice(whole.rows(), 2))
    size = _SIZE.fullmatch(" ".join(first[0].cells)) if first else None
    # Network Repository drops a % from the banner, and sometimes comments the size out.
    if (commented := _SIZE.fullmatch(last_comment)) and not (size and banner.startswith("%%")):
        return list(map(int, commented.groups())), whole.starting_at(first[0] if first else None)
    if not size:
        line = first[0].line if first else 1
        raise broken(line, "expected the numbers of rows, columns and entries")
    return list(map(int, size.groups())), whole.starting_at(first[1] if first[1:] else None)


def _indices(table: Table, found: Ids, rows: int, columns: int) -> Ints:
    """The entries' rows and columns, from 0."""
    numbers = found.distinct
    if isinstance(numbers, list):
        numbers = np.array([int(n) if n.isdecimal() and len(n) < 19 else 0 for n in numbers], int)
    indices = numbers[found.codes] - 1
    if (outside := (indices < 0) | (indices >= (rows, columns))).any():
        row, column = np.argwhere(outside)[0]
        cell = str(found.distinct[found.codes[row, column]])
        raise table.broken(row, f"{cell!r} is not an index from 1 to {(rows, columns)[column]}")
    return indices


def write(edges: Edges) -> Iterator[bytes]:
    field = "pattern" if edges.weights is None else "real"
    symmetry = "general" if edges.directed else "symmetric"
    yield f"%%MatrixMarket matrix coordinate {field} {symmetry}\n".encode()
    yield Notes(names=None if edges.names is None else edges.names.tolist()).encode("%")
    yield f"{edges.n} {edges.n} {len(edges)}\n".encode()
    if not edges.directed:  # the format lists the lower triangle
        u, v = edges.ends.T
        lower = np.column_stack([np.maximum(u, v), np.minimum(u, v)])
        edges = Edges(edges.n, lower, weights=edges.weights)
    yield from rendering.edge_lines(edges, rendering.numerals(1, edges.n + 1), "{} {}{}\n", " {}")
