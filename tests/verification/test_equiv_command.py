"""`threshold-logic equiv`."""

import json

from typer.testing import CliRunner

from threshold_logic.cli.app import build_app


def equiv(*arguments):
    result = CliRunner().invoke(build_app(), ["equiv", *map(str, arguments)])
    return result.exit_code, result.output


def test_equivalent():
    assert equiv("~(a & b)", "~a | ~b") == (0, "equivalent\n")
    assert equiv("AB", "PQ", "--dialect", "textbook", "--match", "position")[0] == 0


def test_different():
    assert equiv("a ^ b", "a | b") == (1, "different\n  inputs: a=1 b=1\n  y: 0 in A, 1 in B\n")


def test_json():
    code, output = equiv("a ^ b", "a | b", "--json")
    assert (code, json.loads(output)) == (
        1,
        {"status": "different", "counterexample": {"a": 1, "b": 1}, "differences": {"y": [0, 1]}},
    )


def test_an_error_is_not_a_difference():
    code, output = equiv("a & b", "a & c")
    assert code == 2
    assert "only the first has b; only the second has c" in output


def test_a_table_file_keeps_its_dont_cares(tmp_path):
    (path := tmp_path / "spec.pla").write_text(".i 2\n.o 1\n.ilb a b\n01 1\n10 1\n11 -\n")
    assert equiv(path, "a ^ b")[0] == equiv(path, "a | b")[0] == 0


def test_latches_need_the_flag(tmp_path):
    (path := tmp_path / "toggle.bench").write_text("INPUT(t)\nOUTPUT(q)\nq = DFF(d)\nd = XOR(t, q)")
    code, output = equiv(path, path)
    assert code == 2
    assert "has latches; pass --combinational" in output
    assert equiv(path, path, "--combinational")[0] == 0
