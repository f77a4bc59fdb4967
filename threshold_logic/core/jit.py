"""How the library's hot loops are compiled. Importing this loads Numba."""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar, cast

from .background import shielded

# An import that Ctrl-C cuts short would leave Numba broken for the rest of the process.
numba = shielded(import_module, "numba")

Function = TypeVar("Function", bound=Callable[..., Any])

_ROOT = Path(__file__).parents[1]
_USED_BY_ALL = ("core", "lowering")


def jit(function: Function) -> Function:
    """Compile at first call, without the GIL, and keep the machine code on disk."""
    try:
        compiled = numba.njit(cache=True, nogil=True)(function)
    except RuntimeError:  # no folder is writable: compile in each process
        compiled = numba.njit(nogil=True)(function)
    if compile_for := getattr(compiled, "_compile_for_args", None):
        # LLVM's callbacks would swallow Ctrl-C, and lose the compiled code.
        compiled._compile_for_args = partial(shielded, compile_for)
    # Numba looks only at the function's own file, so after an upgrade that changed just a helper
    # or a constant, it would run the old code. It has no public way to say what else matters.
    if index := getattr(getattr(compiled, "_cache", None), "_cache_file", None):
        packages = (*_USED_BY_ALL, function.__module__.split(".")[1])
        index._source_stamp = tuple(map(_digest, packages))
    return cast("Function", compiled)


def jit_inner(function: Function) -> Function:
    """Compile a helper that only compiled code calls: with no Python entry, that is quicker."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast("Function", numba.njit(**options)(function))


@cache
def _digest(package: str) -> bytes:
    sources = sorted((_ROOT / package).rglob("*.py"))
    return hashlib.sha256(b"".join(source.read_bytes() for source in sources)).digest()
