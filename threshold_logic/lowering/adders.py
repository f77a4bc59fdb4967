"""A gate as a carry-save adder tree: linear in the bits of its weights, however wide it is."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence

from .network import FALSE, TRUE, LogicNetwork

_FULL_ADDER_OPERATIONS = 5


def adder_tree_operations(weights: Sequence[int]) -> int:
    """About how many operations `add_adder_tree` makes."""
    return _FULL_ADDER_OPERATIONS * sum(map(int.bit_count, weights))


def add_adder_tree(
    network: LogicNetwork, weights: Sequence[int], bound: int, operands: Sequence[int]
) -> int:
    """Build `sum >= bound` for positive weights, one binary column at a time from the lowest."""
    columns: list[deque[int]] = [deque() for _ in range(sum(weights).bit_length() + 1)]
    for weight, operand in zip(weights, operands, strict=True):
        for place, digit in enumerate(reversed(f"{weight:b}")):
            if digit == "1":
                columns[place].append(operand)
    reached = TRUE  # whether the sum's low bits are at least the bound's
    for place, column in enumerate(columns[:-1]):
        while len(column) > 1:
            a, b = column.popleft(), column.popleft()
            c = column.popleft() if column else FALSE
            odd = network.xor(a, b)
            column.append(network.xor(odd, c))
            columns[place + 1].append(network.or_(network.and_(a, b), network.and_(odd, c)))
        bit = column[0] if column else FALSE
        reached = network.and_(bit, reached) if bound >> place & 1 else network.or_(bit, reached)
    return reached
