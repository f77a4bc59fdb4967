"""What is known of a miter after a sweep: which nodes are equal, and which adders matter."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from threshold_logic.lowering import AND_NODE, FALSE

from ..miter import Miter
from ..sweeping.graph import Nodes
from .cells import Cell


class Knowledge:
    """Equal nodes stand for each other here, and the earliest speaks for them all.

    Attributes:
        aliases: For each node, an earlier literal that equals it, or its own.
        exclusive: Pairs of literals, in order, that are never both 1.
        read: The nodes that the open pairs depend on, without the insides of XORs.
        own_cells: By node, the best of the adders whose digit it is.
        cells: By earliest node, the best adder that makes it from earlier ones.
    """

    def __init__(self, miter: Miter, nodes: Nodes, cells: Sequence[Cell]) -> None:
        self.miter, self.operands = miter, miter.network.operands
        self.aliases: list[int] = nodes["alias"].tolist()
        self.levels: list[int] = nodes["level"].tolist()
        never = ((nodes["kind"] == AND_NODE) & (nodes["alias"] == FALSE)).nonzero()[0].tolist()
        self.exclusive = {tuple(sorted(map(self.resolved, self.operands(n)))) for n in never}
        parities = [cell for cell in cells if cell.carry is None]
        self.read = self._read_nodes(parities)
        self._added = {
            self.node(bit) for c in parities if self.node(c.digit) in self.read for bit in c.bits
        }
        self.own_cells: dict[int, Cell] = {}
        self.cells: dict[int, Cell] = {}
        for cell in sorted(cells, key=lambda cell: (self._rank(cell) << 32) - cell.digit):
            self.own_cells[cell.digit >> 1] = cell
            if max(map(self.node, cell.bits)) < (node := self.node(cell.digit)):
                self.cells[node] = cell

    def resolved(self, literal: int) -> int:
        """The earliest literal that is known to equal this one."""
        while (alias := self.aliases[literal >> 1] ^ literal & 1) != literal:
            literal = alias
        return literal

    def node(self, literal: int) -> int:
        """The earliest node that is known to equal a literal or its inverse."""
        return self.resolved(literal) >> 1

    def merge(self, a: int, b: int) -> None:
        """Record that two literals were proved equal."""
        a, b = sorted(map(self.resolved, (a, b)))
        self.aliases[b >> 1] = a ^ b & 1

    def open_pairs(self) -> Iterator[tuple[int, int]]:
        """The pairs of outputs that are not yet known to be equal."""
        pairs = ((self.resolved(a), self.resolved(b)) for a, b in reversed(self.miter.pairs))
        return ((a, b) for a, b in pairs if a != b)

    def has_read_carry(self, cell: Cell) -> bool:
        """Whether something reads an adder's carry. Only then can the carry cancel."""
        return cell.carry is not None and self.node(cell.carry) in self.read

    def adders_in_use(self) -> Iterator[int]:
        """The digits that are read, or whose carries are."""
        return (n for n, cell in self.cells.items() if n in self.read or self.has_read_carry(cell))

    def adders_by_side(self) -> tuple[int, int]:
        """How many full adders the first circuit uses, and how many more the second."""
        full = [n for n, c in self.cells.items() if len(c.bits) == 3 and self.has_read_carry(c)]
        first = sum(node < self.miter.second for node in full)
        return first, len(full) - first

    def _read_nodes(self, parities: Sequence[Cell]) -> set[int]:
        bits = {c.digit >> 1: c.bits for c in sorted(parities, key=lambda cell: -len(cell.bits))}
        read = {0, *(literal >> 1 for pair in self.open_pairs() for literal in pair)}
        for node in range(max(read), self.miter.network.source_count, -1):
            if node in read:
                read.update(map(self.node, bits.get(node) or self.operands(node)))
        return read

    def _rank(self, cell: Cell) -> int:
        """Best is a full adder whose carry another adder takes in; worst, an unread carry."""
        if cell.carry is None:
            return 4 - len(cell.bits)
        carry = self.node(cell.carry)
        if carry not in self.read or carry == self.node(cell.digit):
            return 0
        if len(cell.bits) == 3 and len({0, *map(self.node, (*cell.bits, cell.digit)), carry}) < 6:
            return 0  # true, but no adder: some of its wires never differ
        return 2 * len(cell.bits) + (carry in self._added)
