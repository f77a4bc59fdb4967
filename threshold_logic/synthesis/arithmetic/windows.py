"""Proving an identity between nearby nodes by their truth tables over a common cut."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from heapq import heappop, heappush
from typing import TypeAlias

from threshold_logic.core.table import input_mask

from .aig import Aig

Window: TypeAlias = tuple[list[int], list[int]]  # its leaves, and the nodes above them

_MOST_LEAVES = 16
_MOST_INNER = 400
_STOPS = (8, 32, 96)  # inner nodes, after which a window is tried


def holds_nearby(
    aig: Aig, literal: int, function: Callable[..., int], operands: Sequence[int]
) -> bool:
    """Whether a literal is proved to equal a bitwise function of the operands."""
    literals = [literal, *operands]
    roots = {x >> 1 for x in literals if x > 1}
    for by_distance in (False, True):
        for window in _windows(aig, roots, by_distance):
            wanted, *tables = truth_tables(aig, window, literals)
            if function(*tables) == wanted:
                return True
    return False


def impossible_rows(aig: Aig, literals: Sequence[int]) -> list[int]:
    """The rows of the literals' table, the first being most significant, that never occur."""
    *_, window = [None, *_windows(aig, {x >> 1 for x in literals}, False, (*_STOPS, _MOST_INNER))]
    if window is None:
        return []
    rows = [(1 << (1 << len(window[0]))) - 1]
    for table in truth_tables(aig, window, literals):
        rows = [part for row in rows for part in (row & ~table, row & table)]
    return [number for number, row in enumerate(rows) if not row]


def truth_tables(aig: Aig, window: Window, literals: Sequence[int]) -> list[int]:
    """The literals' tables over a window's leaves, of which the first is most significant."""
    leaves, inner = window
    ones = (1 << (1 << len(leaves))) - 1
    tables = dict(zip(leaves, input_columns(len(leaves)), strict=True))
    tables[0] = 0
    for node in sorted(inner):
        a, b = aig.left[node], aig.right[node]
        x, y = tables[a >> 1], tables[b >> 1]
        tables[node] = (x ^ ones if a & 1 else x) & (y ^ ones if b & 1 else y)
    return [tables[x >> 1] ^ ones * (x & 1) for x in literals]


@cache
def input_columns(count: int) -> list[int]:
    """The truth table of each of `count` inputs."""
    return [input_mask(position, count) for position in range(count)]


def _windows(
    aig: Aig, roots: set[int], by_distance: bool, stops: Sequence[int] = _STOPS
) -> Iterator[Window]:
    """Ever deeper windows, grown through the latest nodes first or through the nearest."""
    seen, leaves = {0, *roots}, set(roots)
    queue = sorted((0, -node) for node in roots if aig.kinds[node])
    inner: list[int] = []
    for stop in stops:
        deepest = None
        while queue and len(inner) < stop and len(leaves) <= 2 * _MOST_LEAVES:
            distance, node = heappop(queue)
            inner.append(node := -node)
            leaves.remove(node)
            for fanin in (aig.left[node] >> 1, aig.right[node] >> 1):
                if fanin not in seen:
                    seen.add(fanin)
                    leaves.add(fanin)
                    if aig.kinds[fanin]:
                        heappush(queue, (distance + by_distance, -fanin))
            if len(leaves) <= _MOST_LEAVES:
                deepest = list(leaves), len(inner)
        if deepest is not None:
            yield deepest[0], inner[: deepest[1]]
