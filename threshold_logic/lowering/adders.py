"""A gate as a carry-save adder tree: linear in the bits of its weights, however wide it is."""

from __future__ import annotations

from collections.abc import Sequence

from .network import FALSE, TRUE, LogicNetwork


def adder_count(weights: Sequence[int]) -> int:
    """About how many full adders `add_adder_tree` needs."""
    return sum(map(int.bit_count, weights))


def add_adder_tree(
    network: LogicNetwork, weights: Sequence[int], bound: int, operands: Sequence[int]
) -> int:
    """Build `sum >= bound` for positive weights, one binary column at a time from the lowest."""
    columns = _columns(weights, operands)
    reached = TRUE  # whether the sum's low digits are at least the bound's
    for place in range(sum(weights).bit_length()):
        column, taken = sorted(columns[place], key=_is_inverted), 0
        for size in (*network.counter_sizes, 2):
            while len(column) - taken >= size:
                digit, *carries = network.count(column[taken : taken + size])
                taken += size
                column.append(digit)
                for higher, carry in enumerate(carries, place + 1):
                    columns[higher].append(carry)
        digit = column[-1] if column else FALSE
        reached = (network.and_ if bound >> place & 1 else network.or_)(digit, reached)
    return reached


_is_inverted = (1).__and__


def _columns(weights: Sequence[int], operands: Sequence[int]) -> list[list[int]]:
    """For each binary place, the operands whose weight has a 1 there."""
    spare_for_carries = 4
    columns: list[list[int]] = [[] for _ in range(sum(weights).bit_length() + spare_for_carries)]
    for weight, operand in zip(weights, operands, strict=True):
        while weight:
            place = weight.bit_length() - 1
            columns[place].append(operand)
            weight ^= 1 << place
    return columns
