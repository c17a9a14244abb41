"""Files that appear whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tgpa_backends.runtime.errors import ClosedPipeError, InputError


def check_destination(path: str | os.PathLike[str]) -> Path:
    """Refuse a path that cannot be written, before the work that would fill it."""
    target = Path(path)
    if target.is_dir():
        raise InputError(f"cannot write {target}: it is a folder")
    if not target.parent.is_dir():
        raise InputError(f"cannot write {target}: the folder {target.parent} does not exist")
    if not os.access(target if target.exists() else target.parent, os.W_OK):
        raise InputError(f"cannot write {target}: permission denied")
    return target


@contextmanager
def writing_to_stream() -> Iterator[None]:
    """Tell a reader that has left from other broken pipes, such as a lost connection."""
    try:
        yield
    except BrokenPipeError as error:
        raise ClosedPipeError("the output's reader has closed the pipe") from error


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a temporary path with the same suffixes, and rename it to `path` on success."""
    target = check_destination(path)
    # A pipe or device must not be renamed over, nor the file that /dev/stdout happens to lead to.
    if str(target.parent) in ("/dev", "/dev/fd") or (target.exists() and not target.is_file()):
        with writing_to_stream():
            yield target
        return
    target = target.resolve()
    temporary = target.with_name(f".{secrets.token_hex(4)}-{target.name}")
    try:
        yield temporary
        if target.exists():
            shutil.copymode(target, temporary)
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)
