"""A quick guess at separating points, from floating point, proved or thrown away."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from .margin import wide_margin
from .overlap import Overlap, surely_overlap, witness_of
from .samples import PointSamples
from .simplex import Array, able_to_hold, magnitude
from .witness import Witness

_BITS = 60
_MOST_TURNS = 3


class Guess(NamedTuple):
    """An answer that was proved, if any, and the points that it leaned on."""

    answer: Witness | Overlap | list[int] | None
    support: Array


def guess(samples: PointSamples) -> Guess:
    """Find a wide margin in floating point, then prove the plane or the witness right."""
    columns = samples.estimates.columns
    signs = -columns[-1]
    points = columns[:-1] * signs
    points -= points[:, :1].copy()  # which leaves a constant coordinate at exactly zero
    points -= points.mean(axis=1, keepdims=True)
    spreads = np.abs(points).max(axis=1, keepdims=True)
    spreads[spreads < 2.0**-900] = np.inf
    plane, support = wide_margin(np.vstack((points / spreads * signs, -signs)))
    direction = None if plane is None else _whole(plane[:-1] / spreads[:, 0]).tolist()
    if answer := _checked(samples, direction, support):
        return Guess(answer, support)
    # Few points are mostly enough for a witness, and the closer look is slow.
    count, few = len(signs), 4 * samples.width + 20
    if plane is None and count > 2 * few:
        some = np.union1d(support, np.arange(few) * count // few)
        if (closer := _look_closer(samples, some)).answer:
            return closer
    return _look_closer(samples, np.arange(count))


def _look_closer(samples: PointSamples, indices: Array) -> Guess:
    """Guess from points that are moved and magnified exactly, and only then rounded."""
    signs = np.where(samples.labels[indices], 1.0, -1.0)
    matrix, turns = samples.coordinates(indices), list[Array]()
    while True:
        points, spreads = _standardised(matrix)
        plane, support = wide_margin(np.vstack((points.T * signs, -signs)))
        direction = None
        if plane is not None:
            weights = _unscaled(plane[None, :-1], spreads)[:, 0]
            for turn in reversed(turns):
                weights = turn.dot(weights)
            direction = weights.tolist()
        answer = _checked(samples, direction, indices[support])
        if answer or len(turns) == _MOST_TURNS:
            return Guess(answer, indices[support])
        # The points may be nearly flat, as when features add up to one. Turning them exactly onto
        # their principal axes makes the thin direction a coordinate, which is then magnified.
        axes = np.linalg.svd(points - points.mean(axis=0), full_matrices=False).Vh
        turns.append(_unscaled(axes, spreads))
        matrix = np.array([row.dot(turns[-1]) for row in matrix.astype(object)])


def _checked(
    samples: PointSamples, direction: list[int] | None, support: Array
) -> Witness | Overlap | list[int] | None:
    """Small weights near the direction if it separates, or else a witness from the support."""
    if direction is not None and samples.separates(direction):
        return samples.coarsest(direction)
    if surely_overlap(samples.estimates, support):
        return Overlap(samples, support)
    return witness_of(samples, support)


def _standardised(matrix: Array) -> tuple[Array, list[int]]:
    """Each coordinate moved and scaled into [-1, 1] exactly, and only then rounded."""
    matrix = able_to_hold(matrix, 4 * magnitude(matrix))
    lows, highs = matrix.min(axis=0), matrix.max(axis=0)
    spreads = highs - lows
    points = (2 * matrix - (lows + highs)) / np.maximum(spreads, 1)
    return points.astype(float), spreads.tolist()


def _unscaled(directions: Array, spreads: list[int]) -> Array:
    """Rows of weights on the standardised coordinates, as whole columns on the original ones."""
    unit = max(spreads) << _BITS
    factors = np.array([unit // spread if spread else 0 for spread in spreads], object)
    columns: Array = _whole(directions).T * factors[:, None]
    return columns


def _whole(values: Array) -> Array:
    """Whole numbers in the proportions of some floats."""
    wholes: Array = np.ldexp(values, _BITS - np.frexp(np.abs(values).max())[1]).astype(np.int64)
    return wholes
