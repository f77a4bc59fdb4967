"""Comparing two gates on the same inputs, exactly, in time linear in the smaller weights."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from .deadline import Deadline

_MOST_CELLS = 100_000_000  # inputs times possible sums
_BIG_INTEGER_COST = 30


class Inequality(NamedTuple):
    """`sum(weights * row) > threshold`, in integers."""

    weights: Sequence[int]
    threshold: int

    @property
    def span(self) -> int:
        """The distance from the least sum to the greatest."""
        return sum(map(abs, self.weights))

    def reduced(self) -> Inequality:
        """The same rule on zeros and ones, with no common factor."""
        factor = math.gcd(*self.weights) or 1
        return Inequality([weight // factor for weight in self.weights], self.threshold // factor)

    def inverting(self, flips: Sequence[int]) -> Inequality:
        """The same rule, for inputs that arrive inverted where `flips` has a 1."""
        terms = list(zip(self.weights, flips, strict=True))
        threshold = self.threshold - sum(weight for weight, flip in terms if flip)
        return Inequality([-weight if flip else weight for weight, flip in terms], threshold)

    def negated(self) -> Inequality:
        """The rule that holds where this one does not."""
        return Inequality([-weight for weight in self.weights], -self.threshold - 1)


def can_compare(first: Inequality, second: Inequality) -> bool:
    """Whether `row_between` is affordable."""
    small, large = sorted([first.span, second.span])
    cost = len(first.weights) * small * (1 if _fits_a_word(large) else _BIG_INTEGER_COST)
    return first == second or cost <= _MOST_CELLS


def row_between(first: Inequality, second: Inequality, deadline: Deadline) -> list[int] | None:
    """A row on which exactly one of two inequalities holds, or `None`."""
    if first == second:
        return None
    small, large = sorted([first, second], key=lambda rule: rule.span)
    return _row_for_both(small.negated(), large, deadline) or _row_for_both(
        small, large.negated(), deadline
    )


def _row_for_both(small: Inequality, large: Inequality, deadline: Deadline) -> list[int] | None:
    """For each sum of the small weights, find the greatest sum of the large ones."""
    import numpy as np

    # Start from the row with the least small sum; each step flips one input, which raises it.
    row = [int(weight < 0) for weight in small.weights]
    small, large = small.inverting(row), large.inverting(row)
    if small.threshold >= small.span:
        return None
    unreachable = -2 * large.span - 1
    best = np.full(small.span + 1, unreachable, np.int64 if _fits_a_word(large.span) else object)
    best[0], flips = 0, []
    for rise, gain in zip(small.weights, large.weights, strict=True):
        deadline.check()
        flipped = best[: len(best) - rise] + gain
        flips.append(flipped > best[rise:])
        best[rise:] = np.maximum(best[rise:], flipped)
    lowest = max(small.threshold + 1, 0)
    total = lowest + int(best[lowest:].argmax())
    if int(best[total]) <= large.threshold:
        return None
    for position in reversed(range(len(row))):
        rise = small.weights[position]
        if total >= rise and flips[position][total - rise]:
            row[position] ^= 1
            total -= rise
    return row


def _fits_a_word(span: int) -> bool:
    return span < 1 << 60
