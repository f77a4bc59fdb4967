"""Separating the ones of a truth table from its zeros."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache, partial

import numpy as np

from threshold_logic.core import Gate

from .branching import integer_minima
from .clock import UNLIMITED, Clock
from .ordered import Solution, ranked_program, ranked_rows, signed_gate, solution_at
from .result import Answer
from .samples import TableSamples, first_rounding, mask_bits, nearest_zero
from .screening import Clash, Ranked, directions, ranked
from .simplex import Array, Corner, able_to_hold, most_broken
from .unordered import Unordered
from .witness import Witness

MAX_SEPARATED_INPUTS = 24

_ALWAYS_QUICK_INPUTS = 6
_MOST_ROWS_AT_ONCE = 400


def separate_table(width: int, ones: int, zeros: int, clock: Clock) -> Answer:
    """Decide a function given as masks, with bit r for row r. Other rows are don't-cares."""
    if not ones or not zeros:
        return Answer(Gate([0] * width, -bool(ones)), least=True)
    signs = directions(width, ones, zeros)
    if isinstance(signs, Clash):
        return _refuted(signs, width, ones, zeros)
    if width <= _ALWAYS_QUICK_INPUTS:
        return _remembered(ones, zeros, tuple(signs))
    return _separate_unate(ones, zeros, signs, clock)


@lru_cache(maxsize=1 << 14)
def _remembered(ones: int, zeros: int, signs: tuple[int, ...]) -> Answer:
    return _separate_unate(ones, zeros, signs, UNLIMITED)


def _separate_unate(ones: int, zeros: int, signs: Sequence[int], clock: Clock) -> Answer:
    width = len(signs)
    if (ones | zeros).bit_count() == 1 << width:
        screened = ranked(width, ones, signs)
        if isinstance(screened, Clash):
            return _refuted(screened, width, ones, zeros)
        if (found := _ranked_minima(screened, width, clock)) is not None:
            gate = signed_gate(found[0], screened.ranking, width)
            return Answer(TableSamples(width, ones, zeros).checked(gate), least=found[1])
    samples = TableSamples(width, ones, zeros)
    search = Unordered(samples)
    answer = search.decide()
    if isinstance(answer, Witness):
        return Answer(witness=answer)
    weights, least = search.minimise(answer, clock)
    return Answer(samples.checked(Gate(weights, nearest_zero(samples.gap(weights)))), least=least)


def _ranked_minima(
    screened: Ranked, width: int, clock: Clock
) -> tuple[list[Solution], bool] | None:
    """Every least solution, or the best found in time; None if the function is not separable."""
    shifts = np.array([width - 1 - position for position in screened.ranking.positions])
    true, false = (np.flatnonzero(mask_bits(m, width))[:, None] >> shifts & 1 for m in screened[1:])
    rows = ranked_rows(true, false)
    program = ranked_program(screened.ranking.steps)
    if len(rows) <= _MOST_ROWS_AT_ONCE:
        program.add(rows)
    else:
        program.more = partial(_broken_rows, rows)
    root = Corner.start(program)
    if not root.solve_fully(program, UNLIMITED):
        return None
    direction, _ = solution_at(root.point[1:-1])
    found = integer_minima(program, root, clock, ties=True)
    if found.points:
        return [solution_at(point) for point in found.points], found.proved
    return [first_rounding(direction, partial(_hardest_rows, true, false))], False


def _hardest_rows(true: Array, false: Array, weights: Sequence[int]) -> list[list[int]]:
    vector = able_to_hold(np.array(weights, object), sum(weights))
    return [true[true.dot(vector).argmin()].tolist(), false[false.dot(vector).argmax()].tolist()]


def _broken_rows(rows: Array, point: list[int]) -> Array | None:
    vector = able_to_hold(np.array(point, object), sum(point) * len(point))
    broken = most_broken(rows.dot(vector), _MOST_ROWS_AT_ONCE // 4)
    return rows[broken] if len(broken) else None


def _refuted(clash: Clash, width: int, ones: int, zeros: int) -> Answer:
    (a, b), (c, d) = map(sorted, clash)
    if not ones >> a & ones >> b & zeros >> c & zeros >> d & 1:
        raise AssertionError("a witness has a wrong label; this is a bug in threshold_logic")
    shifts = range(width - 1, -1, -1)
    rows = tuple([tuple([row >> shift & 1 for shift in shifts]) for row in (a, b, c, d)])
    return Answer(witness=Witness(rows[:2], rows[2:], (1, 1), (1, 1)))
