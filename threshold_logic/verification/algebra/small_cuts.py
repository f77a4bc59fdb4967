"""The truth table of each node over its cuts of up to three nodes."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from threshold_logic.core.jit import jit, jit_inner
from threshold_logic.lowering import SOURCE_NODE, XOR_NODE, LogicNetwork

from ..sweeping.graph import Nodes, Numbers, nodes_of

LEAF_TABLES, ALL_ROWS = (0xAA, 0xCC, 0xF0), 0xFF

_MOST_CUTS = 12
_TABLE = 3  # a cut is three nodes, falling and padded with zeros, and then its truth table
_ITSELF = LEAF_TABLES[0]


class SmallCuts:
    """The cuts of the nodes that a network has now."""

    def __init__(self, network: LogicNetwork) -> None:
        self._cuts = np.zeros((len(network), _MOST_CUTS, _TABLE + 1), np.int32)
        _enumerate_cuts(nodes_of(network), self._cuts)

    def matches(self, table: int, width: int) -> Iterator[tuple[int, list[int]]]:
        """Each literal with this function of a cut's first `width` leaves, and their literals."""
        for inverted in 0, 1:
            is_match = self._cuts[:, :, _TABLE] == table ^ ALL_ROWS * inverted
            found = is_match & (self._cuts[:, :, 0] != 0)
            literals, leaves = 2 * found.nonzero()[0] + inverted, 2 * self._cuts[found][:, :width]
            yield from zip(literals.tolist(), leaves.tolist(), strict=True)


@jit
def _enumerate_cuts(nodes: Nodes, cuts: Numbers) -> None:
    """Give each node its first few cuts of up to three nodes, starting with itself."""
    for node in range(1, len(nodes)):
        this, count = nodes[node], 1
        cuts[node, 0, 0], cuts[node, 0, _TABLE] = node, _ITSELF
        for pair in range(0 if this.kind == SOURCE_NODE else _MOST_CUTS**2):
            a, b = (
                cuts[this.left >> 1, pair // _MOST_CUTS],
                cuts[this.right >> 1, pair % _MOST_CUTS],
            )
            if not a[0] or count == _MOST_CUTS:
                break
            cut = cuts[node, count]
            if b[0] and _unite(a, b, cut) and not _is_listed(cuts[node], count):
                x = _table_over(a, cut) ^ ALL_ROWS * (this.left & 1)
                y = _table_over(b, cut) ^ ALL_ROWS * (this.right & 1)
                cut[_TABLE] = x ^ y if this.kind == XOR_NODE else x & y
                count += 1
            else:
                cut[0] = 0


@jit_inner
def _unite(a: Numbers, b: Numbers, union: Numbers) -> bool:
    i = j = 0
    for place in range(_TABLE + 1):
        x, y = a[i] if i < _TABLE else 0, b[j] if j < _TABLE else 0
        if place == _TABLE:
            break
        union[place] = max(x, y)
        i, j = i + (x >= y), j + (y >= x)
    return not (x or y)


@jit_inner
def _is_listed(cuts: Numbers, last: int) -> bool:
    for other in range(last):
        same = True
        for place in range(_TABLE):
            same &= cuts[other, place] == cuts[last, place]
        if same:
            return True
    return False


@jit_inner
def _table_over(cut: Numbers, wider: Numbers) -> int:
    table = 0
    for row in range(8):
        own_row = own = 0
        for place in range(_TABLE):
            if cut[own] and wider[place] == cut[own]:
                own_row |= (row >> place & 1) << own
                own += 1
        table |= (cut[_TABLE] >> own_row & 1) << row
    return table
