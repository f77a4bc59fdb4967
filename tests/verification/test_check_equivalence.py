"""The interface: verdicts, ports, don't-cares and refusals."""

import pickle
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import threshold_logic as tl
from threshold_logic import strategies
from threshold_logic.verification import equivalence, exhaustive

table = tl.TruthTable.from_bits


@pytest.mark.parametrize(
    ("f", "g"),
    [
        ("~(a & b)", "~a | ~b"),
        ("a & ~a", "0"),
        ("1", tl.compile("a | ~a")),
        ("b", lambda a, b: b),
        (tl.XOR, table("0110")),
        (tl.AND, "p & q"),
        (tl.Gate((2, -1), 0), lambda q, p: q),
        (tl.Gate((0, 0, 1), 0), "x3"),
        (tl.compile("a & ~b", inputs="b a"), "out = a & ~b"),
        ("s = a ^ b; c = a & b", "c = b & a; s = b ^ a"),
        (table("0010", "a b"), table("0100", "b a")),
        (table("011-", "a b"), "a ^ b"),
        ("a | b", table("011-", "a b")),
        (table("0-10"), table("01-0")),
        ("u = a; v = b; w = a & ~b", table({"v": "0011", "w": "0100", "u": "0101"}, "b a")),
    ],
)
def test_equivalent(f, g):
    for result in tl.check_equivalence(f, g), tl.check_equivalence(g, f):
        assert result
        assert (result.status, result.counterexample, str(result)) == (
            "equivalent",
            None,
            "equivalent",
        )


def test_a_counterexample_names_the_outputs_that_differ():
    result = tl.check_equivalence("s = a ^ b; c = a & b", "c = a & b; s = a | b")
    assert not result
    assert result.counterexample == {"a": 1, "b": 1}
    assert (result.differing_outputs, result.differences) == (("s",), {"s": (0, 1)})
    assert repr(result) == "<Equivalence: different at a=1, b=1: s is 0 against 1>"
    assert pickle.loads(pickle.dumps(result)) == result


def test_a_counterexample_has_the_first_names_and_what_only_the_second_mentions():
    result = tl.check_equivalence("p & ~q", "a & 0 & b", match="position")
    assert result.counterexample == {"p": 1, "q": 0}
    assert result.rows == ({"p": 1, "q": 0}, {"a": 1, "b": 0})
    result = tl.check_equivalence("b", "a & b")
    assert (result.counterexample, result.rows[0]) == ({"a": 0, "b": 1}, {"b": 1})
    assert tl.check_equivalence("0", "1").counterexample == {}


def test_position_ignores_names():
    f, g = "u = a & ~b; v = a", tl.compile("v = b & ~a; u = b", inputs="b a")
    assert tl.check_equivalence(f, g, match="position")
    assert not tl.check_equivalence(f, g)


def test_one_row_in_2_to_the_90():
    names = [f"x{i}" for i in range(90)]
    assert tl.check_equivalence(" & ".join(names), "0").counterexample == dict.fromkeys(names, 1)


@given(st.data())
def test_tables_compare_on_the_rows_that_both_specify(data):
    tables = strategies.truth_tables(
        min_inputs=3, max_inputs=3, min_outputs=2, max_outputs=2, dont_cares=True
    )
    f, other = data.draw(tables), data.draw(tables)
    order = data.draw(st.permutations(f.inputs))
    g = table({name: other.bits(name) for name in reversed(other.outputs)}, order)
    theirs = {frozenset(zip(order, row, strict=True)): values[::-1] for row, values in g}
    clashes = [
        dict(zip(f.inputs, row, strict=True))
        for row, values in f
        for a, b in zip(values, theirs[frozenset(zip(f.inputs, row, strict=True))], strict=True)
        if {a, b} == {0, 1}
    ]
    result = tl.check_equivalence(f, g)
    assert result.counterexample in (clashes or [None])


def test_a_small_check_is_answered_with_no_time_at_all():
    assert tl.check_equivalence(table("0010", "a b"), table("0100", "b a"), timeout=0)


