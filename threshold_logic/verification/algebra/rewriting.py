"""Rewriting polynomials towards the sources, by steps that keep their value on every row.

Only terms with odd coefficients are rewritten. The even ones belong to later columns of a sum.
"""

from __future__ import annotations

import heapq
import itertools
from collections.abc import Callable, Sequence
from functools import reduce

from threshold_logic.lowering import XOR_NODE

from ..deadline import Deadline
from .cells import Cell, sample_of
from .knowledge import Knowledge
from .polynomials import (
    Monomial,
    Polynomial,
    inverse,
    odd_terms,
    parity,
    product,
    united,
    weighted_sum,
)

_MOST_CHURN = 30  # terms written, for each that may be held
_LOCAL_TERMS = 50
_PER_TERM = 1.5  # for `Deadline.spend`


class Rewriter:
    """Knows for each node a polynomial that equals it, whose odd terms have only earlier nodes.

    Attributes:
        nodes: The node of each variable. The first variable of a term is rewritten first.
        spent: The work so far, as for `Deadline.spend`.
    """

    def __init__(self, known: Knowledge, samples: Sequence[int], deadline: Deadline) -> None:
        self._known, self._deadline = known, deadline
        self._definitions: dict[tuple[int, bool], Polynomial] = {}
        self.nodes = _rewriting_order(known)
        self._samples, self.spent = samples, 0.0
        self._products: dict[Monomial, Polynomial | None] = {}
        self._variables = sorted(range(len(self.nodes)), key=self.nodes.__getitem__)

    def value(self, literal: int) -> Polynomial:
        """A literal in terms of the earliest node that equals it."""
        node, inverted = divmod(self._known.resolved(literal), 2)
        if not node:
            return {(): 1} if inverted else {}
        return _of_variable(self._variables[node], inverted)

    def level(self, monomial: Monomial) -> int:
        """How far a monomial is from the sources."""
        return self._known.levels[self.nodes[monomial[0]]] if monomial else 0

    def digit_value(self, cell: Cell) -> Polynomial:
        """An adder's digit in terms of its bits and its carry."""
        bits = [self.value(bit) for bit in cell.bits]
        if cell.carry is None:
            return reduce(parity, bits)
        return weighted_sum([*((1, bit) for bit in bits), (-2, self.value(cell.carry))])

    def gate_value(self, node: int) -> Polynomial:
        """A node in terms of its operands."""
        network = self._known.miter.network
        combine = parity if network.kinds[node] == XOR_NODE else product
        return combine(*map(self.value, network.operands(node)))

    def through_adders(self, polynomial: Polynomial) -> Polynomial:
        """Replace each digit that stands alone in an odd term. That keeps a sum linear."""
        aliases, cells = self._known.aliases, self._known.cells

        def is_digit(monomial: Monomial) -> bool:
            node = self.nodes[monomial[0]]
            return (node in cells and len(monomial) == 1) or aliases[node] >> 1 != node

        return self._rewritten(polynomial, is_digit, 8 * len(aliases))

    def through_gates(self, polynomial: Polynomial, most_terms: int) -> Polynomial:
        """Rewrite until the odd terms have only sources, or the polynomial grows too large."""
        return self._rewritten(polynomial, self._is_inner, most_terms, simplifying=True)

    def ones_for_odd_value(self, odd: Sequence[Monomial]) -> list[int] | None:
        """If terms have only sources, those to set to 1 so that their sum is odd."""
        if any(monomial and self._is_inner(monomial) for monomial in odd):
            return None
        return [self.nodes[variable] for variable in min(odd, key=len)]

    def _is_inner(self, monomial: Monomial) -> bool:
        return self.nodes[monomial[0]] > self._known.miter.network.source_count

    def _rewritten(
        self,
        polynomial: Polynomial,
        is_open: Callable[[Monomial], bool],
        most_terms: int,
        *,
        simplifying: bool = False,
    ) -> Polynomial:
        terms, heap, written = dict(polynomial), odd_terms(polynomial), 0
        heapq.heapify(heap)
        while heap and len(terms) < most_terms and written < _MOST_CHURN * most_terms:
            monomial = heapq.heappop(heap)
            if not (monomial and terms.get(monomial, 0) & 1 and is_open(monomial)):
                continue
            self._deadline.check()
            factor, rest = terms.pop(monomial), monomial[1:]
            if rest and simplifying and (simpler := self._simpler(monomial)):
                definition, rest = simpler
            else:
                definition = self._definition(self.nodes[monomial[0]], is_alone=not rest)
            written += len(definition)
            for part, coefficient in definition.items():
                term = united(part, rest)
                if total := terms.get(term, 0) + factor * coefficient:
                    terms[term] = total
                    if total & coefficient & 1:
                        heapq.heappush(heap, term)
                else:
                    del terms[term]
        self._deadline.spend(work := _PER_TERM * (written + len(polynomial)))
        self.spent += work
        return terms

    def _simpler(self, monomial: Monomial) -> tuple[Polynomial, Monomial] | None:
        """A linear polynomial for the product of the first variable and another, and the rest."""
        for place, other in enumerate(monomial[1:], 1):
            pair = monomial[0], other
            if pair not in self._products:
                self._products[pair] = self._linear_product(*pair)
            if (linear := self._products[pair]) is not None:
                return linear, monomial[1:place] + monomial[place + 1 :]
        return None

    def _linear_product(self, x: int, y: int) -> Polynomial | None:
        """The product of two variables is linear if some pair of values never occurs."""
        for a, b in itertools.product(
            *((2 * self.nodes[v], 2 * self.nodes[v] + 1) for v in (x, y))
        ):
            if not sample_of(self._samples, a) & sample_of(self._samples, b):
                both = product(*(_of_variable(v, literal & 1) for v, literal in ((x, a), (y, b))))
                is_known = (min(a, b), max(a, b)) in self._known.exclusive
                # It is 0 or 1, so if it is even it is 0.
                if is_known or not odd_terms(self._rewritten(both, self._is_inner, _LOCAL_TERMS)):
                    return weighted_sum([(1, {(x, y): 1}), (-both[x, y], both)])
        return None

    def _definition(self, node: int, *, is_alone: bool) -> Polynomial:
        if self._known.aliases[node] >> 1 != node:
            return self.value(2 * node)
        if (node, is_alone) not in self._definitions:
            if cell := self._known.cells.get(node):
                # Within a product a carry has nothing to cancel against.
                definition = self.digit_value(cell if is_alone else cell._replace(carry=None))
                if self._known.resolved(cell.digit) & 1:
                    definition = inverse(definition)
            else:
                definition = self.gate_value(node)
            self._definitions[node, is_alone] = definition
        return self._definitions[node, is_alone]


def _of_variable(variable: int, inverted: int) -> Polynomial:
    return {(): 1, (variable,): -1} if inverted else {(variable,): 1}


def _rewriting_order(known: Knowledge) -> list[int]:
    """Each node as soon as its readers are done, so that products cancel before they spread."""
    network, count = known.miter.network, len(known.aliases)
    distances = [count] * (network.source_count + 1) + [0] * (count - network.source_count - 1)
    for node in range(count - 1, network.source_count, -1):
        if known.aliases[node] >> 1 == node:
            cell, distance = known.cells.get(node), distances[node] + 1
            for operand in map(known.node, cell.bits if cell else network.operands(node)):
                distances[operand] = max(distances[operand], distance)
    return sorted(range(count), key=distances.__getitem__)
