"""Work out, from a file's first rows, its separator, its header and where its data starts."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from tgpa_backends.core.headings import end_columns
from tgpa_backends.io.options import ReadOptions
from tgpa_backends.io.table import SAMPLE_ROWS, WHITESPACE, Row, Table, is_number, lines_of

PUNCTUATION = "\t;,|"  # on a tie, the one least likely to be part of a cell comes first

_MISSING_VALUE = re.compile(r"(?i)|n/?a|nan|null|none|-?inf\w*|[-?.]|#\S+")

Cells = list[str]


def is_plain_header(cells: Sequence[str]) -> bool:
    """Source and Target head a table even if nodes have those names."""
    return {"source", "target"} <= {cell.casefold() for cell in cells}


def find_table(text: str, options: ReadOptions) -> Table:
    """The table in `text`, less any title above it."""
    skipped = next(islice(lines_of(text), options.skip_rows or 0, None), None)
    line, offset = (skipped[0], skipped[1].start()) if skipped else (1, len(text))
    table = Table(text, WHITESPACE, options.comment_marks, offset, line)
    table = replace(table, separator=options.delimiter or _separator(table, options.decimal))
    sample = table.sample()
    if not sample:
        return table
    rows = [row.cells for row in sample]
    width = _usual_width(rows)
    header: Cells
    if options.header:
        start = 1 + next(index for index, cells in enumerate(rows) if len(cells) >= width)
        header = rows[start - 1]
    elif options.header is False:
        header, start = [], 0
    elif header := _commented_header(table, sample[0], width):
        start = 0
    else:
        header, start = _named_header(rows, width) or _other_header(sample, width, table.separator)
    table = table.starting_at(sample[start] if start < len(sample) else None)
    return replace(table, width=len(header) or max(width, len(table.first)), header=header)


def _separator(table: Table, decimal: str | None) -> str:
    """Spaces, unless punctuation splits most rows, and no worse than spaces do."""
    every = (match[0].strip(" \n") for _, match in lines_of(table.text, table.offset))
    content = (line for line in every if line.strip() and not line.startswith(table.comment_marks))
    lines = [re.sub(r'"[^"]*"', "quoted", line) for line in islice(content, SAMPLE_ROWS)]

    def merit(rows: list[Cells]) -> tuple[int, int]:
        """First, whole numbers in the first two columns; then, rows of equal length."""
        split = [cells for cells in rows if len(cells) > 1]
        whole = sum(all(cell.strip().isdigit() for cell in cells[:2]) for cells in split)
        return whole * (2 * whole > len(rows)), max(Counter(map(len, split)).values(), default=0)

    spaced = [line.split() for line in lines]
    marks = [mark for mark in PUNCTUATION if 2 * sum(mark in line for line in lines) >= len(lines)]
    if "," in marks and all(_has_only_decimal_commas(words, decimal) for words in spaced):
        marks.remove(",")
    if not marks:  # a lone column has no separator, and its header may hold spaces
        return "\t" if _usual_width(spaced) == 1 else WHITESPACE
    merits = {mark: merit([line.split(mark) for line in lines]) for mark in marks}
    best = max(merits, key=merits.__getitem__)
    return WHITESPACE if merit(spaced)[0] > merits[best][0] else best


def _has_only_decimal_commas(words: Cells, decimal: str | None) -> bool:
    """As in "Ann Bo 0,5". Without the option, "0,5" as the first or second word is two ids."""
    start = 0 if decimal == "," else 2
    return all(
        index >= start and is_number(word) for index, word in enumerate(words) if "," in word
    )


def _usual_width(rows: list[Cells]) -> int:
    """The commonest number of cells; on a tie, that of the rows with more numbers."""
    widths = Counter(map(len, rows))
    numbers = Counter(len(cells) for cells in rows for cell in cells if is_number(cell))
    return max(widths, key=lambda width: (widths[width], numbers[width], width))


def _commented_header(table: Table, first: Row, width: int) -> Cells:
    """The names in a last comment such as SNAP's ``# FromNodeId ToNodeId``."""
    above = table.text[max(first.offset - 1000, 0) : first.offset].rstrip().rpartition("\n")[2]
    if not above.startswith(table.comment_marks) or is_plain_header(first.cells):
        return []
    names = table.split(above[1:])
    return names if len(names) == width and end_columns(names) else []


def _named_header(rows: list[Cells], width: int) -> tuple[Cells, int] | None:
    """A row above the data that names an edge's ends, and the index of the next row."""
    for index, cells in enumerate(rows[:20]):
        data = _is_data(rows, index, width)
        if is_plain_header(cells) or (end_columns(cells) and not data):
            return cells, index + 1
        # A title such as "Calls, 2024" resembles data, but data has no header under it.
        if data and (is_number(cells[0]) or not any(map(is_plain_header, rows[index:][:2]))):
            break
    return None


def _other_header(sample: list[Row], width: int, separator: str) -> tuple[Cells, int]:
    """Words above a column of numbers, if any, and the index of the first row of data.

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

    def fits(cells: Cells) -> bool:
        return len(cells) == width and all(is_number(cells[column]) for column in numeric)

    def could_head(cells: Cells) -> bool:
        # A header may also name columns that are mostly blank.
        wide = len(cells) == width or (len(cells) > width and separator != WHITESPACE)
        headed = [column for column in numeric if column or width == 1]  # row numbers need none
        return wide and not any(_MISSING_VALUE.fullmatch(cells[column]) for column in headed)

    def follows(index: int) -> bool:
        return sample[index].line == sample[index - 1].line + 1

    start = next((index for index, cells in enumerate(rows) if fits(cells)), 0)
    for index in range(start):
        if is_number(rows[index][0]) or _is_data(rows, index, width):
            start = index
            break
    if not start:
        return [], 0
    if numeric and (heads := [index for index in range(start) if could_head(rows[index])]):
        head = heads.pop()
        # Where data holds words too, the lower of two such rows may be a broken row of data.
        if len(numeric) < width and head - 1 in heads and follows(head):
            head -= 1
        return rows[head], head + 1
    is_title = len(rows[start - 1]) != width and (0 in numeric or not follows(start))
    return [], start if is_title else 0


def _is_data(rows: list[Cells], index: int, width: int) -> bool:
    """Whether a row of the usual width shares a cell, digits aside, with a later row."""
    cells = rows[index]
    below = {_shape(cell) for other in rows[index + 1 :] if other != cells for cell in other}
    return len(cells) == width and any(_shape(cell) in below for cell in cells if cell)


def _shape(cell: str) -> str:
    return "0" if is_number(cell) else re.sub(r"\d+", "0", cell)
