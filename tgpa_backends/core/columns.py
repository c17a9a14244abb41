"""An attribute as a typed column, and the one rule that finds names and weights among them."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import chain, repeat
from numbers import Integral, Real
from operator import is_
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from tgpa_backends.runtime.arrays import Floats, Ints, Mask, Names, objects, packed
from tgpa_backends.runtime.errors import InputError

Kind: TypeAlias = Literal["bool", "int", "float", "text", "object"]

NAME_KEYS = ("name", "label")
WEIGHT_KEYS = ("weight", "value")

LARGEST_EXACT_FLOAT = 2**53
_KIND_OF_DTYPE: dict[str, Kind] = {"b": "bool", "i": "int", "u": "int", "f": "float"}
_PLACEHOLDERS = {"bool": False, "int": 0, "float": np.nan, "text": "", "object": None}


@dataclass(frozen=True, eq=False)
class Column:
    """The values of one attribute, one a node or one an edge.

    Attributes
    ----------
    kind : {"bool", "int", "float", "text", "object"}
        Vectors, mixed types and integers past 64 bits are objects.
    values : numpy.ndarray
        Numbers keep their dtype. Text and objects are held as Python objects.
    missing : numpy.ndarray or None
        Marks the entries without a value, or is None if all have one. NaN is a value.

    Examples
    --------
    >>> import tgpa_backends as tg
    >>> ages = tg.Column.of([31, None, 47])
    >>> ages.kind, ages.tolist()
    ('int', [31, None, 47])
    """

    kind: Kind
    values: NDArray[Any]
    missing: Mask | None = None

    def __post_init__(self) -> None:
        if self.missing is not None and not self.missing.any():
            vars(self)["missing"] = None

    @staticmethod
    def of(values: Iterable[Any]) -> Column:
        """The column of an array, or of Python values among which None is a missing one."""
        if isinstance(values, Column):
            return values
        if isinstance(values, np.ndarray):
            return _of_array(values)
        return _of_list(values if isinstance(values, list) else list(values))

    def __len__(self) -> int:
        return len(self.values)

    def __iter__(self) -> Iterator[Any]:
        return iter(self.tolist())

    @cached_property
    def is_numeric(self) -> bool:
        """Whether the values are real numbers, as the Decimals of a database are too."""
        if self.kind != "object":
            return self.kind in ("int", "float")
        types = set(map(type, self.present().values))
        return (
            bool(types) and bool not in types and all(issubclass(t, Real | Decimal) for t in types)
        )

    def tolist(self) -> list[Any]:
        """Plain Python values, with None for the missing."""
        values = self.values.astype(np.float64, copy=False) if self.kind == "float" else self.values
        if self.missing is not None:
            values = values.astype(object)
            values[self.missing] = None
        return values.tolist()  # type: ignore[no-any-return]

    def take(self, rows: Any) -> Column:
        """The entries that `rows` lists or marks."""
        missing = None if self.missing is None else self.missing[rows]
        return Column(self.kind, self.values[rows], missing)

    def present(self) -> Column:
        """The entries that are not missing."""
        return self if self.missing is None else self.take(~self.missing)

    def spread(self, rows: Any, length: int) -> Column:
        """A column of `length` that has these values in `rows`, and misses all the others."""
        values = np.full(length, _PLACEHOLDERS[self.kind], self.values.dtype)
        missing = np.ones(length, bool)
        values[rows] = self.values
        missing[rows] = False if self.missing is None else self.missing
        return Column(self.kind, values, missing)

    def as_weights(self) -> Floats:
        """The numbers as floats. An edge without a weight weighs 1."""
        filled = self.values if self.missing is None else np.where(self.missing, 1, self.values)
        return np.ascontiguousarray(filled, np.float64)

    def as_names(self) -> Names:
        """The values as objects. A node without a name goes by its position."""
        if self.missing is None:
            return self.values.astype(object, copy=False)
        names, unnamed = self.values.astype(object), np.flatnonzero(self.missing)
        names[unnamed] = unnamed.tolist() if self.kind == "int" else unnamed.astype(str).tolist()
        return names

    @cached_property
    def vectors(self) -> Vectors | None:
        """The entries that are present, if each is a flat sequence of one kind of scalar."""
        if self.kind != "object" or not len(entries := self.present().values):
            return None
        containers = set(map(type, entries))
        if not containers <= {list, tuple, np.ndarray}:
            return None
        if containers == {np.ndarray} and all(entry.ndim == 1 for entry in entries):
            filled = [entry for entry in entries if len(entry)] or [entries[0]]
            if len({entry.dtype.kind for entry in filled}) > 1 or filled[0].dtype == object:
                return None
            items = Column.of(np.concatenate(filled))
        elif np.ndarray not in containers:
            items = Column.of(chain.from_iterable(entries))
        else:
            return None
        if items.kind == "object" or items.missing is not None:
            return None
        lengths = np.fromiter(map(len, entries), np.int64, len(entries))
        return Vectors(items, lengths, containers.pop() if len(containers) == 1 else list)

    @cached_property
    def identifies(self) -> bool:
        """Whether the values can stand for the rows: none is missing, repeated or unhashable."""
        if self.missing is not None or (self.kind == "float" and np.isnan(self.values).any()):
            return False
        try:
            return len(set(self.values.tolist())) == len(self)
        except TypeError:
            return False

    @property
    def counts_up(self) -> bool:
        """Whether the values are just the positions 0, 1, 2, ..."""
        if self.kind != "int" or self.missing is not None:
            return not len(self)
        return np.array_equal(self.values, np.arange(len(self)))


class Vectors(NamedTuple):
    """Many vectors as their `items` end to end. `container` is list, tuple or ndarray."""

    items: Column
    lengths: Ints
    container: type


Columns: TypeAlias = dict[str, Column]


class Attributes(NamedTuple):
    """All that a graph holds beside its structure: columns, and the graph's own plain values."""

    nodes: Columns
    edges: Columns
    graph: dict[str, Any]

    def columns(self) -> Iterator[tuple[str, str, Column]]:
        """Each attribute's owner ("node", "edge" or "graph"), name and column."""
        yield from (("node", name, column) for name, column in self.nodes.items())
        yield from (("edge", name, column) for name, column in self.edges.items())
        yield from (("graph", name, Column.of([value])) for name, value in self.graph.items())


