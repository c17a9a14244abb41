"""NetworKit's attributes, which cannot be listed, and the catalogue by which we list ours.

A graph takes no Python attributes and no weak references, so its catalogue is a node attribute.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import networkit as nk
import numpy as np

from tgpa_backends.core.columns import NAME_KEYS, Column, Columns
from tgpa_backends.core.plain import from_json, to_json
from tgpa_backends.core.protocol.records import Declared
from tgpa_backends.networkit import encoding
from tgpa_backends.networkit.encoding import STORAGE, STORAGE_OF_TYPE
from tgpa_backends.runtime.arrays import Ints
from tgpa_backends.runtime.errors import InputError

CATALOGUE = "tgpa:catalogue"
_SPARE_IDS = 1000

Getter = Callable[[str, type], Any]


@dataclass
class Catalogue:
    """How each node and edge attribute is stored, and what has no other place.

    `weight` is the name and kind of the attribute that NetworKit's own weights stand for.
    """

    nodes: dict[str, str] = field(default_factory=dict)
    edges: dict[str, str] = field(default_factory=dict)
    graph: dict[str, Any] = field(default_factory=dict)
    weight: list[str] = field(default_factory=lambda: ["weight", "float"])

    @staticmethod
    def of(graph: nk.Graph, declared: Declared | None = None) -> Catalogue:
        """What we stored on `graph`, names that its user did, and what the user has `declared`."""
        stored = find(graph.getNodeAttribute, CATALOGUE, str)
        entry = None if stored is None else next(iter(stored), None)
        catalogue = Catalogue() if entry is None else Catalogue(**from_json(entry[1]))
        for name in NAME_KEYS:
            for storage in "text", "int":
                if find(graph.getNodeAttribute, name, STORAGE[storage]) is not None:
                    catalogue.nodes.setdefault(name, storage)
        for name, kind in (declared or {}).items():
            catalogue._declare(graph, name, kind)
        return catalogue

    def _declare(self, graph: nk.Graph, name: str, kind: type) -> None:
        for getter, listed in (
            (graph.getNodeAttribute, self.nodes),
            (graph.getEdgeAttribute, self.edges),
        ):
            if kind in STORAGE_OF_TYPE and find(getter, name, kind) is not None:
                listed.setdefault(name, STORAGE_OF_TYPE[kind])
        is_weight = graph.isWeighted() and name == self.weight[0]
        if name not in self.nodes and name not in self.edges and not is_weight:
            raise InputError(
                f"the graph has no node or edge attribute {name!r} of type {kind!r}; NetworKit's "
                "types are int, float and str"
            )

    def save(self, graph: nk.Graph) -> None:
        """Unless `of` would find as much without it."""
        if self != Catalogue.of(graph):
            graph.attachNodeAttribute(CATALOGUE, str)[0] = to_json(vars(self))
            keep_spare_catalogue(graph)


def keep_spare_catalogue(graph: nk.Graph) -> None:
    """Removing a node removes its attributes, so a copy stands well past the last node."""
    stored = find(graph.getNodeAttribute, CATALOGUE, str)
    if stored is not None and (entry := next(iter(stored), None)):
        stored[graph.upperNodeIdBound() + _SPARE_IDS] = entry[1]


def find(getter: Getter, name: str, kind: type) -> Any:
    try:
        return getter(name, kind)
    except Exception:  # a missing name, another type and unindexed edges each raise their own
        return None


def read(getter: Getter, listed: dict[str, str], ids: Ints) -> Columns:
    """The `listed` attributes at these node or edge ids, less any that the user has detached."""
    found = {name: find(getter, name, STORAGE[storage]) for name, storage in listed.items()}
    return {
        name: _read(attribute, listed[name], ids.tolist())
        for name, attribute in found.items()
        if attribute is not None
    }


def _read(attribute: Any, storage: str, ids: list[int]) -> Column:
    try:
        return encoding.decode(list(map(attribute.__getitem__, ids)), storage)
    except ValueError:  # some were never set, and listing the others is slower
        entries = dict(attribute)
        present = np.fromiter(map(entries.__contains__, ids), bool, len(ids))
        values = [entries[each] for each in ids if each in entries]
        return encoding.decode(values, storage).spread(present, len(ids))


def attach(attacher: Getter, columns: Columns) -> dict[str, str]:
    """Store the columns that NetworKit can hold, by position, and say how each is stored."""
    listed = {}
    for name, column in columns.items():
        if storage := encoding.storage_of(column):
            write(attacher(name, STORAGE[storage]), column, storage, 0)
            listed[name] = storage
    return listed


def write(attribute: Any, column: Column, storage: str, first_id: int) -> None:
    ids = np.arange(first_id, first_id + len(column))
    ids = ids if column.missing is None else ids[~column.missing]
    values = encoding.encode(column.present(), storage)
    deque(map(attribute.__setitem__, ids.tolist(), values), maxlen=0)
