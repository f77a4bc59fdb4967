"""Replacing heaps, with the logic that feeds them, by new ones made from their polynomials."""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce
from itertools import zip_longest
from typing import NamedTuple

from threshold_logic.blocks.products import Number, Products, as_columns
from threshold_logic.core.draft import FALSE, TRUE

from .aig import Aig
from .algebra import Polynomial, Variables
from .cells import AND, Definition
from .factoring import Product, factor
from .heaps import Heap
from .network import Network, Step
from .unfolding import Unfolder
from .words import likely_words, with_words

_LEAST_NODES = 12  # that only a heap reads, for its polynomial to be worth a look


class Formula(NamedTuple):
    """A heap's sum as it stands, and as products and a rest."""

    total: Polynomial
    products: list[Product]
    rest: Polynomial


class Formulas(NamedTuple):
    """A network, and the formulas of some of its heaps."""

    network: Network
    by_heap: dict[Heap, Formula]


def find_formulas(network: Network, aig: Aig) -> Formulas:
    """The formulas of heaps and of output words."""
    words = likely_words(network)
    by_heap = _heap_formulas(with_words(network, words), aig)
    return Formulas(with_words(network, {h: w for h, w in words.items() if h in by_heap}), by_heap)


def _heap_formulas(network: Network, aig: Aig) -> dict[Heap, Formula]:
    """The heaps that take fewer gates by their polynomials, or that hold a wide product."""
    variables = Variables(network.definitions)
    unfolder, formulas, gone = Unfolder(network, variables, aig), {}, set[Step]()
    for heap in reversed(network.heaps):
        if heap in gone or not heap.digits or heap.carries or heap.functions or heap.chosen:
            continue
        if len(private := unfolder.private_nodes(heap)) < _LEAST_NODES:
            continue
        if (total := unfolder.polynomial(heap, private)) is None:
            continue
        replaced = unfolder.replaced(private, total)
        products, rest = factor(total, variables)
        saved = network.rough_gates(replaced) - sum(0.4 + 0.3 * len(m) for m in total.products())
        if saved > 1 + len(replaced) / 20 or (products and saved > -len(heap.digits)):
            formulas[heap] = Formula(total, products, rest)
            gone |= replaced
    return formulas


def multiplied_out(found: Formulas, levels: int) -> Network:
    """The network with those heaps made anew, and their products split up to `levels` times."""
    network, formulas = found
    maker = _Maker(network)
    for step in network.order:
        if isinstance(step, Heap) and step in formulas:
            step = maker.heap(step, formulas[step], levels)
        maker.network.order.append(step)
    return maker.network.pruned()


class _Maker:
    """Adds ANDs and adders to a copy of a network."""

    def __init__(self, network: Network) -> None:
        self.network = network._replace(
            order=[], operands=dict(network.operands), definitions=dict(network.definitions)
        )
        self._fresh: Iterator[int] = network.fresh_literals()
        self._ands: dict[tuple[int, int], int] = {}

    def heap(self, old: Heap, formula: Formula, levels: int) -> Heap:
        rest = formula.rest if levels else formula.total
        bits = Products(rest.width, self._both, self._add)
        for left, right, sign, shift in formula.products if levels else ():
            bits.multiply(left, right, sign << shift, levels)
        for monomial, amount in sorted((sorted(m), n) for m, n in rest.terms.items()):
            bits.weights[reduce(self._both, monomial) if monomial else TRUE] += amount
        extra = rest.width - formula.total.width
        digits = {place + extra: digit for place, digit in old.digits.items()}
        return Heap(as_columns(bits.weights, rest.width), digits)

    def _both(self, a: int, b: int) -> int:
        if a ^ b == 1:
            return FALSE
        if (pair := (min(a, b), max(a, b))) not in self._ands:
            literal = self._ands[pair] = next(self._fresh)
            self.network.definitions[literal >> 1] = Definition(AND, pair)
            self.network.operands[literal >> 1] = list(pair)
            self.network.order.append(literal >> 1)
        return self._ands[pair]

    def _add(self, a: Number, b: Number) -> Number:
        adder = Heap([[x for x in pair if x] for pair in zip_longest(a, b, fillvalue=FALSE)])
        self.network.order.append(adder)
        return adder.overflow(0, self._fresh)
