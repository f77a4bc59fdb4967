"""How the library's hot loops are compiled. Importing this loads Numba."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def jit(function: Function) -> Function:
    """Compile at first call, without the GIL, and keep the machine code on disk."""
    try:
        return cast("Function", numba.njit(cache=True, nogil=True)(function))
    except RuntimeError:  # no folder is writable: compile in each process
        return cast("Function", numba.njit(nogil=True)(function))


def jit_inner(function: Function) -> Function:
    """Compile a helper that only compiled code calls: with no Python entry, that is quicker."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast("Function", numba.njit(**options)(function))
