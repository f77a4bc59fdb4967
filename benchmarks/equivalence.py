"""check_equivalence beside ABC's &cec and circuitgraph's miter.

Our times start from circuits in memory that nothing has been worked out for, with Numba's code
loaded. ABC's are those that &cec reports, so neither side counts reading or starting up.
"""

import re
import subprocess
import tempfile
from pathlib import Path

from harness import (
    abc,
    argument_parser,
    best_time,
    circuit_path,
    print_header,
    print_row,
    processor,
    timed,
)

import threshold_logic as tl

LIMIT = 60
HOPELESS_SECONDS, UNLIKE_ABC_SECONDS = 5, 2
CONTROL = ["mem_ctrl", "arbiter", "s38417"]


def our_check(read_pair):
    """The seconds and status of a check. Quick ones are repeated, each time on new circuits."""
    times = []
    while len(times) < 3 and sum(times) < 0.5:
        seconds, result = check_once(*read_pair())
        times.append(seconds)
    return min(times), result.status


def check_once(first, second, limit=LIMIT):
    return timed(lambda: tl.check_equivalence(first, second, match="position", timeout=limit))


def abc_check(first, second, limit):
    """The seconds that &cec takes to prove a pair, or None if it does not."""
    times = []
    while len(times) < 3 and sum(times) < 0.5:
        try:
            text = abc(f"&cec {first} {second}", timeout=limit)
        except subprocess.TimeoutExpired:
            return None
        if not (found := re.search(r"Networks are equivalent.*Time =\s*([\d.]+)", text)):
            return None
        times.append(float(found[1]))
    return min(times)


def against_dc2(options, names):
    print_header("against its dc2", "ours (s)", "status", "&cec (s)", "&cec / ours")
    ours_total = theirs_total = 0.0
    for name in names:
        ours, status, theirs = time_dc2_pair(options, name)
        if theirs is None:
            print_row(name, ours, status, f"unproved in {options.abc_seconds:g}", "")
            continue
        print_row(name, ours, status, theirs, theirs / ours)
        ours_total, theirs_total = ours_total + ours, theirs_total + theirs
    if ours_total:
        print_row("all that &cec proves", ours_total, "", theirs_total, theirs_total / ours_total)


def time_dc2_pair(options, name):
    with tempfile.TemporaryDirectory() as folder:
        first, second = Path(folder, "first.aig"), Path(folder, "second.aig")
        source = circuit_path(options.data, name)
        abc(f"read {source}; strash; comb; write_aiger {first}; dc2; write_aiger {second}")
        ours = our_check(lambda: (tl.read(first), tl.read(second)))
        return *ours, abc_check(first, second, options.abc_seconds)


def against_originals(options, paths):
    print_header("threshold netlist against its original", "gates", "ours (s)", "status")
    for path in paths:
        original = circuit_path(options.data, path.stem)
        ours = our_check(lambda a=path, b=original: (tl.read(a), tl.read(b)))
        print_row(path.stem, tl.stats(tl.read(path)).logic_gates, *ours)


def quantised_networks(paths):
    print_header("network, _16 against _256", "ours (s)", "status")
    for coarse in paths:
        name = coarse.stem.removesuffix("_16")
        fine = coarse.with_stem(f"{name}_256")
        print_row(name, *our_check(lambda a=coarse, b=fine: (tl.read(a), tl.read(b))))


def adder_gates(bits, prefix):
    """A ripple-carry or Kogge-Stone adder: inputs, (name, operation, a, b) gates, and outputs."""
    gates = []

    def gate(operation, left, right):
        gates.append((f"n{len(gates)}", operation, left, right))
        return gates[-1][0]

    passes = odd = [gate("xor", f"a{i}", f"b{i}") for i in range(bits)]
    carries = [gate("and", f"a{i}", f"b{i}") for i in range(bits)]
    if prefix:
        for span in (1 << level for level in range((bits - 1).bit_length())):
            places = range(span, bits)
            carries[span:] = [
                gate("or", carries[i], gate("and", passes[i], carries[i - span])) for i in places
            ]
            passes = passes[: 2 * span] + [
                gate("and", passes[i], passes[i - span]) for i in places[span:]
            ]
    else:
        for i in range(1, bits):
            carries[i] = gate("or", carries[i], gate("and", odd[i], carries[i - 1]))
    sums = [odd[0], *(gate("xor", odd[i], carries[i - 1]) for i in range(1, bits)), carries[-1]]
    inputs = [f"{bus}{i}" for bus in "ab" for i in range(bits)]
    return inputs, gates, {f"s{i}": name for i, name in enumerate(sums)}


def our_adder(bits, prefix):
    inputs, gates, outputs = adder_gates(bits, prefix)
    signs = {"and": "&", "or": "|", "xor": "^"}
    text = "".join(f"_{name} = _{a} {signs[operation]} _{b}\n" for name, operation, a, b in gates)
    text = "".join(f"_{name} = {name}\n" for name in inputs) + text
    return tl.compile(text + "".join(f"{port} = _{name}\n" for port, name in outputs.items()))


