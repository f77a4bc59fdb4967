"""`optimize` against TLCollapseVerify's results on ISCAS'85 and EPFL, checked by ABC's `cec`.

    python benchmarks/synthesis.py                        everything
    python benchmarks/synthesis.py c432 bar --parts gates  some circuits, one column

Times are processor seconds. The timed column runs alone; `--jobs` spreads the rest.
"""

import csv
import os
import statistics
import subprocess
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy as np
from harness import abc, argument_parser, circuit_path, print_header, print_row, processor

import threshold_logic as tl
from threshold_logic.synthesis import passes

PARTS = ("gates", "depth", "hardware", "hyp")
BEST_RATIO = 0.25  # no one circuit counts as better than this
ABC_FLOW = "&get; &synch2; &if -K 8"


class Outcome(NamedTuple):
    circuit: tl.Circuit | None  # None where a limit was not met
    seconds: float

    def figures(self):
        stats = tl.stats(self.circuit)
        return stats.logic_gates, stats.logic_depth

    def __str__(self):
        return "not met" if self.circuit is None else "{:,} / {:,}".format(*self.figures())


def processor_seconds(work):
    """The processor time of a call and of the programs that it runs, and its result."""
    start = sum(os.times()[:4])
    result = work()
    return sum(os.times()[:4]) - start, result


def options_for(part, depth):
    return {
        "gates": {"max_weight": 255, "max_depth": depth},
        "depth": {"max_weight": 255, "max_depth": depth, "objective": "depth"},
        "hardware": {"max_fan_in": 6, "max_weight": 15},
        "hyp": {"max_weight": 255, "effort": "low"},
    }[part]


def run(path, options):
    given = tl.read(path)
    try:
        seconds, circuit = processor_seconds(lambda: tl.optimize(given, **options))
    except tl.ConstraintError:
        return Outcome(None, float("nan"))
    stats = tl.stats(circuit)
    assert stats.max_weight <= options["max_weight"]
    assert stats.max_fan_in <= options.get("max_fan_in", stats.max_fan_in)
    assert stats.logic_depth <= options.get("max_depth", stats.logic_depth)
    return Outcome(circuit, seconds)


def verdict(path, circuit, seconds):
    """What ABC's `cec` says in the time allowed. Random rows are compared in any case."""
    if circuit is None:
        return "-"
    given = tl.read(path)
    shape = (3, len(given.inputs), 256)
    a, b, c = np.random.default_rng(0).integers(1 << 64, size=shape, dtype=np.uint64)
    words = np.hstack([a, a & b & c, a | b | c])
    if (tl.simulate_packed(given, words) != tl.simulate_packed(circuit, words)).any():
        return "DIFFERENT"
    with tempfile.TemporaryDirectory() as folder:
        tl.write(circuit, result := Path(folder) / "result.aig")
        try:
            text = abc(f"cec -n {path} {result}", timeout=seconds)
        except subprocess.TimeoutExpired:
            return "undecided"
    if "NOT EQUIVALENT" in text:
        return "DIFFERENT"
    return "proved" if "are equivalent" in text else "undecided"


def mean_ratio(outcomes, baseline, figure):
    ratios = [
        max(outcome.figures()[figure] / baseline[name][figure], BEST_RATIO)
        for name, outcome in outcomes.items()
        if outcome.circuit is not None
    ]
    return statistics.geometric_mean(ratios)


def print_circuits(names, baseline, outcomes, verdicts, abc_seconds):
    titles = {"gates": "fewest gates", "depth": "least depth", "hardware": "fan-in 6, weight 15"}
    parts = [part for part in titles if part in outcomes]
    timings = ["seconds", "ABC seconds"] if abc_seconds else []
    print_header("circuit", "baseline gates / depth", *map(titles.get, parts), *timings, "`cec`")
    for name in names:
        cells = [str(outcomes[part][name]) for part in parts]
        cells += [outcomes["gates"][name].seconds, abc_seconds[name]] if abc_seconds else []
        checks = dict.fromkeys(verdicts[part, name] for part in parts)
        checked = ", ".join(checks if len(checks) == 1 else (verdicts[p, name] for p in parts))
        print_row(name, "{:,} / {:,}".format(*baseline[name]), *cells, checked)


