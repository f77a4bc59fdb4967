"""`stats` and `trace` for any function. The core's own take only circuits."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from .. import core
from ..core.ports import dict_or_keywords
from .functions import FunctionLike, compile


def stats(circuit: FunctionLike) -> core.Stats:
    """Count the gates, wires and levels of a circuit, or of any function that `compile` takes.

    Examples:
        >>> figures = stats("a ^ b")
        >>> figures.gates, figures.depth
        (3, 2)
    """
    return core.stats(compile(circuit))


def trace(
    circuit: FunctionLike, values: Mapping[str, Any] | None = None, /, **named: Any
) -> core.Trace:
    """Evaluate one row, given as for `Circuit.evaluate`, and keep each gate's working.

    Examples:
        >>> trace("a ^ b", {"a": 1, "b": 1})
        gate sum threshold output
        g1   2   0         1
        g2   -2  -2        0
        y    1   1         0
    """
    return core.trace(compile(circuit), dict_or_keywords(values, named))
