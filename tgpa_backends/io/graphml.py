"""GraphML, parsed by igraph. It is written here, since igraph rounds weights to 15 digits."""

import re
from collections.abc import Iterator

from tgpa_backends.core.edges import Edges
from tgpa_backends.io import attributes, rendering
from tgpa_backends.io.options import ReadOptions
from tgpa_backends.io.streams import Document
from tgpa_backends.runtime.errors import FileFormatError, InputError

_DECLARATION = re.compile(r"\s*<\?xml[^>]*>")
_COMMENT = re.compile(r"(?s)<!--.*?-->")
_DEFAULT_DIRECTION = re.compile(r"""(<graph\s[^>]*?edgedefault\s*=\s*["'])(un)?(?=directed)""")
_OWN_DIRECTION = re.compile(r"""<edge\s[^>]*?\bdirected\s*=\s*["'](true|false)""")
_KEY_TYPE = re.compile(r"""(<key\s[^>]*?attr\.type\s*=\s*["'])[^"']*""")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def read(document: Document, options: ReadOptions) -> Edges:
    from tgpa_backends.igraph import files

    text = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), document.text)
    if declaration := _DECLARATION.match(text):  # the encoding that it names is already undone
        text = "\n" * declaration[0].count("\n") + text[declaration.end() :]
    if "<graphml" not in text:
        raise FileFormatError("this is not GraphML")
    if "<hyperedge" in text or len(re.findall(r"<graph[\s>]", text)) > 1:
        raise FileFormatError("hyperedges, nested graphs and several graphs to a file are not read")
    directed = _is_directed(text, options)
    # Parsed as directed, each edge keeps its ends in order. Parsed as text, every attribute is
    # exact, and graph-tool's own types, its pickles among them, are harmless.
    text = _KEY_TYPE.sub(r"\1string", _DEFAULT_DIRECTION.sub(r"\1", text, count=1))
    bare, of_nodes, of_edges = files.parse(text, "GraphML")
    if of_nodes.get("id") == [f"n{index}" for index in range(bare.n)]:
        del of_nodes["id"]  # how the libraries write nodes without names
    elif "id" in of_nodes:
        of_nodes["id"] = [id.replace("&#38;", "&") for id in of_nodes["id"]]  # igraph leaves it
    return attributes.labelled(bare, directed, attributes.weights(of_edges, options), of_nodes)


def _is_directed(text: str, options: ReadOptions) -> bool:
    default = _DEFAULT_DIRECTION.search(text)
    by_default = default is not None and not default[2]
    own = _OWN_DIRECTION.findall(text) if re.search(r"directed\s*=", text) else []
    kinds = {word == "true" for word in own}
    if not own or len(own) < len(re.findall(r"<edge\s", text)):
        kinds.add(by_default)
    if len(kinds) > 1 and options.directed is None:
        raise FileFormatError(attributes.MIXED_DIRECTIONS)
    return True in kinds


def write(edges: Edges) -> Iterator[bytes]:
    numbers = rendering.numerals(0, edges.n)
    head = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">',
    ]
    if edges.names is None:
        nodes = rendering.lines('    <node id="n{}"/>\n', numbers)
    else:
        if name := next(filter(_NOT_XML.search, edges.names), None):
            raise InputError(f"GraphML cannot hold the control character in the name {name!r}")
        names = rendering.encoded([attributes.escape(name, "[&<>\r]") for name in edges.names])
        head.append('  <key id="name" for="node" attr.name="name" attr.type="string"/>')
        template = '    <node id="n{}"><data key="name">{}</data></node>\n'
        nodes = rendering.lines(template, numbers, names)
    if edges.weights is not None:
        head.append('  <key id="weight" for="edge" attr.name="weight" attr.type="double"/>')
    head.append(f'  <graph edgedefault="{"directed" if edges.directed else "undirected"}">\n')
    yield "\n".join(head).encode()
    yield nodes
    template = '    <edge source="n{}" target="n{}">{}</edge>\n'
    yield from rendering.edge_lines(edges, numbers, template, '<data key="weight">{}</data>')
    yield b"  </graph>\n</graphml>\n"
