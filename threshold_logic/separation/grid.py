"""Labelled points as whole numbers on a grid, and float estimates that say which of them matter."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from decimal import Context, Decimal
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from threshold_logic.core.exact import printed, whole_if_possible

from .simplex import Array, able_to_hold, magnitude
from .witness import Point

_UNROUNDED = Context(prec=40, Emin=-9999, Emax=9999, traps=[])
_UNDERFLOW = 2.0**-1000


class LabelledPoints(NamedTuple):
    """Points in exact numbers, each with the output that it should give.

    Attributes:
        inputs: The name of each coordinate.
        points: Tuples of `int` or `Fraction`.
        labels: 0 or 1 for each point.
    """

    inputs: tuple[str, ...]
    points: tuple[Point, ...]
    labels: tuple[int, ...]


class Grid:
    """Labelled points with their denominators cleared: each row is a point times `scale`.

    `values` are those rows, or else finite floats. Finding the decimal that a float prints as is
    slow, so it is done only for the rows that are asked for.
    """

    def __init__(
        self, inputs: tuple[str, ...], values: Array, labels: Array, scale: int = 1
    ) -> None:
        self.inputs, self.labels = inputs, labels
        self._decimals: _Decimals | None = None
        if values.dtype.kind != "f":
            largest = max(int(values.max(initial=0)), -int(values.min(initial=0)))
            self._values, self.scale = able_to_hold(values, largest), scale
        elif (places := _short_places(values)) is not None:
            self._values, self.scale = _shifted(values, places).astype(np.int64), 10**places
        else:
            self._decimals = _Decimals(values.dtype.type, _enough_places(values))
            self._values, self.scale = values, 10**self._decimals.places

    def rows(self, indices: Array | slice, columns: Array | slice = slice(None)) -> Array:
        """Some of the rows, exactly."""
        return self._whole(self._values[indices][:, columns])

    def _whole(self, values: Array) -> Array:
        if self._decimals is None:
            return values
        wholes = map(self._decimals.__getitem__, values.ravel().tolist())
        return np.fromiter(wholes, object, values.size).reshape(values.shape)

    def point(self, index: int) -> Point:
        """One point in exact numbers."""
        return unscaled(self.rows(slice(index, index + 1))[0].tolist(), self.scale)

    def deciding_coordinates(self) -> Iterator[tuple[int, int, range]]:
        """Each coordinate that separates by itself, its weight, and the thresholds that work."""
        columns = self._values.T.copy()  # floats are in the same order as their decimals
        true, false = columns.compress(self.labels, 1), columns.compress(~self.labels, 1)
        for weight, low, high in (1, false, true), (-1, true, false):
            ends = np.array([low.max(axis=1), high.min(axis=1)]).T
            for column in np.flatnonzero(ends[:, 0] < ends[:, 1]).tolist():
                yield column, weight, range(*sorted((weight * self._whole(ends[column])).tolist()))

    @cached_property
    def listed(self) -> LabelledPoints:
        """All the points in exact numbers."""
        points = tuple(unscaled(row, self.scale) for row in self.rows(slice(None)).tolist())
        return LabelledPoints(self.inputs, points, tuple(self.labels.astype(int).tolist()))

    @cached_property
    def estimates(self) -> Estimates:
        """The points in floating point."""
        return Estimates(self._values, self.labels, 1 if self._decimals is None else self.scale)

    def __eq__(self, other: object) -> bool:
        return self.listed == other.listed if isinstance(other, Grid) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.listed)


class Estimates:
    """A float for each number of a grid, with a bound on how far sums of them can be off.

    Attributes:
        columns: A column for each point: its row divided by `unit`, and then -1 for the threshold.
            A false point's column is negated. No entry is above 1 in size.
        errors: For each of a column's entries, what it can add to the error of a dot product, for
            each unit of its weight.
    """

    def __init__(self, values: Array, labels: Array, scale: int) -> None:
        count, width = values.shape
        self.columns = np.full((width + 1, count), -1.0)
        coordinates = self.columns[:-1]
        if values.dtype == object:
            self.unit = max(magnitude(values), 1)
            coordinates[:] = values.T / self.unit
        else:
            coordinates[:] = values.T
            shift = max(math.frexp(magnitude(coordinates))[1], 0)
            coordinates *= 2.0**-shift
            self.unit = scale << shift
        self.columns *= 2.0 * labels - 1
        # A float is within half a step of its decimal. Then come the roundings of the entry, the
        # weight, and each product and sum, in any order. All are counted at least twice over.
        kind = np.finfo(values.dtype if values.dtype.kind == "f" else float)
        relative = float(kind.eps) + (width + 8) * 2.0**-52
        absolute = float(kind.smallest_subnormal) + _UNDERFLOW
        self.errors: Array = np.abs(self.columns).max(axis=1, initial=0) * relative + absolute

    def plane(self, weights: Sequence[int], threshold: int, least: int = 1) -> tuple[Array, int]:
        """The weights and threshold for `columns`, and the sums' divisor: `least` or more."""
        unit = self.unit
        divisor = max(max(map(abs, weights), default=0) * unit, abs(threshold), least)
        # Dividing Python's integers rounds once, even where they are too long for a float.
        return np.array([*(w * unit / divisor for w in weights), threshold / divisor]), divisor

    def error(self, plane: Array) -> float:
        """More than any of `plane @ columns` is off by."""
        return float(self.errors.dot(np.abs(plane))) + _UNDERFLOW


class _Decimals(dict[float, int]):
    """For each float that is looked up, the decimal that it prints as, times `10**places`."""

    def __init__(self, kind: Any, places: int) -> None:
        self._kind, self.places = float if kind is np.float64 else kind, places

    def __missing__(self, value: float) -> int:
        decimal = Decimal(printed(self._kind(value)))
        whole = self[value] = int(decimal.scaleb(self.places, _UNROUNDED))
        return whole


def unscaled(row: Sequence[int], scale: int) -> Point:
    """Whole numbers divided by their scale."""
    return tuple(row if scale == 1 else [whole_if_possible(Fraction(x, scale)) for x in row])


def _short_places(values: Array) -> int | None:
    """The decimal places of floats that all have few digits, such as measurements.

    No two decimals within a type's precision round to one float. So one that rounds to a float
    is what that float prints as.
    """
    most = np.finfo(values.dtype).precision - len(str(magnitude(values)))
    pending = values.ravel()
    if most < 0 or len(_longer(pending[:: len(pending) // 61 + 1], most)):
        return None
    for places in range(most + 1):
        if not len(pending := _longer(pending, places)):
            return places
    return None


def _longer(values: Array, places: int) -> Array:
    """The floats that are not decimals of so many places."""
    longer: Array = values[(_shifted(values, places) / 10**places).astype(values.dtype) != values]
    return longer


def _shifted(values: Array, places: int) -> Array:
    wholes: Array = np.rint(np.multiply(values, 10**places, dtype=float))
    return wholes


def _enough_places(values: Array) -> int:
    """At least as many decimal places as any of the floats prints with, and 0 if all are whole."""
    sizes = np.abs(values[values != np.rint(values)])
    if not len(sizes):
        return 0
    longest = math.ceil((np.finfo(values.dtype).nmant + 1) * math.log10(2)) + 1
    return longest - 1 - Decimal(printed(sizes.min())).adjusted()
