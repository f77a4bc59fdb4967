from itertools import product
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import threshold_logic as tl
from threshold_logic import strategies
from threshold_logic.convert import as_function, decomposition, select_output

from_bits = tl.TruthTable.from_bits


def bits(circuit, output=None):
    rows = product((0, 1), repeat=len(circuit.inputs))
    results = (circuit.evaluate(dict(zip(circuit.inputs, row, strict=True))) for row in rows)
    return "".join(str(result[output or circuit.outputs[0]]) for result in results)


@pytest.mark.parametrize(
    "f",
    [
        "a & ~b",
        tl.parse("a & ~b"),
        tl.Gate((1, -1), 0),
        from_bits("-010"),
        tl.compile("a & ~b"),
        lambda a, b: a and not b,
        lambda a, *, b, c=5: np.bool_(a > b),
        {"f": "a & ~b"},
    ],
)
def test_every_kind_of_function(f):
    assert bits(tl.compile(f)) == "0010"


def test_every_table_of_three_inputs():
    for value in range(256):
        assert bits(tl.compile(from_bits(f"{value:08b}"))) == f"{value:08b}"


@given(strategies.truth_tables(dont_cares=True))
def test_tables_compile_with_dont_cares_as_zero(table):
    circuit = tl.compile(table)
    for output in table.outputs:
        assert bits(circuit, output) == table.bits(output).replace("-", "0")


@pytest.mark.parametrize(
    ("f", "gates"),
    [
        (lambda a, b: b, 0),
        (lambda a, b, c, d: a and not b and d, 1),
        (lambda a, b, c: not (a and b and c), 1),
        (lambda a, b, c: a + b + c >= 2, 1),
        (lambda a, b, c: a and (b or c), 2),
        (lambda a, b: a ^ b, 3),
        (lambda s, a, b: a if s else b, 3),
    ],
)
def test_small_tables_look_as_taught(f, gates):
    assert tl.stats(tl.compile(f)).gates == gates


def test_parity_of_twenty_stays_small():
    column = "0"
    for _ in range(20):
        column += column.translate(str.maketrans("01", "10"))
    assert tl.stats(tl.compile(from_bits(column))).gates == 57


def test_a_table_without_structure_meets_the_limit(monkeypatch):
    monkeypatch.setattr(decomposition, "MAX_TABLE_PARTS", 3)
    assert bits(tl.compile(from_bits("01101001"))) == "01101001"  # a part for each input
    monkeypatch.setattr(decomposition._Splitter, "output", None)  # refused before any building
    with pytest.raises(tl.LimitError, match="limit of 3 multiplexers"):
        tl.compile(from_bits(f"{0x9E3779B9:032b}"))


@given(st.text("01-", min_size=8, max_size=8), st.permutations("abcde"))
def test_reordering_a_table_keeps_its_rows(column, order):
    table = as_function(from_bits(column, "a b c"), inputs=order).table
    for row, bit in zip(product("01", repeat=5), table.bits(), strict=True):
        assert bit == column[int("".join(row[order.index(name)] for name in "abc"), 2)]


@pytest.mark.parametrize("f", ["a & ~b", tl.compile("a & ~b"), lambda a, b: a > b])
def test_inputs_reorders_and_extends_named_inputs(f):
    circuit = tl.compile(f, inputs="b c a")
    assert (circuit.inputs, bits(circuit)) == (("b", "c", "a"), "01010000")


@pytest.mark.parametrize(
    "f",
    [
        tl.Gate((1, -1), 0),
        from_bits("0010"),
        tl.compile(from_bits("0010")),
        {"f": from_bits("0010")},
    ],
)
def test_inputs_names_unnamed_inputs(f):
    assert not as_function(f).named
    circuit = tl.compile(f, inputs="q p")
    assert (circuit.inputs, bits(circuit), circuit.structure.named) == (("q", "p"), "0010", True)


def test_star_args_take_their_names_from_inputs():
    assert bits(tl.compile(lambda *x: sum(x) == 1, inputs="a b c")) == "01101000"
    assert bits(tl.compile(lambda s, *x: x[s], inputs="a s b")) == "00011101"
    assert bits(tl.compile(lambda **x: x["a"] > x["b"], inputs="a b")) == "0010"


def test_a_dict_mixes_kinds():
    circuit = tl.compile({"f": "a", "g": lambda b, a: b > a, "h": tl.AND, "k": tl.XOR})
    assert circuit.inputs == ("b", "a")
    assert [bits(circuit, name) for name in "fghk"] == ["0101", "0010", "0001", "0110"]


