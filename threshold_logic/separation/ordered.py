"""Least weights for a fully specified function whose inputs are ranked by strength.

With the negative inputs inverted, the weights fall along the ranking. The program's variables
are the steps between neighbouring weights, then the threshold.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, compress
from typing import NamedTuple, TypeAlias

import numpy as np

from threshold_logic.core import Gate
from threshold_logic.core.exact import Number

from .simplex import Array, Program, RowSource

# Positive weights, strongest first, and the threshold that goes with them.
Solution: TypeAlias = tuple[Sequence[int], int]


class Ranking(NamedTuple):
    """The inputs that matter, strongest first.

    Attributes:
        positions: Each one's position among all the inputs.
        inverted: Whether it pulls the output down.
        steps: 1 where it is stronger than the next, and 0 where the two can be swapped.
    """

    positions: Sequence[int]
    inverted: Sequence[int]
    steps: Sequence[int]


def ranked_program(steps: Sequence[int], more: RowSource | None = None) -> Program:
    """A program without rows, whose cost is the sum of the weights."""
    return Program([*range(1, len(steps) + 1), 0], [*steps, 0], more)


def ranked_rows(true: Array, false: Array) -> Array:
    """The program's rows for points of zeros and ones, given strongest input first."""
    rows = np.zeros((len(true) + len(false), true.shape[1] + 3), np.int64)
    rows[: len(true), 1:-2], rows[: len(true), -2:] = true.cumsum(axis=1), -1
    rows[len(true) :, 1:-2], rows[len(true) :, -2] = -false.cumsum(axis=1), 1
    return rows


def solution_at(values: Sequence[int]) -> Solution:
    """The weights and the threshold for the program's variables."""
    return [*accumulate(reversed(values[:-1]))][::-1], values[-1]


def signed_gate(solutions: Iterable[Solution], ranking: Ranking, width: int) -> Gate:
    """Put the signs back, on the solution that then has the least |threshold|."""
    options = (
        (threshold - lowered, dealt)
        for weights, threshold in solutions
        for lowered, dealt in _deals(weights, ranking).items()
    )
    threshold, dealt = min(options, key=lambda option: abs(option[0]))
    signed = [-w if inverted else w for w, inverted in zip(dealt, ranking.inverted, strict=True)]
    return Gate(placed(signed, ranking.positions, width), threshold)


def placed(values: Sequence[Number], positions: Sequence[int], width: int) -> tuple[Number, ...]:
    """A vector with these values at these positions, and zeros elsewhere."""
    vector: list[Number] = [0] * width
    for position, value in zip(positions, values, strict=True):
        vector[position] = value
    return tuple(vector)


def _deals(weights: Sequence[int], ranking: Ranking) -> dict[int, list[int]]:
    """Ways to deal the weights among swappable inputs, by the sum that inverted ones get.

    From nine inputs on, the least weights of swappable inputs may differ.
    """
    if all(ranking.steps):
        return {sum(compress(weights, ranking.inverted)): list(weights)}
    deals: dict[int, list[int]] = {0: []}
    for group in _swappable_groups(ranking.steps):
        options = _group_deals(weights[group], ranking.inverted[group])
        deals = {a + b: head + tail for a, head in deals.items() for b, tail in options.items()}
    return deals


def _swappable_groups(steps: Sequence[int]) -> Iterator[slice]:
    ends = [rank for rank, step in enumerate(steps, 1) if step]
    return map(slice, [0, *ends], ends)


def _group_deals(weights: Sequence[int], inverted: Sequence[int]) -> dict[int, list[int]]:
    wanted = sum(inverted)
    if weights[0] == weights[-1] or wanted in (0, len(weights)):
        return {sum(weights[:wanted]): list(weights)}
    picks: dict[tuple[int, int], tuple[int, ...]] = {(0, 0): ()}
    for index, weight in enumerate(weights):
        for (count, total), picked in list(picks.items()):
            if count < wanted:
                picks.setdefault((count + 1, total + weight), (*picked, index))
    deals = {}
    for (count, total), picked in picks.items():
        if count == wanted:
            negative = (weights[index] for index in picked)
            positive = (weight for index, weight in enumerate(weights) if index not in picked)
            deals[total] = [next(negative if sign else positive) for sign in inverted]
    return deals
