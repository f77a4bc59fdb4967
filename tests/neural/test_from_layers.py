from decimal import Decimal, localcontext
from itertools import pairwise, product
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import threshold_logic as tl
from threshold_logic.neural import BatchNorm

VALUES = np.array([-2, -1, -1, -0.5, 0, 0, 0.1, 0.2, 0.3, 0.5, 1, 1, 3])


def random_network(rng, widths, last_has_norm):
    layers = []
    for inputs, units in pairwise(widths):
        mean, scale, shift, bias = rng.choice(VALUES, (4, units))
        norm = BatchNorm(mean, rng.choice([0.25, 1, 2, 4], units), scale, shift, eps=0)
        layers.append(
            (rng.choice(VALUES, (units, inputs)), bias, norm if rng.integers(2) else None)
        )
    return layers if last_has_norm else [*layers[:-1], layers[-1][:2]]


def sums(layer, h):
    """In decimals long enough that every sum of these floats is exact."""
    W, b, norm = (*layer, None)[:3]
    z = [sum(Decimal(w) * x for w, x in zip(row, h, strict=True)) for row in W]
    z = [total + Decimal(bias) for total, bias in zip(z, b, strict=True)]
    if norm is None:
        return z
    parameters = zip(z, *([*map(Decimal, array)] for array in norm[:4]), strict=True)
    return [g * (total - mean) / var.sqrt() + beta for total, mean, var, g, beta in parameters]


@settings(max_examples=3 * settings().max_examples)
@given(
    st.integers(0),
    st.sampled_from([0, -1]),
    st.sampled_from([0, -1]),
    st.integers(0, 1),
    st.booleans(),
)
def test_the_circuit_equals_exact_arithmetic(seed, first_low, low, tie, argmax):
    rng = np.random.default_rng(seed)
    layers = random_network(rng, [3, *rng.integers(2, 5, rng.integers(1, 3))], not argmax)
    circuit = tl.from_layers(
        layers,
        signals="pm1" if low else "01",
        input_signals="pm1" if first_low else "01",
        tie=tie,
        last="argmax" if argmax else "step",
    )
    with localcontext(prec=400):
        for row in product((0, 1), repeat=3):
            h = [bit or first_low for bit in row]
            for layer in layers:
                z = sums(layer, h)
                fired = [int(total >= 0 if tie else total > 0) for total in z]
                h = [bit or low for bit in fired]
            winner = [int(unit == z.index(max(z))) for unit in range(len(z))]
            assert list(circuit(*row)) == (winner if argmax else fired)


def test_floats_count_at_their_binary_value():
    assert tl.from_layers([([[0.1, 0.2]], [-0.3])])(1, 1) == 1
    assert tl.from_layers([(np.float32([[0.1]]), np.float64([-0.1]))])(1) == 1
    assert tl.from_layers([([[2**70 + 1, 0.5]], [-(2**70)])])(1, 0) == 1


def test_a_square_root_is_not_rounded():
    # The float nearest the root of 2 is just above it, so the sum is just above 0.
    norm = {"running_mean": 0, "running_var": 2, "bias": -1, "eps": 0}
    assert tl.from_layers([([[2**0.5]], None, norm)])(1) == 1
    assert tl.from_layers([([[np.nextafter(2**0.5, 0)]], None, norm)], tie=1)(1) == 0


def test_scaled_binary_weights_come_out_small():
    circuit = tl.from_layers([(0.37 * np.array([[1, -1, 1]]), [0.01])], inputs="a b c", outputs="f")
    assert str(circuit) == "f = [a - b + c > -1]"


def test_a_scikit_learn_classifier():
    from sklearn.linear_model import LinearRegression, LogisticRegression

    rng = np.random.default_rng(0)
    rows = rng.integers(0, 2, (60, 5))
    model = LogisticRegression().fit(rows, np.where(rows @ [3, -2, 1, 1, 2] > 2, "yes", "no"))
    circuit, gate = tl.from_layers(model), tl.from_classifier(model.sparsify())
    assert [circuit(*row) for row in rows] == list(model.predict(rows) == "yes")
    points = rng.normal(size=(60, 5))
    assert [gate(point) for point in points] == list(model.predict(points) == "yes")
    with pytest.raises(tl.InputTypeError, match="after its fit"):
        tl.from_layers(LogisticRegression())
    with pytest.raises(tl.InputTypeError, match="not a classifier"):
        tl.from_classifier(LinearRegression().fit(rows, rows[:, 0]))


