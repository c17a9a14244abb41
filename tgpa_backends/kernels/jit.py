"""How kernels are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.extending import intrinsic

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first call, cache on disk, and release the GIL while running."""
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


def helper(function: Function) -> Function:
    """Compile a function that only kernels call. It needs no Python entry, so compiles faster."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "error_model": "numpy"}
    return cast(Function, numba.njit(**options)(function))


def _popcount(context: Any, word: Any) -> Any:
    return numba.int64(numba.uint64), lambda _, builder, __, args: builder.ctpop(args[0])


popcount: Callable[[Any], int] = intrinsic(_popcount)
