"""A truth table as gates, by splitting it on one input after another.

Equal and opposite parts are built once, so this is a decision diagram: parity or an adder stays
small, and no table takes more than a few times 2^n / n gates. A small table becomes the
textbook's sum of products where that is no larger.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from math import comb

from ..core.draft import FALSE, TRUE, Draft
from ..core.errors import LimitError
from ..core.ports import positional_names
from ..core.progress import Progress
from ..core.table import TruthTable, input_mask
from ..expressions.compiler import junction

MAX_TABLE_PARTS = 1_000_000

_SUM_OF_PRODUCTS_INPUTS = range(3, 7)  # with two inputs, XOR keeps its usual network


def add_table(draft: Draft, table: TruthTable, sources: Sequence[int]) -> list[int]:
    """Add gates for each output, with don't-cares as 0, and return their literals."""
    with Progress("Turning the table into gates") as progress:
        splitter = _Splitter(draft, sources, progress.advance)
        if len(table) * len(table.outputs) > MAX_TABLE_PARTS:
            splitter.check_size(map(table.ones, table.outputs))
        return [splitter.output(table.ones(output)) for output in table.outputs]


def _gate_count(width: int, add: Callable[[_Splitter], int]) -> int:
    draft = Draft(share=True)
    sources = [draft.input(name) for name in positional_names(width)]
    draft.output("y", add(_Splitter(draft, sources, lambda: None)))
    return len(draft.build(prune=True).structure.gates)


class _Splitter:
    """A part is a column over the last `width` inputs; its first input picks a half."""

    def __init__(self, draft: Draft, sources: Sequence[int], advance: Callable[[], None]) -> None:
        self._draft, self._sources, self._advance = draft, sources, advance
        self._full = [(1 << (1 << width)) - 1 for width in range(len(sources) + 1)]
        self._built: dict[tuple[int, int], int] = {}

    def check_size(self, columns: Iterable[int]) -> None:
        """Count the distinct parts, which is far quicker than building them, up to the limit."""
        seen: list[set[int]] = [set() for _ in self._full]
        room = MAX_TABLE_PARTS
        for column in columns:
            pending = [(column, len(self._sources))]
            while pending:
                part, width = pending.pop()
                part = part ^ self._full[width] if part & 1 else part
                if part and part not in seen[width]:
                    seen[width].add(part)
                    low, high = self._halves(part, width)
                    pending += (low, width - 1), (high, width - 1)
                    if (room := room - 1) < 0:
                        raise LimitError(
                            "the table has too little structure: its circuit passes the limit of "
                            f"{MAX_TABLE_PARTS:,} multiplexers. Give it as an expression or a "
                            "netlist."
                        )

    def output(self, column: int) -> int:
        width = len(self._sources)
        if (vote := self._vote(column)) is not None:
            return vote
        if width in _SUM_OF_PRODUCTS_INPUTS:
            two_levels = _gate_count(width, lambda trial: trial._sum_of_products(column))
            if two_levels <= _gate_count(width, lambda trial: trial._part(column, width)):
                return self._sum_of_products(column)
        return self._part(column, width)

    def _sum_of_products(self, column: int) -> int:
        cubes, _ = self._cover(column, column, len(self._sources))
        products = [junction(self._draft, cube, decider=FALSE) for cube in cubes]
        return junction(self._draft, products, decider=TRUE)

    def _cover(self, must: int, may: int, width: int) -> tuple[list[list[int]], int]:
        """Minato and Morreale's irredundant products between two columns, and what they cover."""
        if not must or may == self._full[width]:
            return ([[]], may) if must else ([], 0)
        (must0, must1), (may0, may1) = self._halves(must, width), self._halves(may, width)
        cubes0, low = self._cover(must0 & ~may1, may0, width - 1)
        cubes1, high = self._cover(must1 & ~may0, may1, width - 1)
        cubes, both = self._cover(must0 & ~low | must1 & ~high, may0 & may1, width - 1)
        select = self._sources[-width]
        split = [[select ^ 1, *cube] for cube in cubes0] + [[select, *cube] for cube in cubes1]
        return split + cubes, low | both | (high | both) << (1 << (width - 1))

    def _vote(self, column: int) -> int | None:
        """One gate, if the column is "at least k of these inputs or their inverses"."""
        width = len(self._sources)
        voters: list[tuple[int, int]] = []  # (literal, its column)
        for position, literal in enumerate(self._sources):
            mask = input_mask(position, width)
            lean = 2 * (column & mask).bit_count() - column.bit_count()
            if lean:
                voters.append((literal, mask) if lean > 0 else (literal ^ 1, mask ^ self._full[-1]))
        rows, needed = column.bit_count() >> (width - len(voters)), len(voters) + 1
        while rows > 0:
            needed -= 1
            rows -= comb(len(voters), needed)
        if rows or len(voters) < 2:
            return None
        reached = [self._full[-1]] + [0] * needed  # the rows with at least 0, 1, ... votes
        for _, mask in voters:
            for votes in range(needed, 0, -1):
                reached[votes] |= reached[votes - 1] & mask
        if reached[needed] != column:
            return None
        return self._draft.at_least(needed, [literal for literal, _ in voters])

    def _halves(self, column: int, width: int) -> tuple[int, int]:
        return column & self._full[width - 1], column >> (1 << (width - 1))

    def _part(self, column: int, width: int) -> int:
        # The recursion is as deep as the table has inputs, 32 at most.
        if not column or column == self._full[width]:
            return TRUE if column else FALSE
        if (known := self._built.get((column, width))) is not None:
            return known
        if (known := self._built.get((column ^ self._full[width], width))) is not None:
            return known ^ 1
        self._advance()
        literal = self._built[column, width] = self._split(column, width)
        return literal

    def _split(self, column: int, width: int) -> int:
        draft, select, full = self._draft, self._sources[-width], self._full[width - 1]
        low, high = self._halves(column, width)
        if low == high:
            return self._part(low, width - 1)
        if low ^ high == full and low not in (0, full):
            return draft.xor(select, self._part(low, width - 1))
        if not low or not high:
            return self._chain(column, width, FALSE)
        if full in (low, high):
            return self._chain(column, width, TRUE)
        otherwise, then = self._part(low, width - 1), self._part(high, width - 1)
        if low & high == low:  # otherwise | select & then
            return draft.gate((select, then, otherwise), (1, 1, 2), 1)
        if low & high == high:
            return draft.gate((select ^ 1, otherwise, then), (1, 1, 2), 1)
        return draft.ite(select, then, otherwise)

    def _chain(self, column: int, width: int, decider: int) -> int:
        """One AND (or OR) over all the leading inputs that can force a 0 (or a 1)."""
        literals = []
        while width:
            low, high = self._halves(column, width)
            forced = self._full[width - 1] if decider == TRUE else 0
            if low != high:
                if forced not in (low, high):
                    literals.append(self._part(column, width))
                    break
                literals.append(self._sources[-width] ^ (high == forced) ^ decider)
            column, width = high if low == forced else low, width - 1
        return junction(self._draft, literals, decider)
