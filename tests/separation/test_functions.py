import pickle
import random
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import threshold_logic as tl
from tests.separation.checks import assert_right, least_by_trial, rows, size, table_of
from threshold_logic import strategies
from threshold_logic.separation import branching
from threshold_logic.separation.clock import UNLIMITED
from threshold_logic.separation.samples import TableSamples, nearest_zero
from threshold_logic.separation.unordered import Unordered
from threshold_logic.testing import assert_equivalent


@pytest.mark.parametrize(
    ("width", "count", "largest"), [(0, 2, 0), (1, 4, 1), (2, 14, 1), (3, 104, 2), (4, 1882, 3)]
)
def test_sweeping_all_functions_finds_what_the_enumerator_lists(width, count, largest):
    names = list("abcd"[:width])
    tables = (tl.TruthTable.from_masks(names, ["y"], [m]) for m in range(1 << (1 << width)))
    gates = [result.gate for result in map(tl.separate, tables) if result]
    assert len(gates) == count
    assert max((abs(w) for gate in gates for w in gate.weights), default=0) == largest
    assert Counter(gates) == Counter(tl.threshold_functions(width))


def test_the_enumerator_at_five_and_six_inputs():
    gates = list(tl.threshold_functions(5))
    assert len(set(gates)) == len(gates) == 94_572
    assert max(max(gate.weights) for gate in gates) == 5
    for gate in gates[::997]:
        assert tl.separate(table_of(gate)).gate == gate
    assert sum(1 for _ in tl.threshold_functions(6, canonical=True)) == 1113


def test_the_enumerator_refuses_at_once():
    with pytest.raises(tl.LimitError, match="up to 7 inputs, not 8"):
        tl.threshold_functions(8)
    with pytest.raises(tl.InputError, match="n must be at least 0"):
        tl.threshold_functions(-1)


def test_xor_is_explained_by_four_inequalities():
    result = tl.separate("a ^ b")
    assert not result
    assert result.gate is None
    assert result.explain().splitlines()[1:] == [
        "  (0, 1) gives 1: w2 > t",
        "  (1, 0) gives 1: w1 > t",
        "  (0, 0) gives 0: 0 <= t",
        "  (1, 1) gives 0: w1 + w2 <= t",
        "The rows that give 1 add up to w1 + w2 > 2*t,",
        "the rows that give 0 add up to w1 + w2 <= 2*t. No gate does both.",
    ]


def test_a_function_that_passes_the_quick_tests_is_still_rejected():
    weights = [14, 18, 24, 26, 27, 30, 31, 36, 37]
    extra = [{14, 30, 37}, {18, 27, 36}, {24, 26, 31}]
    chosen = [{w for w, bit in zip(weights, row, strict=True) if bit} for row in rows(9)]
    bits = "".join(str(int(sum(subset) > 81 or subset in extra)) for subset in chosen)
    result = tl.separate(tl.TruthTable.from_bits(bits))
    assert not result
    assert len(result.witness.true_rows) >= 3
    assert_right(result)


@pytest.mark.parametrize("text", ["a & b | c & d", "a & ~b | ~c & d", "(a | ~d) & (c | b) & e"])
def test_unate_functions_without_a_ranking_get_four_rows(text):
    result = tl.separate(text)
    assert result.witness.true_multipliers == result.witness.false_multipliers == (1, 1)
    assert_right(result)


@given(strategies.truth_tables(min_inputs=0, max_inputs=6, dont_cares=True))
def test_every_answer_on_a_table_is_right(table):
    assert_right(tl.separate(table))


@given(strategies.gates(max_inputs=4), st.sets(st.sampled_from(rows(4))))
def test_the_weights_are_least_and_then_the_threshold(gate, open_rows):
    result = tl.separate(table_of(gate, lambda row: (*row, 0, 0, 0)[:4] in open_rows))
    assert result.least
    assert size(result.gate) == least_by_trial(result.points, result.labels)


