"""Choosing the signals that the pivot's linear program may use, from anywhere in the network."""

from __future__ import annotations

import numpy as np

from ..kernels.compiling import Record, helper, widened
from ..kernels.lanes import above, add_where, ones, short_sums
from ..kernels.simplex import add_weight, is_blocking, is_row, reset
from .state import MOST_FAN_IN, NEVER, chance

_TAKEN = -1e9  # the score of a signal that is a column already, or cannot be one
_SHAKEN_COLUMNS = 4
_FAR_MERIT = 0.3  # what a signal needs that no wire links to a column


@helper
def first_columns(state: Record, lp: Record) -> None:
    """Start with the threshold, the pivot's fan-ins, and those of the gate that it must drop."""
    latest = state.required[state.pivot]
    for node in range(state.nodes):
        is_signal = (state.size[node] > 1) | (node < state.sources)
        usable = is_signal & (state.position[node] > 0) & (state.is_downstream[node] == 0)
        state.score[node] = 0.0 if usable & (state.level[node] < latest) else _TAKEN
    state.score[state.banned] = _TAKEN
    state.columns[0], lp.cost[0], lp.size, state.is_scored = 0, 0.001, 1, 0
    for node in (state.pivot, state.banned):
        for edge in range(state.size[node]):
            fanin = widened(state.fanins[node, edge])
            if state.score[fanin] >= 0 and lp.size <= MOST_FAN_IN:
                lp.cost[lp.size] = _take(state, fanin, lp.size)
                lp.size += 1
    # With no wire to drop, the present fan-ins would do, and nothing would change.
    for _ in range(0 if state.banned else _SHAKEN_COLUMNS):
        _score(state, lp)
        best = 0
        for node in range(state.nodes):
            best = node if state.score[node] > state.score[best] else best
        if state.score[best] > 0:
            lp.cost[lp.size] = _take(state, best, lp.size)
            lp.size += 1
        state.work += 2 * state.nodes
    reset(lp)


@helper
def add_column(state: Record, lp: Record, row: int, side: float) -> bool:
    """When a row cannot be met, bring in the best signal that tells it from the rows in its way."""
    _score(state, lp)
    count = 0
    for place in range(lp.size):
        state.stack[count] = place
        count += is_blocking(lp, place)
    best, most = 0, 0.0
    for node in range(state.nodes):
        if state.score[node] > most:
            effect = side * bit_of(state, node, row)
            for index in range(count):
                place = state.stack[index]
                effect -= lp.direction[place] * _factor(state, node, place)
            state.work += 4 * count
            if abs(effect) > 1e-6:
                best, most = node, state.score[node]
    state.work += state.nodes
    if best:
        for place in range(lp.size):
            lp.row[place] = _factor(state, best, place) if is_row(lp, place) else 0.0
        add_weight(lp, _take(state, best, lp.size))
    return best > 0


@helper
def bit_of(state: Record, node: int, row: int) -> int:
    """A signal's value on a sample row, after the move."""
    bit: int = state.values[state.image[node], row >> 6] >> (row & 63) & 1
    return bit


@helper
def _factor(state: Record, node: int, place: int) -> float:
    factor: float = state.basis_side[place] * bit_of(state, node, state.basis_row[place])
    return factor


@helper
def _take(state: Record, node: int, column: int) -> float:
    """Return the column's cost. Gates with few readers cost more, so that they lose them and go."""
    state.columns[column], state.score[node] = node, _TAKEN
    cost: float = 1 + 0.5 * state.level[node] / state.required[state.pivot]
    if node >= state.sources and state.deadline[node] == NEVER:
        cost += 1 / state.reader_count[node]
    return cost * (1 + chance(state))


@helper
def _score(state: Record, lp: Record) -> None:
    if not state.is_scored:
        state.is_scored = 1
        _score_by_wiring(state, lp)
        _find_hard_rows(state)
        _score_by_values(state)


@helper
def _score_by_wiring(state: Record, lp: Record) -> None:
    """Favour what the columns read, and the gates that read little else."""
    for column in range(lp.size):
        node = state.columns[column] if column else state.banned
        for edge in range(state.size[node]):
            state.score[state.fanins[node, edge]] += 0.1
        first = state.first_reader[node]
        for edge in range(first, first + state.reader_count[node]):
            reader = state.readers[edge]
            state.score[reader] += 0.5 / state.size[reader]
        state.work += 3 * (state.size[node] + state.reader_count[node])


@helper
def _find_hard_rows(state: Record) -> None:
    """The rows that turn on the banned wire, or else on a wire of middling weight."""
    pivot, low, high = state.pivot, 0, 0
    for edge in range(state.size[pivot]):
        if state.fanins[pivot, edge] == state.banned:
            low, high = min(state.weights[pivot, edge], 0), max(state.weights[pivot, edge], 0)
    if low == high:
        high = abs(state.weights[pivot, state.size[pivot] // 2])
        low = -high
    for word in range(state.words):
        sums = short_sums(0)
        for edge in range(state.size[pivot]):
            fanin = state.fanins[pivot, edge]
            weight = state.weights[pivot, edge] * (fanin != state.banned)
            sums = add_where(sums, state.values[state.image[fanin], word], weight)
        state.hard[0, word] = state.duty[0, word] & above(sums, state.threshold[pivot] - high)
        state.hard[1, word] = state.duty[1, word] & ~above(sums, state.threshold[pivot] - low)


@helper
def _score_by_values(state: Record) -> None:
    """Favour the signals that tell the hard rows where it must fire from the others."""
    resting = firing = 1
    for word in range(state.words):
        resting += ones(state.hard[0, word])
        firing += ones(state.hard[1, word])
    for node in range(state.nodes):
        if state.score[node] >= 0:
            values, at_rest, at_fire = state.values[state.image[node]], 0, 0
            for word in range(state.words):
                at_rest += ones(values[word] & state.hard[0, word])
                at_fire += ones(values[word] & state.hard[1, word])
            a, b = (at_rest + 0.5) / resting, (at_fire + 0.5) / firing
            merit = (a - b) * (a - b) / ((a + b) * (2 - a - b))
            if state.score[node] > 0 or merit >= _FAR_MERIT:
                state.score[node] += np.sqrt(merit) + 0.2 * chance(state)
            state.work += 20 + state.words // 2
