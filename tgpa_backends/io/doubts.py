"""Refuse a table that parses as an edge list but may well mean something else.

Each refusal names the option that settles the matter.
"""

from itertools import islice

import numpy as np

from tgpa_backends.errors import FileFormatError
from tgpa_backends.io.ids import Ids, is_integer, plain_integers
from tgpa_backends.io.layout import SAMPLE_ROWS, end_columns, is_plain_header
from tgpa_backends.io.options import ReadOptions
from tgpa_backends.io.streams import broken
from tgpa_backends.io.table import TITLE_HINT, WHITESPACE, Table, is_number

_ROW_NUMBERS = {"id", "index", "edge", "edge_id", "edgeid", "edge id", "row", "no", "no.", "key"}
_NAME_THE_ENDS = "give the --source-column and --target-column"
_SAY_IF_HEADER = "pass --header or --no-header"


def is_mostly_numbers(table: Table, column: int) -> bool:
    cells = ["".join(row.cells[column : column + 1]) for row in islice(table.rows(), SAMPLE_ROWS)]
    return 2 * sum(map(is_number, cells)) >= len(cells)


def check_first_columns(table: Table) -> None:
    """Before the first two columns are taken as the ends for want of a better sign."""
    if table.width == 2:
        return
    if table.header and table.header[0].casefold() in _ROW_NUMBERS:
        raise FileFormatError(f"there are {table.describe()}; {_NAME_THE_ENDS}")
    rows = [row.cells for row in islice(table.rows(), table.width + 1)]
    labelled_square = [cells[0] for cells in rows] == list(table.header[1:]) or (
        [cells[0] for cells in rows[1:]] == rows[0][1:] and not rows[0][0]
    )
    bits = all(cell in ("0", "1", "0.0", "1.0") for cells in rows for cell in cells)
    if labelled_square or (len(rows) == table.width and (bits or table.width > 5)):
        raise FileFormatError(
            f"this looks like an adjacency matrix, which is not read; if not, {_NAME_THE_ENDS}"
        )
    spaced_words = table.separator == WHITESPACE and not table.header
    if spaced_words and not any(is_mostly_numbers(table, column) for column in (0, 2)):
        raise table.broken(
            0, f"there are more than two words; quote names with spaces, or {_NAME_THE_ENDS}"
        )


def check(table: Table, found: Ids, options: ReadOptions) -> None:
    """After the ends are read. Whole numbers throughout leave no doubt."""
    labels = found.distinct
    if not isinstance(labels, list) or all(map(is_integer, plain_integers(labels))):
        return
    if spanning := [index for index, label in enumerate(labels) if "\n" in label]:
        raise table.broken(found.first_of(spanning)[0], "a quote is not closed")
    if not options.named:
        _check_strays(table, found, labels, numbered=options.named is False)
    if options.comments is None:
        _check_comments(table)
    if options.header is None:
        _check_header(table, found, labels)


def _check_strays(table: Table, found: Ids, labels: list[str], numbered: bool) -> None:
    """A few words among numeric ids are more likely a footer, a title or a slip than nodes."""
    strays = [index for index, label in enumerate(labels) if not label.lstrip("-").isdecimal()]
    if not strays:
        return
    rows = np.count_nonzero(np.isin(found.codes, strays).any(axis=1))
    rare = 2 * len(strays) < len(labels) and rows <= max(1, len(found.codes) // 100)
    if numbered or rare:
        row, cell = found.first_of(strays)
        hint = "" if numbered else " like the other ids; if it is a node, pass --named"
        raise table.broken(row, f"{cell!r} is not a whole number{hint}{TITLE_HINT * (row == 0)}")


def _check_comments(table: Table) -> None:
    """Among names, "#python,#java" may be an edge between hashtags."""
    for comment in table.comments():
        text = comment[0].strip()
        cells = Table(text.replace('"', ""), table.separator, ()).first
        if text[1:2].isalnum() and len(cells) == table.width and not end_columns(cells):
            raise broken(
                table.text.count("\n", 0, comment.start()) + 1,
                f"{text[:60]!r} may be a comment or an edge; "
                f"pass --comments '{text[0]}' or --comments none",
            )


def _check_header(table: Table, found: Ids, labels: list[str]) -> None:
    if table.header:
        recurring = [index for index, label in enumerate(labels) if label in table.header]
        if recurring and not is_plain_header(table.header):
            row, cell = found.first_of(recurring)
            raise table.broken(row, f"{cell!r} is also in the first row; {_SAY_IF_HEADER}")
    elif not any(character.isdigit() for cell in table.first for character in cell[:1]):
        # A header of words would be read as an edge that touches no other, which few edges do.
        alone = (np.bincount(found.codes.ravel())[found.codes] == 1).all(axis=1)
        if alone[0] and 2 * alone[1:].sum() < len(alone) - 1:
            row = table.separator.join(table.first)[:60]
            raise table.broken(0, f"{row!r} may be a header or an edge; {_SAY_IF_HEADER}")
