"""PLA, CSV tables and CSV rows."""

import csv
import io

import numpy as np
import pytest

import threshold_logic as tl
from tests.formats.support import columns, read_text, refusal, written
from threshold_logic.formats import rows

PLA = ".i 2\n.o 1\n"


@pytest.mark.parametrize(
    ("body", "bits"),
    [
        ("1- 1\n01 -\n00 0", "0-11"),
        (".type f\n1- 1\n01 -", "0011"),
        (".type fr\n11 1\n0- 0\n11 ~", "00-1"),
        (".type fdr\n11 1\n00 0\n01 -\n10 0", "0-01"),
        (".type esop\n-- 1\n11 1\n1- 1", "1101"),
        ("12 4\n0\n1 | 2\n00 3", "0-11"),
        ("1- 1\n-1 -", "0-11"),
        (".e", "0000"),
    ],
)
def test_pla_types(body, bits):
    assert read_text("pla", PLA + body, tl.read_table).bits() == bits
    assert columns(read_text("pla", PLA + body)) == [bits.replace("-", "0")]


def test_a_pla_wider_than_a_word_and_one_too_wide_for_a_table():
    text = ".i 8\n.o 2\n.type esop\n1-0---1- 11\n-1-----0 01\n"
    table = read_text("pla", text, tl.read_table)
    assert [table.bits(output) for output in table.outputs] == columns(read_text("pla", text))
    wide = f".i 60\n.o 1\n{'1' * 60} 1\n"
    assert tl.stats(read_text("pla", wide)).gates == 1
    with pytest.raises(tl.LimitError, match="the limit is 32 inputs"):
        read_text("pla", wide, tl.read_table)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("10 1", "1: expected .i and .o before '10'"),
        (PLA, "2: the file is cut off"),
        (PLA + "10 1\n1", "4: row has 1 column but .i and .o ask for 2 + 1"),
        (PLA + "10 11", "3: row has 4 columns"),
        (PLA + "1 1\n10 1", "3: row has 2 columns"),
        (PLA + "1x 1", "3: a row holds 0, 1 and - (and ~ as an output), not 'x'"),
        (PLA + ".p 2\n10 1", "3: .p promises 2 rows but there are 1"),
        (PLA + ".ilb a\n10 1", "3: .ilb has 1 name but .i is 2"),
        (PLA + ".mv 3 2", "3: '.mv' is not supported"),
        (PLA + ".type r", "3: .type is one of f, fd, fr, fdr, esop, not 'r'"),
        (PLA + ".type fr\n1- 1\n00 0\n-0 0", "6: this row and line 4 make 'y' both 1 and 0"),
        (PLA + ".type fr\n10 ~\n10 1\n10 0", "6: this row and line 5 make 'y' both 1 and 0"),
    ],
)
def test_pla_mistake(text, message):
    assert refusal("pla", text).startswith(message)


CLEAN = "a,b,y\n0,0,0\n0,1,0\n1,0,1\n1,1,0\n"
SAVINGS = {
    "clean": CLEAN,
    "spreadsheet": "\ufeff" + CLEAN.replace(",", ";").replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "tabs": CLEAN.replace(",", "\t"),
    "padded": CLEAN.replace(",", " , "),
    "words": CLEAN.replace("1", "TRUE").replace("0", "False"),
    "floats": CLEAN.replace("0", "0.0").replace("1", "1.0"),
    "savetxt": CLEAN.replace("0", "0.000e+00").replace("1", "1.000e+00"),
    "quoted": '"' + CLEAN.replace(",", '","').replace("\n", '"\n"')[:-1],
    "blank rows": "\n,,\n" + CLEAN.replace("\n", "\n\n") + ",,\n",
    "trailing commas": CLEAN.replace("\n", ",\n"),
    "title": "sep=,\nMy table,,\n\n" + CLEAN,
    "index": ",a,b,y\n0,0,0,0\n1,0,1,0\n2,1,0,1\n3,1,1,0",
}


def all_rows(text, names="ab"):
    batches = rows.read_rows(io.BytesIO(text.encode()), list(names), "in.csv")
    return [row for batch in batches for row in batch.astype(int).tolist()]


@pytest.mark.parametrize("text", SAVINGS.values(), ids=SAVINGS)
@pytest.mark.parametrize("batch", [3, 1000])
def test_csv_as_people_save_it(text, batch, monkeypatch):
    monkeypatch.setattr(rows, "_BATCH_CHARACTERS", batch)
    assert read_text("csv", text, tl.read_table) == tl.TruthTable.from_bits("0010", "a b")
    assert all_rows(text, "ba") == [[0, 0], [1, 0], [0, 1], [1, 1]]


