"""A job's folder, and the manifest that says which job it holds."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

from tgpa_backends.results.base import json_data, to_json, versions
from tgpa_backends.runtime.arrays import Seed
from tgpa_backends.runtime.atomic import replacing
from tgpa_backends.runtime.checks import whole_seed
from tgpa_backends.runtime.errors import FileFormatError, InputError

Folder: TypeAlias = str | os.PathLike[str] | None
Manifest: TypeAlias = dict[str, Any]


@dataclass(frozen=True)
class Layout:
    """How one kind of job is stored. Every format version up to `version` can be read."""

    kind: str
    version: int
    manifest: str = "manifest.json"
    journal: str = "trials.sqlite"
    unfinished_mark: str | None = None  # a file that is there from the very start

    def read_manifest(self, folder: Folder) -> Manifest | None:
        """None if no job has been started there."""
        if folder is None:
            return None
        if not (path := Path(folder, self.manifest)).exists():
            if Path(folder, self.journal).exists():
                raise FileFormatError(
                    f"{folder} holds results but no {self.manifest} to explain them"
                )
            return None
        try:
            manifest: Manifest = json.loads(path.read_bytes())
            version, _ = manifest["format_version"], manifest["parameters"]["seed"]
        except (ValueError, KeyError, TypeError) as error:
            raise FileFormatError(f"{path} is not a manifest of ours ({error!r})") from None
        if (kind := manifest.get("kind", "study")) != self.kind:
            raise InputError(f"{folder} holds no {self.kind}, but another kind of work: {kind}")
        if version not in range(1, self.version + 1):
            raise FileFormatError(f"{path} has format version {version}; upgrade tgpa-backends")
        return manifest

    def seed(self, folder: Folder, rng: Seed) -> int:
        """`rng` as a number. Left unset, it is that of the job in the folder."""
        stored = self.read_manifest(folder)
        return int(stored["parameters"]["seed"]) if stored and rng is None else whole_seed(rng)

    def check(self, folder: Folder, parameters: dict[str, Any]) -> Manifest | None:
        """The manifest that is there, if any. A folder that holds anything else is refused."""
        if manifest := self.read_manifest(folder):
            stored, given = manifest["parameters"], json_data(parameters)
            if changed := [name for name in given if given[name] != stored.get(name)]:
                was = f"{changed[0]} was {stored.get(changed[0])!s:.80}"
                raise InputError(
                    f"{folder} holds another {self.kind} ({was}); "
                    "repeat its options, or use a new folder"
                )
        elif folder is not None and Path(folder).exists():
            if not Path(folder).is_dir():
                raise InputError(f"{folder} is a file, and the {self.kind} needs a folder")
            if any(path.name != self.unfinished_mark for path in Path(folder).glob("[!.]*")):
                raise InputError(
                    f"{folder} holds other files; give the {self.kind} a folder of its own"
                )
        return manifest

    def begin(self, folder: Folder, parameters: dict[str, Any]) -> Manifest:
        """Write the manifest, unless the same job's is already there."""
        if manifest := self.check(folder, parameters):
            return manifest
        manifest = {
            "kind": self.kind,
            "format_version": self.version,
            "parameters": json_data(parameters),
            "versions": versions(),
        }
        if folder is not None:
            Path(folder).mkdir(parents=True, exist_ok=True)
            self.mark_unfinished(folder)
            self.write_manifest(folder, manifest)
        return manifest

    def mark_unfinished(self, folder: str | os.PathLike[str]) -> None:
        if self.unfinished_mark:
            Path(folder, self.unfinished_mark).write_text("Run the same command again to finish.\n")

    def write_manifest(self, folder: str | os.PathLike[str], manifest: Manifest) -> None:
        with replacing(Path(folder, self.manifest)) as temporary:
            temporary.write_text(to_json(manifest), encoding="utf-8")


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keep a second run out. The lock ends with the process, however that ends."""
    if sys.platform == "win32":
        yield
        return
    import fcntl

    descriptor = os.open(folder, os.O_RDONLY)
    try:
        with suppress(OSError):  # some network file systems have no locks
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise InputError(f"another run is using {folder}") from None
        yield
    finally:
        with suppress(OSError):  # a forked worker may hold the descriptor too
            fcntl.flock(descriptor, fcntl.LOCK_UN)
        os.close(descriptor)
