"""Independent checks that the tests of separation share."""

from itertools import product

import threshold_logic as tl


def rows(width):
    return list(product((0, 1), repeat=width))


def table_of(gate, dont_care=lambda row: False):
    bits = ("-" if dont_care(row) else str(gate(row)) for row in rows(len(gate.weights)))
    return tl.TruthTable.from_bits("".join(bits))


def size(gate):
    return sum(map(abs, gate.weights)), abs(gate.threshold)


def assert_right(result, points=None, labels=None):
    """The gate gives every label, or the witness is made of the labelled points and balances."""
    examples = list(zip(points or result.points, labels or result.labels, strict=True))
    if result.separable:
        assert result.witness is None
        assert all(type(weight) is int for weight in result.gate.weights)
        assert all(result.gate(point) == label for point, label in examples)
        return
    true, false, true_counts, false_counts = result.witness
    assert {(row, 1) for row in true} | {(row, 0) for row in false} <= set(examples)
    assert all(type(count) is int and count > 0 for count in true_counts + false_counts)
    assert sum(true_counts) == sum(false_counts) > 0
    for axis in range(len(result.inputs)):
        assert sum(k * row[axis] for k, row in zip(true_counts, true, strict=True)) == sum(
            k * row[axis] for k, row in zip(false_counts, false, strict=True)
        )


def weight_vectors(width, total):
    """Every integer vector whose absolute values add up to the total."""
    if width == 0:
        return [] if total else [()]
    return [
        (first, *rest)
        for first in range(-total, total + 1)
        for rest in weight_vectors(width - 1, total - abs(first))
    ]


def gaps(points, labels, total):
    """For each weight vector of that size that separates: the top false and lowest true sums."""
    for weights in weight_vectors(len(points[0]), total):
        sums = [[], []]
        for point, label in zip(points, labels, strict=True):
            sums[label].append(sum(w * x for w, x in zip(weights, point, strict=True)))
        if max(sums[0]) < min(sums[1]):
            yield max(sums[0]), min(sums[1])


def least_by_trial(points, labels):
    """The least sum of |weights|, then |threshold|, for separable points of whole numbers."""
    if len(set(labels)) < 2:
        return 0, sum(set(labels))
    for total in range(1000):
        if found := list(gaps(points, labels, total)):
            return total, min(abs(t) for low, high in found for t in range(low, high))
    raise AssertionError("not separable")
