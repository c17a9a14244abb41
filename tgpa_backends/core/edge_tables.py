"""A graph as a table of edges and a table of nodes, and back."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from tgpa_backends.core.columns import Column, Columns
from tgpa_backends.core.edges import Edges
from tgpa_backends.core.frames import Cells, Sheet, as_column
from tgpa_backends.core.headings import end_columns
from tgpa_backends.core.keys import join_keys, split_keys
from tgpa_backends.core.numbering import Numbering, exactly, number, places, whole_if_possible
from tgpa_backends.runtime.errors import InputError

SIDE = "side"  # in a two-mode graph: 0 for a source or row, 1 for a target or column
POSITIONS = "node"  # the heading of the key, where nodes have no names that tell them apart
_KEY_HEADINGS = ("id", "node", "name", "key", "node_id", "vertex", "label")
_CLASH = " (attribute)"  # added to an attribute whose name a table needs for something else


def beside(own: Columns, attributes: Columns) -> Columns:
    """A table's `own` columns, then the `attributes`, renamed where they would replace one."""
    table = dict(own)
    for name, column in attributes.items():
        heading = name
        while heading in own or (heading != name and heading in attributes):
            heading += _CLASH
        table[heading] = column
    return table


def _unrenamed(columns: Columns, reserved: tuple[str, ...]) -> Columns:
    """Undo `beside`."""
    renamed = {name + _CLASH: name for name in reserved if name not in columns}
    return {renamed.get(heading, heading): column for heading, column in columns.items()}


def node_keys(edges: Edges) -> tuple[str, Column, Columns]:
    """The heading and values of what tells the nodes apart, and their other attributes."""
    keys, others = split_keys(edges.node_attributes)
    if keys is not None:
        return "name", keys, others
    ids = np.arange(edges.n) if edges.ids is None else edges.ids
    return POSITIONS, Column.of(ids), others


def edge_columns(edges: Edges, keys: Column) -> Columns:
    ends = {"source": keys.take(edges.ends[:, 0]), "target": keys.take(edges.ends[:, 1])}
    return beside(ends, edges.edge_attributes)


def graph_of(
    edges: Sheet,
    nodes: Sheet | None = None,
    *,
    source: object = None,
    target: object = None,
    key: object = None,
    directed: bool | None = None,
    two_mode: bool = False,
) -> Edges:
    """The graph of a user's tables. See `from_frames`."""
    headings = _end_headings(edges, source, target)
    ends = [_without_gaps(edges.cells[heading], heading) for heading in headings]
    found, side = two_sides(ends) if two_mode else (number(ends), None)
    others = {name: as_column(cells) for name, cells in edges.cells.items() if name not in headings}
    n, pairs, of_nodes = nodes_of(found, side, nodes, key)
    return Edges(
        n,
        pairs,
        edges.notes.get("directed") is True if directed is None else directed,
        node_attributes=of_nodes,
        edge_attributes=_unrenamed(others, ("source", "target")),
        graph_attributes=edges.notes.get("graph_attributes"),
    )


def _end_headings(edges: Sheet, source: object, target: object) -> tuple[str, str]:
    headings = list(edges.cells)
    listed = ", ".join(map(repr, headings[:20])) or "none"
    given = [str(heading) for heading in (source, target) if heading is not None]
    if unknown := [heading for heading in given if heading not in headings]:
        raise InputError(f"the edges have no column {unknown[0]!r}; they have {listed}")
    if len(set(given)) == 2:
        return given[0], given[1]
    if given:
        raise InputError("source= and target= must name two different columns")
    if known := end_columns(headings):
        return headings[known[0]], headings[known[1]]
    labelled_rows = edges.index is not None and as_column(edges.index[1]).kind == "text"
    if len(headings) == 2 and not labelled_rows:
        return headings[0], headings[1]
    first, second = [*headings, "from", "to"][:2]
    raise InputError(
        f"cannot tell an edge's ends among the columns {listed}; call "
        f"from_frames(frame, source={first!r}, target={second!r}) with the right two or, if the "
        "table is a matrix, pass frame.to_numpy()"
    )


