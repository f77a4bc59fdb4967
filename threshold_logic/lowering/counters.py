"""Counters kept whole, so that a simulator can add many bits in one step."""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from typing import Protocol, Self, TypeVar

from .network import COUNT_NODE, LogicNetwork


class _Bitwise(Protocol):
    def __and__(self, other: Self, /) -> Self: ...
    def __or__(self, other: Self, /) -> Self: ...
    def __xor__(self, other: Self, /) -> Self: ...


Bits = TypeVar("Bits", bound=_Bitwise)


def count_bits(bits: Sequence[Bits]) -> list[Bits]:
    """How many of 3, 7 or 15 values are 1, lane by lane, as binary digits from the lowest."""
    digits = []
    while bits:
        total, carries = bits[0], []
        for a, b in zip(bits[1::2], bits[2::2], strict=True):
            odd = a ^ b
            carries.append(a & b | odd & total)
            total = odd ^ total
        digits.append(total)
        bits = carries
    return digits


class CountingNetwork(LogicNetwork):
    """A network in which adder trees are made of counter nodes.

    A counter is one node per binary digit, in a row. For each, `right` is the digit's place and
    `left` an index into `counted`, where the number of operands stands before their literals.
    """

    counter_sizes = (15, 7, 3)
    adder_cost = 2  # counters run in registers, and need no mapping

    def __init__(self, sources: int) -> None:
        super().__init__(sources)
        self.counted = array("i")
        self.totals: dict[tuple[int, ...], list[int]] = {}  # signals to the digits of their count

    def count(self, bits: Sequence[int]) -> Sequence[int]:
        """The literals of the binary digits of how many of the bits are 1."""
        if len(bits) == 2:
            return super().count(bits)
        digits, first = len(bits).bit_length(), 2 * len(self.kinds)
        self.kinds.extend([COUNT_NODE] * digits)
        self.left.extend([len(self.counted)] * digits)
        self.right.extend(range(digits))
        self.counted.append(len(bits))
        # Inverting every operand inverts every digit, so a kernel may skip the inversions.
        inverted = bits[0] & 1
        self.counted.extend([bit ^ 1 for bit in bits] if inverted else bits)
        return range(first + inverted, first + 2 * digits, 2)

    def operands(self, node: int) -> Sequence[int]:
        """The literals that a node reads; a counter's later digits read its first."""
        if self.kinds[node] != COUNT_NODE:
            return super().operands(node)
        if place := self.right[node]:
            return (2 * (node - place),)
        start = self.left[node] + 1
        return self.counted[start : start + self.counted[start - 1]]
