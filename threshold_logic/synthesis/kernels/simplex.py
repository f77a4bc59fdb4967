"""A small simplex method for the lightest weights that satisfy rows given one at a time.

It solves the dual of: minimise sum(cost * |w|) subject to row . w >= bound for each row. So the
basis has one variable per weight however many rows there are, and the weights are its prices.
Each weight has a slack between -cost and cost, basic while that weight is 0.
"""

from __future__ import annotations

from .compiling import Record, helper, record
from .windows import MOST_COLUMNS

_SIZE = MOST_COLUMNS + 1
_TINY = 1e-7
_ENDLESS = 1e30
_ROW = -1

# `inverse[j]` is column j of the basis's inverse. `holder[i]` is the weight whose slack is basic
# in place i, or _ROW. `sign[j]` is the sign that weight j may take, 0 while its slack is basic.
SIMPLEX = record(
    "size",
    total="f8",
    inverse=("f8", (_SIZE, _SIZE)),
    cost=("f8", _SIZE),
    weights=("f8", _SIZE),
    value=("f8", _SIZE),
    row=("f8", _SIZE),
    direction=("f8", _SIZE),
    holder=("i8", _SIZE),
    sign=("i8", _SIZE),
    whole=("i8", _SIZE),
)


@helper
def reset(lp: Record) -> None:
    """Start with all weights 0; `size` and `cost` are set."""
    lp.total = 0.0
    for j in range(lp.size):
        lp.weights[j] = lp.value[j] = 0.0
        lp.holder[j], lp.sign[j] = j, 0
        column = lp.inverse[j]
        for i in range(lp.size):
            column[i] = 0.0
        column[j] = 1.0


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
    for i in range(size):
        direction[i] = 0.0
    for j in range(size):
        entry = lp.row[j] if entering == _ROW else 1.0 * lp.sign[j] * (j == entering)
        if entry:
            gain -= entry * lp.weights[j]
            column = lp.inverse[j]
            for i in range(size):
                direction[i] += entry * column[i]
    leaving, step = -1, _ENDLESS if entering == _ROW else 2 * lp.cost[entering]
    for i in range(size):
        rate, holder = direction[i], lp.holder[i]
        if rate > _TINY or (rate < -_TINY and holder != _ROW):
            room = 0.0 if holder == _ROW else lp.cost[holder]
            room += lp.value[i] if rate > 0 else -lp.value[i]
            if room < step * abs(rate):
                leaving, step = i, max(room, 0.0) / abs(rate)
    if step == _ENDLESS:
        return False
    lp.total += step * gain
    for i in range(size):
        lp.value[i] -= step * direction[i]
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
    lp.holder[leaving] = entering
    for j in range(size):
        column = lp.inverse[j]
        share = column[leaving] / rate
        if abs(share) > 1e-12:
            for i in range(size):
                column[i] -= share * direction[i]
            lp.weights[j] += gain * share
        column[leaving] = side * share
