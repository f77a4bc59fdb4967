"""A scene on matplotlib axes. Importing this module imports matplotlib."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from itertools import combinations
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.transforms import ScaledTranslation

from .. import palette
from .canvas import PLAIN_TEXT, Canvas
from .cube import Cube
from .plane import Plane
from .scene import Boundary, Crossing, Scene

_CROWD = 300  # points, past which they are drawn small
_LEGEND_WIDTH = 50
_DISCS = {
    1: (palette.INK, palette.PAPER, "1"),
    0: (palette.PAPER, palette.INK, "0"),
    None: (palette.PORT, palette.MUTED, "–"),
}

_RING = {"marker": "o", "mfc": "none", "mec": palette.LIT, "mew": 3, "ls": ""}

Legend = list[tuple[Artist, str]]


def paint(scene: Scene, ax: Axes) -> None:
    """Draw a scene, with its legend below the axes, where it can cover nothing."""
    canvas = Cube(scene, ax) if len(scene.inputs) == 3 else Plane(scene, ax)
    legend = _points(canvas, scene)
    if len(scene.boundaries) <= len(palette.LINES):
        legend += [_boundary(canvas, boundary) for boundary in scene.boundaries]
    else:
        legend.append(_mesh(canvas, scene.boundaries))
    if scene.firing:
        canvas.shade(scene.firing)
        legend.append((Patch(color=palette.PALE_BLUE), f"{scene.output} = 1"))
    if scene.crossing:
        legend += _crossing(canvas, scene.crossing)
    if scene.mistake:
        ring = {"marker": "o", "mfc": "none", "mec": palette.RED, "mew": 2, "ls": ""}
        canvas.line([scene.mistake], ms=25 if scene.on_corners else 15, gid="mistake", **ring)
        legend.append((_sample(ms=10, **ring), "the point it got wrong"))
    ax.set_title(scene.title, **PLAIN_TEXT)
    _legend(canvas, legend)


def _points(canvas: Canvas, scene: Scene) -> Legend:
    legend: Legend = []
    for label, (fill, ink, digit) in _DISCS.items():
        points = [p for p, value in zip(scene.points, scene.labels, strict=True) if value == label]
        if not points:
            continue
        outline = palette.FAINT if label is None else palette.INK
        style = {"marker": "o", "mfc": fill, "mec": outline, "mew": 1.2, "ls": ""}
        # A point with both labels shows as a dot inside a ring.
        size = 17 if scene.on_corners else 4.5 if label else 7
        gid = f"points-{'open' if label is None else label}"
        scale = 0.5 if len(scene.points) > _CROWD else 1
        canvas.line(points, ms=size * scale, zorder=6 if label == 1 else 5, gid=gid, **style)
        if scene.on_corners:
            for point in points:
                canvas.text(point, digit, color=ink, fontsize=10, fontweight="bold", zorder=7)
        if label is None or not scene.on_corners:
            legend.append(
                (
                    _sample(ms=min(size, 8), **style),
                    "don't care" if label is None else f"label {label}",
                )
            )
    return legend


def _boundary(canvas: Canvas, boundary: Boundary) -> tuple[Artist, str]:
    style = {"color": boundary.colour, "lw": 1.2 if boundary.past else 2}
    style["ls"] = "--" if boundary.past else "-"
    for edge in boundary.edges:
        canvas.edge(edge, boundary.past, **style)
    if boundary.edges and not boundary.past:
        canvas.arrow(boundary.edges, boundary.colour)
    return _sample(**style), boundary.label


def _mesh(canvas: Canvas, boundaries: Sequence[Boundary]) -> tuple[Artist, str]:
    """More boundaries than there are colours to tell them apart, all thin and alike."""
    style = {"color": palette.MUTED, "lw": 0.6}
    for boundary in boundaries:
        for edge in boundary.edges:
            canvas.line([*edge.corners, edge.corners[0]], gid="boundary", **style)
    return _sample(**style), f"the boundaries of {len(boundaries):,} gates"


def _crossing(canvas: Canvas, crossing: Crossing) -> Legend:
    legend: Legend = []
    sides = (crossing.ones, palette.BLUE, "-", "1"), (crossing.zeros, palette.RED, "--", "0")
    for points, colour, dashes, digit in sides:
        style = {"color": colour, "ls": dashes, "lw": 2}
        for pair in combinations(points, 2):
            canvas.line(pair, gid="witness", zorder=3, **style)
        if len(points) > 1:
            legend.append((_sample(**style), f"between {digit}s: must be {digit}"))
    # Large and behind the points, since it may fall on one of them.
    halo = {"marker": "o", "mfc": palette.LIT, "mec": palette.MUTED, "ls": ""}
    canvas.line([crossing.meeting], gid="meeting", zorder=2, ms=15, **halo)
    if not canvas.scene.on_corners:  # a cloud of points can hide all of that
        canvas.line([crossing.meeting], gid="ring", zorder=8, ms=15, **_RING)
    return [*legend, (_sample(ms=10, **halo), "would have to be both")]


def _sample(**style: Any) -> Line2D:
    return Line2D([], [], **style)


def _legend(canvas: Canvas, entries: Sequence[tuple[Artist, str]]) -> None:
    if not entries:
        return
    ax = canvas.ax
    drop = ScaledTranslation(0, -canvas.footer / 72, ax.figure.dpi_scale_trans)
    # The texts are set afterwards: matplotlib drops a label that starts with an underscore.
    legend = ax.legend(
        [handle for handle, _ in entries],
        ["entry"] * len(entries),
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        bbox_transform=ax.transAxes + drop,
        frameon=False,
        labelspacing=0.35,
    )
    for text, (_, label) in zip(legend.get_texts(), entries, strict=True):
        text.set(text=textwrap.fill(label, _LEGEND_WIDTH), **PLAIN_TEXT)
