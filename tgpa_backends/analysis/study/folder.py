"""A study's folder: a manifest, and an SQLite file that takes each finished task whole or not."""

from __future__ import annotations

import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tgpa_backends.analysis.study.trials import Record
from tgpa_backends.results.base import json_data, to_json, versions
from tgpa_backends.runtime.atomic import replacing
from tgpa_backends.runtime.errors import FileFormatError, InputError

FORMAT_VERSION = 2  # version 1 has no intervals, and its fits and verdicts follow an earlier rule
MANIFEST = "manifest.json"
JOURNAL = "trials.sqlite"


def read_manifest(folder: str | os.PathLike[str] | None) -> dict[str, Any] | None:
    """The manifest, or None if no study has been started there."""
    if folder is None or not (path := Path(folder, MANIFEST)).exists():
        if folder is not None and Path(folder, JOURNAL).exists():
            raise FileFormatError(f"{folder} holds trials but no {MANIFEST} to say what they are")
        return None
    try:
        manifest: dict[str, Any] = json.loads(path.read_bytes())
        version, _ = manifest["format_version"], manifest["parameters"]["seed"]
    except (ValueError, KeyError, TypeError) as error:
        raise FileFormatError(f"{path} is not a study's manifest ({error!r})") from None
    if version not in (1, FORMAT_VERSION):
        raise FileFormatError(f"{path} has format version {version}; upgrade tgpa-backends")
    return manifest


def begin(folder: str | os.PathLike[str] | None, parameters: dict[str, Any]) -> dict[str, Any]:
    """Write the manifest, or check that the one already there describes the same study."""
    parameters = json_data(parameters)
    if manifest := read_manifest(folder):
        stored = manifest["parameters"]
        if changed := [name for name in parameters if parameters[name] != stored.get(name)]:
            was = "; ".join(f"{name} was {stored.get(name)!s:.60}" for name in changed)
            raise InputError(
                f"{folder} holds another study ({was}); use those values or a new folder"
            )
        return manifest
    manifest = {"format_version": FORMAT_VERSION, "parameters": parameters, "versions": versions()}
    if folder is not None:
        if Path(folder).is_dir() and any(Path(folder).glob("[!.]*")):
            raise InputError(f"{folder} holds other files; give the study a folder of its own")
        Path(folder).mkdir(parents=True, exist_ok=True)
        with replacing(Path(folder, MANIFEST)) as temporary:
            temporary.write_text(to_json(manifest), encoding="utf-8")
    return manifest


class Journal:
    """Records by kind and key. The key is unique, so nothing can be saved twice."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        connection.execute(
            "CREATE TABLE IF NOT EXISTS records (kind, key, record, PRIMARY KEY (kind, key))"
        )

    def add(self, kind: str, key: object, record: Record) -> None:
        row = kind, json.dumps(key), json.dumps(json_data(record))
        self._connection.execute("INSERT OR IGNORE INTO records VALUES (?, ?, ?)", row)

    def read(self, kind: str) -> dict[Any, Record]:
        rows = self._connection.execute("SELECT key, record FROM records WHERE kind = ?", [kind])
        return {_key(json.loads(key)): json.loads(record) for key, record in rows}


def _key(value: Any) -> Any:
    return tuple(value) if isinstance(value, list) else value


@contextmanager
def open_journal(folder: str | os.PathLike[str] | None) -> Iterator[Journal]:
    """The folder's journal, or one in memory."""
    path = ":memory:" if folder is None else Path(folder, JOURNAL)
    try:
        connection = sqlite3.connect(path, isolation_level=None, timeout=60)
        try:
            yield Journal(connection)
        finally:
            connection.close()
    except sqlite3.Error as error:
        raise OSError(f"cannot use {path}: {error}; the trials saved so far are kept") from error
