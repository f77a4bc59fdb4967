import itertools
import pickle
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import threshold_logic as tl
from threshold_logic import strategies, testing
from threshold_logic.core.exact import exact, number_text

TEXTBOOK = [
    (tl.AND, "0001", lambda a, b: a and b),
    (tl.OR, "0111", lambda a, b: a or b),
    (tl.NOT, "10", lambda a: not a),
    (tl.NAND, "1110", lambda a, b: not (a and b)),
    (tl.NOR, "1000", lambda a, b: not (a or b)),
    (tl.XOR, "0110", lambda a, b: a != b),
]


def corners(count):
    return itertools.product((0, 1), repeat=count)


@pytest.mark.parametrize(("gate", "bits", "rule"), TEXTBOOK)
def test_textbook_gates_on_every_row(gate, bits, rule):
    assert "".join(str(gate(*row)) for row in corners(len(bits).bit_length() - 1)) == bits
    testing.assert_truth_table(gate, bits)
    testing.assert_equivalent(gate, rule)


@given(st.sampled_from(TEXTBOOK), st.data())
def test_textbook_circuits_follow_their_rules(case, data):
    gate, _, rule = case
    circuit = tl.compile(gate)
    row = data.draw(strategies.assignments(circuit))
    assert circuit.evaluate(row) == {"y": rule(*(row[name] for name in circuit.inputs))}


def test_a_tie_does_not_fire():
    assert tl.Gate((1, 1), 2)(1, 1) == 0
    assert tl.Gate((2**70, 1), 2**70)(1, 0) == 0
    assert tl.Gate((2**70, 1), 2**70)(1, 1) == 1


@pytest.mark.parametrize(
    "kind", [float, np.float64, np.float32, np.float16, Decimal, Fraction, str]
)
def test_numbers_are_the_decimals_they_print_as(kind):
    tenth, fifth, sum_ = map(kind, ("0.1", "0.2", "0.3"))
    assert tl.Gate((tenth, fifth), sum_) == tl.Gate(("1/10", "1/5"), "3/10")
    assert tl.Gate((tenth, fifth), sum_)(1, 1) == 0
    assert tl.Gate((1, 1), sum_)(tenth, fifth) == 0


def test_numpy_integers_do_not_overflow():
    gate = tl.Gate(np.array([127, 127], np.int8), np.int8(127))
    assert gate(np.array([True, True])) == gate(np.int8(100), np.int8(100)) == 1
    assert {type(weight) for weight in gate.weights} == {int}


@pytest.mark.parametrize(
    ("make", "error", "message"),
    [
        (lambda: tl.Gate((1, float("nan")), 0), ValueError, "weight 2 must be finite"),
        (lambda: tl.Gate((1,), float("inf")), ValueError, "the threshold must be finite"),
        (lambda: tl.AND(1, np.nan), ValueError, "input 2 must be finite"),
        (lambda: tl.Gate(("1/0",), 0), ValueError, "divides by zero"),
        (lambda: tl.Gate(("one",), 0), ValueError, "not a number"),
        (lambda: tl.Gate(("1e999999999",), 0), ValueError, "more than 100,000 digits"),
        (lambda: tl.Gate("11", 0), TypeError, "sequence such as"),
        (lambda: tl.Gate((None,), 0), TypeError, "weight 1 must be an int"),
        (lambda: tl.Gate((1j,), 0), TypeError, "weight 1 must be an int"),
        (lambda: tl.AND(1), ValueError, "has 2 inputs but was given 1 value"),
        (lambda: setattr(tl.AND, "threshold", 0), AttributeError, "immutable"),
    ],
)
def test_bad_values_are_refused(make, error, message):
    with pytest.raises(error, match=message) as raised:
        make()
    assert isinstance(raised.value, tl.ThresholdLogicError)


@given(strategies.gates())
def test_negation_and_scaling_keep_their_meaning(gate):
    for row in corners(len(gate.weights)):
        assert gate.negated()(*row) == 1 - gate(*row)
        assert gate.in_integers()(*row) == gate(*row)


@given(strategies.gates())
def test_repr_and_pickle_give_the_gate_back(gate):
    assert eval(repr(gate), {"Gate": tl.Gate}) == gate == pickle.loads(pickle.dumps(gate))


@given(st.fractions() | st.just(Fraction(-(7**9000), 3)))
def test_numbers_read_back_from_their_text(number):
    assert exact(number_text(number)) == number


def test_a_wide_gate_prints_short():
    gate = tl.Gate(range(10_000), 3)
    assert max(len(repr(gate)), len(str(gate))) < 400
