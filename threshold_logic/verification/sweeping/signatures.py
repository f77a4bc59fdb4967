"""Simulation, which sorts the nodes into classes that may be equal."""

from __future__ import annotations

import numpy as np

from threshold_logic.core.jit import jit
from threshold_logic.lowering import SOURCE_NODE, XOR_NODE

from .graph import NONE, Nodes, Numbers, Words

WORDS = 8  # per node and batch
_MIXER = np.uint64(0x9E3779B97F4A7C15)


@jit
def simulate_batch(nodes: Nodes, values: Words) -> None:
    """Fill in each node's words from those of the sources."""
    for node in range(len(nodes)):
        this = nodes[node]
        if this.kind != SOURCE_NODE:
            a, b = np.uint64(this.left >> 1), np.uint64(this.right >> 1)
            flip_a, flip_b = np.uint64(-(this.left & 1)), np.uint64(-(this.right & 1))
            if this.kind == XOR_NODE:
                for word in range(WORDS):
                    values[node, word] = values[a, word] ^ values[b, word] ^ flip_a ^ flip_b
            else:
                for word in range(WORDS):
                    values[node, word] = (values[a, word] ^ flip_a) & (values[b, word] ^ flip_b)


@jit
def split_classes(nodes: Nodes, values: Words, telling: Words) -> int:
    """Fold a batch into the signatures, and count the nodes that it tells from their twins.

    `telling` gains a bit for the first row that told each apart.
    """
    splits = 0
    for node in range(len(nodes)):
        this = nodes[node]
        flip = np.uint64(-this.phase)
        signature = this.signature
        for word in range(WORDS):
            signature = (signature ^ values[node, word] ^ flip) * _MIXER
            signature ^= signature >> np.uint64(29)
        this.signature = signature
        twin = this.twin
        if twin != NONE and this.alias >> 1 == node and nodes[twin].signature != signature:
            splits += 1
            flip ^= np.uint64(-nodes[twin].phase)
            for word in range(WORDS):
                rows = values[node, word] ^ values[twin, word] ^ flip
                if rows:
                    telling[word] |= rows & ~(rows - np.uint64(1))
                    break
    return splits


@jit
def group_classes(nodes: Nodes, table: Numbers) -> None:
    """Link each node that is not merged to the earlier ones with its signature."""
    for node in range(len(nodes)):
        this = nodes[node]
        if this.alias >> 1 == node:
            slot = np.int64(this.signature >> np.uint64(20)) & len(table) - 1
            while table[slot] != NONE and nodes[table[slot]].signature != this.signature:
                slot = slot + 1 & len(table) - 1
            this.twin = table[slot]
            this.leader = node if this.twin == NONE else nodes[this.twin].leader
            table[slot] = node
