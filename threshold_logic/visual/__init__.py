"""Pictures: the schematic of a circuit, and the plane with a gate's line on it."""

from .dot import to_dot
from .plots.plotting import plot_boundary
from .schematic.drawing import Svg, draw_circuit, notebook_svg

__all__ = ["Svg", "draw_circuit", "notebook_svg", "plot_boundary", "to_dot"]
