"""Values as the three types that NetworKit holds: 32-bit integers, floats and text."""

import json
from collections.abc import Callable
from typing import Any

import numpy as np

from tgpa_backends.core.columns import Column

# How a column is stored, and in which of NetworKit's types.
STORAGE: dict[str, type] = {"int": int, "float": float, "text": str, "bool": int, "json": str}
STORAGE_OF_TYPE = {int: "int", float: "float", str: "text"}

_SCALARS = (type(None), bool, int, float, str)


def storage_of(column: Column) -> str | None:
    """One of `STORAGE`, or None if the values are beyond JSON."""
    if column.kind == "int":
        values = column.present().values
        return (
            "int" if -(2**31) <= values.min(initial=0) <= values.max(initial=0) < 2**31 else "json"
        )
    if column.kind != "object":
        return column.kind
    return "json" if column.vectors or all(map(is_plain, column.values)) else None


def is_plain(value: Any) -> bool:
    """Whether `to_plain` and `from_plain` give the value back."""
    if isinstance(value, np.ndarray | np.generic):
        return value.ndim <= 1 and value.dtype.kind in "biufU" and value.dtype != np.longdouble
    if type(value) in (list, tuple):
        return all(map(is_plain, value))
    return all(map(is_plain, value.items())) if type(value) is dict else type(value) in _SCALARS


def to_plain(value: Any) -> Any:
    """JSON data, in which an object of one key stands for a container that JSON lacks."""
    if isinstance(value, np.ndarray):
        return {"array": [value.tolist(), value.dtype.str]}
    if isinstance(value, dict):
        return {"dict": [to_plain(list(item)) for item in value.items()]}
    if isinstance(value, tuple):
        return {"tuple": list(map(to_plain, value))}
    if isinstance(value, list):
        return list(map(to_plain, value))
    return value.item() if isinstance(value, np.generic) else value


_CONTAINERS: dict[str, Callable[[Any], Any]] = {
    "array": lambda content: np.array(*content),
    "dict": dict,
    "tuple": tuple,
}


def from_json(text: str) -> Any:
    def restore(tagged: dict[str, Any]) -> Any:
        ((tag, content),) = tagged.items()
        return _CONTAINERS[tag](content)

    return json.loads(text, object_hook=restore)


def encode(column: Column, storage: str) -> list[Any]:
    """The values of a column that misses none."""
    if storage == "json":
        return [json.dumps(to_plain(value)) for value in column.tolist()]
    return (
        Column("int", column.values.astype(int)).tolist() if storage == "bool" else column.tolist()
    )


def decode(values: list[Any], storage: str) -> Column:
    if storage == "json":
        return Column.of(from_json(f"[{','.join(values)}]"))
    if storage == "text":
        return Column("text", np.array(values, object))
    return Column.of(
        np.array(values, {"int": np.int64, "float": np.float64, "bool": bool}[storage])
    )
