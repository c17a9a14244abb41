"""Values as the three types that NetworKit holds: 32-bit integers, floats and text."""

from typing import Any

import numpy as np

from tgpa_backends.core.columns import Column
from tgpa_backends.core.plain import all_plain, from_json, is_utf8, to_json

# How a column is stored, and in which of NetworKit's types.
STORAGE: dict[str, type] = {"int": int, "float": float, "text": str, "bool": int, "json": str}
STORAGE_OF_TYPE = {int: "int", float: "float", str: "text"}


def storage_of(column: Column) -> str | None:
    """One of `STORAGE`, or None if the values are beyond JSON."""
    if column.kind == "int":
        values = column.present().values
        return (
            "int" if -(2**31) <= values.min(initial=0) <= values.max(initial=0) < 2**31 else "json"
        )
    if column.kind == "object" or (column.kind == "text" and not is_utf8(column)):
        return "json" if all_plain(column) else None
    return column.kind


def encode(column: Column, storage: str) -> list[Any]:
    """The values of a column that misses none."""
    if storage == "json":
        return [to_json(value) for value in column.tolist()]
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
