"""Size limits under a 4 GB cap, Ctrl-C in long calls, and memory on very large jobs (Linux).

Each case runs in a process of its own.
"""

import argparse
import contextlib
import gzip
import multiprocessing
import os
import random
import resource
import signal
import tempfile
import threading
import time
from functools import partial
from pathlib import Path

import numpy as np
import shapes
from harness import print_header, print_row, processor, timed

import threshold_logic as tl
from threshold_logic import blocks

MEMORY_CAP, SECONDS_CAP = 4 << 30, 120
RANDOM = np.random.default_rng(0)


def reading(name, content):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return partial(tl.read, name)


def sparse_file():
    with open("huge.bench", "wb") as file:
        file.truncate(3 << 30)
    return partial(tl.read, "huge.bench")


def doubling_blif():
    models = [
        f".model m{i}\n.inputs a\n.outputs y\n.subckt m{i + 1} a=a y=t\n.subckt m{i + 1} a=t y=y\n"
        for i in range(40)
    ]
    return "".join(models) + ".model m40\n.inputs a\n.outputs y\n.names a y\n0 1\n"


def vote(inputs):
    return tl.Gate([1] * inputs, inputs // 2)


def floats(inputs):
    return tl.Gate(RANDOM.random(inputs), inputs / 4)


def names(count):
    return [f"x{i}" for i in range(count)]


def random_table(inputs):
    return tl.TruthTable.from_masks(names(inputs), ["y"], [random.getrandbits(1 << inputs)])


def lines(count, inputs):
    """A network with `count` first-layer gates."""
    first = RANDOM.normal(size=(count, inputs))
    return tl.from_layers([(first, -first.sum(axis=1) / 2), (np.ones((1, count)), [-count / 2])])


def verilog(body):
    return reading("m.v", f"module m(input a, output y); {body} assign y = a; endmodule")


def unlike_multipliers():
    return blocks.multiplier(24), blocks.multiplier(24, objective="depth")


# Each makes the call, which is then timed.
LIMITS = {
    "table inputs": lambda: partial(tl.truth_table, vote(60)),
    "table bytes": lambda: partial(tl.truth_table, blocks.adder(16)),
    "table to NumPy": lambda: tl.truth_table(dict.fromkeys("pq", vote(32))).to_numpy,
    "callable inputs": lambda: partial(tl.compile, lambda *row: 0, inputs=names(21)),
    "table to circuit": lambda: partial(tl.compile, random_table(26)),
    "digits": lambda: partial(tl.parse, f"[{'9' * 10**6}a > 0]"),
    "counted rows": lambda: partial(tl.count_ones, vote(60)),
    "counted inputs": lambda: partial(tl.count_ones, vote(65), stop=1),
    "file size": sparse_file,
    "gzip expansion": lambda: reading("z.bench.gz", gzip.compress(b" " * (1 << 26)) * 64),
    "announced signals": lambda: reading("h.aig", "aig 4000000000 0 0 0 4000000000\n"),
    "announced ports": lambda: reading("p.aig", "aig 40000000 40000000 0 0 0\n"),
    "hierarchy": lambda: reading("d.blif", doubling_blif()),
    "Verilog vector": lambda: verilog("wire [99999999:0] w;"),
    "Verilog vector bits": lambda: verilog(f"wire [999999:0] {', '.join(names(99))};"),
    "BENCH LUT": lambda: reading("l.bench", f"INPUT(a)\ny = LUT 0x1 ({', '.join('a' * 40)})\n"),
    "CSV line": lambda: reading("t.csv", "a,y\n0," + "1" * (1 << 27)),
    "separated inputs": lambda: partial(tl.separate, "^".join(names(30))),
    "point width": lambda: partial(tl.separate, np.zeros((2, 2000)), [0, 1]),
    "coordinates": lambda: partial(tl.train, np.zeros((10**7, 2)), np.zeros(10**7)),
    "trained inputs": lambda: partial(tl.train, vote(30)),
    "noise margin": lambda: partial(tl.noise_margin, floats(100)),
    "gate expression": lambda: partial(tl.gate_expression, floats(100)),
    "enumerated inputs": lambda: lambda: next(tl.threshold_functions(9)),
    "schematic": lambda: partial(tl.draw_circuit, shapes.chain(50_000)),
    "plot inputs": lambda: partial(tl.plot_boundary, vote(4)),
    "plot regions": lambda: partial(tl.plot_boundary, lines(500, 2)),
    "plot planes": lambda: partial(tl.plot_boundary, lines(50, 3)),
    "plot range": lambda: partial(tl.plot_boundary, [[0, 0], [1e200, 1]], [0, 1]),
    "block wires": lambda: partial(blocks.decoder, 40),
    "block weights": lambda: partial(blocks.comparator, 10**6),
    "layer bytes": lambda: partial(tl.to_layers, shapes.ports(30_000)),
    "layer sums": lambda: partial(tl.to_layers, tl.Gate((2**70, 1), 0)),
    "ONNX sums": lambda: partial(tl.write, tl.Gate((2**60, 1), 0), "g.onnx"),
    "drawn tables": lambda: lambda: tl.strategies.truth_tables(min_inputs=20).validate(),
    "argmax wires": lambda: partial(
        tl.from_layers, [(np.ones((3000, 100)), np.zeros(3000))], last="argmax"
    ),
}


def written(circuit, name):
    tl.write(circuit, name)
    return name


LONG_CALLS = {
    "compile, text": lambda: partial(tl.compile, "^".join(names(10**6))),
    "compile, callable": lambda: partial(
        tl.compile, lambda *row: sum(range(999)) > sum(row), inputs=names(20)
    ),
    "read": lambda: partial(tl.read, written(shapes.shared(200_000), "big.v")),
    "write": lambda: partial(tl.write, shapes.fractions(50_000), "big.blif"),
    "truth_table": lambda: partial(tl.truth_table, floats(32)),
    "count_ones": lambda: partial(tl.count_ones, vote(42)),
    "simulate": lambda: partial(tl.simulate, shapes.shared(50_000), np.ones((1 << 26, 16), bool)),
    "simulate_cycles": lambda: partial(
        tl.simulate_cycles, shapes.shared(5000), np.ones((1 << 22, 16), bool)
    ),
    "check_equivalence": lambda: partial(tl.check_equivalence, *unlike_multipliers()),
    "solutions": lambda: lambda: sum(1 for _ in tl.solutions(vote(60))),
    "separate": lambda: partial(
        tl.separate, RANDOM.normal(size=(20_000, 200)), RANDOM.integers(0, 2, 20_000)
    ),
    "train": lambda: partial(tl.train, "^".join(names(16)), epochs=10**6),
    "optimize": lambda: partial(tl.optimize, shapes.shared(20_000), effort="high"),
    "to_layers": lambda: partial(tl.to_layers, shapes.shared(100_000)),
}


def refusal(make):
    work, start = make(), time.perf_counter()
    try:
        work()
    except (tl.LimitError, tl.ParseError):
        return "refused", time.perf_counter() - start
    return "NOT REFUSED", time.perf_counter() - start


def interruption(make):
    work, delays = make(), []
    for after in (0.3, 1.2, 2.5):
        timer = threading.Timer(after, os.kill, (os.getpid(), signal.SIGINT))
        due = time.perf_counter() + after
        timer.start()
        try:
            work()
            timer.cancel()
        except KeyboardInterrupt:
            delays.append(time.perf_counter() - due)
        assert tl.check_equivalence("a ^ b", tl.XOR)
    return f"stopped {len(delays)} times", max(delays, default=0.0)


def peak_megabytes():
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1024


def million_gate_file():
    chance, gates, inputs = random.Random(0), 10**6, 256
    with open("million.bench", "w") as file:
        file.writelines(f"INPUT(n{i})\n" for i in range(inputs))
        file.writelines(f"OUTPUT(n{inputs + gates - 1 - i})\n" for i in range(inputs))
        for node in range(inputs, inputs + gates):
            a, b = node - inputs, node - chance.randrange(1, inputs)
            file.write(f"n{node} = {chance.choice(['AND', 'NAND', 'OR', 'NOR'])}(n{a}, n{b})\n")
    return "million.bench"


def million_gates(suffix):
    path = million_gate_file()

    def work():
        circuit = tl.read(path)
        tl.simulate(circuit, RANDOM.integers(0, 2, (1 << 18, len(circuit.inputs)), np.bool_))
        tl.write(circuit, f"copy.{suffix}")

    seconds, _ = timed(work)
    return f"peak {peak_megabytes():,.0f} MB", seconds


def streamed_rows(dtype):
    circuit, rows = shapes.shared(1000), np.ones((1 << 24, 16), dtype)
    for _ in range(2):  # the second call loads Numba
        tl.simulate(circuit, rows[: 1 << 22])
    Path("/proc/self/clear_refs").write_text("5")
    before = peak_megabytes()
    seconds, result = timed(lambda: tl.simulate(circuit, rows))
    return f"{peak_megabytes() - before - result.nbytes / 2**20:.0f} MB beyond the result", seconds


PARTS = {
    "limits": {name: partial(refusal, make) for name, make in LIMITS.items()},
    "interrupts": {name: partial(interruption, make) for name, make in LONG_CALLS.items()},
    "memory": {
        **{
            f"million gates: read, simulate, write .{suffix}": partial(million_gates, suffix)
            for suffix in ("aig", "json")
        },
        **{
            f"simulate 2^24 rows of {dtype}": partial(streamed_rows, dtype)
            for dtype in ("bool", "int64")
        },
    },
}


def run_case(part, name):
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        print_row(name, *PARTS[part][name]())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"cases, or parts: {', '.join(PARTS)}")
    wanted = set(parser.parse_args().names or PARTS)
    print(processor())
    for part, cases in PARTS.items():
        if chosen := [name for name in cases if wanted & {part, name}]:
            print_header(part, "outcome", "s")
        for name in chosen:
            process = multiprocessing.get_context("spawn").Process(
                target=run_case, args=(part, name)
            )
            process.start()
            process.join(SECONDS_CAP)
            if process.exitcode != 0:
                process.kill()
                print_row(name, "FAILED", "")


if __name__ == "__main__":
    main()
