"""How the kernels' helpers are compiled, and how their records are laid out."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeAlias, cast

import numpy as np
from numba.extending import register_jitable

from threshold_logic.core.jit import Function

# Compiled code reads a record's fields as attributes, which no static type describes.
Record: TypeAlias = Any
Array: TypeAlias = Any
# A helper is compiled again for each type of integer that it is given, so callers widen theirs.
widened = cast("Callable[[Any], int]", np.int64)


def helper(function: Function) -> Function:
    """Compile a function that only kernels call and that allocates nothing.

    Unlike `jit_inner`, it is compiled once however many constants it is called with, and it
    counts no references.
    """
    options = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
    return cast("Function", register_jitable(**options)(function))


def record(integers: str, **others: Any) -> np.dtype[Any]:
    """A record type with these 64-bit integer fields, and others given by type and shape."""
    return np.dtype([(name, "i8") for name in integers.split()] + [*others.items()], align=True)
