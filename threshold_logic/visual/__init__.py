"""Pictures: the schematic of a circuit, and the plane with a gate's line on it."""

from .dot import to_dot
from .schematic.drawing import Svg, draw_circuit, notebook_svg

__all__ = ["Svg", "draw_circuit", "notebook_svg", "to_dot"]
