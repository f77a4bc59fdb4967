import json

import pytest
from typer.testing import CliRunner

from threshold_logic.cli import simulating
from threshold_logic.cli.app import build_app

HALF_ADDER = "sum = a ^ b; borrow = ~a & b"
TOGGLE = ".model t\n.inputs t\n.outputs q\n.latch n q {}\n.names t q n\n01 1\n10 1\n.end\n"


def run(*words, stdin=None):
    app = build_app(["simulate"])
    return CliRunner().invoke(app, ["simulate", *words], input=stdin, catch_exceptions=False)


def test_columns_are_matched_by_header(tmp_path):
    (rows := tmp_path / "rows.csv").write_text("b,note,a\n1,x,0\n0,y,1\n")
    assert run(HALF_ADDER, str(rows)).stdout == "sum,borrow\n1,1\n1,0\n"
    shown = run(HALF_ADDER, "--with-inputs", stdin=rows.read_text()).stdout
    assert shown == "a,b,sum,borrow\n0,1,1,1\n1,0,1,0\n"


@pytest.mark.parametrize("count", [0, 1, 200])
def test_json_joins_the_batches(monkeypatch, count):
    monkeypatch.setattr(simulating, "_BATCH_CELLS", 1)
    result = json.loads(run(HALF_ADDER, "--json", stdin="a,b\n" + "1,0\n" * count).stdout)
    assert result == {"columns": ["sum", "borrow"], "rows": [[1, 0]] * count}


@pytest.mark.parametrize(
    ("given", "options"), [("1", ["--initial", "0"]), ("3", ["--initial", "1"])]
)
def test_latches_carry_over_between_batches(tmp_path, monkeypatch, given, options):
    monkeypatch.setattr(simulating, "_BATCH_CELLS", 1)
    (netlist := tmp_path / "toggle.blif").write_text(TOGGLE.format(given))
    toggles = [int(cycle % 5 == 0) for cycle in range(200)]
    result = run(str(netlist), *options, stdin="\n".join(map(str, ["t", *toggles])))
    assert result.stdout.split()[1:] == [str((1 + sum(toggles[:c])) % 2) for c in range(200)]


def test_a_latch_without_a_start_value_needs_one(tmp_path):
    (netlist := tmp_path / "toggle.blif").write_text(TOGGLE.format(3))
    assert "latch q; pass --initial 0" in run(str(netlist), stdin="t\n1\n").stderr


@pytest.mark.parametrize(
    ("words", "stdin", "message"),
    [
        (["a & b"], "a,b\n0,1\n2,1\n", "<stdin>:3: column 'a' is '2'"),
        (["a & b"], "a,c\n0,1\n", "no column for b"),
        (["a & b", "missing.csv"], "", "missing.csv: no such file"),
        (["-"], "a", "there are no rows to read"),
    ],
)
def test_bad_rows(words, stdin, message):
    result = run(*words, stdin=stdin)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr
