"""Compiled kernels on disk, where there is a place for them. Without one, each process compiles.

Numba's own cache fails when it cannot write, trusts damaged files, and keeps a kernel whose
helpers in other files have changed.
"""

import hashlib
import os
import pickle
import stat
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps

from tgpa_backends.runtime.atomic import replacing
from tgpa_backends.runtime.errors import InputError
from tgpa_backends.runtime.home import home_folder

_KERNELS = Path(__file__).parent
# A kernel has its helpers compiled into it, so a change to any file outdates every kernel.
_SOURCES = hashlib.sha256(b"".join(map(Path.read_bytes, sorted(_KERNELS.glob("[!.]*.py")))))


class KernelCache(NullCache):  # type: ignore[misc]
    """A file for each signature: a checksum, then the pickled machine code."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._name = f"{function.__module__.rpartition('.')[2]}.{function.__qualname__}"

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        name = self._file_name(signature, context.codegen())
        for folder in _folders():
            with suppress(OSError), (folder / name).open("rb") as file:
                if _is_trusted(os.fstat(file.fileno())):
                    checksum, code = file.read(_SOURCES.digest_size), file.read()
                    if checksum == _checksum(name, code):
                        return CompileResult._rebuild(context, *pickle.loads(code))
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if compiled.library.has_dynamic_globals:  # addresses that hold in this process alone
            return
        name, code = self._file_name(signature, compiled.codegen), dumps(compiled._reduce())
        for folder in _folders():
            with suppress(OSError, InputError):
                folder.mkdir(0o755, parents=True, exist_ok=True)
                if _is_trusted(folder.stat()):
                    (folder / name).unlink(missing_ok=True)  # or it would pass on its mode
                    with replacing(folder / name) as temporary:
                        temporary.touch(0o644)
                        temporary.write_bytes(_checksum(name, code) + code)
                    return

    def _file_name(self, signature: Any, codegen: Any) -> str:
        processor, python = codegen.magic_tuple(), sys.implementation.cache_tag
        return f"{self._name}-{_short_hash((signature, processor, python))}"


def _folders() -> list[Path]:
    """The user's choice, or else beside the source and then in the home folder."""
    of_this_install = f"tgpa_backends-{_short_hash(_KERNELS)}"
    if numba.config.CACHE_DIR:
        return [Path(numba.config.CACHE_DIR, of_this_install)]
    folders = [_KERNELS / "__pycache__" / "compiled"]
    if at_home := home_folder("cache"):
        folders.append(at_home / of_this_install)
    return folders


def _is_trusted(status: os.stat_result) -> bool:
    """Loading a file runs it, so only this user or the installer may be able to write it."""
    if sys.platform == "win32":  # its permissions do not show in a file's mode
        return True
    others_can_write = status.st_mode & (stat.S_IWGRP | stat.S_IWOTH)
    return status.st_uid in (os.geteuid(), _KERNELS.stat().st_uid) and not others_can_write


def _checksum(name: str, code: bytes) -> bytes:
    """It differs if the file is damaged, or if other sources or another Numba made it."""
    checksum = _SOURCES.copy()
    checksum.update(f"{numba.__version__} {name}".encode() + code)
    return checksum.digest()


def _short_hash(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]
