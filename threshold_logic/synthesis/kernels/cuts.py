"""Priority cuts: for each AND node, the few best sets of signals to build it from."""

from __future__ import annotations

from threshold_logic.core.jit import jit

from .compiling import Array, Record, helper, record
from .matching import COLUMNS, LEAVES, UNBUILDABLE, count_bits, match

_LEVEL_COST = 1e7  # being late by one level outweighs any area

# A node with `left` 0 is a source or a gate that is kept: its fan-ins are start to stop.
NODE = record(
    "left right start stop cuts arrival required readers is_sink", flow="f8", sharing="f8"
)


@jit
def choose_cuts(
    nodes: Array, fanins: Array, cuts: Array, options: Array, gates: Array, start: int, stop: int
) -> None:
    """Rank the cuts of some nodes, best first; a node's last cut is the node itself."""
    settings, trial = options[0], cuts[0, 1]  # the constant's cuts are spare
    for index in range(start, stop):
        node = nodes[index]
        if node.left:
            settings.is_sink = node.is_sink
            if node.cuts:  # last round's choice is known to be in time
                cuts[0, 1] = cuts[index, 0]
                node.cuts = 0
                _offer(nodes, cuts, index, settings, gates)
            for i in range(nodes[node.left >> 1].cuts + 1):
                for j in range(nodes[node.right >> 1].cuts + 1):
                    a, b = cuts[node.left >> 1, i], cuts[node.right >> 1, j]
                    if _merge(a, b, trial) and not _is_known(cuts, index, node.cuts):
                        left = _stretched(a, trial) ^ -(node.left & 1)
                        trial.table = left & (_stretched(b, trial) ^ -(node.right & 1))
                        _offer(nodes, cuts, index, settings, gates)
            node.arrival, node.flow = cuts[index, 0].arrival, cuts[index, 0].flow / node.sharing
        else:
            node.arrival, node.flow = 0, (node.stop > node.start) / node.sharing
            for edge in range(node.start, node.stop):
                node.arrival = max(node.arrival, nodes[fanins[edge]].arrival + 1)
                node.flow += nodes[fanins[edge]].flow / node.sharing
        own = cuts[index, node.cuts]
        own.size, own.table, own.signature = 1, COLUMNS[0], 1 << (index & 63)
        own.leaves[0] = index


@jit
def mark_cover(nodes: Array, fanins: Array, cuts: Array) -> None:
    """From the sinks' `readers` and `required`, work out those of the nodes that they need."""
    for index in range(len(nodes) - 1, 0, -1):
        node, cut = nodes[index], cuts[index, 0]
        if node.readers and node.left:
            for leaf in range(cut.size):
                if cut.used >> leaf & 1:
                    _need(nodes[cut.leaves[leaf]], node.required - cut.delays[leaf])
        elif node.readers:
            for edge in range(node.start, node.stop):
                _need(nodes[fanins[edge]], node.required - 1)


@helper
def _need(node: Record, required: int) -> None:
    node.readers += 1
    node.required = min(node.required, required)


@helper
def _merge(a: Record, b: Record, merged: Record) -> bool:
    merged.signature = a.signature | b.signature
    if count_bits(merged.signature) > LEAVES:
        return False
    i = j = size = 0
    while i < a.size or j < b.size:
        if size == LEAVES:
            return False
        from_a = a.leaves[i] if i < a.size else 1 << 31
        from_b = b.leaves[j] if j < b.size else 1 << 31
        merged.leaves[size] = min(from_a, from_b)
        i += from_a <= from_b
        j += from_b <= from_a
        size += 1
    merged.size = size
    return True


@helper
def _is_known(cuts: Array, index: int, count: int) -> bool:
    """Whether the node already has a cut with the trial's leaves."""
    trial, known = cuts[0, 1], False
    for position in range(count):
        cut = cuts[index, position]
        if cut.signature == trial.signature and cut.size == trial.size:
            same = True
            for leaf in range(cut.size):
                same &= cut.leaves[leaf] == trial.leaves[leaf]
            known |= same
    return known


@helper
def _stretched(cut: Record, merged: Record) -> int:
    """The cut's function over the leaves of a larger cut."""
    table: int = cut.table
    place = merged.size - 1
    for leaf in range(cut.size - 1, -1, -1):
        while merged.leaves[place] != cut.leaves[leaf]:
            place -= 1
        shift = 1 << leaf
        low, high = table & ~COLUMNS[leaf], table >> shift & ~COLUMNS[leaf]
        table = (low | low << shift) & ~COLUMNS[place] | (high | high << shift) & COLUMNS[place]
    return table


@helper
def _offer(nodes: Array, cuts: Array, index: int, settings: Record, gates: Array) -> None:
    """Price the trial cut, and put it in its place among the node's."""
    node, trial = nodes[index], cuts[0, 1]
    for leaf in range(trial.size):
        settings.arrivals[leaf] = nodes[trial.leaves[leaf]].arrival
    flow = match(trial, settings, gates)
    for leaf in range(trial.size):
        flow += nodes[trial.leaves[leaf]].flow * (trial.used >> leaf & 1)
    trial.flow = min(flow, _LEVEL_COST / 2)
    deadline = 0 if settings.for_depth else min(node.required, UNBUILDABLE - 1)
    place, cost = node.cuts, _cost(trial, deadline)
    while place and cost < _cost(cuts[index, place - 1], deadline):
        cuts[index, place] = cuts[index, place - 1]
        place -= 1
    cuts[index, place] = cuts[0, 1]
    node.cuts = min(node.cuts + 1, cuts.shape[1] - 1)


@helper
def _cost(cut: Record, deadline: int) -> float:
    lateness = max(cut.arrival - deadline, 0)
    return _LEVEL_COST * lateness + cut.flow + 0.01 * cut.size + 0.002 * cut.arrival  # type: ignore[no-any-return]
