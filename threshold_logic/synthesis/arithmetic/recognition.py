"""From a circuit to its heaps and the nodes that stay, in an order in which to build them."""

from __future__ import annotations

from itertools import count
from typing import NamedTuple

from threshold_logic.core import Circuit

from .aig import Opened
from .cells import Cover, cover_with_cells
from .chaining import chain_digits
from .equalities import find_equalities
from .heaps import Heap, find_heaps
from .matching import match_cuts
from .multiplying import Formulas, find_formulas
from .network import Network, Step
from .opening import open_circuit
from .ordering import build_order, find_choosers, note_choices
from .parities import regrouped_xors
from .regrouping import regroup_ands
from .rippling import ripple_carries
from .symmetry import find_sum_functions
from .twins import merge_twins, missing_partners


class Recognised(NamedTuple):
    """What was found in a circuit. It does not depend on any limit."""

    opened: Opened
    cover: Cover
    network: Network
    formulas: Formulas


def recognise(circuit: Circuit) -> Recognised:
    """Find the arithmetic in a circuit, once for its life."""
    if Recognised not in circuit.derived:
        circuit.derived[Recognised] = _recognise(circuit)
    found: Recognised = circuit.derived[Recognised]
    return found


def normalised(circuit: Circuit) -> tuple[Opened, Cover]:
    """The circuit with its carries in ripple form, covered by adder cells."""
    opened, matches = match_cuts(merge_twins(regroup_ands(open_circuit(circuit))))
    for _ in range(2):
        if not (recipes := regrouped_xors(opened, matches)):
            break
        opened, matches = match_cuts(opened.rewritten(recipes))
    opened, matches = match_cuts(ripple_carries(opened, matches))
    for _ in range(2):
        if not (partners := missing_partners(opened, matches)):
            break
        opened, matches = match_cuts(opened.rewritten(partners))
    if (chained := chain_digits(opened, matches)) is not None:
        opened, matches = match_cuts(chained)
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
    sinks, first_gate = opened.sinks(), opened.aig.source_count + 1
    network = Network([], operands, cover.definitions, sinks, first_gate, len(opened.aig))

    def with_functions(kept: set[Heap]) -> Network:
        steps: list[Step] = [*operands, *heaps, *(function.heap(kept) for function in functions)]
        return network._replace(order=steps).pruned()

    network = with_functions(set(with_functions(set()).heaps))
    network = network._replace(order=build_order(network.operands, network.heaps, fresh))
    choosers = find_choosers(cover)
    for heap in network.heaps:
        note_choices(heap, cover, choosers)
    return Recognised(opened, cover, network, find_formulas(network, opened.aig))
