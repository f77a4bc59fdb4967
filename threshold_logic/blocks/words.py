"""Blocks on unsigned binary numbers."""

from __future__ import annotations

from functools import partial
from itertools import zip_longest
from typing import Literal

from threshold_logic.core import Circuit, InputError
from threshold_logic.core.draft import FALSE, TRUE
from threshold_logic.core.ports import checked_bit, checked_count
from threshold_logic.core.text import shown

from .carries import CarryChain
from .columns import add_columns
from .digits import Sums
from .intervals import one_in_each
from .options import (
    Objective,
    check_weight_bits,
    check_wires,
    finish,
    input_bus,
    new_sums,
    output_bus,
    wants_depth,
)
from .products import MOST_SPLITS, Number, Products, as_columns

_LEAST_SPLIT_WEIGHT = 31  # lighter counters cost more than the ANDs saved
_MULTIPLIER_WEIGHT = 255  # larger counters save few gates, and cost many wires and levels


def adder(
    n: int,
    *,
    carry_in: bool = False,
    objective: Objective = "depth",
    max_weight: int | None = None,
    lookahead: bool = False,
) -> Circuit:
    """The bus `sum` and the bit `cout` are `a + b`, for buses of `n` bits.

    Args:
        n: The bits in each number.
        carry_in: Add an input `cin` to the sum.
        objective: `"depth"` takes 2n gates at depth 2. `"gates"` takes n + 1, one after the other.
        max_weight: A bound on every |weight| and |threshold|. The carry then ripples through
            blocks of ⌊log₂(max_weight + 1)⌋ - 1 bits, a level each.
        lookahead: Join those blocks by a tree: about two more gates each, for logarithmic depth.

    Examples:
        >>> print(adder(1, carry_in=True))
        cout = [a[0] + b[0] + cin > 1]
        sum[0] = [a[0] + b[0] + cin - 2*cout > 0]
    """
    sums, a, b = _summands(n, max_weight, objective)
    carry = sums.draft.input("cin") if checked_bit(carry_in, "carry_in") else FALSE
    chain = _chain(sums, a, b, carry, lookahead)
    output_bus(sums, "sum", chain.digits())
    return finish(sums, cout=chain.into(len(a)))


def subtractor(
    n: int,
    *,
    borrow_in: bool = False,
    objective: Objective = "depth",
    max_weight: int | None = None,
    lookahead: bool = False,
) -> Circuit:
    """The bus `difference` is `a - b` modulo 2ⁿ, and `bout` is 1 when that is negative.

    With `borrow_in`, an input `bin` is subtracted too. Options and sizes are those of `adder`.

    Examples:
        >>> subtractor(2)(1, 0, 0, 1)  # 1 - 2
        (1, 1, 1)
    """
    sums, a, b = _summands(n, max_weight, objective)
    carry = sums.draft.input("bin") ^ 1 if checked_bit(borrow_in, "borrow_in") else TRUE
    chain = _chain(sums, a, _inverted(b), carry, lookahead)
    output_bus(sums, "difference", chain.digits())
    return finish(sums, bout=chain.into(len(a)) ^ 1)


def comparator(
    n: int,
    relation: Literal[">", ">=", "<", "<="] = ">",
    *,
    max_weight: int | None = None,
    lookahead: bool = False,
) -> Circuit:
    """`y` is `a > b`, or another `relation`, for buses of `n` bits. One gate.

    Under `max_weight` it is one gate for each carry block, as in `adder`.

    Examples:
        >>> print(comparator(2))
        y = [a[0] - b[0] + 2*a[1] - 2*b[1] > 0]
    """
    if relation not in (">", ">=", "<", "<="):
        raise InputError(
            f"relation must be '>', '>=', '<' or '<=', not {shown(relation)}; "
            "for '==', use equality"
        )
    sums, a, b = _operands(n, max_weight)
    larger, smaller = (a, b) if ">" in relation else (b, a)
    chain = _chain(sums, larger, _inverted(smaller), TRUE if "=" in relation else FALSE, lookahead)
    return finish(sums, y=chain.into(len(a)))


