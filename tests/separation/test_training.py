import random
import warnings
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import threshold_logic as tl
from tests.separation.checks import table_of
from threshold_logic import strategies
from threshold_logic.separation import ConvergenceWarning, perceptron


@pytest.mark.parametrize("width", range(5))
def test_the_defaults_learn_every_separable_function(width):
    for gate in tl.threshold_functions(width):
        table = table_of(gate)
        training = tl.train(table)
        assert training.converged
        assert table_of(training.gate) == table


@given(
    st.lists(
        st.tuples(st.tuples(st.fractions(-3, 3), st.integers(-3, 3)), st.booleans()), min_size=1
    ),
    strategies.gates(min_inputs=2, max_inputs=2),
    st.sampled_from([1, 2, Fraction(1, 10), Fraction(2, 3)]),
    st.sampled_from([None, 1]),
)
def test_each_update_follows_the_rule(pairs, start, rate, seed):
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        training = tl.train(*zip(*pairs, strict=True), start=start, rate=rate, seed=seed, epochs=5)
    gate = training.start
    assert gate == start
    for update in training.history:
        assert gate(update.point) != update.label
        step = rate if update.label else -rate
        weights = [w + step * x for w, x in zip(gate.weights, update.point, strict=True)]
        gate = tl.Gate(weights, gate.threshold - step)
        assert update.gate == gate
    assert training.gate == gate
    assert training.mistakes == sum(gate(point) != label for point, label in pairs)


def test_xor_is_reported_as_a_cycle():
    with pytest.warns(ConvergenceWarning, match=r"did not converge.*cycle.*separate\(\)"):
        training = tl.train("a ^ b")
    assert not training
    assert training.cycled
    assert "separate()" in repr(training)


@given(strategies.truth_tables(max_inputs=3, dont_cares=True), st.sampled_from([None, 0]))
def test_a_cycle_is_claimed_only_where_no_gate_fits(table, seed):
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        training = tl.train(table, seed=seed)
    assert training.converged == tl.separate(table).separable
    assert not (training.cycled and training.converged)


def test_running_out_of_epochs_points_to_separate():
    with pytest.warns(ConvergenceWarning, match=r"by epoch 2.*Raise epochs, or ask separate\(\)"):
        assert not tl.train("a & b & c", epochs=2).converged


def test_labels_may_be_plus_and_minus_one():
    points = [(0, 0), (0, 1), (1, 0), (1, 1)]
    assert tl.train(points, [1, 1, 1, -1]).history == tl.train("a nand b").history


def test_a_long_history_is_indexed_like_a_list():
    history = tl.train(tl.Gate((5, 4, 3, 2, 2, 1), 11)).history
    updates = list(history)
    assert len(updates) == len(history) > 64
    assert [history[i] for i in range(len(history))] == updates
    assert (history[-1], history[60:70:3]) == (updates[-1], updates[60:70:3])
    with pytest.raises(IndexError):
        history[len(history)]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"epochs": 0}, "epochs must be at least 1"),
        ({"rate": 0}, "rate must be above 0"),
        ({"start": (1, 1)}, "start must be a Gate"),
        ({"start": tl.NOT}, "start has 1 weight; give one for each of the 2 inputs"),
        ({"seed": "x"}, "seed must be a whole number"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(tl.ThresholdLogicError, match=message):
        tl.train("a & b", **options)


@pytest.mark.filterwarnings("ignore::threshold_logic.ConvergenceWarning")
@pytest.mark.parametrize("offset", [0, 10**17, 10**400], ids=["ties", "close", "huge"])
@pytest.mark.parametrize("seed", [None, 1])
def test_screening_in_floating_point_skips_no_wrong_point(monkeypatch, offset, seed):
    draw = random.Random(0)
    points = [[draw.randint(-3, 3) + offset, draw.randint(-3, 3) - offset] for _ in range(400)]
    labels = [x + y > 0 or draw.random() < 0.02 for x, y in points]
    options = {"epochs": 3, "seed": seed, "start": tl.Gate((10**500, 10**500), 0)}
    screened = tl.train(points, labels, **options)
    monkeypatch.setattr(perceptron, "_MOST_NUMBERS_UNSCREENED", 10**9)
    assert screened == tl.train(points, labels, **options)


def test_a_long_history_shows_its_ends():
    history = tl.train(tl.Gate((8, 4, 2, 1, 1), 9)).history
    lines = repr(history).splitlines()
    assert lines[0].split() == ["update", "epoch", "point", "label", "gate"]
    assert lines[13] == f"... {len(history) - 24} more"
    assert lines[-1].startswith(f"{len(history)} ")
    with pytest.raises(IndexError, match=r"no history\[999\]"):
        history[999]
