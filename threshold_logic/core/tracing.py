"""One row through a circuit, with every gate's working shown."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import compress, islice
from typing import Any, NamedTuple

from .circuit import Circuit, node_values
from .exact import Number, number_text, whole_if_possible
from .text import clipped, columns, printable

_MOST_LINES = 40


class Step(NamedTuple):
    """What one gate did: its weighted sum, its threshold and its output."""

    sum: Number
    threshold: Number
    output: int


class Trace(Mapping[str, Step]):
    """Each gate's `Step` by name, in topological order.

    Attributes:
        inputs: The row, by input name.
        outputs: The result, by output name.
    """

    def __init__(
        self, inputs: dict[str, int], steps: dict[str, Step], outputs: dict[str, int]
    ) -> None:
        self.inputs, self._steps, self.outputs = inputs, steps, outputs

    def __getitem__(self, name: str) -> Step:
        return self._steps[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._steps)

    def __len__(self) -> int:
        return len(self._steps)

    def __repr__(self) -> str:
        rows = [["gate", "sum", "threshold", "output"]]
        for name, step in islice(self.items(), _MOST_LINES):
            rows.append([clipped(cell) for cell in (printable(name), *map(number_text, step))])
        lines = columns(rows)
        if len(self) > _MOST_LINES:
            lines.append(f"... and {len(self) - _MOST_LINES:,} more gates")
        return "\n".join(lines)


def trace(circuit: Circuit, values: Mapping[str, Any]) -> Trace:
    """Evaluate one row and keep each gate's sum, threshold and output."""
    nodes = node_values(circuit, values, "trace")
    names, structure = circuit.node_names, circuit.structure
    steps = {}
    for node, (gate, fanins) in enumerate(structure.wired_gates(), structure.first_gate):
        total = sum(compress(gate.weights, map(nodes.__getitem__, fanins)))
        steps[names[node]] = Step(whole_if_possible(total), gate.threshold, nodes[node])
    outputs = zip(circuit.outputs, structure.output_nodes, strict=True)
    return Trace(
        dict(zip(circuit.inputs, nodes, strict=False)),
        steps,
        {name: nodes[node] for name, node in outputs},
    )
