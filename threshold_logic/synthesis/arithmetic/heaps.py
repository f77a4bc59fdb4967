"""Adding up the cells' identities into heaps: columns of bits, and the digits of their sum.

A wire between two cells cancels if nothing else reads it and both weigh it alike. What remains
is `sum of inputs = sum of outputs`, and with one output per column, the outputs can only be the
binary digits of the inputs' sum, however the cells were arranged.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from threshold_logic.blocks.digits import largest_sum, weighed
from threshold_logic.core.draft import FALSE, TRUE

from .cells import Cell, Cover

_SHORTEST_COMPARISON = 3  # majorities; fewer fit a cut of the mapper


@dataclass(eq=False)
class Heap:
    """A sum of literals, and the literals that it drives.

    Attributes:
        columns: The literals that weigh 1, 2, 4, ...
        digits: By place, the literals that are digits of the sum.
        carries: By place, the literals that are carries into a column. Only two rows have them.
        functions: The literals that are other functions of the sum, each with where it changes.
        enable: The literal without which the `chosen` digits are not looked at.
        chosen: By node, the multiplexers that alone read a digit: its place, 1 if the digit is
            inverted, and the literal that they give otherwise.
        inner: The nodes that vanish into it.
        spilled: By the node of each digit that only names carries for another heap, the carries
            that it stands for there: all of them for the lowest such digit, none for the others.
    """

    columns: list[list[int]]
    digits: dict[int, int] = field(default_factory=dict)
    carries: dict[int, int] = field(default_factory=dict)
    functions: dict[int, tuple[int, ...]] = field(default_factory=dict)
    enable: int = TRUE
    chosen: dict[int, tuple[int, int, int]] = field(default_factory=dict)
    inner: list[int] = field(default_factory=list)
    spilled: dict[int, list[int]] = field(default_factory=dict)

    @property
    def has_two_rows(self) -> bool:
        """Whether it is two numbers and a carry in at most."""
        return len(self.columns[0]) <= 3 and all(len(column) <= 2 for column in self.columns[1:])

    def inputs(self) -> list[int]:
        """The literals that it reads."""
        return [literal for column in self.columns for literal in column]

    def outputs(self) -> list[int]:
        """The literals that it drives."""
        return [*self.digits.values(), *self.carries.values(), *self.functions]

    def add_number(self, place: int, digits: list[int]) -> None:
        """Add a binary number, shifted by `place`."""
        self.columns += [[] for _ in range(place + len(digits) - len(self.columns))]
        for column, digit in zip(self.columns[place:], digits, strict=False):
            column.append(digit)

    def overflow(self, width: int, fresh: Iterator[int]) -> list[int]:
        """Name the digits from `width` up with fresh literals, for another heap to add."""
        places = range(width, largest_sum(weighed(self.columns)).bit_length())
        self.digits.update(zip(places, fresh, strict=False))
        return [self.digits[place] for place in places]


@dataclass(eq=False)
class _Column:
    """Cells that are joined by their sums, and whose carries all go to the same column."""

    cells: list[Cell]  # the first one's sum is the column's digit
    above: _Column | None
    below: _Column | None = None
    size: int = 0  # of it and the columns below
    inverted: bool = False  # only without carries: the digit is the inverse of the parity

    @property
    def carries(self) -> bool:
        return self.cells[0].carry is not None


def find_heaps(cover: Cover, fresh: Iterator[int]) -> list[Heap]:
    """The heaps that are worth rebuilding. `fresh` gives literals for the wires between them."""
    columns = _gather_columns(cover)
    for column in reversed(columns):
        column.size += len(column.cells)
        if (above := column.above) is not None and column.size > above.size:
            above.below, above.size = column, column.size
    stacks = [_stack(top) for top in columns if top.above is None or top.above.below is not top]
    heaps = {
        column: (heap, place)
        for stack in stacks
        for heap in [Heap([])]
        for place, column in enumerate(stack)
    }
    # Several carries out of a column are known only by their sum, so both sides must be rebuilt.
    tied = {
        heaps[c][0]
        for *_, top in stacks
        if len(top.cells) > 1 and top.above
        for c in (top, top.above)
    }
    inner = {x >> 1 for column in columns for x in _inner_wires(column)}
    for stack in stacks:
        _fill(heaps[stack[0]][0], stack, inner)
    for stack in reversed(stacks):
        if len(stack[-1].cells) > 1 and (above := stack[-1].above) is not None:
            (heap, place), low = heaps[above], heaps[stack[0]][0]
            heap.add_number(place, digits := low.overflow(len(stack), fresh))
            carries = [cell.carry for cell in stack[-1].cells if cell.carry is not None]
            low.spilled = {x >> 1: carries * (x == digits[0]) for x in digits}
    found = {heaps[stack[0]][0]: [cell for c in stack for cell in c.cells] for stack in stacks}
    for heap in found:
        _close_loops(heap, cover)
    _join_chains(found, tied)
    return [heap for heap, cells in found.items() if heap in tied or _is_worthwhile(cells)]


def _gather_columns(cover: Cover) -> list[_Column]:
    """Put each cell in a column, readers first, inverting it to agree with its readers."""
    column_of: dict[Cell, _Column] = {}
    columns = []

    def destination(literal: int | None) -> tuple[_Column | None, bool]:
        """The column that alone reads a literal, and whether it reads the inverse."""
        if literal is None:
            return None, False
        reader, *others = cover.readers[literal >> 1]
        if reader is None or others:
            return None, False
        return column_of[reader], literal not in reader.inputs

    for cell in sorted(cover.cells, key=lambda cell: -max(cell.inputs)):
        home, sum_inverted = destination(cell.sum)
        above, carry_inverted = destination(cell.carry)
        signless = above is not None and not above.carries
        joins = (
            home is not None and home.above is above and home.carries == (cell.carry is not None)
        )
        if cell.carry is not None:
            joins &= above is not None and (signless or sum_inverted == carry_inverted)
        if sum_inverted if joins else carry_inverted:
            cell.invert()
            carry_inverted = not carry_inverted
        if home is None or not joins:
            columns.append(home := _Column([], above))
        if above is not None and carry_inverted:
            above.inverted ^= True
        home.cells.append(cell)
        column_of[cell] = home
    return columns


def _stack(top: _Column) -> list[_Column]:
    stack = [top]
    while (below := stack[-1].below) is not None:
        stack.append(below)
    return stack[::-1]


def _inner_wires(column: _Column) -> list[int]:
    wires = [cell.sum for cell in column.cells[1:]]
    if column.above is not None and (column.above.below is column or len(column.cells) > 1):
        wires += [cell.carry for cell in column.cells]
    return [wire for wire in wires if wire is not None]


def _fill(heap: Heap, stack: list[_Column], inner: set[int]) -> None:
    for place, column in enumerate(stack):
        bits = [x for cell in column.cells for x in cell.inputs if x >> 1 not in inner]
        heap.columns.append([bit for bit in bits if bit != FALSE] + [TRUE] * column.inverted)
        heap.inner += [wire >> 1 for wire in _inner_wires(column)]
        if (digit := column.cells[0].sum) is not None:
            heap.digits[place] = digit
    if (carry := stack[-1].cells[0].carry) is not None and carry >> 1 not in inner:
        heap.digits[len(stack)] = carry


def _close_loops(heap: Heap, cover: Cover) -> None:
    """A digit that only the next column reads is the carry of adding 1 to it."""
    for place, digit in list(heap.digits.items()):
        above = heap.columns[place + 1] if place + 1 < len(heap.columns) else []
        if digit in above and len(cover.readers.get(digit >> 1, ())) == 1:
            above.remove(heap.digits.pop(place))
            heap.columns[place].append(TRUE)
            heap.inner.append(digit >> 1)


def _join_chains(found: dict[Heap, list[Cell]], tied: set[Heap]) -> None:
    """Join two-row adders that were cut only because others read a carry too."""
    chains = [
        heap
        for heap in found
        if heap not in tied and heap.has_two_rows and len(found[heap]) == len(heap.columns)
    ]
    by_carry_in = {literal >> 1: heap for heap in chains for literal in heap.columns[0]}
    for low in reversed(chains):
        while low in found and (carry := low.digits.get(width := len(low.columns))) is not None:
            high = by_carry_in.get(carry >> 1)
            if high is None or high is low or high not in found:
                break
            flip = carry not in high.columns[0]
            rows = [
                [x ^ flip for x in [*c, FALSE, FALSE][: 2 + (not i)]]
                for i, c in enumerate(high.columns)
            ]
            rows[0].remove(carry)
            low.carries[width] = low.digits.pop(width)
            low.columns += [[x for x in column if x != FALSE] for column in rows]
            low.digits.update({width + at: x ^ flip for at, x in high.digits.items()})
            low.carries.update({width + at: x ^ flip for at, x in high.carries.items()})
            low.inner += high.inner
            found[low] += found.pop(high)


def _is_worthwhile(cells: list[Cell]) -> bool:
    """Whether a heap is more than the mapper would see in one cut."""
    sums = sum(cell.sum is not None for cell in cells)
    full = sum(min(cell.inputs) > TRUE for cell in cells)
    return sums > 1 or (sums > 0 and full > 0) or full >= _SHORTEST_COMPARISON