def spoken(owner: str, name: str) -> str:
    """An attribute as messages name it."""
    return f"the {owner} attribute {name!r}"


def name_key(columns: Collection[str]) -> str | None:
    """Which column names the nodes: ``name``, else ``label``, in any letter case."""
    return next(_headed(columns, NAME_KEYS), None)


def weight_key(columns: Mapping[str, Column]) -> str | None:
    """Which column weighs the edges: a numeric ``weight``, else ``value``, in any letter case."""
    return next((key for key in _headed(columns, WEIGHT_KEYS) if columns[key].is_numeric), None)


def _headed(keys: Collection[str], headings: Iterable[str]) -> Iterator[str]:
    for heading in headings:
        if heading in keys:
            yield heading
        yield from (key for key in keys if key != heading and key.casefold() == heading)


def among(keys: Iterable[Any], only: Collection[str] | None) -> list[Any]:
    """The `keys` that `only` lists in lower case; all of them if it is None."""
    return [key for key in keys if only is None or str(key).casefold() in only]


def columns_of(rows: Sequence[Mapping[Any, Any]], only: Collection[str] | None = None) -> Columns:
    """From a dict for each row. Anything may be a key there, but a column's name is text."""
    # Each pass over millions of dicts costs their cache misses, and most have the first one's keys.
    first = rows[0] if rows and only is None else ()
    columns = {key: Column.of([row.get(key) for row in rows]) for key in first}
    if sum(map(len, rows)) > sum(len(column.present()) for column in columns.values()):
        for key in among(dict.fromkeys(chain.from_iterable(rows)), only):
            if key not in columns:
                columns[key] = Column.of([row.get(key) for row in rows])
    return with_text_keys(columns)


def with_text_keys(attributes: Mapping[Any, Any]) -> dict[str, Any]:
    renamed = {str(key): value for key, value in attributes.items()}
    if len(renamed) < len(attributes):
        raise InputError(f"two attributes have one name as text, among {list(attributes)!r:.200}")
    return renamed


def _of_array(array: NDArray[Any]) -> Column:
    if np.ma.isMaskedArray(array):
        return _of_list(array.tolist())
    kind = _KIND_OF_DTYPE.get(array.dtype.kind)
    if array.ndim != 1 or array.dtype.kind in "cmMV":
        return Column("object", objects(list(array)))
    if kind is None or (array.dtype == np.uint64 and array.max(initial=0) >= 2**63):
        return _of_list(array.tolist())
    if array.itemsize > 8 and not np.array_equal(array, array.astype(float), equal_nan=True):
        return Column("object", objects(list(array)))  # long doubles that a float would round
    return Column(kind, array)


def _of_list(values: list[Any]) -> Column:
    types = set(map(type, values))
    if type(None) in types:
        missing = np.fromiter(map(is_, values, repeat(None)), bool, len(values))
        present = _of_list([value for value in values if value is not None])
        return present.spread(~missing, len(values))
    kinds = set(map(_kind_of_type, types))
    if kinds == {"bool"}:
        return Column("bool", np.array(values, bool))
    if kinds == {"text"}:
        return Column("text", objects(values if types == {str} else list(map(str.__str__, values))))
    if kinds == {"int"} and min(values) >= -(2**63) and max(values) < 2**63:
        return Column("int", packed(values, np.int64))
    if kinds <= {"float"} or (kinds == {"int", "float"} and _floats_hold(values)):
        return Column("float", packed(values, np.float64))
    return Column("object", objects(values))


def _kind_of_type(kind: type) -> Kind:
    if issubclass(kind, bool | np.bool_):
        return "bool"
    if kind is int or (issubclass(kind, np.integer) and not issubclass(kind, np.timedelta64)):
        return "int"
    if issubclass(kind, float | np.float32 | np.float16):
        return "float"
    return "text" if kind in (str, np.str_) else "object"


def _floats_hold(numbers: list[Any]) -> bool:
    return all(abs(int(n)) <= LARGEST_EXACT_FLOAT for n in numbers if isinstance(n, Integral))
