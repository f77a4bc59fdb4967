"""Drawing in the cube."""

from __future__ import annotations

import math
import textwrap
from collections.abc import Sequence
from itertools import combinations, product
from typing import Any

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from .. import palette
from ..lettering import MINUS
from .canvas import Canvas, Vector
from .geometry import Edge, Point, box_edges, mean
from .scene import Scene

_View = tuple[int, int]  # elevation and azimuth, in degrees
_VIEWS = [(rise, turn) for rise in (18, 26) for turn in (-66, -24, -114, -156, -58, -32)]
_ARROW = 0.2
_NAME_WIDTHS = 10, 10, 8  # the characters that there is room for beside each axis


class Cube(Canvas):
    """On 3D axes the cube can be turned; on flat ones it is projected from the same view."""

    footer = 4

    def __init__(self, scene: Scene, ax: Axes) -> None:
        super().__init__(scene, ax)
        self._view = max(_VIEWS, key=self._clarity)
        corners = (c for line in scene.boundaries for edge in line.edges for c in edge.corners)
        spills = any(not 0 <= x <= 1 for corner in corners for x in self._in_unit_box(corner))
        reach = 1.25 if spills or not scene.on_corners else 1.0
        reach += 0.2 * (max(map(len, scene.inputs)) > 3)  # room for names beside the cube
        ax.set_facecolor(palette.PAPER)
        if ax.name == "3d":
            solid: Any = ax
            solid.set_axis_off()
            solid.computed_zorder = False
            solid.set_proj_type("ortho")
            solid.view_init(*self._view)
            solid.set_box_aspect((1, 1, 1), zoom=0.95 / reach)
            limits = [tuple(map(float, side)) for side in scene.box]
            solid.set(xlim=limits[0], ylim=limits[1], zlim=limits[2])
        else:
            ax.set(xlim=(-reach, reach), ylim=(-0.95 * reach, 0.85 * reach), aspect="equal")
            ax.set(xticks=[], yticks=[])
            ax.spines[:].set_visible(False)
        for side in box_edges(scene.box):
            self.line(side, color=palette.FAINT, lw=0.9, zorder=1)
        for axis in range(3):
            self._name_axis(axis, 0.32 if spills else 0)

    def place(self, point: Point | Vector) -> list[float]:
        if self.ax.name == "3d":
            return [float(x) for x in point]
        sides = zip(point, self.scene.box, strict=True)
        return _seen(
            [float((x - low) / (high - low)) - 0.5 for x, (low, high) in sides], self._view
        )

    def edge(self, edge: Edge, past: bool, **style: Any) -> None:
        outline = [*edge.corners, edge.corners[0]]
        self.line(outline, zorder=3, gid="past" if past else "boundary", **{**style, "lw": 1.3})
        if past:
            return
        corners = [self.place(corner) for corner in edge.corners]
        glass: dict[str, Any] = {"facecolor": style["color"], "alpha": 0.18, "zorder": 2}
        if self.ax.name == "3d":
            from mpl_toolkits.mplot3d.art3d import Poly3DCollection  # type: ignore[import-untyped]

            self.ax.add_collection(Poly3DCollection([corners], **glass), autolim=False)
        else:
            self.ax.fill(*zip(*corners, strict=True), **glass)

    def arrow(self, edges: Sequence[Edge], colour: str) -> None:
        (edge,) = edges
        steps = (0, 0), (_ARROW, 0), (_ARROW - 0.05, 0.025), (_ARROW - 0.05, -0.025)
        tail, tip, *barbs = (
            self._from_unit_box(self._along(edge, ahead, aside, self._view))
            for ahead, aside in steps
        )
        self.line([tail, tip], color=colour, lw=1.5, marker="o", markevery=[0], ms=3)
        self.line([barbs[0], tip, barbs[1]], color=colour, lw=1.5)

    def _clarity(self, view: _View) -> float:
        """How well a view shows the planes, and keeps the marks clear of the cube's corners."""
        edges = [edge for line in self.scene.boundaries if not line.past for edge in line.edges]
        marks = []
        for edge in edges:
            marks += [self._along(edge, length, 0, view) for length in (0, _ARROW)]
        if crossing := self.scene.crossing:
            pairs = [*combinations(crossing.ones, 2), *combinations(crossing.zeros, 2)]
            between = [mean(pair, (k, 12 - k)) for pair in pairs for k in range(3, 10)]
            marks += map(self._in_unit_box, [crossing.meeting, *between])
        corners = [_seen(corner, view) for corner in product((0, 1), repeat=3)]
        room = min((math.dist(_seen(m, view), c) for m in marks for c in corners), default=0)
        # Edge-on a plane vanishes, and face-on its two sides coincide.
        slants = (abs(_dot(self._normal(edge), _frame(view)[2])) for edge in edges)
        skew = max((max(0.1, abs(slant - 0.3)) for slant in slants), default=0)
        return 3 * min(room, 0.1) - skew

    def _along(self, edge: Edge, length: float, aside: float, view: _View) -> list[float]:
        """A point in the unit box, so far from a plane's middle toward its firing side."""
        middle = self._in_unit_box(mean(edge.corners, [1] * len(edge.corners)))
        normal = self._normal(edge)
        steps = zip(middle, normal, _cross(normal, _frame(view)[2]), strict=True)
        return [x + length * ahead + aside * across for x, ahead, across in steps]

    def _name_axis(self, axis: int, clearance: float) -> None:
        """Write an input's name and scale beside one of its edges on the cube's outline."""
        middles = [[*rest[:axis], 0.0, *rest[axis:]] for rest in product((-0.5, 0.5), repeat=2)]
        middle = min(middles, key=lambda point: _seen(point, self._view)[axis != 2])
        side = "right" if _seen(middle, self._view)[0] < 0 else "left"

        def write(text: str, along: float, out: float, **style: Any) -> None:
            spot = [
                along if a == axis else 0.5 + (out + clearance) * x for a, x in enumerate(middle)
            ]
            self.text(self._from_unit_box(spot), text, side, **style)

        low, high = map(float, self.scene.box[axis])
        if self.scene.on_corners:
            ticks = {"0": 0.25, "1": 0.75}  # beside the corners, which the points cover
        else:
            # An axis that points toward the eye is too short for many numbers.
            length = math.hypot(*_seen([a == axis for a in range(3)], self._view))
            values = MaxNLocator(4 if length > 0.7 else 2).tick_values(low, high)
            if axis != 2 and max(len(f"{value:.12g}") for value in values) > 3:
                values = MaxNLocator(2).tick_values(low, high)  # long numbers would touch
            ticks = {f"{value:.12g}": (value - low) / (high - low) for value in values}
        for text, along in ticks.items():
            if 0.05 < along < 0.95:
                write(text.replace("-", MINUS), along, 1.12, color=palette.MUTED, fontsize="small")
        out = 1.3 if self.scene.on_corners else 1.5
        out += 0.1 * (max([3, *map(len, ticks)]) - 3)  # clear of long numbers
        name = textwrap.fill(self.scene.inputs[axis], _NAME_WIDTHS[axis])
        write(name, 0.5, out, color=palette.INK)


def _frame(view: _View) -> tuple[Vector, Vector, Vector]:
    """Right, up, and toward the eye."""
    rise, turn = map(math.radians, view)
    right = -math.sin(turn), math.cos(turn), 0.0
    eye = math.cos(rise) * math.cos(turn), math.cos(rise) * math.sin(turn), math.sin(rise)
    return right, _cross(eye, right), eye


def _seen(point: Vector, view: _View) -> list[float]:
    return [_dot(point, axis) for axis in _frame(view)[:2]]


def _dot(a: Vector, b: Vector) -> float:
    return sum(x * y for x, y in zip(a, b, strict=True))


def _cross(a: Vector, b: Vector) -> Vector:
    return [a[i - 2] * b[i - 1] - a[i - 1] * b[i - 2] for i in range(3)]
