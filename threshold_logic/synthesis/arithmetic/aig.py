"""A circuit as AND nodes, which remembers the gates that they came from."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from threshold_logic.core import Circuit
from threshold_logic.lowering import SOURCE_NODE, LogicNetwork


class Aig(LogicNetwork):
    """An AND network in which a wide threshold gate is a box: a source among the other nodes."""

    def __init__(self, sources: int) -> None:
        super().__init__(sources, allow_xor=False)

    def copy(self) -> Aig:
        """A network with the same nodes, which may be edited or added to on its own."""
        twin = Aig(self.source_count)
        twin.kinds, twin.left, twin.right = self.kinds[:], self.left[:], self.right[:]
        twin._known = self._known.copy()
        return twin

    def box(self) -> int:
        """The literal of a new box."""
        return self._add(SOURCE_NODE, 0, 0, 0)

    def majority(self, a: int, b: int, c: int) -> int:
        """The literal that is 1 when two or three of the operands are."""
        return self.or_(self.and_(a, b), self.and_(self.or_(a, b), c))

    def parity(self, a: int, b: int, c: int) -> int:
        """The XOR of the operands."""
        return self.xor(a, self.xor(b, c))

    def conjunction(self, *literals: int) -> int:
        """The AND of the operands."""
        return self.all_of(literals)

    def choice(self, select: int, then: int, otherwise: int) -> int:
        """A multiplexer."""
        return self.or_(self.and_(select, then), self.and_(select ^ 1, otherwise))

    def add_if(self, enable: int, a: int, b: int, c: int) -> int:
        """A multiplexer between `a ^ b ^ c` and `a`."""
        return self.choice(enable, self.parity(a, b, c), a)


Recipe: TypeAlias = tuple[Callable[..., int], tuple[int, ...]]  # a method of Aig, and its operands


class Opened(NamedTuple):
    """A circuit and the network that computes the same."""

    circuit: Circuit
    aig: Aig
    literals: list[int]  # per node of the circuit
    boxes: list[int]  # the circuit's nodes that are boxes

    def sinks(self) -> list[int]:
        """The literals of the outputs and of the latches' next values."""
        structure = self.circuit.structure
        return [self.literals[node] for node in structure.output_nodes + structure.next_nodes]

    def fanins(self, node: int) -> list[int]:
        """The literals that one of the circuit's gates reads."""
        structure = self.circuit.structure
        return [self.literals[fanin] for fanin in structure.fanins[node - structure.first_gate]]

    def roots(self) -> list[int]:
        """The literals that are read from outside the AND nodes."""
        return self.sinks() + [literal for box in self.boxes for literal in self.fanins(box)]

    def moved(self, aig: Aig, literals: list[int]) -> Opened:
        """The same circuit on another network, given each old node's literal there."""
        return self._replace(aig=aig, literals=[literals[x >> 1] ^ (x & 1) for x in self.literals])

    def rewritten(self, recipes: dict[int, Recipe]) -> Opened:
        """The same circuit on a new network, where some nodes are made by an equal recipe."""
        return self.moved(*copy_network(self.aig, recipes))


def copy_network(old: Aig, recipes: dict[int, Recipe]) -> tuple[Aig, list[int]]:
    """A hashed copy, and each node's literal in it. A recipe may read later nodes.

    Where recipes would wait for each other, or for a later box, which may read the node, the node
    keeps its own operands. So every box stays after what it reads.
    """
    new = Aig(old.source_count)
    literals = [0, *new.sources] + [-1] * (len(old) - old.source_count - 1)
    visits = bytearray(len(old))
    for first in range(old.source_count + 1, len(old)):
        stack = [first]
        while stack:
            node = stack.pop()
            if literals[node] >= 0:
                continue
            make, operands = recipes.get(node) or (Aig.and_, (old.left[node], old.right[node]))
            if visits[node] and any(literals[x >> 1] < 0 for x in operands):
                make, operands = Aig.and_, (old.left[node], old.right[node])
            visits[node] = 1
            if missing := [x >> 1 for x in operands if literals[x >> 1] < 0]:
                stack += (node, *missing)
            elif old.kinds[node]:
                literals[node] = make(new, *[literals[x >> 1] ^ (x & 1) for x in operands])
            elif node == first:
                literals[node] = new.box()
            else:
                stack = [first]
    return new, literals
