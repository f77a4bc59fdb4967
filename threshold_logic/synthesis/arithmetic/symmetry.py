"""Nodes that depend only on a sum: symmetric functions, and whatever is done with a count.

A node's truth table is taken over the digits of the heaps below it and over single inputs. It is a
function of their total if moving a unit from one of these numbers to another never changes it.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from threshold_logic.blocks.digits import largest_sum, weighed
from threshold_logic.blocks.intervals import changes_of
from threshold_logic.core.draft import FALSE, TRUE

from .cells import Cover
from .heaps import Heap
from .windows import input_columns

_MOST_BITS, _MOST_INPUTS = 22, 16  # of a table, and of one over single inputs alone
_LEAST_BITS = 3
_ROWS_PER_NODE, _SPARE_ROWS = 1 << 16, 1 << 30  # the work allowed, in table rows
_CHEAPEST_TABLE = 1 << 15  # rows; a smaller one takes no less time


class Number(NamedTuple):
    """A heap's sum or a single input, and the range of its values."""

    digits: tuple[int | None, ...]  # the literals, where something reads them
    least: int
    most: int
    heap: Heap | None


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


def find_sum_functions(
    cover: Cover, heaps: list[Heap], stays: set[int], roots: list[int]
) -> list[SumFunction]:
    """The highest of the nodes that stay which are worth rebuilding as functions of a sum."""
    found: dict[int, SumFunction] = {}
    budget = _SPARE_ROWS + _ROWS_PER_NODE * len(cover.definitions)
    for through_heaps in (True, False):
        regions = _Regions(cover, heaps, through_heaps)
        for support, tops in regions.tops(roots):
            cone = regions.cone(tops)
            rows = 1 << sum(len(number.digits) for number in support)
            if (cost := len(cone) * max(rows, _CHEAPEST_TABLE)) <= budget:
                budget -= cost
                _search(regions, _Tables(cover, support, cone), tops, stays, found)
    return list(found.values())


def _search(
    regions: _Regions,
    tables: _Tables,
    tops: list[int],
    stays: set[int],
    found: dict[int, SumFunction],
) -> None:
    stack, seen = list(tops), set(tops)
    while stack:
        node = stack.pop()
        if node in found or node not in regions.inside or not _is_large(regions.supports[node]):
            continue
        function = tables.as_sum_function(node, regions.numbers(node)) if node in stays else None
        if function is not None and _is_worthwhile(function):
            found[node] = function
            continue
        operands = [x for x in regions.operands(node) if x not in seen]
        seen.update(operands)
        stack += operands


def _is_large(support: frozenset[Number]) -> bool:
    return sum(len(number.digits) for number in support) >= _LEAST_BITS


def _is_worthwhile(function: SumFunction) -> bool:
    """Not a plain AND or OR, a threshold that fits the mapper's cuts, or a parity."""
    changes = [at for at in changes_of(function.values) if at]
    if len(changes) == len(function.values) - 1:
        return False
    if any(number.heap for number, _ in function.numbers):
        return len(changes) <= 2 * sum(len(number.digits) for number, _ in function.numbers)
    return len(changes) > 1 or (
        len(function.numbers) > 4 and 1 < sum(changes) < len(function.numbers)
    )


class _Regions:
    """For each node that depends on few enough numbers, which they are.

    With `through_heaps`, a heap counts as a number only if it depends on too many itself.
    """

    def __init__(self, cover: Cover, heaps: list[Heap], through_heaps: bool) -> None:
        self._cover, self._through_heaps = cover, through_heaps
        self.supports: dict[int, frozenset[Number]] = {}
        self.inside: set[int] = set()
        self._order: dict[Number, int] = {}
        for node in cover.readers:
            if node and node not in cover.definitions:
                self._start(node, Number((2 * node,), 0, 1, None))
        numbers = {
            x >> 1: number
            for heap in heaps
            for number in _as_number(heap)
            for x in heap.digits.values()
        }
        for node in cover.definitions:
            if through_heaps or node not in numbers:
                self._extend(node)
            if node in numbers and node not in self.supports:
                self._start(node, numbers[node])

    def operands(self, node: int) -> list[int]:
        return [x >> 1 for x in self._cover.definitions[node].operands]

    def numbers(self, node: int) -> list[Number]:
        return sorted(self.supports[node], key=self._order.__getitem__)

    def tops(self, roots: list[int]) -> Iterator[tuple[list[Number], list[int]]]:
        """The nodes that are read from outside the regions, grouped by their support."""
        outside = (
            x for n in self._cover.definitions if n not in self.inside for x in self.operands(n)
        )
        groups: dict[frozenset[Number], list[int]] = {}
        for node in sorted({*outside, *(root >> 1 for root in roots)} & self.inside):
            support = self.supports[node]
            if _is_large(support) and (self._through_heaps or any(n.heap for n in support)):
                groups.setdefault(support, []).append(node)
        return ((self.numbers(nodes[0]), nodes) for nodes in reversed(groups.values()))

    def cone(self, tops: list[int]) -> list[int]:
        nodes, stack = set(tops), list(tops)
        while stack:
            below = [x for x in self.operands(stack.pop()) if x in self.inside and x not in nodes]
            nodes.update(below)
            stack += below
        return sorted(nodes)

    def _start(self, node: int, number: Number) -> None:
        self.supports[node] = frozenset([number])
        self._order.setdefault(number, len(self._order))

    def _extend(self, node: int) -> None:
        parts = [self.supports.get(x) for x in self.operands(node)]
        if all(parts):
            support = frozenset[Number]().union(*filter(None, parts))
            bits = sum(len(number.digits) for number in support)
            if bits <= _MOST_BITS and len(support) <= _MOST_INPUTS:
                self.supports[node] = support
                self.inside.add(node)


def _as_number(heap: Heap) -> Iterator[Number]:
    terms = weighed(heap.columns)
    most = largest_sum(terms)
    if max(heap.digits, default=0) < most.bit_length() <= _MOST_BITS:
        digits = tuple(heap.digits.get(place) for place in range(most.bit_length()))
        yield Number(digits, sum(weight for bit, weight in terms if bit == TRUE), most, heap)


class _Tables:
    """Truth tables over some numbers, whose digits side by side make the row's number."""

    def __init__(self, cover: Cover, numbers: list[Number], cone: list[int]) -> None:
        columns = input_columns(sum(len(number.digits) for number in numbers))[::-1]
        self._ones = self._valid = ones = (1 << (1 << len(columns))) - 1
        self._tables, self._steps, self._below_most = {FALSE: 0}, {}, {}
        at = 0
        for number in numbers:
            own = columns[at : at + len(number.digits)]
            for digit, column in zip(number.digits, own, strict=True):
                if digit is not None:
                    self._tables[digit >> 1] = column ^ ones * (digit & 1)
            self._steps[number], at = 1 << at, at + len(own)
            self._below_most[number] = self._at_least(own, number.most) ^ ones
            self._valid &= self._at_least(own, number.least) & ~self._at_least(own, number.most + 1)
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
        octets = table.to_bytes(self._ones.bit_length() // 8, "little")
        path = [row]
        for number, inverted in signed:
            for _ in range(number.least, number.most):
                path.append(path[-1] + (-1) ** inverted * self._steps[number])
        return SumFunction(node, signed, [octets[row >> 3] >> (row & 7) & 1 for row in path])

    def _at_least(self, digits: list[int], bound: int) -> int:
        rows = 0 if bound >> len(digits) else self._ones
        for place, digit in enumerate(digits if rows else ()):
            rows = rows & digit if bound >> place & 1 else rows | digit
        return rows
