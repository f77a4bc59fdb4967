"""ABC, Yosys and Icarus read what we write, and we read what they write.

Round trips cannot show a mistake that the reader and the writer share; these can.
"""

import random
from itertools import product

import pytest

import threshold_logic as tl
from tests.formats.support import columns, read_text, refusal, run_tool

NAMES = ["a", "d[0]", "d[1]", "wire", "x.y"]
WEIGHTS = [-7, -3, -2, -1, 1, 1, 2, 5, "1/3"]


def random_circuit(seed, latches=0, weights=WEIGHTS):
    rng, builder = random.Random(seed), tl.CircuitBuilder()
    inputs = [builder.input(name) for name in NAMES[latches:]]
    states = [builder.latch(f"q{index}", index % 2) for index in range(latches)]
    signals = inputs + states
    for index in range(12):
        terms = {signal: rng.choice(weights) for signal in rng.sample(signals, rng.randint(2, 5))}
        middle = tl.Gate(terms.values(), 0).weighted_sum([0.5] * len(terms))
        signals.append(builder.gate(terms, middle // 1))
        builder.output(f"out[{index}]", ~signals[-1] if index % 3 else signals[-1])
    for state, signal in zip(states, reversed(signals), strict=False):
        builder.set_next(state, ~signal)
    for name, signal in {"zero": 0, "one": 1, "copy": inputs[0], "again": signals[-1]}.items():
        builder.output(name, signal)
    if latches:
        builder.output("q1", states[1])
    return builder.build()


def as_minterms(circuit):
    """BLIF made here from the evaluator's answers, with none of the writers' code."""
    states = [latch.state for latch in circuit.latches]
    sources, cut = [*circuit.inputs, *states], circuit.combinational()
    lines = [".model top", " ".join([".inputs", *circuit.inputs])]
    lines.append(" ".join([".outputs", *circuit.outputs]))
    lines += [f".latch {state}_next {state} {initial}" for state, _, initial in circuit.latches]
    for name, bits in zip(cut.outputs, columns(circuit), strict=True):
        if name in states:
            continue
        rows = [f"{row:0{len(sources)}b} 1" for row, bit in enumerate(bits) if bit == "1"]
        lines += [" ".join([".names", *(sources if rows else ()), name]), *rows]
    return "\n".join([*lines, ".end\n"])


def clocked(circuit, rows):
    """Each cycle's outputs by name, by the topological evaluator."""
    cut, state = circuit.combinational(), [latch.initial for latch in circuit.latches]
    for row in rows:
        values = cut(*(row.get(name, 0) for name in circuit.inputs), *state)
        state = values[len(circuit.outputs) :]
        yield dict(zip(circuit.outputs, values, strict=False))


def assert_same_by_name(copy, circuit):
    rng = random.Random(0)
    rows = [{name: rng.getrandbits(1) for name in circuit.inputs} for _ in range(150)]
    assert list(clocked(copy, rows)) == list(clocked(circuit, rows))


def abc(script, folder):
    return run_tool("berkeley-abc", "-q", script, folder=folder)


@pytest.mark.parametrize("latches", [0, 2])
def test_abc_reads_what_we_write(latches, tmp_path):
    circuit = random_circuit(latches, latches)
    (tmp_path / "truth.blif").write_text(as_minterms(circuit))
    suffixes = ["aig", "bench", "blif"] + ["pla"] * (not latches)
    for suffix in suffixes:
        tl.write(circuit, tmp_path / f"top.{suffix}")
    check = "dsec" if latches else "cec"
    said = abc("; ".join(f"{check} truth.blif top.{suffix}" for suffix in suffixes), tmp_path)
    assert said.count("Networks are equivalent") == len(suffixes), said


@pytest.mark.parametrize("latches", [0, 2])
def test_we_read_what_abc_writes(latches, tmp_path):
    circuit = random_circuit(10 + latches, latches)
    (tmp_path / "truth.blif").write_text(as_minterms(circuit).replace("wire", "w"))
    script = "read truth.blif; write_verilog sop.v; strash; write_aiger -s out.aig; "
    script += "write_verilog aig.v; write_blif aig.blif; if -K 4; write_blif lut.blif; "
    if not latches:  # ABC leaves the initial values out of BENCH
        script += "write_bench lut.bench; collapse; write_pla out.pla"
    abc(script, tmp_path)
    made = sorted(tmp_path.iterdir())
    assert len(made) == (6 if latches else 8)
    for path in made:
        assert_same_by_name(tl.read(path), tl.compile(tl.read(tmp_path / "truth.blif")))
        assert columns(tl.read(path)) == columns(circuit), path.name


@pytest.mark.parametrize("latches", [0, 2])
def test_yosys_reads_ours_and_we_read_its(latches, tmp_path):
    circuit = random_circuit(20 + latches, latches)
    script = ""
    for suffix, command in (("v", "read_verilog"), ("blif", "read_blif"), ("aag", "read_aiger")):
        tl.write(circuit, tmp_path / f"top.{suffix}")
        script += f"{command} top.{suffix}; proc; techmap; opt_clean; "
        script += f"write_blif from_{suffix}.blif; "
        if suffix == "v":
            script += "write_verilog from_gates.v; aigmap; write_aiger -symbols from_v.aig; "
            script += "write_aiger -ascii -symbols from_v.aag; "
        script += "design -reset; "
    run_tool("yosys", "-q", "-p", script, folder=tmp_path)
    made = list(tmp_path.glob("from_*"))
    assert len(made) == 6
    for path in made:
        assert_same_by_name(tl.read(path), circuit)


BEHAVIOURAL = """
module sub(input [3:0] a, b, output [4:0] s, output [7:0] p); assign s = a + b, p = a * b; endmodule
module top(input clk, enable, input [3:0] a, b, output reg [1:0] y = 0, output z);
  wire [4:0] s; wire [7:0] p; sub u(a, b, s, p);
  always @(posedge clk) if (enable) y <= y + s[2:1];
  assign z = p[2];
endmodule
"""


def test_the_yosys_command_that_our_refusal_gives_works(tmp_path):
    (tmp_path / "in.v").write_text(BEHAVIOURAL)
    with pytest.raises(tl.ParseError) as caught:
        tl.read(tmp_path / "in.v")
    script = caught.value.message.split("'")[-2] + "; write_verilog out.v"
    run_tool("yosys", "-q", "-p", script, "in.v", folder=tmp_path)
    rng, y, rows, expected = random.Random(1), 0, [], []
    for _ in range(60):
        a, b, enable = rng.randrange(16), rng.randrange(16), rng.randrange(2)
        bits = {f"{n}[{i}]": v >> i & 1 for n, v in (("a", a), ("b", b)) for i in range(4)}
        rows.append({"enable": enable, **bits})
        expected.append({"y[0]": y & 1, "y[1]": y >> 1, "z": a * b >> 2 & 1})
        y = (y + enable * ((a + b) >> 1)) % 4
    for name in ("out.blif", "out.v"):
        assert list(clocked(tl.read(tmp_path / name), rows)) == expected


def test_blif_from_abc_or_yosys_without_its_end_is_refused(tmp_path):
    tl.write("a ^ b", tmp_path / "in.blif")
    abc("read in.blif; write_blif abc.blif", tmp_path)
    run_tool("yosys", "-q", "-p", "read_blif in.blif; write_blif yosys.blif", folder=tmp_path)
    for name in ("abc.blif", "yosys.blif"):
        lines = (tmp_path / name).read_text().strip().splitlines(keepends=True)
        assert "always writes .end" in refusal("blif", "".join(lines[:-1]))


def icarus(design, inputs, outputs, rows, folder, clock=""):
    """What the module `top` puts out on each row."""
    pins = [f"x[{i}]" for i in range(inputs)] + [f"y[{i}]" for i in range(outputs)]
    steps = "".join(
        f'x = {inputs}\'b{"".join(map(str, row))}; #1 $display("%b", y); clk = 1; #1 clk = 0;\n'
        for row in rows
    )
    (folder / "bench.v").write_text(
        f"{design}\nmodule bench; reg clk = 0; reg [0:{inputs - 1}] x; wire [0:{outputs - 1}] y;\n"
        f"top under_test({clock}{', '.join(pins)}); initial begin #1 {steps} end endmodule"
    )
    run_tool("iverilog", "-o", "bench.vvp", "bench.v", folder=folder)
    return [tuple(map(int, line)) for line in run_tool("vvp", "bench.vvp", folder=folder).split()]


@pytest.mark.parametrize("latches", [0, 2])
def test_icarus_runs_what_we_write(latches, tmp_path):
    circuit = random_circuit(30, latches, [*WEIGHTS, 2**31, -(2**32), 2**140, 1 - 2**140])
    tl.write(circuit, tmp_path / "top.v")
    rows = list(product((0, 1), repeat=len(circuit.inputs))) * 4
    design, ports = (tmp_path / "top.v").read_text(), (len(circuit.inputs), len(circuit.outputs))
    theirs = icarus(design, *ports, rows, tmp_path, "clk, " if latches else "")
    named = [dict(zip(circuit.inputs, row, strict=True)) for row in rows]
    assert theirs == [tuple(outputs.values()) for outputs in clocked(circuit, named)]


def random_expression(rng, depth):
    if not depth:
        return rng.choice(["a", "b", "u", "s", "t", "u[1]", "s[1:0]", "1'b1", "3'd5", "2'sb10"])
    p, q, r = (random_expression(rng, rng.randrange(depth)) for _ in range(3))
    binary = rng.choice(["&", "|", "^", "~^", "&&", "||", "==", "!=", "<", ">=", ">", "<="])
    unary = rng.choice(["~", "~", "!", "&", "~|", "^", "$signed", "$unsigned"])
    shapes = [f"{p} {binary} {q}", f"({p} {binary} {q})", f"{unary}({p})", f"({p} ? {q} : {r})"]
    shapes += [f"{{{p}, {q}}}", f"{{2{{{p}}}}}", f"({{{p}}} + 3 * {{{q}}} > {{{r}}})"]
    shapes.append(f"($signed({p}) - 3 * $signed({q}) <= -$signed({r}))")
    return rng.choice(shapes)


def test_widths_and_signs_mean_what_they_mean_to_icarus(tmp_path):
    rng, count = random.Random(1), 150
    ports = ", ".join(f"output y{index}_{bit}" for index in range(count) for bit in range(3))
    design = f"module top(input a, b, c, d, e, {ports});\n"
    design += "wire [2:0] u = {c, d, e}; wire signed [2:0] s = {e, a, c}; wire signed t = d;\n"
    for index in range(count):
        design += f"assign {{y{index}_0, y{index}_1, y{index}_2}} = {random_expression(rng, 3)};\n"
    design += "endmodule"
    rows = list(product((0, 1), repeat=5))
    circuit = read_text("v", design)
    assert icarus(design, 5, 3 * count, rows, tmp_path) == [circuit(*row) for row in rows]
