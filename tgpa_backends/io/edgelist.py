"""Edge lists, CSV and TSV: a row for each edge."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from tgpa_backends.arrays import Nodes
from tgpa_backends.edges import Edges
from tgpa_backends.errors import FileFormatError
from tgpa_backends.io import doubts, ids, rendering
from tgpa_backends.io.columns import read_columns
from tgpa_backends.io.ids import Ids
from tgpa_backends.io.layout import end_columns, find_table
from tgpa_backends.io.limits import check_claim
from tgpa_backends.io.notes import Notes
from tgpa_backends.io.options import ReadOptions
from tgpa_backends.io.streams import Document
from tgpa_backends.io.table import WHITESPACE, Table, is_number

WEIGHT_NAMES = (
    "weight",
    "weights",
    "edge weight",
    "edge_weight",
    "w",
    "value",
    "strength",
    "count",
)

# How SNAP, KONECT and Network Repository open a file.
_DIRECTED = re.compile(r"(?i)[#%]\s*(?:directed|asym)\b")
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

    labelled = _with_commented_header(table) if options.header is None else table
    source, target, weight = _choose_columns(labelled, options)
    found, weights = read_columns(table, (source, target), weight, options.decimal)
    if notes.order is None:
        doubts.check(labelled, found, options)
    if comments and _BIPARTITE.match(comments[0]):
        found = _two_sides(found)
    if options.directed is None:
        directed = directed or _typed_as_directed(table)
    n, ends, names = _number_nodes(found, notes, options)
    return Edges(n, ends, directed, weights, names)


def _find_table(text: str, options: ReadOptions) -> Table:
    if text[-100:].rstrip().endswith("}") and re.search(r"\{(?:'.*)?\}\n", text[: 2**16]):
        missing = "1" if "'weight': " in text else ""
        text = _ATTRIBUTES.sub(lambda match: match[1] or missing, text)
    return find_table(text, options)


def _with_commented_header(table: Table) -> Table:
    """Name the columns after a last comment such as SNAP's ``# FromNodeId ToNodeId``."""
    above = table.text[max(table.offset - 1000, 0) : table.offset].rstrip().rpartition("\n")[2]
    if table.header or not above.startswith(table.comment_marks):
        return table
    names = Table(above[1:].replace('"', ""), table.separator, ()).first
    return (
        replace(table, header=names) if len(names) == table.width and end_columns(names) else table
    )


def _choose_columns(table: Table, options: ReadOptions) -> tuple[int, int, int | None]:
    """The columns of the source, the target and the weight: as asked, as named, or in turn."""
    if table.width < 2:
        raise table.broken(0, "an edge needs two columns; if there are two, give the --separator")
    source, target, weight = (
        None if wanted is None else table.column(wanted)
        for wanted in (options.source_column, options.target_column, options.weight_column)
    )
    headings = [name.casefold() for name in table.header]
    named_ends = end_columns(headings)
    if weight is None and options.weighted is not False:
        named = (headings.index(name) for name in WEIGHT_NAMES if name in headings)
        weight = next((column for column in named if column not in (source, target)), None)

    # A column without a heading holds row numbers.
    unheaded = [column for column, name in enumerate(headings) if not name]
    spare = [
        column
        for column in dict.fromkeys([*(named_ends or ()), *range(table.width)])
        if column not in (source, target, weight, *unheaded)
    ]
    by_place = named_ends is None and source is None and target is None
    if by_place:
        doubts.check_first_columns(table)
    if len(spare) < (source is None) + (target is None):
        raise FileFormatError(f"no column is left for an edge's ends among {table.describe()}")
    source = spare.pop(0) if source is None else source
    target = spare.pop(0) if target is None else target
    if len({source, target, weight}) < 3:
        raise FileFormatError("the source, target and weight must be different columns")

    if weight is None and by_place and spare and options.weighted is not False:
        third = table.first[spare[0]] if spare[0] < len(table.first) else ""
        if is_number(third) or (not table.header and doubts.is_mostly_numbers(table, spare[0])):
            weight = spare[0]
    return source, target, weight


def _typed_as_directed(table: Table) -> bool:
    """What Gephi's Type column says."""
    headings = [name.casefold() for name in table.header]
    column = headings.index("type") if "type" in headings else table.width
    if "".join(table.first[column : column + 1]).casefold() not in ("directed", "undirected"):
        return False
    types, _ = read_columns(table, [column], None)
    directed = np.array([label.casefold() == "directed" for label in types.labels()])[types.codes]
    if directed.any() != directed.all():
        problem = "directed and undirected edges are mixed; pass --directed or --undirected"
        raise table.broken(int(np.argmax(directed != directed[0])), problem)
    return bool(directed[0, 0])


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
        if numbers[-1] < count:
            return count, numbers.astype(np.int32)[found.codes], notes.names_for(count)
        if not count:
            return len(numbers), found.codes, None if numbers[-1] < len(numbers) else found.labels()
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
    if not spaced or not plain:
        yield f"{'# ' * spaced}{header}\n".encode()
    ending = f"{separator}Directed\n" if typed else "\n"
    template = f"{{}}{separator}{{}}{{}}{ending}"
    yield from rendering.edge_lines(edges, labels, template, separator + "{}")


def _is_inferred(names: list[str]) -> bool:
    """Whether the reader would arrive at these names, in this order, from the rows alone."""
    integers = sum(map(ids.is_integer, names))
    return (
        integers in (0, len(names))
        and ids.ordered(ids.plain_integers(names)) == names
        and ids.unless_counting(names) is not None
        and not any(name.startswith(("#", "%")) for name in names)
    )


def _quoted(name: str, separator: str) -> str:
    unsafe = r'[\s",;|#%{}]' if separator == WHITESPACE else r'[",;|#%{}]'
    return '"' + name.replace('"', '""') + '"' if re.search(unsafe, name) else name
