"""Fitting the pivot to its duty on the sample rows, by a linear program that grows as needed."""

from __future__ import annotations

import numpy as np

from ..kernels.compiling import Record, helper, widened
from ..kernels.fitting import HEAVIEST_COST, SCALES, TOLERANCE, UNIT
from ..kernels.lanes import above, add_where, largest, long_sums, ones
from ..kernels.simplex import is_blocking, is_row, pivot, wrong_sign
from .divisors import add_column, bit_of
from .sampling import USEFUL
from .state import HEAVIEST_SUM, add_edge

_PRICED_WORDS = 2  # from the first that has a violated row


@helper
def solve_rows(state: Record, lp: Record, most_columns: int) -> bool:
    """Add violated rows until none is left, and columns when the rows cannot be met."""
    row, side = widened(0), 0.0
    for _ in range(40 + 6 * most_columns):
        entering, bound = wrong_sign(lp), 0.0
        if entering < 0:
            if lp.total > HEAVIEST_COST:
                return False
            _scale_weights(state, lp, UNIT * 1.0)
            row = _violated_row(state, lp, row >> 6)
            if row < 0:
                return True
            bound = 1.0 * (state.duty[1, row >> 6] >> (row & 63) & 1)
            lp.row[0] = side = 2 * bound - 1
            for column in range(1, lp.size):
                lp.row[column] = side * bit_of(state, state.columns[column], row)
        state.work += 100 + 15 * lp.size
        if pivot(lp, entering, bound):
            if entering < 0:
                state.basis_row[lp.leaving], state.basis_side[lp.leaving] = row, side
        elif lp.size == most_columns or not add_column(state, lp, row, side):
            state.useful[row] = USEFUL
            for place in range(lp.size):
                if is_blocking(lp, place):
                    state.useful[state.basis_row[place]] = USEFUL
            return False
    return False


@helper
def keep_basis(state: Record, lp: Record) -> None:
    """Mark the rows that decided the weights, so that they stay in the sample."""
    for place in range(lp.size):
        if is_row(lp, place):
            state.useful[state.basis_row[place]] = USEFUL


@helper
def _scale_weights(state: Record, lp: Record, scale: float) -> None:
    state.term_count = 0
    for column in range(1, lp.size):
        share = widened(np.rint(scale * lp.weights[column]))
        state.terms[state.term_count] = state.image[state.columns[column]]
        state.shares[state.term_count] = share
        state.term_count += share != 0


@helper
def _sums(state: Record, word: int, start: int) -> Record:
    sums = long_sums(start)
    for term in range(state.term_count):
        sums = add_where(sums, state.values[state.terms[term], word], state.shares[term])
    state.work += 4 + 2 * state.term_count
    return sums


@helper
def _violated_row(state: Record, lp: Record, word: int) -> int:
    """The worst row of the next few words that have a bad one, or -1."""
    offset = widened(np.rint(UNIT * lp.weights[0]))
    row, worst, left = -1, TOLERANCE, _PRICED_WORDS
    for _ in range(state.words):
        word = word + 1 if word + 1 < state.words else 0
        sums = _sums(state, word, offset)
        high = state.duty[0, word] & above(sums, worst)
        if high:
            worst = largest(sums, high, 1)
            high &= above(sums, worst - 1)
            row = 64 * word + ones((high & -high) - 1)
        low = state.duty[1, word] & ~above(sums, UNIT - worst - 1)
        if low:
            worst = UNIT + largest(sums, low, -1)
            low &= ~above(sums, UNIT - worst)
            row = 64 * word + ones((low & -low) - 1)
        left -= row >= 0
        if not left:
            break
    return row


@helper
def round_weights(state: Record, lp: Record) -> bool:
    """Give the pivot's copy whole weights within the limits that do its duty, if that is easy."""
    for scale in SCALES:
        _scale_weights(state, lp, scale * 1.0)
        heaviest = total = 0
        for term in range(state.term_count):
            heaviest = max(heaviest, abs(state.shares[term]))
            total += abs(state.shares[term])
        if heaviest > state.max_weight or state.term_count > state.max_fan_in:
            return False
        if 2 * total + 2 > HEAVIEST_SUM:
            return False
        resting, firing = -total - 1, total + 1
        for word in range(state.words):
            sums = _sums(state, word, 0)
            if state.duty[0, word] & above(sums, resting):
                resting = largest(sums, state.duty[0, word], 1)
            if state.duty[1, word] & ~above(sums, firing - 1):
                firing = -largest(sums, state.duty[1, word], -1)
            if firing <= resting:
                break
        if firing > resting:
            after = widened(state.image[state.pivot])
            state.size[after], state.threshold[after] = 0, max(resting, min(firing - 1, 0))
            for term in range(state.term_count):
                add_edge(state, after, widened(state.terms[term]), state.shares[term])
            return bool(abs(state.threshold[after]) <= state.max_weight)
    return False
