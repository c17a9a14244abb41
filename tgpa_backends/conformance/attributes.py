"""Whether a graph's attributes come back as they went in."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable
from typing import Any

import numpy as np

from tgpa_backends.core.columns import Attributes, Column
from tgpa_backends.core.edges import Edges


def comparable(value: Any) -> Hashable:
    """Equal for equal values of one type, NaN included. An opaque object equals only itself."""
    if isinstance(value, np.ndarray):
        return "array", comparable(value.tolist())
    if isinstance(value, dict):
        return "dict", comparable(list(value.items()))
    if isinstance(value, list | tuple):
        return type(value).__name__, tuple(map(comparable, value))
    return repr(value.item() if isinstance(value, np.generic) else value)


def attribute_contents(edges: Edges) -> dict[tuple[str, str], Any]:
    """Each attribute that has a value, in a form that ignores the order of the edges."""
    keys, found = edges.keys(edges.directed).tolist(), {}
    for owner, name, column in edges.attributes.columns():
        values = _comparables(column)
        if len(column.present()):
            found[owner, name] = (
                Counter(zip(keys, values, strict=True)) if owner == "edge" else values
            )
    return found


def edge_contents(edges: Edges) -> Counter[Hashable]:
    """Each edge with all its values, which shows if parallel edges have exchanged some."""
    by_name = sorted(edges.edge_attributes.items())
    columns = [_comparables(column) for _, column in by_name if len(column.present())]
    return Counter(zip(edges.keys(edges.directed).tolist(), *columns, strict=True))


def _comparables(column: Column) -> list[Hashable]:
    return list(map(comparable if column.kind == "object" else repr, column.tolist()))


def decorated(edges: Edges, rng: np.random.Generator) -> Edges:
    """The graph with an attribute of every kind added to its nodes, its edges and itself."""

    def columns(count: int) -> dict[str, Column]:
        numbers = rng.integers(-9, 9, count).tolist()
        whole: dict[str, list[Any]] = {
            "Count": numbers,
            "serial": [2**62 + number for number in numbers],
            "share": [number / 7 for number in numbers],
            "flag": [number > 0 for number in numbers],
            "note": [f'é "{number}"\n' * (number % 3) for number in numbers],
            "pos": [[number / 7, 0.5] for number in numbers],
            "years": [[1999] * (number % 3) for number in numbers],
        }
        gaps = (rng.random(count) < 0.4).tolist()
        with_gaps = {
            f"{name} if known": [None if gap else v for gap, v in zip(gaps, values, strict=True)]
            for name, values in whole.items()
        }
        return {name: Column.of(values) for name, values in (whole | with_gaps).items()}

    own = {name: column.tolist()[0] for name, column in columns(1).items()}
    of_nodes = edges.node_attributes | columns(edges.n)
    return edges.with_attributes(
        Attributes(of_nodes, edges.edge_attributes | columns(len(edges)), own)
    )
