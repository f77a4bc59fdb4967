"""The search for the smallest circuit of a table."""

from collections import Counter
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from threshold_logic import TruthTable, blocks, stats, strategies, truth_table
from threshold_logic.synthesis.exact import smallest_circuit
from threshold_logic.synthesis.limits import Limits

limits = st.builds(Limits, *(st.none() | st.integers(least, 5) for least in (2, 1, 1)))


def gates(f, **options):
    return stats(smallest_circuit(truth_table(f), Limits(**options))).logic_gates


def classes(width):
    """One function of each class under renaming and inversion, with the size of its class."""
    rows, seen = np.arange(1 << width), set()
    bits = rows[:, None] >> np.arange(width) & 1
    orders = [bits[:, order] @ (1 << np.arange(width)) for order in permutations(range(width))]
    moves = np.array([order ^ flips for order in orders for flips in rows])
    for function in range(1 << len(rows)):
        if function not in seen:
            images = ((function >> moves & 1) @ (1 << rows)).tolist()
            members = {*images, *(image ^ (1 << len(rows)) - 1 for image in images)}
            seen |= members
            yield function, len(members)


@pytest.mark.parametrize(
    ("width", "census"), [(3, {1: 104, 2: 152}), (4, {1: 1882, 2: 50284, 3: 13370})]
)
def test_every_class_gets_its_least_count(width, census):
    counts = Counter()
    for function, size in classes(width):
        counts[max(1, gates(TruthTable.from_bits(f"{function:0{1 << width}b}")))] += size
    assert counts == census


def test_xor_and_full_adder_are_two_gates():
    circuit = smallest_circuit(truth_table("a ^ b"), Limits())
    assert str(circuit) == "g1 = [a + b > 1]\ny = [a + b - 2*g1 > 0]"
    assert gates("sum = a ^ b ^ c; carry = maj(a, b, c)") == 2


def test_wider_functions():
    assert gates(blocks.comparator(5)) == 1
    assert gates(blocks.parity(9)) == gates(blocks.popcount(12)) == 4
    assert gates(blocks.exactly(3, 10)) == 2
    assert gates(blocks.adder(3)) == 4
    assert gates("maj(a, b, c, d, e) & ~(a & b & c)") == 2
    assert gates("x = a ^ b; y = c ^ d; z = maj(e, f, g, h, i)") == 5


def test_dont_cares_are_used():
    assert gates(TruthTable.from_bits("011-")) == 1
    assert gates(TruthTable.from_bits("0110 1001 1001 011-")) == 2


def test_limits_cost_gates_or_leave_nothing():
    assert gates("a ^ b", max_fan_in=2) == 3
    assert gates("a & b & c & d", max_fan_in=2) == 3
    assert gates(blocks.parity(4), max_depth=2) == 3
    assert smallest_circuit(truth_table("a ^ b"), Limits(max_depth=1)) is None
    assert smallest_circuit(truth_table(blocks.multiplexer(3)), Limits()) is None


@settings(max_examples=40)
@given(strategies.truth_tables(max_inputs=5, dont_cares=True), limits)
def test_result_agrees_and_keeps_limits(table, limits):
    circuit = smallest_circuit(table, limits)
    if circuit is None:
        assert limits != Limits() or len(table.inputs) > 4
        return
    assert (circuit.inputs, circuit.outputs) == (table.inputs, table.outputs)
    assert all(map(limits.allows, circuit.structure.gates))
    assert limits.max_depth is None or stats(circuit).logic_depth <= limits.max_depth
    for row, wanted in table:
        got = circuit.evaluate(dict(zip(table.inputs, row, strict=True))).values()
        assert all(want in (None, bit) for want, bit in zip(wanted, got, strict=True))
