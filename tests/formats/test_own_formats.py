"""JSON and GraphML."""

import io
import json
from fractions import Fraction

import networkx as nx
import pytest

import threshold_logic as tl
from tests.formats.support import columns, read_text, refusal, written

# Every later release must open this file. Never edit it.
VERSION_1 = """\
{
  "format": "threshold-logic",
  "version": 1,
  "named": false,
  "inputs": [
    "a",
    "b é"
  ],
  "latches": [
    {"state": "q", "next": "g", "initial": null}
  ],
  "gates": [
    {"name": "g", "inputs": ["a", "b é", "q"], "weights": [2, "-1/3", "0.1"], "threshold": 1},
    {"name": "big", "inputs": ["g"], "weights": ["1180591620717411303425"], "threshold": 0},
    {"name": "one", "inputs": [], "weights": [], "threshold": -1}
  ],
  "outputs": [
    {"name": "y", "driver": "big"},
    {"name": "a", "driver": "one"}
  ]
}
"""


def test_version_1():
    circuit = read_text("json", VERSION_1)
    assert (circuit.inputs, circuit.drivers) == (("a", "b é"), {"y": "big", "a": "one"})
    assert circuit.latches == (("q", "g", None),)
    assert not circuit.structure.named
    gates = tl.Gate((2, Fraction(-1, 3), 0.1), 1), tl.Gate([2**70 + 1], 0), tl.Gate((), -1)
    assert circuit.structure.gates == gates
    assert written(circuit, "json").decode() == VERSION_1


def test_json_may_be_laid_out_and_ordered_anyhow():
    fields = json.loads(VERSION_1.replace('"0.1"', "0.1").replace(": 1,", ": 1.0,"))
    fields["gates"].reverse()
    for indent in (None, 4):
        text = json.dumps(fields, sort_keys=True, indent=indent)
        assert read_text("json", text) == read_text("json", VERSION_1)


def test_json_holds_any_name():
    circuit = tl.compile(tl.AND, inputs=["\x00\r\n\u2028", "\ud800"])
    assert read_text("json", written(circuit, "json")) == circuit


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1', '"version": 2', "3: the file is version '2', and this release reads"),
        ('"format": "threshold-logic"', '"creator": "Yosys"', "2: 'creator': 'Yosys' has no place"),
        ('"version": 1,', "", "22: this is not a whole threshold-logic file: 'version' is missing"),
        ('["g"]', '["h"]', "14: nothing drives net 'h'"),
        ('["g"]', '["big"]', "14: there is a combinational loop through big"),
        ('["g"]', "[]", "14: a gate's inputs and weights are two lists of the same length"),
        ('"0.1"', "true", "13: a weight or threshold must be a number, not 'True'"),
        ('"0.1"', "NaN", "13: a weight or threshold must be a number"),
        ('"0.1"', "9" * 5000, "13: a number is too long"),
        ('"0.1"', "[" * 100_000, "13: lists or objects are nested too deeply"),
        ('"0.1"', "'0.1'", "13: this is not valid JSON"),
        (
            '"threshold": 0',
            '"threshold": 0, "threshold": 1',
            "14: an object has the same key twice",
        ),
        (
            '"threshold": 0',
            '"bias": 0',
            "14: expected an object with exactly the keys name, inputs",
        ),
        ("null", "2", "10: a latch's initial value is 0, 1 or null"),
        ('"name": "y"', '"name": "a"', "19: two outputs are called 'a'"),
        ("]\n}\n", "]\n", "21: the file is cut off"),
    ],
    ids=lambda value: value[:20],
)
def test_json_mistake(old, new, message):
    assert refusal("json", VERSION_1.replace(old, new)).startswith(message)


def saved_by_networkx(graph):
    stream = io.BytesIO()
    nx.write_graphml(graph, stream)
    return stream.getvalue()


def opened_by_networkx(function):
    return nx.read_graphml(io.BytesIO(written(function, "graphml")))


def test_networkx_sees_the_same_graph():
    graph = opened_by_networkx(tl.XOR)
    assert list(graph.nodes(data="threshold")) == list(tl.XOR.graph.nodes(data="threshold"))
    assert set(graph.edges(data="weight")) == set(tl.XOR.graph.edges(data="weight"))


def test_an_editor_may_renumber_reorder_and_reweigh():
    circuit = read_text("json", VERSION_1)
    graph = opened_by_networkx(circuit)
    shuffled = nx.DiGraph()
    shuffled.add_nodes_from(reversed(list(graph.nodes(data=True))))
    shuffled.add_edges_from(graph.edges(data=True))
    renumbered = nx.convert_node_labels_to_integers(shuffled)
    assert read_text("graphml", saved_by_networkx(renumbered)) == circuit
    graph.edges["b é", "g"]["weight"] = 7.5
    edited = read_text("graphml", saved_by_networkx(graph))
    assert dict(edited.graph.pred["g"]["b é"]) == {"weight": Fraction(15, 2)}


def plain_graph():
    graph = nx.DiGraph()
    graph.add_node("y", threshold=0.5)
    graph.add_weighted_edges_from([("a", "y", 1), ("b", "y", -1)])
    return graph


def test_a_plain_graph_has_its_unread_gates_as_outputs():
    circuit = read_text("graphml", saved_by_networkx(plain_graph()))
    assert (circuit.inputs, circuit.outputs, columns(circuit)) == (("a", "b"), ("y",), ["0010"])


def test_a_plain_graph_may_order_its_inputs_and_name_a_latch_by_id():
    graph = plain_graph()
    nx.set_node_attributes(graph, {"a": 1, "b": 0}, "position")
    graph.add_node("n7", threshold=0, label="step")
    graph.add_node("q", next="n7")
    graph.add_edge("a", "n7", weight=1)
    circuit = read_text("graphml", saved_by_networkx(graph))
    assert (circuit.inputs, circuit.outputs) == (("b", "a"), ("y",))
    assert circuit.latches == (("q", "step", None),)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (b'"directed"', b'"undirected"', "the graph is undirected"),
        (b'attr.name="weight"', b'attr.name="w"', "edge 'a' -> 'y' has no weight"),
        (b'attr.name="threshold"', b'attr.name="t"', "node 'y' is neither a gate"),
        (b'source="a"', b'source="z"', "an edge ends at 'z', which is no node"),
        (b'source="a"', b'source="y"', "there is a combinational loop through y"),
        (b"</graphml>", b"", "this is not valid XML, or it is cut off"),
        (b"<graphml", b'<!DOCTYPE g [<!ENTITY e "x">]><graphml', "XML entities are not supported"),
    ],
)
def test_graphml_mistake(old, new, message):
    assert message in refusal("graphml", saved_by_networkx(plain_graph()).replace(old, new))
