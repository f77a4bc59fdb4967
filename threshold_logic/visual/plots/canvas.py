"""Axes that take exact points. Importing this module imports matplotlib."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from .. import palette
from .geometry import Edge, Point, Polygon, direction
from .scene import Scene

# Names are text: matplotlib must not read a dollar sign as the start of a formula.
PLAIN_TEXT: dict[str, Any] = {"parse_math": False, "usetex": False}

Vector = Sequence[float]


class Canvas(ABC):
    """What the plane and the cube have in common."""

    footer: float  # the room, in points, that ticks and labels take below the axes

    def __init__(self, scene: Scene, ax: Axes) -> None:
        self.scene, self.ax = scene, ax

    @abstractmethod
    def place(self, point: Point | Vector) -> list[float]:
        """A point in the axes' own coordinates."""

    @abstractmethod
    def edge(self, edge: Edge, past: bool, **style: Any) -> None:
        """Draw a piece of a boundary."""

    @abstractmethod
    def arrow(self, edges: Sequence[Edge], colour: str) -> None:
        """Point from a boundary to the side where its gate fires."""

    def line(self, points: Sequence[Point | Vector], **style: Any) -> None:
        self.ax.plot(*zip(*map(self.place, points), strict=True), **style)

    def text(self, point: Point | Vector, text: str, ha: str = "center", **style: Any) -> None:
        ax: Any = self.ax  # 3D axes take a third coordinate
        ax.text(*self.place(point), text, ha=ha, va="center_baseline", **PLAIN_TEXT, **style)

    def shade(self, polygons: Sequence[Polygon]) -> None:
        """Fill regions as one shape, so that no seam shows between them."""
        outlines = (Path([*map(self.place, [*p, p[0]])], closed=True) for p in polygons)
        shape = Path.make_compound_path(*outlines)
        self.ax.add_patch(PathPatch(shape, fc=palette.PALE_BLUE, lw=0, zorder=0, gid="firing"))

    def _in_unit_box(self, point: Point) -> list[float]:
        sides = zip(point, self.scene.box, strict=True)
        return [float((x - low) / (high - low)) for x, (low, high) in sides]

    def _from_unit_box(self, point: Vector) -> list[float]:
        sides = zip(point, self.scene.box, strict=True)
        return [float(low) + x * float(high - low) for x, (low, high) in sides]

    def _normal(self, edge: Edge) -> list[float]:
        """The way to the firing side in the unit box, where right angles look right."""
        sides = zip(edge.weights, self.scene.box, strict=True)
        return direction(tuple(weight * (high - low) for weight, (low, high) in sides))
