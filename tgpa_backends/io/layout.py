"""Work out, from a file's first rows, its separator, its header and where its data starts."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from tgpa_backends.errors import FileFormatError
from tgpa_backends.io.options import ReadOptions
from tgpa_backends.io.table import WHITESPACE, Row, Table, is_number, lines_of

SAMPLE_ROWS = 200
PUNCTUATION = "\t;,|"  # on a tie, the one least likely to be part of a cell comes first

_END_NAMES = [
    ("source", "target"),
    ("from", "to"),
    ("src", "dst"),
    ("src", "dest"),
    ("src", "tgt"),
    ("source", "destination"),
    ("origin", "destination"),
    ("sender", "receiver"),
    ("sender", "recipient"),
    ("1", "2"),
    ("a", "b"),
]
_FILLER = re.compile(r"node|vertex|id|name|[\W_]")


def end_columns(names: Sequence[str]) -> tuple[int, int] | None:
    """The columns that a header names as an edge's ends: Source, from_id, node1 and the like."""
    # Bare "1" and "a" are ids, not names of columns.
    stems = [
        _FILLER.sub("", name.casefold()) if len(name) > 1 and not is_number(name) else ""
        for name in names
    ]
    for source, target in _END_NAMES:
        if source in stems and target in stems:
            return stems.index(source), stems.index(target)
    return None


def find_table(text: str, options: ReadOptions) -> Table:
    """The table in `text`, less any title above it."""
    skipped = next(islice(lines_of(text), options.skip_rows or 0, None), None)
    line, offset = (skipped[0], skipped[1].start()) if skipped else (1, len(text))
    table = Table(text, options.delimiter or WHITESPACE, options.comment_marks, offset, line)
    if options.delimiter is None:
        table = _separated(table)
    sample = list(islice(table.rows(), SAMPLE_ROWS))
    if not sample:
        return table
    width = _usual_width(sample)
    if options.header is None:
        header, start = _header_and_start(sample, width, table.separator)
    elif options.header:
        start = 1 + next(index for index, row in enumerate(sample) if len(row.cells) >= width)
        header = sample[start - 1].cells
    else:
        header, start = [], 0
    table = table.starting_at(sample[start] if start < len(sample) else None)
    return replace(table, width=len(header) or max(width, len(table.first)), header=header)


def _sample(table: Table) -> list[Row]:
    """The first rows, or those before a quote that makes no sense with this separator."""
    rows: list[Row] = []
    try:
        rows.extend(islice(table.rows(), SAMPLE_ROWS))
    except FileFormatError:
        return rows
    return rows


def _separated(table: Table) -> Table:
    """Choose the separator: spaces only if nothing else splits most rows, or splits them worse."""

    def merit(rows: list[Row]) -> tuple[int, int]:
        pairs = [row.cells for row in rows if len(row.cells) > 1]
        whole = sum(all(cell.isdigit() for cell in cells[:2]) for cells in pairs)
        return whole * (2 * whole > len(rows)), max(Counter(map(len, pairs)).values(), default=0)

    samples = {mark: _sample(replace(table, separator=mark)) for mark in PUNCTUATION}
    merits = {
        mark: merit(rows)
        for mark, rows in samples.items()
        if 2 * sum(len(row.cells) > 1 for row in rows) >= len(rows) > 0
    }
    spaced = _sample(table)
    if not merits:
        # A lone column has no separator, and its header may hold spaces.
        return replace(table, separator="\t") if spaced and _usual_width(spaced) == 1 else table
    best = max(merits, key=merits.__getitem__)
    return table if merit(spaced)[0] > merits[best][0] else replace(table, separator=best)


def _usual_width(sample: list[Row]) -> int:
    """The commonest number of cells; on a tie, that of the rows with more numbers."""
    rows = Counter(len(row.cells) for row in sample)
    numbers = Counter(len(row.cells) for row in sample for cell in row.cells if is_number(cell))
    return max(rows, key=lambda width: (rows[width], numbers[width], width))


def _header_and_start(sample: list[Row], width: int, separator: str) -> tuple[list[str], int]:
    """The header, if any, and the index of the first row of data.

    A row is dropped only on evidence. One that might be broken data is kept, to fail by its line.
    """
    rows = [row.cells for row in sample]
    usual = [cells for cells in rows if len(cells) == width]
    later = usual[len(usual) // 2 :]
    numeric = [
        column
        for column in range(width)
        if 2 * sum(is_number(cells[column]) for cells in later) >= len(later)
    ]

    def fits(cells: list[str]) -> bool:
        return len(cells) == width and all(is_number(cells[column]) for column in numeric)

    def is_data(index: int) -> bool:
        """Whether a row like the others shares a cell, digits aside, with a later row."""
        cells = rows[index]
        below = {_shape(cell) for other in rows[index + 1 :] if other != cells for cell in other}
        return len(cells) == width and any(_shape(cell) in below for cell in cells if cell)

    for index, cells in enumerate(rows[:20]):
        if end_columns(cells) and (is_plain_header(cells) or not is_data(index)):
            return cells, index + 1
        if fits(cells) and (numeric or is_data(index)):
            break

    start = next((index for index, cells in enumerate(rows) if fits(cells)), 0)
    above = rows[:start]
    if not above or any(is_number(cells[0]) or is_data(index) for index, cells in enumerate(above)):
        return [], 0
    spare = len(above[-1]) - width  # a header may name columns that are mostly blank
    if numeric and (spare == 0 or (spare > 0 and separator != WHITESPACE)):
        return above[-1], start
    set_apart = sample[start].line > sample[start - 1].line + 1
    return [], start if set_apart or 0 in numeric else 0


def is_plain_header(cells: Sequence[str]) -> bool:
    """Source and Target head a table even if nodes have those names."""
    return {"source", "target"} <= {cell.casefold() for cell in cells}


def _shape(cell: str) -> str:
    return "0" if is_number(cell) else re.sub(r"\d+", "0", cell)
