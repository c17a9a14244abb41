"""Bytes in and out: files, compressed files and the standard streams."""

import gzip
import io
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import IO, Any, cast

from tgpa_backends.runtime.atomic import replacing
from tgpa_backends.runtime.errors import FileFormatError, InputError, MissingLibraryError

STANDARD_STREAM = Path("-")
COMPRESSORS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma", ".zst": "zstandard"}
GZIP_LEVEL = 4  # higher levels take many times as long, and barely shrink a list of numbers
ARCHIVES = {".zip", ".tar", ".tgz", ".7z"}


def format_suffix(path: Path) -> str:
    """The suffix under any compression: ``.csv`` for ``net.CSV.gz``."""
    return (path.with_suffix("") if path.suffix.lower() in COMPRESSORS else path).suffix.lower()


def compressor(path: Path) -> Callable[[IO[bytes], str], Any]:
    """What wraps the open file, given its mode, in the compression that its suffix names."""
    module = COMPRESSORS.get(path.suffix.lower())
    if module is None:
        return lambda file, mode: file
    if module == "gzip":  # without a name or a time, equal graphs give equal bytes
        return lambda file, mode: gzip.GzipFile("", mode, GZIP_LEVEL, file, mtime=0)
    try:
        return cast("Callable[[IO[bytes], str], Any]", import_module(module).open)
    except ImportError:
        raise MissingLibraryError(f"{path} needs {module}: pip install {module}") from None


@dataclass(frozen=True)
class Document:
    """A file's whole content, decompressed."""

    path: Path
    data: bytes
    encoding: str | None = None

    @cached_property
    def text(self) -> str:
        """The content, with every line ending as ``\\n``."""
        try:
            text = io.TextIOWrapper(io.BytesIO(self.data), self.encoding or "utf-8").read()
        except LookupError:
            raise InputError(f"{self.encoding!r} is not a text encoding") from None
        except UnicodeError as error:
            line = self.data.count(b"\n", 0, getattr(error, "start", 0)) + 1
            raise self._not_text(line) from None
        if "\0" in text:
            raise self._not_text(text.count("\n", 0, text.index("\0")) + 1)
        return text.removeprefix("\ufeff")

    def _not_text(self, line: int) -> FileFormatError:
        return broken(
            line,
            f"this is not {self.encoding or 'UTF-8'} text; give the --encoding, such as cp1252 or "
            f"utf-16, or if the file is compressed, its suffix ({', '.join(COMPRESSORS)})",
        )


def broken(line: int, problem: str) -> FileFormatError:
    return FileFormatError(f"line {line}: {problem}")


def load(path: Path, encoding: str | None) -> Document:
    if path == STANDARD_STREAM:
        return Document(path, sys.stdin.buffer.read(), encoding)
    if format_suffix(path) in ARCHIVES:
        raise FileFormatError("this is an archive; unpack it and name the file inside")
    with path.open("rb") as file, compressor(path)(file, "rb") as stream:
        try:
            return Document(path, stream.read(), encoding)
        except MemoryError:
            raise
        except Exception as error:  # the decompressors' errors share no other base
            raise FileFormatError(f"the file is damaged or cut short ({error})") from None


def save(chunks: Iterable[bytes], path: Path) -> None:
    # Redirected to a file, /dev/stdout leads to that file, which must not be renamed over.
    if path in (STANDARD_STREAM, Path("/dev/stdout")):
        sys.stdout.flush()
        sys.stdout.buffer.writelines(chunks)
        sys.stdout.buffer.flush()
        return
    with (
        replacing(path) as temporary,
        temporary.open("wb") as file,
        compressor(path)(file, "wb") as stream,
    ):
        for chunk in chunks:
            stream.write(chunk)
