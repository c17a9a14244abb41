"""``tgpa backends``"""

from typing import Any

from tgpa_backends.cli.options import Json
from tgpa_backends.results.base import to_json
from tgpa_backends.results.tables import Table


def backends(as_json: Json = False) -> None:
    """List the backends that are installed, and how to get the rest."""
    from tgpa_backends.core.registry import survey

    found: list[dict[str, Any]] = [
        {"name": name, "installed": False, "version": None, "capabilities": [], "remedy": backend}
        if isinstance(backend, str)
        else {
            "name": name,
            "installed": True,
            "version": backend.version,
            "capabilities": [str(flag.name).lower() for flag in backend.capabilities],
            "remedy": None,
        }
        for name, backend in survey().items()
    ]
    rows = [(b["name"], b["version"] or "missing") for b in found]
    notes = [str(b["remedy"]) for b in found if b["remedy"]]
    print(to_json(found) if as_json else Table("", ("backend", "version"), rows, notes).to_text())
