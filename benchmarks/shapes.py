"""Freshly generated circuits in awkward shapes, each with about `size` gates or terms."""

import random
from fractions import Fraction

import threshold_logic as tl


def _grown(size, inputs, next_gate, outputs=1):
    chance, builder = random.Random(size), tl.CircuitBuilder()
    signals = [builder.input(f"x{i}") for i in range(inputs)]
    for _ in range(size):
        signals.append(builder.gate(*next_gate(chance, signals)))
    for index, signal in enumerate(signals[-outputs:]):
        builder.output(f"y{index}", signal)
    return builder.build()


def chain(size):
    """As deep as it is large."""

    def gate(chance, signals):
        return [(signals[-1], -1), (chance.choice(signals[:15]), 1)], chance.choice([-1, 0])

    return _grown(size, 16, gate)


def wide(size):
    """One gate."""

    def gate(chance, signals):
        weights = [chance.choice([-3, -2, -1, 1, 2, 3]) for _ in signals]
        return zip(signals, weights, strict=True), sum(weights) // 2

    return _grown(1, size, gate)


def shared(size):
    """Every gate reads the few before it, so the paths are past counting."""

    def gate(chance, signals):
        near = [signals[-1], chance.choice(signals[-8:-1]), chance.choice(signals[:16])]
        return zip(near, (1, -1, 1), strict=True), 0

    return _grown(size, 16, gate, outputs=4)


def ports(size):
    """As many inputs and outputs as gates."""

    def gate(chance, signals):
        return [(signals[i], 1) for i in chance.sample(range(size), 2)], chance.randrange(2)

    return _grown(size, size, gate, outputs=size)


def fractions(size):
    """No two gates alike."""

    def gate(chance, signals):
        near = [signals[-1], *chance.sample(signals[-16:-1], 1), chance.choice(signals[:16])]
        weights = [Fraction(chance.randint(50, 99), chance.randint(50, 60)) for _ in near]
        weights[1] = -weights[1]
        return zip(near, weights, strict=True), sum(weights) / 2

    return _grown(size, 16, gate, outputs=4)


SHAPES = {shape.__name__: shape for shape in (chain, wide, shared, ports, fractions)}


def as_text(circuit):
    """The circuit in the expression language, a line for each gate."""
    structure = circuit.structure
    names = [*circuit.inputs, *(f"_g{i}" for i in range(len(structure.gates)))]
    lines = [
        f"_g{index} = [{gate.inequality([names[node] for node in fanins])}]"
        for index, (gate, fanins) in enumerate(structure.wired_gates())
    ]
    outputs = zip(circuit.outputs, structure.output_nodes, strict=True)
    return "\n".join(lines + [f"{name} = {names[node]}" for name, node in outputs])