def equality(n: int, *, max_weight: int | None = None) -> Circuit:
    """`y` is `a == b`, for buses of `n` bits. Two gates.

    Under `max_weight` it is two gates for each carry block, as in `adder`, and an AND of those.

    Examples:
        >>> equality(2)(1, 0, 1, 0), equality(2)(1, 0, 1, 1)
        (1, 0)
    """
    sums, a, b = _operands(n, max_weight)
    return finish(sums, y=one_in_each(sums, list(zip(a, _inverted(b), strict=True))))


def multiplier(
    n: int, m: int | None = None, *, objective: Objective = "gates", max_weight: int | None = None
) -> Circuit:
    """The bus `product` is `a * b`, for buses of `n` and `m` bits (`m` is `n` by default).

    It is AND gates, counters that bring their columns down to two rows, and an adder.

    Args:
        n: The bits in `a`.
        m: The bits in `b`.
        objective: `"gates"` spends one gate on each digit of a counter, and splits wide numbers
            to need fewer than n·m ANDs. `"depth"` settles three digits per level, and ends with
            a lookahead adder.
        max_weight: A bound on every |weight| and |threshold|; at most 255 is used.

    Examples:
        >>> multiplier(2)(1, 1, 0, 1)  # 3 * 2
        (0, 1, 1, 0)
    """
    n = checked_count(n, "n", 1)
    m = n if m is None else checked_count(m, "m", 1)
    sums = new_sums(max_weight)
    check_wires(16 * n * m)
    weight = min(sums.style.max_weight or _MULTIPLIER_WEIGHT, _MULTIPLIER_WEIGHT)
    sums.style = sums.style._replace(max_weight=weight, rows=4)
    if wants_depth(objective):
        sums.style = sums.style._replace(rows=2, radix=3, run=1, lookahead=n + m)
    a, b = input_bus(sums, "a", n), input_bus(sums, "b", m)
    bits = Products(n + m, lambda x, y: sums.draft.and_((x, y)), partial(_add, sums))
    splits = weight >= _LEAST_SPLIT_WEIGHT and not wants_depth(objective)
    bits.multiply(a, b, 1, MOST_SPLITS if splits else 0)
    output_bus(sums, "product", add_columns(sums, as_columns(bits.weights, n + m), n + m))
    return finish(sums)


def _add(sums: Sums, a: Number, b: Number) -> Number:
    columns = list(zip_longest(a, b, fillvalue=FALSE))
    return add_columns(sums, columns, len(columns) + 1)


def _operands(n: int, max_weight: int | None) -> tuple[Sums, list[int], list[int]]:
    n, sums = checked_count(n, "n", 1), new_sums(max_weight)
    check_weight_bits(sums, n)
    check_wires(8 * n)
    return sums, input_bus(sums, "a", n), input_bus(sums, "b", n)


def _summands(
    n: int, max_weight: int | None, objective: Objective
) -> tuple[Sums, list[int], list[int]]:
    """The operands of a block with a gate for each digit, which reads all of its carry block."""
    n, digits = checked_count(n, "n", 1), new_sums(max_weight).style.most_digits
    check_wires(3 * n * min(n, digits or n), "Give a smaller max_weight, or use fewer bits")
    sums, a, b = _operands(n, max_weight)
    sums.style = sums.style._replace(run=1 if wants_depth(objective) else None)
    return sums, a, b


def _chain(sums: Sums, a: list[int], b: list[int], carry: int, lookahead: bool) -> CarryChain:
    levels = len(a) * checked_bit(lookahead, "lookahead")
    return CarryChain(sums, list(zip(a, b, strict=True)), carry, levels)


def _inverted(bits: list[int]) -> list[int]:
    return [bit ^ 1 for bit in bits]
