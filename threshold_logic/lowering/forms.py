"""A gate reduced to positive integer weights, the form that lowering starts from."""

from __future__ import annotations

import math
from typing import NamedTuple

from threshold_logic.core import Gate


class PositiveForm(NamedTuple):
    """`sum(weights[i] * operand i) >= bound`, heaviest first.

    Operand i is the gate's input `positions[i]`, inverted if `inverted[i]`. A constant has no
    operands and a bound of 0 (true) or 1 (false).
    """

    positions: tuple[int, ...]
    inverted: tuple[int, ...]
    weights: tuple[int, ...]
    bound: int


def positive_form(gate: Gate) -> PositiveForm:
    """Invert the inputs with negative weights, and shrink the weights where that is free."""
    signed, threshold = gate.integer_form()
    sizes = list(map(abs, signed))
    total = sum(sizes)
    bound = threshold + 1 + (total - sum(signed)) // 2
    if not 0 < bound <= total:
        return PositiveForm((), (), (), int(bound > 0))
    positions = sorted(
        filter(sizes.__getitem__, range(len(sizes))), key=sizes.__getitem__, reverse=True
    )
    weights = [sizes[position] for position in positions]
    if weights[0] > bound:  # enough alone: any more weight changes nothing
        weights = [min(weight, bound) for weight in weights]
    slack = sum(weights) - bound
    if weights[0] > slack + 1:  # needed in any case: likewise
        weights = [min(weight, slack + 1) for weight in weights]
        bound = sum(weights) - slack
    if (divisor := math.gcd(*weights)) > 1:
        weights, bound = [weight // divisor for weight in weights], -(-bound // divisor)
    inverted = tuple([int(signed[position] < 0) for position in positions])
    return PositiveForm(tuple(positions), inverted, tuple(weights), bound)
