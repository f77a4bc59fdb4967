"""Covering a network with adder cells, each a proved identity `a + b + c = sum + 2 * carry`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from threshold_logic.core.draft import FALSE

from .aig import Opened
from .matching import Matches, Operands

AND, XOR, MAJORITY, CHOICE = "and", "xor", "majority", "choice"


class Definition(NamedTuple):
    """A node as one operation on literals; `inverse` is 1 if it is that operation inverted."""

    operation: str
    operands: Operands
    inverse: int = 0

    def table(self, tables: dict[int, int], ones: int) -> int:
        """Its truth table, from those of its operands' nodes."""
        a, b, *more = (tables[x >> 1] ^ ones if x & 1 else tables[x >> 1] for x in self.operands)
        if self.operation == AND:
            return a & b ^ ones if self.inverse else a & b
        c = more[0] if more else 0
        if self.operation == XOR:
            return a ^ b ^ c
        return a & b | (a | b) & c if self.operation == MAJORITY else c ^ a & (b ^ c)


@dataclass(eq=False)
class Cell:
    """A full adder on literals; a half adder has a constant input. Unread outputs are None.

    Inverting all five literals keeps the identity true.
    """

    inputs: Operands
    sum: int | None
    carry: int | None

    def invert(self) -> None:
        """Read the same cell in the other polarity."""
        self.inputs = tuple([literal ^ 1 for literal in self.inputs])
        self.sum = None if self.sum is None else self.sum ^ 1
        self.carry = None if self.carry is None else self.carry ^ 1

    def outputs(self) -> list[int]:
        """The nodes that it drives."""
        return [literal >> 1 for literal in (self.sum, self.carry) if literal is not None]


class Cover(NamedTuple):
    """The nodes that the outputs need, and the cells among them."""

    definitions: dict[int, Definition]  # in topological order
    cells: list[Cell]
    readers: dict[int, list[Cell | None]]  # per node; None for a reader that is no cell
    choices: dict[int, list[Operands]]  # the ways in which a node is a multiplexer


def cover_with_cells(opened: Opened, matches: Matches) -> Cover:
    """Define each needed node, by a cell's operation where there is one, and pair them up."""
    cuts = [x for found in matches.majorities.values() for x in found]
    definitions = _needed_definitions(opened, matches, cuts)
    # Not every majority that a cut finds is needed, so sums may have to choose again.
    needed = [d.operands for d in definitions.values() if d.operation == MAJORITY]
    sums = {_leaves(d.operands) for d in definitions.values() if d.operation == XOR}
    if sums.intersection(map(_leaves, cuts)).difference(map(_leaves, needed)):
        definitions = _needed_definitions(opened, matches, needed)
    cells = _paired(definitions)
    readers = _readers(opened, definitions, cells)
    cells += _and_steps(definitions, cells, readers)
    return Cover(definitions, cells, _readers(opened, definitions, cells), matches.choices)


def _leaves(operands: Operands) -> Operands:
    return tuple([literal >> 1 for literal in operands])


def _needed_definitions(
    opened: Opened, matches: Matches, carries: list[Operands]
) -> dict[int, Definition]:
    aig = opened.aig
    summed = {_leaves(operands) for found in matches.xors.values() for operands in found}
    carried = set(map(_leaves, carries))

    def define(node: int) -> Definition:
        if found := matches.majorities.get(node):
            return Definition(MAJORITY, max(found, key=lambda x: _leaves(x) in summed))
        if found := matches.xors.get(node):
            return Definition(XOR, max(found, key=lambda x: (_leaves(x) in carried, -len(x))))
        for operands in matches.choices.get(node, ()):
            if any(literal >> 1 in matches.xors for literal in operands[1:]):
                return Definition(CHOICE, operands)
        for operands, inverse in matches.ands.get(node, ()):
            if _leaves(operands) in summed:
                return Definition(AND, operands, inverse)
        return Definition(AND, (aig.left[node], aig.right[node]))

    needed = set(_leaves(tuple(opened.roots())))
    definitions = {}
    for node in reversed(range(len(aig))):
        if node in needed and aig.kinds[node]:
            definitions[node] = define(node)
            needed.update(_leaves(definitions[node].operands))
    return dict(reversed(definitions.items()))


def _paired(definitions: dict[int, Definition]) -> list[Cell]:
    """A cell for each XOR and each majority, and one for both where they share their operands."""
    sums: dict[Operands, Cell] = {}
    cells = []
    for node, (operation, operands, _) in definitions.items():
        if operation == XOR:
            cells.append(Cell((*operands, FALSE)[:3], 2 * node, None))
            sums[_leaves(operands)] = cells[-1]
    added = {
        leaf
        for d in definitions.values()
        if d.operation in (XOR, MAJORITY)
        for leaf in _leaves(d.operands)
    }
    # Of several carries on the same operands, one that is added further gets the sum.
    for node in sorted(definitions, key=lambda node: node not in added):
        operation, operands, inverse = definitions[node]
        if operation in (XOR, CHOICE):
            continue
        if (cell := sums.pop(_leaves(operands), None)) is not None:
            assert cell.sum is not None
            inputs = (*operands, FALSE)[:3]
            cell.sum ^= (sum(inputs) ^ sum(cell.inputs)) & 1
            cell.inputs, cell.carry = inputs, 2 * node + inverse
        elif operation == MAJORITY:
            cells.append(Cell(operands, None, 2 * node))
    return cells


def _readers(
    opened: Opened, definitions: dict[int, Definition], cells: list[Cell]
) -> dict[int, list[Cell | None]]:
    readers: dict[int, list[Cell | None]] = {}
    for cell in cells:
        for literal in cell.inputs:
            readers.setdefault(literal >> 1, []).append(cell)
    in_cells = {node for cell in cells for node in cell.outputs()}
    others = [x for node, d in definitions.items() if node not in in_cells for x in d.operands]
    for literal in others + opened.roots():
        readers.setdefault(literal >> 1, []).append(None)
    return readers


def _and_steps(
    definitions: dict[int, Definition], cells: list[Cell], readers: dict[int, list[Cell | None]]
) -> list[Cell]:
    """ANDs that belong to a comparison: its columns that have one constant bit."""
    in_cells = {node for cell in cells for node in cell.outputs()}
    ands = {n: d for n, d in definitions.items() if d.operation == AND and n not in in_cells}
    private = {node for node, reading in readers.items() if len(reading) == 1}
    sums = private & {cell.sum >> 1 for cell in cells if cell.sum is not None}
    chain = private & {cell.outputs()[0] for cell in cells if cell.sum is None}
    steps = set()
    for node, definition in ands.items():  # on from a comparison's carry
        if not chain.isdisjoint(_leaves(definition.operands)):
            steps.add(node)
            chain |= {node} & private
    feeding = {leaf for cell in cells if cell.sum is None for leaf in _leaves(cell.inputs)}
    for node in reversed(ands):  # back from its carry in, for as long as digits of a sum are read
        if node in feeding and node in private:
            steps.add(node)
            if not sums.isdisjoint(leaves := _leaves(ands[node].operands)):
                feeding.update(leaves)
    return [Cell((*ands[n].operands, FALSE), None, 2 * n + ands[n].inverse) for n in sorted(steps)]
