"""Gates that take one sum apart, lowered through its digits."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import threshold_logic as tl
from threshold_logic import blocks, strategies
from threshold_logic.lowering import LogicNetwork
from threshold_logic.verification import sums
from threshold_logic.verification.deadline import Deadline
from threshold_logic.verification.exhaustive import first_row
from threshold_logic.verification.miter import Side, join
from threshold_logic.verification.sweeping import portfolio


def miter_with_plain_form(circuit, shared):
    plain = Side(circuit, range(len(circuit.inputs)), range(len(circuit.outputs)), {}, {})
    return join(LogicNetwork(len(circuit.inputs)), plain, plain._replace(sums=shared))[0]


def assert_same_function(circuit, shared):
    miter = miter_with_plain_form(circuit, shared)
    assert first_row(miter.network, miter.target(), Deadline()) is None


@given(strategies.circuits(min_inputs=2, min_gates=3), st.data())
def test_any_sum_at_all_leaves_the_function_as_it_was(circuit, data):
    structure, shared = circuit.structure, {}
    for node, (gate, fanins) in enumerate(structure.wired_gates(), structure.first_gate):
        terms = dict(zip(fanins, gate.integer_form()[0], strict=True))
        terms[data.draw(st.integers(0, node - 1))] = data.draw(st.sampled_from([-3, 1, 2**70]))
        shared[node] = sums.SharedSum(terms)
    assert_same_function(circuit, shared)


@pytest.mark.parametrize(("block", "size"), [(blocks.multiplier, 5), (blocks.popcount, 12)])
def test_the_gates_of_a_sum_are_found(block, size):
    circuit = block(size)
    shared = sums.shared_sums(circuit, 8)
    assert len(shared) >= 3
    assert_same_function(circuit, shared)


def test_a_chain_of_digits_costs_one_tree():
    circuit = blocks.popcount(200)
    plain = Side(circuit, range(200), range(8), {}, {})
    through_sums = plain._replace(sums=sums.shared_sums(circuit, 8))
    network = join(LogicNetwork(200), through_sums, through_sums)[0].network
    assert len(network) - 200 < 5 * 200 + 50


def test_parities_that_exist_only_inside_their_readers():
    """Eight overlapping parity checks and their AND, as in an error corrector."""
    generator, builder = random.Random(0), tl.CircuitBuilder()
    inputs = {name: builder.input(name) for name in (f"x{i}" for i in range(60))}
    groups, remainders = [generator.sample(list(inputs), 15) for _ in range(8)], []
    for group in groups:
        remainder = {inputs[name]: 1 for name in group}
        for digit in 8, 4, 2:
            remainder[builder.gate(dict(remainder), digit - 1)] = -digit
        remainders.append(remainder)
    last = builder.gate(remainders[0], 0)
    for remainder in remainders[1:]:
        last = builder.gate({**remainder, last: 1}, 1)
    builder.output("y", last)
    text = " & ".join(f"({'^'.join(group)})" for group in groups)
    circuit = builder.build()
    assert len(sums.shared_sums(circuit, 8)) == len(circuit.structure.gates)
    assert tl.check_equivalence(circuit, text)


def test_a_long_adder_of_one_gate_a_digit(monkeypatch):
    monkeypatch.setattr(portfolio, "_take_turns", None)  # the first look must do
    builder = tl.CircuitBuilder()
    remainder = {builder.input(f"{bus}[{i}]"): 1 << i for bus in "ab" for i in range(80)}
    for place in reversed(range(81)):
        digit = builder.gate(dict(remainder), (1 << place) - 1)
        builder.output("cout" if place == 80 else f"sum[{place}]", digit)
        remainder[digit] = -(1 << place)
    assert tl.check_equivalence(builder.build(), blocks.adder(80, max_weight=3))
