"""Questions about all the rows of a wide gate, answered without listing them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .clock import Clock, CutShortError
from .simplex import Array, able_to_hold

MAX_FRONTIER = 1 << 20
_MOST_REMEMBERED = 40_000_000
_MOST_BIT_OPERATIONS = 1 << 35


class _Frontier(NamedTuple):
    """The subsets of some items that no other beats on both load and value, lightest first."""

    loads: Array
    values: Array
    # Per item, each subset's parent in the step before: i without the item, ~i with it.
    parents: list[Array]

    def subset(self, index: int) -> list[int]:
        taken = []
        for parents in reversed(self.parents):
            index = int(parents[index])
            taken.append(int(index < 0))
            index = max(index, ~index)
        return taken[::-1]


def largest_sum(weights: Sequence[int], capacity: int, clock: Clock) -> int:
    """The largest sum of some of the weights that is at most `capacity`.

    The weights are positive and heaviest first, and the capacity is not negative.
    """
    count = len(weights)
    few_subsets = capacity >> max(count // 2 + 8, 20)  # the halves' sums are sparse in the range
    if few_subsets or capacity * max(count, 256) > _MOST_BIT_OPERATIONS:
        subset = best_subset(weights, weights, capacity, clock)
        return sum(weight for weight, taken in zip(weights, subset, strict=True) if taken)
    reachable, allowed = 1, (2 << capacity) - 1
    for weight in weights:
        clock.check()
        if weight <= capacity:
            reachable |= reachable << weight & allowed
    return reachable.bit_length() - 1


def best_subset(
    weights: Sequence[int], values: Sequence[int], capacity: int, clock: Clock
) -> list[int]:
    """A 0 or 1 per item, for the most value within the capacity. No value is negative.

    Raises:
        CutShortError: There are too many different sums.
    """
    largest = 2 * max(sum(weights), sum(values), capacity)
    start = able_to_hold(np.zeros(1, np.int64), largest)
    head = _frontier(weights, values, capacity, start, clock, is_last=False)
    split = len(head.parents)
    if split == len(weights):
        return head.subset(len(head.loads) - 1)
    # Meet in the middle: pair each subset with the best one of the other items that still fits.
    tail = _frontier(weights[split:], values[split:], capacity, start, clock, is_last=True)
    if split + len(tail.parents) < len(weights):
        raise CutShortError
    partners = np.searchsorted(tail.loads, capacity - head.loads, side="right") - 1
    best = int(np.argmax(head.values + tail.values[partners]))
    return head.subset(best) + tail.subset(int(partners[best]))


def _frontier(
    weights: Sequence[int],
    values: Sequence[int],
    capacity: int,
    start: Array,
    clock: Clock,
    is_last: bool,
) -> _Frontier:
    """Take in items until the frontier is too large to be worth growing (Nemhauser and Ullmann)."""
    loads, worths, parents = start, start, list[Array]()
    remaining, remembered = sum(weights), 0
    for weight, value in zip(weights, values, strict=True):
        if len(loads) >= MAX_FRONTIER or (remembered := remembered + len(loads)) > _MOST_REMEMBERED:
            break
        if not is_last and len(loads) >> (len(weights) - len(parents)):
            break  # the other items have fewer subsets than this, so meeting them is quicker
        clock.check()
        count, fitting = len(loads), np.searchsorted(loads, capacity - weight, side="right")
        loads = np.concatenate((loads, loads[:fitting] + weight))
        order = loads.argsort(kind="stable")
        loads, worths = loads[order], np.concatenate((worths, worths[:fitting] + value))[order]
        keep = np.ones(len(loads), bool)
        keep[1:] = worths[1:] > np.maximum.accumulate(worths)[:-1]
        remaining -= weight
        if not is_last and capacity > remaining:
            # Of the subsets with room for all that is left, only the most valuable can win.
            roomy = np.flatnonzero(keep[: np.searchsorted(loads, capacity - remaining, "right")])
            keep[roomy[:-1]] = False
        loads, worths, order = loads[keep], worths[keep], order[keep]
        parents.append(np.where(order < count, order, ~(order - count)).astype(np.int32))
    return _Frontier(loads, worths, parents)
