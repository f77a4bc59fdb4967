"""Taking a circuit's gates apart into AND nodes."""

from __future__ import annotations

from functools import lru_cache, reduce
from operator import and_
from typing import NamedTuple

from threshold_logic.core import Circuit, Gate
from threshold_logic.core.circuit import Structure
from threshold_logic.lowering import lower_gate
from threshold_logic.lowering.forms import positive_form

from .aig import Aig, Opened
from .decomposing import MOST_INPUTS, add_table
from .windows import input_columns

_WIDEST_OPENED = 8
_LEAST_CUBES = 3  # fewer hide nothing from a small cut


class _Conjunction(NamedTuple):
    """An AND or OR gate as an AND."""

    flips: dict[int, int]  # by the position of each input, 1 if it is inverted
    inverse: int


def open_circuit(circuit: Circuit) -> Opened:
    """Lower the narrow gates, ANDs and ORs of any width, and sums of products of few signals."""
    structure = circuit.structure
    aig = Aig(structure.first_gate)
    literals, boxes = list(aig.sources), []
    for gate, fanins in structure.wired_gates():
        is_plain = len(fanins) >= _LEAST_CUBES and _as_conjunction(gate) is not None
        if is_plain and (cover := _as_cover(structure, len(literals))):
            table, leaves = cover
            literals.append(add_table(aig, table, [literals[leaf] for leaf in leaves]))
        elif len(fanins) > _WIDEST_OPENED and not is_plain:
            boxes.append(len(literals))
            literals.append(aig.box())
        else:
            literals.append(lower_gate(aig, gate, [literals[fanin] for fanin in fanins]))
    return Opened(circuit, aig, literals, boxes)


@lru_cache(maxsize=1024)
def _as_conjunction(gate: Gate) -> _Conjunction | None:
    form = positive_form(gate)
    if not form.weights or form.bound not in (1, sum(form.weights)):
        return None
    is_or = int(form.bound < sum(form.weights))
    flips = zip(form.positions, form.inverted, strict=True)
    return _Conjunction({position: flip ^ is_or for position, flip in flips}, is_or)


def _as_cover(structure: Structure, top: int) -> tuple[int, list[int]] | None:
    """The table and inputs of an AND or OR with the unnamed ones below it, if there are few."""
    columns, ones = input_columns(MOST_INPUTS), (1 << (1 << MOST_INPUTS)) - 1
    leaves: dict[int, int] = {}

    def table(node: int, levels: int) -> int:
        if len(leaves) > MOST_INPUTS:  # wide gates have far too many paths to follow to the end
            return 0
        at = node - structure.first_gate
        is_inside = node == top or (levels and at >= 0 and structure.labels[at] is None)
        if not is_inside or (gate := _as_conjunction(structure.gates[at])) is None:
            return leaves.setdefault(node, columns[len(leaves) % MOST_INPUTS])
        fanins = structure.fanins[at]
        parts = (table(fanins[i], levels - 1) ^ ones * flip for i, flip in gate.flips.items())
        return reduce(and_, parts) ^ ones * gate.inverse

    result = table(top, 2)
    return (result, list(leaves)) if len(leaves) <= MOST_INPUTS else None
