"""Checks on arguments, so that every function words its refusals alike."""

from __future__ import annotations

from collections.abc import Collection
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, TypeVar

from tgpa_backends.runtime.errors import InputError, LimitError

if TYPE_CHECKING:
    import numpy as np

    from tgpa_backends.runtime.arrays import Seed

Choice = TypeVar("Choice")


def whole_number(name: str, value: Any, least: int = 0) -> int:
    """Return `value` as an int. Whole floats such as ``1e6`` pass."""
    whole = isinstance(value, Integral) or (isinstance(value, float) and value.is_integer())
    if isinstance(value, bool) or not whole or value < least:
        raise InputError(f"{name} must be a whole number of at least {least}, not {value!r}")
    return int(value)


def probability(name: str, value: Any) -> float:
    if not isinstance(value, Real) or not 0 <= float(value) <= 1:
        raise InputError(f"{name} must be a number from 0 to 1, not {value!r}")
    return float(value)


def one_of(name: str, value: object, choices: Collection[Choice]) -> Choice:
    """The choice that `value` stands for. In text, "-" and "_" are alike."""
    for choice in choices:
        if _with_underscores(choice) == _with_underscores(value):
            return choice
    raise InputError(f"{name} must be one of {', '.join(map(str, choices))}, not {value!r}")


def _with_underscores(value: object) -> object:
    return value.replace("-", "_") if isinstance(value, str) else value


def generator(rng: Seed) -> np.random.Generator:
    """The generator that a public function's `rng` argument stands for."""
    import numpy as np

    try:
        return np.random.default_rng(rng)
    except (TypeError, ValueError):
        raise InputError(
            f"a seed must be a whole number of at least 0 or a NumPy Generator, not {rng!r}"
        ) from None


def whole_seed(rng: Seed) -> int:
    """`rng` as a number that can be printed or stored: itself, or one drawn from it."""
    drawn = int(generator(rng).integers(2**32))
    return int(rng) if isinstance(rng, Integral) else drawn


def require_memory(size: float, task: str, instead: str) -> None:
    """Refuse `task` if it needs more than the free memory, and say what to do `instead`."""
    if size < 2**26:
        return
    import psutil

    free = psutil.virtual_memory().available
    if size > free:
        raise LimitError(
            f"{task} needs about {size / 1e9:,.1f} GB of memory and {free / 1e9:,.1f} GB is free; "
            f"{instead}"
        )
