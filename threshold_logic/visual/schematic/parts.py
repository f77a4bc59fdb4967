"""What a schematic shows of a circuit, before anything has a place."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from ...core import Circuit, Gate, trace
from ...core.exact import Number
from ...core.tracing import Step
from ..lettering import short_name, short_number

Kind = Literal["input", "state", "gate", "constant", "output", "next"]


class Part(NamedTuple):
    """A port, a gate or one side of a latch."""

    kind: Kind
    name: str
    text: str  # inside the shape
    caption: str  # above it
    value: int | None  # on the row that is shown, if one is
    fanins: tuple[int, ...] = ()
    weights: tuple[Number, ...] = ()  # only a gate has them

    @property
    def is_source(self) -> bool:
        return self.kind in ("input", "state")

    @property
    def is_sink(self) -> bool:
        return self.kind in ("output", "next")


def circuit_parts(
    circuit: Circuit, values: Mapping[str, Any] | None, longest_name: int = 24, digits: int = 9
) -> list[Part]:
    """The circuit's nodes under their own numbers, then its outputs and its latches' inputs."""
    structure, names = circuit.structure, circuit.node_names
    bits: list[int | None] = [None] * len(names)
    steps: list[Step | None] = [None] * len(structure.gates)
    if values is not None:
        row = trace(circuit.combinational(), values)
        steps = [*row.values()]
        bits = [*row.inputs.values(), *(step.output for step in row.values())]

    def titled(name: str, node: int) -> str:
        return short_name(name, longest_name) + ("" if values is None else f" = {bits[node]}")

    parts = [Part("input", n, titled(n, i), "", bits[i]) for i, n in enumerate(circuit.inputs)]
    for node, (state, _, initial) in enumerate(circuit.latches, len(parts)):
        start = "latch" if initial is None else f"starts at {initial}"
        parts.append(Part("state", state, titled(state, node), start, bits[node]))
    for (gate, fanins), step in zip(structure.wired_gates(), steps, strict=True):
        node = len(parts)
        name = names[node]
        caption = "" if circuit.drivers.get(name) == name else titled(name, node)
        kind: Kind = "gate" if fanins else "constant"
        text = _gate_text(gate, step, digits)
        parts.append(Part(kind, name, text, caption, bits[node], fanins, gate.weights))
    for name, node in zip(circuit.outputs, structure.output_nodes, strict=True):
        parts.append(Part("output", name, titled(name, node), "", bits[node], (node,)))
    for name, node in zip(structure.states, structure.next_nodes, strict=True):
        parts.append(Part("next", name, titled(name, node), "next", bits[node], (node,)))
    return parts


def _gate_text(gate: Gate, step: Step | None, digits: int) -> str:
    if not gate.weights:
        return str(gate())
    threshold = short_number(gate.threshold, digits)
    if step is None:
        return f"Σ > {threshold}"
    return f"{short_number(step.sum, digits)} {'>' if step.output else '≤'} {threshold}"