def circuitgraph_adder(bits, prefix):
    import circuitgraph as cg

    inputs, gates, outputs = adder_gates(bits, prefix)
    circuit = cg.Circuit()
    for name in inputs:
        circuit.add(name, "input")
    for name, operation, *fanin in gates:
        circuit.add(name, operation, fanin=fanin)
    for port, name in outputs.items():
        circuit.add(port, "buf", fanin=name, output=True)
    return circuit


def adders(bits=32):
    import circuitgraph as cg

    graphs = circuitgraph_adder(bits, prefix=False), circuitgraph_adder(bits, prefix=True)

    def prove():
        assert not cg.sat.solve(cg.tx.miter(*graphs), {"sat": True})

    ours, status = our_check(lambda: (our_adder(bits, prefix=False), our_adder(bits, prefix=True)))
    theirs = best_time(prove, repeats=3)
    print_header("adders", "ours (s)", "status", "circuitgraph (s)", "circuitgraph / ours")
    print_row(f"{bits}-bit ripple-carry against Kogge-Stone", ours, status, theirs, theirs / ours)


def synthesised(folder, name, ports, body):
    """What yosys makes of a Verilog module."""
    source, result = Path(folder, f"{name}.v"), Path(folder, f"{name}.aig")
    source.write_text(f"module {name}({ports}); {body} endmodule")
    script = f"read_verilog {source}; synth; aigmap; write_aiger -symbols {result}"
    subprocess.run(["yosys", "-q", "-p", script], check=True)
    return tl.read(result)


def unlike_pairs(options, folder):
    """Arithmetic of different designs, which shares no signal between its first and last gates."""

    def product(bits):
        ports = f"input [{bits - 1}:0] a, input [{bits - 1}:0] b, output [{2 * bits - 1}:0] p"
        return synthesised(folder, "product", ports, "assign p = a * b;")

    def count(bits, output, result):
        total = " + ".join(f"x[{i}]" for i in range(bits))
        body = f"wire [{bits.bit_length() - 1}:0] total = {total}; assign y = {result};"
        return synthesised(folder, "count", f"input [{bits - 1}:0] x, output {output}", body)

    multiplier = tl.blocks.multiplier
    yield "multiplier(20), yosys", multiplier(20), product(20)
    yield "multiplier(32, depth), yosys", multiplier(32, objective="depth"), product(32)
    yield "popcount(200), yosys", tl.blocks.popcount(200), count(200, "[7:0] y", "total")
    yield "majority(301), yosys", tl.blocks.majority(301), count(301, "y", "total > 150")
    for name in "c6288", "voter":
        circuit = tl.read(circuit_path(options.data, name))
        yield f"{name}, its optimize", circuit, tl.optimize(circuit)


def unlike_arithmetic(options):
    print_header("unlike arithmetic", "ours (s)", "status", "&cec (s)")
    limit = min(options.abc_seconds, UNLIKE_ABC_SECONDS)
    with tempfile.TemporaryDirectory() as folder:
        paths = Path(folder, "first.aig"), Path(folder, "second.aig")
        for name, first, second in unlike_pairs(options, folder):
            is_hopeless = name.startswith("voter")  # a longer limit would only add waiting
            seconds, result = check_once(first, second, HOPELESS_SECONDS if is_hopeless else LIMIT)
            tl.write(first, paths[0])
            tl.write(second, paths[1])
            theirs = abc_check(*paths, limit) or f"unproved in {limit:g}"
            print_row(name, seconds, result.status, theirs)


def warm_up():
    """Load the compiled code of each stage."""
    for bits in 10, 11:
        check_once(tl.blocks.multiplier(bits), tl.blocks.multiplier(bits, max_weight=3))
    check_once(tl.blocks.multiplier(20), tl.blocks.multiplier(20, max_weight=3))


def main():
    parser = argument_parser(__doc__)
    parser.add_argument(
        "names", nargs="*", help="epfl, control, threshold, neural, adders, unlike, or circuits"
    )
    parser.add_argument("--abc-seconds", type=float, default=LIMIT, help="ABC's time for a pair")
    options = parser.parse_args()

    def chosen(table, paths):
        wanted = set(options.names or [table])
        return [path for path in sorted(paths) if {table, path.stem} & wanted]

    print(processor())
    warm_up()
    if epfl := chosen("epfl", options.data.glob("epfl/*.aig")):
        against_dc2(options, [path.stem for path in epfl if path.stem != "hyp"])
    if control := chosen("control", map(Path, CONTROL)):
        against_dc2(options, [path.stem for path in control])
    if netlists := chosen("threshold", options.data.glob("threshold/*.th")):
        against_originals(options, netlists)
    if networks := chosen("neural", options.data.glob("neural/*_16.th")):
        quantised_networks(networks)
    if chosen("adders", [Path("adders")]):
        adders()
    if chosen("unlike", [Path("unlike")]):
        unlike_arithmetic(options)


if __name__ == "__main__":
    main()
