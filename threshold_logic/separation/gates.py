"""The least weights and the noise margin of a given gate, at any width."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from math import floor, lcm
from operator import mul
from typing import NamedTuple

import numpy as np

from threshold_logic.core import Gate, InputTypeError, LimitError
from threshold_logic.core.exact import Number, whole_if_possible
from threshold_logic.core.text import shown
from threshold_logic.lowering.forms import PositiveForm, positive_form

from .branching import integer_minima
from .clock import UNLIMITED, Clock, CutShortError
from .knapsack import MAX_FRONTIER, best_subset, largest_sum
from .ordered import (
    Ranking,
    Solution,
    placed,
    ranked_program,
    ranked_rows,
    signed_gate,
    solution_at,
)
from .samples import first_rounding, row_sums
from .simplex import Array, Corner
from .tables import MAX_SEPARATED_INPUTS, separate_table

MAX_SEARCHED_INPUTS = 256

_MOST_TABULATED_INPUTS = MAX_SEPARATED_INPUTS
_QUICK_BITS = 50
_LAST_RESORT_SECONDS = 0.5


class NoiseMargin(NamedTuple):
    """How far a gate's sums stay from its threshold, on rows of zeros and ones.

    Attributes:
        off: The threshold minus the highest sum that does not fire; 0 at a tie. `None` if the
            gate always fires.
        on: The lowest sum that fires, minus the threshold. `None` if it never does.
        tolerance: With the threshold moved midway, every input may be off by anything less than
            this at once, and the output stays right. `None` for a constant.
    """

    off: Number | None
    on: Number | None
    tolerance: Number | None


def noise_margin(gate: Gate) -> NoiseMargin:
    """Measure, exactly, the room between a gate's sums and its threshold.

    Examples:
        >>> noise_margin(Gate((1, 1), 1.25))
        NoiseMargin(off=Fraction(1, 4), on=Fraction(3, 4), tolerance=Fraction(1, 4))

    Raises:
        LimitError: Over about 40 inputs have weights so precise that nearly all sums differ.
    """
    check_gate(gate, "noise_margin")
    scale = lcm(*{weight.denominator for weight in gate.weights})
    weights = sorted((abs(int(weight * scale)) for weight in gate.weights if weight), reverse=True)
    threshold = (gate.threshold - sum(weight for weight in gate.weights if weight < 0)) * scale
    total, highest_silent = sum(weights), floor(threshold)
    off = on = None
    try:
        if highest_silent >= 0:
            off = threshold - largest_sum(weights, min(highest_silent, total), UNLIMITED)
        if highest_silent < total:
            left_out = largest_sum(weights, min(total - highest_silent - 1, total), UNLIMITED)
            on = total - left_out - threshold
    except CutShortError:
        raise LimitError(
            f"the gate's {len(weights):,} weights make too many different sums to search: the "
            f"limit is {MAX_FRONTIER:,} for each half of the inputs. Round the weights."
        ) from None
    both = None if off is None or on is None else off + on
    return NoiseMargin(_ratio(off, scale), _ratio(on, scale), _ratio(both, 2 * total))


def _ratio(value: Number | None, divisor: int) -> Number | None:
    return None if value is None else whole_if_possible(Fraction(value, divisor))


def check_gate(gate: object, operation: str) -> None:
    """Refuse anything but a `Gate`."""
    if not isinstance(gate, Gate):
        raise InputTypeError(
            f"{operation} takes a Gate, not {shown(gate)}; "
            "separate(f).gate is the gate of a function"
        )


def minimised(gate: Gate, clock: Clock) -> tuple[Gate, bool]:
    """An integer gate with the same table, and whether its weights are proved least."""
    form, width = positive_form(gate), len(gate.weights)
    count = len(form.weights)
    if not count:
        return Gate([0] * width, form.bound - 1), True
    if form.weights[0] > 1 and count <= _MOST_TABULATED_INPUTS:
        return _by_table(form, width, clock)
    if form.weights[0] == 1:
        return _signed(form, (form.weights, form.bound - 1), width), True
    if count <= MAX_SEARCHED_INPUTS:
        with suppress(CutShortError):
            # Most of a float's digits only slow the search. A weight of 1 cannot be scaled down.
            if form.weights[0] >> _QUICK_BITS and form.weights[-1] > 1:
                form = positive_form(_signed(form, _rounded(form, clock), width))
            return _by_knapsack(form, width, clock)
    with suppress(CutShortError):
        return _signed(form, _rounded(form, Clock(_LAST_RESORT_SECONDS)), width), False
    return _signed(form, (form.weights, form.bound - 1), width), False


def _signed(form: PositiveForm, solution: Solution, width: int) -> Gate:
    ranking = Ranking(form.positions, form.inverted, [1] * len(form.weights))
    return signed_gate([solution], ranking, width)


def _by_table(form: PositiveForm, width: int, clock: Clock) -> tuple[Gate, bool]:
    pairs = list(zip(form.weights, form.inverted, strict=True))
    signed = [-weight if inverted else weight for weight, inverted in pairs]
    fires = _reaching(signed, form.bound + sum(weight for weight in signed if weight < 0))
    ones = int.from_bytes(np.packbits(fires, bitorder="little").tobytes(), "little")
    found = separate_table(len(signed), ones, ones ^ (1 << len(fires)) - 1, clock)
    assert found.gate is not None
    gate = Gate(placed(found.gate.weights, form.positions, width), found.gate.threshold)
    if found.least or sum(map(abs, gate.integer_form()[0])) <= sum(form.weights):
        return gate, found.least
    return _signed(form, (form.weights, form.bound - 1), width), False


def _reaching(weights: Sequence[int], bound: int) -> Array:
    """Whether each row's sum reaches the bound. Long numbers are added for half rows only."""
    middle = len(weights) // 2
    heads, tails = (row_sums(half).tolist() for half in (weights[:middle], weights[middle:]))
    ordered = sorted(tails)
    ranks = np.array([bisect_left(ordered, tail) for tail in tails])
    needed = np.array([bisect_left(ordered, bound - head) for head in heads])
    return (ranks >= needed[:, None]).ravel()


