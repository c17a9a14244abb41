"""Which columns a table's header names as an edge's ends."""

import re
from collections.abc import Sequence

_ENDS = [
    ("source", "target"),
    ("from", "to"),
    ("src", "dst"),
    ("src", "dest"),
    ("src", "tgt"),
    ("src", "trg"),
    ("source", "destination"),
    ("origin", "destination"),
    ("sender", "receiver"),
    ("sender", "recipient"),
    ("1", "2"),
    ("a", "b"),
]
_LETTERS = (["u", "v"], ["i", "j"])
_FILLER = re.compile(r"node|vertex|id|name|[\W_]")


def end_columns(headings: Sequence[str]) -> tuple[int, int] | None:
    """The places of Source and Target, from_id and to_id, node1 and node2, or the like."""
    if list(headings[:2]) in _LETTERS:
        return 0, 1
    # A bare "1" or "a" is a node's id, not the name of a column.
    stems = [
        _FILLER.sub("", heading.casefold()) if re.search(r"[^\W\d_]{2}", heading) else ""
        for heading in headings
    ]
    for source, target in _ENDS:
        if source in stems and target in stems:
            return stems.index(source), stems.index(target)
    if "head" in stems and "tail" in stems:
        # Graph theory goes from tail to head and knowledge graphs the other way. Both write the
        # start first.
        first, second = sorted([stems.index("head"), stems.index("tail")])
        return first, second
    return None
