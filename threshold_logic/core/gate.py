"""The perceptron as a gate."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from operator import mul
from typing import Any

from .errors import InputError, InputTypeError
from .exact import Number, NumberLike, exact, number_text
from .frozen import Frozen
from .ports import is_sequence, positional_names
from .text import counted, name_list, printable, shown

_ONLY_INT = frozenset({int})


class Gate(Frozen):
    """A perceptron: 1 when the weighted sum is strictly greater than the threshold, else 0.

    Arithmetic is exact. A float is read as the decimal it prints as, and text such as `"1/3"`
    is taken too. The inputs may be any real point, not only zeros and ones.

    Examples:
        >>> gate = Gate(weights=(1, 1), threshold=1)
        >>> gate(1, 1), gate(1, 0), gate(0.4, 0.9)
        (1, 0, 1)
        >>> Gate((0.1, 0.2), 0.3)(1, 1)
        0
        >>> print(Gate((2, -1, "1/3"), 0.5))
        [2*x1 - x2 + 1/3*x3 > 0.5]

    Attributes:
        weights: One `int` or `Fraction` per input.
        threshold: An `int` or a `Fraction`.
    """

    weights: tuple[Number, ...]
    threshold: Number
    derived: dict[object, Any]  # what other layers work out once and keep for the gate's life
    _hash: int

    def __init__(self, weights: Iterable[NumberLike], threshold: NumberLike) -> None:
        if type(weights) is not tuple and (
            isinstance(weights, str | bytes | Mapping | set | frozenset)
            or not isinstance(weights, Iterable)
        ):
            raise InputTypeError(f"weights must be a sequence such as (1, 1), not {shown(weights)}")
        values: tuple[Any, ...] = tuple(weights)
        if not _ONLY_INT.issuperset(map(type, values)):
            values = tuple(exact(w, f"weight {i}") for i, w in enumerate(values, 1))
        bound = exact(threshold, "the threshold")
        vars(self).update(weights=values, threshold=bound, derived={}, _hash=hash((values, bound)))

    def __call__(self, *point: Any) -> int:
        """Return 1 or 0 at a point, given as separate numbers or as one sequence."""
        return int(self.weighted_sum(*point) > self.threshold)

    def weighted_sum(self, *point: Any) -> Number:
        """The exact sum that the gate compares with its threshold."""
        if len(point) == 1 and is_sequence(point[0]):
            point = tuple(point[0])
        if len(point) != len(self.weights):
            raise InputError(
                f"the gate has {counted(len(self.weights), 'input')} "
                f"but was given {counted(len(point), 'value')}"
            )
        if not _ONLY_INT.issuperset(map(type, point)):
            point = tuple(exact(x, f"input {i}") for i, x in enumerate(point, 1))
        return exact(sum(map(mul, self.weights, point)))

    def in_integers(self) -> Gate:
        """The same boundary with the denominators cleared.

        Examples:
            >>> Gate((0.5, "1/3"), 0.5).in_integers()
            Gate(weights=(3, 2), threshold=3)
        """
        if type(self.threshold) is int and _ONLY_INT.issuperset(map(type, self.weights)):
            return self
        numbers = (*self.weights, self.threshold)
        scale = math.lcm(*{number.denominator for number in numbers})
        *weights, threshold = (n.numerator * (scale // n.denominator) for n in numbers)
        return Gate(weights, threshold)

    def integer_form(self) -> tuple[tuple[int, ...], int]:
        """The weights and the threshold of `in_integers()`, as plain ints."""
        gate: Any = self.in_integers()
        return gate.weights, gate.threshold

    def negated(self) -> Gate:
        """The gate that gives the opposite output on every row of zeros and ones.

        Examples:
            >>> Gate((1, 1), 1).negated()
            Gate(weights=(-1, -1), threshold=-2)
        """
        # Sums are multiples of 1/scale, so "at most t" is "below the next multiple".
        scale = math.lcm(*{weight.denominator for weight in self.weights})
        above = math.floor(self.threshold * scale) + 1
        return Gate([-w for w in self.weights], -above if scale == 1 else Fraction(-above, scale))

    def inequality(self, names: Sequence[str] | None = None, most: int | None = None) -> str:
        """The firing rule as text, with at most `most` terms spelled out.

        Examples:
            >>> Gate((2, -1), 0).inequality(["a", "b"])
            '2*a - b > 0'
        """
        names = positional_names(len(self.weights)) if names is None else names
        text = ""
        for weight, name in zip(self.weights[:most], names[:most], strict=True):
            sign = (" - " if weight < 0 else " + ") if text else ("-" if weight < 0 else "")
            factor = "" if abs(weight) == 1 else f"{number_text(max(weight, -weight))}*"
            text += f"{sign}{factor}{printable(name)}"
        if most is not None and len(self.weights) > most:
            text += f" ... ({len(self.weights):,} terms)"
        return f"{text or 0} > {number_text(self.threshold)}"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Gate):
            return NotImplemented
        return self.threshold == other.threshold and self.weights == other.weights

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[Any, ...]:
        return Gate, (self.weights, self.threshold)

    def __repr__(self) -> str:
        if len(self.weights) > 64:
            weights = name_list(map(number_literal, self.weights))
        else:
            weights = ", ".join(map(number_literal, self.weights)) + "," * (len(self.weights) == 1)
        return f"Gate(weights=({weights}), threshold={number_literal(self.threshold)})"

    def __str__(self) -> str:
        return f"[{self.inequality(most=32)}]"

    def _repr_svg_(self) -> str:
        from threshold_logic.visual import notebook_svg

        return notebook_svg(self)


def number_literal(value: Number) -> str:
    """Python source that `Gate` reads back as exactly this number."""
    text = number_text(value)
    survives_as_float = "/" not in text and len(text) < 16
    return text if value.denominator == 1 or survives_as_float else repr(text)
