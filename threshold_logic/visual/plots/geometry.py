"""Where gates cut the plane and the cube, worked out exactly."""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations, product
from typing import NamedTuple

from ...core import Circuit, Gate, LimitError
from ...core.exact import Number

MAX_PLOT_WORK = 200_000  # regions of the plane times wires

Point = tuple[Number, ...]
Polygon = list[Point]
Box = Sequence[tuple[Number, Number]]  # the least and greatest value along each axis


class Edge(NamedTuple):
    """A piece of a gate's boundary: a segment in the plane, or a polygon in the cube.

    The gate fires on the side that its weights point to.
    """

    corners: Polygon
    weights: Point


def rectangle(box: Box) -> Polygon:
    (left, right), (bottom, top) = box
    return [(left, bottom), (right, bottom), (right, top), (left, top)]


def cut(polygon: Polygon, gate: Gate) -> tuple[Polygon, Polygon, Edge | None]:
    """Split a convex polygon: where the gate is off, where it fires, and the edge between."""
    # Most regions of a network lie to one side, which whole numbers show much faster.
    (a, b), threshold = gate.integer_form()
    sides = [
        (a * x.numerator - threshold * x.denominator) * y.denominator
        + b * y.numerator * x.denominator
        for x, y in polygon
    ]
    if max(sides) <= 0:
        return polygon, [], None
    if min(sides) >= 0:
        return [], polygon, None
    excess = [gate.weighted_sum(corner) - gate.threshold for corner in polygon]
    off, on, edge = [], [], []
    for at, (corner, here) in enumerate(zip(polygon, excess, strict=True)):
        if here * excess[at - 1] < 0:
            crossing = _zero_between(polygon[at - 1], excess[at - 1], corner, here)
            off.append(crossing)
            on.append(crossing)
            edge.append(crossing)
        if here <= 0:
            off.append(corner)
        if here >= 0:
            on.append(corner)
        if here == 0:
            edge.append(corner)
    return off, on, Edge(edge, gate.weights)


def network_regions(circuit: Circuit, box: Box) -> tuple[list[Polygon], dict[int, list[Edge]]]:
    """Where a two-input network's output fires, and each gate's boundary by node number.

    Within a region every earlier gate is constant, so the next gate is one straight cut there,
    even if it reads both inputs and hidden gates.
    """
    structure = circuit.structure
    regions: list[tuple[Polygon, set[int]]] = [(rectangle(box), set())]
    edges: dict[int, list[Edge]] = {}
    work = 0
    for node, (gate, fanins) in enumerate(structure.wired_gates(), structure.first_gate):
        work += len(regions) * (1 + len(fanins))
        if work > MAX_PLOT_WORK:
            raise LimitError(
                f"the network is too intricate to plot: regions times wires pass "
                f"{MAX_PLOT_WORK:,}. Plot a part of it, or its truth_table."
            )
        whole, threshold = gate.integer_form()
        terms = dict(zip(fanins, whole, strict=True))
        weights = [terms.pop(axis, 0) for axis in range(len(structure.inputs))]
        weights += [0] * (2 - len(weights))
        for polygon, firing in list(regions):
            rest = threshold - sum(w for source, w in terms.items() if source in firing)
            off, on, edge = cut(polygon, Gate(weights, rest))
            if edge:
                edges.setdefault(node, []).append(edge)
                polygon[:] = off
                regions.append((on, {*firing, node}))
            elif on:
                firing.add(node)
    (output,) = structure.output_nodes
    return [polygon for polygon, firing in regions if output in firing], edges


def section(box: Box, gate: Gate) -> Edge | None:
    """The polygon in which a three-input gate's plane meets a box, if it is more than an edge."""
    if not any(gate.weights):
        return None
    excess = {corner: gate.weighted_sum(corner) - gate.threshold for corner in product(*box)}
    found: Polygon = [corner for corner, value in excess.items() if value == 0]
    for a, b in box_edges(box):
        if excess[a] * excess[b] < 0:
            found.append(_zero_between(a, excess[a], b, excess[b]))
    if len(found) < 3:
        return None
    # Seen along the plane's steepest axis, the corners go round their centre.
    u, v = sorted(range(3), key=lambda axis: gate.weights[axis] ** 2)[:2]
    centre = mean(found, [1] * len(found))
    found.sort(key=lambda p: math.atan2(p[v] - centre[v], p[u] - centre[u]))
    return Edge(found, gate.weights)


def box_edges(box: Box) -> list[tuple[Point, Point]]:
    """The pairs of corners that differ along one axis."""
    pairs = combinations(product(*box), 2)
    return [(a, b) for a, b in pairs if sum(x != y for x, y in zip(a, b, strict=True)) == 1]


def mean(points: Sequence[Point], shares: Sequence[Number]) -> Point:
    """The weighted mean of some points."""
    return tuple(
        Fraction(sum(x * share for x, share in zip(axis, shares, strict=True))) / sum(shares)
        for axis in zip(*points, strict=True)
    )


def direction(vector: Point) -> list[float]:
    """A unit vector in floats, however large or small the exact one is."""
    largest = max(max(vector), -min(vector))
    scaled = [float(Fraction(x) / largest) for x in vector]
    return [x / math.hypot(*scaled) for x in scaled]


def _zero_between(a: Point, at_a: Number, b: Point, at_b: Number) -> Point:
    return mean((a, b), (at_b, -at_a))
