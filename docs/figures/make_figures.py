"""Write every figure of the manual: `python docs/figures/make_figures.py [FOLDER]`."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import threshold_logic as tl
from threshold_logic.visual.plots.plotting import figure_bytes, new_figure

Panel = Callable[..., None]


def panel(subject: Any, title: str | None = None, **options: Any) -> Panel:
    return partial(_draw_panel, subject, title, options)


def _draw_panel(subject: Any, title: str | None, options: dict[str, Any], ax: Any) -> None:
    tl.plot_boundary(subject, ax=ax, **options)
    if title:
        ax.set_title(title)


def plots(*panels: Panel, width: float = 3.0) -> bytes:
    """Plots side by side, each so many inches wide."""
    figure = new_figure((width * len(panels), 7))
    (row,) = figure.subplots(1, len(panels), squeeze=False, gridspec_kw={"wspace": 0.08})
    for draw, ax in zip(panels, row, strict=True):
        draw(ax)
    return figure_bytes(figure, "svg")


def schematic(subject: Any, values: dict[str, int] | None = None, **options: Any) -> bytes:
    return tl.draw_circuit(subject, values, **options).encode()


def figures() -> Iterator[tuple[str, bytes]]:
    """Each figure's name and content."""
    walk, weather = tl.Gate((2, 1, -3), 1), "sunny weekend busy"
    yield "perceptron", schematic(walk, {"sunny": 1, "weekend": 1, "busy": 0}, inputs=weather)
    yield "and-gate", plots(panel(tl.AND, "AND"), width=3.6)
    yield (
        "and-or-not",
        plots(panel("a & b", "AND"), panel("a | b", "OR"), panel("~a", "NOT", inputs="a b")),
    )
    training = tl.train("a & b")
    last = len(training.history)
    yield "training", plots(*(panel(training, update=n) for n in (last - 2, last - 1, last)))
    yield "training-run", plots(panel(training), width=3.6)
    yield "xor-witness", plots(panel("a ^ b"), width=3.6)
    yield "xor-circuit", schematic(tl.XOR)
    yield "xor-values", schematic(tl.XOR, {"a": 1, "b": 1})
    yield "xor-network", plots(panel(tl.XOR, midway=True), width=3.6)
    yield (
        "xor-plane",
        plots(
            panel("a ^ b", "XOR: one line fails"),
            panel(tl.XOR, "Two lines, drawn midway", midway=True),
            width=2.7,
        ),
    )
    yield "majority", plots(panel("maj(a, b, c)"), width=3.8)
    yield "full-adder", schematic("sum = a ^ b ^ cin; carry = maj(a, b, cin)")


def main(folder: Path) -> None:
    from matplotlib import style

    with style.context("default"):  # whatever the local matplotlibrc says
        for name, content in figures():
            (folder / f"{name}.svg").write_bytes(content)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent)
