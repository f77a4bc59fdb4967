"""Single gates, with thresholds that the sums tie with."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import compress
from typing import TypeAlias

from hypothesis import strategies as st

from threshold_logic.core import Gate
from threshold_logic.core.exact import Number, NumberLike

from ._options import exact_weights, size_range
from ._printing import pasteable

# How far the threshold lies from the sum on a chosen row; None is a tie that can also fire.
Offset: TypeAlias = Number | None


def gates(
    *,
    min_inputs: int = 1,
    max_inputs: int | None = None,
    weights: st.SearchStrategy[NumberLike] | None = None,
) -> st.SearchStrategy[Gate]:
    """Gates. Most have a row whose sum equals the threshold, where `>` and `>=` part ways.

    Args:
        min_inputs: The fewest inputs.
        max_inputs: The most inputs; 6 by default.
        weights: A strategy for the weights. By default they are mostly small integers of
            either sign, with some zeros, fractions and numbers near 2^70.

    Examples:
        >>> from hypothesis import find
        >>> find(gates(), lambda gate: len(gate.weights) == 2)
        Gate(weights=(1, 1), threshold=0)
    """
    low, high = size_range("inputs", min_inputs, max_inputs, 6)
    numbers = exact_weights(weights)
    terms = st.lists(st.tuples(numbers, st.booleans()), min_size=low, max_size=high)
    return _gates(terms, offsets(numbers))


@st.composite
def _gates(
    draw: st.DrawFn,
    terms: st.SearchStrategy[list[tuple[Number, bool]]],
    offset: st.SearchStrategy[Offset],
) -> Gate:
    drawn = draw(terms)
    weights = [weight for weight, _ in drawn]
    threshold = threshold_near(weights, [bit for _, bit in drawn], draw(offset))
    return pasteable(Gate(weights, threshold))


def offsets(weights: st.SearchStrategy[Number]) -> st.SearchStrategy[Offset]:
    """Offsets for `threshold_near`: a tie three times in four."""
    return _offsets(st.integers(0, 3), weights)


@st.composite
def _offsets(
    draw: st.DrawFn, die: st.SearchStrategy[int], weights: st.SearchStrategy[Number]
) -> Offset:
    return draw(weights) if draw(die) == 3 else None


def threshold_near(weights: Sequence[Number], row: Sequence[bool], offset: Offset) -> Number:
    """The sum on a row plus the offset. Without one, a tie under which the gate still varies."""
    total = sum(compress(weights, row))
    if offset is not None:
        return total + offset
    if total == sum(weight for weight in weights if weight > 0):
        return total - min((max(weight, -weight) for weight in weights if weight), default=0)
    return total
