"""One-bit logic on a module's nets, with constants folded and chains of AND made one gate."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache, reduce
from typing import TypeAlias

from .. import operations
from ..netlist import Net, Operation
from .module import ZERO_NET, Module

Wire: TypeAlias = tuple[Net, int]  # a net, and 1 if it is inverted
ZERO: Wire = (ZERO_NET, 0)
ONE: Wire = (ZERO_NET, 1)

_conjunction = lru_cache(maxsize=256)(operations.conjunction)


@dataclass
class Pending:
    """A cell that is not in the netlist yet. It has one reader, which may change it."""

    operation: Operation
    wires: deque[Wire]
    inverted: int = 0


Bit: TypeAlias = Wire | Pending


def inverse(bit: Bit) -> Bit:
    """NOT."""
    if isinstance(bit, Pending):
        bit.inverted ^= 1
        return bit
    return bit[0], bit[1] ^ 1


class Logic:
    """Builds the cells of one statement."""

    def __init__(self, module: Module, line: int) -> None:
        self._module, self._line = module, line

    def drive(self, net: Net, bit: Bit) -> None:
        """Make a net carry a bit."""
        if not isinstance(bit, Pending):
            bit = Pending(operations.and_, deque([bit]))
        nets, flips = zip(*bit.wires, strict=True) if bit.wires else ((), ())
        if bit.operation is operations.and_:
            operation = _conjunction(flips, bit.inverted)
        elif bit.operation is operations.xor:
            operation = operations.xnor if (sum(flips) + bit.inverted) & 1 else operations.xor
        else:
            operation = _with_inversions(bit.operation, flips, bit.inverted)
        self._module.netlist.drive(net, operation, nets, self._line)
        for operand in nets:
            self._module.unread.pop(operand, None)

    def wire(self, bit: Bit) -> Wire:
        """The bit in a form that several cells can read."""
        if not isinstance(bit, Pending):
            return bit
        net = self._module.inner_net()
        self.drive(net, bit)
        return net, 0

    def net(self, bit: Bit) -> Net:
        """A net that carries the bit."""
        if isinstance(bit, Pending) or bit[1]:
            net = self._module.inner_net()
            self.drive(net, bit)
            return net
        self._module.unread.pop(bit[0], None)
        return bit[0]

    def and_(self, a: Bit, b: Bit) -> Bit:
        """AND."""
        if ZERO in (a, b):
            return ZERO
        if ONE in (a, b):
            return b if a == ONE else a
        return self._joined(operations.and_, a, b)

    def or_(self, a: Bit, b: Bit) -> Bit:
        """OR."""
        return inverse(self.and_(inverse(a), inverse(b)))

    def xor(self, a: Bit, b: Bit) -> Bit:
        """XOR."""
        if a in (ZERO, ONE):
            a, b = b, a
        if b in (ZERO, ONE):
            return a if b == ZERO else inverse(a)
        return self._joined(operations.xor, a, b)

    def any_of(self, bits: Iterable[Bit]) -> Bit:
        """Whether some bit is 1."""
        return reduce(self.or_, bits)

    def mux(self, select: Wire, then: Bit, otherwise: Bit) -> Bit:
        """One of two bits."""
        if select in (ZERO, ONE):
            return then if select == ONE else otherwise
        if then in (ZERO, ONE) and then == otherwise:
            return then
        if then in (ZERO, ONE):
            select, then, otherwise = (select[0], select[1] ^ 1), otherwise, then
        if otherwise in (ZERO, ONE):
            return self.and_(select, then) if otherwise == ZERO else self.or_(inverse(select), then)
        return Pending(operations.mux, deque([select, self.wire(then), self.wire(otherwise)]))

    def _joined(self, operation: Operation, a: Bit, b: Bit) -> Pending:
        first, second = self._operands(operation, a), self._operands(operation, b)
        if len(first) < len(second):  # growing the longer one keeps any nesting linear
            second.extendleft(reversed(first))
            return Pending(operation, second)
        first.extend(second)
        return Pending(operation, first)

    def _operands(self, operation: Operation, bit: Bit) -> deque[Wire]:
        if isinstance(bit, Pending) and bit.operation is operation and not bit.inverted:
            return bit.wires
        return deque([self.wire(bit)])


def _with_inversions(operation: Operation, flips: tuple[int, ...], inverted: int) -> Operation:
    if not (inverted or any(flips)):
        return operation
    return lambda draft, literals, name: (
        inverted
        ^ operation(draft, list(map(int.__xor__, literals, flips)), None if inverted else name)
    )
