import collections
import copy
import pickle

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

import threshold_logic as tl
from threshold_logic import strategies


def chain(length):
    builder = tl.CircuitBuilder()
    signal, other = builder.input("a"), builder.input("b")
    for _ in range(length):
        signal = builder.gate({signal: -1, other: -1}, -2)
    builder.output("y", signal)
    return builder.build()


def toggle():
    builder = tl.CircuitBuilder()
    state = builder.latch("q")
    builder.set_next(state, builder.include(tl.XOR, [state, builder.input("t")])["y"])
    builder.output("out", state)
    return builder.build()


@given(strategies.circuits(), st.data())
def test_the_graph_computes_what_the_evaluator_does(circuit, data):
    row = data.draw(strategies.assignments(circuit))
    graph, values, steps = circuit.graph, dict(row), tl.trace(circuit, row)
    for node in nx.topological_sort(graph):
        if node not in row:
            total = sum(w * values[source] for source, _, w in graph.in_edges(node, "weight"))
            threshold = graph.nodes[node]["threshold"]
            values[node] = int(total > threshold)
            assert steps[node] == (total, threshold, values[node])
    expected = {name: values[driver] for name, driver in circuit.drivers.items()}
    assert circuit.evaluate(row) == steps.outputs == expected


@given(strategies.circuits(max_latches=2))
def test_copies_are_equal_and_keep_their_names(circuit):
    for twin in (
        tl.Circuit.from_networkx(circuit.graph.copy()),
        pickle.loads(pickle.dumps(circuit)),
        copy.deepcopy(circuit),
    ):
        assert twin == circuit
        assert hash(twin) == hash(circuit)
        assert (twin.node_names, twin.latches) == (circuit.node_names, circuit.latches)


def test_equality_is_structural():
    gates = {"nand": ({"b": -1, "a": -1}, -2), "or": ({"a": 1, "b": 1}, 0)}
    top = {"top": ({"or": 1, "nand": 1}, 1)}
    assert tl.Circuit.from_gates(["a", "b"], gates | top, {"y": "top"}) == tl.XOR
    assert tl.Circuit.from_gates(["b", "a"], gates | top, {"y": "top"}) != tl.XOR
    assert tl.Circuit.from_gates(["a", "b"], gates | top, {"y": "or"}) != tl.XOR
    heavier = {"top": ({"or": 2, "nand": 2}, 2)}
    assert tl.Circuit.from_gates(["a", "b"], gates | heavier, {"y": "top"}) != tl.XOR


@pytest.mark.parametrize(
    "edit",
    [
        lambda c: c.graph.add_edge("y", "a"),
        lambda c: c.graph.remove_node("a"),
        lambda c: c.graph.nodes["y"].update(threshold=0),
        lambda c: c.graph.nodes["a"].setdefault("threshold", 0),
        lambda c: c.graph.edges["a", "g1"].__setitem__("weight", 0),
        lambda c: c.graph["a"]["g1"].clear(),
        lambda c: c.graph.graph.pop("outputs"),
        lambda c: nx.set_edge_attributes(c.graph, 0, "weight"),
        lambda c: pickle.loads(pickle.dumps(c.graph)).nodes["y"].clear(),
        lambda c: c.drivers.__setitem__("y", "a"),
        lambda c: setattr(c, "inputs", ()),
    ],
)
def test_edits_raise(edit):
    with pytest.raises(tl.ReadOnlyError, match="immutable"):
        edit(tl.compile("a ^ b"))


def test_an_edited_copy_comes_back():
    graph = tl.XOR.graph.copy()
    graph.nodes["y"]["threshold"] = 1.5
    graph.add_edge("force", "y", weight=2)
    edited = tl.Circuit.from_networkx(graph)
    assert edited.inputs == ("a", "b", "force")
    assert tl.truth_table(edited).bits() == "01111101"
    assert tl.truth_table(tl.XOR).bits() == "0110"


def test_a_renamed_input_keeps_its_place():
    assert tl.Circuit.from_networkx(nx.relabel_nodes(tl.XOR.graph, {"a": "p"})).inputs == ("p", "b")


