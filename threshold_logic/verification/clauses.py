"""The clauses of a logic network (Tseitin's encoding)."""

from __future__ import annotations

from threshold_logic.lowering import AND_NODE


def node_clauses(kind: int, node: int, a: int, b: int) -> tuple[tuple[int, ...], ...]:
    """Clauses that hold exactly when `node = a <kind> b`; all three are signed variables."""
    if kind == AND_NODE:
        return (-node, a), (-node, b), (node, -a, -b)
    return (-node, a, b), (-node, -a, -b), (node, -a, b), (node, a, -b)
