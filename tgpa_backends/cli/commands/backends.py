"""``tgpa backends``"""

from typing import Any

from tgpa_backends.cli.options import Json
from tgpa_backends.results.base import to_json
from tgpa_backends.results.tables import Table


def backends(as_json: Json = False) -> None:
    """List the backends that are installed, and how to get the rest."""
    from tgpa_backends.core.registry import outdated_version, survey

    found: list[dict[str, Any]] = [
        {
            "name": name,
            "installed": False,
            "version": outdated_version(name),
            "capabilities": [],
            "remedy": backend,
        }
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
    rows = [(b["name"], _state(b["version"], b["installed"])) for b in found]
    notes = [str(b["remedy"]) for b in found if b["remedy"]]
    print(to_json(found) if as_json else Table("", ("backend", "version"), rows, notes).to_text())


def _state(version: str | None, usable: bool) -> str:
    if version is None:
        return "missing"
    return version if usable else f"{version} (too old)"