def random_gate(generator, width, largest):
    weights = [generator.randint(-largest, largest) for _ in range(width)]
    return tl.Gate(weights, sum(weights) // 2 + generator.randint(-largest, largest))


def least_without_ranking(table):
    width, ones = len(table.inputs), table.ones()
    samples = TableSamples(width, ones, ones ^ (1 << len(table)) - 1)
    search = Unordered(samples)
    weights, proved = search.minimise(search.decide(), UNLIMITED)
    assert proved
    return size(tl.Gate(weights, nearest_zero(samples.gap(weights))))


@pytest.mark.parametrize("width", [7, 9, 11])
def test_the_ranked_and_the_general_search_agree(width):
    generator = random.Random(width)
    for largest in 5, 20, 50, 1000:
        table = table_of(random_gate(generator, width, largest))
        assert size(tl.separate(table, timeout=None).gate) == least_without_ranking(table)


# The last two inputs can be swapped, yet they get 3 and 2: the cheapest real weights are halves.
UNEVEN = (13, 7, 6, 6, 4, 4, 4, 3, 2)


@pytest.mark.parametrize("signs", ["+++++++++", "+++++++-+", "++++++++-", "---++++-+", "---+++++-"])
def test_uneven_weights_go_to_the_inputs_that_make_the_threshold_least(signs):
    weights = [w if sign == "+" else -w for w, sign in zip(UNEVEN, signs, strict=True)]
    table = table_of(tl.Gate(weights, 24 + sum(w for w in weights if w < 0)))
    result = tl.separate(table, timeout=None)
    assert result.least
    assert size(result.gate) == least_without_ranking(table)
    assert size(result.gate)[0] == sum(UNEVEN)


def test_a_search_that_is_cut_short_gives_a_right_gate_and_says_so():
    table = table_of(tl.Gate(UNEVEN, 24))
    result = tl.separate(table, timeout=0)
    assert_right(result)
    assert not result.least
    assert "may not be least" in result.explain()
    assert "may not be least" in repr(result)


def test_a_search_without_room_to_queue_is_still_exact(monkeypatch):
    monkeypatch.setattr(branching, "_MOST_WAITING_NUMBERS", 0)
    assert size(tl.separate(table_of(tl.Gate(UNEVEN, 24)), timeout=None).gate) == (49, 24)


def test_twenty_inputs():
    gate = random_gate(random.Random(1), 20, 10**12)
    least = tl.least_gate(gate, timeout=None)
    assert size(least) < size(gate)
    generator = random.Random(2)
    for _ in range(500):
        row = [generator.getrandbits(1) for _ in range(20)]
        assert least(row) == gate(row)


def test_dont_cares_are_exploited():
    assert tl.separate(tl.TruthTable.from_bits("011-")).gate == tl.OR
    assert tl.separate(tl.TruthTable.from_bits("0-1-")).gate == tl.Gate((1, 0), 0)
    assert tl.separate(tl.TruthTable.from_bits("----")).gate == tl.Gate((0, 0), 0)


def test_every_kind_of_function_is_taken():
    for f in "a & b", tl.parse("~(~a | ~b)"), tl.Gate((0.6, 0.7), 1), lambda a, b: a and b:
        assert tl.separate(f).gate == tl.AND
    assert not tl.separate(tl.XOR)
    assert tl.separate("AB'", dialect="textbook", inputs="B C A").gate == tl.Gate((-1, 0, 1), 0)
    assert tl.separate("a").gate == tl.Gate((1,), 0)
    assert tl.separate("1").gate == tl.Gate((), -1)


def test_one_of_several_outputs():
    adder = "sum = a ^ b ^ cin; carry = maj(a, b, cin)"
    assert_equivalent(tl.separate(adder, output="carry").gate, "maj(a, b, cin)")
    with pytest.raises(tl.InputError, match=r"2 outputs \(sum, carry\); pick one with output="):
        tl.separate(adder)


def test_one_wide_gate_is_taken_and_other_wide_functions_are_refused():
    names = [f"x{i}" for i in range(90)]
    assert tl.separate(" & ".join(names)).gate == tl.Gate([1] * 90, 89)
    with pytest.raises(tl.LimitError, match="90 inputs; separate takes up to 24"):
        tl.separate(" ^ ".join(names))


def test_inputs_that_are_not_wired_to_the_output_do_not_count():
    names = [f"x{i}" for i in range(30)]
    circuit = tl.compile("p = x3 & (x7 | ~x29); q = x1 ^ x28", inputs=names)
    gate = tl.separate(circuit, output="p").gate
    assert {i: w for i, w in enumerate(gate.weights) if w} == {3: 2, 7: 1, 29: -1}
    witness = tl.separate(circuit, output="q").witness
    assert [circuit(*row)[1] for row in witness.true_rows + witness.false_rows] == [1, 1, 0, 0]


def test_latches_are_refused():
    circuit = tl.Circuit.from_gates(["a"], {}, {"y": "s"}, [("s", "a", 0)])
    with pytest.raises(tl.CircuitError, match=r"combinational\(\)"):
        tl.separate(circuit)


@pytest.mark.parametrize("timeout", [-1, float("nan"), "1", True])
def test_a_bad_timeout_is_refused(timeout):
    with pytest.raises(tl.ThresholdLogicError, match="timeout must be"):
        tl.separate("a", timeout=timeout)


def test_a_result_pickles():
    result = pickle.loads(pickle.dumps(tl.separate("a | b")))
    assert (result.gate, result.labels) == (tl.OR, (0, 1, 1, 1))


def test_names_cannot_steer_a_terminal():
    for bits in "0110", "0111":
        table = tl.TruthTable.from_bits(bits, inputs=["\x1b[2J", "b"])
        assert "\x1b" not in tl.separate(table).explain()
