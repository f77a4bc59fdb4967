"""The cells that netlists are made of, as operations on a draft.

Buffers, inverters and constants make no gates: they fold into the weights that read them.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import repeat

from threshold_logic.core.draft import FALSE, TRUE, Draft
from threshold_logic.core.exact import Number

from .netlist import Operation

_ONES, _MINUS_ONES = repeat(1), repeat(-1)


def zero(_draft: Draft, _literals: list[int], _name: str | None) -> int:
    """The constant 0."""
    return FALSE


def one(_draft: Draft, _literals: list[int], _name: str | None) -> int:
    """The constant 1."""
    return TRUE


def buffer(_draft: Draft, literals: list[int], _name: str | None) -> int:
    """The operand itself."""
    return literals[0]


def not_(_draft: Draft, literals: list[int], _name: str | None) -> int:
    """The operand's inverse."""
    return literals[0] ^ 1


def and_(draft: Draft, literals: list[int], name: str | None) -> int:
    """AND of any width."""
    return draft.gate(literals, _ONES, len(literals) - 1, name)


def or_(draft: Draft, literals: list[int], name: str | None) -> int:
    """OR of any width."""
    return draft.gate(literals, _ONES, 0, name)


def nand(draft: Draft, literals: list[int], name: str | None) -> int:
    """NAND of any width."""
    return draft.gate(literals, _MINUS_ONES, -len(literals), name)


def nor(draft: Draft, literals: list[int], name: str | None) -> int:
    """NOR of any width."""
    return draft.gate(literals, _MINUS_ONES, -1, name)


def xor(draft: Draft, literals: list[int], name: str | None) -> int:
    """Odd parity."""
    return draft.parity(literals, name)


def xnor(draft: Draft, literals: list[int], name: str | None) -> int:
    """Even parity."""
    return draft.parity([literals[0] ^ 1, *literals[1:]], name)


def mux(draft: Draft, literals: list[int], name: str | None) -> int:
    """The second operand if the first is 1, else the third."""
    return draft.ite(literals[0], literals[1], literals[2], name)


def threshold_gate(weights: Sequence[Number], threshold: Number) -> Operation:
    """The gate `sum > threshold`, kept as a gate however simple it is."""
    return lambda draft, literals, name: draft.gate(literals, weights, threshold, name)


def conjunction(inversions: Sequence[int], inverted: int = 0) -> Operation:
    """AND of operands that are each inverted or not; with `inverted`, the result is too."""
    if len(inversions) == 1:
        return not_ if inversions[0] ^ inverted else buffer
    if not inversions:
        return zero if inverted else one
    positives = len(inversions) - sum(inversions)
    weights = [-1 if inversion ^ inverted else 1 for inversion in inversions]
    return threshold_gate(weights, -positives if inverted else positives - 1)


# The gate primitives of BENCH and Verilog: those that take any number of operands, and all.
VARIADIC: dict[str, Operation] = {
    "and": and_,
    "or": or_,
    "nand": nand,
    "nor": nor,
    "xor": xor,
    "xnor": xnor,
}
PRIMITIVES: dict[str, Operation] = {**VARIADIC, "not": not_, "buf": buffer}
