"""A plane with a wide margin, in floating point, by the dual method of Goldfarb and Idnani.

It looks for the shortest vector whose product with each point is at least 1. Nothing here is
exact: the caller checks the plane, or the points that are said to rule one out.
"""

from __future__ import annotations

import numpy as np

from .simplex import Array, most_broken

_ENOUGH = 0.25  # of the widest margin; the rest would cost many steps, and shorten weights little
_DEPENDENT = 1e-11
_STEPS_PER_COORDINATE = 100  # rounding could make the method go round in circles


def wide_margin(columns: Array) -> tuple[Array | None, Array]:
    """A vector whose product with each column is positive, or None; and the columns that bind."""
    width, count = columns.shape
    face = _Face(width, min(width, count))
    steps = _STEPS_PER_COORDINATE * (width + 2)
    # Long floats are cut before they are compared, so that rounding does not choose among ties.
    while len(batch := most_broken(_cut(face.plane @ columns - _ENOUGH), 4 * width + 40)):
        points = columns.T[batch]
        while (products := _cut(points.dot(face.plane)))[worst := products.argmin()] < _ENOUGH:
            steps -= 1
            if steps < 0 or not face.admit(points[worst], batch[worst]):
                return None, np.union1d(face.members, batch[worst])
    return face.plane, face.members


def _cut(values: Array) -> Array:
    return (values + 2.0**20) - 2.0**20


class _Face:
    """Independent points whose product with the plane is 1, and their pseudo-inverse."""

    def __init__(self, width: int, room: int) -> None:
        self.plane = np.zeros(width)
        self._points, self._inverse = np.empty((2, room, width))
        self._prices, self._indices, self._size = np.empty(room), np.empty(room, np.int64), 0

    @property
    def members(self) -> Array:
        return self._indices[: self._size]

    def admit(self, point: Array, index: int) -> bool:
        """Move the plane until the point is on the face; False if the members forbid that."""
        price = 0.0
        while True:
            shares, rest = self._split(point)
            length = float(rest.dot(rest))
            is_free = length > _DEPENDENT**2 and self._size < len(self._points)
            full = (1 - float(point.dot(self.plane))) / length if is_free else np.inf
            leaving, partial = self._first_to_leave(shares)
            if not (step := min(full, partial)) < 1 / _DEPENDENT**4:
                return False
            if is_free:
                self.plane += step * rest
            self._prices[: self._size] -= step * shares
            price += step
            if full <= partial:
                self._add(point, index, price, shares, rest / length)
                return True
            self._remove(leaving)

    def _split(self, point: Array) -> tuple[Array, Array]:
        """The point as a combination of the members, and a part at right angles to them."""
        points, inverse = self._points[: self._size], self._inverse[: self._size]
        shares = inverse.dot(point)
        rest = point - shares.dot(points)
        # A second pass removes what the updates of the inverse have let in.
        again = inverse.dot(rest)
        return shares + again, rest - again.dot(points)

    def _first_to_leave(self, shares: Array) -> tuple[int, float]:
        """The member whose price falls to zero first, and after how long a step."""
        if not len(falling := (shares > _DEPENDENT).nonzero()[0]):
            return -1, np.inf
        steps = self._prices[falling] / shares[falling]
        first = steps.argmin()
        return falling[first], max(float(steps[first]), 0.0)

    def _add(self, point: Array, index: int, price: float, shares: Array, dual: Array) -> None:
        last = self._size
        self._inverse[:last] -= shares[:, None] * dual
        self._points[last], self._inverse[last] = point, dual
        self._prices[last], self._indices[last] = price, index
        self._size += 1

    def _remove(self, member: int) -> None:
        dual = self._inverse[member].copy()
        self._size = last = self._size - 1
        for array in self._points, self._inverse, self._prices, self._indices:
            array[member] = array[last]
        inverse = self._inverse[:last]
        inverse -= inverse.dot(dual)[:, None] * (dual / dual.dot(dual))
