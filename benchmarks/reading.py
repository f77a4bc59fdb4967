"""Reading and writing files: against circuitgraph and kyupy, as circuits grow, and CSV rows.

    python benchmarks/reading.py [peers] [growth] [rows] [million]

`million` takes several minutes, so it runs only when named. The peers need
`pip install --no-deps circuitgraph kyupy lark-parser` (kyupy does not import with lark 1.x), and
their files are made with berkeley-abc.
"""

import gc
import io
import multiprocessing
import pickle
import random
import re
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stdout
from pathlib import Path

from harness import abc, argument_parser, best_time, print_header, print_row, processor, timed

import threshold_logic as tl
from threshold_logic.core.draft import Draft
from threshold_logic.formats.rows import read_rows, row_lines

NETLIST_FORMATS = ("aig", "aag", "bench", "blif", "v", "th", "json", "graphml")


def peer_files(data, folder):
    """Public files, and EPFL's multiplier in the styles that the peers read."""
    bench, assigns = folder / "multiplier.bench", folder / "multiplier_assign.v"
    abc(f"read {data / 'epfl/multiplier.aig'}; write_bench -l {bench}; write_verilog {assigns}")
    bench.write_text(re.sub(r"\[(\d+)\]", r"_\1", bench.read_text()))  # the peers need plain names
    primitives = folder / "multiplier_gates.v"
    primitives.write_text(as_primitives(bench.read_text()))
    sequential = [data / f"iscas89/{name}.bench" for name in ("s5378", "s38417")]
    return [bench, *sequential, data / "epfl/sin.v", assigns, primitives]


def as_primitives(bench):
    inputs, outputs = (re.findall(rf"{word}\((\w+)\)", bench) for word in ("INPUT", "OUTPUT"))
    gates = re.findall(r"(\w+)\s*= (\w+)\((.*)\)", bench)
    lines = [f"module top ({', '.join(inputs + outputs)});"]
    lines += [f"input {name};" for name in inputs] + [f"output {name};" for name in outputs]
    lines += [f"wire {net};" for net, _, _ in gates if net not in outputs]
    for number, (net, kind, operands) in enumerate(gates):
        lines.append(f"{kind.lower().replace('buff', 'buf')} g{number} ({net}, {operands});")
    return "\n".join([*lines, "endmodule", ""])


def peer_readers():
    """Each returns how many gates it found, so that a reader that skips them does not count."""
    import circuitgraph

    with redirect_stdout(io.StringIO()):  # kyupy keeps this as its log, and it says much
        from kyupy import bench, verilog

    def by_circuitgraph(path, **options):
        graph = circuitgraph.from_file(str(path), **options).graph
        return sum(1 for _, degree in graph.in_degree if degree)

    def by_kyupy(path):
        return len((bench if path.suffix == ".bench" else verilog).load(str(path)).cells)

    def unchecked(path):
        return by_circuitgraph(path, fast=True) if path.suffix == ".v" else 0

    return {"circuitgraph": by_circuitgraph, "kyupy": by_kyupy, "unchecked": unchecked}


def peer_time(reader, path, gates):
    try:
        seconds, found = timed(lambda: reader(path))
        if found < 0.9 * gates:
            return None
        return seconds if seconds > 2 else min(seconds, best_time(lambda: reader(path), 2))
    except Exception:
        return None


def peers(data, folder):
    readers = peer_readers()
    gc.freeze()  # or every reader pays for the collector's walks over the peers' imports
    print_header(
        "file", "gates", "ours (s)", "circuitgraph", "kyupy", "times as fast",
        "circuitgraph, unchecked `fast=True`",
    )  # fmt: skip
    for path in peer_files(data, folder):
        gates = len(tl.read(path).structure.gates)
        ours = best_time(lambda path=path: tl.read(path))
        times = [peer_time(reader, path, gates) for reader in readers.values()]
        cells = [seconds or "does not read it" for seconds in times]
        fastest = min(filter(None, times[:2]), default=None)
        print_row(path.name, gates, ours, *cells[:2], fastest / ours if fastest else "", cells[2])


def random_circuit(gates):
    """Two-input ANDs with inverted inputs. Each reads the one before, so none is dead."""
    rng, draft = random.Random(1), Draft()
    literals = [draft.input(f"in{index}") for index in range(64)]
    for _ in range(gates):
        operands = literals[-1], literals[rng.randrange(len(literals) - 1)]
        literals.append(draft.and_([operand ^ rng.getrandbits(1) for operand in operands]))
    for index in range(32):
        draft.output(f"out{index}", literals[-1 - index])
    return draft.build()


def measure(pickled, path):
    """Seconds to write or to read, and the process's peak memory in MB."""
    circuit = pickled and pickle.loads(pickled)
    tl.write("a", warm := path.with_stem("warm"))
    tl.read(warm)
    seconds, _ = timed(lambda: tl.write(circuit, path) if circuit else tl.read(path))
    peak = re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
    return seconds, int(peak[1]) // 1024


def in_fresh_process(function, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def pickled_circuit(gates):
    return pickle.dumps(random_circuit(gates))


def sizes_table(folder, sizes):
    circuits = [in_fresh_process(pickled_circuit, size) for size in sizes]
    steps = [f"{step} {size:,} (s)" for step in ("write", "read") for size in sizes]
    print_header("format", *steps, "peak memory (MB)")
    for suffix in NETLIST_FORMATS:
        paths = [folder / f"random{size}.{suffix}" for size in sizes]
        runs = [in_fresh_process(measure, c, p) for c, p in zip(circuits, paths, strict=True)]
        runs += [in_fresh_process(measure, None, path) for path in paths]
        print_row(suffix, *(seconds for seconds, _ in runs), max(peak for _, peak in runs))
        for path in paths:
            path.unlink()


def rows(_data, _folder):
    import numpy as np

    names = [f"x{index}" for index in range(16)]
    values = np.random.default_rng(1).integers(0, 2, (1_000_000, len(names)), np.uint8)
    header, plain = ",".join(names).encode() + b"\n", row_lines(values)
    spreadsheet = plain.replace(b"1", b"TRUE").replace(b"0", b"FALSE").replace(b"\n", b"\r\n")
    styles = {
        "plain": header + plain,
        "semicolons, CRLF, TRUE and FALSE": (header + spreadsheet).replace(b",", b";"),
        "an extra column of text": b"note," + header + b"ok," + plain.replace(b"\n", b"\nok,")[:-3],
    }
    print_header("a million CSV rows of 16 columns", "seconds")
    print_row("write", best_time(lambda: row_lines(values), 3))
    for style, data in styles.items():
        seconds, batches = timed(lambda data=data: list(read_rows(io.BytesIO(data), names, "rows")))
        if not np.array_equal(np.concatenate(batches), values):
            sys.exit(f"misread: {style}")
        print_row(f"read: {style}", seconds)


def main():
    tables = {
        "peers": peers,
        "growth": lambda _, folder: sizes_table(folder, (10_000, 100_000)),
        "rows": rows,
        "million": lambda _, folder: sizes_table(folder, (1_000_000,)),
    }
    parser = argument_parser(__doc__)
    parser.add_argument("names", nargs="*", help=", ".join(tables))
    options = parser.parse_args()
    print(processor())
    with tempfile.TemporaryDirectory() as folder:
        for name in options.names or ("peers", "growth", "rows"):
            tables[name](options.data, Path(folder))


if __name__ == "__main__":
    main()
