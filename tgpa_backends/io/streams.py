"""Bytes in and out: files, compressed files, open files and the standard streams."""

from __future__ import annotations

import codecs
import gzip
import os
import re
import sys
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import IO, Any, TypeAlias

from tgpa_backends.runtime.atomic import replacing, writing_to_stream
from tgpa_backends.runtime.errors import FileFormatError, InputError

File: TypeAlias = str | os.PathLike[str]
Source: TypeAlias = File | IO[bytes] | IO[str]

STANDARD_STREAM = Path("-")
# By suffix, how each kind of compressed file starts.
COMPRESSED = {".gz": b"\x1f\x8b", ".bz2": b"BZh", ".xz": b"\xfd7zXZ", ".zst": b"\x28\xb5\x2f\xfd"}
GZIP_LEVEL = 4  # higher levels take many times as long, and barely shrink a list of numbers
_LONGEST_QUOTE = 60


def format_suffix(path: Path) -> str:
    """The suffix under any compression: ``.csv`` for ``net.CSV.gz``."""
    return (path.with_suffix("") if path.suffix.lower() in COMPRESSED else path).suffix.lower()


def quoted(cell: object) -> str:
    """A cell for a message, cut to fit a line."""
    text = str(cell).strip("\r\n")
    return repr(text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "...")


def in_quotes(cells: Iterable[bytes]) -> bytes:
    """The cells as a row with spaces between them."""
    return b" ".join(b'"%b"' % cell.replace(b'"', b'""') for cell in cells)


def broken(line: int, problem: str) -> FileFormatError:
    return FileFormatError(f"line {line}: {problem}")


@dataclass(frozen=True)
class Document:
    """A file's whole content, decompressed."""

    path: Path
    data: bytes
    encoding: str | None = None
    is_file: bool = False  # whether `path` leads to it

    @cached_property
    def text(self) -> str:
        """The content less a byte-order mark. Lines end with ``\\n``, perhaps after ``\\r``."""
        try:
            text = self.data.decode(self.encoding or "utf-8").removeprefix("\ufeff")
        except LookupError:
            raise InputError(f"{self.encoding!r} is not a text encoding") from None
        except UnicodeError as error:
            raise self._not_text(getattr(error, "start", 0)) from None
        if "\0" in text:
            raise self._not_text(text.index("\0"))
        return text if "\n" in text else text.replace("\r", "\n")

    @cached_property
    def utf8(self) -> bytes:
        """`text` as bytes, which a large file of numbers already is."""
        data = self.data
        as_it_is = self.encoding is None and b"\n" in data and data.isascii() and b"\0" not in data
        return data if as_it_is else self.text.encode(errors="replace")

    def _not_text(self, at: int) -> FileFormatError:
        if suffix := next(
            (s for s, start in COMPRESSED.items() if self.data.startswith(start)), None
        ):
            return FileFormatError(f"this is compressed; give the file the suffix {suffix}")
        start = self.data[:1000]
        marked = start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        if not marked and re.search(rb"[\x01-\x08\x0e-\x1a]|\0\0", start):
            return FileFormatError("this is a binary file, of no format that is read")
        problem = f"this is not {self.encoding or 'UTF-8'} text"
        problem += "; give encoding=, such as cp1252 or utf-16"
        return broken(self.data.count(b"\n", 0, at) + 1, problem)


def name_of(source: Source) -> Path:
    if isinstance(source, str | os.PathLike):
        return Path(source)
    if not hasattr(source, "read"):
        raise InputError(f"expected a file's path or an open file, not {type(source).__name__}")
    name = getattr(source, "name", None)
    return Path(name if isinstance(name, str) and name else "the open file")


def load(source: Source, encoding: str | None) -> Document:
    path = name_of(source)
    suffix = path.suffix.lower()
    if isinstance(source, str | os.PathLike):
        data = sys.stdin.buffer.read() if path == STANDARD_STREAM else path.read_bytes()
        return Document(
            path,
            _decompressed(data, suffix) if suffix in COMPRESSED else data,
            encoding,
            not is_stream(path),
        )
    try:
        content = source.read()
    except UnicodeError as error:
        raise FileFormatError(
            f"{error}; open it with another encoding, or in binary mode"
        ) from None
    if isinstance(content, str):
        return Document(path, content.encode(errors="replace"), "utf-8")
    # gzip.open has the name of a compressed file, but has already done the work.
    packed = suffix in COMPRESSED and content.startswith(COMPRESSED[suffix])
    return Document(path, _decompressed(content, suffix) if packed else content, encoding)


def _decompressed(data: bytes, suffix: str) -> bytes:
    try:
        if suffix == ".zst":
            import pyarrow as pa

            return bytes(pa.CompressedInputStream(pa.BufferReader(data), "zstd").read())
        module = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma"}[suffix]
        return bytes(import_module(module).decompress(data))
    except MemoryError:
        raise
    except Exception as error:  # the decompressors' errors share no other base
        raise FileFormatError(f"the file is damaged or cut short ({error})") from None


def _compressing(file: IO[bytes], suffix: str) -> Any:
    if suffix == ".gz":  # without a name or a time, equal graphs give equal bytes
        return gzip.GzipFile("", "wb", GZIP_LEVEL, file, mtime=0)
    if suffix == ".zst":
        import pyarrow as pa

        return pa.CompressedOutputStream(file, "zstd")
    return import_module("bz2" if suffix == ".bz2" else "lzma").open(file, "wb")


def is_stream(path: Path) -> bool:
    """Whether the path leads to no file of its own, beside which another could stand."""
    special = path.exists() and not path.is_file()
    return path == STANDARD_STREAM or str(path.parent) in ("/dev", "/dev/fd") or special


def save(files: Mapping[Path, Iterable[bytes]]) -> None:
    """Write each file in turn. None appears under its name until all are whole."""
    with ExitStack() as renames:
        for path, chunks in files.items():
            # Redirected to a file, /dev/stdout leads to that file, which must not be renamed over.
            if path in (STANDARD_STREAM, Path("/dev/stdout")):
                with writing_to_stream():
                    sys.stdout.flush()
                    sys.stdout.buffer.writelines(chunks)
                    sys.stdout.buffer.flush()
                continue
            suffix = path.suffix.lower()
            with (
                renames.enter_context(replacing(path)).open("wb") as file,
                _compressing(file, suffix) if suffix in COMPRESSED else file as stream,
            ):
                for chunk in chunks:
                    stream.write(chunk)