def test_a_dict_keeps_the_dont_cares_of_its_tables():
    wanted = {"u": table("011-", "a b"), "v": "a & c"}
    assert tl.check_equivalence(wanted, "u = a | b; v = a & c")
    assert tl.check_equivalence("u = a | b; v = a", wanted).differing_outputs == ("v",)


def test_a_long_table_is_compared_a_stretch_at_a_time(monkeypatch):
    monkeypatch.setattr(exhaustive, "_MOST_INTEGER_WORK", 0)
    monkeypatch.setattr(exhaustive, "_STRETCH_WORDS", 1)
    names = [f"x{i}" for i in range(15)]
    last_row = table("0" * (2**15 - 1) + "1", names)
    assert tl.check_equivalence(last_row, " & ".join(names))
    assert tl.check_equivalence("0", last_row).counterexample == dict.fromkeys(names, 1)
    assert tl.check_equivalence("0", table("0" * (2**15 - 1) + "-", names))


@pytest.mark.parametrize(
    ("f", "g", "options", "message"),
    [
        ("a & b", "a & c", {}, "only the first has b; only the second has c.*match by position"),
        (tl.compile("a"), tl.compile("a & b"), {}, "inputs do not match: only the second has b"),
        (tl.compile("a"), "a & b", {}, "inputs do not match: only the second has b"),
        (tl.AND, "a", {}, r"by position: the first function has 2 inputs \(x1, x2\)"),
        ("a", "a & b", {"match": "position"}, "cannot be matched by position"),
        ("s = a; c = a", "s = a; d = a", {}, "outputs do not match: only the first has c"),
        ("s = a; c = a", "a", {"match": "position"}, "first function has 2 outputs"),
        ("a", "a", {"match": "order"}, "match must be 'name' or 'position', not 'order'"),
        ("a", "a", {"timeout": -1}, "timeout must be at least 0 seconds, not -1"),
        ("a", "a", {"timeout": float("nan")}, "timeout must be at least 0 seconds, not nan"),
        ("a", "a", {"timeout": "5"}, "timeout must be seconds or None, not '5'"),
        ("a", "b", {"timeout": 60}, "the inputs do not match"),
    ],
)
def test_refusals(f, g, options, message):
    with pytest.raises(tl.ThresholdLogicError, match=message):
        tl.check_equivalence(f, g, **options)


@pytest.mark.parametrize(
    "call",
    [lambda c: tl.check_equivalence(c, c), tl.satisfy, tl.solutions, tl.to_dimacs, tl.to_opb],
)
def test_latches_are_refused(call):
    builder = tl.CircuitBuilder()
    state = builder.latch("q", 0)
    builder.set_next(state, builder.input("d"))
    builder.output("y", state)
    with pytest.raises(tl.CircuitError, match=r"circuit\.combinational\(\)"):
        call(builder.build())


def test_a_row_that_does_not_replay_is_never_returned(monkeypatch):
    monkeypatch.setattr(equivalence, "circuit_difference", lambda *_: [0, 0])
    with pytest.raises(AssertionError, match="did not replay"):
        tl.check_equivalence("a ^ b", "a | b")


def test_small_checks_load_nothing_heavy():
    script = """
import sys, threshold_logic as tl
assert tl.check_equivalence("a ^ b", lambda a, b: a != b) and not tl.check_equivalence("a", "~a")
assert tl.satisfy("a & b") and list(tl.solutions("a | b"))
print(sorted({"numba", "numpy", "pysat", "hypothesis"} & set(sys.modules)))
assert not tl.check_equivalence("&".join(f"x{i}" for i in range(90)), "0")
assert not tl.check_equivalence(tl.Gate([1] * 101, 50), tl.Gate([1] * 101, 51))
adders = tl.blocks.adder(32, max_weight=3), tl.blocks.adder(32, max_weight=7)
assert tl.check_equivalence(*adders, timeout=14)
print("numba" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\nFalse\n"
