"""Every public function and command on a tiny, a usual and a ten-times-usual input.

A row shows the shape on which the call grows fastest. Memory is the peak that Python and NumPy
allocate during a call, and for a command the peak of its process.
"""

import argparse
import contextlib
import gc
import itertools
import pickle
import random
import subprocess
import sys
import tempfile
import time
import tracemalloc
from functools import cache, partial
from typing import NamedTuple

import numpy as np
from harness import print_header, print_row, processor
from matplotlib.figure import Figure
from shapes import SHAPES, as_text

import threshold_logic as tl
from threshold_logic import blocks, testing

USUAL = 2000
RANDOM = np.random.default_rng(0)


class Job(NamedTuple):
    """`prepare(input)` gives the call to measure; `inputs` makes that input from a size."""

    prepare: object
    inputs: dict = SHAPES
    sizes: tuple = (10, USUAL, 10 * USUAL)


def only(*names):
    return {name: SHAPES[name] for name in names}


def sized(name, prepare, sizes):
    return Job(prepare, {name: int}, sizes)


def call(function, *makers, **options):
    """A job's `prepare`: each argument is made from the input, by default the input itself."""
    return lambda x: partial(function, *([make(x) for make in makers] or [x]), **options)


def same(value):
    return value


def zeros(circuit):
    return dict.fromkeys(circuit.inputs, 0)


def rows(circuit, count=256):
    return RANDOM.integers(0, 2, (count, len(circuit.inputs)), np.bool_)


def words(circuit):
    return RANDOM.integers(0, 2**64, (len(circuit.inputs), 4), np.uint64)


def saved(suffix):
    def save(circuit):
        tl.write(circuit, f"in.{suffix}")
        return f"in.{suffix}"

    return save


def saved_rows(circuit):
    header = ",".join(circuit.inputs)
    np.savetxt("rows.csv", rows(circuit, 32), "%d", ",", header=header, comments="")
    return "rows.csv"


def copied(circuit):
    return pickle.loads(pickle.dumps(circuit))


def cloud(count):
    points = RANDOM.integers(-1000, 1000, (count, 2))
    points = points[abs(points @ [3, -2] - 50) > 200]
    return points, points @ [3, -2] > 50


