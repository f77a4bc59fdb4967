import pickle

import pytest
from hypothesis import given

import threshold_logic as tl
from threshold_logic import TruthTable, strategies


def test_the_first_input_is_the_most_significant_bit():
    table = tl.truth_table("first = a & (b | ~b); last = b")
    assert (table.bits("first"), table.bits("last")) == ("0011", "0101")
    assert table.to_numpy().tolist() == [[0, 0], [0, 1], [1, 0], [1, 1]]
    assert table.packed().tolist() == [[0b1100], [0b1010]]
    assert list(table)[2] == ((1, 0), (1, 0))


def test_dont_cares_are_never_passed_off_as_zeros():
    table = TruthTable.from_bits("01 1-")
    assert table.bits() == "011-"
    assert table == TruthTable.from_bits([0, 1, True, None])
    assert table.to_numpy().tolist() == [[False], [True], [True], [None]]
    assert table != TruthTable.from_bits("0110")


@given(strategies.truth_tables(dont_cares=True))
def test_repr_and_pickle_give_the_table_back(table):
    assert eval(repr(table), {"TruthTable": TruthTable}) == table
    assert pickle.loads(pickle.dumps(table)) == table


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: TruthTable("0110"), "from_bits"),
        (lambda: TruthTable.from_bits("011"), "but there are 3 bits"),
        (lambda: TruthTable.from_bits(""), "but there are 0 bits"),
        (lambda: TruthTable.from_bits("01x0"), "bit 3 is 'x'"),
        (lambda: TruthTable.from_bits("0110", inputs="a"), "2 inputs, but inputs= names 1"),
        (lambda: TruthTable.from_bits("0110", inputs="a a"), "names repeat: a"),
        (lambda: TruthTable.from_bits({"y": "01", "z": "0110"}), "same length"),
        (lambda: tl.truth_table("y = a; z = a").bits(), r"\(y, z\); pick one with output="),
        (lambda: tl.truth_table("a").bits("z"), "no output 'z'"),
        (lambda: tl.truth_table(tl.Gate([1] * 60, 0)), "the limit is 32 inputs"),
    ],
)
def test_bad_tables_are_explained(make, message):
    with pytest.raises(tl.ThresholdLogicError, match=message):
        make()


def test_a_long_table_shows_short():
    table = tl.truth_table(tl.Gate([1] * 16, 7))
    assert len(str(table).splitlines()) == 19
    assert "65,536 rows" in repr(table)
    assert table._repr_html_().count("<tr>") == 18


def test_the_output_is_not_named_like_an_input():
    assert TruthTable.from_bits("0110", inputs="x y") == tl.truth_table("x ^ y")


def test_masks_of_some_rows():
    assert TruthTable.from_bits("0000 0001 1-01 0000").masks(0, 7, 4) == (0b0011, 0b0100)


def test_names_stay_text_in_html():
    page = TruthTable.from_bits("01", inputs=["<b>&"])._repr_html_()
    assert "&lt;b&gt;&amp;" in page
    assert "<b>" not in page
