"""Undoing the recoding of a multiplier's operands, in the polynomial of its sum.

Groups of variables are replaced by what they are made of wherever that leaves fewer products:
Booth's selects by the bits that they encode, and a multiple such as `3 * a` by its summands.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import reduce
from heapq import nlargest
from itertools import combinations, count
from operator import and_
from statistics import median

from threshold_logic.blocks.digits import largest_sum, weighed

from .aig import Aig
from .algebra import Change, Monomial, Polynomial, Variables, table_terms
from .heaps import Heap
from .network import Step
from .windows import impossible_rows

_GROUP_LEAVES, _MOST_CUTS = 4, 120
_WORK_PER_TERM = 20  # terms visited
_CLEAR_GAIN = 16
_ROUNDS = 10
_RELATIONS = 8  # groups tried in a round, and the terms that each must be in
_MOST_FACTORS = 7


class Decoder:
    """Shortens a polynomial by identities.

    Args:
        total: The polynomial, which is changed in place.
        variables: What its variables stand for.
        built: The nodes that may become variables.
        owners: By node, the step that makes it.
        aig: The network that the nodes are from.
    """

    def __init__(
        self,
        total: Polynomial,
        variables: Variables,
        built: set[int],
        owners: dict[int, Step],
        aig: Aig,
    ) -> None:
        self._total, self._variables, self._built, self._owners = total, variables, built, owners
        self._cuts: dict[int, list[frozenset[int]]] = {}
        self._aig = aig
        self._opened: set[int] = set()  # the nodes between the groups tried and their leaves
        self._work = _WORK_PER_TERM * len(total.terms)

    def run(self) -> None:
        """Try the replacements until none helps."""
        for _ in range(_ROUNDS):
            gained = self._open_groups(least_surplus=1) | self._open_adders()
            if not (gained or self._open_groups(least_surplus=0) or self._use_relations()):
                break

    def _suspects(self) -> list[int]:
        """The variables in products of three or more."""
        return sorted(
            x >> 1 for x, uses in self._total.uses.items() if any(len(m) > 2 for m in uses)
        )

    def _open_groups(self, least_surplus: int) -> bool:
        """Try each small cut in place of the variables that it decides, the fullest first.

        Its surplus is how many fewer variables that leaves.
        """
        decided: defaultdict[frozenset[int], set[int]] = defaultdict(set)
        for node in self._suspects():
            for cut in self._cuts_of(node):
                decided[cut].add(node)
        groups = {
            cut: {node for part in _subsets(cut) for node in decided.get(part, ())} - cut
            for cuts in self._cuts.values()  # also of the variables that have gone
            for cut in cuts
        }

        def surplus(cut: frozenset[int]) -> int:
            return len(groups[cut]) - sum(
                not self._total.uses[self._variables.literal(leaf)] for leaf in cut
            )

        gained = False
        for cut in sorted(groups, key=lambda cut: (-surplus(cut), -len(groups[cut]))):
            groups[cut] = {
                node for node in groups[cut] if self._total.uses[self._variables.literal(node)]
            }
            if self._work <= 0 or not groups[cut] or surplus(cut) < least_surplus:
                continue
            if not any(groups[cut] <= groups.get(cut - {leaf}, set()) for leaf in cut):
                gained |= self._take(self._substitution(sorted(cut), groups[cut]))
        return gained

    def _take(self, change: Change) -> bool:
        self._work -= len(change)
        # A slight gain from a large change is chance, and spoils the rows of a product.
        if is_gain := self._total.growth(change) < -(len(change) // _CLEAR_GAIN):
            self._total.add(change)
        return is_gain

    def _cuts_of(self, node: int) -> list[frozenset[int]]:
        """The nearest sets of a few nodes that decide a node."""
        if node not in self._cuts:
            cuts = [frozenset([node])]
            seen = set(cuts)
            for cut in cuts:  # it grows
                for leaf in sorted(cut) if len(cuts) < _MOST_CUTS else ():
                    if leaf in self._variables.definitions:
                        deeper = (cut - {leaf}).union(self._variables.operands(leaf))
                        if len(deeper) <= _GROUP_LEAVES + 1 and deeper not in seen:
                            seen.add(deeper)
                            cuts.append(deeper)
            self._cuts[node] = [c for c in cuts[1:] if len(c) <= _GROUP_LEAVES and c <= self._built]
        return self._cuts[node]

    def _tables(self, leaves: list[int], tops: set[int]) -> tuple[dict[int, int], int]:
        inner, stack = set(tops), list(tops)
        while stack:
            below = set(self._variables.operands(stack.pop())).difference(inner, leaves)
            inner |= below
            stack += below
        self._opened |= inner
        return self._variables.tables(leaves, inner)

    def _substitution(self, leaves: list[int], group: set[int]) -> Change:
        """What writing a group of variables over its leaves adds to the polynomial."""
        tables, ones = self._tables(leaves, group)
        factors = list(map(self._variables.literal, leaves))
        replaced = list(map(self._variables.literal, sorted(group)))
        local = frozenset(factors + replaced)
        expansions: dict[Monomial, list[tuple[Monomial, int]]] = {}
        change: Change = defaultdict(int)
        for monomial in set().union(*[self._total.uses[literal] for literal in replaced]):
            amount, part, rest = self._total.terms[monomial], monomial & local, monomial - local
            if part not in expansions:
                table = reduce(and_, [tables[x >> 1] ^ ones * (x & 1) for x in part])
                expansions[part] = table_terms(table, factors)
            change[monomial] -= amount
            for other, times in expansions[part]:
                change[rest | other] += amount * times
        return change

    def _open_adders(self) -> bool:
        """Try the summands of each adder in place of its digits."""
        total, variables, gained = self._total, self._variables, False
        for adder in dict.fromkeys(map(self._owners.get, self._suspects())):
            if not isinstance(adder, Heap) or 0 not in adder.digits:
                continue
            summands, digits = _whole_part(adder)
            zero = variables.linear(summands + digits)
            literals = [variables.literal(digit >> 1) for digit, _ in digits]
            usual = median(len(total.uses[literal]) for literal in literals)
            pivot = next((x for x in literals if 2 * len(total.uses[x]) > usual), literals[0])
            # Without its top digits, it is 0 only modulo what the next one would weigh.
            modulus = 1 << len(digits) if largest_sum(summands) >> len(digits) else 0
            gained |= self._take(total.cancelling(frozenset([pivot]), zero, modulus))
        return gained

    def _use_relations(self) -> bool:
        """Try what is known of the variables that are most often multiplied with each other."""
        gained, high = False, [sorted(m) for m in self._total.terms if 2 < len(m) <= _MOST_FACTORS]
        for size in (2, 3) if len(high) * _MOST_FACTORS < self._work else ():
            counts = Counter(part for m in high for part in combinations(m, size))
            self._work -= counts.total()
            for group in nlargest(_RELATIONS, sorted(counts), key=counts.__getitem__):
                for zero in self._relations(group) if counts[group] >= _RELATIONS else ():
                    pivots = sorted((m for m in zero if len(m) > 1), key=len, reverse=True)
                    gained |= any(self._take(self._total.cancelling(m, zero)) for m in pivots)
        return gained

    def _relations(self, group: tuple[int, ...]) -> Iterator[Change]:
        """Polynomials that are 0: rows that never occur, and opened nodes less their formulas."""
        if max(group) >> 1 < len(self._aig):
            for row in impossible_rows(self._aig, group):
                yield dict(table_terms(1 << row, group))
        leaves = [literal >> 1 for literal in group]
        for node in sorted(self._opened & self._built):
            if frozenset(leaves) in self._cuts_of(node):
                (tables, ones), literal = (
                    self._tables(leaves, {node}),
                    self._variables.literal(node),
                )
                formula = table_terms(tables[node] ^ ones * (literal & 1), group)
                yield {frozenset([literal]): -1, **dict(formula)}


def _whole_part(adder: Heap) -> tuple[list[tuple[int, int]], list[tuple[int, int]]]:
    """The terms of an adder's low columns and of minus their sum, up to a carry if need be."""
    known = next(place for place in count() if place not in adder.digits)
    columns, digits = adder.columns, [adder.digits[place] for place in range(known)]
    top = max((place for place in adder.carries if place <= known), default=0)
    if top and largest_sum(weighed(columns)) >> known:
        columns, digits = columns[:top], [*digits[:top], adder.carries[top]]
    return weighed(columns), [(digit, -1 << place) for place, digit in enumerate(digits)]


def _subsets(cut: frozenset[int]) -> Iterator[frozenset[int]]:
    return (frozenset(part) for n in range(len(cut)) for part in combinations(cut, n + 1))
