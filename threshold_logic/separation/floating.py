"""A quick guess at separating many-dimensional points, from HiGHS, made exact or thrown away."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from .nullspace import dependence
from .samples import PointSamples
from .simplex import Array, able_to_hold, magnitude, most_broken
from .witness import Witness

_TOLERANCE = 1e-9
_BITS = 60
_MOST_TURNS = 3
_PIVOTS_BETWEEN_SIGNALS = 100  # Ctrl-C is seen only between calls into HiGHS


class Guess(NamedTuple):
    """An answer that held in exact arithmetic, if any, and the points that HiGHS leaned on."""

    answer: Witness | list[int] | None
    support: Array


def guess(samples: PointSamples) -> Guess:
    """Find the widest margin in floating point, then check the plane or the witness exactly."""
    signs = np.where(samples.labels, 1.0, -1.0)[:, None]
    matrix, turns = samples.matrix, list[Array]()
    while True:
        points, spreads = _standardised(matrix)
        plane, support = _widest_margin(np.hstack((points * signs, -signs, -np.ones_like(signs))))
        if plane[-1] > 0:
            direction = _unscaled(plane[None, :-2], spreads)[:, 0]
            for turn in reversed(turns):
                direction = turn.dot(direction)
            if samples.gap(direction.tolist()):
                return Guess(samples.coarsest(direction.tolist()), support)
        if (witness := _witness(samples, support)) or len(turns) == _MOST_TURNS:
            return Guess(witness, support)
        # The points may be nearly flat, as when features add up to one. Turning them exactly onto
        # their principal axes makes the thin direction a coordinate, which is then magnified.
        axes = np.linalg.svd(points - points.mean(axis=0), full_matrices=False).Vh
        turns.append(_unscaled(axes, spreads))
        matrix = np.array([row.dot(turns[-1]) for row in matrix.astype(object)])


def _standardised(matrix: Array) -> tuple[Array, list[int]]:
    """Each coordinate moved and scaled into [-1, 1] exactly, and only then rounded."""
    matrix = able_to_hold(matrix, 4 * magnitude(matrix))
    lows, highs = matrix.min(axis=0), matrix.max(axis=0)
    spreads = highs - lows
    points = (2 * matrix - (lows + highs)) / np.maximum(spreads, 1)
    return points.astype(float), spreads.tolist()


def _widest_margin(rows: Array) -> tuple[Array, Array]:
    """The weights, threshold and margin with `rows . these >= 0`, and the rows that bind."""
    import highspy

    width = rows.shape[1] - 2
    solver = highspy.Highs()
    options = {"output_flag": False, "presolve": "off", "solver": "simplex"}
    for name, value in (*options.items(), ("simplex_iteration_limit", _PIVOTS_BETWEEN_SIGNALS)):
        solver.setOptionValue(name, value)
    limits = np.array([1.0] * width + [width + 1.0] * 2)
    solver.addVars(len(limits), -limits, limits)
    solver.changeColCost(width + 1, -1.0)
    active, batch = np.empty(0, np.int64), 2 * width + 20
    fresh = np.unique(np.linspace(0, len(rows) - 1, batch).astype(np.int64))
    while len(fresh):
        _add_rows(solver, rows[fresh])
        active = np.concatenate((active, fresh))
        for _ in range(10 * len(limits)):  # a solver that stalls must not hang the search
            solver.run()
            if solver.getModelStatus() != highspy.HighsModelStatus.kIterationLimit:
                break
        solution = solver.getSolution()
        if not solution.value_valid or not solution.dual_valid:
            return np.zeros(len(limits)), active[:0]
        plane = np.array(solution.col_value)
        if plane[-1] < _TOLERANCE:
            break
        slacks = rows @ plane + _TOLERANCE
        slacks[active] = 0
        fresh = most_broken(slacks, batch)
    return plane, active[np.abs(solution.row_dual) > _TOLERANCE**1.5]


def _add_rows(solver: Any, rows: Array) -> None:
    count, width = rows.shape
    starts = np.arange(count, dtype=np.int32) * width
    columns = np.tile(np.arange(width, dtype=np.int32), count)
    lower, upper = np.zeros(count), np.full(count, np.inf)
    solver.addRows(count, lower, upper, rows.size, starts, columns, rows.ravel())


def _unscaled(directions: Array, spreads: list[int]) -> Array:
    """Rows of weights on the standardised coordinates, as whole columns on the original ones."""
    unit = max(spreads) << _BITS
    factors = np.array([unit // spread if spread else 0 for spread in spreads], object)
    columns: Array = np.ldexp(directions.T, _BITS).astype(np.int64) * factors[:, None]
    return columns


def _witness(samples: PointSamples, support: Array) -> Witness | None:
    signs = np.where(samples.labels[support], 1, -1)[:, None]
    multipliers = dependence(np.hstack((samples.coordinates(support) * signs, signs)).T)
    if multipliers is None or min(multipliers) < 0:
        return None
    pairs = zip(support.tolist(), multipliers, strict=True)
    return samples.witness({index: count for index, count in pairs if count})
