"""Small files with known answers: as they are, and as people save them."""

import codecs
import gzip
import json
from pathlib import Path

import pytest

import threshold_logic as tl
from tests.formats.support import columns, read_text, refusal

CASES = Path(__file__).parent / "cases"
EXPECTED = json.loads((CASES / "expected.json").read_text())
SAVINGS = {
    "as is": lambda data: data,
    "CRLF": lambda data: data.replace(b"\r", b"").replace(b"\n", b"\r\n"),
    "CR": lambda data: data.replace(b"\r", b"").replace(b"\n", b"\r"),
    "byte-order mark": lambda data: codecs.BOM_UTF8 + data,
    "tabs": lambda data: data.replace(b" ", b"\t"),
    "padding": lambda data: b"  " + data.replace(b"\n", b" \n  "),
    "blank lines": lambda data: b"\n" + data.replace(b"\n", b"\n\n").replace(b"\\\n\n", b"\\\n"),
    "no last newline": lambda data: data.rstrip(),
}


def test_every_case_has_an_answer():
    others = {"expected.json", "README.md", ".gitattributes"}
    assert {path.name for path in CASES.iterdir()} - others == set(EXPECTED)


@pytest.mark.parametrize(("name", "expected"), EXPECTED.items())
def test_case(name, expected):
    suffix, data = name.partition(".")[2], (CASES / name).read_bytes()
    for saving, change in SAVINGS.items():
        if expected == "error":
            assert refusal(suffix, change(data))[0].isdigit(), saving
        else:
            assert columns(read_text(suffix, change(data))) == expected, saving
    if expected != "error":
        assert read_text(f"{suffix}.gz", gzip.compress(data)) == tl.read(CASES / name)
        table = tl.read_table(CASES / name)
        assert [table.bits(output) for output in table.outputs] == expected


@pytest.mark.parametrize("name", ["base.aag", "base.bench", "base.blif", "esop.pla", "lut.bench"])
def test_keywords_take_any_case(name):
    shouted = read_text(name.partition(".")[2].upper(), (CASES / name).read_bytes().upper())
    assert columns(shouted) == EXPECTED[name]
