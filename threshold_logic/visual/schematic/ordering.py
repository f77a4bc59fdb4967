"""One top-to-bottom order of all blocks, chosen so that few wires cross.

A single order for every column keeps lanes from crossing each other, so they can be drawn
level. It is improved by sifting: each block in turn moves to where it crosses least.
"""

from __future__ import annotations

import math
import random
from bisect import bisect_right, insort
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from operator import itemgetter

from .grid import Grid

# Effort is counted in comparisons of two links, not in time, so a picture is always the same.
_EFFORT = 4_000_000
_MOST_STARTS = 24
_MOST_ROUNDS = 8
_TRIAL_ROUNDS = 2
_SMOOTHING_ROUNDS = 12


def order_blocks(grid: Grid) -> list[int]:
    """The blocks from top to bottom: the best of several starts."""
    links = [(a, b) for channel in grid.channels for a, b in channel if a != b]
    sizes = [*map(len, grid.channels), *(len(habit.blocks) for habit in grid.habits)]
    round_effort = 1 + 60 * len(grid.spans) + sum(2 * size * size for size in sizes)
    rounds = min(_MOST_ROUNDS, _EFFORT // round_effort)
    starts = min(_MOST_STARTS, 3 + _EFFORT // (_MOST_ROUNDS * round_effort), 2 + len(links))
    sifter, tried = _Sifter(grid), []
    # Where effort is short, each start gets a brief trial, and only the best one the rest.
    trial = rounds if rounds == _MOST_ROUNDS else min(rounds, _TRIAL_ROUNDS)
    for keys in islice(_starts(grid, links), starts):
        if _disorder(grid, keys) > _disorder(grid, flipped := [-key for key in keys]):
            keys = flipped
        ranks = sifter.improved(keys, trial if _cost(grid, _ranked(keys)) else 0)
        tried.append((_cost(grid, ranks), ranks))
        if not tried[-1][0]:
            break
    cost, best = min(tried, key=itemgetter(0))
    best = sifter.improved(best, rounds - trial if cost else 0)
    return sorted(range(len(grid.spans)), key=best.__getitem__)


def _cost(grid: Grid, ranks: Sequence[float]) -> float:
    crossings = sum(
        _inversions(right for _, right in sorted((ranks[a], ranks[b]) for a, b in channel))
        for channel in grid.channels
    )
    return crossings + _disorder(grid, ranks)


def _disorder(grid: Grid, ranks: Sequence[float]) -> float:
    return sum(weight * _inversions(ranks[b] for b in blocks) for blocks, weight in grid.habits)


def _inversions(values: Iterable[float]) -> int:
    seen: list[float] = []
    count = 0
    for value in values:
        count += len(seen) - bisect_right(seen, value)
        insort(seen, value)
    return count


def _ranked(keys: Sequence[float]) -> list[float]:
    ranks = [0.0] * len(keys)
    for rank, block in enumerate(sorted(range(len(keys)), key=keys.__getitem__)):
        ranks[block] = rank
    return ranks


def _starts(grid: Grid, links: Sequence[tuple[int, int]]) -> Iterator[list[float]]:
    forward, backward = _from_sources(grid, links), _from_sinks(grid, links)
    yield from (forward, backward)
    yield _smoothed(backward, links)
    yield _smoothed(forward, links)
    chance = random.Random(0)
    while True:
        yield _smoothed([chance.random() for _ in grid.spans], links)


def _from_sinks(grid: Grid, links: Sequence[tuple[int, int]]) -> list[float]:
    """Every block beside the first sink that needs it."""
    keys = [math.inf] * len(grid.spans)
    for left, right in reversed(links):
        if keys[right] == math.inf:
            keys[right] = right
        keys[left] = min(keys[left], keys[right])
    return _ranked(keys)


def _from_sources(grid: Grid, links: Sequence[tuple[int, int]]) -> list[float]:
    """Sources in their expected order, and every other block amid those that feed it."""
    keys = [float(block) for block in range(len(grid.spans))]
    for habit in grid.habits:
        for block, key in zip(habit.blocks, sorted(habit.blocks), strict=True):
            keys[block] = key
    feeds = [0] * len(keys)
    for left, right in links:
        feeds[right] += 1
        keys[right] += (keys[left] - keys[right]) / feeds[right]
    return keys


def _smoothed(keys: Sequence[float], links: Sequence[tuple[int, int]]) -> list[float]:
    """Draw linked blocks together, which untangles the circuit at large."""
    neighbours = [[block] for block in range(len(keys))]
    for left, right in links:
        neighbours[left].append(right)
        neighbours[right].append(left)
    ranks = _ranked(keys)
    for _ in range(_SMOOTHING_ROUNDS):
        for block in [*range(len(ranks)), *reversed(range(len(ranks)))]:
            ranks[block] = sum(map(ranks.__getitem__, neighbours[block])) / len(neighbours[block])
        ranks = _ranked(ranks)
    return ranks


class _Sifter:
    """Moves one block at a time to its best rank."""

    def __init__(self, grid: Grid) -> None:
        # Per block and channel it touches: its links' far ends, and all links as (near, far).
        self._sides: list[list[tuple[list[int], list[tuple[int, int]]]]] = [[] for _ in grid.spans]
        for channel in grid.channels:
            for links in (channel, [(right, left) for left, right in channel]):
                far_ends = defaultdict(list)
                for near, far in links:
                    far_ends[near].append(far)
                for near, ends in far_ends.items():
                    self._sides[near].append((ends, links))
        self._habits = {block: habit for habit in grid.habits for block in habit.blocks}

    def improved(self, keys: Sequence[float], rounds: int) -> list[float]:
        ranks, idle = _ranked(keys), 0
        for turn in range(rounds):
            # Ties go up in one round and down in the next, which walks off plateaus.
            gain = sum(self._sift(block, ranks, turn % 2 == 0) for block in range(len(ranks)))
            ranks, idle = _ranked(ranks), 0 if gain else idle + 1
            if idle == 2:
                break
        return ranks

    def _sift(self, block: int, ranks: list[float], ties_up: bool) -> float:
        costs = self._passing_costs(block, ranks)
        others = sorted(costs, key=ranks.__getitem__)
        if not others:
            return 0
        total = least = present = 0.0
        place = 0
        for passed, other in enumerate(others, 1):
            total += costs[other]
            if ranks[other] < ranks[block]:
                present = total
            if total < least or (total == least and not ties_up):
                least, place = total, passed
        above = ranks[others[place - 1]] if place else ranks[others[0]] - 1
        below = ranks[others[place]] if place < len(others) else above + 1
        if not above < ranks[block] < below:
            ranks[block] = (above + below) / 2
        return present - least

    def _passing_costs(self, block: int, ranks: Sequence[float]) -> dict[int, float]:
        """For each block that shares a column, the cost of going from just above it to below."""
        costs: dict[int, float] = defaultdict(float)
        for ends, links in self._sides[block]:
            for end in ends:
                for near, far in links:
                    # A lane's far end moves with it, so it is level with the block it passes.
                    ours, theirs = ranks[near if end == block else end], ranks[far]
                    costs[near] += (theirs > ours) - (theirs < ours)
        if habit := self._habits.get(block):
            place = habit.blocks.index(block)
            for position, fellow in enumerate(habit.blocks):
                costs[fellow] += habit.weight if position > place else -habit.weight
        costs.pop(block, None)
        return costs
