"""A gate as its reduced decision diagram: the cheap form for narrow gates."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from .network import FALSE, TRUE, LogicNetwork


class Diagram(NamedTuple):
    """Decision nodes, children first, as (operand, child if 0, child if 1).

    Children 0 and 1 are the constants; node i is child i + 2, and the last node is the root.
    """

    nodes: tuple[tuple[int, int, int], ...]
    operations: int


def decision_diagram(weights: Sequence[int], bound: int, budget: int) -> Diagram | None:
    """The diagram of `sum >= bound` for positive weights, or None past `budget` operations.

    All bounds in an interval give the same function of the remaining operands, so each node is
    found by its interval and visited once (Abío et al., 2012).
    """
    if _least_operations(weights, bound) > budget:
        return None
    remaining = [*accumulate(reversed(weights), initial=0)][::-1]
    beyond = 2 * remaining[0] + 1
    # Per level, the known intervals as (highest bound, lowest bound, child), in order.
    known = [[(0, -beyond, TRUE), (beyond, total + 1, FALSE)] for total in remaining]

    def find(level: int, needed: int) -> tuple[int, int, int] | None:
        interval = known[level][bisect_left(known[level], (needed,))]
        return interval if interval[1] <= needed else None

    nodes: list[tuple[int, int, int]] = []
    operations, visits = 0, 2 * budget + 4 * len(weights)
    stack = [(0, bound)]
    while stack:
        level, needed = stack[-1]
        weight = weights[level]
        if (low := find(level + 1, needed)) is None:
            stack.append((level + 1, needed))
        elif (high := find(level + 1, needed - weight)) is None:
            stack.append((level + 1, needed - weight))
        else:
            stack.pop()
            child = low[2]
            if child != high[2]:
                operations += (low[2] != FALSE) + (high[2] != TRUE)
                nodes.append((level, low[2], high[2]))
                child = len(nodes) + 1
            if operations > budget or (visits := visits - 1) < 0:
                return None
            interval = min(low[0], high[0] + weight), max(low[1], high[1] + weight), child
            known[level].insert(bisect_left(known[level], interval), interval)
    return Diagram(tuple(nodes), operations)


def _least_operations(weights: Sequence[int], bound: int) -> int:
    """A quick, low estimate: the diagram counts ones and zeros until either kind decides."""
    heaviest = list(accumulate(weights))
    ones = bisect_left(heaviest, bound) + 1
    zeros = bisect_left(heaviest, heaviest[-1] - bound + 1) + 1
    return 2 * ones * zeros - ones - zeros


def add_diagram(network: LogicNetwork, diagram: Diagram, operands: Sequence[int]) -> int:
    """Build the diagram. The 0-child implies the 1-child, so a node needs no multiplexer."""
    literals = [FALSE, TRUE]
    and_ = network.and_
    for operand, low, high in diagram.nodes:
        literals.append(and_(literals[low] ^ 1, and_(operands[operand], literals[high]) ^ 1) ^ 1)
    return literals[-1]