def _by_knapsack(form: PositiveForm, width: int, clock: Clock) -> tuple[Gate, bool]:
    """The ranked program, with each row that it needs found by a knapsack search."""
    steps = _steps(form, clock)
    while not steps[-1]:  # inputs that can be swapped with nothing do not matter
        steps.pop()
    count = len(steps)
    ranking = Ranking(form.positions[:count], form.inverted[:count], steps)
    weights, bound = form.weights[:count], form.bound
    program = ranked_program(steps, partial(_broken_rows, weights, bound, clock))
    root = Corner.start(program)
    found = integer_minima(program, root, clock, at_most=sum(weights), ties=True)
    if not found.points:
        raise CutShortError
    return signed_gate(map(solution_at, found.points), ranking, width), found.proved


def _steps(form: PositiveForm, clock: Clock) -> list[int]:
    """For each input, whether some row tells it from the next, or the last one from nothing."""
    steps, weights = [], form.weights
    for rank, (strong, weak) in enumerate(zip(weights, (*weights[1:], 0), strict=True)):
        others, room = weights[:rank] + weights[rank + 2 :], form.bound - weak - 1
        differs = strong > weak and room >= 0
        steps.append(int(differs and largest_sum(others, room, clock) + strong >= form.bound))
    return steps


def _hardest_rows(
    weights: Sequence[int], bound: int, trial: Sequence[int], clock: Clock
) -> tuple[list[int], list[int]]:
    """The true row with the least sum under the trial weights, and the false with the most."""
    left_out = best_subset(weights, trial, sum(weights) - bound, clock)
    return [1 - bit for bit in left_out], best_subset(weights, trial, bound - 1, clock)


def _broken_rows(
    weights: Sequence[int], bound: int, clock: Clock, point: list[int]
) -> Array | None:
    trial, _ = solution_at(point[1:-1])
    # Leading bits are quicker to search with, and nearly always find a row.
    for shift in dict.fromkeys((max(0, trial[0].bit_length() - _QUICK_BITS), 0)):
        true, false = _hardest_rows(weights, bound, [w >> shift for w in trial], clock)
        rows = ranked_rows(np.array([true]), np.array([false]))
        if any(broken := [sum(map(mul, row, point)) < 0 for row in rows.tolist()]):
            return rows[broken]
    return None


def _rounded(form: PositiveForm, clock: Clock) -> Solution:
    """The given weights, scaled down as far as the function allows."""
    hardest = partial(_hardest_rows, form.weights, form.bound, clock=clock)
    return first_rounding(form.weights, hardest)
