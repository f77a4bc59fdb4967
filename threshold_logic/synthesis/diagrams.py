"""Rebuilding a network from its decision diagram, which forgets how it was first written.

Encoders, comparators and other chains have small diagrams, however clumsy their netlists are.
"""

from __future__ import annotations

from collections.abc import Sequence

from threshold_logic.core.draft import FALSE, TRUE

from .building import Builder, and_operands
from .netlist import Netlist

MOST_SOURCES = 300  # the recursion is as deep as there are sources


class _TooLargeError(Exception):
    pass


def from_diagram(subject: Netlist, order: Sequence[int], most_steps: int) -> Netlist | None:
    """A network of ANDs as its diagram with the sources in this order, if that stays small."""
    diagram = _Diagram(len(order), most_steps)
    edges = [FALSE] * subject.first_gate
    for rank, source in enumerate(order):
        edges[source] = diagram.edge(rank, FALSE, TRUE)
    try:
        for rule in subject.rules[subject.first_gate :]:
            if (pair := and_operands(rule)) is None:
                return None
            edges.append(diagram.and_(*(edges[x >> 1] ^ (x & 1) for x in pair)))
        builder = Builder(subject.first_gate)
        literals = {0: FALSE}
        sinks = [edges[s >> 1] ^ (s & 1) for s in subject.sinks]
        for node in diagram.cone(sinks):
            rank, low, high = diagram.nodes[node]
            select = 2 * order[rank]
            if_low, if_high = (literals[edge >> 1] ^ (edge & 1) for edge in (low, high))
            # A branch that implies the other need not ask for the select.
            if diagram.and_(low, high) != low:
                if_low = builder.and_(select ^ 1, if_low)
            if diagram.and_(low, high) != high:
                if_high = builder.and_(select, if_high)
            literals[node] = builder.or_(if_low, if_high)
    except _TooLargeError:
        return None
    return builder.finish(literals[edge >> 1] ^ (edge & 1) for edge in sinks)


class _Diagram:
    """A reduced ordered diagram. An edge is a literal, and no node's low edge is inverted."""

    def __init__(self, sources: int, most_steps: int) -> None:
        self.nodes = [(sources, FALSE, FALSE)]  # rank, low edge, high edge
        self._edges: dict[tuple[int, int, int], int] = {}
        self._ands: dict[tuple[int, int], int] = {}
        self._most_steps = most_steps

    def edge(self, rank: int, low: int, high: int) -> int:
        if low == high:
            return low
        flip = low & 1
        key = rank, low ^ flip, high ^ flip
        if key not in self._edges:
            self._edges[key] = 2 * len(self.nodes)
            self.nodes.append(key)
        return self._edges[key] ^ flip

    def and_(self, a: int, b: int) -> int:
        if a > b:
            a, b = b, a
        if a <= TRUE or a ^ b <= 1:
            return b if a in (TRUE, b) else FALSE
        if (result := self._ands.get((a, b))) is None:
            if len(self._ands) > self._most_steps:
                raise _TooLargeError
            rank = min(self.nodes[a >> 1][0], self.nodes[b >> 1][0])
            (a_low, a_high), (b_low, b_high) = self._branches(a, rank), self._branches(b, rank)
            low, high = self.and_(a_low, b_low), self.and_(a_high, b_high)
            result = self._ands[a, b] = self.edge(rank, low, high)
        return result

    def cone(self, edges: Sequence[int]) -> list[int]:
        needed = {edge >> 1 for edge in edges}
        for node in reversed(range(len(self.nodes))):
            if node in needed:
                needed.update(edge >> 1 for edge in self.nodes[node][1:])
        return sorted(needed - {0})

    def _branches(self, edge: int, rank: int) -> tuple[int, int]:
        own, low, high = self.nodes[edge >> 1]
        return (low ^ (edge & 1), high ^ (edge & 1)) if own == rank else (edge, edge)
