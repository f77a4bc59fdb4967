"""Floating point may only narrow down what exact arithmetic has to look at."""

import pickle
from fractions import Fraction
from operator import mul

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import threshold_logic as tl
from tests.separation.checks import assert_right
from threshold_logic.separation import labelled_points, overlap
from threshold_logic.separation.points import read_grid
from threshold_logic.separation.samples import PointSamples

KINDS = [np.float16, np.float32, np.float64]


def printed(rows):
    return tuple(tuple(Fraction(str(value)) for value in row) for row in rows)


def samples_of(points, labels):
    return PointSamples(read_grid(points, labels, None, None, "standard"))


def near_a_plane(kind, seed, scale=1):
    """Points whose last coordinate is the sum of the others, but for rounding."""
    points = (np.random.default_rng(seed).normal(size=(40, 3)) * scale).astype(kind)
    points[:, 2] = points[:, 0] + points[:, 1]
    return points


@pytest.mark.parametrize("kind", KINDS)
@given(st.data())
def test_each_float_is_read_as_it_prints(kind, data):
    finite = {"allow_nan": False, "allow_infinity": False}
    short = st.builds(lambda n, k: kind(n / 10**k), st.integers(-9999, 9999), st.integers(0, 15))
    points = data.draw(arrays(kind, (2, 2), elements=finite) | arrays(kind, (2, 2), elements=short))
    for form in points, list(points), [tuple(row) for row in points]:
        assert labelled_points(form, [0, 1]).points == printed(points)


@pytest.mark.parametrize(
    "rows",
    [
        [(2**53 + 1, 0.5), (1, 2)],
        [(2**63 + 1, -1), (1, 2)],
        [(np.float32(0.1), 0.1), (1, 2)],
        [np.float32([0.1, 0.7]), np.float64([0.1, 0.7])],
        np.array([[2**64 - 1, 0], [1, 2]], np.uint64),
        np.array([[0.1, 1e23], [5e-324, 2]], ">f8"),
    ],
)
def test_mixed_numbers_are_not_rounded_into_one_array(rows):
    assert labelled_points(rows, [0, 1]).points == printed(rows)


@pytest.mark.parametrize(
    ("kind", "scale"), [*((kind, 1) for kind in KINDS), (float, 1e300), (float, 1e-315)]
)
@pytest.mark.parametrize("seed", range(3))
def test_near_ties_are_settled_exactly(kind, scale, seed):
    points, weights, labels = near_a_plane(kind, seed, scale), [1, 1, -1], np.arange(40) < 20
    samples = samples_of(points, labels)
    sums = [sum(map(mul, weights, point)) * samples.scale for point in printed(points)]
    assert samples.gap(weights).start == max(sums[20:])
    assert samples.gap(weights).stop == min(sums[:20])
    slacks = [total - 1 for total in sums[:20]] + [-total for total in sums[20:]]
    worst = sorted(slack for slack in slacks if slack < 0)[:5]
    assert sorted(slacks[index] for index in samples.broken(weights, 0, 1, 5)) == worst


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("seed", range(3))
def test_points_that_only_their_last_digits_separate(kind, seed):
    points = near_a_plane(kind, seed)
    labels = [a + b > c for a, b, c in printed(points)]
    for run in tl.separate(points, labels), tl.train(points, labels, start=tl.Gate((1, 1, -1), 0)):
        assert [run.gate(point) for point in points] == labels
    assert_right(tl.separate(points, np.arange(40) % 2))


@pytest.mark.parametrize("kind", KINDS)
def test_an_overlap_is_claimed_only_where_it_is_exact(kind):
    for seed in range(100):
        a, b, apex = np.random.default_rng(seed).normal(size=(3, 2)).astype(kind)
        points = np.array([a, b, apex, (a + b) / 2])  # the last is on an edge, but for rounding
        samples = samples_of(points, [0, 0, 0, 1])
        if overlap.surely_overlap(samples.estimates, np.arange(4)):
            assert overlap.witness_of(samples, np.arange(4))
    inside = samples_of(np.array([[0, 0], [3, 0], [0, 3], [1, 1]], kind), [0, 0, 0, 1])
    assert overlap.surely_overlap(inside.estimates, np.arange(4))


@pytest.mark.parametrize("lifting_fails", [False, True])
def test_a_witness_that_waits_is_of_the_points_as_they_were(monkeypatch, lifting_fails):
    points, labels = np.random.default_rng(0).normal(size=(60, 4)), np.arange(60) % 2
    result, original = pickle.loads(pickle.dumps(tl.separate(points, labels))), printed(points)
    unread = tl.separate(points, labels)
    points[:] = 0
    if lifting_fails:
        monkeypatch.setattr(overlap, "dependence", lambda matrix: None)
    assert_right(result, original, labels.tolist())
    assert unread.witness == result.witness


def test_a_repeated_point_is_found_among_many():
    points = np.random.default_rng(0).normal(size=(500, 3))
    points[7], points[400] = (0.0, 0.1, 1 / 3), (-0.0, 0.1, 1 / 3)
    witness = tl.separate(points, np.arange(500) > 250).witness
    assert witness.true_rows == witness.false_rows == printed(points[7:8])


def test_one_deciding_coordinate_among_many_is_least():
    points = np.random.default_rng(0).normal(size=(200, 80))
    points[:100, 5] += 50
    assert tl.separate(points, np.arange(200) < 100).least


@pytest.mark.filterwarnings("ignore::threshold_logic.ConvergenceWarning")
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("rate", [1, "1e-18"])
def test_training_on_floats_makes_the_exact_updates(monkeypatch, kind, rate):
    points, labels = near_a_plane(kind, 0), np.arange(40) % 2
    options = {"epochs": 10, "rate": rate, "start": tl.Gate((1, 1, -1), 0)}
    screened = tl.train(points, labels, **options)
    monkeypatch.setattr("threshold_logic.separation.perceptron._MOST_NUMBERS_UNSCREENED", 10**9)
    assert screened == tl.train(printed(points), labels, **options)
