"""The size and depth of a circuit."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

from .circuit import Circuit
from .exact import number_text
from .gate import Gate
from .text import clipped, columns

_KINDS_REMEMBERED = 1024  # most circuits repeat a few kinds of gate


class Stats(NamedTuple):
    """The figures of a circuit.

    Attributes:
        inputs: Input ports.
        outputs: Output ports.
        latches: Flip-flops.
        gates: Gates that have an input, so all but the constants.
        depth: The most such gates on one path.
        logic_gates: Gates with two inputs or more, as the literature counts.
        logic_depth: The most such gates on one path.
        wires: Weighted connections.
        max_fan_in: The most inputs of one gate.
        max_weight: The largest |weight| or |threshold|, with each gate scaled to integers.
    """

    inputs: int
    outputs: int
    latches: int
    gates: int
    depth: int
    logic_gates: int
    logic_depth: int
    wires: int
    max_fan_in: int
    max_weight: int

    def __repr__(self) -> str:
        fields = (f"{name}={clipped(number_text(value))}" for name, value in self._asdict().items())
        return f"Stats({', '.join(fields)})"

    def __str__(self) -> str:
        rows = [
            (name.replace("_", " ").replace("fan in", "fan-in"), clipped(number_text(value)))
            for name, value in self._asdict().items()
            if value or name != "latches"
        ]
        return "\n".join(columns(rows))


def stats(circuit: Circuit) -> Stats:
    """Count a circuit's gates, wires and levels."""
    structure = circuit.structure
    widths = [len(fanins) for fanins in structure.fanins]
    return Stats(
        inputs=len(structure.inputs),
        outputs=len(structure.outputs),
        latches=len(structure.states),
        gates=len(widths) - widths.count(0),
        depth=max(node_levels(circuit, least_fan_in=1), default=0),
        logic_gates=len(widths) - widths.count(0) - widths.count(1),
        logic_depth=max(node_levels(circuit, least_fan_in=2), default=0),
        wires=sum(widths),
        max_fan_in=max(widths, default=0),
        max_weight=max(
            map(lru_cache(_KINDS_REMEMBERED)(largest_weight), structure.gates), default=0
        ),
    )


def node_levels(circuit: Circuit, least_fan_in: int = 1) -> list[int]:
    """For each node, the most gates of at least that fan-in on a path that ends there."""
    levels = [0] * circuit.structure.first_gate
    for fanins in circuit.structure.fanins:
        deepest = 0
        for fanin in fanins:
            if levels[fanin] > deepest:
                deepest = levels[fanin]
        levels.append(deepest + (len(fanins) >= least_fan_in))
    return levels


def largest_weight(gate: Gate) -> int:
    """The largest |weight| or |threshold| of the gate in integers."""
    weights, threshold = gate.integer_form()
    return max(map(abs, (*weights, threshold)))
