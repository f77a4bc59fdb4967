"""Proving two nodes equal by their truth tables over a small cut that they share.

Agreement for every value of the cut's leaves is a proof. Disagreement proves nothing, since
the leaves may never take those values, so the cut grows towards the sources and is tried again.
"""

from __future__ import annotations

import numpy as np

from threshold_logic.core.jit import jit_inner
from threshold_logic.core.table import input_mask
from threshold_logic.lowering import SOURCE_NODE, XOR_NODE

from .graph import NONE, Nodes, Numbers, Words

MOST_LEAVES = 20
MOST_INNER = 512
_MOST_OPEN = 64  # a cut may pass through this many leaves on its way to a small one
_BLOCK_LEAVES, _BLOCK_WORDS = 10, 16
_FIRST_SLOT = MOST_LEAVES
_HANDICAP = 7  # in half levels
_BOTH = 3  # a leaf's note has a bit for each of the two nodes that reads it


def cut_tables() -> Words:
    """Room for one block of each node's table, after a fixed pattern for each leaf.

    The first ten patterns count through a block's rows. The rest are random, and inverted or
    not from block to block: that still covers every row, and a difference shows early.
    """
    shape = _FIRST_SLOT + MOST_LEAVES + MOST_INNER + 1, _BLOCK_WORDS
    tables: Words = np.random.default_rng(0).bit_generator.random_raw(shape)
    for leaf in range(_BLOCK_LEAVES):
        octets = input_mask(leaf, _BLOCK_LEAVES).to_bytes(8 * _BLOCK_WORDS, "little")
        tables[leaf] = np.frombuffer(octets, np.uint64)
    return tables


def cut_lists() -> Numbers:
    """Room for a cut's leaves and its inner nodes, and for the operands of those."""
    return np.zeros((4, MOST_INNER + 2), np.int32)


@jit_inner
def equal_on_a_cut(
    nodes: Nodes, node: int, other: int, lists: Numbers, tables: Words, widest: int, deepest: int
) -> bool:
    """Whether a cut of up to `widest` leaves and `deepest` inner nodes shows two twins equal."""
    visit = nodes[0].visit = nodes[0].visit + 1
    leaves, inner = lists[0], lists[1]
    leaves[0], leaves[1] = node, other
    nodes[node].visit, nodes[node].note = visit, 1 if other else _BOTH
    nodes[other].visit, nodes[other].note = visit, 2
    width, depth = 2 if other else 1, 0
    while True:
        chosen, growth = _next_leaf(nodes, leaves, width)
        last = chosen == NONE or depth == deepest or width + growth > _MOST_OPEN
        is_narrowest = (last or growth > 0) and depth > 0 and width <= widest
        if is_narrowest and _same_tables(nodes, node, other, lists, width, depth, tables):
            return True
        if last:
            return False
        opened = leaves[chosen]
        width -= 1
        leaves[chosen] = leaves[width]
        for side in range(2):
            operand = (nodes[opened].right if side else nodes[opened].left) >> 1
            if nodes[operand].visit != visit:
                nodes[operand].visit, nodes[operand].note = visit, 0
                leaves[width] = operand
                width += 1
            nodes[operand].note |= nodes[opened].note & _BOTH
        place = depth
        while place and inner[place - 1] < opened:  # keep the last node first
            inner[place] = inner[place - 1]
            place -= 1
        inner[place] = opened
        depth += 1


@jit_inner
def _next_leaf(nodes: Nodes, leaves: Numbers, width: int) -> tuple[int, int]:
    """The leaf to replace by its operands, and how many leaves that adds.

    First comes one that adds none, then one that only one side reads, then the highest.
    """
    visit = nodes[0].visit
    chosen, best, least = NONE, -1, 1
    for place in range(width):
        leaf = nodes[leaves[place]]
        if leaf.kind != SOURCE_NODE:
            growth = -1
            growth += nodes[leaf.left >> 1].visit != visit
            growth += nodes[leaf.right >> 1].visit != visit
            rank = 2 * leaf.level + (_HANDICAP if leaf.note & _BOTH != _BOTH else 0)
            if growth < 1:
                rank += (1 - growth) << 40
            if rank > best:
                chosen, best, least = place, rank, growth
    return chosen, least


@jit_inner
def _same_tables(
    nodes: Nodes, node: int, other: int, lists: Numbers, width: int, depth: int, tables: Words
) -> bool:
    for place in range(width + depth):
        member = nodes[lists[0, place] if place < width else lists[1, width + depth - 1 - place]]
        member.note = (_FIRST_SLOT + place) << 2 | member.note & _BOTH
    flip = np.uint64(-(nodes[node].phase ^ nodes[other].phase))
    keep = np.uint64(-1 if other else 0)  # the constant has no table
    ours, theirs = nodes[node].note >> 2, nodes[other].note >> 2
    for block in range(1 << max(0, width - _BLOCK_LEAVES)):
        for leaf in range(width):
            inverted = np.uint64(-(block << _BLOCK_LEAVES >> leaf & 1))
            for word in range(_BLOCK_WORDS):
                tables[_FIRST_SLOT + leaf, word] = tables[leaf, word] ^ inverted
        for place in range(depth - 1, -1, -1):
            this = nodes[lists[1, place]]
            result = np.uint64(this.note >> 2)
            a = np.uint64(nodes[this.left >> 1].note >> 2)
            b = np.uint64(nodes[this.right >> 1].note >> 2)
            flip_a, flip_b = np.uint64(-(this.left & 1)), np.uint64(-(this.right & 1))
            if this.kind == XOR_NODE:
                for word in range(_BLOCK_WORDS):
                    tables[result, word] = tables[a, word] ^ tables[b, word] ^ flip_a ^ flip_b
            else:
                for word in range(_BLOCK_WORDS):
                    tables[result, word] = (tables[a, word] ^ flip_a) & (tables[b, word] ^ flip_b)
        for word in range(_BLOCK_WORDS):
            if tables[ours, word] ^ tables[theirs, word] & keep != flip:
                return False
    return True
