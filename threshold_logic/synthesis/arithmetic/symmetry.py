"""Finding nodes that depend only on a sum: symmetric functions, and what is done with a count."""

from __future__ import annotations

from collections.abc import Iterator

from threshold_logic.blocks.digits import largest_sum, weighed
from threshold_logic.blocks.intervals import changes_of
from threshold_logic.core.draft import TRUE

from .cells import AND, Cover
from .heaps import Heap
from .totals import Number, SumFunction, Tables

_MOST_BITS, _MOST_NUMBERS = 22, 16  # of one table
_ROWS_PER_NODE, _SPARE_ROWS = 1 << 14, 1 << 29  # the work allowed, in table rows
_CHEAPEST_TABLE = 1 << 15  # rows; a smaller one takes no less time
_GATE = 4  # in AND nodes: about what mapping makes one gate of


def find_sum_functions(
    cover: Cover, heaps: list[Heap], stays: set[int], roots: list[int]
) -> list[SumFunction]:
    """The highest of the nodes that stay which are worth rebuilding as functions of a sum."""
    found: dict[int, SumFunction] = {}
    budget = _SPARE_ROWS + _ROWS_PER_NODE * len(cover.definitions)
    for through_heaps in (True, False) if heaps else (True,):
        regions = _Regions(cover, heaps, through_heaps)
        for support, tops in regions.tops(roots):
            if budget <= 0:
                break
            cone = regions.cone(tops)
            rows = 1 << sum(len(number.digits) for number in support)
            budget -= (cost := len(cone) * max(rows, _CHEAPEST_TABLE))
            if cost <= _SPARE_ROWS:
                regions.search(Tables(cover, support, cone), tops, stays, found)
    return list(found.values())


