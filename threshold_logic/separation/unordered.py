"""Separating any labelled points: weights of either sign, in no known order.

Each weight, and the threshold, is a positive part minus a negative part, so that its size is a
linear cost. The variables are the positive parts, the negative parts, and the threshold's two.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .branching import integer_minima
from .clock import UNLIMITED, Clock
from .samples import Samples, nearest_zero
from .simplex import Array, Corner, Program, integer_array
from .witness import Witness

MAX_SEARCHED_WIDTH = 64

_SHORT_COORDINATE = 8


class Weights(NamedTuple):
    """Whole weights that separate the samples, and whether they are proved least."""

    values: list[int]
    least: bool


class Unordered:
    """The search for one set of samples. Points become rows only once they are found broken."""

    def __init__(self, samples: Samples) -> None:
        self._samples, self._width = samples, samples.width
        self._indices: dict[tuple[int, ...], int] = {}
        self._program = self._new_program(weight_cost=1, threshold_cost=0)
        self._root = Corner.start(self._program)

    def include(self, indices: Array) -> None:
        """Start with the points that are expected to matter."""
        self._program.add(self._rows(indices))

    def decide(self) -> Witness | list[int]:
        """A witness, or weights that separate."""
        if self._root.solve_fully(self._program, UNLIMITED):
            return self._samples.coarsest(self._weights(self._root.point[1:]))
        multipliers = {}
        for row, multiplier in self._root.contradiction():
            if (index := self._indices.get(tuple(row.tolist()))) is not None:
                multipliers[index] = multiplier
        return self._samples.witness(multipliers)

    def minimise(self, known: list[int], clock: Clock) -> Weights:
        """The least weights; of those, on whole-number points, the ones of least |threshold|."""
        at_most = sum(map(abs, known)) - 1
        found = integer_minima(self._program, self._root, clock, at_most=at_most)
        best = self._weights(found.points[0]) if found.points else known
        if not found.proved or self._samples.scale != 1:
            return Weights(best, found.proved)
        # Among long coordinates a unit of slack is nothing, and only whole weights narrow it down.
        grain = 1 + self._program.largest // _SHORT_COORDINATE
        program = self._new_program(weight_cost=0, threshold_cost=1, grain=grain)
        program.add(self._program.rows[len(program.rows) :])
        program.add(integer_array([[0, *[-1] * (2 * self._width), 0, 0, sum(map(abs, best))]]))
        at_most = abs(nearest_zero(self._samples.gap(best))) - 1
        found = integer_minima(program, Corner.start(program), clock, at_most=at_most)
        return Weights(self._weights(found.points[0]) if found.points else best, found.proved)

    def _new_program(self, weight_cost: int, threshold_cost: int, grain: int = 1) -> Program:
        costs = [weight_cost] * (2 * self._width) + [threshold_cost] * 2
        opposites = [(i, self._width + i) for i in range(self._width)]
        return Program(costs, [0] * len(costs), self._broken_rows, opposites, grain)

    def _weights(self, values: Sequence[int]) -> list[int]:
        return [values[i] - values[self._width + i] for i in range(self._width)]

    def _broken_rows(self, point: list[int]) -> Array | None:
        weights, threshold = self._weights(point[1:]), point[-3] - point[-2]
        broken = self._samples.broken(weights, threshold, point[-1], 2 * self._width + 8)
        return self._rows(broken) if len(broken) else None

    def _rows(self, indices: Array) -> Array:
        """`sum - threshold >= 1` for true points, and `threshold - sum >= 0` for false ones."""
        labels = self._samples.labels[indices, None].astype(np.int64)
        signs = 2 * labels - 1
        points = self._samples.coordinates(indices) * signs
        rows = np.hstack((0 * signs, points, -points, -signs, signs, -labels))
        self._indices.update(zip(map(tuple, rows.tolist()), indices.tolist(), strict=True))
        return rows
