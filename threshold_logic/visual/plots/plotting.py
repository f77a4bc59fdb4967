"""`plot_boundary`, and writing a plot to a file."""

from __future__ import annotations

import io
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from ...core import Gate, InputTypeError
from ...core.extras import needs_extra

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


def plot_boundary(
    f: Any,
    labels: Iterable[Any] | None = None,
    *,
    ax: Axes | None = None,
    gate: Gate | None = None,
    midway: bool | None = None,
    update: int | None = None,
    output: str | None = None,
    inputs: str | Iterable[str] | None = None,
    dialect: str = "standard",
) -> Axes:
    """Plot the zeros and ones of something with 1, 2 or 3 inputs, and what divides them.

    - A `Gate` shows its line where it truly lies, and the side that fires.
    - A `Circuit` shows the line of each gate that reads an input, and where its output fires.
    - Any other function, labelled points or a `Separation` shows a line midway between the
      classes, or else the crossing segments that prove there is none.
    - A `Training` shows the line's moves.

    Three inputs make a cube with planes. This needs the `plot` extra (matplotlib).

    Examples:
        >>> plot_boundary("a ^ b").get_title()
        'No line separates 1 from 0'

    Args:
        f: What to plot, or the points if `labels` is given.
        labels: A 0 or 1 (or -1 or 1) for each point.
        ax: The axes to draw on; by default, those of a new pyplot figure. A cube is drawn on
            3D axes, or projected onto flat ones.
        gate: With points and labels, a gate to show among them, such as `from_classifier` gives.
        midway: Whether to move each line halfway between the nearest points on its two sides.
            By default, only the line that `separate` finds is moved.
        update: Of a training run, show only this update, counted from 1.
        output: Which output to plot, if there are several.
        inputs: The order of an expression's inputs, or names for unnamed ones.
        dialect: How expression text is read.

    Returns:
        The axes.
    """
    with needs_extra("plot", "plot_boundary"):
        from matplotlib.axes import Axes

        from .painting import paint
    from .subjects import scene_of  # imported late, so that a schematic does not wait for it

    if isinstance(labels, Axes) or not (ax is None or isinstance(ax, Axes)):
        raise InputTypeError("give one matplotlib Axes, by keyword: plot_boundary(f, ax=ax)")
    scene = scene_of(
        f,
        labels,
        gate=gate,
        midway=midway,
        update=update,
        output=output,
        inputs=inputs,
        dialect=dialect,
    )
    if ax is None:
        from matplotlib import pyplot

        height = (2.6 if len(scene.inputs) == 1 else 4.7) + 0.2 * min(len(scene.boundaries), 6)
        figure = pyplot.figure(figsize=(4.6, height), layout="compressed")
        ax = figure.add_subplot(projection="3d" if len(scene.inputs) == 3 else None)
    paint(scene, ax)
    return ax


def new_figure(size: tuple[float, float] = (4.2, 7)) -> Figure:
    """A figure for a file: it needs no display, and `figure_bytes` trims its spare height."""
    with needs_extra("plot", "a plot"):
        from matplotlib.figure import Figure
    return Figure(figsize=size, layout="compressed")


def figure_bytes(figure: Figure, file_format: str) -> bytes:
    """A figure as SVG, PNG or PDF. The same figure always gives the same bytes."""
    from matplotlib import rc_context

    undated = {"svg": {"Date": None, "Creator": None}, "pdf": {"CreationDate": None}}
    buffer = io.BytesIO()
    with rc_context({"svg.hashsalt": "threshold-logic", "svg.fonttype": "none"}):
        figure.savefig(
            buffer,
            format=file_format,
            dpi=150,
            bbox_inches="tight",
            pad_inches=0.15,
            metadata=undated.get(file_format),
        )
    return buffer.getvalue()
