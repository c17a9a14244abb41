"""METIS: a line for each node, which lists its neighbours from 1."""

import re
from collections import Counter
from collections.abc import Iterator

import numpy as np

from tgpa_backends.core.columns import Column
from tgpa_backends.core.edges import Edges
from tgpa_backends.io import naming, rendering
from tgpa_backends.io.formats import Written
from tgpa_backends.io.limits import check_claim
from tgpa_backends.io.notes import Notes
from tgpa_backends.io.options import ReadOptions
from tgpa_backends.io.streams import Document, broken
from tgpa_backends.runtime.arrays import Floats, Ints
from tgpa_backends.runtime.errors import FileFormatError, InputError

# Nodes, edges, flags for node sizes, node weights and edge weights, and the weights to a node.
_HEADER = re.compile(r"([0-9]{1,100})\s+([0-9]{1,100})(?:\s+([01]{1,3})(?:\s+([0-9]{1,9}))?)?")

Line = tuple[int, str]


def read(document: Document, options: ReadOptions) -> Edges:
    every = list(enumerate(map(str.strip, document.text.split("\n")), 1))
    lines = [(number, text) for number, text in every if not text.startswith("%")]
    start = next((index for index, (_, text) in enumerate(lines) if text), 0)
    if not lines or not (header := _HEADER.fullmatch(lines[start][1])):
        problem = 'expected a METIS header of nodes and edges; is format="edgelist" meant?'
        raise broken(lines[start][0] if lines else 1, problem)
    n, count = int(header[1]), int(header[2])
    check_claim(n, count)
    sized, node_weighted, weighted = (flag == "1" for flag in (header[3] or "").zfill(3))
    leading = sized + node_weighted * max(int(header[4] or 1), 1)

    lines = lines[start + 1 :]
    if len(lines) < n:
        raise FileFormatError(f"it declares {n:,} nodes, but has lines for fewer")
    if extra := next((number for number, text in lines[n:] if text), None):
        raise broken(extra, f'the header declares only {n:,} nodes; is format="edgelist" meant?')
    arcs, weights = _arcs(lines[:n], leading, weighted)
    _check_mutual(Edges(n, arcs, weights=weights if weighted else None), lines)
    once = arcs[:, 0] <= arcs[:, 1]
    if once.sum() != count:
        raise FileFormatError(f"it declares {count:,} edges, but has {once.sum():,}")
    kept = slice(None) if options.directed else once
    names = Notes.parse(text for _, text in every if text.startswith("%")).names_for(n)
    return Edges(n, arcs[kept], weights=weights[kept] if weighted else None, names=names)


def _arcs(lines: list[Line], leading: int, weighted: bool) -> tuple[Ints, Floats]:
    """Each node with each of its neighbours, and the last number given for that neighbour."""
    stride = 1 + weighted
    numbers: list[float] = []
    degrees = []
    for line, text in lines:
        words = text.split()[leading:]
        if len(words) % stride:
            raise broken(line, "a neighbour has no weight")
        try:
            numbers += map(float, words)
        except ValueError as error:
            raise broken(line, f"{str(error).partition(': ')[2]:.60} is not a number") from None
        degrees.append(len(words) // stride)
    entries = np.array(numbers).reshape(-1, stride)
    nodes, neighbors = np.repeat(np.arange(len(lines)), degrees), entries[:, 0]
    valid = (neighbors >= 1) & (neighbors <= len(lines)) & (neighbors == neighbors.round())
    if not valid.all():
        first = valid.argmin()
        problem = f"{neighbors[first]:.15g} is not a node from 1 to {len(lines)}"
        raise broken(lines[nodes[first]][0], problem)
    return np.column_stack([nodes, neighbors.astype(np.int64) - 1]), entries[:, -1]


def _check_mutual(arcs: Edges, lines: list[Line]) -> None:
    """Each edge is listed at both of its ends, with one weight."""
    nodes, neighbors = arcs.ends.T
    up, down = (arcs.cut(keep=half).sorted() for half in (nodes < neighbors, nodes > neighbors))
    if not np.array_equal(up.ends, down.ends):
        listed = Counter(map(tuple, arcs.ends.tolist()))
        u, v = next((u, v) for u, v in listed if listed[u, v] > listed[v, u])
        raise broken(lines[u][0], f"node {u + 1} lists {v + 1}, which does not list it in return")
    if (
        up.weights is not None
        and down.weights is not None
        and (differ := (up.weights < down.weights) | (up.weights > down.weights)).any()
    ):
        (u, v), first, second = (
            each[differ.argmax()] for each in (up.ends, up.weights, down.weights)
        )
        raise broken(
            lines[v][0], f"the edge from {u + 1} to {v + 1} weighs both {first:g} and {second:g}"
        )


def write(edges: Edges) -> Written:
    beyond = {
        "direction": edges.directed,
        "loops": edges.loops,
        "repeated edges": edges.has_repeats,
    }
    if found := [feature for feature, present in beyond.items() if present]:
        raise InputError(
            f"METIS holds only simple undirected graphs, and this one has {' and '.join(found)}; "
            "choose another format"
        )
    return Written(_lines(edges), naming.all_but(edges))


def _lines(edges: Edges) -> Iterator[bytes]:
    yield Notes(names=naming.text_names(edges)).encode("%")
    yield f"{edges.n} {len(edges)} {int(edges.weights is not None)}\n".encode()
    nodes = edges.ends.ravel()
    order = np.argsort(nodes, kind="stable")
    columns = [rendering.Picked(None, edges.ends[:, ::-1].ravel()[order] + 1)]
    if edges.weights is not None:
        columns.append(
            rendering.Picked(
                rendering.texts(Column("float", edges.weights), point=False), order // 2
            )
        )
    text = np.frombuffer(b"".join(rendering.lines("{} " * len(columns), *columns)), np.uint8)
    # A space ends each cell, so the spaces show where each node's line ends.
    cell_ends = np.append(0, np.flatnonzero(text == ord(" ")) + 1)
    line_ends = cell_ends[np.bincount(nodes, minlength=edges.n).cumsum() * len(columns)]
    yield np.insert(text, line_ends, ord("\n")).tobytes()
