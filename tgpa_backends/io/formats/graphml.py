"""GraphML."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

from tgpa_backends.core.columns import Column, Columns, spoken
from tgpa_backends.core.edges import Edges
from tgpa_backends.io import catalogue, naming, rendering
from tgpa_backends.io.formats import Written, xml
from tgpa_backends.io.options import ReadOptions
from tgpa_backends.io.streams import Document, quoted
from tgpa_backends.runtime.errors import FileFormatError, warn_of_loss


class _Key(NamedTuple):
    name: str
    kind: str
    owner: str
    default: str | None


def read(document: Document, options: ReadOptions) -> Edges:
    root, space = xml.parse(document, "graphml", "GraphML")
    graphs = root.findall(f"{space}graph")
    graph = graphs[naming.one_of_several([each.get("id", "") for each in graphs], "graph", options)]
    if len(list(graph.iter(f"{space}graph"))) > 1 or graph.find(f"{space}hyperedge") is not None:
        raise FileFormatError("hyperedges and nested graphs are not read")
    keys = {key.get("id"): _key(key, space) for key in root.findall(f"{space}key")}
    nodes, edges = graph.findall(f"{space}node"), graph.findall(f"{space}edge")
    ids: list[Any] = [node.get("id") for node in nodes]
    if None in ids:
        raise FileFormatError(f"node {ids.index(None) + 1} has no id")
    pairs = [edge.get(end) for edge in edges for end in ("source", "target")]
    ends = naming.ends_among(ids, pairs, add_unknown=True)
    by_default = graph.get("edgedefault") == "directed"
    words = {edge.get("directed") for edge in edges}
    arcs = {by_default if word is None else xml.truth(word) for word in words}

    of_edges = _columns(edges, len(edges), "edge", keys, space)
    edge_ids = [edge.get("id") for edge in edges]
    if "id" not in of_edges and not all(re.fullmatch(r"e?\d*", id or "") for id in edge_ids):
        of_edges["id"] = Column.of(edge_ids)
    own = _columns([graph], 1, "graph", keys, space)
    record = Edges(
        len(ids),
        ends,
        naming.one_direction(arcs, by_default, options),
        node_attributes=_columns(nodes, len(ids), "node", keys, space),
        edge_attributes=of_edges,
        graph_attributes={name: column.tolist()[0] for name, column in own.items()},
    )
    pickles = [spoken(key.owner, key.name) for key in keys.values() if key.kind == "python_object"]
    warn_of_loss("a safe reader", pickles, "pickled objects are never loaded")
    numbered = ids == [f"n{index}" for index in range(len(ids))]  # as libraries write no names
    return naming.finished(
        record, None if numbered else Column.of(ids), root.findtext(f"{space}desc"), options
    )


def _key(key: Element, space: str) -> _Key:
    """yEd keeps labels inside its drawings, under keys without a name."""
    drawing = key.get("yfiles.type")
    name = "label" if drawing else key.get("attr.name", key.get("id", ""))
    kind = "drawing" if drawing else key.get("attr.type", "string")
    return _Key(name, kind, key.get("for", "all"), key.findtext(f"{space}default"))


def _columns(
    items: list[Element], count: int, owner: str, keys: dict[Any, _Key], space: str
) -> Columns:
    """Keys that share a name, as NetworkX writes for mixed types, share a column."""
    values: dict[str, list[Any]] = {}
    for key in keys.values():
        if key.owner in (owner, "all") and key.default is not None and key.kind != "python_object":
            values[key.name] = [xml.value_of(key.default, key.kind)] * count
        elif key.owner == owner and not count and key.kind not in ("drawing", "python_object"):
            values[key.name] = []
    tag = f"{space}data"
    for row, item in enumerate(items):
        for data in item.findall(tag):
            if (found := keys.get(data.get("key"))) is None:
                raise FileFormatError(f"the key {quoted(data.get('key'))} is not declared")
            name, kind = found[:2]
            if kind == "drawing":
                labels = (
                    part.text
                    for part in data.iter()
                    if part.tag.endswith(("NodeLabel", "EdgeLabel"))
                )
                value = next((text.strip() for text in labels if text and text.strip()), None)
            else:
                value = None if kind == "python_object" else xml.value_of(data.text or "", kind)
            if value is not None:
                if name not in values:
                    values[name] = [None] * count
                values[name][row] = value
    declared = dict.fromkeys([key.name for key in keys.values() if key.name in values])
    return {name: Column.of(values[name]) for name in declared}


def write(edges: Edges) -> Written:
    def heading(owner: str, name: str) -> str:  # igraph keeps each node's XML id under that name
        return "id_" if name == "id" and owner != "graph" else xml.fit_heading(name)

    stored = catalogue.store(edges, catalogue.Room(unfit_text=xml.NOT_XML, heading=heading))
    return Written(_lines(stored.graph, stored.comment), stored.lost)


def _lines(edges: Edges, comment: str) -> Iterator[bytes]:
    head = [f'{xml.DECLARATION}<graphml xmlns="http://graphml.graphdrawing.org/xmlns">']
    head.append(f"  <desc>{comment}</desc>")
    data: dict[str, list[Any]] = {"node": [], "edge": [], "graph": []}
    for number, (owner, name, column) in enumerate(edges.attributes.columns()):
        # Gephi and NetworKit know weights by the id of their key.
        id = "weight" if (owner, name) == ("edge", "weight") else f"d{number}"
        kind = xml.TYPE_NAMES[column.kind]
        head.append(
            f'  <key id="{id}" for="{owner}" attr.name="{xml.escaped(name)}" attr.type="{kind}"/>'
        )
        data[owner].append(rendering.joined(f'<data key="{id}">', xml.cells(column), "</data>"))
    head.append(f'  <graph edgedefault="{"directed" if edges.directed else "undirected"}">')
    head += [f"    {cell[0].as_py()}" for cell in data["graph"]]
    yield "\n".join([*head, ""]).encode()
    template = '    <node id="n{}">' + "{}" * len(data["node"]) + "</node>\n"
    yield from rendering.lines(template, rendering.numerals(0, edges.n), *data["node"])
    template = '    <edge source="n{}" target="n{}">' + "{}" * len(data["edge"]) + "</edge>\n"
    yield from rendering.lines(template, *rendering.ends(edges), *data["edge"])
    yield b"  </graph>\n</graphml>\n"
