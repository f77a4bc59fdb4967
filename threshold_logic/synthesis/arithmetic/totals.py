"""Truth tables over a few numbers, and the test of whether a node depends only on their total.

It does if moving a unit from one of the numbers to another never changes it.
"""

from __future__ import annotations

from typing import NamedTuple

from threshold_logic.blocks.intervals import changes_of
from threshold_logic.core.draft import FALSE, TRUE

from .cells import Cover
from .heaps import Heap
from .windows import input_columns


class Number(NamedTuple):
    """A heap's sum or a single input, and the range of its values.

    It may also be the part of a `whole` heap that is left beside the digits of other numbers.
    """

    digits: tuple[int | None, ...]  # the literals, where something reads them
    least: int
    most: int
    heap: Heap | None
    whole: Heap | None = None
    shared: tuple[tuple[int, int], ...] = ()  # the whole's other bits, each with its place


class SumFunction(NamedTuple):
    """A node as a function of a total. A number that is inverted adds `most - value` to it."""

    node: int
    numbers: list[tuple[Number, bool]]
    values: list[int]  # by the total, less the least that it can be

    def heap(self, kept: set[Heap]) -> Heap:
        """The heap that computes it: from the digits of heaps that are kept, else from bits."""
        heap, least = Heap([]), 0
        for number, inverted in self.numbers:
            if number.heap is None or (number.heap in kept and None not in number.digits):
                columns = [[digit] for digit in number.digits if digit is not None]
                least += (1 << len(columns)) - 1 - number.most if inverted else number.least
            else:
                columns = [[bit for bit in column if bit != TRUE] for column in number.heap.columns]
            for place, column in enumerate(columns):
                for bit in column:
                    heap.add_number(place, [bit ^ inverted])
        heap.functions[2 * self.node] = tuple(changes_of(self.values[:1] * least + self.values))
        return heap


class Tables:
    """Truth tables over some numbers, whose digits side by side make the row's number."""

    def __init__(self, cover: Cover, numbers: list[Number], cone: list[int]) -> None:
        columns = input_columns(sum(len(number.digits) for number in numbers))[::-1]
        self._ones = self._valid = ones = (1 << (1 << len(columns))) - 1
        self._tables, self._steps, self._below_most = {FALSE: 0}, {}, {}
        at, parts = 0, {}
        for number in numbers:
            own = columns[at : at + len(number.digits)]
            for digit, column in zip(number.digits, own, strict=True):
                if digit is not None:
                    self._tables[digit >> 1] = column ^ ones * (digit & 1)
            parts[number] = own
            self._steps[number], at = 1 << at, at + len(own)
            self._below_most[number] = self._at_least(own, number.most) ^ ones
            self._valid &= self._at_least(own, number.least) & ~self._at_least(own, number.most + 1)
        for number, own in parts.items():
            if number.whole is not None:
                self._add_up(number.whole, own, number.shared)
        for node in cone:
            self._tables[node] = cover.definitions[node].table(self._tables, ones)

    def as_sum_function(self, node: int, numbers: list[Number]) -> SumFunction | None:
        table, (first, *others) = self._tables[node], numbers
        signed = [(first, False)]
        for number in others:
            rows = self._valid & self._below_most[first] & self._below_most[number]
            one, other = self._steps[first], self._steps[number]
            if not (table >> one ^ table >> other) & rows:
                signed.append((number, False))
            elif not (table >> one + other ^ table) & rows:
                signed.append((number, True))
            else:
                return None
        row = sum(number.least * step for number, step in self._steps.items())
        row += sum((n.most - n.least) * self._steps[n] for n, inverted in signed if inverted)
        octets = table.to_bytes(self._ones.bit_length() // 8 + 1, "little")
        path = [row]
        for number, inverted in signed:
            for _ in range(number.least, number.most):
                path.append(path[-1] + (-1) ** inverted * self._steps[number])
        return SumFunction(node, signed, [octets[row >> 3] >> (row & 7) & 1 for row in path])

    def _add_up(self, whole: Heap, part: list[int], shared: tuple[tuple[int, int], ...]) -> None:
        """The tables of a heap's digits, from those of its own part and of the other numbers."""
        total = part + [0] * (max(whole.digits) + 1 - len(part))
        for bit, place in shared:
            carry = self._tables[bit >> 1] ^ self._ones * (bit & 1)
            for at in range(place, len(total)):
                total[at], carry = total[at] ^ carry, total[at] & carry
        for place, digit in whole.digits.items():
            self._tables[digit >> 1] = total[place] ^ self._ones * (digit & 1)

    def _at_least(self, digits: list[int], bound: int) -> int:
        rows = 0 if bound >> len(digits) else self._ones
        for place, digit in enumerate(digits if rows else ()):
            rows = rows & digit if bound >> place & 1 else rows | digit
        return rows
