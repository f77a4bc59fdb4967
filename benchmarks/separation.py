"""Deciding separability, beside one SciPy `linprog` over all rows.

    python benchmarks/separation.py [counts sweep random points training hypothesis]

`linprog` is given its matrix ready-made and only asked whether weights exist, in floating
point. `separate` starts from a truth table, and its time includes the least weights, the proof
that they are least, and the exact check.
"""

import argparse
import signal
import statistics
import warnings
from collections import Counter
from functools import partial
from itertools import product

import numpy as np
from harness import best_time, print_header, print_row, processor, timed

import threshold_logic as tl

SWEEP_SAMPLE = 2048  # linprog takes minutes on all 65,536 functions


def corners(width):
    return np.arange(1 << width)[:, None] >> np.arange(width - 1, -1, -1) & 1


def table(labels):
    return tl.TruthTable.from_bits((labels + ord("0")).astype(np.uint8).tobytes().decode())


def every_function(width):
    return corners(1 << width)


def peer(points, labels):
    """A call that asks linprog for weights with a margin of one."""
    from scipy.optimize import linprog

    signs = np.where(labels, -1.0, 1.0)[:, None]
    matrix = np.hstack((points, -np.ones_like(signs))) * signs
    costs, limits = np.zeros(matrix.shape[1]), -1.0 * labels
    return lambda: linprog(costs, A_ub=matrix, b_ub=limits, bounds=(None, None)).status == 0


def largest_weight(gates):
    return max(abs(weight) for gate in gates for weight in gate.weights)


def counts():
    print_header("inputs", "separable in a sweep", "enumerated", "largest least weight")
    for width in range(1, 6):
        gates = list(tl.threshold_functions(width))
        swept = "not swept"
        if width < 5:
            found = [tl.separate(table(labels)).gate for labels in every_function(width)]
            swept = sum(gate is not None for gate in found)
            assert set(found) - {None} == set(gates)
        print_row(width, swept, len(gates), largest_weight(gates))
    weights = np.array([14, 18, 24, 26, 27, 30, 31, 36, 37])
    extra = [{14, 30, 37}, {18, 27, 36}, {24, 26, 31}]
    labels = [row @ weights > 81 or set(weights[row > 0]) in extra for row in corners(9)]
    print("\nA function of 9 inputs that passes the quick tests:\n")
    print(f"```\n{tl.separate(table(np.array(labels)))}\n```")


def sweep():
    functions, points = every_function(4), corners(4)
    tables = [table(labels) for labels in functions]
    ours, answers = timed(lambda: [tl.separate(each).separable for each in tables])
    sample = np.random.default_rng(0).choice(len(functions), SWEEP_SAMPLE, replace=False)
    calls = [peer(points, functions[index]) for index in sample]
    theirs, agreed = timed(lambda: [call() for call in calls])
    assert agreed == [answers[index] for index in sample]
    ours, theirs = ours / len(tables), theirs / len(calls)
    print_header("job", "separable", "separate, µs each", "linprog, µs each", "times faster")
    print_row("all functions of 4 inputs", sum(answers), ours * 1e6, theirs * 1e6, theirs / ours)
    print(f"\nlinprog was timed on {SWEEP_SAMPLE:,} of them, chosen at random.")


def random_labels(generator, width, kind):
    real = kind == "Gaussian"
    weights = generator.normal(size=width) if real else generator.integers(-100, 101, width)
    sums = np.zeros(1)
    for weight in weights:
        sums = np.concatenate((sums, sums + weight))
    return sums > np.quantile(sums, generator.uniform(0.2, 0.8))


def random():
    generator = np.random.default_rng(0)
    columns = "functions", "proved least", "separate, ms", "slowest, ms", "linprog, ms"
    print_header("inputs", "weights", *columns, "times faster")
    kinds = "Gaussian", "-100 to 100"
    for (width, count), kind in product(((12, 40), (16, 10), (20, 10), (24, 2)), kinds):
        functions = [random_labels(generator, width, kind) for _ in range(count)]
        runs = [timed(partial(tl.separate, table(labels))) for labels in functions]
        assert all(result.separable for _, result in runs)
        times = [1e3 * seconds for seconds, _ in runs]
        ours, comparison = statistics.mean(times), ("not run", "")
        if width <= 16:
            calls = [peer(corners(width), labels) for labels in functions]
            theirs = 1e3 * statistics.mean(best_time(call, 1) for call in calls)
            comparison = theirs, theirs / ours
        print_row(width, kind, count, sum(r.least for _, r in runs), ours, max(times), *comparison)


