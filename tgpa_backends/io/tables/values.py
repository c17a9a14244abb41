"""A column of numbers, and perhaps another that counts how often each occurs."""

import math
import re
from typing import Any

import numpy as np

from tgpa_backends.io.tables import cells
from tgpa_backends.io.tables.grid import Grid


def read(grid: Grid, column: Any, counts: Any, decimal: str | None) -> tuple[Any, Any]:
    """`column` and `counts` are names or numbers. The counts are None unless they are asked for."""
    if not len(grid):
        raise grid.unclear("there are no values")
    counted = None if counts in (None, "none") else grid.find(counts)
    others = (column for column in range(len(grid.columns)) if column != counted)
    numeric = [column for column in others if cells.holds_numbers(grid.columns[column])]
    index = next(iter(numeric), 0) if column is None else grid.find(column)
    values = cells.numbers(grid, index, decimal)
    if counts is None and numeric[:1] == [index] and len(numeric) == 2:
        beside = cells.attribute(grid.columns[numeric[1]], decimal)
        if beside.is_numeric and may_be_counts(values, beside.as_weights()):
            advice = f"pass --counts {numeric[1] + 1}, or else --counts none and a --column"
            raise grid.unclear(f"this may list each value and how often it occurs; {advice}")
    if column is None and len(grid.columns) > 1 and len(numeric) != 1:
        raise grid.unclear("choose one column with --column")
    total = any(re.fullmatch(r"(?i)(grand )?(total|sum):?", cell) for cell in grid.row(-1))
    if total and math.isclose(values[-1], values[:-1].sum()):
        raise grid.broken(len(values) - 1, "this is the total of the values; remove the row")
    return values, None if counted is None else cells.numbers(grid, counted, decimal)


def may_be_counts(values: Any, counts: Any) -> bool:
    """Whether no value repeats, and beside each is a whole number, which is less for the larger."""
    low, high = np.array_split(counts[np.argsort(values)], 2)
    distinct = len(np.unique(values)) == len(values) >= 5
    return distinct and (counts == np.abs(np.rint(counts))).all() and low.mean() > 2 * high.mean()
