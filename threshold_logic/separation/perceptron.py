"""The perceptron rule's steps: finding the next wrong point, and correcting for it."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from math import lcm
from operator import add, mul

import numpy as np

from threshold_logic.core import Gate

from .grid import Grid
from .simplex import Array

_MOST_NUMBERS_UNSCREENED = 100
_FIRST_BATCH = 64
_MOST_PENDING = 64


class Rule:
    """The rule on whole numbers. A state is the weights, then the threshold, times `scale`."""

    def __init__(self, data: Grid, start: Gate, rate: int | Fraction) -> None:
        self.data = data
        numbers = (*start.weights, start.threshold)
        self.scale = lcm(data.scale * rate.denominator, *(n.denominator for n in numbers))
        self.start = [int(number * self.scale) for number in numbers]
        self.step = int(rate * self.scale / Fraction(data.scale))
        self.labels: list[bool] = data.labels.tolist()
        self._rows: dict[int, list[int]] = {}

    def row(self, index: int) -> list[int]:
        """A point and minus one, negated if it is false. A correction adds `step` times this."""
        if (row := self._rows.get(index)) is None:
            row = [*self.data.rows(slice(index, index + 1))[0].tolist(), -self.data.scale]
            row = self._rows[index] = row if self.labels[index] else [-value for value in row]
        return row

    def is_wrong(self, state: list[int], index: int) -> bool:
        excess: int = sum(map(mul, state, self.row(index)))
        return excess < self.labels[index]

    def corrected(self, state: list[int], *indices: int) -> list[int]:
        totals = map(sum, zip(*map(self.row, indices), strict=True))
        return list(map(add, state, [self.step * total for total in totals]))

    def gate(self, state: list[int]) -> Gate:
        *weights, threshold = state if self.scale == 1 else [Fraction(n, self.scale) for n in state]
        return Gate(weights, threshold)

    def learner(self) -> Learner:
        """A gate at the start, ready to be corrected."""
        is_small = len(self.labels) * len(self.start) <= _MOST_NUMBERS_UNSCREENED
        return Learner(self) if is_small else _ScreenedLearner(self)


class Learner:
    """A gate that is being trained."""

    def __init__(self, rule: Rule) -> None:
        self._rule, self._state = rule, rule.start
        self._order = list(range(len(rule.labels)))

    def state(self) -> list[int]:
        return self._state

    def reorder(self, order: list[int]) -> None:
        self._order = order

    def wrong_points(self) -> Iterator[int]:
        """One pass over the points. The gate may be corrected on the way."""
        return (index for index in self._order if self._rule.is_wrong(self._state, index))

    def correct(self, index: int) -> None:
        self._state = self._rule.corrected(self._state, index)


class _ScreenedLearner(Learner):
    """Follows the gate in floating point, and asks the exact one only about near ties."""

    def __init__(self, rule: Rule) -> None:
        super().__init__(rule)
        self._estimates = rule.data.estimates
        self._points = self._ordered = self._estimates.columns.T.copy()
        self._pending: list[int] = []
        self._refresh()

    def state(self) -> list[int]:
        if self._pending:
            self._state, self._pending = self._rule.corrected(self._state, *self._pending), []
        return self._state

    def reorder(self, order: list[int]) -> None:
        self._order, self._ordered = order, self._points[order]

    def wrong_points(self) -> Iterator[int]:
        start, size = 0, _FIRST_BATCH
        while start < len(self._order):
            slacks = self._ordered[start : start + size].dot(self._plane)
            offset = int((slacks <= self._error).argmax())
            if (slack := float(slacks[offset])) > self._error:
                start, size = start + size, 2 * size
                continue
            index, start, size = self._order[start + offset], start + offset + 1, _FIRST_BATCH
            if slack < -self._error or self._rule.is_wrong(self.state(), index):
                yield index

    def correct(self, index: int) -> None:
        self._pending.append(index)
        self._plane += self._rates * self._points[index]
        self._drift += 1
        if self._drift == _MOST_PENDING:
            self._refresh()

    def _refresh(self) -> None:
        """Round the exact gate afresh, and bound the errors until the next time."""
        *weights, threshold = self.state()
        step, unit, scale = self._rule.step, self._estimates.unit, self._rule.data.scale
        moves = step * unit**2, step * scale**2
        self._plane, divisor = self._estimates.plane(weights, threshold * scale, max(moves))
        self._rates = np.array([moves[0] / divisor] * len(weights) + [moves[1] / divisor])
        # A dot product errs by one such bound, and the estimates that were added by another.
        # Each addition rounds by less than an eighth of one.
        largest: Array = np.abs(self._plane) + _MOST_PENDING * self._rates
        self._error = (3 + _MOST_PENDING / 8) * self._estimates.error(largest)
        self._drift = 0
