"""A column of numbers."""

import math
import re
from itertools import islice

from tgpa_backends.io.columns import read_columns
from tgpa_backends.io.layout import find_table
from tgpa_backends.io.options import ReadOptions
from tgpa_backends.io.streams import Document
from tgpa_backends.runtime.arrays import Floats
from tgpa_backends.runtime.errors import FileFormatError

_TOTAL = re.compile(r"(?i)(?:grand )?(?:total|sum):?")


def read(document: Document, column: str | int | None, options: ReadOptions) -> Floats:
    table = find_table(document.text, options)
    if not table.first:
        raise FileFormatError("there are no values")
    if column is not None:
        index = table.column(column)
    else:
        numeric = list(islice(filter(table.holds_numbers, range(table.width)), 2))
        if table.width > 1 and len(numeric) != 1:
            raise FileFormatError(f"it has {table.describe()}; choose one with --column")
        index = numeric[0] if numeric else 0
    _, values = read_columns(table, (), index, options.decimal)
    assert values is not None
    last = table.split(document.text[-1000:].rstrip().rpartition("\n")[2])
    if any(map(_TOTAL.fullmatch, last)) and math.isclose(values[-1], values[:-1].sum()):
        raise table.broken(len(values) - 1, "this is the total of the values; remove the row")
    return values
