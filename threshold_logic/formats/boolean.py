"""A circuit as named two-input AND and XOR nodes, for the BLIF and BENCH writers."""

from __future__ import annotations

from collections.abc import Iterator

from threshold_logic.core import Circuit
from threshold_logic.lowering import XOR_NODE, lower

from .names import Naming, check_ports, free_prefix, state_names


class BooleanNets:
    """The lowered circuit, with a legal net name for every node.

    Attributes:
        names: The net of each node of the lowered network; node 0 is the constant 0.
        latches: Each latch as (state net, next net, initial value).
        copies: The nets that only repeat a literal, as (net, literal): outputs and next values.
    """

    def __init__(self, circuit: Circuit, naming: Naming) -> None:
        check_ports(circuit, naming)
        self._network, _, self._sinks = lower(circuit)
        states = state_names(circuit, naming)
        sources = [*circuit.inputs, *states]
        self.prefix = free_prefix([*sources, *circuit.outputs])
        self.names = [f"{self.prefix}{node}" for node in range(len(self._network))]
        self.names[1 : len(sources) + 1] = sources
        nexts = [f"{self.prefix}{len(self.names) + index}" for index in range(len(states))]
        self.latches = list(zip(states, nexts, circuit.structure.initials, strict=True))
        self.copies: list[tuple[str, int]] = []
        # A node takes the name of the first net that wants it, and then needs no buffer.
        self._inverted: dict[int, int] = {}
        for net, literal in zip([*circuit.outputs, *nexts], self._sinks, strict=True):
            node = literal >> 1
            if node > len(sources) and node not in self._inverted:
                self.names[node], self._inverted[node] = net, literal & 1
            elif self.names[node] != net:
                self.copies.append((net, self._as_written(literal)))

    def nodes(self) -> Iterator[tuple[str, bool, int, int, int]]:
        """Each operation as (net, whether it is XOR, two literals, 1 if it is inverted)."""
        network, written = self._network, self._as_written
        for node in network.cone(self._sinks):
            is_xor = network.kinds[node] == XOR_NODE
            left, right = written(network.left[node]), written(network.right[node])
            yield self.names[node], is_xor, left, right, self._inverted.get(node, 0)

    def _as_written(self, literal: int) -> int:
        return literal ^ self._inverted.get(literal >> 1, 0)
