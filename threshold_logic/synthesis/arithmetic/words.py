"""Guessing which outputs are the digits of one number.

Any literals are the digits of their own weighted sum, so a guess needs no proof. A right one lets
a polynomial start above an adder that was found only in pieces.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from .cells import XOR, Definition
from .heaps import Heap
from .network import Network

_LEAST_DIGITS = 4
_NEARBY = 4  # levels, within which neighbouring digits read a common node
_WHOLE = 0.9  # the share of a word's digits from one heap, for that heap to be enough

Word = dict[int, int]  # by position among the sinks, lowest digit first: a new literal for it


def likely_words(network: Network) -> dict[Heap, Word]:
    """A heap of one row for each run of sinks that looks like a sum of which no heap has all."""
    sinks, definitions, fresh = network.sinks, network.definitions, network.fresh_literals()
    owners = {x >> 1: heap for heap in network.heaps for x in heap.digits.values()}
    words = {}
    for run in _runs(sinks, definitions):
        nodes = [sinks[position] >> 1 for position in run]
        xors = sum(node in definitions and definitions[node].operation == XOR for node in nodes)
        shares = Counter(owners[node] for node in nodes if node in owners)
        if 2 * xors > len(run) and 0 < max(shares.values(), default=0) < _WHOLE * len(run):
            word = dict(zip(run if nodes[0] < nodes[-1] else run[::-1], fresh, strict=False))
            words[Heap([[sinks[at]] for at in word], dict(enumerate(word.values())))] = word
    return words


def with_words(network: Network, words: dict[Heap, Word]) -> Network:
    """The network whose sinks pass through those heaps."""
    renamed = {position: literal for word in words.values() for position, literal in word.items()}
    sinks = [renamed.get(position, literal) for position, literal in enumerate(network.sinks)]
    return network._replace(order=[*network.order, *words], sinks=sinks)


def _runs(sinks: list[int], definitions: dict[int, Definition]) -> Iterator[range]:
    start, before = 0, set[int]()
    for position, literal in enumerate([*sinks, 0]):
        near = {literal >> 1}
        for _ in range(_NEARBY):
            near |= {x >> 1 for n in near if n in definitions for x in definitions[n].operands}
        if near.isdisjoint(before):
            if position - start >= _LEAST_DIGITS:
                yield range(start, position)
            start = position
        before = near - {0}