def print_summary(baseline, outcomes, verdicts, abc_seconds):
    print_header("figure", "measured")
    if gates := outcomes.get("gates"):
        met = [outcome for outcome in gates.values() if outcome.circuit is not None]
        ours, theirs = sum(outcome.seconds for outcome in met), sum(abc_seconds.values())
        print_row("`logic_gates` against the baseline", mean_ratio(gates, baseline, 0))
        print_row("circuits where the baseline's depth is met", f"{len(met)} of {len(gates)}")
        times = f"{ours / theirs:.1f}× ({ours:.0f} s against {theirs:.0f} s)"
        print_row(f"time against ABC's `{ABC_FLOW}`", times)
    if depth := outcomes.get("depth"):
        print_row('`logic_depth` with `objective="depth"`', mean_ratio(depth, baseline, 1))
    if hardware := outcomes.get("hardware"):
        print_row("`logic_gates` at fan-in 6, weight 15", mean_ratio(hardware, baseline, 0))
    if hyp := outcomes.get("hyp", {}).get("hyp"):
        theirs = "{:,} / {:,}".format(*baseline["hyp"])
        print_row("hyp at low effort", f"{hyp} (baseline {theirs}) in {hyp.seconds:.0f} s")
    found = list(verdicts.values())
    counts = (f"{found.count(word)} {word}" for word in ("proved", "undecided", "DIFFERENT"))
    print_row("ABC's `cec`", ", ".join(counts).lower())


def main():
    parser = argument_parser(__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", help="the circuits; by default all")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--jobs", type=int, default=2, help="processes for the untimed work")
    parser.add_argument("--cec-seconds", type=float, default=10, help="the limit for each check")
    arguments = parser.parse_args()
    with open(arguments.data / "synthesis_baseline.csv") as stream:
        baseline = {
            r["circuit"]: (int(r["gates"]), int(r["depth"])) for r in csv.DictReader(stream)
        }
    paths = {name: circuit_path(arguments.data, name) for name in arguments.names or baseline}
    names = [name for name in paths if name != "hyp"]
    jobs = {
        (part, name): (paths[name], options_for(part, baseline[name][1]))
        for part in arguments.parts
        for name in paths
        if (part == "hyp") == (name == "hyp")
    }
    print(processor())
    tl.optimize("p = a & b ^ c & d | e; q = p ^ a & e")  # compile the kernels before timing
    passes.rewire(tl.XOR)

    results, abc_seconds = {}, {}
    for name in names if "gates" in arguments.parts else ():
        script = f"read {paths[name]}; strash; {ABC_FLOW}"
        abc_seconds[name] = processor_seconds(lambda script=script: abc(script))[0]
        results["gates", name] = run(*jobs["gates", name])
    with ProcessPoolExecutor(arguments.jobs) as pool:
        running = {
            key: pool.submit(run, *jobs[key]) for key in reversed(jobs) if key not in results
        }
        results |= {key: future.result() for key, future in running.items()}
        checks = {
            key: pool.submit(verdict, jobs[key][0], outcome.circuit, arguments.cec_seconds)
            for key, outcome in results.items()
        }
        verdicts = {key: future.result() for key, future in checks.items()}

    outcomes = {}
    for (part, name), outcome in results.items():
        outcomes.setdefault(part, {})[name] = outcome
    if outcomes.keys() - {"hyp"}:
        print_circuits(names, baseline, outcomes, verdicts, abc_seconds)
    print_summary(baseline, outcomes, verdicts, abc_seconds)
    if "DIFFERENT" in verdicts.values():
        raise SystemExit("a result differs from its circuit")


if __name__ == "__main__":
    main()
