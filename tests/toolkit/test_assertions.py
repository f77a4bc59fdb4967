import pytest
from hypothesis import given

import threshold_logic as tl
from threshold_logic import strategies, testing
from threshold_logic.testing import assert_equivalent, assert_truth_table


def failure(assertion, *arguments, **options):
    with pytest.raises(AssertionError) as caught:
        assertion(*arguments, **options)
    return str(caught.value).splitlines()


def test_a_failure_shows_the_inputs_both_outputs_and_the_sums():
    assert failure(assert_equivalent, "a ^ b", "a | b") == [
        "the functions differ at a=1, b=1",
        "  y is 0 in the first, and 1 in the second",
        "in the first:",
        "  g1 = [a + b > 0]    sum 2   output 1",
        "  g2 = [-a - b > -2]  sum -2  output 0 (a tie)",
        "  y  = [g1 + g2 > 1]  sum 1   output 0 (a tie)",
        "in the second:",
        "  y = [a + b > 0]  sum 2  output 1",
    ]


@pytest.mark.parametrize(
    ("second", "match"), [("t = a | b; s = a & b", "name"), ("p = a & b; q = a | b", "position")]
)
def test_only_the_gates_behind_a_differing_output_are_shown(second, match):
    lines = failure(assert_equivalent, "s = a & b; t = a & ~a", second, match=match)
    assert lines[-2] == "in the second:"
    assert "[a + b > 0]" in lines[-1]


def test_a_deep_circuit_gives_a_short_report():
    chain = " ^ ".join(f"x{i}" for i in range(200))
    lines = failure(assert_equivalent, chain, "x0")
    assert len(lines) < 25
    assert any("earlier gates; trace() shows them" in line for line in lines)


def test_unknown_is_a_failure(monkeypatch):
    monkeypatch.setattr(testing, "check_equivalence", lambda *_, **__: tl.Equivalence("unknown"))
    assert "unknown" in failure(assert_equivalent, "a", "a", timeout=1)[0]


@given(strategies.mutant_pairs(max_inputs=4))
def test_the_assertions_fail_exactly_when_the_tables_differ(pair):
    table = tl.truth_table(pair[1])
    for assertion, other in (assert_equivalent, pair[1]), (assert_truth_table, table):
        if tl.truth_table(pair[0]) == table:
            assertion(pair[0], other)
        else:
            assert " at a=" in failure(assertion, pair[0], other)[0]


def test_a_wrong_row_is_named():
    assert failure(assert_truth_table, "a & ~b", "0000")[:2] == [
        "the table differs on row 2 at a=1, b=0",
        "  y is 1, and should be 0",
    ]


def test_columns_orders_and_dont_cares():
    assert_truth_table("a & ~b", "0100", inputs="b a")
    assert_truth_table(tl.OR, "011-")
    assert_truth_table("s = a ^ b; c = a & b", "0001", output="c")
    assert_truth_table("s = a ^ b; c = a & b", {"c": "0001", "s": "0110"})
    assert_truth_table("a & ~b", tl.TruthTable.from_bits("0100", inputs="b a"))
    assert_truth_table(lambda a, b: a != b, "0110")


def test_a_table_of_the_wrong_size_is_an_error():
    with pytest.raises(tl.InputError, match=r"4 rows, for 2 inputs, but the function has 1 \(a\)"):
        assert_truth_table("a", "0011")


def test_output_picks_from_the_expected_columns_too():
    function, expected = "s = a ^ b; c = a & b", {"s": "011-", "c": "1111"}
    assert_truth_table(function, expected, output="s")
    assert (
        "c is 0, and should be 1" in failure(assert_truth_table, function, expected, output="c")[1]
    )
