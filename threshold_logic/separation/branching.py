"""The cheapest whole-number points of a program, by exact branch and bound.

The gates of one function form a thin cone, in which branching on a weight gains little. But
the slack of a row is a whole number too, and each unit of it has a known, high price. So the
search asks, dearest row first, whether a tight row stays tight or gets a slack of one or more.
"""

from __future__ import annotations

import heapq
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import count
from typing import NamedTuple, TypeAlias

import numpy as np

from threshold_logic.core.progress import Progress

from .clock import Clock, CutShortError
from .simplex import Corner, Program, able_to_hold, integer_array, magnitude

_MOST_WAITING_NUMBERS = 20_000_000  # past this the search goes depth first, to bound its memory

# A lower bound on the cost in a branch, and how to make its corner once that is needed.
_Branch: TypeAlias = tuple[int, Callable[[], Corner]]


class Minima(NamedTuple):
    """The cheapest points found, and whether the search showed that none is cheaper."""

    points: list[list[int]]
    proved: bool


def integer_minima(
    program: Program, root: Corner, clock: Clock, *, at_most: int | None = None, ties: bool = False
) -> Minima:
    """Search from a corner of the program.

    Args:
        program: The costs and rows.
        root: Where to start.
        clock: When to give up.
        at_most: Ignore points that cost more.
        ties: Find every cheapest point, and not just one.
    """
    if at_most is not None and at_most < 0:
        return Minima([], proved=True)
    search = _Search(program, clock, at_most, ties)
    try:
        with Progress("Looking for the least weights") as progress:
            corner = root if root.solve_fully(program, clock) else None
            while corner is not None:
                search.visit(corner)
                corner = search.next_corner()
                progress.advance()
    except CutShortError:
        return Minima(search.points, proved=False)
    return Minima(search.points, proved=True)


class _Search:
    def __init__(self, program: Program, clock: Clock, at_most: int | None, ties: bool) -> None:
        self._program, self._clock, self._at_most, self._ties = program, clock, at_most, ties
        self.points: list[list[int]] = []
        self._heap: list[tuple[int, int, Callable[[], Corner]]] = []
        self._stack: list[_Branch] = []
        self._newest_first = count(0, -1)
        self._most_waiting = _MOST_WAITING_NUMBERS // (len(program.costs) + 10) ** 2

    def visit(self, corner: Corner) -> None:
        while corner.solve(self._program, self._clock):
            cost, *values, denominator = point = corner.point
            if not self._is_wanted(-(-cost // denominator)):
                return
            if pair := next(
                (p for p in self._program.opposites if values[p[0]] and values[p[1]]), None
            ):
                # Both parts of a weight grew, to meet a cut without moving the weight.
                self._wait(_split(corner, range(len(corner.tight)), pair[0], 0, and_zero=pair[1]))
                return
            whole = not any(value % denominator for value in values)
            if whole and self._program.grow(point):
                continue
            if whole:
                self._keep(cost // denominator, [value // denominator for value in values])
            if not whole or (self._ties and not corner.matrix[:-1, 0].all()):
                self._wait(_branches(corner, self._program, whole))
            return

    def next_corner(self) -> Corner | None:
        while self._stack or self._heap:
            bound, make = self._stack.pop() if self._stack else heapq.heappop(self._heap)[::2]
            if self._is_wanted(bound):
                self._clock.check()
                if _may_hold_whole_points(corner := make()):
                    return corner
        return None

    def _is_wanted(self, cost: int) -> bool:
        return self._at_most is None or cost <= self._at_most

    def _keep(self, cost: int, values: list[int]) -> None:
        if not self._ties or cost != self._at_most:
            self.points = []
        self.points.append(values)
        self._at_most = cost if self._ties else cost - 1

    def _wait(self, branches: Iterator[_Branch]) -> None:
        for bound, make in branches:
            if not self._is_wanted(bound):
                continue
            if len(self._heap) < self._most_waiting:
                heapq.heappush(self._heap, (bound, next(self._newest_first), make))
            else:
                self._stack.append((bound, make))


def _branches(corner: Corner, program: Program, whole: bool) -> Iterator[_Branch]:
    """Split the corner's whole points, other than its own, into branches that do not overlap."""
    cost, *values, denominator = corner.point
    prices = corner.matrix[:-1, 0].tolist()
    order = sorted(range(len(prices)), key=lambda edge: -prices[edge])
    dear = len(order) if whole else sum(price >= denominator * program.grain for price in prices)
    for rank in range(dear):
        bound = -(-(cost + prices[order[rank]]) // denominator)
        yield bound, partial(_loosened, corner, order[rank:])
    if dear == len(order):
        return
    # Slack is cheap on the other rows, so split on the variable that is furthest from whole.
    remainders = [min(value % denominator, -value % denominator) for value in values]
    decisive = [bool(price) == (program.grain == 1) for price in program.costs]
    variable = max(range(len(values)), key=lambda j: (decisive[j] * remainders[j], remainders[j]))
    yield from _split(corner, order[dear:], variable, values[variable] // denominator)


def _split(
    corner: Corner, edges: Sequence[int], variable: int, at: int, and_zero: int | None = None
) -> Iterator[_Branch]:
    """The variable is at most `at`; or it is more, and then `and_zero` is zero."""
    cost, *values, denominator = corner.point

    def row(index: int, sign: int, constant: int) -> list[int]:
        return [0, *(sign * (j == index) for j in range(len(values))), constant]

    zero = [] if and_zero is None else [row(and_zero, -1, 0)]
    for rows in [row(variable, -1, at)], [row(variable, 1, -at - 1), *zero]:
        yield -(-cost // denominator), partial(_cut, corner, edges, rows)


def _face(corner: Corner, edges: Sequence[int]) -> Corner:
    """The corner with only these edges: the other rows stay tight for good."""
    return Corner(corner.matrix[[*edges, -1]], [corner.tight[e] for e in edges], corner.cuts)


def _loosened(corner: Corner, edges: Sequence[int]) -> Corner:
    """The face of these edges where the first one's row has a slack of at least one."""
    face = _face(corner, edges)
    face.matrix = able_to_hold(face.matrix, 2 * magnitude(face.matrix))
    face.matrix[-1] += face.matrix[0]
    row = face.tight[0] = face.tight[0].copy()
    row[-1] -= 1
    face.cuts = np.concatenate((face.cuts, row[None]))
    return face


def _cut(corner: Corner, edges: Sequence[int], rows: list[list[int]]) -> Corner:
    face = _face(corner, edges)
    face.cuts = np.concatenate((face.cuts, integer_array(rows)))
    return face


def _may_hold_whole_points(corner: Corner) -> bool:
    """False if whole steps along the edges can never make some variable whole."""
    steps = np.gcd(np.gcd.reduce(corner.matrix[:-1], axis=0), corner.matrix[-1, -1])
    return not (corner.matrix[-1] % steps).any()
