"""What the benchmarks share: the data folder, the clock, ABC and the report."""

import argparse
import platform
import re
import subprocess
import time
from pathlib import Path

DEFAULT_DATA = Path(__file__).resolve().parents[2] / "shared" / "benchmarks"


def argument_parser(description):
    """A parser with `--data`, the folder of public circuits (see docs/performance.md)."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, default=DEFAULT_DATA, help="the public circuits")
    return parser


def circuit_path(data, name):
    """The AIGER or BENCH file of a public circuit."""
    for pattern in (f"epfl/{name}.aig", f"iscas*/{name}.bench"):
        for path in data.glob(pattern):
            return path
    raise SystemExit(f"no circuit {name!r} under {data}; pass --data")


def timed(work):
    """The seconds that one call takes, and its result."""
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def best_time(work, repeats=5):
    """The seconds that the fastest of several calls takes."""
    return min(timed(work)[0] for _ in range(repeats))


def abc(script, timeout=None):
    """What ABC prints for a script. It exits 0 whatever happens, so callers read the text."""
    command = ["berkeley-abc", "-q", script]
    return subprocess.run(command, capture_output=True, text=True, timeout=timeout).stdout


def processor():
    """The processor's name and its widest vector extension."""
    cpuinfo = Path("/proc/cpuinfo")
    text = cpuinfo.read_text() if cpuinfo.exists() else ""
    name = re.search(r"model name\s*: (.*)", text)
    vectors = next((flag for flag in ("avx512f", "avx2", "asimd") if flag in text), "unknown")
    return f"{name[1] if name else platform.processor()} ({vectors})"


def print_header(*columns):
    """Start a Markdown table."""
    print()
    print_row(*columns)
    print_row(*["---"] * len(columns))


def print_row(*cells):
    """One row of a Markdown table, floats to three figures."""
    texts = (f"{float(f'{c:.3g}'):g}" if isinstance(c, float) else str(c) for c in cells)
    print("| " + " | ".join(texts) + " |", flush=True)