def _gates(function: SumFunction) -> int | None:
    """About how many gates it takes; None for a plain AND or OR, which is best left as it is."""
    changes, count = [at for at in changes_of(function.values) if at], len(function.values) - 1
    if changes in ([1], [count]):
        return None
    gates = count.bit_length() if len(changes) == count else len(changes) // 2 + 1
    return gates if count < 256 else len(changes) * (count.bit_length() // 4) + 1


class _Regions:
    """For each node that depends on few enough numbers, which they are.

    With `through_heaps`, a heap counts as a number only if it depends on too many itself.
    """

    def __init__(self, cover: Cover, heaps: list[Heap], through_heaps: bool) -> None:
        self._cover, self._through_heaps = cover, through_heaps
        self._supports: dict[int, frozenset[Number]] = {}
        self._sizes: dict[int, float] = {}  # of the nodes inside: their share of the AND nodes
        self._order: dict[Number, int] = {}
        self._latest: dict[Number, int] = {}  # the last node that a number's heap drives
        for node in cover.readers:
            if node and node not in cover.definitions:
                self._supports[node] = self._enter([Number((2 * node,), 0, 1, None)], node)
        starts = self._digits_of(heaps)
        for node in cover.definitions:
            if through_heaps or node not in starts:
                self._extend(node)
            if node in starts:
                self._supports.setdefault(node, starts[node])

    def tops(self, roots: list[int]) -> Iterator[tuple[list[Number], list[int]]]:
        """The nodes that are read from outside the regions, grouped by their support."""
        definitions = self._cover.definitions
        outside = (x for n in definitions if n not in self._sizes for x in self._operands(n))
        groups: dict[frozenset[Number], list[int]] = {}
        for node in sorted({*outside, *(root >> 1 for root in roots)} & self._sizes.keys()):
            support = self._supports[node]
            if self._sizes[node] > _GATE and (self._through_heaps or any(n.heap for n in support)):
                groups.setdefault(support, []).append(node)
        return ((self._numbers(nodes[0]), nodes) for nodes in reversed(groups.values()))

    def cone(self, tops: list[int]) -> list[int]:
        """The nodes between the tops and their numbers, in topological order."""
        nodes, stack = set(tops), list(tops)
        while stack:
            below = [x for x in self._operands(stack.pop()) if x in self._sizes and x not in nodes]
            nodes.update(below)
            stack += below
        return sorted(nodes)

    def search(
        self, tables: Tables, tops: list[int], stays: set[int], found: dict[int, SumFunction]
    ) -> None:
        """Go down from the tops as far as the first nodes that are worth rebuilding."""
        stack, seen = list(tops), set(tops)
        while stack:
            node = stack.pop()
            if node in found or node not in self._sizes:
                continue
            if node in stays and (function := self._worthwhile(tables, node)) is not None:
                found[node] = function
                continue
            operands = [x for x in self._operands(node) if x not in seen]
            seen.update(operands)
            stack += operands

    def _worthwhile(self, tables: Tables, node: int) -> SumFunction | None:
        numbers, size = self._numbers(node), self._sizes[node]
        # A heap that goes on after the node might read it.
        if size < 2 * _GATE or any(self._latest[number] > node for number in numbers):
            return None
        function = tables.as_sum_function(node, numbers)
        gates = None if function is None else _gates(function)
        return function if gates is not None and size >= _GATE * (gates + 1) else None

    def _operands(self, node: int) -> list[int]:
        return [x >> 1 for x in self._cover.definitions[node].operands]

    def _numbers(self, node: int) -> list[Number]:
        return sorted(self._supports[node], key=self._order.__getitem__)

    def _enter(self, numbers: list[Number], latest: int) -> frozenset[Number]:
        self._latest[numbers[-1]] = latest
        self._order[numbers[-1]] = len(self._order)
        return frozenset(numbers)

    def _digits_of(self, heaps: list[Heap]) -> dict[int, frozenset[Number]]:
        """The support of each digit of a heap that is small enough to be a number."""
        starts: dict[int, frozenset[Number]] = {}
        plain: dict[int, Number] = {}
        for heap in sorted(heaps, key=lambda heap: max(heap.outputs())):
            number = _as_number(heap)
            if not heap.digits or len(number.digits) > _MOST_BITS:
                continue
            numbers = _in_parts(heap, plain) if self._through_heaps else []
            if not 0 < sum(len(part.digits) for part in numbers) <= _MOST_BITS:
                numbers = [number]
                plain |= {digit >> 1: number for digit in heap.digits.values()}
            support = self._enter(numbers, max(heap.outputs()) >> 1)
            starts |= {digit >> 1: support for digit in heap.digits.values()}
        return starts

    def _extend(self, node: int) -> None:
        operation, operands, _ = self._cover.definitions[node]
        support, size = frozenset[Number](), 1.0 if operation == AND else len(operands) + 1.0
        for literal in operands:
            if (part := self._supports.get(operand := literal >> 1)) is None:
                return
            support |= part
            own = self._sizes.get(operand, _GATE * (operand in self._cover.definitions))
            size += own / len(self._cover.readers[operand])
        if len(support) <= _MOST_NUMBERS and sum(len(n.digits) for n in support) <= _MOST_BITS:
            self._supports[node], self._sizes[node] = support, size


def _as_number(heap: Heap) -> Number:
    terms = weighed(heap.columns)
    most = largest_sum(terms)
    width = max([most.bit_length(), *(place + 1 for place in heap.digits)])
    digits = tuple(heap.digits.get(place) for place in range(width))
    return Number(digits, sum(weight for bit, weight in terms if bit == TRUE), most, heap)


def _in_parts(heap: Heap, plain: dict[int, Number]) -> list[Number]:
    """The numbers whose digits a heap adds, then the rest of it; nothing if there are none."""
    shared = [(x, at) for at, column in enumerate(heap.columns) for x in column if x >> 1 in plain]
    rest = Heap([[x for x in column if x >> 1 not in plain] for column in heap.columns])
    own = _as_number(rest)._replace(whole=heap, shared=tuple(shared))
    if not shared or own.least == own.most:
        return []
    return [*dict.fromkeys(plain[x >> 1] for x, _ in shared), own]
