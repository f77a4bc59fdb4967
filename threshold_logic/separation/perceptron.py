"""One step of the perceptron rule: finding the next wrong point, and correcting for it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from math import lcm
from operator import add, mul

import numpy as np

from threshold_logic.core import Gate

from .points import Grid
from .simplex import Array

_MOST_NUMBERS_UNSCREENED = 1000
_FIRST_BATCH = 64


class Rule:
    """The rule on whole numbers. A state is the weights, then the threshold, times `scale`."""

    def __init__(self, data: Grid, start: Gate, rate: int | Fraction) -> None:
        self.data = data
        numbers = (*start.weights, start.threshold)
        grid = data.scale
        self.scale = lcm(grid * rate.denominator, *(number.denominator for number in numbers))
        self.start = [int(number * self.scale) for number in numbers]
        # A state's dot product with a row is above 0 exactly when the gate fires.
        self.rows = [[*row, -grid] for row in data.rows]
        self._step = int(rate * self.scale / Fraction(grid))
        self._screen: Array | None = None
        if len(self.rows) * len(numbers) > _MOST_NUMBERS_UNSCREENED:
            self._screen = np.empty((len(self.rows), len(numbers)))
            for index, (row, label) in enumerate(zip(self.rows, data.labels, strict=True)):
                self._screen[index] = _divided(row, (2 * label - 1) * sum(map(abs, row)))

    def next_wrong(self, state: list[int], order: Array, start: int) -> int | None:
        """The first position, from `start` on, at which `order` names a point that is wrong."""
        suspects: Iterable[int] = range(start, len(order))
        if self._screen is not None:
            suspects = _doubtful(self._screen, state, order, start)
        return next((p for p in suspects if self.is_wrong(state, order[p])), None)

    def is_wrong(self, state: list[int], index: int) -> bool:
        fires: bool = sum(map(mul, state, self.rows[index])) > 0
        return fires != self.data.labels[index]

    def corrected(self, state: list[int], index: int) -> list[int]:
        step = self._step if self.data.labels[index] else -self._step
        return list(map(add, state, [step * value for value in self.rows[index]]))

    def gate(self, state: list[int]) -> Gate:
        *weights, threshold = state if self.scale == 1 else [Fraction(n, self.scale) for n in state]
        return Gate(weights, threshold)


def _doubtful(screen: Array, state: list[int], order: Array, start: int) -> Iterator[int]:
    """Skip the points that floating point shows to be right by more than it can err."""
    direction = np.array(_divided(state, max(map(abs, state)) or 1))
    error, size = (len(state) + 8) * 2.0**-52, _FIRST_BATCH  # the terms' sizes add up to 1 at most
    while start < len(order):
        margins = screen.take(order[start : start + size], axis=0).dot(direction)
        for offset in (margins <= error).nonzero()[0].tolist():
            yield start + offset
        start, size = start + size, 2 * size


def _divided(values: Sequence[int], divisor: int) -> list[float]:
    return [value / divisor for value in values]  # right even where a value is too long for a float
