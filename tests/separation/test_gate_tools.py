import random
from bisect import bisect
from fractions import Fraction
from itertools import accumulate, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

import threshold_logic as tl
from tests.separation.checks import rows, size, table_of
from threshold_logic import strategies
from threshold_logic.separation import NotLeastWarning, gates, knapsack
from threshold_logic.separation.clock import UNLIMITED
from threshold_logic.separation.samples import row_sums
from threshold_logic.testing import assert_equivalent


@given(strategies.gates(min_inputs=0, max_inputs=7))
def test_the_least_gate_is_that_of_the_table_with_or_without_listing_rows(gate):
    expected = tl.separate(table_of(gate)).gate
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(gates, "_MOST_TABULATED_INPUTS", 0)
        by_knapsack = tl.least_gate(gate, timeout=None)
    for least in tl.least_gate(gate), by_knapsack:
        assert table_of(least) == table_of(gate)
        assert size(least) == size(expected)


def test_wide_gates_lose_their_noise():
    generator = random.Random(0)
    weights = [generator.randint(-6, 6) for _ in range(48)]
    noisy = tl.Gate([w + generator.randint(0, 9) / 1000 for w in weights], 3.5)
    assert tl.least_gate(noisy, timeout=None) == tl.Gate(weights, 3)
    assert tl.least_gate(tl.Gate([0.7] * 1001, 350.1)) == tl.Gate([1] * 1001, 500)


def test_a_wide_comparator_gets_powers_of_two():
    def comparator(base):
        return tl.Gate([sign * base**bit for bit in range(14) for sign in (1, -1)], 0)

    assert tl.least_gate(comparator(100), timeout=None) == comparator(2)


def test_a_gate_that_is_not_proved_least_comes_with_a_warning():
    gate = tl.Gate(range(101, 201, 4), 1800)
    with pytest.warns(NotLeastWarning, match="may not be least"):
        smaller = tl.least_gate(gate, timeout=0)
    assert size(smaller) <= size(gate)
    for base, trial in (gate, smaller), (smaller, gate):
        silent = knapsack.best_subset(base.weights, trial.weights, base.threshold, UNLIMITED)
        assert trial(silent) == 0


@given(
    st.lists(st.tuples(st.integers(1, 30), st.integers(0, 30)), max_size=8),
    st.integers(0, 120),
    st.sampled_from([1, 1 << 70]),
    st.sampled_from([16, 1000]),
)
def test_the_best_subset_is_the_best_of_all(items, capacity, scale, most):
    items.sort(reverse=True)
    weights, values = [w * scale for w, _ in items], [v for _, v in items]
    load, worth = tl.Gate(weights, 0).weighted_sum, tl.Gate(values, 0).weighted_sum
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(knapsack, "MAX_FRONTIER", most)
        subset = knapsack.best_subset(weights, values, capacity * scale, UNLIMITED)
    assert load(subset) <= capacity * scale
    assert worth(subset) == max(worth(r) for r in rows(len(items)) if load(r) <= capacity * scale)


@given(strategies.gates(min_inputs=0))
def test_the_noise_margin_is_the_distance_to_the_nearest_sums(gate):
    excesses = [gate.weighted_sum(row) - gate.threshold for row in rows(len(gate.weights))]
    margin = tl.noise_margin(gate)
    assert margin.off == min((-excess for excess in excesses if excess <= 0), default=None)
    assert margin.on == min((excess for excess in excesses if excess > 0), default=None)


def test_noise_below_the_tolerance_changes_nothing_and_more_does():
    gate = tl.Gate((2, 1, -1), 1)
    off, on, tolerance = tl.noise_margin(gate)
    centred = tl.Gate(gate.weights, gate.threshold + Fraction(on - off, 2))

    def survives(noise):
        return all(
            centred([x + noise * sign for x, sign in zip(row, signs, strict=True)]) == gate(row)
            for row, signs in product(rows(3), product((-1, 1), repeat=3))
        )

    assert survives(tolerance * Fraction(99, 100))
    assert not survives(tolerance)


def test_a_margin_among_too_many_sums_is_refused(monkeypatch):
    monkeypatch.setattr(knapsack, "MAX_FRONTIER", 64)
    generator = random.Random(0)
    with pytest.raises(tl.LimitError, match="too many different sums"):
        tl.noise_margin(tl.Gate([generator.random() for _ in range(30)], 7))


@given(strategies.gates(min_inputs=0, max_inputs=8), st.booleans())
def test_the_expression_computes_the_gate(gate, counting):
    names = [f"x{i}" for i in range(len(gate.weights))]
    text = str(tl.gate_expression(gate, names, counting=counting))
    assert_equivalent(tl.compile(gate, inputs=names), text)
    assert counting or "," not in text


@pytest.mark.parametrize(
    ("gate", "text"),
    [
        (tl.NAND, "~x1 | ~x2"),
        (tl.Gate((1, 1, 1), 1), "maj(x1, x2, x3)"),
        (tl.Gate((0.34, 0.33, 0.32, 0.31), 0.5), "atleast(2, x1, x2, x3, x4)"),
        (tl.Gate((9, 4, 1), 11), "x1 & x2"),
        (tl.Gate((5, 3, 2, 1, 1), 7), "x1 & (x2 | x3 & (x4 | x5))"),
        (tl.Gate((1, 1), 2), "0"),
    ],
)
def test_expressions_are_short(gate, text):
    assert str(tl.gate_expression(gate)) == text


def test_a_long_expression_is_refused():
    with pytest.raises(tl.LimitError, match="more than max_literals=1,000 literals"):
        tl.gate_expression(tl.Gate(range(1, 25), 150))
    with pytest.raises(tl.LimitError, match="max_literals=2 "):
        tl.gate_expression(tl.Gate((1, 1, 1), 2), max_literals=2)
    with pytest.raises(tl.InputError, match="2 inputs, but inputs= names 1"):
        tl.gate_expression(tl.AND, "a")


@pytest.mark.parametrize("tool", ["least_gate", "noise_margin", "gate_expression"])
def test_the_tools_take_gates_only(tool):
    with pytest.raises(tl.InputTypeError, match=f"{tool} takes a Gate, not 'a & b'; separate"):
        getattr(tl, tool)("a & b")


@pytest.mark.parametrize("width", [21, 25])
def test_gates_with_float_weights_get_their_least_weights(width):
    generator = random.Random(0)
    gate = tl.Gate([generator.gauss(0, 1) for _ in range(width)], 0.1)
    least = tl.least_gate(gate, timeout=None)
    assert size(least)[0] < 10**8
    half = width // 2

    def fired(gate):
        weights, threshold = gate.integer_form()
        heads, tails = (row_sums(part).tolist() for part in (weights[:half], weights[half:]))
        order = sorted(range(len(tails)), key=reference.__getitem__)
        lowest = list(accumulate((tails[i] for i in reversed(order)), min))[::-1]
        highest = list(accumulate((tails[i] for i in order), max))
        cuts = [[bisect(sums, threshold - head) for head in heads] for sums in (lowest, highest)]
        assert cuts[0] == cuts[1]  # each head fires on a final stretch of the tails
        return cuts[0]

    reference = row_sums(gate.integer_form()[0][half:]).tolist()
    assert fired(least) == fired(gate)
