"""Gates that fire on the rows where a move shows, for the solver to prove that they never do."""

from __future__ import annotations

from ..kernels.compiling import Record, helper, widened
from .state import AFTER, CHANGES, MITER, PIVOT_MITER, add_edge


@helper
def build_miter(state: Record) -> None:
    """Make MITER fire when a seen gate changes, and PIVOT_MITER when the pivot does."""
    for top in range(MITER, PIVOT_MITER + 1):
        state.size[top] = state.threshold[top] = 0
    for index in range(state.affected_count):
        for falls in range(2):
            change = _add_change(state, index, falls)
            if state.is_seen[index]:
                add_edge(state, widened(MITER), change, 1)
            if state.affected[index] == state.pivot:
                add_edge(state, widened(PIVOT_MITER), change, 1)


@helper
def _add_change(state: Record, index: int, falls: int) -> int:
    """A gate that fires when the move makes an affected gate rise, or fall.

    Where the weights stay, that takes a fan-in that pushes the same way. Saying so spares the
    solver from finding out that equal gates on equal inputs are equal.
    """
    node, after, gate = state.affected[index], AFTER + index, CHANGES + 2 * index + falls
    state.size[gate] = 0
    if node != state.pivot and node != state.altered:
        for edge in range(state.size[after]):
            fanin, opposes = state.fanins[after, edge] - AFTER, state.weights[after, edge] < 0
            if fanin >= 0:
                add_edge(state, gate, CHANGES + 2 * fanin + (falls ^ opposes), 1)
    state.threshold[gate] = state.size[gate]
    weight = max(state.size[gate], 1) * (1 - 2 * falls)
    add_edge(state, gate, after, weight)
    add_edge(state, gate, node, -weight)
    return gate
