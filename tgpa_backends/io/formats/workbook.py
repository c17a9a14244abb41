"""Excel and OpenDocument workbooks, whose sheets are read as any other table is."""

import csv
import io
from dataclasses import replace
from typing import Any

from tgpa_backends.core.edges import Edges
from tgpa_backends.io import node_table
from tgpa_backends.io.formats import matrix_table
from tgpa_backends.io.naming import one_of_several
from tgpa_backends.io.options import ReadOptions
from tgpa_backends.io.streams import Document
from tgpa_backends.io.tables import edgelist
from tgpa_backends.io.tables.parsing import read_grid
from tgpa_backends.runtime.errors import FileFormatError, MissingLibraryError


def read(document: Document, options: ReadOptions) -> Edges:
    """A sheet called Nodes or Vertices is the node table."""
    sheets = tables(document)
    nodes = next(
        (
            sheets.pop(name)
            for name in list(sheets)
            if node_table.is_named_for_nodes(name) and len(sheets) > 1
        ),
        None,
    )
    names = list(sheets)
    chosen = sheets[names[one_of_several(names, "sheet", options)]]
    reader = matrix_table.read if options.format == "matrix" else edgelist.read
    graph = reader(chosen, as_table(options))
    if nodes is None or options.nodes is not None:
        return graph
    return node_table.attach(graph, read_grid(nodes, as_table(ReadOptions()), headed=True), options)


def as_table(options: ReadOptions) -> ReadOptions:
    return replace(options, separator=",")


def tables(document: Document) -> dict[str, Document]:
    """Each sheet that is not empty, as CSV."""
    try:
        import python_calamine as calamine
    except ImportError:
        raise MissingLibraryError(
            "workbooks need calamine; install it with: pip install python-calamine"
        ) from None
    try:
        book = calamine.load_workbook(io.BytesIO(document.data))
        sheets = {
            name: book.get_sheet_by_name(name, load_merged_cells=False).to_python()
            for name in book.sheet_names
        }
    except calamine.CalamineError as error:
        raise FileFormatError(f"the workbook is damaged or locked ({error!s:.80})") from None
    return {name: Document(document.path, _as_csv(rows)) for name, rows in sheets.items() if rows}


def _as_csv(rows: list[list[Any]]) -> bytes:
    """A workbook holds every number as a float."""
    text = io.StringIO()
    whole = (
        [
            int(cell)
            if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e15
            else cell
            for cell in row
        ]
        for row in rows
    )
    csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC).writerows(whole)
    return text.getvalue().encode()