def test_a_graph_made_by_hand_in_any_order():
    graph = nx.MultiDiGraph()
    graph.add_nodes_from([("out", {"threshold": -1}), (7, {"threshold": 1})])
    graph.add_weighted_edges_from([(7, "out", -1), ("a", 7, 1), ("a", 7, 1), ("b", 7, 1)])
    circuit = tl.Circuit.from_networkx(graph, inputs=["b", "a"])
    assert (circuit.outputs, tl.truth_table(circuit).bits()) == (("out",), "1010")


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda g: g.add_edge("y", "g1", weight=1), "loop through g1, y"),
        (lambda g: g.add_edge("y", "y", weight=1), "loop through y"),
        (lambda g: g.nodes["a"].update(next="y"), r"load the file with read\(path\)"),
        (lambda g: g.add_edge("a", "y"), "edge 'a' -> 'y' has no weight"),
        (lambda g: g.nodes["g1"].clear(), "'g1' has incoming edges but no threshold"),
        (lambda g: g.remove_node("y"), "output 'y' reads 'y', which is not a node"),
        (lambda g: g.add_edge("a", "y", weight=float("nan")), "'a' -> 'y' must be finite"),
    ],
)
def test_a_bad_graph_is_explained(edit, message):
    graph = tl.XOR.graph.copy()
    edit(graph)
    with pytest.raises(tl.ThresholdLogicError, match=message):
        tl.Circuit.from_networkx(graph)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"a": 1}, "missing input: b"),
        (collections.defaultdict(int, a=1, c=1), "missing input: b; unknown input: c"),
        ({"a": 1, "b": 0, "c": 1}, "unknown input: c"),
        ({"a": 1, "b": 2}, "input 'b' must be 0 or 1, not 2"),
        ({"a": "1", "b": 0}, "input 'a' must be 0 or 1, not '1'"),
        ({"a": [1], "b": 0}, "input 'a' must be 0 or 1"),
        ({"a": 10**5000, "b": 0}, "not a huge number"),
        ([1, 0], "must be a dict"),
    ],
)
def test_bad_rows_are_refused(values, message):
    with pytest.raises(tl.ThresholdLogicError, match=message):
        tl.XOR.evaluate(values)


def test_inputs_may_be_named_like_parameters():
    assert tl.compile("self & values").evaluate(self=1, values=1) == {"y": 1}


def test_latches_are_cut_into_ports():
    circuit = toggle()
    assert (circuit.inputs, circuit.outputs) == (("t",), ("out",))
    assert circuit.combinational().inputs == ("t", "q")
    assert circuit.combinational().evaluate(t=1, q=1) == {"out": 1, "q_next": 0}


@pytest.mark.parametrize(
    "use",
    [
        lambda c: c.evaluate(t=1),
        lambda c: tl.trace(c, {"t": 1}),
        lambda c: tl.simulate(c, [[1]]),
        lambda c: tl.simulate_buses(c, t=1),
        tl.truth_table,
        tl.count_ones,
    ],
)
def test_latches_are_refused_where_they_would_mislead(use):
    with pytest.raises(tl.CircuitError, match=r"combinational\(\)"):
        use(toggle())


def test_stats_count_as_documented():
    circuit = tl.Circuit.from_gates(
        ["a", "b"],
        {"one": ({}, -1), "n": ({"a": -1}, -1), "g": ({"n": "1/2", "b": "1/3", "one": 1}, 1.5)},
        {"y": "g"},
    )
    assert tl.stats(circuit) == (2, 1, 0, 2, 2, 1, 1, 4, 3, 9)


def test_a_deep_chain_needs_no_recursion_and_prints_short():
    circuit = chain(20_001)
    assert circuit.evaluate(a=1, b=1) == {"y": 0}
    assert tl.stats(circuit).depth == 20_001
    assert tl.truth_table(circuit).bits() == "1110"
    assert len(saved := pickle.dumps(circuit)) < 3 * 20_001
    assert pickle.loads(saved) == circuit
    assert str(circuit) == repr(circuit) == "<Circuit a, b -> y; 20,001 gates>"
    assert len(repr(tl.trace(circuit, {"a": 1, "b": 1}))) < 2000


def test_odd_names_print_as_names():
    circuit = tl.Circuit.from_gates(["1", "\x1b[2J"], {"g": ({"1": 2, "\x1b[2J": 1}, 1)}, {})
    assert str(circuit) == r"g = [2*'1' + '\x1b[2J' > 1]"


@pytest.mark.parametrize(
    "error", [tl.ParseError("bad", "f.v", 2, 3, "text"), tl.ConstraintError("max_depth", 1, 2)]
)
def test_errors_cross_processes(error):
    assert str(pickle.loads(pickle.dumps(error))) == str(error)
