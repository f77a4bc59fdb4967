"""What an expression computes, by Verilog's rules for widths and signs."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass
from functools import reduce
from typing import TypeAlias

from ..covers import lookup_table
from ..netlist import Net
from ..operations import threshold_gate
from .bits import ONE, ZERO, Bit, Logic, Pending, inverse
from .module import ZERO_NET, Module
from .syntax import COMPARISONS, Node, sized_together

_MOST_LOOKUP_INPUTS = 8


@dataclass
class _Sum:
    """`constant + sum(weight * net)`, which only a comparison can turn back into logic."""

    weights: dict[Net, int]
    constant: int

    def scaled(self, factor: int) -> _Sum:
        return _Sum({net: factor * w for net, w in self.weights.items()}, factor * self.constant)

    def plus(self, other: _Sum) -> _Sum:
        if len(self.weights) < len(other.weights):
            return other.plus(self)
        for net, weight in other.weights.items():
            self.weights[net] = self.weights.get(net, 0) + weight
        self.constant += other.constant
        return self

    def fits(self, width: int, signed: bool) -> bool:
        least = self.constant + sum(w for w in self.weights.values() if w < 0)
        most = self.constant + sum(w for w in self.weights.values() if w > 0)
        if signed:
            return max(~least, most, 0).bit_length() < width
        return least >= 0 and most.bit_length() <= width


# Bits come least significant first. They are extended only when an operator needs them to be.
_Value: TypeAlias = list[Bit] | _Sum


def evaluate(module: Module, logic: Logic, nodes: list[Node], width: int) -> list[Bit]:
    """The bits that an expression gives to a target of some width."""
    evaluator = _Evaluator(module, logic, nodes, width)
    for index in range(len(nodes)):
        evaluator.values.append(evaluator.value(index))
    return evaluator.bits(len(nodes) - 1, width)


class _Evaluator:
    def __init__(self, module: Module, logic: Logic, nodes: list[Node], width: int) -> None:
        self.module, self.logic, self.nodes = module, logic, nodes
        self.values: list[_Value] = []
        self.contexts = [(node.width, node.signed) for node in nodes]
        self.contexts[-1] = max(width, nodes[-1].width), nodes[-1].signed
        for index in reversed(range(len(nodes))):
            node, context = nodes[index], self.contexts[index]
            if node.op in COMPARISONS:
                left, right = (nodes[child] for child in node.children)
                context = max(left.width, right.width), left.signed and right.signed
            for child in sized_together(node.op, node.children):
                self.contexts[child] = context

    def value(self, index: int) -> _Value:
        op, children, width, _, _, value = self.nodes[index]
        if op == "nets":
            if width == 1:  # a vector may well have spare bits that are masked or cut off
                self.module.unread[value[0]] = None
            return [(net, 0) for net in value]
        if op == "wires":
            return list(value)
        if op == "number":
            negative = self.contexts[index][1] and value >> (width - 1)
            return _Sum({}, value - (1 << width) if negative else value)
        if op in ("+", "-", "*", "unary -", "unary +"):
            return self._arithmetic(index)
        if op in COMPARISONS:
            return [self._comparison(index)]
        if op == ">>":
            return self._lookup(index)
        if op in ("&&", "||"):
            a, b = (self.logic.any_of(self.bits(child)) for child in children)
            return [(self.logic.and_ if op == "&&" else self.logic.or_)(a, b)]
        if op.startswith("unary") and op != "unary ~":
            return [self._reduction(op.split()[1], self.bits(children[0]))]
        return self._vector(op, children, value)

    def bits(self, index: int, width: int | None = None) -> list[Bit]:
        """A node's value at its context's width, or its lowest `width` bits."""
        value, (full, signed), node = self.values[index], self.contexts[index], self.nodes[index]
        width = full if width is None else width
        self.module.budget.spend(width, node.position)
        if isinstance(value, _Sum):
            if any(value.weights.values()):
                raise self.module.scanner.unsupported("arithmetic outside < or >", node.position)
            digits = format(value.constant & ((1 << width) - 1), f"0{width}b")
            return [ONE if digit == "1" else ZERO for digit in reversed(digits)]
        if len(value) >= width:
            return value[:width]
        if signed:
            value[-1] = self.logic.wire(value[-1])
        return value + [value[-1] if signed else ZERO] * (width - len(value))

    def _vector(self, op: str, children: tuple[int, ...], repeats: int) -> list[Bit]:
        logic = self.logic
        first, *others = map(self.bits, children)
        if op == "cast":
            return first
        if op == "{}":
            bits = [bit for part in reversed([first, *others]) for bit in part]
            if repeats > 1:
                bits[:] = [logic.wire(bit) for bit in bits] * repeats
            return bits
        if op == "unary ~":
            return list(map(inverse, first))
        if op == "?:":
            select = logic.wire(logic.any_of(first))
            return [logic.mux(select, a, b) for a, b in zip(*others, strict=True)]
        bits = list(map({"&": logic.and_, "|": logic.or_}.get(op, logic.xor), first, others[0]))
        return list(map(inverse, bits)) if "~" in op else bits

    def _reduction(self, op: str, bits: list[Bit]) -> Bit:
        logic = self.logic
        bit = reduce({"&": logic.and_, "^": logic.xor}.get(op.strip("~"), logic.or_), bits)
        return inverse(bit) if op == "!" or "~" in op else bit

    def _lookup(self, index: int) -> list[Bit]:
        """`8'h96 >> {a, b, c}`, which is how Yosys writes a look-up table."""
        node = self.nodes[index]
        table, address = (self.nodes[child] for child in node.children)
        is_small = max(address.width, (table.width - 1).bit_length()) <= _MOST_LOOKUP_INPUTS
        if table.op != "number" or table.signed or not is_small:
            raise self.module.scanner.unsupported("a shift", node.position)
        wires = [self.logic.wire(bit) for bit in self.bits(node.children[1])]
        rows = (1 << (1 << len(wires))) - 1
        return [
            Pending(lookup_table(table.value >> place & rows, len(wires)), deque(wires))
            for place in range(table.width)
        ]

    def _sum(self, index: int) -> _Sum:
        value = self.values[index]
        if isinstance(value, _Sum):
            return value
        self.module.budget.spend(len(value) ** 2 >> 13, self.nodes[index].position)  # its weights
        total = _Sum({}, 0)
        for place, bit in enumerate(value):
            is_sign = self.contexts[index][1] and place == len(value) - 1
            weight, (net, flip) = (-1 if is_sign else 1) << place, self.logic.wire(bit)
            total.constant += flip * weight
            if net != ZERO_NET:
                total.weights[net] = total.weights.get(net, 0) + (-weight if flip else weight)
        return total

    def _arithmetic(self, index: int) -> _Sum:
        node = self.nodes[index]
        a, *rest = map(self._sum, node.children)
        if not rest:
            return a.scaled(-1) if node.op == "unary -" else a
        if node.op != "*":
            return a.plus(rest[0].scaled(-1) if node.op == "-" else rest[0])
        factor, term = (rest[0], a) if a.weights else (a, rest[0])
        product = None if factor.weights else term.scaled(factor.constant)
        largest = max(map(abs, (product.constant, *product.weights.values()))) if product else 0
        if product is None or largest.bit_length() > self.contexts[index][0]:
            problem = "a product of nets" if product is None else "a product that overflows"
            raise self.module.scanner.unsupported(problem, node.position)
        return product

    def _comparison(self, index: int) -> Bit:
        op, children, _, _, position, _ = self.nodes[index]
        if op[0] in "=!":
            differs = self.logic.any_of(map(self.logic.xor, *map(self.bits, children)))
            return differs if op[0] == "!" else inverse(differs)
        left, right = map(self._sum, children)
        width, signed = self.contexts[children[0]]
        if not (left.fits(width, signed) and right.fits(width, signed)):
            raise self.module.scanner.error(
                f"a side of this comparison can wrap around at its width of {width}; use wider "
                "constants, and move what is subtracted to the other side",
                position,
            )
        excess = left.plus(right.scaled(-1)) if op[0] == ">" else right.plus(left.scaled(-1))
        threshold = -excess.constant - op.endswith("=")
        if not excess.weights:
            return ONE if threshold < 0 else ZERO
        gate = threshold_gate(tuple(excess.weights.values()), threshold)
        return Pending(gate, deque((net, 0) for net in excess.weights))
