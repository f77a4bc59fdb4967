"""The network that a sweep edits in place: one record per node, in topological order.

A node's function never changes. Merging a node only records its `alias`; its readers are
rewired when the sweep reaches them.
"""

from __future__ import annotations

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from threshold_logic.core.jit import jit, jit_inner
from threshold_logic.lowering import AND_NODE, FALSE, SOURCE_NODE, TRUE, XOR_NODE, LogicNetwork

from ..miter import Miter

Nodes: TypeAlias = NDArray[Any]
Numbers: TypeAlias = NDArray[np.int32]
Words: TypeAlias = NDArray[np.uint64]

NONE = -1
NODE = np.dtype(
    [
        ("signature", np.uint64),  # a hash of its simulated values, the same if inverted
        ("kind", np.int32),
        ("left", np.int32),
        ("right", np.int32),
        ("alias", np.int32),  # the literal that replaces it: its own, unless it was merged
        ("level", np.int32),
        ("phase", np.int32),  # its value on the first simulated row
        ("twin", np.int32),  # the previous node with its signature
        ("leader", np.int32),  # the first node with its signature
        ("reader", np.int32),  # the last wire that reads it, as 2 * node + (1 if right)
        ("next_left", np.int32),  # the wire before, among those that read its left operand
        ("next_right", np.int32),
        ("doubt", np.int32),  # the most undecided nodes on a path to it since the last merge
        ("visit", np.int32),  # the last search that met it; node 0 counts the searches
        ("note", np.int32),  # what that search wrote
    ],
    align=True,
)


def nodes_of(network: LogicNetwork) -> Nodes:
    """A record for each node of a network."""
    nodes = np.zeros(len(network), NODE)
    nodes["kind"], nodes["left"], nodes["right"] = network.kinds, network.left, network.right
    nodes["alias"] = np.arange(0, 2 * len(nodes), 2)
    nodes["twin"] = NONE
    return nodes


def sources_read(nodes: Nodes, pairs: Numbers) -> list[int]:
    """The source nodes that the pairs of a compacted miter depend on."""
    read = np.zeros(len(nodes), np.bool_)
    for literals in nodes["left"], nodes["right"], pairs:
        read[literals >> 1] = True
    read[0] = False
    return np.flatnonzero(read & (nodes["kind"] == SOURCE_NODE)).tolist()


def miter_over(used: list[int], nodes: Nodes, pairs: Numbers) -> Miter:
    """A compacted miter as a logic network again, with only these source nodes."""
    operations = nodes[nodes["kind"] != SOURCE_NODE]
    network, literals = LogicNetwork(len(used)), [FALSE] * (len(nodes) - len(operations))
    for node, literal in zip(used, network.sources, strict=True):
        literals[node] = literal

    def moved(literal: int) -> int:
        return literals[literal >> 1] ^ literal & 1

    for kind, a, b in operations[["kind", "left", "right"]].tolist():
        literals.append((network.and_ if kind == AND_NODE else network.xor)(moved(a), moved(b)))
    return Miter(network, [(moved(a), moved(b)) for a, b in pairs.tolist()])


def compacted(nodes: Nodes, pairs: Numbers, keep_all: bool) -> tuple[Nodes, Numbers, Numbers]:
    """Drop the pairs that were merged and the nodes that the rest do not need.

    Returns what is left of both, and for each old node the number of the last one kept up to it.
    """
    pairs = nodes["alias"][pairs >> 1] ^ pairs & 1
    pairs = pairs[pairs[:, 0] != pairs[:, 1]]
    kept = (nodes["kind"] == SOURCE_NODE) | keep_all
    kept[pairs >> 1] = True
    _survey(nodes, kept)
    numbers = np.cumsum(kept, dtype=np.int32) - 1
    result = nodes.compress(kept)
    for literals in result["left"], result["right"], pairs:
        literals[:] = 2 * numbers[literals >> 1] + (literals & 1)
    result["alias"] = np.arange(0, 2 * len(result), 2)
    result["reader"] = result["visit"] = 0
    return result, pairs, numbers


def empty_table(nodes: Nodes) -> Numbers:
    """A hash table with room for every node."""
    return np.full(2 << len(nodes).bit_length(), NONE, np.int32)


@jit
def _survey(nodes: Nodes, kept: NDArray[np.bool_]) -> None:
    """Work out each node's level, and keep the operands of the nodes that are kept."""
    for node in range(len(nodes)):
        this = nodes[node]
        if this.kind != SOURCE_NODE:
            this.level = 1 + max(nodes[this.left >> 1].level, nodes[this.right >> 1].level)
    for node in range(len(nodes) - 1, 0, -1):
        if kept[node]:
            kept[nodes[node].left >> 1] = True
            kept[nodes[node].right >> 1] = True


@jit_inner
def rewire(nodes: Nodes, table: Numbers, node: int) -> bool:
    """Point a node at its operands' aliases, and merge it if it is now trivial or a copy."""
    this = nodes[node]
    first, second = nodes[this.left >> 1], nodes[this.right >> 1]
    x, y = first.alias ^ this.left & 1, second.alias ^ this.right & 1
    a, b = min(x, y), max(x, y)
    this.left, this.right = a, b
    this.level = 1 + max(nodes[a >> 1].level, nodes[b >> 1].level)
    this.doubt = max(nodes[a >> 1].doubt, nodes[b >> 1].doubt)
    is_xor = this.kind == XOR_NODE
    if is_xor and (a <= TRUE or a ^ b <= 1):
        this.alias = a ^ b
    elif a <= TRUE or a ^ b <= 1:
        this.alias = b if a == TRUE or a == b else FALSE  # noqa: SIM109 - no tuples here
    else:
        signs = 1 if is_xor else 0  # an XOR's inversions only invert its result
        slot = ((a >> 1) * 7937 + (b >> 1) * 2971215073) & len(table) - 1
        while table[slot] != NONE and table[slot] != node:
            other = nodes[table[slot]]
            if other.kind == this.kind and (other.left ^ a) | (other.right ^ b) <= signs:
                this.alias = other.alias ^ other.left ^ a ^ other.right ^ b
                return True
            slot = slot + 1 & len(table) - 1
        table[slot] = node
        return False
    return True


@jit_inner
def link_to_operands(nodes: Nodes, node: int) -> None:
    """Enter a node in its operands' lists of readers."""
    this = nodes[node]
    first, second = nodes[this.left >> 1], nodes[this.right >> 1]
    if first.reader != 2 * node:  # a node is swept again after each counterexample
        this.next_left, this.next_right = first.reader, second.reader
        first.reader, second.reader = 2 * node, 2 * node + 1
