"""Labelled whole-number points in bulk: exact sums over all of them, and rounded weights."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from operator import mul, sub
from typing import Any

import numpy as np

from threshold_logic.core import Gate

from .points import Grid, unscaled
from .simplex import Array, able_to_hold, integer_array, magnitude
from .witness import Point, Witness


class Samples(ABC):
    """Points with both labels among them, in units of `1 / scale`."""

    width: int
    labels: Array
    scale = 1

    @abstractmethod
    def sums(self, weights: Sequence[int]) -> Array:
        """The exact weighted sum at every point."""

    @abstractmethod
    def coordinates(self, indices: Array) -> Array:
        """Some of the points, a row each."""

    def gap(self, weights: Sequence[int]) -> range:
        """The whole thresholds with which these weights give every label."""
        sums = self.sums(weights)
        return range(int(sums[~self.labels].max()), int(sums[self.labels].min()))

    def coarsest(self, direction: Sequence[int]) -> list[int]:
        """Small whole weights that separate, near a direction that does."""
        true, false = np.flatnonzero(self.labels), np.flatnonzero(~self.labels)

        def hardest(weights: Sequence[int]) -> Any:
            sums = self.sums(weights)
            pair = np.array([true[sums[true].argmin()], false[sums[false].argmax()]])
            return self.coordinates(pair).tolist()

        return first_rounding(direction, hardest)[0]

    def checked(self, gate: Gate) -> Gate:
        """Return a gate with whole weights once it is seen to give every label."""
        gap = self.gap([int(weight) for weight in gate.weights])
        if not gap.start <= gate.threshold * self.scale < gap.stop:
            raise AssertionError("a gate missed a label; this is a bug in threshold_logic")
        return gate

    def witness(self, multipliers: Mapping[int, int]) -> Witness:
        """The witness that counts the point at each index so many times."""
        divisor = math.gcd(*multipliers.values())
        true = sorted(index for index in multipliers if self.labels[index])
        false = sorted(index for index in multipliers if not self.labels[index])
        return Witness(
            self._points(true),
            self._points(false),
            tuple(multipliers[index] // divisor for index in true),
            tuple(multipliers[index] // divisor for index in false),
        )

    def _points(self, indices: list[int]) -> tuple[Point, ...]:
        rows = self.coordinates(np.array(indices, np.int64)).tolist()
        return tuple(unscaled(row, self.scale) for row in rows)


class TableSamples(Samples):
    """The specified rows of a truth table."""

    def __init__(self, width: int, ones: int, zeros: int) -> None:
        self.width, self.labels = width, mask_bits(ones, width)
        self._rows: Array | None = None
        if (ones | zeros).bit_count() < 1 << width:
            self._rows = np.flatnonzero(mask_bits(ones | zeros, width))
            self.labels = self.labels[self._rows]

    def sums(self, weights: Sequence[int]) -> Array:
        if self._rows is None:
            return row_sums(weights)
        low = self.width // 2  # two short tables, so that a few rows of a long one cost little
        largest = sum(map(abs, weights))
        heads = able_to_hold(row_sums(weights[: self.width - low]), largest)
        tails = row_sums(weights[self.width - low :])
        sums: Array = heads[self._rows >> low] + tails[self._rows & (1 << low) - 1]
        return sums

    def coordinates(self, indices: Array) -> Array:
        rows = indices if self._rows is None else self._rows[indices]
        return rows[:, None] >> np.arange(self.width - 1, -1, -1) & 1


class PointSamples(Samples):
    """Real points, with their denominators cleared."""

    def __init__(self, data: Grid) -> None:
        self.width, self.labels = len(data.inputs), np.array(data.labels, bool)
        self.scale, self.matrix = data.scale, integer_array(data.rows)
        self._largest = max(magnitude(self.matrix), 1)

    def sums(self, weights: Sequence[int]) -> Array:
        largest = self._largest * max(sum(map(abs, weights)), 1)
        vector = able_to_hold(np.array(weights, object), largest)
        sums: Array = able_to_hold(self.matrix, largest).dot(vector)
        return sums

    def coordinates(self, indices: Array) -> Array:
        rows: Array = self.matrix[indices]
        return rows


def mask_bits(mask: int, width: int) -> Array:
    """A table's column as an array of bools."""
    octets = np.frombuffer(mask.to_bytes(max(1, 1 << width >> 3), "little"), np.uint8)
    return np.unpackbits(octets, count=1 << width, bitorder="little").view(bool)


def row_sums(weights: Sequence[int]) -> Array:
    """The weighted sum on each row of a truth table."""
    sums = able_to_hold(np.zeros(1 << len(weights), np.int64), sum(map(abs, weights)))
    filled = 1
    for weight in reversed(weights):
        np.add(sums[:filled], weight, out=sums[filled : 2 * filled])
        filled *= 2
    return sums


def first_rounding(
    direction: Sequence[int], hardest: Callable[[Sequence[int]], Sequence[Sequence[int]]]
) -> tuple[list[int], int]:
    """The coarsest rounding of a separating direction that still separates, and its threshold.

    Given weights, `hardest` finds the true point of least sum and the false one of greatest.
    """
    # Pairs of points that earlier trials got wrong rule out most later ones quickly.
    gaps: list[list[int]] = []
    for weights in _roundings(direction):
        if all(sum(map(mul, weights, gap)) > 0 for gap in reversed(gaps)):
            true, false = hardest(weights)
            if (threshold := sum(map(mul, weights, false))) < sum(map(mul, weights, true)):
                return weights, threshold
            gaps.append(list(map(sub, true, false)))
    raise AssertionError("a direction did not separate; this is a bug in threshold_logic")


def _roundings(direction: Sequence[int]) -> Iterator[list[int]]:
    """Ever larger whole vectors near a direction, and last the direction itself."""
    divisor = math.gcd(*direction) or 1
    exact = [value // divisor for value in direction]
    largest, size = max(map(abs, exact), default=0), 1
    while size < largest:
        yield [(2 * value * size + largest) // (2 * largest) for value in exact]
        size = size + 1 + size // 8 << size.bit_length() // 16
    yield exact


def nearest_zero(thresholds: range) -> int:
    """The threshold of least size."""
    return min(max(thresholds.start, 0), thresholds.stop - 1)
