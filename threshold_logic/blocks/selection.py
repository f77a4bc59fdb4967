"""Blocks that pick one of many by a binary number."""

from __future__ import annotations

from threshold_logic.core import Circuit
from threshold_logic.core.ports import checked_count

from .digits import Sums
from .intervals import all_of
from .options import check_wires, finish, input_bus, new_sums, output_bus

_TOO_MANY_SELECT_BITS = 64  # keeps the size estimate itself small


def decoder(n: int, *, max_weight: int | None = None) -> Circuit:
    """`y[i]` is 1 when the bus `select`, of `n` bits, equals i. 2ⁿ gates at depth 1.

    Examples:
        >>> decoder(2)(0, 1)
        (0, 0, 1, 0)
    """
    n, sums = checked_count(n, "n", 1), new_sums(max_weight)
    check_wires(n << min(n, _TOO_MANY_SELECT_BITS))
    select = input_bus(sums, "select", n)
    output_bus(sums, "y", [all_of(sums, _matching(select, i)) for i in range(1 << n)])
    return finish(sums)


def multiplexer(n: int, width: int | None = None, *, max_weight: int | None = None) -> Circuit:
    """`y` is `data[i]` when the bus `select`, of `n` bits, equals i. 2ⁿ gates at depth 2.

    With a `width`, it picks one of the buses `data0`, `data1`, ... for the bus `y`, and has 2ⁿ
    gates for each bit.

    Examples:
        >>> print(multiplexer(1))
        g1 = [-select[0] + data[0] > 0]
        y = [select[0] + data[1] + 2*g1 > 1]
    """
    n, sums = checked_count(n, "n", 1), new_sums(max_weight)
    bits = 1 if width is None else checked_count(width, "width", 1)
    check_wires(bits * (n + 2) << min(n, _TOO_MANY_SELECT_BITS))
    select = input_bus(sums, "select", n)
    if width is None:
        return finish(sums, y=_pick(sums, select, input_bus(sums, "data", 1 << n)))
    buses = [input_bus(sums, f"data{i}", bits) for i in range(1 << n)]
    output_bus(sums, "y", [_pick(sums, select, list(data)) for data in zip(*buses, strict=True)])
    return finish(sums)


def _pick(sums: Sums, select: list[int], data: list[int]) -> int:
    *others, last = ([*_matching(select, i), bit] for i, bit in enumerate(data))
    picked = [all_of(sums, literals) for literals in others]
    if len(last) > (sums.style.max_weight or len(last)):
        return sums.draft.or_([*picked, all_of(sums, last)])
    # The output gate does the last AND itself.
    return sums.reaches([(bit, 1) for bit in last] + [(p, len(last)) for p in picked], len(last))


def _matching(select: list[int], value: int) -> list[int]:
    return [bit ^ (~value >> place & 1) for place, bit in enumerate(select)]
