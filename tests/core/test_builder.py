import pytest

import threshold_logic as tl
from threshold_logic.core.buses import find_buses


@pytest.fixture
def builder():
    return tl.CircuitBuilder()


def test_repeated_signals_add_and_zero_weights_leave_no_edge(builder):
    a, b, c = map(builder.input, "abc")
    builder.output("y", builder.gate([(a, 1), (a, 1), (b, 0), (c, 1), (~c, 1), (1, 3)], 5))
    circuit = builder.build()
    assert list(circuit.graph.edges(data="weight")) == [("a", "y", 2)]
    assert circuit.graph.nodes["y"]["threshold"] == 1


def test_an_inverted_output_costs_a_gate_only_where_it_must(builder):
    a, b = map(builder.input, "ab")
    both = builder.gate({a: 0.5, b: 0.5}, 0.75)
    builder.output("nand", ~both)
    builder.output("xor", builder.gate({a: 1, b: 1, both: -2}, 0))
    first = builder.build()
    builder.output("and", both)
    builder.output("not", ~a)
    builder.output("one", 1)
    builder.output("wire", b)
    second = builder.build()
    assert (tl.stats(first).gates, tl.stats(second).gates) == (2, 4)
    assert [tl.truth_table(first).bits(name) for name in first.outputs] == ["1110", "0110"]
    assert [tl.truth_table(second).bits(name) for name in second.outputs] == [
        *("1110", "0110", "0001", "1100", "1111", "0101")
    ]
    assert second.drivers["wire"] == "b"


def test_made_up_names_avoid_the_users(builder):
    first = builder.gate({builder.input("g1"): 1}, 0)
    builder.output("g1", builder.gate({first: 1, builder.input("g2"): 1}, 1))
    assert len(builder.build().graph) == 4


def test_buses_wire_by_list(builder):
    bits = builder.input_bus("n", 2)
    swap = tl.compile("out[0] = d[1]; out[1] = d[0] & e")
    builder.output_bus("m", builder.include(swap, {"d": bits, "e": 1}).values())
    assert tl.simulate_buses(builder.build(), n=[1, 2])["m"].tolist() == [2, 1]


def test_included_latches_stay_apart(builder):
    delay = tl.Circuit.from_gates(["d"], {}, {"y": "q"}, [("q", "d", 1)])
    once = builder.include(delay, [builder.input("x")])["y"]
    builder.output("y", builder.include(delay, [once])["y"])
    assert tl.simulate_cycles(builder.build(), [[0]] * 3).ravel().tolist() == [1, 1, 0]


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda b, a: b.input("a"), "already a signal 'a'"),
        (lambda b, a: b.input(""), "is empty"),
        (lambda b, a: [b.output("y", a), b.output("y", a)], "already an output 'y'"),
        (lambda b, a: b.gate({"a": 1}, 0), "'a' is not a signal"),
        (lambda b, a: b.gate([a, a], 0), "pairs"),
        (lambda b, a: tl.CircuitBuilder().output("y", a), "another builder"),
        (lambda b, a: b.include(tl.XOR, {"a": a}), "missing input: b"),
        (lambda b, a: b.include(tl.XOR, [a]), "one signal to each input: a, b"),
        (lambda b, a: b.include(tl.compile("d[0] & d[1]"), {"d": [a]}), "has 2 bits, not 1"),
        (lambda b, a: [b.latch("q"), b.build()], "no next value for latch q"),
        (lambda b, a: b.set_next(a, a), r"latch\(\) returned"),
        (lambda b, a: a and a, "no truth value"),
    ],
)
def test_misuse_is_explained(builder, misuse, message):
    with pytest.raises(tl.ThresholdLogicError, match=message):
        misuse(builder, builder.input("a"))


def test_ports_with_gaps_or_a_clashing_name_are_no_bus():
    ports = ["a[0]", "a[2]", "b", "b[0]", "c[2]", "c[1]"]
    assert find_buses(ports) == {"a[0]": [0], "a[2]": [1], "b": [2], "b[0]": [3], "c": [5, 4]}
