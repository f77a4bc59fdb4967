"""The proof that no gate computes a function, in a form that can be checked by hand."""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction
from operator import mul
from typing import NamedTuple, TypeAlias

from threshold_logic.core import Gate
from threshold_logic.core.exact import Number, number_text, whole_if_possible
from threshold_logic.core.text import clipped, columns, name_list

Point: TypeAlias = tuple[Number, ...]

_MOST_ROWS_SHOWN = 16
_MOST_TERMS_SHOWN = 24
_MOST_CHARACTERS = 200


class Witness(NamedTuple):
    """True rows and false rows whose weighted sums coincide.

    Each side's multipliers are positive integers with the same total, and each side's rows,
    times their multipliers, add up to the same vector. A gate would put that vector both above
    and not above the same multiple of its threshold.

    Attributes:
        true_rows: Points where the function is 1.
        false_rows: Points where it is 0.
        true_multipliers: How many times each true row counts.
        false_multipliers: How many times each false row counts.
    """

    true_rows: tuple[Point, ...]
    false_rows: tuple[Point, ...]
    true_multipliers: tuple[int, ...]
    false_multipliers: tuple[int, ...]

    @property
    def total(self) -> Point:
        """The vector that both sides add up to."""
        return _combined(self.true_rows, self.true_multipliers)

    def balances(self) -> bool:
        """Check, in exact arithmetic, that the two sides do coincide."""
        return (
            min(self.true_multipliers + self.false_multipliers, default=0) > 0
            and sum(self.true_multipliers) == sum(self.false_multipliers)
            and self.total == _combined(self.false_rows, self.false_multipliers)
        )


def _combined(rows: Sequence[Point], multipliers: Sequence[int]) -> Point:
    return tuple(_dot(column, multipliers) for column in zip(*rows, strict=True))


def _dot(values: Sequence[Number], multipliers: Sequence[int]) -> Number:
    """Adding fractions one by one would look for a common factor of long numbers each time."""
    if (scale := math.lcm(*[value.denominator for value in values])) == 1:
        return whole_if_possible(sum(map(mul, values, multipliers)))
    wholes = [value.numerator * (scale // value.denominator) for value in values]
    return whole_if_possible(Fraction(sum(map(mul, wholes, multipliers)), scale))


def contradiction(witness: Witness, inputs: Sequence[str]) -> str:
    """The witness as inequalities on the weights, and why they cannot all hold."""
    weights = ["w" + str(position) for position in range(1, len(inputs) + 1)]
    sides = (
        (witness.true_rows, witness.true_multipliers, "1:", ">"),
        (witness.false_rows, witness.false_multipliers, "0:", "<="),
    )
    cells = [
        [" ", point_text(row), "gives", label, f"{_sum_text(row, weights)} {sign} t", _times(k)]
        for rows, multipliers, label, sign in sides
        for row, k in zip(rows, multipliers, strict=True)
    ]
    lines = columns(cells[:_MOST_ROWS_SHOWN])
    if len(cells) > _MOST_ROWS_SHOWN:
        lines.append(f"  ... and {len(cells) - _MOST_ROWS_SHOWN:,} more rows, all in .witness")
    total, count = _sum_text(witness.total, weights), sum(witness.true_multipliers)
    bound = "t" if count == 1 else f"{clipped(number_text(count))}*t"
    return "\n".join(
        [
            f"Not separable. With a weight w for each of ({_names(inputs)}) and a threshold t:",
            *lines,
            f"The rows that give 1 add up to {total} > {bound},",
            f"the rows that give 0 add up to {total} <= {bound}. No gate does both.",
        ]
    )


def _names(names: Sequence[str]) -> str:
    return name_list(names, _MOST_TERMS_SHOWN) if names else ""


def point_text(point: Point) -> str:
    """A point as `(0, 1.5)`, without the middle of a long one."""
    return f"({_names([number_text(value) for value in point])})"


def _sum_text(point: Point, weights: Sequence[str]) -> str:
    terms = [(value, name) for value, name in zip(point, weights, strict=True) if value]
    gate = Gate([value for value, _ in terms], 0)
    rule = gate.inequality([name for _, name in terms], _MOST_TERMS_SHOWN)
    return clipped(rule.removesuffix(" > 0"), _MOST_CHARACTERS)


def _times(multiplier: int) -> str:
    return "" if multiplier == 1 else f" (times {clipped(number_text(multiplier))})"
