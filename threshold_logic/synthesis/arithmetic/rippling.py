"""Rewriting carries and comparisons of any structure as chains of majorities.

A node is `maj(a, b, rest)` if it is 1 where a and b are, 0 where neither is, and the same function
`rest` in the other two cases. The first two follow from propagating constants, and the third from
both cofactors hashing to one literal, so finding a step also proves it. Lookahead, prefix and
ripple forms all come out as the same chain.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator

from .aig import Aig, Opened, Recipe, copy_network
from .matching import Matches, Operands

# A fact is 4 * (number of a pair of nodes) + (their values, the first node's as bit 0).
Facts = frozenset[int]

_MOST_FACTS = 1024  # per literal, which keeps the work linear
_NONE: Facts = frozenset()


def ripple_carries(opened: Opened, matches: Matches) -> Opened:
    """The same circuit on a network in which each carry found is a majority of three nodes."""
    copy, literals = copy_network(opened.aig, {})
    peeler = _Peeler(
        copy, list(dict.fromkeys(_digit_pairs(matches, literals) + _split_pairs(copy)))
    )
    swept = opened.moved(copy, literals)
    plain = {
        literals[node] >> 1: _moved(found[0], literals)
        for node, found in matches.majorities.items()
    }
    recipes: dict[int, Recipe] = {
        node: (Aig.majority, step) for node, step in peeler.steps(swept.roots(), plain).items()
    }
    for node, operands in _conditional_sums(matches):
        enable, a, b, c = _moved(operands, literals)
        recipes[literals[node] >> 1] = Aig.add_if, (enable, a ^ (literals[node] & 1), b, c)
    return swept.rewritten(recipes)


def _conditional_sums(matches: Matches) -> Iterator[tuple[int, Operands]]:
    """Nodes `a ^ (enable & (b ^ c))` beside a majority of a, b and c: a restoring step's bits."""
    carried = {frozenset(x >> 1 for x in found[0]) for found in matches.majorities.values()}
    for node, found in matches.xors.items():
        for a, gated in (order for pair in found if len(pair) == 2 for order in (pair, pair[::-1])):
            for both, inverse in matches.ands.get(gated >> 1, ()):
                for enable, odd in (both, both[::-1]):
                    for b, c, *more in matches.xors.get(odd >> 1, ()):
                        if not more and frozenset((a >> 1, b >> 1, c >> 1)) in carried:
                            yield node, (enable, a ^ inverse ^ (gated & 1), b ^ (odd & 1), c)


def _moved(operands: Operands, literals: list[int]) -> Operands:
    return tuple([literals[x >> 1] ^ (x & 1) for x in operands])


def _digit_pairs(matches: Matches, literals: list[int]) -> list[tuple[int, int]]:
    """The pairs of nodes of which there are several functions, as there are of a column's bits."""
    uses = Counter(
        (literals[a >> 1] >> 1, literals[b >> 1] >> 1)
        for found in matches.ands.values()
        for (a, b), _ in found
    )
    return [pair for pair, count in uses.items() if count > 1]


def _split_pairs(aig: Aig) -> list[tuple[int, int]]:
    """The pairs of nodes that have an AND, and whose opposite is part of a wider one."""
    ands = list(zip(aig.left, aig.right, strict=True))
    opposites = {(a ^ 1, b ^ 1) for a, b in ands}
    pairs = (
        (min(x, y), max(x, y))
        for both in ands
        for x, wide in (both, both[::-1])
        if not wide & 1 and aig.kinds[wide >> 1]
        for y in ands[wide >> 1]
    )
    return [(a >> 1, b >> 1) for a, b in pairs if (a, b) in opposites]


class _Peeler:
    """Takes the top column off carries. It adds the cofactors to the network."""

    def __init__(self, aig: Aig, pairs: list[tuple[int, int]]) -> None:
        self._aig, self._pairs = aig, pairs
        self._own: defaultdict[int, list[int]] = defaultdict(list)
        for number, pair in enumerate(pairs):
            for row in range(4):
                for place, node in enumerate(pair):
                    self._own[2 * node + (~row >> place & 1)].append(4 * number + row)
        self._forcing: list[Facts] = []  # per literal, the facts that make it 1
        self._catch_up()

    def steps(self, roots: list[int], plain: dict[int, Operands]) -> dict[int, Operands]:
        """The operands of the majorities that the roots need, other than the `plain` ones."""
        aig, steps, seen = self._aig, {}, set()
        stack = [root >> 1 for root in roots]
        while stack:
            node = stack.pop()
            if node in seen or not aig.kinds[node]:
                continue
            seen.add(node)
            operands = plain.get(node)
            if operands is None and (operands := self._peel(node)):
                steps[node] = operands
            stack += [x >> 1 for x in operands or (aig.left[node], aig.right[node])]
        return steps

    def _peel(self, node: int) -> Operands | None:
        zeros = self._forcing[2 * node + 1]
        for fact in sorted(fact for fact in self._forcing[2 * node] if fact ^ 3 in zeros):
            rest = self._cofactor(node, fact ^ 1)
            if rest > 1 and rest >> 1 != node and rest == self._cofactor(node, fact ^ 2):
                a, b = self._pairs[fact >> 2]
                return 2 * a + (~fact & 1), 2 * b + (~fact >> 1 & 1), rest
        return None

    def _cofactor(self, root: int, fact: int) -> int:
        """A literal that equals the root wherever the fact holds."""
        aig, forcing = self._aig, self._forcing
        rows = range(fact & ~3, (fact | 3) + 1)
        result: dict[int, int] = {}
        stack = [root]
        while stack:
            node = stack.pop()
            ones, zeros = forcing[2 * node], forcing[2 * node + 1]
            if fact in ones or fact in zeros:
                result[node] = int(fact in ones)
            elif ones.isdisjoint(rows) and zeros.isdisjoint(rows):
                result[node] = 2 * node
            elif node not in result:
                a, b = aig.left[node], aig.right[node]
                if a >> 1 in result and b >> 1 in result:
                    result[node] = aig.and_(result[a >> 1] ^ (a & 1), result[b >> 1] ^ (b & 1))
                else:
                    stack += (node, a >> 1, b >> 1)
        self._catch_up()
        return result[root]

    def _catch_up(self) -> None:
        aig, forcing = self._aig, self._forcing
        for node in range(len(forcing) // 2, len(aig)):
            ones = zeros = _NONE
            if aig.kinds[node]:
                a, b = aig.left[node], aig.right[node]
                ones, zeros = forcing[a] & forcing[b], forcing[a ^ 1] | forcing[b ^ 1]
                if len(zeros) > _MOST_FACTS:
                    zeros = _NONE
            if 2 * node in self._own:
                ones, zeros = ones.union(self._own[2 * node]), zeros.union(self._own[2 * node + 1])
            forcing += (ones or _NONE, zeros or _NONE)
