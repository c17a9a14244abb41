"""What every result shares: it prints as a table, and turns into a dict, a frame or JSON.

An undefined number is NaN in Python, at any depth, and ``null`` in JSON.
"""

from __future__ import annotations

import dataclasses
import json
import math
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from tgpa_backends.results.tables import Table

if TYPE_CHECKING:
    import pandas as pd


def plain(value: Any) -> Any:
    """`value` as dicts, lists, numbers and text."""
    if hasattr(value, "to_dict"):
        value = value.to_dict()
    elif hasattr(value, "tolist"):
        value = value.tolist()
    elif dataclasses.is_dataclass(value):
        value = _public_fields(value)
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    return [plain(item) for item in value] if isinstance(value, list | tuple) else value


def json_data(value: object) -> Any:
    """`plain`, with None for NaN and the infinities, which strict JSON lacks."""

    def strict(data: Any) -> Any:
        if isinstance(data, dict):
            return {key: strict(item) for key, item in data.items()}
        if isinstance(data, list):
            return list(map(strict, data))
        return None if isinstance(data, float) and not math.isfinite(data) else data

    return strict(plain(value))


def to_json(value: object) -> str:
    return json.dumps(json_data(value), indent=2, allow_nan=False, default=str)


def frame_of(rows: Any, index: str | None = None) -> pd.DataFrame:
    """A frame of these rows, in which a nested field is headed as ``fit.alpha``."""
    import pandas as pd

    frame = pd.json_normalize(plain(rows))
    return frame.set_index(index) if index and len(frame) else frame


def frame_from(**columns: Any) -> pd.DataFrame:
    import pandas as pd

    return pd.DataFrame(columns)


def versions() -> dict[str, str]:
    """This package and those that its numbers depend on."""
    from importlib import metadata

    packages = "tgpa-backends", "numpy", "scipy", "numba"
    return {name: metadata.version(name) for name in packages}


def _public_fields(value: Any) -> dict[str, Any]:
    names = (field.name for field in dataclasses.fields(value))
    return {name: getattr(value, name) for name in names if not name.startswith("_")}


class Result(ABC):
    """Base of the frozen dataclasses that the public functions return."""

    @abstractmethod
    def table(self) -> Table:
        """The result as people read it."""

    def to_dict(self) -> dict[str, Any]:
        """The fields as plain Python values. An undefined number stays NaN."""
        return {name: plain(value) for name, value in _public_fields(self).items()}

    def to_frame(self) -> pd.DataFrame:
        """The result as a pandas DataFrame: its table or, if it has none, one row of its fields."""
        return frame_of([self])

    def to_json(self) -> str:
        """Strict JSON, with ``null`` for an undefined number."""
        return to_json(self)

    def tables(self) -> list[Table]:
        """Every table that the result prints, in order."""
        return [self.table()]

    def to_markdown(self) -> str:
        """The result's tables in Markdown."""
        return "\n\n".join(table.to_markdown() for table in self.tables())

    def to_latex(self) -> str:
        """The result's tables in LaTeX."""
        return "\n\n".join(table.to_latex() for table in self.tables())

    def to_html(self) -> str:
        """The result's tables in HTML, as a notebook shows them."""
        return "".join(table.to_html() for table in self.tables())

    def __str__(self) -> str:
        return "\n\n".join(table.to_text() for table in self.tables())

    def _repr_html_(self) -> str:
        return self.to_html()
