"""Shrinking a network by covering it and writing each instruction's formula back as nodes.

The formulas are the shortest for their functions and the new network is hashed, so redundant
logic falls away, and the next cover finds larger pieces.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from threshold_logic.core.jit import jit, jit_inner
from threshold_logic.lowering import AND_NODE, COUNT_NODE

from .covering import Cover, find_cover
from .cuts import TRUTH
from .graph import Graph, hash_of
from .operations import OPERAND_COUNTS, matches, recipes

_MOST_ROUNDS = 5
_WORTHWHILE_GAIN = 0.97


def simplified_cover(graph: Graph) -> tuple[Graph, Cover]:
    """An equivalent network and its cover, rewritten for as long as that pays."""
    cover = find_cover(graph)
    for _ in range(_MOST_ROUNDS):
        graph, previous_cost = _rewritten(graph, cover), cover.cost
        del cover  # two at once would double the peak memory
        cover = find_cover(graph)
        if cover.cost >= _WORTHWHILE_GAIN * previous_cost:
            break
    return graph, cover


def _rewritten(graph: Graph, cover: Cover) -> Graph:
    room = 1 + graph.sources + 4 * int(np.count_nonzero(cover.uses))
    kinds, left, right = np.zeros((3, room), np.int32)
    new = Graph(graph.sources, kinds, left, right, graph.counted.copy(), graph.sinks.copy())
    known = np.zeros(1 << room.bit_length(), np.int32)
    literals = np.arange(0, 2 * len(graph.kinds), 2, dtype=np.int32)
    size = _rewrite(graph, cover, matches(), recipes(), new, known, literals, np.zeros(9, np.int32))
    return new._replace(kinds=kinds[:size], left=left[:size], right=right[:size])


@jit
def _rewrite(
    old: Graph, cover: Cover, table: Any, recipes: Any, new: Graph, known: Any, literals: Any,
    local: Any,
) -> int:  # fmt: skip
    size = old.sources + 1
    for node in range(old.sources + 1, len(old.kinds)):
        if old.kinds[node] == COUNT_NODE:
            start, place = old.left[node], old.right[node]
            if not cover.uses[node - place]:
                continue
            for at in range(start + 1, start + 1 + (0 if place else old.counted[start])):
                new.counted[at] = literals[old.counted[at] >> 1] ^ (old.counted[at] & 1)
            new.kinds[size], new.left[size], new.right[size] = COUNT_NODE, start, place
            literals[node] = 2 * size
            size += 1
        elif cover.uses[node]:
            cut = cover.chosen[node]
            match = table[cover.candidates.cuts[cut, TRUTH]]
            opcode = match & 0xFF
            operands = OPERAND_COUNTS[opcode]
            for i in range(operands):
                feed = match >> (9 + 3 * i) & 7
                local[1 + i] = literals[cover.candidates.cuts[cut, feed >> 1]] ^ (feed & 1)
            for row in range(recipes.shape[1]):
                kind, a, b = (
                    recipes[opcode, row, 0],
                    recipes[opcode, row, 1],
                    recipes[opcode, row, 2],
                )
                a, b = local[a >> 1] ^ (a & 1), local[b >> 1] ^ (b & 1)
                if kind == 0:
                    literals[node] = a ^ (match >> 8 & 1)
                    break
                local[1 + operands + row] = literal = _hashed(new, known, size, kind, a, b)
                size += literal >> 1 == size
    for i in range(len(old.sinks)):
        new.sinks[i] = literals[old.sinks[i] >> 1] ^ (old.sinks[i] & 1)
    return size


@jit_inner
def _hashed(graph: Graph, known: Any, size: int, kind: int, a: int, b: int) -> int:
    """The literal of `a <kind> b`; a node that is new becomes number `size`."""
    a, b, inverted = min(a, b), max(a, b), 0
    if kind == AND_NODE:
        if a <= 1 or a ^ b <= 1:
            return b if a == 1 or a == b else 0
    else:
        a, b, inverted = a & ~1, b & ~1, (a ^ b) & 1
        if a == 0 or a == b:
            return a ^ b ^ inverted
    at = hash_of(a, b, kind) & (len(known) - 1)
    while known[at]:
        node = known[at]
        if graph.left[node] == a and graph.right[node] == b and graph.kinds[node] == kind:
            return int(2 * node + inverted)
        at = (at + 1) & (len(known) - 1)
    known[at], graph.kinds[size], graph.left[size], graph.right[size] = size, kind, a, b
    return 2 * size + inverted
