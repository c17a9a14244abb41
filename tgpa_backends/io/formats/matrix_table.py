"""An adjacency or two-mode matrix, saved as a table."""

import re
from dataclasses import replace

import numpy as np

from tgpa_backends.core.edges import Edges
from tgpa_backends.core.headings import end_columns
from tgpa_backends.io.formats.matrices import graph_of_matrix
from tgpa_backends.io.options import ReadOptions
from tgpa_backends.io.streams import Document
from tgpa_backends.io.tables import cells
from tgpa_backends.io.tables.grid import Grid
from tgpa_backends.io.tables.parsing import read_grid


def read(document: Document, options: ReadOptions) -> Edges:
    return graph_of(read_grid(document, options), options)


def _stems(labels: list[str]) -> list[str]:
    """R spells a column for "Jon Snow" as Jon.Snow, and for 7 as X7 or V7."""
    return [re.sub(r"^[XV](?=\d)|\W", "", label) for label in labels]


def _has_row_labels(grid: Grid) -> bool:
    return bool(grid.header) and (not grid.header[0] or len(grid) != len(grid.columns))


def is_labelled(grid: Grid, options: ReadOptions) -> bool:
    """Whether its labels show a matrix: they are the same down and across, or meet at a blank."""
    told_ends = options.source_column is not None or options.target_column is not None
    if told_ends or len(grid.header) < 3 or not len(grid) or grid.literal:
        return False
    down = grid.columns[0]
    square = len(grid) == len(grid.header) - 1 and not down.null_count
    if square and sorted(_stems(down.to_pylist())) == sorted(_stems(list(grid.header[1:]))):
        return True
    if grid.header[0] or cells.holds_numbers(down) or end_columns(grid.header):
        return False
    return all(
        cells.all_match(column[:50].drop_null(), r"[-+.,\deE]*") for column in grid.columns[1:]
    )


def graph_of(grid: Grid, options: ReadOptions) -> Edges:
    """A blank cell is 0. Rows and columns that have different labels are two modes."""
    if not len(grid):
        raise grid.unclear("the matrix has no rows")
    if (
        not grid.header
        and len(grid) == len(grid.columns)
        and not cells.holds_numbers(grid.columns[0])
    ):
        grid = replace(grid.without(np.arange(len(grid)) == 0), header=grid.row(0))
    first = int(_has_row_labels(grid) or not cells.holds_numbers(grid.columns[0]))
    rows = grid.columns[0].fill_null("").to_pylist() if first else None
    across = list(grid.header[first:]) or None
    filled = [column.fill_null("0") for column in grid.columns]
    grid = replace(grid, columns=filled)
    entries = np.empty((len(grid), len(grid.columns) - first))
    for column in range(first, len(grid.columns)):
        entries[:, column - first] = cells.numbers(grid, column, options.decimal)
    if rows and across and len(rows) == len(across) and not options.two_mode:
        down, along = _stems(rows), _stems(across)
        if sorted(down) == sorted(along):
            entries[:, np.argsort(down, kind="stable")] = entries[
                :, np.argsort(along, kind="stable")
            ]
        elif along != list(map(str, range(1, len(rows) + 1))) and options.two_mode is None:
            if set(down) & set(along):
                raise grid.unclear(
                    "its rows and columns share only some labels; pass --two-mode or --one-mode"
                )
            options = replace(options, two_mode=True)
    return graph_of_matrix(entries, options, rows, across)
