"""The pieces that every scene is made of: points in a view, and gates' boundaries across it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import product

from ...core import Gate, InputError, LimitError
from ...core.exact import Number
from ...core.text import name_list
from .. import palette
from ..lettering import short_name, short_names, short_rule
from .geometry import Point, cut, rectangle, section
from .scene import Boundary, Scene

MAX_PLOT_INPUTS = 3
_FARTHEST_LINE = 10  # how many times its size a view may grow to take in a gate's line


def check_plottable(inputs: Sequence[str]) -> None:
    """Refuse what has no picture, before any work is done on it."""
    if not inputs:
        raise InputError("a plot needs an input for each axis; add one with inputs=")
    if len(inputs) > MAX_PLOT_INPUTS:
        raise LimitError(
            f"a plot has 1, 2 or 3 inputs, and this has {len(inputs):,} ({name_list(inputs)}). "
            "Plot fewer, use separate to decide it, or see its gates with draw_circuit."
        )


def bare_scene(
    inputs: Sequence[str], output: str, points: Sequence[Point], labels: Sequence[int]
) -> Scene:
    """Points in a view that holds them. Rows that a table leaves out are don't-cares."""
    marked: list[tuple[Point, int | None]] = list(dict.fromkeys(zip(points, labels, strict=True)))
    given = set(points)
    on_corners = len(given) == len(marked) and all(x in (0, 1) for point in given for x in point)
    if on_corners:
        marked += [(c, None) for c in product((0, 1), repeat=len(inputs)) if c not in given]
    spots = [padded(point) for point, _ in marked]
    margin: Number = 0 if len(inputs) == 3 else Fraction(1, 2 if on_corners else 10)
    return Scene(
        title="",
        inputs=short_names(inputs, 20),
        output=short_name(output, 12),
        box=[_range(axis, margin) for axis in zip(*spots, strict=True)],
        points=spots,
        labels=[label for _, label in marked],
        on_corners=on_corners,
    )


def reaching(scene: Scene, gate: Gate) -> Scene:
    """The scene with its view grown to show a line that misses it, unless that is far off."""
    middle = [Fraction(low + high, 2) for low, high in scene.box]
    halves = [Fraction(high - low, 2) for low, high in scene.box]
    flat = _flat(gate)
    reach = sum(abs(w * half) for w, half in zip(flat.weights, halves, strict=True))
    if not reach:
        return scene
    needed = (flat.threshold - flat.weighted_sum(middle)) / Fraction(reach)
    if len(scene.inputs) == 3 or not Fraction(9, 10) < abs(needed) <= _FARTHEST_LINE:
        return scene
    grown = []
    for (low, high), centre, half, w in zip(scene.box, middle, halves, flat.weights, strict=True):
        target = centre + half * needed * Fraction(13, 10) * ((w > 0) - (w < 0))
        grown.append((min(low, target), max(high, target)))
    return replace(scene, box=grown)


def with_gate(scene: Scene, gate: Gate, prefix: str = "") -> Scene:
    """The scene with one gate's boundary and its firing side."""
    firing = cut(rectangle(scene.box), _flat(gate))[1] if len(scene.inputs) < 3 else []
    line = boundary(scene, gate, palette.BLUE, prefix)
    return replace(scene, boundaries=[*scene.boundaries, line], firing=[firing] if firing else [])


def boundary(scene: Scene, gate: Gate, colour: str, prefix: str) -> Boundary:
    """The line or plane of a gate over the scene's inputs, labelled with its rule."""
    if len(scene.inputs) == 3:
        # A plane that only touches the cube, as OR's does, is shown just outside it.
        around = [_range(side, Fraction(1, 5)) for side in scene.box]
        edge = section(scene.box, gate) or section(around, gate)
    else:
        edge = cut(rectangle(scene.box), _flat(gate))[2]
    note = "" if edge else " (out of view)" if any(gate.weights) else " (no line)"
    return Boundary(prefix + short_rule(gate, scene.inputs) + note, colour, [edge] if edge else [])


def moved_midway(gate: Gate, points: Sequence[Point]) -> Gate:
    """The gate with its threshold halfway between the nearest sums on either side."""
    sums = [gate.weighted_sum(point) for point in points]
    below = [total for total in sums if total <= gate.threshold]
    above = [total for total in sums if total > gate.threshold]
    return Gate(gate.weights, Fraction(max(below) + min(above), 2)) if below and above else gate


def padded(point: Sequence[Number]) -> Point:
    """A point of one coordinate, put on the plane."""
    return (*point, 0) if len(point) == 1 else tuple(point)


def _flat(gate: Gate) -> Gate:
    return Gate(padded(gate.weights), gate.threshold)


def _range(values: Sequence[Number], margin: Number) -> tuple[Number, Number]:
    least, greatest = min(values), max(values)
    reach = (greatest - least) * margin if greatest > least else Fraction(max(1, least, -least), 2)
    low, high = least - reach, greatest + reach
    size = max(-low, high)
    if not 1e-100 < size < 1e100 or (high - low) * 10**12 < size:
        raise LimitError(
            "the points are too large, too small or too close together for floating point to "
            "draw; shift and scale them toward 1"
        )
    return low, high
