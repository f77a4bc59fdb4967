"""Writing AIGER 1.9, ASCII and binary."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from threshold_logic.core import Circuit
from threshold_logic.lowering import lower

from .files import encoded_lines
from .names import CONTROL, Naming, has_placeholder_inputs

_NAMING = Naming(
    "AIGER",
    rf"[{CONTROL}]|\A | \Z",
    "a name has no control characters, and no space at either end",
)


def aiger_bytes(circuit: Circuit, *, binary: bool) -> Iterator[bytes]:
    """The circuit as an and-inverter graph."""
    _NAMING.check(circuit.inputs + circuit.outputs)
    network, _, sinks = lower(circuit, allow_xor=False)
    nodes = network.cone(sinks)
    sources, inputs, outputs = network.source_count, len(circuit.inputs), len(circuit.outputs)
    numbers = list(range(0, 2 * len(network), 2))
    for number, node in enumerate(nodes, sources + 1):
        numbers[node] = 2 * number

    def renumbered(literal: int) -> int:
        return numbers[literal >> 1] | literal & 1

    counts = sources + len(nodes), inputs, sources - inputs, outputs, len(nodes)
    lines = [" ".join(["aig" if binary else "aag", *map(str, counts)])]
    if not binary:
        lines += map(str, network.sources[:inputs])
    latches = network.sources[inputs:], sinks[outputs:], circuit.structure.initials
    for state, following, initial in zip(*latches, strict=True):
        reset = {0: "", 1: " 1", None: f" {state}"}[initial]
        lines.append(f"{'' if binary else f'{state} '}{renumbered(following)}{reset}")
    lines += (str(renumbered(literal)) for literal in sinks[:outputs])
    yield from encoded_lines(lines)
    gates = ((numbers[n], renumbered(network.right[n]), renumbered(network.left[n])) for n in nodes)
    if binary:
        yield _differences(gates)
    else:
        yield from encoded_lines(f"{gate} {high} {low}" for gate, high, low in gates)
    yield from encoded_lines(_symbols(circuit))


def _differences(gates: Iterable[tuple[int, int, int]]) -> bytes:
    data = bytearray()
    for gate, high, low in gates:
        for delta in (gate - high, high - low):
            while delta > 127:
                data.append(delta & 127 | 128)
                delta >>= 7
            data.append(delta)
    return bytes(data)


def _symbols(circuit: Circuit) -> Iterator[str]:
    structure = circuit.structure
    inputs = () if has_placeholder_inputs(structure.named, circuit.inputs) else circuit.inputs
    states = _NAMING.fitted(structure.states)
    for kind, names in (("i", inputs), ("l", states), ("o", circuit.outputs)):
        yield from (f"{kind}{index} {name}" for index, name in enumerate(names))
