"""Finding integer weights with which the pivot of a window does its duty on every row."""

from __future__ import annotations

import numpy as np

from threshold_logic.core.jit import jit

from .compiling import Array, Record, helper
from .patterns import MUST_FIRE, MUST_REST, add_scaled, chunk_count, fill, simulate_next
from .simplex import pivot, reset, wrong_sign
from .wiring import CHUNK

UNIT = 2048  # rows are priced in fixed point
TOLERANCE = 48
HEAVIEST_COST = 1500  # of a solution worth following; it keeps fixed point within 32 bits
_FAR = 1 << 30
SCALES = (1, 2, 3, 4, 5, 6, 8, 12)


@jit
def fit_gate(windows: Array, programs: Array, values: Array) -> bool:
    """Fit the pivot, leaving the gate in the window's `size`, `fanins`, `weights`, `threshold`.

    For a `linear` request, the sum less the threshold must be the pivot's value itself.
    """
    window, lp = windows[0], programs[0]
    columns = window.column_count
    lp.size = columns + 1
    for column in range(columns):
        lp.cost[column] = window.cost[column]
    lp.cost[columns] = 0.001  # the threshold
    reset(lp)
    if not _solve(window, lp, values):
        return False
    for scale in SCALES:
        heaviest = _round_weights(window, lp, scale * 1.0)
        window.size = 0
        for column in range(columns):
            if lp.whole[column]:
                window.fanins[window.size] = window.node[window.columns[column]]
                window.weights[window.size] = lp.whole[column]
                window.size += 1
        if heaviest > window.max_weight or window.size > window.max_fan_in:
            break
        if _place_threshold(window, lp, values):
            return bool(abs(window.threshold) <= window.max_weight)
    return False


@helper
def _solve(window: Record, lp: Record, values: Array) -> bool:
    """Add violated rows until none is left, simulating more only when the known ones all hold."""
    chunk = clean = 0
    for _ in range(40 + 6 * lp.size):
        entering, bound = wrong_sign(lp), 0.0
        if entering < 0:
            if lp.total > HEAVIEST_COST:
                return False
            _round_weights(window, lp, UNIT * 1.0)
            row, clean = -1, 0
            while row < 0:
                if clean == window.simulated:
                    if clean == chunk_count(window):
                        return True
                    if not simulate_next(window, values):
                        return False
                    chunk = clean
                row = _worst_row(window, lp, values[chunk])
                if row < 0:
                    clean, chunk = clean + 1, (chunk + 1) % window.simulated
            bound = _load_row(window, lp, values[chunk], row)
        window.work += lp.size
        if not pivot(lp, entering, bound):
            return False
    return False


@helper
def _round_weights(window: Record, lp: Record, scale: float) -> int:
    heaviest = 0
    for column in range(lp.size):
        lp.whole[column] = np.int64(np.rint(scale * lp.weights[column]))
        heaviest = max(heaviest, abs(lp.whole[column]) * (column < window.column_count))
    return heaviest


@helper
def _weighted_sums(window: Record, lp: Record, chunk: Array, start: int) -> None:
    fill(window.sums, start)
    for column in range(window.column_count):
        if lp.whole[column]:
            add_scaled(window.sums, chunk[window.columns[column]], lp.whole[column])
            window.work += 1


@helper
def _worst_row(window: Record, lp: Record, chunk: Array) -> int:
    """The row that misses its bound by most, or -1. A row is to be >= 1 to fire, <= 0 to rest."""
    _weighted_sums(window, lp, chunk, lp.whole[window.column_count])
    sums, duty, worst = window.sums, chunk[0], np.int32(0)
    both_sides = np.int32(-window.linear)
    for row in range(CHUNK):
        miss = np.int32(UNIT - sums[row]) if duty[row] == MUST_FIRE else sums[row]
        miss = max(miss, np.int32(-miss & both_sides)) if duty[row] else np.int32(0)
        worst = max(worst, np.int32(miss << 8 | row))
    return (worst & 255) if worst >> 8 > TOLERANCE else -1  # type: ignore[return-value]


@helper
def _load_row(window: Record, lp: Record, chunk: Array, row: int) -> float:
    target = 1.0 * (chunk[0, row] == MUST_FIRE)
    side = 1.0 if window.sums[row] < target * UNIT else -1.0
    for column in range(window.column_count):
        lp.row[column] = side * chunk[window.columns[column], row]
    lp.row[window.column_count] = side
    return side * target  # type: ignore[no-any-return]


@helper
def _place_threshold(window: Record, lp: Record, values: Array) -> bool:
    """In exact arithmetic, find the threshold nearest 0 that parts the rows, if there is one."""
    if window.linear:
        window.threshold = -lp.whole[window.column_count]
        exact = True
        for column in range(lp.size):
            exact &= abs(lp.whole[column] - lp.weights[column]) < 1e-6
        return exact
    firing, resting, sums = np.int32(_FAR), np.int32(-_FAR), window.sums
    for chunk in range(window.simulated):
        _weighted_sums(window, lp, values[chunk], 0)
        duty = values[chunk, 0]
        for row in range(CHUNK):
            firing = min(firing, sums[row] if duty[row] == MUST_FIRE else np.int32(_FAR))
            resting = max(resting, sums[row] if duty[row] == MUST_REST else np.int32(-_FAR))
        if firing <= resting:
            return False
    window.threshold = max(resting, min(firing - 1, 0))
    return True
