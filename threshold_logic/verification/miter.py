"""Two circuits in one network, with a literal that is true where a pair of outputs differs."""

from __future__ import annotations

from threshold_logic.core import Circuit
from threshold_logic.lowering import LogicNetwork, lower_into

from .deadline import Deadline
from .matching import Matching
from .search import find_row


def circuit_difference(
    first: Circuit, second: Circuit, matching: Matching, deadline: Deadline
) -> list[int] | None:
    """A row of the shared inputs on which two circuits differ."""
    network = LogicNetwork(len(matching.inputs))
    ours = lower_into(network, first, [network.sources[p] for p in matching.first]).sinks
    theirs = lower_into(network, second, [network.sources[p] for p in matching.second]).sinks
    targets = [network.xor(a, theirs[p]) for a, p in zip(ours, matching.outputs, strict=True)]
    return find_row(network, targets, deadline)
