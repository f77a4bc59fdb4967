"""Quick exact tests on a truth table held as integers, with bit r for row r.

A gate's inputs each pull one way only (it is unate), and they can be ranked so that moving a 1
to a stronger input never turns the output off. Most functions fail one of these tests, on two
true rows and two false ones; for the rest, the ranking leaves few rows that matter.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from threshold_logic.core.table import input_mask

from .ordered import Ranking

_MOST_CACHED_INPUTS = 16


class Clash(NamedTuple):
    """The numbers of two true rows and two false rows with equal sums."""

    true_rows: tuple[int, int]
    false_rows: tuple[int, int]


class Ranked(NamedTuple):
    """A function that passed, and the rows that imply all others once inputs are inverted."""

    ranking: Ranking
    weakest_true: int
    strongest_false: int


def directions(width: int, ones: int, zeros: int) -> Clash | list[int]:
    """For each input, 1 if it is seen to raise the output, -1 to lower it, 0 to do neither."""
    signs = []
    for run, mask in _columns(width):
        rises = zeros << run & ones & mask
        falls = ones << run & zeros & mask
        if rises and falls:
            up, down = _first_row(rises), _first_row(falls)
            return Clash((up, down - run), (up - run, down))
        signs.append(1 if rises else -1 if falls else 0)
    return signs


def ranked(width: int, ones: int, signs: Sequence[int]) -> Clash | Ranked:
    """Rank the inputs of a fully specified, unate function that is not constant."""
    columns, flips = _columns(width), 0
    for (run, mask), sign in zip(columns, signs, strict=True):
        if sign < 0:
            ones, flips = (ones & mask) >> run | ones << run & mask, flips | run
    zeros = ones ^ (1 << (1 << width)) - 1
    # Chow parameters: the stronger an input, the more true rows have it at 1.
    chow = [(ones & mask).bit_count() for _, mask in columns]
    order = sorted(range(width), key=lambda position: -chow[position])
    run, mask = columns[order[-1]]
    implied_true, implied_false = ones << run & mask, (zeros & mask) >> run
    for strong, weak in pairwise(columns[position] for position in order):
        only_strong, distance = strong[1] & ~weak[1], strong[0] - weak[0]
        raised = _shifted(ones, distance) & only_strong
        if broken := raised & zeros:
            false, true = _first_row(broken), _first_row(ones & only_strong & ~raised)
            return Clash(
                (true ^ flips, false - distance ^ flips), (false ^ flips, true - distance ^ flips)
            )
        implied_true |= raised
        implied_false |= _shifted(zeros & only_strong, -distance)
    used = [position for position in order if signs[position]]
    steps = [*(int(chow[a] > chow[b]) for a, b in pairwise(used)), 1]
    ranking = Ranking(used, [int(signs[position] < 0) for position in used], steps)
    return Ranked(ranking, ones & ~implied_true, zeros & ~implied_false)


def _columns(width: int) -> list[tuple[int, int]]:
    """For each input, what it adds to the row number and the rows where it is 1."""
    return _cached_columns(width) if width <= _MOST_CACHED_INPUTS else _new_columns(width)


def _new_columns(width: int) -> list[tuple[int, int]]:
    return [(1 << (width - 1 - i), input_mask(i, width)) for i in range(width)]


_cached_columns = cache(_new_columns)


def _shifted(rows: int, distance: int) -> int:
    return rows << distance if distance > 0 else rows >> -distance


def _first_row(rows: int) -> int:
    return (rows & -rows).bit_length() - 1
