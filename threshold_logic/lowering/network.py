"""A structurally hashed network of two-input AND and XOR nodes."""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Sequence

from threshold_logic.core.draft import FALSE as FALSE
from threshold_logic.core.draft import TRUE as TRUE

SOURCE_NODE, AND_NODE, XOR_NODE, COUNT_NODE = 0, 1, 2, 3


class LogicNetwork:
    """Nodes in topological order: the constant, the sources, then the operations.

    A literal is twice a node's number, plus one if inverted. Node n is
    `left[n] <kinds[n]> right[n]`, with `left[n] < right[n]`; an XOR's operands are never
    inverted. The three are `array`s, which `numpy.array` copies at once.

    Without `allow_xor`, an XOR is made of three ANDs, and the network is an AIG.
    """

    counter_sizes: tuple[int, ...] = (3,)  # how many bits `count` takes, besides two
    adder_cost = 5  # what a full adder costs, in nodes

    def __init__(self, sources: int, *, allow_xor: bool = True) -> None:
        self.source_count = sources
        self.allow_xor = allow_xor
        self.kinds = array("b", bytes(sources + 1))
        self.left = array("i", [0]) * (sources + 1)
        self.right = array("i", [0]) * (sources + 1)
        self._known: dict[int, int] = {}

    def __len__(self) -> int:
        return len(self.kinds)

    @property
    def sources(self) -> range:
        """The literals of the sources."""
        return range(2, 2 * self.source_count + 2, 2)

    def and_(self, a: int, b: int) -> int:
        """The literal of `a & b`."""
        if a > b:
            a, b = b, a
        if a <= TRUE:
            return b if a else FALSE
        if a ^ b <= 1:
            return a if a == b else FALSE
        return self._known.get(a << 32 | b) or self._add(AND_NODE, a, b, a << 32 | b)

    def or_(self, a: int, b: int) -> int:
        """The literal of `a | b`."""
        return self.and_(a ^ 1, b ^ 1) ^ 1

    def xor(self, a: int, b: int) -> int:
        """The literal of `a ^ b`."""
        inverted = (a ^ b) & 1
        a, b = (a & ~1, b & ~1) if a < b else (b & ~1, a & ~1)
        if a in (FALSE, b):
            return a ^ b ^ inverted
        if not self.allow_xor:
            return self.and_(self.and_(a, b) ^ 1, self.or_(a, b)) ^ inverted
        return (self._known.get(b << 32 | a) or self._add(XOR_NODE, a, b, b << 32 | a)) ^ inverted

    def all_of(self, literals: Iterable[int]) -> int:
        """AND of any width, as a balanced tree."""
        level = sorted(literals) or [TRUE]
        while len(level) > 1:
            pairs = list(map(self.and_, level[::2], level[1::2]))
            level = pairs + level[2 * len(pairs) :]
        return level[0]

    def any_of(self, literals: Iterable[int]) -> int:
        """OR of any width, as a balanced tree."""
        return self.all_of(literal ^ 1 for literal in literals) ^ 1

    def count(self, bits: Sequence[int]) -> Sequence[int]:
        """A half or full adder: the literals of the sum and the carry."""
        a, b, c = (*bits, FALSE)[:3]
        odd = self.xor(a, b)
        return self.xor(odd, c), self.or_(self.and_(a, b), self.and_(odd, c))

    def operands(self, node: int) -> Sequence[int]:
        """The literals that an operation reads."""
        return self.left[node], self.right[node]

    def cone(self, literals: Sequence[int]) -> list[int]:
        """The operation nodes that the literals depend on, in topological order."""
        needed = bytearray(len(self))
        for literal in literals:
            needed[literal >> 1] = 1
        nodes = []
        for node in range(len(self) - 1, self.source_count, -1):
            if needed[node]:
                for operand in self.operands(node):
                    needed[operand >> 1] = 1
                nodes.append(node)
        return nodes[::-1]

    def forget_hashes(self) -> None:
        """Free the table that finds repeated nodes, once the network is complete."""
        self._known = {}

    def _add(self, kind: int, a: int, b: int, key: int) -> int:
        literal = self._known[key] = 2 * len(self.kinds)
        self.kinds.append(kind)
        self.left.append(a)
        self.right.append(b)
        return literal
