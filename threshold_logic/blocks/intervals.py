"""Any function of a sum, given by the values at which it changes."""

from __future__ import annotations

from collections.abc import Sequence

from threshold_logic.core.draft import FALSE

from .carries import block_size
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
    if (
        list(changes) == [(1 << len(columns)) - 1, 1 << len(columns)]
        and max(map(len, columns)) <= 2
    ):
        return one_in_each(sums, columns)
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


def one_in_each(sums: Sums, columns: Columns) -> int:
    """Whether each column, of two bits at most, has exactly one 1: with `a` and `~b`, `a == b`.

    That is when every block of them adds up to one less than a carry.
    """
    pairs = [column for column in columns if len(column) > 1]
    conditions = [column[0] if column else FALSE for column in columns if len(column) < 2]
    step = block_size(sums, len(pairs), wires_per_column=2)
    for start in range(0, len(pairs), step):
        terms = weighed(block := pairs[start : start + step])
        carry = sums.reaches(terms, span := 1 << len(block))
        if len(block) == len(columns):
            return sums.reaches([*terms, (carry, -span)], span - 1)
        conditions += (sums.reaches(terms, span - 1), carry ^ 1)
    return all_of(sums, conditions)


def all_of(sums: Sums, literals: list[int]) -> int:
    """AND of any width: one gate, or a tree if the limits ask for it."""
    most = min(limit or len(literals) for limit in (sums.style.max_weight, sums.style.max_fan_in))
    while len(literals) > most:
        literals = [all_of(sums, literals[i : i + most]) for i in range(0, len(literals), most)]
    return sums.reaches([(literal, 1) for literal in literals], len(literals))
