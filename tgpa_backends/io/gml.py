"""GML, parsed by igraph."""

import re
from collections.abc import Iterator

from tgpa_backends.core.edges import Edges
from tgpa_backends.io import attributes, rendering
from tgpa_backends.io.options import ReadOptions
from tgpa_backends.io.streams import Document

_UNSAFE = r'[^ -~]|["&]'  # GML is ASCII


def read(document: Document, options: ReadOptions) -> Edges:
    from tgpa_backends.igraph import files

    # igraph undoes only some entities, so all are hidden from it and undone here.
    text = document.text.replace("&", "&amp;")
    if options.directed:  # undirected, igraph would put the smaller end of each edge first
        text = re.sub(r"\bgraph\s*\[", r"\g<0> directed 1 ", text, count=1)
    bare, of_nodes, of_edges = files.parse(text, "GML")
    labels = {
        key: list(map(attributes.unescape, attributes.texts(of_nodes[key])))
        for key in of_nodes.keys() & {"name", "label", "id"}
    }
    return attributes.labelled(bare, bare.directed, attributes.weights(of_edges, options), labels)


def write(edges: Edges) -> Iterator[bytes]:
    numbers = rendering.numerals(0, edges.n)
    yield f"graph [\n  directed {int(edges.directed)}\n".encode()
    if rendering.has_repeats(edges):
        yield b"  multigraph 1\n"  # NetworkX asks for it
    if edges.names is None:
        yield rendering.lines('  node [ id {} label "{}" ]\n', numbers, numbers)
    else:
        # igraph and graph-tool look for "name", and NetworkX and Gephi for "label".
        names = rendering.encoded([attributes.escape(name, _UNSAFE) for name in edges.names])
        yield rendering.lines('  node [ id {} label "{}" name "{}" ]\n', numbers, names, names)
    yield from rendering.edge_lines(
        edges, numbers, "  edge [ source {} target {}{} ]\n", " weight {}"
    )
    yield b"]\n"