def vote(inputs):
    weights = random.Random(inputs).choices(range(1, 4 * inputs), k=inputs)
    return tl.Gate(weights, sum(weights) // 2)


def vote_table(row_count):
    return tl.truth_table(vote(row_count.bit_length() - 1))


def dense_layers(weights):
    side = max(2, round(weights**0.5))
    return [(RANDOM.integers(-9, 9, (side, side)), RANDOM.integers(-9, 9, side))]


def combined(count):
    names = tl.variables([f"x{i}" for i in range(count)])
    votes = tl.atleast(2, *names), tl.atmost(2, *names), tl.exactly(2, *names)
    return tl.ite(tl.maj(*votes), names[0], names[1])


def classifier(width):
    fitted = {"coef_": RANDOM.normal(size=(1, width)), "intercept_": np.zeros(1)}
    return argparse.Namespace(**fitted, classes_=np.array([0, 1]))


def take(iterator, count):
    return list(itertools.islice(iterator, count))


FEW_INPUTS, NARROW = only("chain", "shared", "fractions"), only("chain", "ports")
TABLE_ROWS = (4, 1 << 12, 1 << 15)  # a table's rows go up eightfold, not tenfold
FORMATS = ["aig", "aag", "bench", "blif", "th", "v", "json", "graphml"]
JOBS = {
    "CircuitBuilder": Job(
        lambda make: make, {k: lambda n, v=v: partial(v, n) for k, v in SHAPES.items()}
    ),
    "parse": Job(call(tl.parse, as_text)),
    "compile": Job(call(tl.compile, as_text)),
    "variables, maj, atleast, …": sized("terms", call(combined), (10, USUAL, 10 * USUAL)),
    "evaluate": Job(call(tl.Circuit.evaluate, same, zeros)),
    "trace": Job(call(tl.trace, same, zeros)),
    "stats": Job(call(tl.stats)),
    "graph": Job(call(lambda circuit: circuit.graph)),
    "from_networkx": Job(call(tl.Circuit.from_networkx, lambda c: c.graph.copy())),
    "pickle": Job(call(copied)),
    "simulate": Job(call(tl.simulate, same, rows)),
    "simulate_packed": Job(call(tl.simulate_packed, same, words)),
    "simulate_cycles": Job(call(tl.simulate_cycles, same, rows)),
    "simulate_buses": Job(call(tl.simulate_buses, same, zeros)),
    "truth_table": Job(call(tl.truth_table), FEW_INPUTS),
    "count_ones": Job(call(tl.count_ones), FEW_INPUTS),
    **{f"write .{s}": Job(call(tl.write, same, lambda _, s=s: f"out.{s}")) for s in FORMATS},
    **{f"read .{suffix}": Job(call(tl.read, saved(suffix))) for suffix in FORMATS},
    "write .onnx": Job(call(tl.write, same, lambda _: "out.onnx"), only("chain", "wide")),
    "write_table": sized("rows", call(tl.write_table, vote_table, lambda _: "t.csv"), TABLE_ROWS),
    "read_table": sized(
        "rows", call(tl.read_table, lambda n: saved("csv")(vote_table(n))), TABLE_ROWS
    ),
    "check_equivalence": Job(call(tl.check_equivalence, same, copied)),
    "assert_equivalent": Job(call(testing.assert_equivalent, same, copied)),
    "assert_truth_table": Job(call(testing.assert_truth_table, same, tl.truth_table), FEW_INPUTS),
    "satisfy": Job(call(tl.satisfy, output="y0")),
    "solutions": sized(
        "solutions", call(lambda n: take(tl.solutions(vote(40)), n)), (10, USUAL, 10 * USUAL)
    ),
    "to_dimacs": Job(call(tl.to_dimacs, output="y0")),
    "to_opb": Job(call(tl.to_opb, output="y0")),
    "to_dot": Job(call(tl.to_dot)),
    "to_layers": Job(call(tl.to_layers), only("chain", "wide", "shared", "fractions")),
    "from_layers": sized("weights", call(tl.from_layers, dense_layers), (4, 30_000, 300_000)),
    "from_classifier": sized("features", call(tl.from_classifier, classifier), (2, 1000, 10_000)),
    "separate, table": sized("rows", call(tl.separate, vote_table), TABLE_ROWS),
    "separate, points": sized(
        "points", lambda n: partial(tl.separate, *cloud(n)), (8, 1000, 10**4)
    ),
    "train": sized("points", lambda n: partial(tl.train, *cloud(n)), (8, 1000, 10_000)),
    "least_gate": sized("rows", call(tl.least_gate, lambda n: vote(n.bit_length())), TABLE_ROWS),
    "noise_margin": sized("inputs", call(tl.noise_margin, vote), (2, 10, 100)),
    "gate_expression": sized(
        "inputs", call(tl.gate_expression, lambda n: tl.Gate([1] * n, n // 2)), (2, 50, 500)
    ),
    "threshold_functions": sized(
        "gates", call(lambda n: take(tl.threshold_functions(5), n)), (10, USUAL, 10 * USUAL)
    ),
    "optimize": Job(call(tl.optimize, max_weight=255), SHAPES, (10, 300, 3000)),
    "draw_circuit": Job(call(tl.draw_circuit), SHAPES, (4, 20, 200)),
    "plot_boundary": sized(
        "points",
        lambda n: partial(tl.plot_boundary, *cloud(n), ax=Figure().add_subplot()),
        (8, 100, 1000),
    ),
    **{
        f"blocks.{name}": sized(
            "bits", call(getattr(blocks, name), max_weight=255), (4, 1000, 10_000)
        )
        for name in "adder subtractor comparator equality majority parity popcount".split()  # noqa: SIM905
    },
    "blocks.at_least, exactly, symmetric": sized(
        "bits",
        call(lambda n: (blocks.at_least(2, n), blocks.exactly(2, n), blocks.symmetric([1, 3], n))),
        (4, 128, 1280),
    ),
    "blocks.decoder, multiplexer": sized(
        "outputs",
        call(lambda n: [b(n.bit_length() - 1) for b in (blocks.decoder, blocks.multiplexer)]),
        (4, 256, 2048),
    ),
    "blocks.multiplier": sized(
        "products", call(blocks.multiplier, lambda n: round(n**0.5)), (4, 1000, 10_000)
    ),
}


def command(name, *arguments, source=None):
    """A `prepare` for a command on the saved input; an argument may be made from the input."""

    def prepare(circuit):
        path = saved("json")(circuit if source is None else source(circuit))
        rest = (item(circuit) if callable(item) else item for item in arguments)
        return partial(run_command, [name, path, *rest])

    return prepare


COMMANDS = {
    "compile": Job(command("compile"), NARROW),
    "stats": Job(command("stats"), NARROW),
    "table": sized("rows", command("table", source=lambda n: vote(n.bit_length())), TABLE_ROWS),
    "simulate": Job(command("simulate", saved_rows), NARROW),
    "convert": Job(command("convert", "out.blif"), NARROW),
    "equiv": Job(command("equiv", saved("aig")), NARROW),
    "separate": sized("rows", command("separate", source=vote_table), TABLE_ROWS),
    "optimize": Job(command("optimize"), only("chain"), (10, 300, 3000)),
    "draw": Job(command("draw"), only("chain"), (4, 20, 200)),
    "plot": sized("inputs", command("plot", source=vote), (1, 2, 3)),
}


@cache
def pickled_input(make, size):
    return pickle.dumps(make(size))


def prepared(job, make, size):
    """The call on a new input, so that nothing is cached on it."""
    made = pickle.loads(pickled_input(make, size)) if make in SHAPES.values() else make(size)
    work = job.prepare(made)
    gc.unfreeze()
    gc.collect()
    gc.freeze()  # or the call pays for the collector's walks over this script's objects
    return work


def run_command(arguments):
    """Run a command, and return its peak memory. A parent would be told its own size too."""
    runner = (
        "import atexit, sys; from threshold_logic.cli import main; "
        "atexit.register(lambda: print(open('/proc/self/status').read(), file=sys.stderr)); main()"
    )
    done = subprocess.run([sys.executable, "-c", runner, *arguments], capture_output=True)
    assert done.returncode == 0, done.stderr
    return 1024 * int(done.stderr.split(b"VmHWM:")[1].split()[0])


def seconds(job, make, size, clock):
    times = []
    while len(times) < 3 and sum(times) < 0.15:
        work, start = prepared(job, make, size), clock()
        work()
        times.append(clock() - start)
    return min(times)


def peak_bytes(job, make, size):
    work = prepared(job, make, size)
    if getattr(work, "func", None) is run_command:
        return work()
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def report(name, job, options):
    lines = {}
    for shape, make in job.inputs.items():
        prepared(job, make, job.sizes[0])()  # imports
        tiny, usual, large = (1e3 * seconds(job, make, size, options.clock) for size in job.sizes)
        lines[shape] = job.sizes[1], tiny, usual, large, large / usual
    worst = max(lines, key=lambda shape: lines[shape][-1])
    for shape in lines if options.all else [worst]:
        usual, large = (peak_bytes(job, job.inputs[shape], size) for size in job.sizes[1:])
        print_row(name, shape, *lines[shape], large / 1e6, large / usual)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="only the rows that start with one of these")
    parser.add_argument("--all", action="store_true", help="a row for every shape")
    parser.add_argument(
        "--cpu", dest="clock", action="store_const", const=time.process_time,
        default=time.perf_counter, help="time calls by processor time",
    )  # fmt: skip
    options = parser.parse_args()
    print(processor())
    tl.count_ones("^".join(f"x{i}" for i in range(30)))  # loads the kernel, once per process
    print_header(
        "call", "shape", "usual size", "tiny, ms", "usual, ms", "10×, ms", "growth", "10×, MB",
        "growth",
    )  # fmt: skip
    jobs = JOBS | {f"command {name}": job for name, job in COMMANDS.items()}
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        for name, job in jobs.items():
            if name.startswith(tuple(options.names) or ""):
                report(name, job, options)


if __name__ == "__main__":
    main()
