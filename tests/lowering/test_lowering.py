import itertools
import random

import pytest
from hypothesis import given

import threshold_logic as tl
from threshold_logic import strategies
from threshold_logic.lowering import XOR_NODE, LogicNetwork, lower, lower_gate
from threshold_logic.lowering.adders import add_adder_tree
from threshold_logic.lowering.diagrams import add_diagram, decision_diagram
from threshold_logic.lowering.forms import positive_form


def values(network, literals, row):
    nodes = [0, *row]
    for node in range(len(nodes), len(network)):
        a, b = (nodes[x >> 1] ^ (x & 1) for x in network.operands(node))
        nodes.append(a ^ b if network.kinds[node] == XOR_NODE else a & b)
    return [nodes[literal >> 1] ^ (literal & 1) for literal in literals]


@given(strategies.gates(max_inputs=6))
def test_the_diagram_and_the_adder_tree_both_equal_the_gate(gate):
    network, form = LogicNetwork(len(gate.weights)), positive_form(gate)
    literals = [lower_gate(network, gate, network.sources)]
    if form.weights:
        operands = [network.sources[p] ^ i for p, i in zip(*form[:2], strict=True)]
        diagram = decision_diagram(form.weights, form.bound, budget=1000)
        literals.append(add_diagram(network, diagram, operands))
        literals.append(add_adder_tree(network, form.weights, form.bound, operands))
    for row in itertools.product((0, 1), repeat=len(gate.weights)):
        assert set(values(network, literals, row)) == {gate(*row)}


@given(strategies.circuits(max_inputs=4))
def test_an_aig_has_no_xor_and_equals_the_circuit(circuit):
    network, _, sinks = lower(circuit, allow_xor=False)
    assert XOR_NODE not in network.kinds
    for row in itertools.product((0, 1), repeat=len(circuit.inputs)):
        expected = circuit.evaluate(dict(zip(circuit.inputs, row, strict=True)))
        assert values(network, sinks, row) == list(expected.values())


@pytest.mark.parametrize("bits", [1, 8, 70])
def test_a_wide_gate_is_linear_in_the_bits_of_its_weights(bits):
    chance = random.Random(bits)
    weights = [chance.randint(1, 2**bits - 1) for _ in range(300)]
    network = lower(tl.compile(tl.Gate(weights, sum(weights) // 2))).network
    assert len(network) <= 7 * 300 * bits


def test_a_comparator_takes_its_small_diagram():
    weights = [sign * 2**place for place in range(64) for sign in (1, -1)]
    network = lower(tl.compile(tl.Gate(weights, 0))).network
    assert len(network.cone([2 * len(network) - 2])) <= 5 * 64
