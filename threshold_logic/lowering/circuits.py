"""Lowering a whole circuit."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from threshold_logic.core import Circuit

from .gates import lower_gate, plan_for
from .network import LogicNetwork


class Lowered(NamedTuple):
    """A circuit as a logic network, whose sources are the inputs and then the latch states."""

    network: LogicNetwork
    node_literals: list[int]  # per node of the circuit
    sinks: list[int]  # the outputs, then the latches' next values


def lower(circuit: Circuit, *, allow_xor: bool = True) -> Lowered:
    """Lower a circuit once for its life. The result is shared: do not add to its network."""
    key = Lowered, allow_xor
    if key not in circuit.derived:
        network = LogicNetwork(circuit.structure.first_gate, allow_xor=allow_xor)
        circuit.derived[key] = lower_into(network, circuit, network.sources)
    lowered: Lowered = circuit.derived[key]
    return lowered


def lower_into(network: LogicNetwork, circuit: Circuit, sources: Sequence[int]) -> Lowered:
    """Add a circuit to a network, fed by a literal for each of its inputs and states."""
    structure, literals = circuit.structure, list(sources)
    adder_cost, and_ = network.adder_cost, network.and_
    for gate, fanins in structure.wired_gates():
        if flips := (gate.derived.get(adder_cost) or plan_for(gate, adder_cost)).single_and:
            (a, b), (flip_a, flip_b, flip) = fanins, flips
            literals.append(and_(literals[a] ^ flip_a, literals[b] ^ flip_b) ^ flip)
        else:
            literals.append(lower_gate(network, gate, [literals[fanin] for fanin in fanins]))
    sinks = structure.output_nodes + structure.next_nodes
    return Lowered(network, literals, [literals[node] for node in sinks])
