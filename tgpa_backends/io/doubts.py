"""Refuse a table that parses as an edge list but may well mean something else.

Each refusal names the option that settles the matter.
"""

import re
from itertools import islice

import numpy as np

from tgpa_backends.core.headings import end_columns
from tgpa_backends.io.ids import Ids, appearance, is_integer, plain_integers
from tgpa_backends.io.layout import is_plain_header
from tgpa_backends.io.options import ReadOptions
from tgpa_backends.io.streams import broken
from tgpa_backends.io.table import TITLE_HINT, WHITESPACE, Table
from tgpa_backends.runtime.errors import FileFormatError

# An error value, or a long number rounded to a few digits.
SPREADSHEET_DAMAGE = re.compile(r"#N/A|#[A-Z/0]+[!?]|[0-9](?:[.,][0-9]+)?E\+[0-9]+")

_KEEP_NAMES = "to take the ids as they are, pass --named"
_ROW_NUMBERS = {"id", "index", "edge", "edge_id", "edgeid", "edge id", "row", "no", "no.", "key"}
_NAME_THE_ENDS = "give the --source-column and --target-column"
_SAY_IF_HEADER = "pass --header or --no-header"


def is_digits(label: str) -> bool:
    return label.lstrip("-").isdecimal()


def check_first_columns(table: Table, columns: list[int]) -> None:
    """Before the first two `columns` are taken as the ends, for want of a better sign."""
    if table.width > 2 and _is_matrix(table):
        raise FileFormatError(
            f"this looks like an adjacency matrix, which is not read; if not, {_NAME_THE_ENDS}"
        )
    if len(columns) < 3:
        return
    more_words = not table.holds_numbers(columns[2])
    if table.header:
        first, second = (table.headings[column] for column in columns[:2])
        paired = first[:-1] == second[:-1]  # u and v, or gene1 and gene2
        if first in _ROW_NUMBERS or (more_words and not paired):
            raise FileFormatError(f"it has {table.describe()}; {_NAME_THE_ENDS}")
    elif more_words and table.separator == WHITESPACE and not table.holds_numbers(0):
        raise table.broken(
            0, f"there are more than two words; quote names with spaces, or {_NAME_THE_ENDS}"
        )


def _is_matrix(table: Table) -> bool:
    rows = [row.cells for row in islice(table.rows(), table.width + 1)]
    top, *body = [list(table.header), *rows] if table.header else rows
    if [cells[0] for cells in body] == top[1:] and (table.header or not top[0]):
        return True
    bits = all(cell in ("0", "1", "0.0", "1.0") for cells in rows for cell in cells)
    return len(rows) == table.width and (bits or table.width > 5)


def check(table: Table, found: Ids, options: ReadOptions) -> None:
    """After the ends are read."""
    labels = found.distinct
    named = isinstance(labels, list) and not all(map(is_integer, plain_integers(labels)))
    if options.comments is None:
        _check_comments(table, named)
    if options.header is None and not table.header:
        _check_counts(table, found)
    if not named or not isinstance(labels, list):
        return
    if spanning := [index for index, label in enumerate(labels) if "\n" in label]:
        raise table.broken(found.first_of(spanning)[0], "a quote is not closed on this line")
    if not options.named:
        _check_strays(table, found, labels, numbered=options.named is False)
        _check_spelling(table, found, labels)
    if options.header is None:
        _check_header(table, found, labels)


def _check_counts(table: Table, found: Ids) -> None:
    """Some lists open with the numbers of nodes and edges, which would make a further node."""
    edges = len(found.codes) - 1
    if table.first[1:] != [str(edges)]:
        return
    nodes = np.count_nonzero(np.bincount(found.codes[1:].ravel()))
    if edges > nodes > 2 and table.first[0] == str(nodes):
        problem = "this may count the nodes and edges, or be an edge"
        raise table.broken(0, f"{problem}; {_SAY_IF_HEADER}")


def _check_strays(table: Table, found: Ids, labels: list[str], numbered: bool) -> None:
    """A few words among numeric ids are more likely a footer, a title or a slip than nodes."""
    strays = [index for index, label in enumerate(labels) if not is_digits(label)]
    if not strays or not (numbered or 2 * len(strays) < len(labels)):
        return
    rows = np.count_nonzero(np.isin(found.codes, strays).any(axis=1))
    if numbered or rows <= max(2, len(found.codes) // 100):
        row, cell = found.first_of(strays)
        hint = "" if numbered else f" like the other ids; {_KEEP_NAMES}"
        raise table.broken(row, f"{cell!r} is not a whole number{hint}{TITLE_HINT * (row == 0)}")


def _check_spelling(table: Table, found: Ids, labels: list[str]) -> None:
    if damaged := [i for i, label in enumerate(labels) if SPREADSHEET_DAMAGE.fullmatch(label)]:
        row, cell = found.first_of(damaged)
        raise table.broken(
            row, f"a spreadsheet seems to have made {cell!r} of an id; {_KEEP_NAMES}"
        )
    if all(map(str.isascii, labels)):
        return
    seen: dict[str, str] = {}
    for index, label in enumerate(labels):
        if (twin := seen.setdefault(appearance(label), label)) != label:
            problem = f"{label!a} and {twin!a} look alike but would be two nodes; {_KEEP_NAMES}"
            raise table.broken(found.first_of([index])[0], problem)


def _check_comments(table: Table, named: bool) -> None:
    """Among names, "#python,#java" may be an edge between hashtags."""
    for comment in table.comments():
        text = comment[0].strip()
        cells = table.split(text)
        could_be_id = (named and text[1:2].isalnum()) or SPREADSHEET_DAMAGE.match(text)
        if could_be_id and len(cells) == table.width and not end_columns(cells):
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
            first = table.separator.join(table.first)[:60]
            raise table.broken(0, f"{first!r} may be a header or an edge; {_SAY_IF_HEADER}")
