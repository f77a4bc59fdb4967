"""Two circuits in one network."""

from __future__ import annotations

from typing import NamedTuple

from threshold_logic.core import Circuit
from threshold_logic.lowering import LogicNetwork, lower_into

from .matching import Matching


class Miter(NamedTuple):
    """The question whether some row makes the two literals of some pair differ."""

    network: LogicNetwork
    pairs: list[tuple[int, int]]

    def target(self) -> int:
        """Add to the network a literal that is true on those rows."""
        return self.network.any_of(self.network.xor(a, b) for a, b in self.pairs)


def miter_of(first: Circuit, second: Circuit, matching: Matching) -> Miter:
    """Lower two circuits on shared sources; the outputs that coincide need no more proof."""
    network = LogicNetwork(len(matching.inputs))
    ours = lower_into(network, first, [network.sources[p] for p in matching.first]).sinks
    theirs = lower_into(network, second, [network.sources[p] for p in matching.second]).sinks
    pairs = zip(ours, (theirs[partner] for partner in matching.outputs), strict=True)
    return Miter(network, [(a, b) for a, b in pairs if a != b])
