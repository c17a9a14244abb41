"""Names and weights from the attributes of GraphML, GML, Pajek and graph-tool files."""

import math
import re
from collections.abc import Sequence
from html.entities import name2codepoint
from typing import Any

import numpy as np

from tgpa_backends.core.edges import Edges
from tgpa_backends.io import ids
from tgpa_backends.io.options import ReadOptions
from tgpa_backends.runtime.arrays import Floats
from tgpa_backends.runtime.errors import FileFormatError

MIXED_DIRECTIONS = (
    "directed and undirected edges are mixed; pass --undirected, "
    "or --directed to take each edge as an arc from its first node to its second"
)

_ENTITY = re.compile(r"&(?:#([0-9]{1,7})|#x([0-9a-fA-F]{1,6})|(\w+));")
_CODE_POINTS = name2codepoint | {"apos": ord("'")}


def texts(values: Sequence[Any]) -> list[str]:
    """An attribute as text, blank where it is missing. igraph holds every number as a float."""
    return [
        ("" if math.isnan(value) else str(value).removesuffix(".0"))
        if isinstance(value, float)
        else str(value)
        for value in values
    ]


def weights(of_edges: dict[str, Any], options: ReadOptions) -> Floats | None:
    """An edge without a weight has weight 1, which Gephi and Pajek leave unwritten."""
    if options.weighted is False:
        return None
    if options.weight_column is not None:
        name = str(options.weight_column).lower()
        if name not in of_edges:
            known = ", ".join(of_edges) or "none"
            raise FileFormatError(f"the edges have no attribute {name!r}; they have {known}")
        return _numbers(of_edges[name])
    if "weight" in of_edges:
        return _numbers(of_edges["weight"])
    try:
        return _numbers(of_edges["value"]) if "value" in of_edges else None
    except FileFormatError:
        return None  # "value" is a common name for weights, but not theirs alone


def _numbers(values: Sequence[Any]) -> Floats:
    def number(value: str) -> float:
        try:
            return float.fromhex(value) if "0x" in value else float(value)
        except ValueError:
            if value.strip():
                raise FileFormatError(f"the weight {value!r} is not a number") from None
            return math.nan

    textual = len(values) > 0 and isinstance(values[0], str)
    numbers = np.array(list(map(number, values)) if textual else values, np.float64)
    return np.where(np.isnan(numbers), 1.0, numbers)


def labelled(
    bare: Edges, directed: bool, weights: Floats | None, of_nodes: dict[str, list[str]]
) -> Edges:
    """Name the nodes by "name", else "label", else "id". Integer labels or ids are put in order."""
    if "name" in of_nodes:
        return Edges(bare.n, bare.ends, directed, weights, of_nodes["name"] or None)
    own = [id or str(index) for index, id in enumerate(of_nodes.get("id", [""] * bare.n))]
    names = [label or id for label, id in zip(of_nodes.get("label", own), own, strict=True)]
    ends = bare.ends
    if all(map(ids.is_integer, names)) and len(set(names)) == bare.n:
        order = ids.ordered(names)
        names, ends = order, ids.positions(names, order)[ends]
    return Edges(bare.n, ends, directed, weights, ids.unless_counting(names))


def escape(name: str, unsafe: str) -> str:
    """Write the characters of the class `unsafe` as entities, such as ``&#34;``."""
    return re.sub(unsafe, lambda match: f"&#{ord(match[0])};", name)


def unescape(name: str) -> str:
    """Undo entities. ``html.unescape`` would also change "R&copy" and drop control characters."""

    def character(match: re.Match[str]) -> str:
        decimal, hexadecimal, word = match.groups()
        point = (
            _CODE_POINTS.get(word) if word else int(decimal or hexadecimal, 10 if decimal else 16)
        )
        valid = point is not None and (point < 0xD800 or 0xDFFF < point < 0x110000)
        return chr(point) if point is not None and valid else match[0]

    return _ENTITY.sub(character, name)