ONE = (np.ones((2, 3)), np.zeros(2))


@pytest.mark.parametrize(
    ("layers", "options", "advice"),
    [
        ([], {}, "there are no layers"),
        (3, {}, "must be a list"),
        (ONE, {}, "pass a list of layers, even for one"),
        ([ONE, (np.ones((2, 4)), None)], {}, "layer 2 has the shape.*pass W.T"),
        ([([1, 1], [0])], {}, r"shape \(units, inputs\)"),
        ([([[1, 1], [1]], [0, 0])], {}, r"shape \(units, inputs\)"),
        ([(ONE[0], np.zeros(3))], {}, "each of the 2 rows of W"),
        ([([[1, np.nan]], [0])], {}, "W of layer 1 holds nan"),
        ([([[1]], [np.inf])], {}, "b of layer 1 holds inf"),
        ([([[None]], [0])], {}, "an entry of W of layer 1"),
        ([(*ONE, "norm")], {}, "needs running_mean"),
        ([(*ONE, BatchNorm(0, -1))], {}, "must be above 0"),
        ([(*ONE, {**BatchNorm(0, 1)._asdict(), "gamma": 2})], {}, "unknown key 'gamma'"),
        ([(*ONE, BatchNorm(0, 1))], {"last": "argmax"}, "cannot be compared exactly"),
        ([([[1]], [0])], {"last": "argmax"}, "two or more scores"),
        ([(np.ones((6000, 1)), None)], {"last": "argmax"}, "limit of 50,000,000 wires"),
        ([ONE], {"inputs": "a b"}, "3 inputs, but inputs= names 2"),
        ([ONE], {"tie": 2}, "tie must be 0 or 1"),
        (SimpleNamespace(coef_=ONE[0], intercept_=ONE[1]), {}, "last='argmax'"),
    ],
)
def test_errors(layers, options, advice):
    with pytest.raises(tl.ThresholdLogicError, match=advice):
        tl.from_layers(layers, **options)


def test_a_classifier_of_several_classes_comes_in_by_argmax():
    weights, biases = np.array([[1, 0], [0, 1], [-1, -1]]), np.array([0, 0.5, 1])
    model = SimpleNamespace(coef_=weights, intercept_=biases, feature_names_in_=["u", "v"])
    circuit, rows = tl.from_layers(model, last="argmax"), np.array([[0, 0], [1, 0], [1, 1]])
    assert circuit.inputs == ("u", "v")
    assert tl.simulate(circuit, rows).argmax(axis=1).tolist() == [2, 0, 1]
    model.support_ = []
    with pytest.raises(tl.InputError, match="votes on pairs of classes"):
        tl.from_layers(model, last="argmax")


def test_a_support_vector_classifier_fires_on_a_tie():
    from sklearn.svm import SVC

    rows = [[0, 0], [0, 1], [1, 0], [1, 1]]
    model = SVC(kernel="linear").fit(rows, [0, 1, 1, 0])
    assert not model.decision_function(rows).any()
    assert tl.simulate(tl.from_layers(model), rows)[:, 0].tolist() == model.predict(rows).tolist()
    assert tl.truth_table(tl.from_layers(model, tie=0)).bits() == "0000"


def test_masked_weights_are_refused():
    with pytest.raises(tl.InputError, match="masked entries"):
        tl.from_layers([(np.ma.array([[1, 2]], mask=[[0, 1]]), 0)])


def test_a_classifiers_features_cannot_be_mislabelled():
    model = SimpleNamespace(coef_=[[2, -1]], intercept_=[0], feature_names_in_=np.array(["u", "v"]))
    assert tl.from_layers(model, inputs="u w").inputs == ("u", "w")
    with pytest.raises(tl.InputError, match="name 'v' to the feature 'u'"):
        tl.from_layers(model, inputs="v u")


@pytest.mark.parametrize(
    ("layers", "advice"),
    [
        ({"0.weight": np.eye(2)}, "pair each layer's arrays"),
        ([(np.ones((2, 1, 3, 3)), None)], "write a convolution out"),
        ([([1, 1], -1)], r"\[w\] for a single unit"),
    ],
)
def test_other_layouts_of_weights_get_advice(layers, advice):
    with pytest.raises(tl.ThresholdLogicError, match=advice):
        tl.from_layers(layers)
