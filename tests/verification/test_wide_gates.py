"""Gates with too many inputs for a truth table."""

import itertools
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import threshold_logic as tl
from threshold_logic import strategies
from threshold_logic.core.draft import Draft
from threshold_logic.verification import aligning, circuits
from threshold_logic.verification.deadline import Deadline
from threshold_logic.verification.knapsack import Inequality, row_between


@given(strategies.gates(weights=st.integers(-9, 9)), st.data(), st.sampled_from([1, 3, 10**30]))
def test_the_knapsack_agrees_with_every_row(gate, data, scale):
    mutant = data.draw(strategies.mutants(gate)).in_integers()
    other = tl.Gate([scale * w for w in mutant.weights], scale * mutant.threshold)
    rows = itertools.product((0, 1), repeat=len(gate.weights))
    differing = [list(row) for row in rows if gate(row) != other(row)]
    rules = [Inequality(*g.integer_form()) for g in (gate, other)]
    assert row_between(*rules, Deadline()) in (differing or [None])
    assert row_between(rules[1].reduced(), rules[0], Deadline()) in (differing or [None])


@given(strategies.equivalent_pairs(min_gates=4) | strategies.mutant_pairs(min_gates=4))
def test_stand_ins_never_change_the_verdict(pair):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(aligning, "_MOST_NARROW_INPUTS", 0)
        patch.setattr(aligning, "_ROWS", 2)  # so that most guesses are wrong
        patch.setattr(circuits, "is_tiny", lambda _: False)
        result = tl.check_equivalence(*pair)
    assert bool(result) == (tl.truth_table(pair[0]) == tl.truth_table(pair[1]))


def network(disguised):
    """Three layers of 30-input gates; disguised, each is shuffled, reweighted and negated."""
    generator, shuffler, draft = random.Random(0), random.Random(1), Draft()
    layer = [draft.input(f"x{i}") for i in range(30)]
    for width in 30, 30, 2:
        signals, layer = layer, []
        for _ in range(width):
            weights = [generator.randint(-9, 9) for _ in signals]
            threshold = sum(weights) // 2
            if not disguised:
                layer.append(draft.gate(signals, weights, threshold))
                continue
            order = shuffler.sample(range(len(signals)), len(signals))
            heavier = [-40 * weights[i] - shuffler.randint(0, 1) for i in order]
            layer.append(draft.gate([signals[i] for i in order], heavier, -40 * threshold - 40) ^ 1)
    for number, literal in enumerate(layer):
        draft.output(f"y{number}", literal)
    return draft.build()


def test_a_network_whose_gates_are_all_disguised():
    assert tl.check_equivalence(network(False), network(True), timeout=60)


def test_gates_that_differ_on_one_row_in_2_to_the_60():
    generator = random.Random(0)
    weights = [generator.randint(1, 200) for _ in range(60)]
    half = sum(weights[:30])
    # Of all the rows that tie, only the one with just the first 30 inputs gains enough to fire.
    tilted = [100 * w + (1 if i < 30 else -1) for i, w in enumerate(weights)]
    result = tl.check_equivalence(tl.Gate(weights, half), tl.Gate(tilted, 100 * half + 29))
    assert list(result.counterexample.values()) == [1] * 30 + [0] * 30
    assert tl.check_equivalence(tl.Gate(weights, half), tl.Gate(tilted, 100 * half + 30))


def test_plainly_different_networks_are_never_lowered(monkeypatch):
    monkeypatch.setattr(circuits, "join", None)
    zeros = "y0 = 0; y1 = 0"
    assert tl.check_equivalence(network(False), zeros).status == "different"
