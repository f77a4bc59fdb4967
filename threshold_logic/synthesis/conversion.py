"""From a circuit to a netlist, and back."""

from __future__ import annotations

from functools import cache

from threshold_logic.core import Circuit, Gate
from threshold_logic.core.circuit import Structure
from threshold_logic.core.collector import collector_paused

from .building import Builder
from .limits import Limits
from .netlist import Netlist, Rule, rule_on


@collector_paused()
def to_netlist(circuit: Circuit) -> Netlist:
    """The gates that the outputs and latches need, with constants and inverters folded in."""
    structure = circuit.structure
    builder = Builder(structure.first_gate + 1)
    literals = list(builder.sources)
    integer_form = cache(Gate.integer_form)
    for gate, fanins in structure.wired_gates():
        literals.append(builder.gate(rule_on([literals[f] for f in fanins], *integer_form(gate))))
    return builder.finish(literals[n] for n in structure.output_nodes + structure.next_nodes)


@collector_paused()
def to_circuit(netlist: Netlist, ports: Circuit, limits: Limits) -> Circuit:
    """The netlist as a circuit with the ports and latches of `ports`."""
    first_gate, rules, sinks = _without_inverted_sinks(_without_sink_buffers(netlist), limits)
    rules = [rule_on([2 * f for f in fanins], w, t) for fanins, w, t in rules]  # sorted
    gate = cache(Gate)
    sink_nodes = tuple((literal >> 1) - 1 for literal in sinks)
    outputs = len(ports.outputs)
    structure: Structure = ports.structure._replace(
        gates=tuple(gate(rule.weights, rule.threshold) for rule in rules[first_gate:]),
        fanins=tuple(tuple([f - 1 for f in rule.fanins]) for rule in rules[first_gate:]),
        labels=(None,) * (len(rules) - first_gate),
        output_nodes=sink_nodes[:outputs],
        next_nodes=sink_nodes[outputs:],
    )
    return Circuit(structure)


def _without_sink_buffers(netlist: Netlist) -> Netlist:
    literals = list(range(0, 2 * len(netlist.rules), 2))
    for node in netlist.gate_nodes:
        if len(netlist.rules[node].fanins) < 2:
            fanins, weights, threshold = netlist.rules[node].tightened()
            literals[node] = literals[fanins[0]] ^ (weights[0] < 0) if fanins else threshold < 0
    return netlist._replace(sinks=[literals[s >> 1] ^ (s & 1) for s in netlist.sinks]).pruned()


def _without_inverted_sinks(netlist: Netlist, limits: Limits) -> Netlist:
    """Negate the gates that leave only inverted, where limits allow; else add an inverter."""
    rules, plain = list(netlist.rules), set(netlist.sinks)
    inverted = {s >> 1 for s in plain if s & 1 and s ^ 1 not in plain}
    # Negating moves each reader's threshold by its weight.
    readers: dict[int, list[tuple[int, int]]] = {n: [] for n in netlist.gate_nodes if n in inverted}
    for node, rule in enumerate(rules):
        for position, fanin in enumerate(rule.fanins):
            if fanin in readers:
                readers[fanin].append((node, position))
    literals: dict[int, int] = {}
    for node, wires in readers.items():
        changed = {reader: _reading_inverse(rules[reader], at) for reader, at in wires}
        changed[node] = rules[node].negated()
        if all(rule.fits(limits) for rule in changed.values()):
            literals[2 * node + 1] = 2 * node
            for reader, rule in changed.items():
                rules[reader] = rule
    for literal in netlist.sinks:
        if literal not in literals and (literal & 1 or not literal):
            literals[literal] = 2 * len(rules)
            rules.append(rule_on([literal], [1], 0) if literal else Rule((), (), 0))
    return Netlist(netlist.first_gate, rules, [literals.get(s, s) for s in netlist.sinks])


def _reading_inverse(rule: Rule, position: int) -> Rule:
    weights = list(rule.weights)
    weights[position] *= -1
    return Rule(rule.fanins, tuple(weights), rule.threshold + weights[position])
