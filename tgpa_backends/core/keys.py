"""Names as keys, for graph types that look their nodes up by name: NetworkX and frames.

`split_keys` and `join_keys` undo each other, so nothing is gained or lost on a round trip.
"""

from tgpa_backends.core.columns import Column, Columns, name_key

NETWORKX_KEY = "_nx_name"  # where its nodes go if the names are other than they, as in igraph


def split_keys(columns: Columns) -> tuple[Column | None, Columns]:
    """The nodes' keys, or None if only positions tell them apart, and the other columns.

    The column ``name`` turns into the keys. Names under another heading stay a column too.
    """
    key = name_key(columns)
    if key is None or not columns[key].identifies or columns[key].counts_up:
        return None, columns
    others = {name: column for name, column in columns.items() if name != "name"}
    return columns[key], others


def join_keys(keys: Column, columns: Columns, spare: str) -> Columns:
    """The columns with the keys among them: as ``name`` or, if that will not do, as `spare`."""
    implied, _ = split_keys(columns)
    if implied is None and keys.counts_up:
        return columns
    if "name" in columns or keys.counts_up:
        return {spare: keys} | columns
    if implied is not None and implied.tolist() == keys.tolist():
        return columns
    return {"name": keys} | columns