def test_other_columns_may_hold_anything(monkeypatch):
    text = 'B,note,a\n1,"two\n1,lines",0\n0,5" disk,1\n1,,1\n'
    assert all_rows(text) == [[0, 1], [1, 0], [1, 1]]
    monkeypatch.setattr(rows, "_BATCH_CHARACTERS", 3)
    assert all_rows(text) == [[0, 1], [1, 0], [1, 1]]


def test_rows_come_in_bounded_batches_and_errors_keep_their_line(monkeypatch):
    monkeypatch.setattr(rows, "_BATCH_CHARACTERS", 100)
    stream = io.BytesIO(b"a,b\n" + b"0,1\n" * 1000 + b"\n" + b"1,1\r\n" * 1000 + b"1,2\n")
    batches = rows.read_rows(stream, ["a", "b"], "in.csv")
    assert len(next(batches)) < 30
    with pytest.raises(tl.ParseError, match=r"in\.csv:2003: column 'b' is '2'; write 0 or 1"):
        list(batches)
    assert not stream.closed


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "1: the file is empty"),
        ("a,c\n0,1", "1: no column for b; the header has a, c"),
        ("0,1\n1,1", "1: no column for a, b"),
        ("a,b,a\n0,1,1", "1: more than one column is called a"),
        ("a,b\n0,1\n1", "3: the row has 1 cell but the header has 2"),
        ("a,b\n0,1,1\n1", "2: the row has 3 cells"),
        ("a,b\n0,\n", "2: column 'b' is empty"),
        ("a,b\n0,-\n", "2: column 'b' is '-'; write 0 or 1"),
        ("a,b\n0,1 0\n", "2: column 'b' is '1 0'"),
        ('a,b\n"0,1"\n', "2: the row has 1 cell"),
        ('a,b\n0,"1\n', "2: this is not valid CSV"),
    ],
)
def test_rows_mistake(text, message):
    with pytest.raises(tl.ParseError, match=f"in.csv:{message}"):
        all_rows(text)


def test_names_stay_text_and_read_back():
    names = ["=1+1", "+a", "-a", "@a", "\t=a", "'=a", "'a", " a ", "a;=b", 'a,"b"', "a\r\nb", "a"]
    header = rows.header_line(names).decode()
    assert not any(cell.strip()[0] in "=+-@" for cell in next(csv.reader([header])))
    values = np.eye(len(names), dtype=bool)
    assert all_rows(header + rows.row_lines(values).decode(), names) == values.tolist()


def test_columns_in_any_order_and_rows_left_out():
    text = "y,b,note,a\n1,0,first,1\n0,x,,0\n"
    table = read_text("csv", text, tl.read_table, inputs="a b", outputs="y")
    assert table == tl.TruthTable.from_bits("001-", "a b")
    table = read_text("csv", "y,a,b\n1,1,0\n0,1,1\n-,0,0\n0,0,1", tl.read_table, outputs="y")
    assert table == tl.TruthTable.from_bits("-010", "a b")


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("y,a,b\n0,0,0\n0,0,1\n0,1,0\n1,1,1", {}, "cannot tell the inputs from the outputs"),
        (
            "y,a,b\n0,0,0\n1,0,1\n1,1,0\n0,1,1",
            {},
            "the columns that count through the rows are not",
        ),
        (
            "b,y,a\n1,0,1\n0,1,1\n1,1,0\n0,0,0",
            {},
            "the columns that count through the rows are not",
        ),
        (CLEAN[:-6], {}, "cannot tell the inputs from the outputs"),
        ("a,y\n", {}, "there are no rows under the header"),
        (CLEAN, {"inputs": "a b y"}, "no column is left to be an output"),
        (CLEAN + "1,0,0", {"outputs": "y"}, "rows 3 and 5 under the header make 'y' both 1 and 0"),
    ],
)
def test_table_mistake(text, options, message):
    assert message in refusal("csv", text, tl.read_table, **options)


def test_an_output_may_repeat_an_input_and_rows_may_be_shuffled():
    for text in ("a,b,y\n0,0,0\n0,1,0\n1,0,1\n1,1,1", "a,b,y\n1,1,1\n0,0,0\n0,1,0\n1,0,1"):
        assert read_text("csv", text, tl.read_table) == tl.TruthTable.from_bits("0011", "a b")


def test_only_a_pla_output_may_be_4():
    assert refusal("pla", ".i 2\n.o 1\n14 1").endswith("not '4'")


def test_any_function_is_written_as_its_table(tmp_path):
    assert written("a & ~b", "csv").decode() == CLEAN
    assert written("a & ~b", "pla") == b".i 2\n.o 1\n.ilb a b\n.ob y\n.p 1\n10 1\n.e\n"
    with pytest.raises(tl.InputError, match="written as pla or csv, not blif"):
        tl.write_table("a", tmp_path / "a.blif")
    with pytest.raises(tl.LimitError, match="30 inputs is past the limit of 2 GiB"):
        written(tl.Gate([1] * 30, 0), "csv")
