"""Any function of a sum, given by the values at which it changes."""

from __future__ import annotations

from collections.abc import Sequence

from threshold_logic.core.draft import FALSE

from .columns import add_columns, columns_reach
from .digits import Columns, Sums, largest_sum, weighed


def changes_of(values: Sequence[int]) -> list[int]:
    """Where a list of 0 and 1 differs from the entry before, with a 0 before the first."""
    return [at for at, value in enumerate(values) if value != (values[at - 1] if at else 0)]


def sum_function(sums: Sums, columns: Columns, changes: Sequence[int]) -> int:
    """The function that is 0 below the first change, and flips when the sum reaches each one.

    A gate marks the end of each interval of ones, and moves the output gate's threshold on to
    the start of the next (Minnick, 1961).
    """
    terms = weighed(columns)
    total = largest_sum(terms)
    if not changes:
        return FALSE
    if changes[0] == 0:
        return sum_function(sums, columns, changes[1:]) ^ 1
    if len(changes) == 1:
        return columns_reach(sums, columns, changes[0])
    if total > 3 and len(changes) == total and sums.style.radix == 1:  # parity
        return add_columns(sums, columns, 1)[0]
    starts, ends = [*changes[::2], total + 1], changes[1::2]
    if sums.style.holds(total + 1, len(terms) + len(ends)):
        moves = [
            (sums.reaches(terms, end), starts[i] - starts[i + 1]) for i, end in enumerate(ends)
        ]
        return sums.reaches(terms + moves, starts[0])
    digits = [[digit] for digit in add_columns(sums, columns, total.bit_length())]
    marks = [columns_reach(sums, digits, change) ^ (i & 1) for i, change in enumerate(changes)]
    # Inside an interval, one more start than end has been passed.
    return columns_reach(sums, [marks], len(ends) + 1)
