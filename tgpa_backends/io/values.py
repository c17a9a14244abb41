"""A column of numbers."""

from tgpa_backends.arrays import Floats
from tgpa_backends.errors import FileFormatError
from tgpa_backends.io.columns import read_columns
from tgpa_backends.io.layout import find_table
from tgpa_backends.io.options import ReadOptions
from tgpa_backends.io.streams import Document
from tgpa_backends.io.table import is_number


def read(document: Document, column: str | int | None, options: ReadOptions) -> Floats:
    table = find_table(document.text, options)
    if not table.first:
        raise FileFormatError("there are no values")
    if column is not None:
        index = table.column(column)
    else:
        numeric = [index for index, cell in enumerate(table.first) if is_number(cell)]
        if table.width > 1 and (len(numeric) != 1 or len(table.first) < table.width):
            raise FileFormatError(f"there are {table.describe()}; choose one with --column")
        index = numeric[0] if numeric else 0
    _, values = read_columns(table, (), index, options.decimal)
    assert values is not None
    return values
