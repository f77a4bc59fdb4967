"""Polynomials in 0/1 literals, with whole coefficients modulo a power of two."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import TypeAlias

from threshold_logic.core.draft import TRUE

from .cells import AND, Definition
from .windows import input_columns

Monomial: TypeAlias = frozenset[int]  # the AND of these literals
Change: TypeAlias = dict[Monomial, int]  # terms to add

ONE: Monomial = frozenset()


class Polynomial:
    """A sum of terms. Each node occurs in one polarity only, so equal terms always meet.

    Attributes:
        terms: The coefficients that are not 0.
        uses: By literal, the monomials that have it.
    """

    def __init__(self, width: int) -> None:
        self.width, self._mask = width, (1 << width) - 1
        self.terms: dict[Monomial, int] = {}
        self.uses: defaultdict[int, set[Monomial]] = defaultdict(set)

    def add(self, change: Change) -> None:
        """Add terms."""
        terms, uses = self.terms, self.uses
        for monomial, amount in change.items():
            before = terms.get(monomial, 0)
            if after := before + amount & self._mask:
                terms[monomial] = after
                for literal in () if before else monomial:
                    uses[literal].add(monomial)
            elif before:
                del terms[monomial]
                for literal in monomial:
                    uses[literal].remove(monomial)

    def growth(self, change: Change) -> int:
        """How many more products there would be after adding terms."""
        terms, mask, count = self.terms, self._mask, 0
        for monomial, amount in change.items():
            if len(monomial) > 1:
                before = terms.get(monomial, 0)
                count += bool(before + amount & mask) - bool(before)
        return count

    def variables(self) -> list[int]:
        """The literals that occur."""
        return [literal for literal, monomials in self.uses.items() if monomials]

    def products(self) -> list[Monomial]:
        """The monomials that take a gate."""
        return [monomial for monomial in self.terms if len(monomial) > 1]

    def cancelling(self, pivot: Monomial, zero: Change, modulus: int = 0) -> Change:
        """Multiples of a polynomial that is 0, which cancel the terms that have one of its own.

        With a `modulus`, it is only known to be a multiple of that.
        """
        change: Change = defaultdict(int)
        for monomial in set.intersection(*[self.uses[x] for x in pivot]) if zero.get(pivot) else ():
            times, rest = -self.signed(monomial) // zero[pivot], monomial - pivot
            if not times * modulus & self._mask:
                for other, amount in zero.items():
                    change[rest | other] += amount * times
        return change

    def widened(self, places: int) -> Polynomial:
        """A copy with that many more places below."""
        wider = Polynomial(self.width + places)
        wider.add({monomial: amount << places for monomial, amount in self.terms.items()})
        return wider

    def signed(self, monomial: Monomial) -> int:
        """The coefficient that is nearest to 0."""
        half = 1 << self.width - 1
        return (self.terms.get(monomial, 0) + half & self._mask) - half


class Variables:
    """Nodes as variables, each in the polarity in which ANDs mostly read it.

    An inverted factor would double the terms.
    """

    def __init__(self, definitions: dict[int, Definition]) -> None:
        self.definitions = definitions
        reads = Counter(x for d in definitions.values() if d.operation == AND for x in d.operands)
        self._literals = {x >> 1: x for x, _ in reversed(reads.most_common())}

    def literal(self, node: int) -> int:
        """The variable of a node."""
        return self._literals.get(node, 2 * node)

    def operands(self, node: int) -> list[int]:
        """The nodes that a node reads."""
        return list(dict.fromkeys(x >> 1 for x in self.definitions[node].operands if x > TRUE))

    def linear(self, terms: Iterable[tuple[int, int]]) -> Change:
        """A weighted sum of any literals."""
        change: Change = defaultdict(int)
        for literal, weight in terms:
            variable = self.literal(literal >> 1)
            if literal != variable:
                change[ONE] += weight
            if literal > TRUE:
                change[frozenset([variable])] += weight if literal == variable else -weight
        return change

    def tables(self, leaves: list[int], inner: Iterable[int]) -> tuple[dict[int, int], int]:
        """Nodes' truth tables over the variables of some leaves, and the table that is all 1."""
        ones = (1 << (1 << len(leaves))) - 1
        tables = {0: 0}
        for leaf, column in zip(leaves, input_columns(len(leaves)), strict=True):
            tables[leaf] = column ^ ones * (self.literal(leaf) & 1)
        for node in sorted(inner):
            tables[node] = self.definitions[node].table(tables, ones)
        return tables, ones

    def terms(self, node: int) -> list[tuple[Monomial, int]]:
        """A node's variable in those of its operands."""
        tables, ones = self.tables(leaves := self.operands(node), [node])
        table = tables[node] ^ ones * (self.literal(node) & 1)
        return table_terms(table, list(map(self.literal, leaves)))


def negated(change: Change) -> Change:
    """The terms that undo a change."""
    return {monomial: -amount for monomial, amount in change.items()}


def table_terms(table: int, literals: Sequence[int]) -> list[tuple[Monomial, int]]:
    """The polynomial of a truth table over literals, of which the first is most significant."""
    at = literals.__getitem__
    return [(frozenset(map(at, used)), n) for used, n in _expansion(table, len(literals))]


@lru_cache(maxsize=4096)
def _expansion(table: int, count: int) -> list[tuple[tuple[int, ...], int]]:
    """Each term as the positions of its inputs: f = f0 + x * (f1 - f0)."""
    if table == 0 or count == 0:
        return [((), 1)] * table
    half = 1 << count - 1
    low = dict(_expansion(table & (1 << half) - 1, count - 1))
    step = dict(_expansion(table >> half, count - 1))
    for used, amount in low.items():
        step[used] = step.get(used, 0) - amount
    # Positions count from the end, so that they mean the same in both halves.
    return [*low.items(), *(((-count, *used), n) for used, n in step.items() if n)]
