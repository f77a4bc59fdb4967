"""Comparing numbers before one of them is selected, where the selection costs more.

A multiplexer takes two gates a bit, and a comparison one gate for several. So `(s ? a : b) > c` is
cheaper as `s ? a > c : b > c`, and the multiplexers go, or merge into those that read them next.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from threshold_logic.core.draft import FALSE

from .cells import CHOICE, Definition
from .heaps import Heap
from .matching import Operands
from .network import Network, outputs_of

_LEAST_BITS = 4
_MOST_SELECTS = 2  # of one comparison; each doubles it

Choices = dict[int, list[Operands]]  # by node: select, then, otherwise
Cases = dict[int, tuple[int, int]]  # by node, what it is when a select is 0 and when it is 1


def distributed(network: Network, choices: Choices) -> Network | None:
    """The network with its comparisons ahead of the multiplexers; None if none has any."""
    reads = Counter(x >> 1 for step in network.order for x in network.reads(step))
    reads.update(x >> 1 for x in network.sinks * 2)
    result = network._replace(
        order=[], operands=dict(network.operands), definitions=dict(network.definitions)
    )
    built, fresh = set(range(network.first_gate)), network.fresh_literals()

    def add(heap: Heap, selects: int) -> None:
        nodes = [x >> 1 for x in heap.inputs() if x >> 1 in network.operands and reads[x >> 1] <= 2]
        select, cases = _best_select(nodes, choices, built) if selects else (0, {})
        if len(cases) < max(_LEAST_BITS, len(heap.columns) // 2):
            result.order.append(heap)
            return
        halves = [_cofactor(heap, cases, value, fresh) for value in (0, 1)]
        for half in halves:
            add(half, selects - 1)
        for literal, low, high in zip(heap.outputs(), *map(Heap.outputs, halves), strict=True):
            node, flip = literal >> 1, literal & 1
            result.operands[node] = [select, high ^ flip, low ^ flip]
            result.definitions[node] = Definition(CHOICE, tuple(result.operands[node]))
            result.order.append(node)

    for step in network.order:
        if isinstance(step, Heap) and _is_comparison(step):
            add(step, _MOST_SELECTS)
        else:
            result.order.append(step)
        built.update(outputs_of(step))
    return result.pruned() if len(result.order) > len(network.order) else None


def _is_comparison(heap: Heap) -> bool:
    return heap.has_two_rows and not heap.chosen and 4 * len(heap.outputs()) <= len(heap.columns)


def _best_select(nodes: list[int], choices: Choices, built: set[int]) -> tuple[int, Cases]:
    """The literal that selects for most of some nodes, and their cases."""
    found: dict[int, Cases] = {}
    for node in nodes:
        for cut in choices.get(node, ()):
            if built.issuperset(x >> 1 for x in cut):
                select, then, otherwise = cut
                cases = (then, otherwise) if select & 1 else (otherwise, then)
                found.setdefault(select & ~1, {})[node] = cases
    return max(found.items(), key=lambda item: len(item[1]), default=(FALSE, {}))


def _cofactor(heap: Heap, cases: Cases, value: int, fresh: Iterator[int]) -> Heap:
    def bit(literal: int) -> int:
        return cases[literal >> 1][value] ^ (literal & 1) if literal >> 1 in cases else literal

    return Heap(
        [list(map(bit, column)) for column in heap.columns],
        dict(zip(heap.digits, fresh, strict=False)),
        dict(zip(heap.carries, fresh, strict=False)),
        dict(zip(fresh, heap.functions.values(), strict=False)),
    )
