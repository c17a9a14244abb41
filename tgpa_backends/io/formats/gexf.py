"""Gephi's GEXF."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element

from tgpa_backends.core.columns import Column, Columns, columns_of
from tgpa_backends.core.edges import Edges
from tgpa_backends.io import catalogue, naming, rendering
from tgpa_backends.io.formats import Written, xml
from tgpa_backends.io.options import ReadOptions
from tgpa_backends.io.streams import Document, quoted
from tgpa_backends.runtime.errors import FileFormatError

_STRUCTURAL = {"id", "source", "target", "type"}
_TIMES = ("start", "end", "timestamp", "startopen", "endopen")


def read(document: Document, options: ReadOptions) -> Edges:
    root, space = xml.parse(document, "gexf", "GEXF")
    if (graph := root.find(f"{space}graph")) is None:
        raise FileFormatError("it holds no graph")
    nodes, edges = list(graph.iter(f"{space}node")), list(graph.iter(f"{space}edge"))
    ids: list[Any] = [node.get("id") for node in nodes]
    if None in ids:
        raise FileFormatError(f"node {ids.index(None) + 1} has no id")
    ends = naming.ends_among(ids, [edge.get(end) for edge in edges for end in ("source", "target")])
    default = graph.get("defaultedgetype", "undirected")
    arcs = {edge.get("type", default) == "directed" for edge in edges}
    of_edges = _columns(graph, edges, "edge", space)
    record = Edges(
        len(ids),
        ends,
        naming.one_direction(arcs, default == "directed", options),
        node_attributes=_columns(graph, nodes, "node", space),
        edge_attributes=of_edges,
        graph_attributes={"name": graph.get("name")} if graph.get("name") else None,
    )
    return naming.finished(
        record, Column.of(ids), root.findtext(f"{space}meta/{space}description"), options
    )


def _columns(graph: Element, items: list[Element], owner: str, space: str) -> Columns:
    declared, defaults = {}, {}
    for group in graph.findall(f"{space}attributes"):
        for attribute in group if group.get("class") == owner else ():
            name, kind = (
                attribute.get("title", attribute.get("id", "")),
                attribute.get("type", "string"),
            )
            declared[attribute.get("id")] = name, kind
            if (default := attribute.findtext(f"{space}default")) is not None:
                defaults[name] = xml.value_of(default, kind)
    if not items:
        return {name: Column.of([]) for name, _ in declared.values()}
    return columns_of([defaults | _values(item, declared) for item in items])


def _values(item: Element, declared: dict[Any, tuple[str, str]]) -> dict[str, Any]:
    """An attribute that changes with time becomes a list of [value, start, end]."""
    values: dict[str, Any] = {name: text for name, text in item.items() if name not in _STRUCTURAL}
    if "weight" in values:
        values["weight"] = naming.number_in(values["weight"])
    for part in item:
        tag = part.tag.rpartition("}")[2]
        if tag == "attvalues":
            spells: dict[str, list[Any]] = {}
            for entry in part:
                id = entry.get("for", entry.get("id"))
                if id not in declared and id != "weight":
                    raise FileFormatError(f"the attribute {quoted(id)} is not declared")
                name, kind = declared.get(id, ("weight", "double"))
                value = values[name] = xml.value_of(entry.get("value", ""), kind)
                if any(time in entry.attrib for time in _TIMES):
                    spells.setdefault(name, []).append(
                        [value, entry.get("start", entry.get("timestamp")), entry.get("end")]
                    )
            values |= {f"{name} over time": spell for name, spell in spells.items()}
            values |= {name: None for name, spell in spells.items() if len(spell) > 1}
        elif tag in ("spells", "slices"):
            values["spells"] = [
                [spell.get("start", spell.get("timestamp")), spell.get("end")] for spell in part
            ]
        elif tag == "position":
            values |= {axis: naming.number_in(text) for axis, text in part.items()}
        elif tag == "color":
            values["color"] = part.get("hex") or [
                xml.value_of(part.get(c, "0"), "int") for c in "rgb"
            ]
        elif tag in ("size", "thickness", "shape"):
            values[tag] = xml.value_of(
                part.get("value", ""), "string" if tag == "shape" else "double"
            )
    return values


def write(edges: Edges) -> Written:
    def heading(owner: str, name: str) -> str:
        numbers_as_label = (
            name == "label" and owner == "node" and edges.node_attributes[name].kind != "text"
        )
        clashes = (
            name == "id"
            or numbers_as_label
            or ((owner, name) == ("edge", "weight") and edges.weight_key != name)
        )
        return f"{name}_" if clashes else xml.fit_heading(name)

    room = catalogue.Room(graph_attributes=False, unfit_text=xml.NOT_XML, heading=heading)
    stored = catalogue.store(edges, room)
    if "label" not in stored.graph.node_attributes:
        stored.add("label", naming.labels(stored.graph))
    return Written(_lines(stored.graph, stored.comment), stored.lost)


def _lines(edges: Edges, comment: str) -> Iterator[bytes]:
    direction = "directed" if edges.directed else "undirected"
    head = [
        f'{xml.DECLARATION}<gexf xmlns="http://www.gexf.net/1.2draft" version="1.2">',
        f"  <meta><creator>tgpa-backends</creator><description>{comment}</description></meta>",
        f'  <graph defaultedgetype="{direction}" mode="static">',
    ]
    of_nodes, of_edges = dict(edges.node_attributes), dict(edges.edge_attributes)
    labels = rendering.joined(' label="', xml.cells(of_nodes.pop("label")), '"')
    key = edges.weight_key
    weights = [] if key is None else [rendering.joined(' weight="', xml.cells(of_edges[key]), '"')]
    if key == "weight" and of_edges[key].kind == "float" and len(edges):
        del of_edges[key]  # GEXF's own weight says it all
    values = {}
    for owner, columns in ("node", of_nodes), ("edge", of_edges):
        head.append(f'    <attributes class="{owner}" mode="static">')
        for id, (name, column) in enumerate(columns.items()):
            title, kind = xml.escaped(name), xml.TYPE_NAMES[column.kind]
            head.append(f'      <attribute id="{id}" title="{title}" type="{kind}"/>')
        head.append("    </attributes>")
        values[owner] = [
            rendering.joined(f'<attvalue for="{id}" value="', xml.cells(column), '"/>')
            for id, column in enumerate(columns.values())
        ]

    def content(owner: str) -> str:
        return (
            f"><attvalues>{'{}' * len(values[owner])}</attvalues></{owner}>\n"
            if values[owner]
            else "/>\n"
        )

    yield "\n".join([*head, "    <nodes>\n"]).encode()
    yield from rendering.lines(
        '      <node id="{}"{}' + content("node"),
        rendering.numerals(0, edges.n),
        labels,
        *values["node"],
    )
    yield b"    </nodes>\n    <edges>\n"
    template = '      <edge id="{}" source="{}" target="{}"' + "{}" * len(weights) + content("edge")
    yield from rendering.lines(
        template,
        rendering.numerals(0, len(edges)),
        *rendering.ends(edges),
        *weights,
        *values["edge"],
    )
    yield b"    </edges>\n  </graph>\n</gexf>\n"
