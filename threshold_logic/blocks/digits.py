"""The binary digits of one weighted sum: the construction that all the arithmetic stands on."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

from threshold_logic.core.draft import FALSE, TRUE, Draft

Terms: TypeAlias = Sequence[tuple[int, int]]  # (literal, weight)
Columns: TypeAlias = Sequence[Sequence[int]]  # the literals that weigh 1, 2, 4, ...

LEAST_WEIGHT, LEAST_FAN_IN = 3, 4  # what a full adder takes


class Style(NamedTuple):
    """The limits on a gate, and how gates are traded for depth. None is no limit."""

    max_weight: int | None = None
    max_fan_in: int | None = None
    radix: int = 1  # digits that a counter settles per level, with 2**radix - 1 gates
    rows: int | None = None  # counters work side by side until columns are this low, then in turn
    run: int | None = None  # digits of a two-row sum that are worked out from one pair of carries
    block: int | None = None  # columns from one carry to the next, if fewer than the limits allow
    lookahead: int = 0  # levels of carry lookahead above the carry blocks

    @property
    def most_digits(self) -> int | None:
        """The digits of the largest sum that one gate may weigh.

        Such a gate stays within `max_weight` however its inputs and its output are inverted.
        """
        return None if self.max_weight is None else (self.max_weight + 1).bit_length() - 1

    def holds(self, total: int, fan_in: int) -> bool:
        """Whether one gate may weigh a sum of up to `total` with that many wires."""
        return (self.most_digits is None or total.bit_length() <= self.most_digits) and (
            self.max_fan_in is None or fan_in <= self.max_fan_in
        )

    def counts(self, total: int, terms: int) -> bool:
        """Whether one counter may take that many terms, adding up to `total` at most."""
        if self.max_fan_in is not None:
            terms += sum(len(bounds) for _, bounds in _steps(total, self.radix))
        return self.holds(total, terms)


class Sums:
    """Adds gates on weighted sums to a draft, in one style."""

    def __init__(self, draft: Draft, style: Style) -> None:
        self.draft, self.style = draft, style

    def reaches(self, terms: Terms, bound: int) -> int:
        """`sum >= bound`: one gate, or none where a constant or a single literal says it."""
        bound -= sum(weight for literal, weight in terms if literal == TRUE)
        terms = [term for term in terms if term[0] > TRUE]
        weights = [weight for _, weight in terms]
        if bound <= sum(weight for weight in weights if weight < 0):
            return TRUE
        if bound > sum(weight for weight in weights if weight > 0):
            return FALSE
        if len(terms) == 1:
            return terms[0][0] ^ (weights[0] < 0)
        return self.gate(terms, bound)

    def gate(self, terms: Terms, bound: int) -> int:
        """`sum >= bound`, as a gate in any case."""
        return self.draft.gate([x for x, _ in terms], [weight for _, weight in terms], bound - 1)

    def bit(self, terms: Terms) -> int:
        """The literal of a sum that is always 0 or 1."""
        return self.reaches(terms, 1)

    def digits(self, terms: Terms, total: int, radix: int = 1) -> list[int]:
        """The digits of a sum between 0 and `total`, lowest first.

        Each digit is a comparison of what the higher digits leave over, so a digit costs one gate
        (Kautz, 1961). With a larger radix, a level compares against every multiple at once.
        """
        rest, digits = list(terms), []
        for places, bounds in _steps(total, radix):
            marks = [self.reaches(rest, bound) for bound in bounds]
            rest += [(mark, -bounds.step) for mark in marks]
            for place in reversed(range(places)):
                # The digit turns on and off in turn at the multiples of its weight.
                turns = marks[(1 << place) - 1 :: 1 << place]
                digits.append(self.bit([(mark, (-1) ** i) for i, mark in enumerate(turns)]))
        return [self.bit(rest), *reversed(digits)]


def weighed(columns: Columns) -> list[tuple[int, int]]:
    """The columns as the terms of one sum."""
    return [(literal, 1 << place) for place, column in enumerate(columns) for literal in column]


def largest_sum(terms: Terms) -> int:
    """What positive terms add up to when every literal is 1."""
    return sum(weight for _, weight in terms)


def _steps(total: int, radix: int) -> Iterator[tuple[int, range]]:
    """For each level of a counter but the last: how many digits it settles, and by which bounds."""
    high = total.bit_length()
    while high > 1:
        low = max(1, high - radix)
        yield high - low, range(1 << low, min(total + 1, 1 << high), 1 << low)
        high = low
