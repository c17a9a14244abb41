"""What each column of an edge list is for."""

from typing import NamedTuple

import numpy as np

from tgpa_backends.core.headings import end_columns
from tgpa_backends.io import doubts
from tgpa_backends.io.columns import read_columns
from tgpa_backends.io.options import ReadOptions
from tgpa_backends.io.table import Table
from tgpa_backends.runtime.errors import FileFormatError

WEIGHT_NAMES = ("weight", "weights", "edge weight", "edge_weight")
LOOSE_WEIGHT_NAMES = ("w", "value", "strength", "count")  # these could also name an end


class Roles(NamedTuple):
    source: int
    target: int
    weight: int | None


def assign(table: Table, options: ReadOptions) -> Roles:
    """As the options ask, else as the header names them, else in turn."""
    if table.width < 2:
        raise table.broken(0, "an edge needs two columns; if there are two, give the --separator")
    source, target, weight = (
        None if wanted is None else table.column(wanted)
        for wanted in (options.source_column, options.target_column, options.weight_column)
    )
    named_ends = end_columns(table.header)
    in_turn = named_ends is None and source is None and target is None
    seek_weight = weight is None and options.weighted is not False
    if seek_weight:
        names = WEIGHT_NAMES if in_turn else WEIGHT_NAMES + LOOSE_WEIGHT_NAMES
        headed = (table.headings.index(name) for name in names if name in table.headings)
        weight = next((column for column in headed if column not in (source, target)), None)

    row_numbers = [column for column, name in enumerate(table.header) if not name]
    spare = [
        column
        for column in dict.fromkeys([*(named_ends or ()), *range(table.width)])
        if column not in (source, target, weight, *row_numbers)
    ]
    if in_turn:
        doubts.check_first_columns(table, spare)
    if len(spare) < (source is None) + (target is None):
        raise FileFormatError(f"no column is left for an edge's ends among {table.describe()}")
    source = spare.pop(0) if source is None else source
    target = spare.pop(0) if target is None else target
    if len({source, target, weight}) < 3:
        raise FileFormatError("the source, target and weight must be different columns")
    if seek_weight and weight is None and in_turn and spare and table.holds_numbers(spare[0]):
        weight = spare[0]
    return Roles(source, target, weight)


def typed_as_directed(table: Table) -> bool:
    """What Gephi's Type column says."""
    column = table.headings.index("type") if "type" in table.headings else table.width
    if "".join(table.first[column : column + 1]).casefold() not in ("directed", "undirected"):
        return False
    types, _ = read_columns(table, [column], None)
    directed = np.array([label.casefold() == "directed" for label in types.labels()])[types.codes]
    if directed.any() != directed.all():
        problem = "directed and undirected edges are mixed; pass --directed or --undirected"
        raise table.broken(int(np.argmax(directed != directed[0])), problem)
    return bool(directed[0, 0])
