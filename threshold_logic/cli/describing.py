"""The commands that show a circuit's gates and figures."""

from __future__ import annotations

import sys

from ..core.circuit import Circuit, listing
from ..core.figures import stats
from .common import (
    Dialect,
    DialectOption,
    InputsOption,
    JsonOption,
    Source,
    load_circuit,
    print_json,
)


def compile_command(
    source: Source,
    dialect: DialectOption = Dialect.standard,
    inputs: InputsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show each gate as its inequality, then the figures."""
    circuit = load_circuit(source, inputs=inputs, dialect=dialect)
    if as_json:
        print_json(description(circuit))
    else:
        sys.stdout.writelines(f"{line}\n" for line in listing(circuit))
        print(f"\n{stats(circuit)}")


def stats_command(
    source: Source,
    dialect: DialectOption = Dialect.standard,
    inputs: InputsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Count the gates, levels and wires."""
    figures = stats(load_circuit(source, inputs=inputs, dialect=dialect))
    if as_json:
        print_json(figures._asdict())
    else:
        print(figures)


def description(circuit: Circuit) -> dict[str, object]:
    """What `--json` prints for a circuit."""
    names, structure = circuit.node_names, circuit.structure
    gates = [
        {
            "name": names[node],
            "weights": dict(zip(map(names.__getitem__, fanins), gate.weights, strict=True)),
            "threshold": gate.threshold,
        }
        for node, (gate, fanins) in enumerate(structure.wired_gates(), structure.first_gate)
    ]
    return {
        "inputs": circuit.inputs,
        "outputs": circuit.drivers,
        "latches": [latch._asdict() for latch in circuit.latches],
        "gates": gates,
        "stats": stats(circuit)._asdict(),
    }
