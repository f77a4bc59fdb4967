"""Covering a network with the kernel's instructions, as FPGA tools do with look-up tables.

An instruction's time goes into loading its operands and storing its result, so the cover with
the fewest loads and stores is sought: first by area flow, then by exact local area.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from threshold_logic.core.jit import jit, jit_inner
from threshold_logic.lowering import COUNT_NODE

from .candidates import NO_PARTNER, NODES_AT_ONCE, Candidates, cell_cost, find_candidates, leaf_flow
from .cuts import SIZE
from .graph import Graph, use_operands

_FLOW_PASSES = 2
_SECOND_RESULT_COST = 1.0  # an adder's other result is one more store
_REACH = 24  # how many instructions the exact pass weighs at once; keeps long chains linear


class Cover(NamedTuple):
    """The cut that computes each node that is needed."""

    candidates: Candidates
    chosen: Any  # per node, one of its candidate cuts
    uses: Any  # per node; 0 where it is not needed
    cost: float


def find_cover(graph: Graph) -> Cover:
    """Choose the instructions for a network."""
    chosen, uses, held, seen, queue = np.zeros((5, len(graph.kinds)), np.int32)
    _count_fanouts(graph, uses)
    found = find_candidates(graph, uses)
    sharing, flows = np.maximum(uses, 1.0), np.zeros(len(uses))
    for _ in range(_FLOW_PASSES):
        _choose_by_flow(found, sharing, flows, chosen, uses)
        _count_uses(graph, found, chosen, uses)
        sharing = (sharing + 2 * np.maximum(uses, 1)) / 3
    held[:] = (uses > 0) | (found.counts == 0)
    for start in range(0, len(chosen), NODES_AT_ONCE):
        _choose_exactly(found, chosen, uses, held, seen, queue, start)
    return Cover(found, chosen, uses, _count_uses(graph, found, chosen, uses))


@jit
def _count_fanouts(graph: Graph, uses: Any) -> None:
    for sink in graph.sinks:
        uses[sink >> 1] += 1
    for node in range(len(uses) - 1, graph.sources, -1):
        if uses[node]:
            use_operands(graph, node, uses)


@jit
def _choose_by_flow(found: Candidates, sharing: Any, flows: Any, chosen: Any, uses: Any) -> None:
    for node in range(len(chosen)):
        best = np.inf
        for cut in range(node * found.stride, node * found.stride + found.counts[node]):
            size, partner = found.cuts[cut, SIZE], found.partners[cut]
            cost = cell_cost(size)
            if size == 3 and partner != NO_PARTNER and uses[partner // found.stride]:
                cost = (cost + _SECOND_RESULT_COST) / 2
            cost += leaf_flow(found.cuts, cut, flows)
            if cost < best:
                best, chosen[node], flows[node] = cost, cut, cost / sharing[node]


@jit_inner
def _added_cost(found: Candidates, cut: int, chosen: Any, present: Any) -> float:
    """What a cut adds to a cover that has the nodes marked in `present`."""
    partner = found.partners[cut]
    other = partner // found.stride
    if partner != NO_PARTNER and present[other] and chosen[other] == partner:
        return _SECOND_RESULT_COST
    return cell_cost(found.cuts[cut, SIZE])


@jit
def _count_uses(graph: Graph, found: Candidates, chosen: Any, uses: Any) -> float:
    """Count each node's readers in the cover, and return about what the cover costs."""
    for node in range(len(uses)):
        uses[node] = 0
    for sink in graph.sinks:
        uses[sink >> 1] += 1
    cost = 0.0
    for node in range(len(uses) - 1, graph.sources, -1):
        if uses[node] and graph.kinds[node] == COUNT_NODE:
            use_operands(graph, node, uses)
        elif uses[node]:
            cost += _added_cost(found, chosen[node], chosen, uses)
            for i in range(found.cuts[chosen[node], SIZE]):
                uses[found.cuts[chosen[node], i]] += 1
    return cost


@jit
def _choose_exactly(
    found: Candidates, chosen: Any, uses: Any, held: Any, seen: Any, queue: Any, start: int
) -> None:
    """Give some nodes the cut that adds least, with the rest of the cover as it stands.

    A node is `held` while its cut is counted in its leaves' uses.
    """
    for node in range(start, min(start + NODES_AT_ONCE, len(chosen))):
        if found.counts[node] < 2:
            continue
        was_held = held[node]
        if was_held:
            _release(found, node, chosen, uses, held, queue)
        best = np.inf
        for cut in range(node * found.stride, node * found.stride + found.counts[node]):
            cost = _cone_cost(found, cut, best, chosen, held, seen, queue)
            if cost < best:
                best, chosen[node] = cost, cut
        if was_held:
            _hold(found, node, chosen, uses, held, queue)


@jit_inner
def _release(found: Candidates, node: int, chosen: Any, uses: Any, held: Any, queue: Any) -> None:
    queue[0], head, tail = node, 0, 1
    while head < min(tail, _REACH):
        held[queue[head]], cut = 0, chosen[queue[head]]
        head += 1
        for i in range(found.cuts[cut, SIZE]):
            leaf = found.cuts[cut, i]
            uses[leaf] -= 1
            if uses[leaf] == 0 and found.counts[leaf]:
                queue[tail] = leaf
                tail += 1


@jit_inner
def _hold(found: Candidates, node: int, chosen: Any, uses: Any, held: Any, queue: Any) -> None:
    queue[0], held[node], head, tail = node, 1, 0, 1
    while head < tail:
        cut = chosen[queue[head]]
        head += 1
        for i in range(found.cuts[cut, SIZE]):
            leaf = found.cuts[cut, i]
            uses[leaf] += 1
            if not held[leaf]:
                queue[tail], held[leaf] = leaf, 1
                tail += 1


@jit_inner
def _cone_cost(
    found: Candidates, root: int, bound: float, chosen: Any, held: Any, seen: Any, queue: Any
) -> float:
    """The cost of a cut and of what only it would need; infinite if past `bound` or reach."""
    queue[0], head, tail, cost = root, 0, 1, 0.0
    while head < tail:
        if cost >= bound or head > _REACH + 8:
            return np.inf
        cut = queue[head]
        head += 1
        cost += _added_cost(found, cut, chosen, held)
        for i in range(found.cuts[cut, SIZE]):
            leaf = found.cuts[cut, i]
            if not held[leaf] and seen[leaf] != root:
                queue[tail], seen[leaf] = chosen[leaf], root
                tail += 1
    return cost
