"""From a circuit to its heaps and the nodes that stay, in an order in which to build them."""

from __future__ import annotations

from itertools import count
from typing import NamedTuple

from threshold_logic.core import Circuit

from .aig import Opened, open_circuit
from .cells import Cover, cover_with_cells
from .heaps import Heap, find_heaps
from .matching import match_cuts
from .ordering import Step, build_order, find_choosers, note_choices
from .regrouping import regroup_ands
from .rippling import ripple_carries


class Recognised(NamedTuple):
    """What was found in a circuit. It does not depend on any limit."""

    opened: Opened
    cover: Cover
    operands: dict[int, list[int]]  # for each node that stays, the literals that it reads
    order: list[Step]
    inner: set[int]  # the nodes that vanish into heaps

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
    opened, matches = match_cuts(regroup_ands(open_circuit(circuit)))
    opened, matches = match_cuts(ripple_carries(opened, matches))
    return opened, cover_with_cells(opened, matches)


def _recognise(circuit: Circuit) -> Recognised:
    opened, cover = normalised(circuit)
    fresh = count(2 * len(opened.aig), 2)
    heaps = find_heaps(cover, fresh)
    inner = {node for heap in heaps for node in heap.inner}
    taken = inner | {literal >> 1 for heap in heaps for literal in heap.outputs()}
    operands = {n: list(d.operands) for n, d in cover.definitions.items() if n not in taken}
    operands |= {opened.literals[box] >> 1: opened.fanins(box) for box in opened.boxes}
    found = Recognised(opened, cover, operands, build_order(operands, heaps, fresh), inner)
    choosers = find_choosers(cover)
    for heap in found.heaps:
        note_choices(heap, cover, choosers)
    return found
