"""`simulate` of a binarised network beside its float32 forward pass in NumPy, one thread each."""

import argparse
from itertools import pairwise

import numpy as np
from harness import best_time, print_header, print_row, processor, timed
from threadpoolctl import threadpool_limits

import threshold_logic as tl

SHAPES = ["784-256-256-10", "256-128-64-10", "1024-512-10", "64-64-64-10"]
WEIGHTS = {"±1": [-1, 1], "−1/0/1": [-1, 0, 1], "8-bit": range(-127, 128)}
ROWS = 65_536
RANDOM = np.random.default_rng(0)


def random_layers(shape, values):
    layers = []
    for inputs, outputs in pairwise(map(int, shape.split("-"))):
        weights = RANDOM.choice(values, (outputs, inputs))
        # Each unit fires on about half the rows, so none is trivially constant.
        layers.append((weights.astype(np.float32), -(weights.sum(axis=1) // 2).astype(np.float32)))
    return layers


def forward(layers, rows):
    for weights, bias in layers:
        sums = rows.astype(np.float32) @ weights.T
        sums += bias
        rows = sums > 0
    return rows


def report(shape, kind):
    layers = random_layers(shape, WEIGHTS[kind])
    rows = RANDOM.integers(0, 2, (ROWS, layers[0][0].shape[1]), np.bool_)
    building, circuit = timed(lambda: tl.from_layers(layers))
    first, result = timed(lambda: tl.simulate(circuit, rows, threads=1))
    assert (result == forward(layers, rows)).all()
    ours = best_time(lambda: tl.simulate(circuit, rows, threads=1))
    peer = best_time(lambda: forward(layers, rows), 3)
    print_row(shape, kind, 1e3 * ours, 1e3 * peer, peer / ours, (building + first) / peer)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*", default=SHAPES)
    shapes = parser.parse_args().shapes
    print(processor())
    tl.count_ones("^".join(f"x{i}" for i in range(30)))  # loads the kernel, once per process
    print_header("shape", "weights", "ms", "NumPy, ms", "faster", "first result, in forward passes")
    with threadpool_limits(1):
        for shape in shapes:
            for kind in WEIGHTS:
                report(shape, kind)


if __name__ == "__main__":
    main()
