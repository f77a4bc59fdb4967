"""The geometry of a schematic.

Shapes and text stay inside their columns, where every wire is level and has a row of its own.
Wires bend only in the channels between columns. So no wire meets a gate or a label.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..lettering import short_number, text_width
from .grid import Grid, make_grid
from .heights import block_heights
from .ordering import order_blocks
from .parts import Part

TEXT_SIZE, WEIGHT_SIZE, CAPTION_SIZE = 14, 13, 11
GATE_RADIUS = 30
ARROW = 7
WEDGE = 7  # the clock mark of a latch
_PORT_HEIGHT = 28
_PIN_PITCH = 22
_MARGIN = 14

Point = tuple[float, float]


class Shape(NamedTuple):
    """A part's rounded box, by its centre."""

    part: Part
    x: float
    y: float
    width: float
    height: float


class Wire(NamedTuple):
    """One connection. Between corners at different heights it is an S-curve."""

    source: int
    reader: int
    corners: list[Point]
    negative: bool
    label: str
    label_end: float  # the x where the weight's text ends


class Layout(NamedTuple):
    """Everything that is drawn, in pixels."""

    width: float
    height: float
    shapes: list[Shape]
    wires: list[Wire]
    forks: list[tuple[int, Point]]  # where a signal splits, with the part that drives it


def lay_out(parts: Sequence[Part]) -> Layout:
    """Give every part a place and every wire a route."""
    return _Placement(parts).layout()


class _Placement:
    def __init__(self, parts: Sequence[Part]) -> None:
        self.parts, self.grid = parts, make_grid(parts)
        self.sizes = [_size(part) for part in parts]
        self.labels = [[short_number(weight) for weight in part.weights] for part in parts]
        order = order_blocks(self.grid)
        self.pins = _pins(self.grid, order)
        room = [
            (height / 2 + (20 if part.caption else 7), height / 2 + 7)
            for part, (_, height) in zip(parts, self.sizes, strict=True)
        ] + [(_PIN_PITCH / 2, _PIN_PITCH / 2)] * len(self.grid.lanes)
        heights = block_heights(self.grid, order, room, self.pins)
        top = min((y - above for y, (above, _) in zip(heights, room, strict=True)), default=0)
        self.ys = [y - top + _MARGIN for y in heights]
        bottom = max((y + below for y, (_, below) in zip(self.ys, room, strict=True)), default=0)
        self.height = bottom + _MARGIN
        self._place_columns()
        self.shapes = [self._shape(number) for number in range(len(parts))]

    def layout(self) -> Layout:
        wires = [wire for reader in range(len(self.parts)) for wire in self._wires_into(reader)]
        return Layout(self.rights[-1] + _MARGIN + 4, self.height, self.shapes, wires, self._forks())

    def _place_columns(self) -> None:
        """A column is a strip for weights, then a body for shapes; a channel follows it."""
        strips, self.bodies = [0.0] * len(self.grid.channels), [0.0] * len(self.grid.channels)
        for number, part in enumerate(self.parts):
            column = self.grid.spans[number].start
            caption = text_width(part.caption, CAPTION_SIZE)
            self.bodies[column] = max(self.bodies[column], self.sizes[number][0], caption)
            for label in self.labels[number]:
                strips[column] = max(strips[column], text_width(label, WEIGHT_SIZE) + ARROW + 5)
        self.lefts: list[float] = []
        self.rights: list[float] = []
        x = _MARGIN + 4.0
        for strip, body, links in zip(strips, self.bodies, self.grid.channels, strict=True):
            self.lefts.append(x)
            x += max(strip, ARROW if self.rights else 0) + body + (8 if links else 0)
            self.rights.append(x)
            rise = max((abs(self.ys[a] - self._pin_y(a, b)) for a, b in links), default=0)
            x += min(16 + 6 * math.sqrt(rise) + len(links) / 2, 400) if rise > 0.1 else 16

    def _pin_y(self, feeder: int, block: int) -> float:
        return self.ys[block] + self.pins.get((feeder, block), 0)

    def _shape(self, number: int) -> Shape:
        part, (width, height) = self.parts[number], self.sizes[number]
        column = self.grid.spans[number].start
        body = self.bodies[column]
        if part.is_source or part.is_sink:
            width = body
        x = self.rights[column] - (8 if self.grid.channels[column] else 0) - body / 2
        return Shape(part, x, self.ys[number], width, height)

    def _wires_into(self, reader: int) -> Iterator[Wire]:
        shape, column = self.shapes[reader], self.grid.spans[reader].start
        edge = shape.x - shape.width / 2
        for position, source in enumerate(shape.part.fanins):
            start, feeder = self.shapes[source], self.grid.feeder(source, reader)
            first = self.grid.spans[source].start
            corners = [(start.x + start.width / 2, start.y), (self.rights[first], start.y)]
            if feeder != source:
                level = self.ys[feeder]
                corners += [(self.lefts[first + 1], level), (self.rights[column - 1], level)]
            y = self._pin_y(feeder, reader)
            corners += [(self.lefts[column], y), (edge + _inset(shape, y), y)]
            weighted = bool(shape.part.weights)
            negative = weighted and shape.part.weights[position] < 0
            label = self.labels[reader][position] if weighted else ""
            yield Wire(source, reader, corners, negative, label, edge - ARROW - 2)

    def _forks(self) -> list[tuple[int, Point]]:
        drivers = {lane: source for source, lane in self.grid.lanes.items()}
        return [
            (drivers.get(block, block), (right, self.ys[block]))
            for right, links in zip(self.rights, self.grid.channels, strict=True)
            for block, count in Counter(left for left, _ in links).items()
            if count > 1
        ]


def _size(part: Part) -> tuple[float, float]:
    width = text_width(part.text, TEXT_SIZE)
    if part.kind == "gate":
        height = _PIN_PITCH * (len(part.fanins) - 1) + 34
        return max(2 * GATE_RADIUS, width + 8), max(2 * GATE_RADIUS, height)
    marks = 2 * WEDGE if part.kind in ("state", "next") else 0
    return max(_PORT_HEIGHT + 4, width + 14 + marks), _PORT_HEIGHT


def _pins(grid: Grid, order: Sequence[int]) -> dict[tuple[int, int], float]:
    """Wires enter a gate in the order they arrive in, so they never cross at its door."""
    ranks = {block: rank for rank, block in enumerate(order)}
    feeders: dict[int, list[int]] = {}
    for links in grid.channels:
        for left, right in links:
            if left != right:
                feeders.setdefault(right, []).append(left)
    return {
        (feeder, block): _PIN_PITCH * (place - (len(group) - 1) / 2)
        for block, group in feeders.items()
        for place, feeder in enumerate(sorted(group, key=ranks.__getitem__))
    }


def _inset(shape: Shape, y: float) -> float:
    """How far a gate's rounded corner has drawn back from its left edge at this height."""
    into_corner = abs(y - shape.y) - (shape.height / 2 - GATE_RADIUS)
    if shape.part.kind != "gate" or into_corner <= 0:
        return 0
    return GATE_RADIUS - math.sqrt(GATE_RADIUS**2 - into_corner**2)
