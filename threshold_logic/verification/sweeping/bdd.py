"""Binary decision diagrams with inverted edges, within a fixed budget and never collected.

An edge is twice a decision's number, plus one if inverted; decision 0 is the constant. The
highest variable is at the root, and a `low` edge is never inverted.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from threshold_logic.core.jit import jit_inner
from threshold_logic.lowering import FALSE, TRUE

from .graph import NONE, Numbers


def _record(*fields: str) -> np.dtype[Any]:
    return np.dtype([(field, np.int32) for field in fields], align=True)


_DECISION = _record("variable", "low", "high", "next")
_RESULT = _record("f", "g", "edge")
_FRAME = _record("f", "g", "variable", "low", "flip")


class Store(NamedTuple):
    """The arrays of a set of diagrams."""

    decisions: NDArray[Any]
    buckets: Numbers  # the first decision of each hash chain
    results: NDArray[Any]  # a cache; an XOR's operands are stored in falling order
    frames: NDArray[Any]
    counts: NDArray[np.int64]  # the last decision made, and the steps left


def new_store(variables: int, steps: int) -> Store:
    """Room for so many steps, each of which makes at most one decision."""
    slots = 1 << (steps // 4).bit_length()
    return Store(
        np.zeros(steps + variables + 1, _DECISION),
        np.zeros(slots, np.int32),
        np.zeros(slots, _RESULT),
        np.zeros(variables + 1, _FRAME),
        np.array([0, steps]),
    )


@jit_inner
def decision(store: Store, variable: int, low: int, high: int) -> int:
    """The one edge for `high if variable else low`."""
    if low == high:
        return low
    decisions, flip = store.decisions, low & 1
    low, high = low ^ flip, high ^ flip
    slot = _hash(low + (variable << 20), high) & len(store.buckets) - 1
    number: int = store.buckets[slot]
    while number:
        known = decisions[number]
        if known.low == low and known.high == high and known.variable == variable:
            return 2 * number + flip
        number = known.next
    store.counts[0] += 1
    number = int(store.counts[0])
    made = decisions[number]
    made.variable, made.low, made.high, made.next = variable, low, high, store.buckets[slot]
    store.buckets[slot] = number
    return 2 * number + flip


@jit_inner
def combine(store: Store, is_xor: bool, f: int, g: int) -> int:
    """The edge for `f ^ g` or `f & g`, or NONE once the steps run out."""
    decisions, _, results, frames, counts = store
    depth = 0
    while True:
        flip = (f ^ g) & 1 if is_xor else 0
        f, g = (max(f, g) & ~1, min(f, g) & ~1) if is_xor else (min(f, g), max(f, g))
        cached = results[_hash(f, g) & len(results) - 1]
        if min(f, g) <= TRUE or f ^ g <= 1:
            edge = f ^ g ^ flip if is_xor else g if f == TRUE or f == g else FALSE  # noqa: SIM109
        elif cached.f == f and cached.g == g:
            edge = cached.edge ^ flip
        elif counts[1]:
            counts[1] -= 1
            frame, edge = frames[depth], NONE
            frame.f, frame.g, frame.flip = f, g, flip
            frame.variable = max(decisions[f >> 1].variable, decisions[g >> 1].variable)
            frame.low = NONE
            depth += 1
        else:
            return NONE
        while edge != NONE and depth and frames[depth - 1].low != NONE:  # both branches are known
            depth -= 1
            frame = frames[depth]
            cached = results[_hash(frame.f, frame.g) & len(results) - 1]
            cached.edge = decision(store, frame.variable, frame.low, edge)
            cached.f, cached.g, edge = frame.f, frame.g, cached.edge ^ frame.flip
        if not depth:
            return edge
        frame = frames[depth - 1]
        frame.low = edge
        f = branch(decisions[frame.f >> 1], frame.f, frame.variable, edge != NONE)
        g = branch(decisions[frame.g >> 1], frame.g, frame.variable, edge != NONE)


@jit_inner
def branch(top: Any, edge: int, variable: int, value: bool) -> int:
    """What an edge to the decision `top` becomes once a variable, no lower than it, is set."""
    if top.variable != variable:
        return edge
    child: int = top.high if value else top.low
    return child ^ edge & 1


@jit_inner
def _hash(a: int, b: int) -> int:
    return (a * 2654435761 + b * 40503003527) >> 9
