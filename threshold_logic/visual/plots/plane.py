"""Drawing on the plane."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties

from ...core import InputError
from .. import palette
from .canvas import PLAIN_TEXT, Canvas, Vector
from .geometry import Edge, Point, mean
from .scene import Scene


class Plane(Canvas):
    """A square view for two inputs, and a strip for one."""

    def __init__(self, scene: Scene, ax: Axes) -> None:
        super().__init__(scene, ax)
        if ax.name == "3d":
            raise InputError("one or two inputs need flat axes; leave out projection='3d'")
        self.footer = 6 + 2.6 * FontProperties(size=rcParams["axes.labelsize"]).get_size()
        (left, right), (bottom, top) = (map(float, side) for side in scene.box)
        ax.set(xlim=(left, right), ylim=(bottom, top), facecolor=palette.PAPER)
        ax.set_box_aspect(1 if len(scene.inputs) == 2 else 0.4)
        ax.set_xlabel(scene.inputs[0], **PLAIN_TEXT)
        if scene.on_corners:
            for axis, (low, high) in zip((ax.xaxis, ax.yaxis), scene.box, strict=True):
                axis.set_ticks(range(math.ceil(low), math.floor(high) + 1))
            ax.grid(color=palette.RULE, lw=0.6)
        if len(scene.inputs) == 2:
            ax.set_ylabel(scene.inputs[1], **PLAIN_TEXT)
            if len(scene.inputs[1]) < 4:
                ax.yaxis.label.set(rotation=0, ha="right", va="center")
        else:
            ax.set_yticks([])
            ax.axhline(0, color=palette.FAINT, lw=0.8, zorder=1)
        ax.set_axisbelow(True)
        ax.spines[:].set_color(palette.FAINT)

    def place(self, point: Point | Vector) -> list[float]:
        return [float(x) for x in point]

    def edge(self, edge: Edge, past: bool, **style: Any) -> None:
        # Behind the four large points of a table, but in front of a cloud that would hide it.
        depth = (3 if self.scene.on_corners else 7) - 0.5 * past
        self.line(edge.corners, zorder=depth, gid="past" if past else "boundary", **style)

    def arrow(self, edges: Sequence[Edge], colour: str) -> None:
        longest = max(edges, key=lambda edge: math.dist(*map(self._in_unit_box, edge.corners)))
        normal, points = self._normal(longest), self.scene.points[:200]
        taken = [*map(self._in_unit_box, points)]

        def ends(share: int) -> tuple[list[float], list[float]]:
            tail = self._in_unit_box(mean(longest.corners, (share, 10 - share)))
            return tail, [x + 0.09 * step for x, step in zip(tail, normal, strict=True)]

        def room(share: int) -> float:
            tail, head = ends(share)
            nearest = min(math.dist(end, point) for end in (tail, head) for point in taken)
            return min(0.14, nearest, *(3 * min(x, 1 - x) for x in head))

        tail, head = map(self._from_unit_box, ends(max((5, 4, 6, 3, 7, 2, 8), key=room)))
        style = {"arrowstyle": "-|>", "color": colour, "lw": 1.4, "shrinkA": 0, "shrinkB": 0}
        self.ax.annotate("", (head[0], head[1]), (tail[0], tail[1]), arrowprops=style, zorder=7)
