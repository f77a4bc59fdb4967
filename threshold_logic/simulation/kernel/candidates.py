"""For each node, the few best cuts that one instruction can compute."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from threshold_logic.core.jit import jit, jit_inner
from threshold_logic.lowering import AND_NODE, XOR_NODE

from .cuts import CUT_FIELDS, SIZE, TRUTH, copy_cut, merge, same_leaves, set_trivial
from .graph import Graph, hash_of
from .operations import NO_MATCH, matches

NO_PARTNER = -1
_STEP_COST = 2.5  # the store and the dispatch, in loads
_CUTS_KEPT, _CUTS_KEPT_IF_HUGE, _HUGE = 6, 3, 1_000_000
NODES_AT_ONCE = 1 << 13  # so that Ctrl-C is seen
_AND2, _XOR2, _MAJORITY, _XOR3 = 0x8888, 0x6666, 0xE8E8, 0x9696


class Candidates(NamedTuple):
    """Node n has `counts[n]` rows of `cuts` from `n * stride`, then the cut that is just n."""

    cuts: Any
    counts: Any
    stride: int
    partners: Any  # per cut, the cut that makes an adder with it, or NO_PARTNER


def find_candidates(graph: Graph, fanouts: Any) -> Candidates:
    """Enumerate the cuts of the nodes that have fan-outs, keeping those of least area flow."""
    nodes = len(graph.kinds)
    stride = 1 + (_CUTS_KEPT if nodes < _HUGE else _CUTS_KEPT_IF_HUGE)
    cuts = np.empty((nodes * stride + 1, CUT_FIELDS), np.int32)
    partners = np.full(len(cuts), NO_PARTNER, np.int32)
    found = Candidates(cuts, np.zeros(nodes, np.int32), stride, partners)
    flows, ranks = np.zeros(nodes), np.zeros(stride)
    for start in range(0, nodes, NODES_AT_ONCE):
        stop = min(nodes, start + NODES_AT_ONCE)
        _enumerate(graph, matches(), found, fanouts, flows, ranks, start, stop)
    _find_adders(matches(), found, np.full(2 << nodes.bit_length(), NO_PARTNER, np.int32))
    return found


@jit_inner
def cell_cost(size: int) -> float:
    """What an instruction costs, in loads. Rewriting removes wires and constants."""
    return size + _STEP_COST if size > 1 else 0.0


@jit_inner
def leaf_flow(cuts: Any, cut: int, flows: Any) -> float:
    """A cut's share in the cost of its leaves."""
    total = 0.0
    for i in range(cuts[cut, SIZE]):
        total += flows[cuts[cut, i]]
    return total


@jit_inner
def is_sum(truth: int) -> bool:
    """Whether a function is the XOR of its two or three leaves, or the inverse of that."""
    plain = (truth ^ -(truth & 1)) & 0xFFFF
    return plain in (_XOR2, _XOR3)


@jit
def _enumerate(
    graph: Graph, table: Any, found: Candidates, fanouts: Any, flows: Any, ranks: Any,
    start: int, stop: int,
) -> None:  # fmt: skip
    cuts, counts, stride, trial = found.cuts, found.counts, found.stride, len(found.cuts) - 1
    for node in range(start, stop):
        base, kind = node * stride, graph.kinds[node]
        count: Any = np.int64(0)  # a literal 0 would have Numba compile the helpers twice
        if fanouts[node] and kind in (AND_NODE, XOR_NODE):
            a, b = graph.left[node], graph.right[node]
            flips = (a & 1) | (b & 1) << 1
            a_base, b_base = (a >> 1) * stride, (b >> 1) * stride
            for first in range(a_base + counts[a >> 1], a_base - 1, -1):
                for second in range(b_base + counts[b >> 1], b_base - 1, -1):
                    fits = merge(cuts, first, second, trial, flips, kind == AND_NODE)
                    if fits and table[cuts[trial, TRUTH]] != NO_MATCH:
                        rank = cell_cost(cuts[trial, SIZE]) + leaf_flow(cuts, trial, flows)
                        count = _insert(cuts, base, count, ranks, trial, rank)
            flows[node] = ranks[0] / fanouts[node]
        counts[node] = count
        set_trivial(cuts, base + count, node)


@jit_inner
def _insert(cuts: Any, base: int, count: Any, ranks: Any, trial: int, rank: float) -> Any:
    """Put a new cut among a node's, in order of rank, and return how many there are."""
    most = len(ranks) - 1
    if count == most and rank >= ranks[count - 1]:
        return count
    for kept in range(count):
        if same_leaves(cuts, base + kept, trial):
            return count
    place = min(count, most - 1)
    while place and ranks[place - 1] > rank:
        copy_cut(cuts, base + place - 1, base + place)
        ranks[place] = ranks[place - 1]
        place -= 1
    copy_cut(cuts, trial, base + place)
    ranks[place] = rank
    return min(count + 1, most)


@jit
def _find_adders(table: Any, found: Candidates, sums: Any) -> None:
    """Pair each XOR cut with an AND or majority cut on the same leaves, through a hash table."""
    cuts, room = found.cuts, len(sums) // 2
    for seeking_carries in range(2):
        for node in range(len(found.counts)):
            for cut in range(node * found.stride, node * found.stride + found.counts[node]):
                opcode = table[cuts[cut, TRUTH]] & 0xFF
                if seeking_carries:
                    wanted = opcode == table[_AND2] & 0xFF or opcode == table[_MAJORITY] & 0xFF
                else:
                    wanted = room > 0 and is_sum(cuts[cut, TRUTH])
                if not wanted:
                    continue
                at = hash_of(cuts[cut, 0], cuts[cut, 1], cuts[cut, 2]) & (len(sums) - 1)
                while sums[at] != NO_PARTNER and not same_leaves(cuts, int(sums[at]), cut):
                    at = (at + 1) & (len(sums) - 1)
                if not seeking_carries:
                    sums[at] = cut
                    room -= 1
                elif sums[at] != NO_PARTNER:
                    found.partners[cut], found.partners[sums[at]] = sums[at], cut
