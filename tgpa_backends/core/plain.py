"""Values as JSON, for the graph types and files that hold only numbers and text."""

import json
from collections.abc import Callable
from typing import Any

import numpy as np

from tgpa_backends.core.columns import Column

_SCALARS = (type(None), bool, int, float, str)


def all_plain(column: Column) -> bool:
    return column.kind != "object" or bool(column.vectors) or all(map(is_plain, column.values))


def is_utf8(column: Column) -> bool:
    """Whether a column of text lacks the lone surrogates that stand for undecodable bytes."""
    text = "".join(column.values)
    return text.isascii() or text.encode(errors="replace").decode() == text


def to_json(value: Any) -> str:
    return json.dumps(to_plain(value))


def is_plain(value: Any) -> bool:
    """Whether `to_plain` and `from_plain` give the value back."""
    if isinstance(value, np.ndarray | np.generic):
        if value.dtype == object:
            return value.ndim == 1 and all(type(item) in _SCALARS for item in value.tolist())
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


def _array(content: list[Any]) -> Any:
    items, dtype = content
    return np.array(items, str if np.dtype(dtype).kind in "USV" else dtype)


_CONTAINERS: dict[str, Callable[[Any], Any]] = {
    "array": _array,
    "dict": dict,
    "tuple": tuple,
}


def from_json(text: str) -> Any:
    def restore(tagged: dict[str, Any]) -> Any:
        ((tag, content),) = tagged.items()
        return _CONTAINERS[tag](content)

    return json.loads(text, object_hook=restore)
