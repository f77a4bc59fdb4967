"""From a circuit to its heaps and the nodes that stay, in an order in which to build them."""

from __future__ import annotations

from itertools import count
from typing import NamedTuple

from threshold_logic.core import Circuit

from .aig import Opened, open_circuit
from .cells import XOR, Cover, cover_with_cells
from .equalities import find_equalities
from .heaps import Heap, find_heaps
from .matching import match_cuts
from .ordering import Step, build_order, find_choosers, note_choices
from .regrouping import regroup_ands
from .rippling import ripple_carries
from .symmetry import find_sum_functions
from .twins import merge_twins, missing_partners


class Recognised(NamedTuple):
    """What was found in a circuit. It does not depend on any limit."""

    opened: Opened
    cover: Cover
    operands: dict[int, list[int]]  # for each node that stays, the literals that it reads
    order: list[Step]
    counted_xors: set[int]  # those that only heaps read, and that no other logic feeds

    @property
    def heaps(self) -> list[Heap]:
        """The heaps, each after those that it reads."""
        return [step for step in self.order if isinstance(step, Heap)]


def recognise(circuit: Circuit) -> Recognised:
    """Find the arithmetic in a circuit, once for its life."""
    if Recognised not in circuit.derived:
        circuit.derived[Recognised] = _recognise(circuit)
    found: Recognised = circuit.derived[Recognised]
    return found


def normalised(circuit: Circuit) -> tuple[Opened, Cover]:
    """The circuit with its carries in ripple form, covered by adder cells."""
    opened, matches = match_cuts(merge_twins(regroup_ands(open_circuit(circuit))))
    opened, matches = match_cuts(ripple_carries(opened, matches))
    for _ in range(2):
        if not (partners := missing_partners(opened, matches)):
            break
        opened, matches = match_cuts(opened.rewritten(partners))
    return opened, cover_with_cells(opened, matches)


def _recognise(circuit: Circuit) -> Recognised:
    opened, cover = normalised(circuit)
    fresh = count(2 * len(opened.aig), 2)
    heaps = find_heaps(cover, fresh)
    inner = {node for heap in heaps for node in heap.inner}
    taken = inner | {literal >> 1 for heap in heaps for literal in heap.outputs()}
    operands = {n: list(d.operands) for n, d in cover.definitions.items() if n not in taken}
    operands |= {opened.literals[box] >> 1: opened.fanins(box) for box in opened.boxes}
    functions = find_sum_functions(cover, heaps, set(operands), opened.roots())
    for function in functions:
        del operands[function.node]
    equalities = find_equalities(cover, set(operands), inner)
    for heap in equalities:
        del operands[heap.outputs()[0] >> 1]
    heaps += equalities
    _, kept = _needed(opened, operands, heaps + [f.heap(kept=set()) for f in functions])
    operands, heaps = _needed(opened, operands, heaps + [f.heap(set(kept)) for f in functions])
    order = build_order(operands, heaps, fresh)
    found = Recognised(opened, cover, operands, order, _counted_xors(opened, cover, operands))
    choosers = find_choosers(cover)
    for heap in found.heaps:
        note_choices(heap, cover, choosers)
    return found


def _counted_xors(opened: Opened, cover: Cover, operands: dict[int, list[int]]) -> set[int]:
    shown = {x >> 1 for literals in (*operands.values(), opened.sinks()) for x in literals}
    return {
        node
        for node, literals in operands.items()
        if node not in shown
        and node in cover.definitions
        and cover.definitions[node].operation == XOR
        and len(literals) == 2
        and not any(literal >> 1 in operands for literal in literals)
    }


def _needed(
    opened: Opened, operands: dict[int, list[int]], heaps: list[Heap]
) -> tuple[dict[int, list[int]], list[Heap]]:
    """The nodes and the heaps that the outputs depend on."""
    owner = {literal >> 1: heap for heap in heaps for literal in heap.outputs()}
    needed: set[Step] = set()
    stack = opened.sinks()
    while stack:
        node = stack.pop() >> 1
        if (step := owner.get(node, node)) not in needed:
            needed.add(step)
            stack += step.inputs() if isinstance(step, Heap) else operands.get(step, ())
    nodes = {node: literals for node, literals in operands.items() if node in needed}
    return nodes, [heap for heap in heaps if heap in needed]
