"""Names as keys, for graph types that look their nodes up by name: NetworkX and frames.

`split_keys` and `join_keys` undo each other, so nothing is gained or lost on a round trip.
"""

import re

from tgpa_backends.core.columns import Column, Columns, name_key

NETWORKX_KEY = "_nx_name"  # where its nodes go if the names are other than they, as in igraph


def is_id_heading(heading: str) -> bool:
    return re.search(r"(?:^|[\W_])(?i:id)$|[a-z]I[dD]$", heading) is not None


def split_keys(columns: Columns) -> tuple[Column | None, Columns]:
    """The nodes' keys, or None if only positions tell them apart, and the other columns.

    The column ``name`` turns into the keys. Names under another heading stay a column too, and so
    does a column of ids, which stands in if names repeat.
    """
    key = name_key(columns)
    if key is not None and not columns[key].identifies:
        ids = (column for name, column in columns.items() if is_id_heading(name))
        return next(
            (column for column in ids if column.identifies and not column.counts_up), None
        ), columns
    if key is None or columns[key].counts_up:
        return None, columns
    others = {name: column for name, column in columns.items() if name != "name"}
    return columns[key], others


def join_keys(keys: Column, columns: Columns, spare: str) -> Columns:
    """The columns with the keys among them: as ``name`` or, if that will not do, as `spare`."""
    implied, _ = split_keys(columns)
    if implied is None and keys.counts_up:
        return columns
    stays_a_column = implied is not None and implied is not columns.get("name")
    if implied is not None and stays_a_column and implied.tolist() == keys.tolist():
        return columns
    if "name" in columns or keys.counts_up:
        return {spare: keys} | columns
    return {"name": keys} | columns
