"""An SQLite file that takes each finished task's result whole or not at all."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any


class Journal:
    """Results as JSON, by kind and key. The key is unique, so nothing can be there twice."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        connection.execute(
            "CREATE TABLE IF NOT EXISTS records (kind, key, record, PRIMARY KEY (kind, key))"
        )

    def add(self, kind: str, key: object, record: object) -> None:
        row = kind, json.dumps(key), json.dumps(record)
        self._connection.execute("INSERT OR REPLACE INTO records VALUES (?, ?, ?)", row)

    def read(self, kind: str) -> dict[Any, Any]:
        rows = self._connection.execute("SELECT key, record FROM records WHERE kind = ?", [kind])
        return {_key(json.loads(key)): json.loads(record) for key, record in rows}


def _key(value: Any) -> Any:
    return tuple(value) if isinstance(value, list) else value


@contextmanager
def open_journal(path: Path) -> Iterator[Journal]:
    try:
        with closing(sqlite3.connect(path, isolation_level=None, timeout=60)) as connection:
            yield Journal(connection)
    except sqlite3.Error as error:
        raise OSError(f"cannot use {path}: {error}; the results saved so far are kept") from error
