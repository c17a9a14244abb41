"""Standard output and error, whose reader may leave early, as ``head`` does."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout, suppress
from typing import Any, TextIO

from tgpa_backends.runtime.errors import ClosedPipeError


class _Stream:
    """Drops text that nobody reads, so the command still writes its files and gives its status."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        with suppress(BrokenPipeError):
            self._stream.write(text)
        return len(text)

    def flush(self) -> None:
        with suppress(BrokenPipeError):
            self._stream.flush()

    def finish(self) -> None:
        """Flush, and leave nothing in the buffer for Python to complain of as it exits."""
        try:
            self._stream.flush()
        except OSError as error:
            with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
                os.dup2(nowhere.fileno(), self._stream.fileno())
            if not isinstance(error, BrokenPipeError):
                raise


@contextmanager
def closed_pipes_ignored() -> Iterator[None]:
    """Inside the block a closed pipe is no error. Any other failed write is raised by its end."""
    with ExitStack() as stack, suppress(ClosedPipeError):
        for redirect, original in (redirect_stdout, sys.stdout), (redirect_stderr, sys.stderr):
            if original is not None:
                stream: Any = _Stream(original)
                stack.enter_context(redirect(stream))
                stack.callback(stream.finish)
        yield
