"""A small simplex method for the lightest weights that satisfy rows given one at a time.

It solves the dual of: minimise sum(cost * |w|) subject to row . w >= bound for each row. So the
basis has one variable per weight however many rows there are, and the weights are its prices.
Each weight has a slack between -cost and cost, basic while that weight is 0.
"""

from __future__ import annotations

import numpy as np

from .compiling import Record, helper, record
from .lanes import BLOCK, add_multiple
from .windows import MOST_COLUMNS

SIZE = MOST_COLUMNS + 1
_TINY = 1e-7
_ENDLESS = 1e30
_ROW = -1

# `inverse[j]` is column j of the basis's inverse. `holder[i]` is the weight whose slack is basic
# in place i, or _ROW. `sign[j]` is the sign that weight j may take, 0 while its slack is basic.
SIMPLEX = record(
    "size leaving",
    total="f8",
    inverse=("f8", (SIZE, SIZE)),
    cost=("f8", SIZE),
    weights=("f8", SIZE),
    value=("f8", SIZE),
    row=("f8", SIZE),
    direction=("f8", SIZE),
    holder=("i8", SIZE),
    sign=("i8", SIZE),
    whole=("i8", SIZE),
)


@helper
def reset(lp: Record) -> None:
    """Start with all weights 0; `size` and `cost` are set."""
    lp.total = 0.0
    for j in range(lp.size):
        lp.weights[j] = lp.value[j] = 0.0
        lp.holder[j], lp.sign[j] = j, 0
        column = lp.inverse[j]
        for i in range(SIZE):
            column[i] = 0.0
        column[j] = 1.0


@helper
def is_row(lp: Record, place: int) -> bool:
    """Whether a place of the basis holds a row. The last row to enter is at `leaving`."""
    return bool(lp.holder[place] == _ROW)


@helper
def is_blocking(lp: Record, place: int) -> bool:
    """After a pivot has failed, whether a place holds one of the rows that rule out the new one."""
    return is_row(lp, place) and bool(abs(lp.direction[place]) > _TINY)


@helper
def add_weight(lp: Record, cost: float) -> None:
    """Add a weight whose factor in the row at each place of the basis is in `lp.row`.

    Its cost is raised as far as it takes to go on from the present basis.
    """
    new, value = lp.size, 0.0
    for j in range(new):
        column, entry = lp.inverse[j], 0.0
        for i in range(new):
            entry -= lp.row[i] * column[i]
        column[new], lp.inverse[new, j] = entry, 0.0
        value -= lp.row[j] * lp.value[j]
    for i in range(new, SIZE):
        lp.inverse[new, i] = 0.0
    lp.inverse[new, new], lp.value[new], lp.cost[new] = 1.0, value, max(cost, abs(value))
    lp.weights[new], lp.holder[new], lp.sign[new] = 0.0, new, 0
    lp.size += 1


@helper
def wrong_sign(lp: Record) -> int:
    """The weight that is furthest on the wrong side of 0, or -1."""
    worst, most = -1, _TINY
    for j in range(lp.size):
        if -lp.sign[j] * lp.weights[j] > most:
            worst, most = j, -lp.sign[j] * lp.weights[j]
    return worst


@helper
def pivot(lp: Record, entering: int, bound: float) -> bool:
    """Bring in a weight's slack or, if `entering` is -1, `lp.row`; False if no weights exist."""
    size, direction = lp.size, lp.direction
    gain = bound
    for i in range(0, size, BLOCK):
        for k in range(BLOCK):
            direction[i + k] = 0.0
    for j in range(size):
        entry = lp.row[j] if entering == _ROW else 1.0 * lp.sign[j] * (j == entering)
        if entry:
            gain -= entry * lp.weights[j]
            add_multiple(direction, lp.inverse[j], entry, size)
    leaving, step = -1, _ENDLESS if entering == _ROW else 2 * lp.cost[entering]
    for i in range(size):  # without branches, which the processor could not foresee
        rate, cost = direction[i], lp.cost[max(lp.holder[i], 0)] * (lp.holder[i] != _ROW)
        limits = (rate > _TINY) | (rate < -_TINY) & (lp.holder[i] != _ROW)
        room = max(cost + np.copysign(1.0, rate) * lp.value[i], 0.0)
        ratio = (room + 2 * _ENDLESS * (not limits)) / (abs(rate) * limits + (not limits))
        leaving, step = i if ratio < step else leaving, min(ratio, step)
    if step == _ENDLESS:
        return False
    lp.total, lp.leaving = lp.total + step * gain, leaving
    add_multiple(lp.value, direction, -step, size)
    if leaving < 0:
        lp.sign[entering] *= -1
    else:
        _exchange(lp, entering, leaving, step, gain)
    return True


@helper
def _exchange(lp: Record, entering: int, leaving: int, step: float, gain: float) -> None:
    size, direction = lp.size, lp.direction
    rate, side = direction[leaving], 1
    lp.value[leaving] = step
    if entering != _ROW:
        side, lp.sign[entering] = lp.sign[entering], 0
        lp.value[leaving] = side * (step - lp.cost[entering])
    if lp.holder[leaving] != _ROW:
        lp.sign[lp.holder[leaving]] = 1 if rate > 0 else -1
    lp.holder[leaving], per_rate = entering, 1 / rate
    for j in range(size):
        column = lp.inverse[j]
        share = column[leaving] * per_rate
        if abs(share) > 1e-12:
            add_multiple(column, direction, -share, size)
            lp.weights[j] += gain * share
        column[leaving] = side * share
