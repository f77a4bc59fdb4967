"""`draw_circuit`, and how circuits and gates show in a notebook."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from ...convert import FunctionLike, compile
from ...core import Circuit, Gate, InputError, LimitError, stats
from ...core.text import counted, name_list
from ..lettering import short_name, short_number
from .inking import card_svg, schematic_svg
from .layout import lay_out
from .parts import circuit_parts

MAX_DRAWN_PARTS = 2_000
MAX_DRAWN_WIRES = 10_000
_NOTEBOOK_PARTS = 100
_NOTEBOOK_WIRES = 200


class Svg(str):
    """SVG text that shows as a picture in a notebook."""

    __slots__ = ()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the picture to a file whose name ends in `.svg`."""
        from ...formats.files import path_text, write_atomically

        if Path(name := path_text(path)).suffix.lower() != ".svg":
            raise InputError(f"{name}: a schematic is SVG; end the name in .svg")
        write_atomically(path, self)

    def _repr_svg_(self) -> str:
        return str(self)


def draw_circuit(
    f: FunctionLike,
    values: Mapping[str, Any] | None = None,
    *,
    inputs: str | Iterable[str] | None = None,
    dialect: str = "standard",
) -> Svg:
    """Draw a circuit in layers, with weights on the wires and thresholds in the gates.

    Wires with a negative weight are red and dashed. A latch shows twice: its state among the
    inputs, and its next value among the outputs.

    Examples:
        >>> from threshold_logic import XOR
        >>> picture = draw_circuit(XOR, {"a": 1, "b": 0})
        >>> picture.startswith("<svg"), "y = 1" in picture
        (True, True)

    Args:
        f: A circuit, a gate, or any function, which is compiled first.
        values: A 0 or 1 for each input and latch. Every gate then shows its sum, and what
            carries a 1 is lit.
        inputs: The order of an expression's inputs, or names for a gate's.
        dialect: How expression text is read.

    Returns:
        The SVG as a `str` that shows itself in a notebook and has `.save(path)`.

    Raises:
        LimitError: Past 2,000 gates and ports, or 10,000 wires. `to_dot` has no limit.
    """
    circuit = compile(f, inputs=inputs, dialect=dialect)
    if not _fits(circuit, MAX_DRAWN_PARTS, MAX_DRAWN_WIRES):
        parts, wires = _size(circuit)
        raise LimitError(
            f"the circuit has {parts:,} gates and ports and {counted(wires, 'wire')}; a schematic "
            f"holds {MAX_DRAWN_PARTS:,} and {MAX_DRAWN_WIRES:,}. Draw a part of it, or write DOT "
            "(to_dot), which has no limit."
        )
    title = f"Threshold circuit: {_ports(circuit.inputs)} → {_ports(circuit.outputs)}"
    return Svg(schematic_svg(lay_out(circuit_parts(circuit, values)), title))


def notebook_svg(subject: Gate | Circuit) -> str:
    """The schematic of a gate or circuit, or a summary of one that is too large to take in."""
    circuit = compile(subject)
    if _fits(circuit, _NOTEBOOK_PARTS, _NOTEBOOK_WIRES):
        return str(draw_circuit(circuit))
    figures = stats(circuit)
    latches = f", {counted(figures.latches, 'latch')}" if figures.latches else ""
    drawable = _fits(circuit, MAX_DRAWN_PARTS, MAX_DRAWN_WIRES)
    return card_svg(
        f"{counted(figures.gates, 'gate')}, {counted(figures.wires, 'wire')}{latches}",
        [
            f"inputs: {_ports(circuit.inputs)}",
            f"outputs: {_ports(circuit.outputs)}",
            f"depth {figures.depth:,}, largest fan-in {figures.max_fan_in:,}, "
            f"largest weight {short_number(figures.max_weight)}",
            f"Too large to show here; {'draw_circuit draws' if drawable else 'to_dot writes'} it.",
        ],
    )


def _ports(names: Iterable[str]) -> str:
    return name_list((short_name(name, 16) for name in names), most=5)


def _size(circuit: Circuit) -> tuple[int, int]:
    structure = circuit.structure
    sinks = len(structure.outputs) + len(structure.states)
    return structure.first_gate + len(structure.gates) + sinks, sum(map(len, structure.fanins))


def _fits(circuit: Circuit, most_parts: int, most_wires: int) -> bool:
    parts, wires = _size(circuit)
    return parts <= most_parts and wires <= most_wires
