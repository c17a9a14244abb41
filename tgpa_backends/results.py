"""What every result shares: it prints as a table, shows in a notebook and turns into JSON."""

import dataclasses
import json
import math
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any

from tgpa_backends.tables import Table


def plain(value: Any) -> Any:
    """`value` as strict JSON data: NaN and infinities become None."""
    if hasattr(value, "to_dict"):
        value = value.to_dict()
    elif dataclasses.is_dataclass(value):
        value = _public_fields(value)
    elif hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def to_json(value: object) -> str:
    return json.dumps(plain(value), indent=2, allow_nan=False)


def versions() -> dict[str, str]:
    """This package and those that its numbers depend on."""
    from importlib import metadata

    packages = "tgpa-backends", "numpy", "scipy", "numba", "powerlaw"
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
        fields = _public_fields(self)
        return {name: v if isinstance(v, float) else plain(v) for name, v in fields.items()}

    def to_json(self) -> str:
        """Strict JSON, with ``null`` for an undefined number."""
        return to_json(self)

    def tables(self) -> list[Table]:
        """For a result that takes more than one table."""
        return [self.table()]

    def to_markdown(self) -> str:
        return "\n\n".join(table.to_markdown() for table in self.tables())

    def to_latex(self) -> str:
        return "\n\n".join(table.to_latex() for table in self.tables())

    def to_html(self) -> str:
        return "".join(table.to_html() for table in self.tables())

    def __str__(self) -> str:
        return "\n\n".join(table.to_text() for table in self.tables())

    def _repr_html_(self) -> str:
        return self.to_html()
