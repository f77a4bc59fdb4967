"""Which equalities to put to the algebra."""

from __future__ import annotations

from collections.abc import Container, Iterator
from dataclasses import dataclass

from ..sweeping.graph import Nodes
from .knowledge import Knowledge
from .polynomials import Polynomial, weighted_sum
from .rewriting import Rewriter


@dataclass(eq=False)
class Claim:
    """That two literals are equal.

    Attributes:
        difference: Equal on every row to the one less the other.
        is_news: False if the sweep has proved it, and only what it says of carries is wanted.
    """

    pair: tuple[int, int]
    difference: Polynomial
    level: int
    is_news: bool


def guessed_claims(nodes: Nodes, known: Knowledge, rewriter: Rewriter) -> Iterator[Claim]:
    """The pairs of outputs, and of digits and carries that simulation has not told apart."""
    pairs = dict.fromkeys(_in_order(*pair) for pair in known.open_pairs())
    members: dict[int, int] = {}  # by class: the last digit of the first circuit, or else the first
    leaders, phases = nodes["leader"].tolist(), nodes["phase"].tolist()
    carries = {known.node(cell.carry) for cell in known.cells.values() if cell.carry is not None}
    for node in sorted(known.read.union(known.adders_in_use())):
        if not leaders[node]:
            continue
        twin = members.setdefault(leaders[node], node)
        # The last carry of a sum is its top digit.
        is_carry = twin < known.miter.second <= node and (node in carries or twin in carries)
        if twin != node and (is_carry or node in known.cells or twin in known.cells):
            pairs[_in_order(2 * twin + phases[twin], 2 * node + phases[node])] = None
        if node < known.miter.second and node in known.cells:
            members[leaders[node]] = node
    for a, b in pairs:
        difference = _difference(rewriter.value(a), rewriter.value(b))
        yield Claim((a, b), difference, known.levels[a >> 1], is_news=True)


def swept_claims(known: Knowledge, rewriter: Rewriter, cone: Container[int]) -> Iterator[Claim]:
    """The digits of the first circuit that the second makes in a way of its own."""
    seen, second = set(), known.miter.second
    for node in range(second, len(known.aliases)):
        if (twin := known.node(2 * node)) >= second:
            continue
        own, theirs = known.own_cells.get(node), known.cells.get(twin)
        if own and known.has_read_carry(own):
            literal, parts, value = own.digit, own.bits, rewriter.digit_value(own)
        elif node in cone and theirs and known.has_read_carry(theirs):
            literal, parts, value = 2 * node, known.operands(node), rewriter.gate_value(node)
        else:
            continue
        key = twin, frozenset(map(known.node, parts))
        if max(key[1]) >= second and key not in seen:
            seen.add(key)
            difference = _difference(value, rewriter.value(literal))
            yield Claim((literal, literal), difference, known.levels[twin], is_news=False)


def _in_order(a: int, b: int) -> tuple[int, int]:
    """The same equality with the earlier node first, and not inverted."""
    a, b = sorted((a, b))
    return a & ~1, b ^ a & 1


def _difference(first: Polynomial, second: Polynomial) -> Polynomial:
    return weighted_sum([(1, first), (-1, second)])