def test_a_dict_of_tables_keeps_dont_cares():
    function = as_function({"f": from_bits("-1", "b"), "g": lambda a: a})
    assert function.table == from_bits({"f": "-1-1", "g": "0011"}, "a b")
    assert select_output(function, "f").table == from_bits({"f": "-1-1"}, "a b")


def test_a_mixed_dict_keeps_dont_cares():
    mixed = {"u": tl.TruthTable.from_bits("011-", "a b"), "v": "a & c", "w": "1"}
    table = tl.truth_table(mixed)
    assert [table.bits(name) for name in "uvw"] == ["001111--", "00000101", "11111111"]
    assert tl.check_equivalence(mixed, "u = a | b; v = a & c; w = 1")
    with pytest.raises(tl.LimitError, match="pass its truth_table"):
        tl.truth_table(mixed | {"w": "|".join(f"x{i}" for i in range(21))})


def test_a_table_picked_from_a_mixed_dict_keeps_dont_cares():
    function = as_function({"f": from_bits("-1", "b"), "g": "a & b"})
    assert select_output(function, "f").table == from_bits({"f": "-1-1"}, "a b")


@pytest.mark.parametrize("convert", [str, tl.compile])
def test_selecting_an_output_keeps_the_inputs_and_drops_other_gates(convert):
    circuit = select_output(as_function(convert("f = a ^ c; g = a & b")), "g").circuit
    assert (circuit.inputs, circuit.outputs) == (("a", "b", "c"), ("g",))
    assert (bits(circuit), tl.stats(circuit).gates) == ("00000011", 1)


def test_reordering_keeps_latches():
    builder = tl.CircuitBuilder()
    a, b, state = builder.input("a"), builder.input("b"), builder.latch("q", 1)
    builder.set_next(state, builder.gate({a: 1, b: -1}, 0, name="n"))
    builder.output("y", state)
    circuit = tl.compile(builder.build(), inputs="b a")
    assert (circuit.inputs, circuit.latches) == (("b", "a"), (("q", "n", 1),))
    with pytest.raises(tl.CircuitError, match="without latches"):
        tl.compile({"f": circuit})


@pytest.mark.parametrize(
    ("f", "inputs", "advice"),
    [
        (lambda a: ~a, None, "returned -1 for a=0.*write 'not a' for ~a"),
        (lambda a: None, None, "returned None.*return statement"),
        (lambda a: tl.parse("a"), None, "Pass the Expr itself"),
        (lambda a, b=0: a | b, "a b", "names b, but a parameter with a default is not an input"),
        (lambda a, k=1, *x: a, "a b", "b cannot reach .args past the default of k"),
        (lambda **x: 1, None, "name them with inputs="),
        (tl.parse("a") == tl.parse("b"), None, r"False is not a function.*a\.iff\(b\)"),
        (lambda a: (a, a), None, "pass a dict of callables"),
        (lambda *x: 1, None, "name them with inputs="),
        (lambda *x: 1, [f"x{i}" for i in range(21)], "the limit is 20"),
        ("a & b", "a", "inputs= leaves out b"),
        ({"f": "a & b"}, "a", "inputs= leaves out b"),
        (tl.AND, "a b c", "2 unnamed inputs"),
        ({"f": "a", "g": tl.AND}, None, "2 unnamed inputs"),
        ({}, None, "the dict is empty"),
        ({"f": "p = a; q = b"}, None, "give each its own key"),
        ({"f": {"g": "a"}}, None, "one flat dict"),
        ({"carry": "a &"}, None, "<carry>:1:4"),
        (Path("adder.blif"), None, r"load a file with read\(path\)"),
        ([0, 1], None, "a function is expression text"),
    ],
)
def test_errors(f, inputs, advice):
    with pytest.raises(tl.ThresholdLogicError, match=advice):
        tl.compile(f, inputs=inputs)


def test_a_small_table_is_a_sum_of_products():
    assert tl.compile(lambda a, b, c, d: a & b | c & d) == tl.compile("a & b | c & d")


def test_a_callable_that_fails_is_told_the_row():
    with pytest.raises(ZeroDivisionError) as caught:
        tl.compile(lambda a, b: 0 // (1 - a))
    assert caught.value.__notes__ == ["The callable was called with a=1, b=0."]
