"""Every public circuit, as read here, against ABC and Icarus Verilog.

    python benchmarks/agreement.py [part of a path ...]

ABC reads each file itself and writes it as an and-inverter graph, which this script decodes and
runs with code of its own. A `.th` file is held against ABC's reading of its original; one without
an original, against its own numbers. Icarus clocks a line-for-line translation of each BENCH file
that has flip-flops, and the Verilog that we write for it. Exits with 1 if anything disagrees.
"""

import io
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import abc, argument_parser, circuit_path, print_header, print_row

import threshold_logic as tl
from threshold_logic.formats import is_netlist_path
from threshold_logic.simulation import simulate_ints

ROWS, PLAIN_ROWS, CYCLES = 4096, 256, 1000


def abc_outputs(path, columns, folder):
    """ABC's outputs and next states, as integers with a bit for each row."""
    (graph := folder / "abc.aig").unlink(missing_ok=True)
    said = abc(f"read {path}; comb; strash; write_aiger {graph}")
    if not graph.exists():
        sys.exit(f"ABC cannot read {path}: {said}")
    stream = io.BytesIO(graph.read_bytes())
    _, inputs, latches, outputs, ands = map(int, stream.readline().split()[1:6])
    if (inputs, latches) != (len(columns), 0):
        return None
    sinks = [int(stream.readline()) for _ in range(outputs)]
    values = [0, *columns]

    def value(literal):
        return ~values[literal >> 1] if literal & 1 else values[literal >> 1]

    def difference():
        byte = stream.read(1)[0]
        return byte if byte < 128 else byte - 128 + 128 * difference()

    for _ in range(ands):
        first = 2 * len(values) - difference()
        values.append(value(first) & value(first - difference()))
    return [value(sink) % (1 << ROWS) for sink in sinks]


def plain_outputs(path, columns):
    """A `.th` file's outputs by its own rule, `sum >= T`, one row at a time."""
    lines = [line.split() for line in path.read_text().splitlines()[2:]]
    records = zip(lines[2::2], lines[3::2], strict=False)
    gates = [(nets[-1], nets[1:-1], list(map(int, numbers))) for nets, numbers in records]
    inputs, outputs = lines[0][1:], lines[1][1:]
    results = [0] * len(outputs)
    for row in range(PLAIN_ROWS):
        values = {name: column >> row & 1 for name, column in zip(inputs, columns, strict=True)}
        for name, fanins, (*weights, threshold) in gates[len(outputs) :] + gates[: len(outputs)]:
            total = sum(w * values[fanin] for w, fanin in zip(weights, fanins, strict=True))
            values[name] = int(total >= threshold)
        results = [r | values[name] << row for r, name in zip(results, outputs, strict=True)]
    return results


def check_rows(path, data, folder):
    """The referee's name, and whether it agrees."""
    circuit, rng = tl.read(path).combinational(), random.Random(1)
    has_original = any(path.stem == other.stem for other in data.glob("*/*") if other != path)
    count = PLAIN_ROWS if path.suffix == ".th" and not has_original else ROWS
    columns = [rng.getrandbits(count) for _ in circuit.inputs]
    ours = list(simulate_ints(circuit, columns, count))
    if count == PLAIN_ROWS:
        return "its own inequalities", ours == plain_outputs(path, columns)
    if path.suffix == ".th":
        original = circuit_path(data, path.stem)
        return "ABC, on the original", ours == abc_outputs(original, columns, folder)
    return "ABC", ours == abc_outputs(path, columns, folder)


def translated(bench):
    """BENCH as Verilog primitives, with the flip-flops starting at 0."""
    bench = re.sub("#.*", "", bench)
    ports = [
        f"{word.lower()} \\{net} "
        for word in ("INPUT", "OUTPUT")
        for net in re.findall(rf"{word}\((.*)\)", bench)
    ]
    registers, gates = [], []
    for net, kind, listed in re.findall(r"(\S+)\s*=\s*(\w+)\((.*)\)", bench):
        operands = ", ".join(f"\\{operand.strip()} " for operand in listed.split(","))
        if kind == "DFF":
            registers.append(f"reg \\{net}_state = 0; wire \\{net} = \\{net}_state ;")
            gates.append(f"always @(posedge clk) \\{net}_state <= {operands};")
        else:
            gates.append(f"{kind.lower().replace('buff', 'buf')} (\\{net} , {operands});")
    return "\n".join(
        [f"module top(input clk, {', '.join(ports)});", *registers, *gates, "endmodule"]
    )


def icarus_outputs(design, circuit, rows, folder):
    inputs, outputs = len(circuit.inputs), len(circuit.outputs)
    pins = [f"x[{i}]" for i in range(inputs)] + [f"y[{i}]" for i in range(outputs)]
    cycles = (f"x = {inputs}'b{''.join(map(str, row))}; tick;" for row in rows)
    (folder / "bench.v").write_text(
        f"{design}\nmodule bench; reg clk = 0; reg [0:{inputs - 1}] x; wire [0:{outputs - 1}] y;\n"
        f"top under_test(clk, {', '.join(pins)});\n"
        'task tick; begin #1 $display("%b", y); clk = 1; #1 clk = 0; end endtask\n'
        f"initial begin #1 {' '.join(cycles)} end endmodule"
    )
    subprocess.run(["iverilog", "-o", "bench.vvp", "bench.v"], cwd=folder, check=True)
    printed = subprocess.run(["vvp", "bench.vvp"], cwd=folder, check=True, capture_output=True)
    return printed.stdout.decode().split()


def check_cycles(path, folder):
    circuit, rng = tl.read(path), random.Random(1)
    rows = [[rng.getrandbits(1) for _ in circuit.inputs] for _ in range(CYCLES)]
    cycles = tl.simulate_cycles(circuit, rows, initial=0)
    ours = ["".join(str(int(bit)) for bit in row) for row in cycles]
    tl.write(circuit, folder / "top.v")
    written = re.sub(r"(?m)^(  reg .*);", r"\1 = 0;", (folder / "top.v").read_text())
    for subject, design in (("the file", translated(path.read_text())), ("our Verilog", written)):
        agrees = ours == icarus_outputs(design, circuit, rows, folder)
        yield f"Icarus, on {subject}, over {CYCLES:,} cycles", agrees


def main():
    parser = argument_parser(__doc__)
    parser.add_argument("names", nargs="*", help="only the paths that contain one of these")
    options = parser.parse_args()
    paths = [path for path in sorted(options.data.glob("*/*")) if is_netlist_path(path.name)]
    paths = [p for p in paths if any(name in str(p) for name in options.names or [""])]
    if not paths:
        sys.exit(f"no such circuits under {options.data}; pass --data")
    results = {}
    with tempfile.TemporaryDirectory() as name:
        for path in paths:
            checks = [check_rows(path, options.data, Path(name))]
            if path.suffix == ".bench" and "DFF" in path.read_text():
                checks += check_cycles(path, Path(name))
            for referee, agrees in checks:
                results.setdefault((path.parent.name, referee), {})[path.name] = agrees
    print_header("folder", "referee", "files", "agree", "disagree")
    for (folder, referee), files in results.items():
        wrong = ", ".join(name for name, agrees in files.items() if not agrees)
        print_row(folder, referee, len(files), sum(files.values()), wrong or "none")
    sys.exit(not all(all(files.values()) for files in results.values()))


if __name__ == "__main__":
    main()
