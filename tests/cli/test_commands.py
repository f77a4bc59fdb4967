"""The frame, and the commands compile, stats and table."""

import json
import signal
import subprocess
import sys

import pytest
from typer.testing import CliRunner

import threshold_logic as tl
from threshold_logic.cli import tabulating
from threshold_logic.cli.app import build_app

ADDER = "sum = a ^ b ^ cin; carry = maj(a, b, cin)"
WIDE = " ^ ".join(f"x{i}" for i in range(19))


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*words, stdin=None):
    return CliRunner().invoke(build_app(words[:1]), words, input=stdin, catch_exceptions=False)


def test_compile_lists_the_gates_then_the_figures():
    gates, figures = run("compile", "a ^ b").stdout.split("\n\n")
    assert gates == "g1 = [a + b > 0]\ng2 = [-a - b > -2]\ny = [g1 + g2 > 1]"
    assert figures == run("stats", "a ^ b").stdout == f"{tl.stats(tl.XOR)}\n"


def test_json_is_exact():
    huge = "1" + "0" * 5000
    result = json.loads(run("compile", f"[1/3a + {huge}b > 0.5]", "--json").stdout, parse_int=str)
    assert result["gates"] == [
        {"name": "y", "weights": {"a": "1/3", "b": huge}, "threshold": "0.5"}
    ]
    assert json.loads(run("stats", ADDER, "--json").stdout)["gates"] == 7


def test_table_in_each_layout():
    assert run("table", ADDER).stdout == f"{tl.truth_table(ADDER)}\n"
    csv = run("table", "AB'", "--dialect", "textbook", "--inputs", "B,A", "--csv").stdout
    assert csv == "B,A,y\n0,0,0\n0,1,1\n1,0,0\n1,1,0\n"
    assert json.loads(run("table", ADDER, "--json").stdout) == {
        "inputs": ["a", "b", "cin"],
        "outputs": ["sum", "carry"],
        "bits": {"sum": "01101001", "carry": "00010111"},
    }


def test_a_table_file_streams_in_blocks_with_its_dont_cares(monkeypatch):
    monkeypatch.setattr(tabulating, "_BLOCK_BYTES", 16)
    bits = {"f": "01-10010" * 3 + "1111-000", "g0": "0110" * 8}
    table = tl.TruthTable.from_bits(bits, "a b c d e10")
    tl.write_table(table, "t.pla")
    assert run("table", "t.pla").stdout == f"{table}\n"
    assert json.loads(run("table", "t.pla", "--json").stdout)["bits"] == bits


def test_files_and_standard_input_stand_for_expressions(tmp_path):
    tl.write(ADDER, "adder.blif")
    text = b"\xef\xbb\xbf# full adder\r\n" + ADDER.replace("; ", "\r\n").encode()
    (tmp_path / "adder.txt").write_bytes(text)
    expected = run("table", ADDER).stdout
    assert run("table", "adder.blif").stdout == run("table", "adder.txt").stdout == expected
    assert run("table", "-", stdin=text).stdout == expected


def test_latches_need_a_flag_for_a_table(tmp_path):
    (tmp_path / "d.bench").write_text("INPUT(d)\nOUTPUT(q)\nq = DFF(d)\n")
    assert "Pass --combinational" in run("table", "d.bench").stderr
    assert run("table", "d.bench", "--combinational").stdout.startswith("d q | q q_next\n")


def test_names_cannot_steer_the_terminal():
    tl.write(tl.compile(tl.AND, inputs=["[red]a", "\x1b[2J"]), "names.json")
    for command in ("compile", "table"):
        assert "[red]a" in (shown := run(command, "names.json").stdout)
        assert "\\x1b[2J" in shown


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["stats", "adder.blif"], "adder.blif: no such file"),
        (["stats", "adder.blf"], "adder.blf: no such file"),
        (["stats", "c++/adder.v"], "c++/adder.v: no such file"),
        (["stats", "circuits/adder"], "circuits/adder: no such file"),
        (["stats", "alu#2.blif"], "alu#2.blif: no such file"),
        (["stats", "1"], "write ./1 for the file"),
        (["stats", "."], ". is a folder"),
        (["stats", "A.B + C"], "write & for AND"),
        (["stats", "a & & b"], "\n  a & & b\n      ^"),
        (["stats", "AB + CD"], "use --dialect textbook"),
        (["stats", "a & b", "--inputs", "a"], "--inputs leaves out b"),
        (["stats", "latin.txt"], "latin.txt:2: "),
        (["stats", "two.v"], "pick one with threshold-logic convert --top"),
        (["stats", "notes"], "write ./notes for the file"),
        (["table", "&".join(f"x{i}" for i in range(60))], "the limit is 32 inputs"),
        (["table", "a", "--csv", "--json"], "choose one"),
    ],
)
def test_errors_are_a_few_lines_and_code_2(tmp_path, words, message):
    (tmp_path / "latin.txt").write_bytes(b"y = a\nz = \xe9")
    (tmp_path / "notes").touch()
    (tmp_path / "two.v").write_text("module p; endmodule module q; endmodule")
    (tmp_path / "1").write_text("a")
    result = run(*words)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr
    assert result.stderr.startswith("error: ")
    assert result.stderr.count("\n") <= 3


@pytest.mark.parametrize("words", [["--help"], ["table", ADDER]])
def test_small_commands_load_nothing_heavy(words):
    command = [sys.executable, "-X", "importtime", "-m", "threshold_logic", *words]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"numba", "highspy", "matplotlib", "networkx", "pysat"}


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX pipes and signals")
@pytest.mark.parametrize(
    ("stop", "code"),
    [(lambda p: p.stdout.close(), 141), (lambda p: p.send_signal(signal.SIGINT), 130)],
)
def test_a_closed_pipe_and_ctrl_c_end_quietly(stop, code):
    with subprocess.Popen(
        [sys.executable, "-m", "threshold_logic", "table", WIDE],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        # A background job inherits a SIGINT that is ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stdout.readline()
        stop(process)
        assert (process.wait(60), process.stderr.read()) == (code, b"")
