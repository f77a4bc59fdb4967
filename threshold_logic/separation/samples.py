"""Labelled whole-number points in bulk: exact sums over all of them, and rounded weights."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from operator import mul, sub

import numpy as np

from threshold_logic.core import Gate

from .grid import Grid, unscaled
from .simplex import Array, able_to_hold, magnitude, most_broken
from .witness import Point, Witness


class Samples(ABC):
    """Points with both labels among them, in units of `1 / scale`."""

    width: int
    labels: Array
    scale = 1

    @abstractmethod
    def coordinates(self, indices: Array) -> Array:
        """Some of the points, a row each."""

    @abstractmethod
    def hardest(self, weights: Sequence[int]) -> list[list[int]]:
        """The true point of least weighted sum, and the false one of greatest."""

    @abstractmethod
    def broken(self, weights: Sequence[int], threshold: int, margin: int, count: int) -> Array:
        """The `count` points that are furthest on the wrong side. True ones need a margin."""

    def gap(self, weights: Sequence[int]) -> range:
        """The whole thresholds with which these weights give every label."""
        true, false = self.hardest(weights)
        return range(sum(map(mul, weights, false)), sum(map(mul, weights, true)))

    def coarsest(self, direction: Sequence[int]) -> list[int]:
        """Small whole weights that separate, near a direction that does."""
        return first_rounding(direction, self.hardest)[0]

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

    def hardest(self, weights: Sequence[int]) -> list[list[int]]:
        pair = _hardest_pair(self._sums(weights), self.labels)
        rows: list[list[int]] = self.coordinates(pair).tolist()
        return rows

    def gap(self, weights: Sequence[int]) -> range:
        sums = self._sums(weights)
        return range(int(sums[~self.labels].max()), int(sums[self.labels].min()))

    def broken(self, weights: Sequence[int], threshold: int, margin: int, count: int) -> Array:
        return most_broken(_slacks(self._sums(weights), self.labels, threshold, margin), count)

    def _sums(self, weights: Sequence[int]) -> Array:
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
    """Real points. Estimates rule most of them out, and exact sums choose among the rest."""

    def __init__(self, data: Grid) -> None:
        self.width, self.labels, self.scale = len(data.inputs), data.labels, data.scale
        self._data, self.estimates = data, data.estimates
        self._sides = np.flatnonzero(self.labels), np.flatnonzero(~self.labels)

    def coordinates(self, indices: Array) -> Array:
        return self._data.rows(indices)

    def hardest(self, weights: Sequence[int]) -> list[list[int]]:
        plane, _ = self.estimates.plane(weights, 0)
        slacks, reach = plane @ self.estimates.columns, 2 * self.estimates.error(plane)
        sides = [(side, slacks[side]) for side in self._sides]
        near = np.concatenate([side[each <= each.min() + reach] for side, each in sides])
        if len(near) > 2:
            near = near[_hardest_pair(self._sums(weights, near), self.labels[near])]
        rows: list[list[int]] = self.coordinates(near).tolist()
        return rows

    def separates(self, weights: Sequence[int]) -> bool:
        """Whether some threshold gives every label with these weights."""
        plane, _ = self.estimates.plane(weights, 0)
        slacks, reach = plane @ self.estimates.columns, 2 * self.estimates.error(plane)
        room = float(sum(slacks[side].min() for side in self._sides))
        return room > 0 if abs(room) > reach else bool(self.gap(weights))

    def broken(self, weights: Sequence[int], threshold: int, margin: int, count: int) -> Array:
        plane, divisor = self.estimates.plane(weights, threshold, margin)
        slacks, gap = plane @ self.estimates.columns, margin / divisor
        slacks[self._sides[0]] -= gap
        error = self.estimates.error(plane) + gap * 2.0**-50
        near = np.flatnonzero(slacks <= error)
        if len(near) > count:
            near = near[slacks[near] <= np.partition(slacks[near], count)[count] + 2 * error]
        exact = _slacks(self._sums(weights, near), self.labels[near], threshold, margin)
        broken: Array = near[most_broken(exact, count)]
        return broken

    def _sums(self, weights: Sequence[int], indices: Array) -> Array:
        vector = np.array(weights, object)
        used = vector.nonzero()[0]
        rows, vector = self._data.rows(indices, used), vector[used]
        if rows.dtype != object:
            vector = able_to_hold(vector, self.estimates.unit * sum(map(abs, weights)))
        sums: Array = rows.dot(vector)
        return sums


def _hardest_pair(sums: Array, labels: Array) -> Array:
    true, false = np.flatnonzero(labels), np.flatnonzero(~labels)
    return np.array([true[sums[true].argmin()], false[sums[false].argmax()]])


def _slacks(sums: Array, labels: Array, threshold: int, margin: int) -> Array:
    excess = able_to_hold(sums, magnitude(sums) + abs(threshold) + margin) - threshold
    return np.where(labels, excess - margin, -excess)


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
