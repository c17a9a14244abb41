"""Settings that last until they are changed or, in a ``with`` statement, to the block's end."""

from contextlib import AbstractContextManager, ExitStack
from contextvars import ContextVar
from typing import TypeVar

Value = TypeVar("Value")


def choose(setting: ContextVar[Value], value: Value) -> AbstractContextManager[object]:
    """Change `setting` now, for this thread alone. Leaving the returned block changes it back."""
    undo = ExitStack()
    undo.callback(setting.set, setting.get())
    setting.set(value)
    return undo