def _without_gaps(cells: Cells, heading: str) -> Cells:
    if isinstance(cells, Column):
        gaps = cells.missing
    else:
        gaps = cells.is_null(nan_is_null=True).to_numpy(zero_copy_only=False)
    if gaps is not None and gaps.any():
        raise InputError(
            f"row {gaps.argmax()} has no value in the column {heading!r}; drop such rows, and give "
            "nodes without edges in from_frames(edges, nodes)"
        )
    return cells


def two_sides(ends: list[Cells]) -> tuple[Numbering, Column]:
    """The sources, then the targets, as different nodes even where their ids are equal."""
    first, second = (number([cells]) for cells in ends)
    ids = exactly(first.ids.tolist() + second.ids.tolist())
    codes = np.hstack([first.codes, second.codes + len(first.ids)])
    return Numbering(ids, codes), sides(len(first.ids), len(second.ids))


def sides(first: int, second: int) -> Column:
    return Column("int", np.repeat([0, 1], [first, second]))


def nodes_of(
    found: Numbering, side: Column | None, table: Sheet | None, key: object = None
) -> tuple[int, Any, Columns]:
    """The node count, the ends as positions and the node attributes.

    The rows of the node `table` come first, in their order, and then the ids that it lacks.
    """
    if table is None:
        columns = join_keys(found.ids, {} if side is None else {SIDE: side}, "id")
        return len(found.ids), found.codes, columns
    if side is not None and not found.ids.identifies:
        raise InputError("the two sides share ids, so a node table cannot tell their nodes apart")
    heading, keys, position = _key_column(table, found.ids, key)
    unlisted = np.flatnonzero(position < 0)
    listed, n = len(keys), len(keys) + len(unlisted)
    position[unlisted] = np.arange(listed, n)
    keys = exactly(keys.tolist() + found.ids.take(unlisted).tolist())
    columns = {
        name: as_column(cells).spread(slice(listed), n)
        for name, cells in table.cells.items()
        if name != heading
    }
    columns = _unrenamed(columns, (POSITIONS,))
    if side is not None and SIDE not in columns:
        columns[SIDE] = side.spread(position, n)
    if heading not in ("", "name", POSITIONS):  # the user's own heading is kept
        columns = {heading: keys} | columns
    if heading == POSITIONS and keys.counts_up:
        return n, position[found.codes], columns
    spare = heading if heading not in ("", "name") else "id"
    return n, position[found.codes], join_keys(keys, columns, spare)


def _key_column(table: Sheet, ids: Column, key: object) -> tuple[str, Column, Any]:
    """The column that the edges refer to: its heading, its values and each id's row, or -1."""
    wanted, best = ids.tolist(), None
    for heading, cells in _key_candidates(table, key):
        keys = whole_if_possible(as_column(cells))
        if not keys.identifies:
            if key is not None or heading.casefold() in ("id", POSITIONS):
                raise InputError(f"the nodes' column {heading!r} has repeated or missing values")
            continue
        position = places(wanted, keys.tolist())
        if not heading and keys.counts_up and (position < 0).any():
            continue  # row numbers meet some ids by chance
        if best is None or (position >= 0).sum() > (best[2] >= 0).sum():
            best = heading, keys, position
        if (position >= 0).all():
            break
    if best is None or (wanted and len(best[1]) and (best[2] < 0).all()):
        raise InputError(
            f"no column of the nodes lists the edges' ends, such as {wanted[:3]}, once each and in "
            f"the same type; its columns are {', '.join(map(repr, table.cells))}"
        )
    return best


def _key_candidates(table: Sheet, key: object) -> Iterator[tuple[str, Cells]]:
    """The likeliest first. pandas' row numbers come last, since every frame has them."""
    index = dict([table.index]) if table.index else {}
    columns = index | table.cells
    if key is not None:
        if str(key) not in columns:
            raise InputError(f"the nodes have no column {key!r}")
        yield str(key), columns[str(key)]
        return
    first = list(table.cells)[:1]
    known = [name for heading in _KEY_HEADINGS for name in columns if name.casefold() == heading]
    ordered = [*filter(None, index), *(name for name in first if name in known), *known, *first]
    if "" in index and not known and not as_column(index[""]).counts_up:
        ordered.insert(0, "")
    if not any(name.casefold() == "id" for name in known):
        ordered += index
    for heading in dict.fromkeys(ordered):
        yield heading, columns[heading]
