"""Finding wide gates that two circuits share in different forms, to lower both the same way.

The adder trees of two equal gates share nothing if the weights, the order of the wires or the
polarity differ, and no solver gets through them. Simulation suggests which gates and operands
correspond. A gate stands in for another only once it is proved the same function of the other's
own operands, so a wrong guess costs time and never the answer.
"""

from __future__ import annotations

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice
from typing import NamedTuple, TypeAlias

from threshold_logic.core import Circuit, Gate
from threshold_logic.lowering import Lowered
from threshold_logic.lowering.forms import positive_form
from threshold_logic.simulation import NetworkSimulator

from .deadline import Deadline
from .knapsack import Inequality, can_compare, row_between
from .miter import StandIn

_MOST_NARROW_INPUTS = 12
_ROWS = 256
_MOST_RANKED, _MOST_TRIES = 256, 4

Operand: TypeAlias = tuple[int, int]  # a signature, and which of the gate's operands with it


class WideGate(NamedTuple):
    """A gate, with each signal inverted if need be so as to be 0 on the first simulated row."""

    gate: Gate
    node: int
    literal: int
    signature: int
    inverted: int
    wires: dict[Operand, tuple[int, int]]  # in order: each one's node, and whether it is inverted
    weights: dict[Operand, int]
    threshold: int

    def over(self, operands: Sequence[Operand]) -> Inequality:
        """Its rule, with a weight for each of these operands."""
        return Inequality([self.weights.get(key, 0) for key in operands], self.threshold).reduced()


class Alignment(NamedTuple):
    """What was learnt about one circuit's gates."""

    stand_ins: dict[int, StandIn]  # by node
    hints: list[dict[int, int]]  # values of nodes that tell apart gates that only seemed equal


def is_wide(gate: Gate) -> bool:
    """Whether a gate is past the reach of truth tables, and is no mere AND or OR."""
    if len(gate.weights) <= _MOST_NARROW_INPUTS:
        return False
    form = positive_form(gate)
    return 1 < form.bound < sum(form.weights)


def wide_gates(circuit: Circuit, lowered: Lowered) -> list[WideGate]:
    """Describe a circuit's wide gates. Signatures compare within one network."""
    network, literals, _ = lowered
    rows = random.Random(0)
    columns = [rows.getrandbits(_ROWS) for _ in network.sources]
    values = NetworkSimulator(network, literals).run_ints(columns, _ROWS)
    signatures = [value ^ (1 << _ROWS) - 1 if value & 1 else value for value in values]

    def describe(node: int, gate: Gate, fanins: Sequence[int]) -> WideGate:
        seen, keys = Counter[int](), {}
        for fanin in sorted(fanins, key=literals.__getitem__):
            keys[fanin] = signatures[fanin], seen[signatures[fanin]]
            seen[signatures[fanin]] += 1
        wires = {keys[fanin]: (fanin, values[fanin] & 1) for fanin in fanins}
        rule = Inequality(*gate.integer_form()).inverting([flip for _, flip in wires.values()])
        weights, threshold = rule.negated() if values[node] & 1 else rule
        output = literals[node], signatures[node], values[node] & 1
        return WideGate(
            gate, node, *output, wires, dict(zip(wires, weights, strict=True)), threshold
        )

    numbered = enumerate(circuit.structure.wired_gates(), circuit.structure.first_gate)
    return [describe(node, gate, fanins) for node, (gate, fanins) in numbered if is_wide(gate)]


def align(gates: Sequence[WideGate], models: Sequence[WideGate], deadline: Deadline) -> Alignment:
    """Find among the models a stand-in for each gate that has one."""
    by_signature = defaultdict(list)
    for model in models:
        by_signature[model.signature].append(model)
    shared, result = {model.literal >> 1 for model in models}, Alignment({}, [])
    for gate in (gate for gate in gates if gate.literal >> 1 not in shared):
        deadline.check()
        for model, row in _comparisons(gate, by_signature[gate.signature], deadline):
            if row is None:
                result.stand_ins[gate.node] = _stand_in(model, gate)
                break
            wires = zip(gate.wires.values(), row, strict=True)
            result.hints.append({node: bit ^ inverted for (node, inverted), bit in wires})
    return result


def _comparisons(
    gate: WideGate, models: Sequence[WideGate], deadline: Deadline
) -> Iterator[tuple[WideGate, list[int] | None]]:
    """Models that read only what the gate reads, likeliest first, each with a row that differs."""

    def alikeness(model: WideGate) -> Fraction:
        product = sum(weight * gate.weights[key] for key, weight in model.weights.items())
        return Fraction(product * abs(product), sum(w * w for w in model.weights.values()))

    fitting = (model for model in models if model.wires.keys() <= gate.wires.keys())
    operands = list(gate.wires)
    for model in sorted(islice(fitting, _MOST_RANKED), key=alikeness, reverse=True)[:_MOST_TRIES]:
        ours, theirs = gate.over(operands), model.over(operands)
        if can_compare(ours, theirs):
            yield model, row_between(ours, theirs, deadline)


def _stand_in(model: WideGate, gate: WideGate) -> StandIn:
    wires = [(gate.wires[key], flip) for key, (_, flip) in model.wires.items()]
    operands = [(node, ours ^ theirs) for (node, ours), theirs in wires]
    return StandIn(model.gate, operands, model.inverted ^ gate.inverted)
