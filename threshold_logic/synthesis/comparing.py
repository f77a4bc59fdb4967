"""A last comparison of a result with what was given, apart from the proofs of the steps."""

from __future__ import annotations

import random
from functools import cache

from threshold_logic.core import Circuit, Gate, TruthTable
from threshold_logic.simulation import truth_table

from .proving import require

_MOST_ROWS = 96
_MOST_BITS = 1 << 13  # of one node's rows together


def compare_with_table(circuit: Circuit, table: TruthTable) -> None:
    """Check every row that is not a don't-care."""
    actual = truth_table(circuit.combinational())
    for ours, theirs in zip(actual.outputs, table.outputs, strict=True):
        wrong = (actual.ones(ours) ^ table.ones(theirs)) & ~table.dont_cares(theirs)
        require(not wrong, "the result")


def compare_on_samples(circuit: Circuit, given: Circuit) -> None:
    """Check random rows, of which some are mostly zeros and some mostly ones."""
    integer_form = cache(Gate.integer_form)
    forms = map(integer_form, {*circuit.structure.gates, *given.structure.gates})
    heaviest = max((sum(map(abs, (t, *weights))) for weights, t in forms), default=0)
    # Each row is a lane of one integer, wide enough for any sum: no gate needs lowering.
    top = (heaviest + 1).bit_length()
    rows = max(min(_MOST_ROWS, _MOST_BITS // top), 3)
    lanes = sum(1 << row * (top + 1) for row in range(rows))
    third = (1 << rows // 3 * (top + 1)) - 1
    chance, sources = random.Random(0), []
    for _ in range(given.structure.first_gate):
        a, b, c = (chance.getrandbits(lanes.bit_length()) for _ in range(3))
        sources.append(lanes & (a & (b & c | ~third) | (b | c) & third << third.bit_length()))

    def sinks(circuit: Circuit) -> list[int]:
        structure, values = circuit.structure, list(sources)
        for gate, fanins in structure.wired_gates():
            weights, threshold = integer_form(gate)
            total = sum([weight * values[f] for weight, f in zip(weights, fanins, strict=True)])
            values.append(total + lanes * ((1 << top) - threshold - 1) >> top & lanes)
        return [values[node] for node in structure.output_nodes + structure.next_nodes]

    require(sinks(circuit) == sinks(given), "the result")
