"""What a plot shows, in exact numbers and without matplotlib."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from .geometry import Box, Edge, Point, Polygon


class Boundary(NamedTuple):
    """A gate's line or plane."""

    label: str
    colour: str
    edges: Sequence[Edge]
    past: bool = False  # where training had it earlier


class Crossing(NamedTuple):
    """Ones and zeros with a weighted mean in common, which no line can have on both sides."""

    ones: Sequence[Point]
    zeros: Sequence[Point]
    meeting: Point


@dataclass(frozen=True)
class Scene:
    """Labelled points and what divides them. One input is a plane whose second axis is unused."""

    title: str
    inputs: Sequence[str]
    output: str
    box: Box
    points: Sequence[Point]
    labels: Sequence[int | None]  # None is a don't-care
    on_corners: bool  # whether the points are rows of a truth table rather than free data
    boundaries: Sequence[Boundary] = ()
    firing: Sequence[Polygon] = ()
    crossing: Crossing | None = None
    mistake: Point | None = None  # the point that a training step learns from
