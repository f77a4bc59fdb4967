"""Two circuits in one network."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, partial
from typing import NamedTuple, TypeAlias

from threshold_logic.core import Circuit, Gate
from threshold_logic.lowering import LogicNetwork, Lowered, lower_gate, lower_into

from .sums import SharedSum

Lowering: TypeAlias = Callable[[Gate, Sequence[int]], int]


class Miter(NamedTuple):
    """The question whether some row makes the two literals of some pair differ."""

    network: LogicNetwork
    pairs: list[tuple[int, int]]
    second: int = 0  # the first node that only the second circuit has
    zeros: Sequence[int] = ()  # literals that are known to be 0 on every row

    def target(self) -> int:
        """Add to the network a literal that is true on those rows."""
        return self.network.any_of(self.network.xor(a, b) for a, b in self.pairs)


class OtherForms(NamedTuple):
    """The same question with the gates lowered in other ways. Each is made when it is needed."""

    unfolded: Iterable[Miter | None]
    by_gates: Callable[[], tuple[Miter, set[int]]] | None  # with the nodes of the gates' outputs
    in_adders: Callable[[], Miter | None]


class StandIn(NamedTuple):
    """Another way to compute one of a circuit's gates."""

    gate: Gate
    operands: list[tuple[int, int]]  # each one's node, and whether it is inverted
    inverted: int


class Side(NamedTuple):
    """One of the two circuits, and how it is wired in."""

    circuit: Circuit
    inputs: Sequence[int]  # for each input, its source's position
    outputs: Sequence[int]  # for each pair, its output's position
    stand_ins: Mapping[int, StandIn]
    sums: Mapping[int, SharedSum]  # for the gates that are lowered through one


def join(
    network: LogicNetwork, first: Side, second: Side, lowering: Lowering | None = None
) -> tuple[Miter, Lowered, Lowered]:
    """Lower two circuits on a network's sources. Outputs that coincide need no more proof.

    A `lowering` adds each gate to the network in a way of its own.
    """
    ours = _lower(network, first, lowering)
    boundary = len(network)
    theirs = _lower(network, second, lowering)
    outputs = zip(first.outputs, second.outputs, strict=True)
    pairs = ((ours.sinks[a], theirs.sinks[b]) for a, b in outputs)
    return Miter(network, [(a, b) for a, b in pairs if a != b], boundary), ours, theirs


def _lower(network: LogicNetwork, side: Side, lowering: Lowering | None) -> Lowered:
    literals, structure = [network.sources[p] for p in side.inputs], side.circuit.structure
    if not (side.stand_ins or side.sums or lowering):
        return lower_into(network, side.circuit, literals)
    lowering = lowering or partial(lower_gate, network)
    digits = cache(lambda shared: shared.digits(network, literals))
    for node, (gate, fanins) in enumerate(structure.wired_gates(), structure.first_gate):
        if form := side.stand_ins.get(node):
            operands = [literals[operand] ^ inverted for operand, inverted in form.operands]
            literals.append(lowering(form.gate, operands) ^ form.inverted)
        elif shared := side.sums.get(node):
            literals.append(shared.lower_reader(network, gate, fanins, literals, digits(shared)))
        else:
            literals.append(lowering(gate, [literals[fanin] for fanin in fanins]))
    return Lowered(network, literals, [literals[node] for node in structure.output_nodes])
