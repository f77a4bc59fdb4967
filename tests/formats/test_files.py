"""Paths, atomic writes, limits, and the convert command."""

import gzip
import os
import subprocess
import sys
import tracemalloc

import pytest
from typer.testing import CliRunner

import threshold_logic as tl
from tests.formats.support import columns, read_text, refusal, written
from threshold_logic import neural
from threshold_logic.cli.app import build_app
from threshold_logic.formats import files


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_format_comes_from_the_suffix_or_the_option(tmp_path):
    tl.write("a & ~b", "x.BLIF.gz")
    assert gzip.decompress((tmp_path / "x.BLIF.gz").read_bytes()).startswith(b".model x\n")
    tl.write("a & ~b", "netlist", format="verilog")
    assert tl.read("netlist", format=".v") == tl.read("x.BLIF.gz")
    with pytest.raises(tl.InputError, match=r"cannot tell the format of netlist .*aag, aig"):
        tl.read("netlist")
    with pytest.raises(tl.InputError, match="there is no format 'vhdl'"):
        tl.write("a", "x.v", format="vhdl")


def test_bad_paths(tmp_path):
    with pytest.raises(tl.MissingFileError, match=r"typo\.blf: no such file"):
        tl.read("typo.blf")
    with pytest.raises(tl.MissingFileError, match="its folder does not exist"):
        tl.write("a", "nowhere/a.v")
    with pytest.raises(tl.InputTypeError, match="the circuit comes first"):
        tl.write("a.v", tl.XOR)
    (tmp_path / "folder.v").mkdir()
    with pytest.raises(tl.ThresholdLogicError, match=r"cannot read folder\.v"):
        tl.read("folder.v")
    with pytest.raises(tl.ThresholdLogicError, match=r"cannot write folder\.v"):
        tl.write("a", "folder.v")


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    def interrupted():
        yield b"half"
        raise KeyboardInterrupt

    (tmp_path / "x.blif").write_text("old")
    with pytest.raises(tl.CircuitError):
        tl.write(tl.compile(tl.NOT, inputs=["a b"]), "x.blif")
    with pytest.raises(KeyboardInterrupt):
        files.write_atomically("x.blif", interrupted())
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"x.blif": "old"}


def test_a_write_keeps_links_and_permissions(tmp_path):
    (real := tmp_path / "real.v").write_text("old")
    real.chmod(0o640)
    os.symlink(real, "link.v")
    tl.write("a", "link.v")
    assert os.path.islink("link.v")
    assert (real.stat().st_mode & 0o777, columns(tl.read(real))) == (0o640, ["01"])


def test_onnx_is_written_by_suffix():
    assert written(tl.XOR, "onnx") == neural.onnx_bytes(tl.XOR)
    with pytest.raises(tl.InputError, match="ONNX is only written"):
        read_text("onnx", b"")


def test_damaged_gzip():
    packed = gzip.compress(written(tl.XOR, "blif"))
    for content in (packed[:-10], b"plain text", packed[:20] + bytes(9) + packed[29:]):
        assert "the gzip data is damaged or cut off" in refusal("blif.gz", content)


DOUBLING_BLIF = ".outputs y\n" + "".join(
    f".subckt m{i}\n.subckt m{i}\n.model m{i}\n" for i in range(60)
)
DOUBLING_VERILOG = "module top(output y);" + "".join(
    f"m{i} a(), b(); endmodule module m{i};" for i in range(60)
)
OVERSIZED = {
    "signals": ("aig", "aig 60000000 60000000 0 0 0\n", "more than 50,000,000 signals"),
    "inputs": ("aig", "aig 40000000 40000000 0 0 0\n", "more than 2,000,000 ports"),
    "records": ("aag", "aag 9000000 1 0 1 8999999\n2\n2\n", "more than the file can hold"),
    "columns": ("pla", ".i 99999999999\n.o 1\n.e", "more than 2,000,000 ports"),
    "subckt": ("blif", DOUBLING_BLIF, "more than 50,000,000 signals"),
    "modules": ("v", DOUBLING_VERILOG + "endmodule", "more than 50,000,000 signals"),
    "bus": ("v", "module m(input [999999999:0] a);", "past the limit of 1,048,576 bits"),
    "buses": ("v", "module m(input [999999:0] a, b, c, d, e);", "more than 4,000,000 bits"),
    "repeat": ("v", "module m; assign y = {99999{{99999{a}}}};", "past the limit of 1,048,576"),
    "gzip": ("blif.gz", gzip.compress(bytes(1 << 20)) * 4000, "expands more than 250 times"),
}


@pytest.mark.parametrize(("suffix", "content", "message"), OVERSIZED.values(), ids=OVERSIZED)
def test_too_much_is_refused_before_it_is_made(suffix, content, message):
    read_text("v", "module m(output y); assign y = 0; endmodule")  # so that no import is counted
    tracemalloc.start()
    try:
        assert message in refusal(suffix, content)
        assert tracemalloc.get_traced_memory()[1] < 10 << 20
    finally:
        tracemalloc.stop()


def test_netlists_need_no_heavy_import():
    script = (
        "import sys, threshold_logic as tl\n"
        "for suffix in 'aag aig bench blif graphml json th v'.split():\n"
        "    tl.write(tl.XOR, 'x.' + suffix); tl.read('x.' + suffix)\n"
        "print(sorted({'numpy', 'numba', 'networkx'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", script]).strip() == b"[]"


def convert(*words):
    return CliRunner().invoke(build_app(["convert"]), ["convert", *words], catch_exceptions=False)


def test_convert_passes_a_function_along():
    steps = ["a & ~b", "1.v", "2.aig.gz", "3.csv", "4.th", "5.pla", "6.json"]
    for source, target in zip(steps, steps[1:], strict=False):  # noqa: RUF007
        assert convert(source, target).exit_code == 0
    assert convert("6.json", "last", "--to", "blif", "--inputs", "b,a").exit_code == 0
    assert convert("last", "last.bench", "--from", "blif").exit_code == 0
    assert columns(tl.read("last.bench")) == ["0100"]


def test_convert_keeps_dont_cares_and_cuts_latches_on_request(tmp_path):
    (tmp_path / "seen.csv").write_text("y,a,b\n0,0,0\n1,1,1\n0,0,1")
    assert "Name the output columns with --outputs" in convert("seen.csv", "t.pla").stderr
    assert convert("seen.csv", "t.pla", "--outputs", "y").exit_code == 0
    assert tl.read_table("t.pla").bits() == "00-1"
    (tmp_path / "q.bench").write_text("INPUT(a)\nOUTPUT(q)\nq = DFF(a)")
    assert "cannot hold latches; add --combinational" in convert("q.bench", "q.pla").stderr
    assert convert("q.bench", "q.th", "--combinational").exit_code == 0
    assert tl.read("q.th").outputs == ("q", "q_next")


def test_convert_to_standard_output():
    assert convert("a & b", "-", "--to", "bench").stdout.endswith("y = AND(a, b)\n")
    assert "as in --to blif" in convert("a & b", "-").stderr
    assert "give /dev/stdin" in convert("-", "a.v", "--from", "blif").stderr


def test_convert_reports_the_place_and_keeps_the_target(tmp_path):
    (tmp_path / "bad.bench").write_text("OUTPUT(y)\ny = OR(typo)")
    (tmp_path / "out.v").write_text("old")
    result = convert("bad.bench", "out.v")
    assert result.exit_code == 2
    assert result.stderr.startswith("error: bad.bench:2: nothing drives net 'typo'")
    assert "no such file" in convert("missing.bench", "out.v").stderr
    assert (tmp_path / "out.v").read_text() == "old"
