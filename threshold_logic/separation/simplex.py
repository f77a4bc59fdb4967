"""The dual simplex method on whole numbers, so that nothing is rounded.

The programs have few variables and many rows, which arrive as they are found to matter.
Vectors are homogeneous: a point is (cost, x..., denominator) and the row for `a.x >= b` is
(0, a..., -b), so their dot product has the sign of the slack.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .clock import Clock

Array: TypeAlias = NDArray[Any]  # int64 while the numbers are safe in it, else Python ints
RowSource: TypeAlias = Callable[[list[int]], Array | None]

_SAFE = 1 << 62
_BITS_PER_STEP = 10_000  # a pivot on long numbers counts as many small ones


def magnitude(array: Array) -> int:
    """The largest absolute value."""
    return int(np.abs(array).max(initial=0))


def integer_array(values: Any) -> Array:
    """Whole numbers as int64 if they fit with room to negate and add, else as Python ints."""
    array = np.array(values, dtype=object)
    return able_to_hold(array, magnitude(array))


def able_to_hold(array: Array, largest: int) -> Array:
    """The array in the quickest type in which results up to `largest` are exact."""
    return array.astype(np.int64 if largest < _SAFE else object, copy=False)


class Program:
    """Minimise `costs . x` over `x >= lower` and the rows. No cost is negative.

    `more` is given a point, and returns rows that the point breaks, or None if there is none.
    `opposites` are pairs of variables of which a best solution uses one at most.
    `grain` is about what the cost changes by when a variable with no cost of its own moves by one.
    """

    def __init__(
        self,
        costs: Sequence[int],
        lower: Sequence[int],
        more: RowSource | None = None,
        opposites: Sequence[tuple[int, int]] = (),
        grain: int = 1,
    ) -> None:
        self.grain = grain
        self.costs, self.lower, self.more, self.opposites = costs, lower, more, opposites
        self.bounds = np.eye(len(costs), len(costs) + 2, 1, np.int64)
        self.bounds[:, -1] = [-bound for bound in lower]
        self.rows = self.bounds
        self.largest = max((1, *lower))

    def add(self, rows: Array) -> None:
        """Add rows that every solution obeys."""
        self.largest = max(self.largest, magnitude(rows))
        self.rows = np.concatenate((self.rows, able_to_hold(rows, self.largest)))

    def grow(self, point: list[int]) -> bool:
        """Add rows that the point breaks, and say whether there were any."""
        rows = None if self.more is None else self.more(point)
        if rows is not None:
            self.add(rows)
        return rows is not None


class Corner:
    """The cheapest point of a cone of tight rows, with the edges that leave it.

    Along edge i the slack of `tight[i]` grows by one and the other rows stay tight. `matrix`
    holds the edges and then the point, all times the basis's determinant, which keeps them
    whole (Bareiss). Ties are broken lexicographically, so the method cannot cycle.

    Attributes:
        cuts: Rows that hold in this branch of a search only.
        blocked: After `solve` fails, the row that no edge helps.
    """

    blocked: Array

    def __init__(self, matrix: Array, tight: list[Array], cuts: Array) -> None:
        self.matrix, self.tight, self.cuts = matrix, tight, cuts

    @staticmethod
    def start(program: Program) -> Corner:
        """The corner where every variable is at its lower bound."""
        count = len(program.costs)
        matrix = np.eye(count + 1, count + 2, 1, np.int64)
        matrix[:-1, 0] = program.costs
        matrix[-1, 1:-1] = program.lower
        matrix[-1, 0] = matrix[-1, 1:-1] @ matrix[:-1, 0]
        return Corner(matrix, list(program.bounds), program.bounds[:0])

    @property
    def point(self) -> list[int]:
        """The cost, the variables, and their common denominator."""
        point: list[int] = self.matrix[-1].tolist()
        return point

    def solve(self, program: Program, clock: Clock) -> bool:
        """Move to the cheapest point that obeys the rows known so far; False if there is none."""
        rows, largest = program.rows, program.largest
        if len(self.cuts):
            rows, largest = np.concatenate((rows, self.cuts)), max(largest, magnitude(self.cuts))
        reach, size = largest * rows.shape[1], _SAFE
        while True:
            # `size` bounds the entries from above; measuring them each time would be slow.
            if 2 * size * size * reach >= _SAFE:
                size = magnitude(self.matrix)
                self.matrix = able_to_hold(self.matrix, size * reach)
            slacks = rows.dot(self.matrix[-1])
            worst = slacks.argmin()
            if slacks[worst] >= 0:
                return True
            if not (size := self._pivot(rows[worst], size)):
                self.blocked = rows[worst]
                return False
            clock.check(1 + self.matrix.size * size.bit_length() // _BITS_PER_STEP)

    def solve_fully(self, program: Program, clock: Clock) -> bool:
        """Like `solve`, but go on until the program has no more rows to add."""
        while self.solve(program, clock):
            if not program.grow(self.point):
                return True
        return False

    def contradiction(self) -> list[tuple[Array, int]]:
        """After a failure, rows with positive multipliers that add up to `0 >= 1` (Farkas)."""
        *gains, _ = self.matrix.astype(object).dot(self.blocked).tolist()
        used = [(row, -gain) for row, gain in zip(self.tight, gains, strict=True) if gain]
        return [(self.blocked, self.point[-1]), *used]

    def _pivot(self, row: Array, size: int) -> int:
        """Make a broken row tight. Returns a new bound on the entries, or 0 if no edge helps."""
        matrix = self.matrix
        gains = matrix.dot(row)
        listed = gains.tolist()
        edge = _cheapest_edge(matrix, listed)
        if edge is None:
            return 0
        largest: int = size * (listed[edge] + max(map(abs, listed)))
        if largest >= _SAFE:
            matrix, gains = matrix.astype(object), gains.astype(object)
        moved = matrix * listed[edge]
        moved -= gains[:, None] * matrix[edge]
        if (determinant := int(matrix[-1, -1])) != 1:
            moved //= determinant
        moved[edge] = matrix[edge]
        self.matrix = moved
        self.tight[edge] = row.copy()  # a view would keep all of this solve's rows alive
        return max(size, largest // determinant)


def _cheapest_edge(matrix: Array, gains: list[int]) -> int | None:
    """Of the edges that gain slack, the one that costs least for each unit of it."""
    edges = [edge for edge, gain in enumerate(gains) if gain > 0]
    column = 0
    while len(edges) > 1:
        costs = matrix[:, column].tolist()
        best, tied = edges[0], edges[:1]
        for edge in edges[1:]:
            difference = costs[edge] * gains[best] - costs[best] * gains[edge]
            if difference < 0:
                best, tied = edge, [edge]
            elif not difference:
                tied.append(edge)
        edges, column = tied, column + 1
    return edges[0] if edges else None


def most_broken(slacks: Array, count: int) -> Array:
    """The positions of up to `count` negative slacks, the most negative ones."""
    broken = np.flatnonzero(slacks < 0)
    if len(broken) <= count:
        return broken
    # The cut-off is found by value, so that the choice does not depend on NumPy's build.
    values = slacks[broken]
    cutoff = np.partition(values, count)[count]
    return np.concatenate((broken[values < cutoff], broken[values == cutoff]))[:count]
