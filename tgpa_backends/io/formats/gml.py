"""GML: nested lists of keys and values."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from tgpa_backends.core.columns import Column, columns_of
from tgpa_backends.core.edges import Edges
from tgpa_backends.io import catalogue, naming, rendering
from tgpa_backends.io.formats import Written, entities
from tgpa_backends.io.options import ReadOptions
from tgpa_backends.io.streams import Document, broken, quoted
from tgpa_backends.runtime.errors import FileFormatError

Entries = list[tuple[str, Any]]  # a value is a scalar, or `Entries` again

# A comment, a closing bracket, a key with its value, or anything else, which is a fault.
_ENTRY = re.compile(r'#.*|(\])|([A-Za-z_][^\s\[\]"]*+)\s*+("[^"]*+"|\[|[^\s\[\]"]++)|(\S++)')
_DEEPEST = 50
_LIST_START = "_networkx_list_start"
_OWN_KEYS = {
    "graph": ("node", "edge", "directed", "multigraph", "label"),
    "node": ("id",),
    "edge": ("source", "target", "directed", "key", "id"),
}


def read(document: Document, options: ReadOptions) -> Edges:
    top = _parse(document.text)
    graphs = _lists(top, "graph")
    graph = graphs[naming.one_of_several([""] * len(graphs), "graph", options)]
    nodes, edges = ([_flat(entries) for entries in _lists(graph, key)] for key in ("node", "edge"))
    own = _flat([entry for entry in graph if entry[0] not in ("node", "edge")])
    by_default = bool(own.pop("directed", 0))
    own.pop("multigraph", None)
    ids = [_id(node, "id") for node in nodes]
    ends = naming.ends_among(
        ids, [_id(edge, end) for edge in edges for end in ("source", "target")]
    )
    arcs = {bool(edge.pop("directed", by_default)) for edge in edges}
    record = Edges(
        len(ids),
        ends,
        naming.one_direction(arcs, by_default, options),
        node_attributes=columns_of(nodes),
        edge_attributes=columns_of(edges),
        graph_attributes=own,
    )
    creator = next(
        (value for key, value in top if key == "Creator" and isinstance(value, str)), None
    )
    return naming.finished(record, Column.of(ids), creator, options)


def _parse(text: str) -> Entries:
    entries: Entries = []
    outer: list[Entries] = []
    for number, (closing, key, value, fault) in enumerate(_ENTRY.findall(text)):
        if value == "[" and len(outer) < _DEEPEST:
            outer.append(entries)
            entries.append((key, entries := []))
        elif key and value != "[":
            entries.append(
                (key, int(value) if value.isdecimal() and len(value) < 99 else _scalar(value))
            )
        elif closing and outer:
            entries = outer.pop()
        elif closing or key or fault:
            match = next(islice(_ENTRY.finditer(text), number, None))
            problem = (
                f"expected a key and its value, not {quoted(match[0])}; is the file cut short?"
            )
            raise broken(text.count("\n", 0, match.start()) + 1, problem)
    if outer:
        raise broken(
            text.rstrip().count("\n") + 1, "the file ends inside a list, so it is cut short"
        )
    return entries


def _scalar(word: str) -> Any:
    """Gephi leaves ids unquoted, even if they are words."""
    if word[0] == '"':
        return entities.unescape(word[1:-1])
    if re.fullmatch(r"[-+][0-9]{1,99}", word):
        return int(word)
    try:
        return float(word) if "_" not in word and "0x" not in word else float.fromhex(word)
    except (ValueError, OverflowError):
        return word


def _lists(entries: Entries, wanted: str) -> list[Entries]:
    found = [value for key, value in entries if key == wanted]
    if not all(isinstance(value, list) for value in found):
        raise FileFormatError(f"each {wanted} must be a list in brackets")
    return found


def _flat(entries: Entries) -> dict[str, Any]:
    """``graphics [ x 1 ]`` as "graphics.x", and a key that repeats as the list of its values."""
    flat = dict(entries)
    if len(flat) < len(entries):
        grouped: dict[str, list[Any]] = {}
        for key, value in entries:
            grouped.setdefault(key, []).append(value)
        for key, values in grouped.items():
            if len(values) > 1:
                flat[key] = tuple(
                    _flat(v) if isinstance(v, list) else v for v in values if v != _LIST_START
                )
    if not set(map(type, flat.values())) <= {int, float, str}:
        for key, value in list(flat.items()):
            if isinstance(value, list):
                flat |= {f"{key}.{inner}": item for inner, item in _flat(flat.pop(key)).items()}
            elif isinstance(value, tuple):
                flat[key] = list(value)
    return flat


def _id(item: dict[str, Any], key: str) -> Any:
    id = item.pop(key, None)
    if not isinstance(id, int | str | float):
        raise FileFormatError(f"a node or edge lacks a single {key}: {quoted(item)}")
    return id


def write(edges: Edges) -> Written:
    def heading(owner: str, name: str) -> str:
        key = re.sub(r"^(?![A-Za-z])", "x", re.sub(r"[^A-Za-z0-9_]", "_", name))
        # NetworkX takes the labels for its nodes, and refuses any that repeat.
        is_label = (owner, name) == ("node", "label")
        unusable = is_label and not edges.node_attributes[name].identifies
        return f"{key}_" if key in _OWN_KEYS[owner] or unusable else key

    stored = catalogue.store(edges, catalogue.Room(booleans=False, heading=heading))
    if "label" not in stored.graph.node_attributes:
        names = naming.labels(stored.graph)
        stored.add(
            "label", names if names.identifies else naming.as_text(Column.of(range(edges.n)))
        )
    return Written(_lines(stored.graph, stored.comment), stored.lost)


def _lines(edges: Edges, comment: str) -> Iterator[bytes]:
    """NetworKit needs "graph" on the first line, a line for each key and no brackets in text."""
    entries: dict[str, list[Any]] = {"node": [], "edge": [], "graph": []}
    for owner, name, column in edges.attributes.columns():
        if column.kind == "text":
            cells = rendering.joined('"', entities.escaped(column, r'[^ -~]|["&\[\]]'), '"')
        else:
            cells = rendering.replaced(
                rendering.texts(column), {"-inf": "-INF", "inf": "+INF", "nan": "NAN"}
            )
        entries[owner].append(
            rendering.joined(f"{'  ' if owner == 'graph' else '    '}{name} ", cells, "\n")
        )
    yield f'Creator "{comment}" graph [\n  directed {int(edges.directed)}\n'.encode()
    yield b"  multigraph 1\n" * edges.has_repeats  # NetworkX asks for it
    yield "".join(entry[0].as_py() for entry in entries["graph"]).encode()
    template = "  node [\n    id {}\n" + "{}" * len(entries["node"]) + "  ]\n"
    yield from rendering.lines(template, rendering.numerals(0, edges.n), *entries["node"])
    template = "  edge [\n    source {}\n    target {}\n" + "{}" * len(entries["edge"]) + "  ]\n"
    yield from rendering.lines(template, *rendering.ends(edges), *entries["edge"])
    yield b"]\n"
