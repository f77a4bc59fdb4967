"""Cuts of up to four leaves, with their functions.

A cut is a row of `CUT_FIELDS` integers: its leaves in rising order padded with `NO_LEAF`, its
size, and the node's 16-row truth table over those leaves. The function depends on every leaf.
"""

from __future__ import annotations

from typing import Any

from threshold_logic.core.jit import jit_inner

from .operations import VARIABLES

SIZE, TRUTH, CUT_FIELDS = 4, 5, 6
NO_LEAF = 2**31 - 1


@jit_inner
def _swap_with_next(truth: int, variable: int) -> int:
    moving = VARIABLES[variable] & ~VARIABLES[variable + 1]
    shift = 1 << variable
    difference = (truth ^ truth >> shift) & moving
    return int(truth ^ difference ^ difference << shift)


@jit_inner
def _spread(truth: int, size: int, places: int) -> int:
    """Move a function's variables up to the set bits of `places`."""
    variable = size - 1
    for place in range(3, -1, -1):
        if places >> place & 1:
            for lower in range(variable, place):
                truth = _swap_with_next(truth, lower)
            variable -= 1
    return truth


@jit_inner
def set_trivial(cuts: Any, at: int, node: int) -> None:
    """Make `cuts[at]` the cut that is just the node."""
    for i in range(4):
        cuts[at, i] = NO_LEAF if i else node
    cuts[at, SIZE], cuts[at, TRUTH] = 1, VARIABLES[0]


@jit_inner
def merge(cuts: Any, first: int, second: int, into: int, flips: int, is_and: bool) -> bool:
    """Join two fan-ins' cuts, each inverted if its bit of `flips` is set. False if too large."""
    i = j = size = first_places = second_places = 0
    first_size, second_size = cuts[first, SIZE], cuts[second, SIZE]
    while i < first_size or j < second_size:
        if size == 4:
            return False
        a = cuts[first, i] if i < first_size else NO_LEAF
        b = cuts[second, j] if j < second_size else NO_LEAF
        cuts[into, size] = min(a, b)
        first_places |= (a <= b) << size
        second_places |= (b <= a) << size
        i += a <= b
        j += b <= a
        size += 1
    x = _spread(cuts[first, TRUTH], first_size, first_places) ^ -(flips & 1)
    y = _spread(cuts[second, TRUTH], second_size, second_places) ^ -(flips >> 1)
    truth = (x & y if is_and else x ^ y) & 0xFFFF
    for variable in range(size - 1, -1, -1):
        if (truth ^ truth << (1 << variable)) & VARIABLES[variable] == 0:
            size -= 1
            for higher in range(variable, size):
                truth = _swap_with_next(truth, higher)
                cuts[into, higher] = cuts[into, higher + 1]
    for unused in range(size, 4):
        cuts[into, unused] = NO_LEAF
    cuts[into, SIZE], cuts[into, TRUTH] = size, truth
    return True


@jit_inner
def same_leaves(cuts: Any, first: int, second: int) -> bool:
    """Whether two cuts have the same leaves."""
    differences = 0
    for i in range(4):
        differences |= cuts[first, i] ^ cuts[second, i]
    return differences == 0


@jit_inner
def copy_cut(cuts: Any, source: int, into: int) -> None:
    """Copy one row."""
    for field in range(CUT_FIELDS):
        cuts[into, field] = cuts[source, field]
