"""Edge lists, CSV and TSV: a row for each edge."""

import re
from collections.abc import Iterator

import numpy as np

from tgpa_backends.core.edges import Edges
from tgpa_backends.io import doubts, ids, rendering, roles
from tgpa_backends.io.columns import read_columns
from tgpa_backends.io.ids import Ids
from tgpa_backends.io.layout import find_table
from tgpa_backends.io.limits import check_claim
from tgpa_backends.io.notes import Notes
from tgpa_backends.io.options import ReadOptions
from tgpa_backends.io.streams import Document
from tgpa_backends.io.table import WHITESPACE, Table
from tgpa_backends.runtime.arrays import Nodes
from tgpa_backends.runtime.errors import FileFormatError

# How SNAP, KONECT and Network Repository open a file.
_DIRECTED = re.compile(r"(?i)[#%]\s*(?:directed|asym)\b(?!\W*(?:false|no|0)\b)")
_BIPARTITE = re.compile(r"%\s*bip\b")
# NetworkX ends each row with a dict of the edge's attributes.
_ATTRIBUTES = re.compile(r"(?m)\{(?:.*?'weight': (?:np\.\w+\()?([^,)}]+))?.*\}$")
_AWKWARD_NAME = re.compile(r"^$|^\s|\s$|[\x00-\x1f\ufeff]|^source$")


def read(document: Document, options: ReadOptions) -> Edges:
    table = _find_table(document.text, options)
    comments = [comment[0].strip() for comment in table.comments()]
    notes = Notes.parse(comments)
    directed = notes.directed or any(map(_DIRECTED.match, comments[:5]))
    if not table.first:
        if not table.header and notes == Notes():
            raise FileFormatError("there are no edges")
        n, ends, names = _number_nodes(Ids.of_text([[], []]), notes, options)
        return Edges(n, ends, directed, [] if notes.weighted else None, names)

    source, target, weight = roles.assign(table, options)
    found, weights = read_columns(table, (source, target), weight, options.decimal)
    if notes.order is None:
        doubts.check(table, found, options)
    if comments and _BIPARTITE.match(comments[0]):
        found = _two_sides(found)
    if options.directed is None:
        directed = directed or roles.typed_as_directed(table)
    n, ends, names = _number_nodes(found, notes, options)
    return Edges(n, ends, directed, weights, names)


def _find_table(text: str, options: ReadOptions) -> Table:
    if text[-100:].rstrip().endswith("}") and re.search(r"\{(?:'.*)?\}\n", text[: 2**16]):
        missing = "1" if "'weight': " in text else ""
        text = _ATTRIBUTES.sub(lambda match: match[1] or missing, text)
    return find_table(text, options)


def _two_sides(found: Ids) -> Ids:
    """KONECT numbers each side of a bipartite graph from 1, so equal ids are different nodes."""
    labels = found.labels()
    sided = Ids.of_integers(found.codes + np.array([0, len(labels)]))
    places = (divmod(int(code), len(labels)) for code in sided.distinct)
    return Ids(["LR"[side] + labels[index] for side, index in places], sided.codes)


def _number_nodes(
    found: Ids, notes: Notes, options: ReadOptions
) -> tuple[int, Nodes, list[str] | None]:
    """The node count, the ends as positions, and the names."""
    count = len(notes.names) if notes.names else notes.nodes or 0
    check_claim(count, len(found.codes))
    if notes.order is None and isinstance(found.distinct, np.ndarray):
        # Large files end here, with no work for each node unless it needs a name.
        numbers = found.distinct
        if numbers[0] >= 0 and numbers[-1] < count:
            return count, numbers.astype(np.int32)[found.codes], notes.names_for(count)
        if not count:
            counts_up = numbers[0] == 0 and numbers[-1] < len(numbers)
            return len(numbers), found.codes, None if counts_up else found.labels()
    labels = found.labels()
    if notes.order is not None:
        names = list(dict.fromkeys([*notes.order, *labels]))
        return len(names), ids.positions(labels, names)[found.codes], names
    labels = labels if options.named else ids.plain_integers(labels)
    if count and all(ids.is_integer(label) and 0 <= int(label) < count for label in labels):
        return count, np.array(labels, np.int32)[found.codes], notes.names_for(count)
    names = ids.ordered(list({*labels, *ids.counting(count)}))
    ends = ids.positions(labels, names)[found.codes]
    return len(names), ends, notes.names_for(len(names)) or ids.unless_counting(names)


def write(edges: Edges, separator: str = WHITESPACE) -> Iterator[bytes]:
    """Write notes only for what the rows do not show, since some tools cannot skip comments."""
    spaced, weighted = separator == WHITESPACE, edges.weights is not None
    typed = edges.directed and not spaced and len(edges) > 0
    notes = Notes(edges.directed and not typed, weighted and not len(edges))
    linked = np.zeros(edges.n, bool)
    linked[edges.ends] = True
    complete = edges.n > 0 and linked.all()

    names = [] if edges.names is None else edges.names.tolist()
    if names and len(set(names)) == len(names) and not any(map(_AWKWARD_NAME.search, names)):
        labels = rendering.encoded([_quoted(name, separator) for name in names])
        plain = all(map(ids.is_integer, names))
        if not (complete and _is_inferred(names)):
            notes.order = names
    else:
        labels, plain = rendering.numerals(0, edges.n), True
        notes.names = names
        notes.nodes = None if complete or names else edges.n

    yield notes.encode("#")
    header = separator.join(["source", "target", *["weight"] * weighted, *["type"] * typed])
    square = weighted and len(edges) == 3  # it could pass for an adjacency matrix
    if square or not spaced or not plain:
        yield f"{'# ' * spaced}{header}\n".encode()
    ending = f"{separator}Directed\n" if typed else "\n"
    template = f"{{}}{separator}{{}}{{}}{ending}"
    yield from rendering.edge_lines(edges, labels, template, separator + "{}")


def _is_inferred(names: list[str]) -> bool:
    """Whether the reader would arrive at these names, in this order, from the rows alone."""
    return (
        (all(map(ids.is_integer, names)) or not any(map(doubts.is_digits, names)))
        and ids.ordered(ids.plain_integers(names)) == names
        and ids.unless_counting(names) is not None
        and not any(map(doubts.SPREADSHEET_DAMAGE.fullmatch, names))
        and len(set(map(ids.appearance, names))) == len(names)
    )


def _quoted(name: str, separator: str) -> str:
    unsafe = r'[\s",;|#%{}]' if separator == WHITESPACE else r'[",;|#%{}]'
    return '"' + name.replace('"', '""') + '"' if re.search(unsafe, name) else name
