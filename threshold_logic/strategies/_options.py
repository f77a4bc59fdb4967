"""The options that the strategies share: size ranges, weights and port names."""

from __future__ import annotations

import math
from decimal import Decimal
from fractions import Fraction
from string import ascii_lowercase

from hypothesis import strategies as st

from threshold_logic.core import InputError, InputTypeError
from threshold_logic.core.exact import Number, NumberLike, exact
from threshold_logic.core.ports import checked_count, checked_name
from threshold_logic.core.text import shown

_HUGE = 1 << 70
# Simplest first, since Hypothesis shrinks to the front. Small weights repeat to stay common.
_WEIGHTS: tuple[Number, ...] = (
    *(1, -1, 2, -2, 3, -3, 0, 4, -4, 5, -5, 7, -8, 13),
    *(1, 1, 1, 1, 1, -1, -1, -1, 2, 2, -2, 3, 0),
    *(Fraction(1, 2), Fraction(-1, 2), Fraction(1, 10), Fraction(1, 5), Fraction(-3, 10)),
    *(Fraction(1, 3), Fraction(-2, 3), 1000, _HUGE, -_HUGE, _HUGE + 1),
)
_LETTERS = ascii_lowercase[:18]  # up to r: s and y name states and outputs


def size_range(noun: str, least: object, most: object, usual_most: int) -> tuple[int, int]:
    """Check `min_<noun>` and `max_<noun>`. Without a maximum, the usual one applies."""
    low = checked_count(least, f"min_{noun}")
    high = max(low, usual_most) if most is None else checked_count(most, f"max_{noun}")
    if low > high:
        raise InputError(f"min_{noun}={low} is above max_{noun}={high}; lower it or raise that")
    return low, high


def check_strategy(value: object, option: str, example: str) -> None:
    """Refuse an option that should be a strategy and is not."""
    if not isinstance(value, st.SearchStrategy):
        raise InputTypeError(
            f"{option} must be a Hypothesis strategy, such as {example}, not {shown(value)}"
        )


def exact_weights(weights: st.SearchStrategy[NumberLike] | None) -> st.SearchStrategy[Number]:
    """The user's weights as exact numbers, or the default mix."""
    if weights is None:
        return st.sampled_from(_WEIGHTS)
    check_strategy(weights, "weights", "st.integers(-3, 3)")
    return weights.filter(_is_finite).map(lambda weight: exact(weight, "a weight"))


def _is_finite(weight: object) -> bool:
    """No gate has NaN or infinity for a weight, but `st.floats()` draws them."""
    if isinstance(weight, Decimal):
        return weight.is_finite()
    return not isinstance(weight, float) or math.isfinite(weight)


def refuse_strategy(f: object, name: str) -> None:
    """Explain how a strategy of one function is used on drawn ones."""
    if isinstance(f, st.SearchStrategy):
        raise InputTypeError(
            f"{name} takes one function, not a strategy; draw the function first, as in "
            f"circuits().flatmap({name}) or data.draw({name}(circuit))"
        )


def check_names(names: object) -> None:
    """Refuse a `names` option that is not a strategy."""
    if names is not None:
        check_strategy(names, "names", "st.text(min_size=1)")


def input_names(count: int) -> list[str]:
    """`a`, `b`, `c`, ..., or numbered names when the letters run out."""
    return list(_LETTERS[:count]) if count <= len(_LETTERS) else _numbered("x", count)


def draw_ports(
    draw: st.DrawFn, names: st.SearchStrategy[str] | None, inputs: int, outputs: int, states: int
) -> tuple[list[str], list[str], list[str]]:
    """Distinct names for the inputs, the outputs and the latch states."""
    if names is None:
        output_names = ["y"] if outputs == 1 else _numbered("y", outputs)
        return input_names(inputs), output_names, _numbered("s", states)
    total = inputs + outputs + states
    drawn = draw(st.lists(names.filter(_is_not_empty), min_size=total, max_size=total, unique=True))
    drawn = [checked_name(name, "a port") for name in drawn]
    return drawn[:inputs], drawn[inputs : inputs + outputs], drawn[inputs + outputs :]


def _is_not_empty(name: str) -> bool:
    return name != ""


def _numbered(prefix: str, count: int) -> list[str]:
    return [f"{prefix}{number}" for number in range(1, count + 1)]