def point_sets():
    from sklearn import datasets

    generator = np.random.default_rng(0)
    shapes = (100, 2), (1000, 2), (300, 15), (1000, 30), (20000, 5), (1000, 100)
    clouds = [("Gaussian", generator.normal(size=shape)) for shape in shapes]
    clouds += [
        ("float32", generator.normal(size=(1000, 20)).astype(np.float32)),
        ("0 and 1", generator.integers(0, 2, (1000, 20))),
        ("shares of 1", generator.dirichlet(np.ones(20), 1000)),
    ]
    for name, cloud in clouds:
        sums = cloud @ generator.normal(size=cloud.shape[1])
        yield name, cloud, sums > np.median(sums)
        yield name, cloud, generator.random(len(cloud)) < 0.5
    for name, chosen in ("iris", 1), ("breast_cancer", 0), ("digits", 1), ("digits", 8):
        cloud, classes = getattr(datasets, f"load_{name}")(return_X_y=True)
        yield f"{name}, class {chosen}", cloud, classes == chosen


def points():
    def in_full(cloud, labels):
        return tl.separate(cloud, labels).witness

    times = "separate(timeout=0), ms", "linprog, ms", "times faster"
    print_header("data", "shape", "separable", *times, "default call and .witness, ms", "least")
    for name, cloud, labels in point_sets():
        ours = 1e3 * best_time(partial(tl.separate, cloud, labels, timeout=0))
        theirs = 1e3 * best_time(peer(cloud, labels), 3)
        full, result = (
            1e3 * best_time(partial(in_full, cloud, labels), 2),
            tl.separate(cloud, labels),
        )
        shape, least = "{} by {}".format(*cloud.shape), result.least if result else ""
        print_row(name, shape, result.separable, ours, theirs, theirs / ours, full, least)


def training():
    from sklearn.linear_model import Perceptron

    print_header("inputs", "separable, not constant", "train learns", "scikit-learn learns")
    for width in 2, 3, 4:
        rows = corners(width)
        gates = [gate for gate in tl.threshold_functions(width) if any(gate.weights)]
        functions = [rows @ gate.weights > gate.threshold for gate in gates]
        ours = sum(tl.train(table(labels)).converged for labels in functions)
        with warnings.catch_warnings(action="ignore"):
            theirs = sum(Perceptron().fit(rows, y).score(rows, y) == 1 for y in functions)
        print_row(width, len(gates), ours, theirs)


def library_share(test):
    """The test's seconds, and the share of them in our code or in what it calls."""
    owners = Counter()

    def sample(_signal, frame):
        while frame is not None:
            package = frame.f_globals.get("__name__", "").partition(".")[0]
            if package in ("hypothesis", "threshold_logic"):
                owners[package] += 1
                return
            frame = frame.f_back

    signal.signal(signal.SIGPROF, sample)
    signal.setitimer(signal.ITIMER_PROF, 0.001, 0.001)
    seconds, _ = timed(test)
    signal.setitimer(signal.ITIMER_PROF, 0)
    return seconds, owners["threshold_logic"] / owners.total()


def hypothesis():
    from hypothesis import given, settings
    from hypothesis import strategies as st

    from threshold_logic import strategies, testing

    with_row = strategies.circuits().flatmap(
        lambda circuit: st.tuples(st.just(circuit), strategies.assignments(circuit))
    )
    properties = {
        "evaluate": (with_row, lambda pair: pair[0].evaluate(pair[1])),
        "truth_table": (strategies.circuits(), lambda circuit: tl.truth_table(circuit)),
        "assert_equivalent": (
            strategies.equivalent_pairs(),
            lambda pair: testing.assert_equivalent(*pair),
        ),
    }
    print_header("property over small circuits", "ms per example", "% of the time in Hypothesis")
    for name, (strategy, check) in properties.items():

        def test(value):
            check(value)  # noqa: B023 - called within this turn of the loop

        options = settings(max_examples=500, derandomize=True, deadline=None)
        seconds, share = library_share(options(given(strategy)(test)))
        print_row(name, 1e3 * seconds / options.max_examples, 100 * (1 - share))


# The sweep goes first, so that no other part has filled the cache of small answers.
PARTS = {part.__name__: part for part in (sweep, counts, random, points, training, hypothesis)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=", ".join(PARTS))
    chosen = parser.parse_args().parts or PARTS
    if unknown := set(chosen) - set(PARTS):
        parser.error(f"no part {', '.join(sorted(unknown))}")
    print(processor())
    tl.separate(np.eye(9), np.arange(9) > 3, timeout=0)  # imports are not timed, on either side
    peer(corners(1), np.array([False, True]))()
    for name in filter(chosen.__contains__, PARTS):
        PARTS[name]()
