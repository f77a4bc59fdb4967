"""Putting heaps and the logic around them in an order in which they can be built."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from .cells import CHOICE, Cover
from .heaps import Heap
from .network import Step, outputs_of


def build_order(
    operands: dict[int, list[int]], heaps: list[Heap], fresh: Iterator[int]
) -> list[Step]:
    """Order the heaps and the other nodes, which are given with the literals that they read.

    A heap whose low digits come back to its higher columns is cut in two there.
    """
    pending = {*operands, *(literal >> 1 for heap in heaps for literal in heap.outputs())}
    waiting: dict[int, list[Step]] = {}
    missing: dict[Step, int] = {}
    order: list[Step] = []

    def enter(step: Step) -> None:
        literals = step.inputs() if isinstance(step, Heap) else operands[step]
        nodes = [literal >> 1 for literal in literals if literal >> 1 in pending]
        missing[step] = len(nodes)
        for node in nodes:
            waiting.setdefault(node, []).append(step)
        if not nodes:
            order.append(step)

    steps: list[Step] = [*operands, *heaps]
    for step in steps:
        enter(step)
    # An output depends on all the columns up to its own, so the earliest can always be made.
    owner = {literal >> 1: heap for heap in heaps for literal in heap.outputs()}
    done = 0
    for earliest in sorted(owner):
        while earliest in pending:
            if done == len(order):
                missing[owner[earliest]] = -1
                for part in _cut(owner[earliest], pending, fresh):
                    owner.update((literal >> 1, part) for literal in part.outputs())
                    pending.update(literal >> 1 for literal in part.outputs())
                    enter(part)
            done += 1
            _release(order[done - 1], pending, waiting, missing, order)
    while done < len(order):
        done += 1
        _release(order[done - 1], pending, waiting, missing, order)
    return order


def _release(
    step: Step,
    pending: set[int],
    waiting: dict[int, list[Step]],
    missing: dict[Step, int],
    order: list[Step],
) -> None:
    for node in outputs_of(step):
        pending.discard(node)
        for reader in waiting.pop(node, ()):
            missing[reader] -= 1
            if not missing[reader]:
                order.append(reader)


def _cut(heap: Heap, pending: set[int], fresh: Iterator[int]) -> tuple[Heap, Heap]:
    """The columns whose bits are all made, and the rest, which adds what those carry."""
    at = next(i for i, column in enumerate(heap.columns) if any(x >> 1 in pending for x in column))
    assert at > 0
    low, high = Heap(heap.columns[:at]), Heap(heap.columns[at:], functions=heap.functions)
    low.digits = {place: x for place, x in heap.digits.items() if place < at}
    low.carries = {place: x for place, x in heap.carries.items() if place <= at}
    high.digits = {place - at: x for place, x in heap.digits.items() if place >= at}
    high.carries = {place - at: x for place, x in heap.carries.items() if place > at}
    high.add_number(0, low.overflow(at, fresh))
    return low, high


def note_choices(heap: Heap, cover: Cover, choosers: dict[int, int]) -> None:
    """Mark the digits that matter only under one condition, if most of them do.

    `choosers` gives, for a node, a multiplexer that has it as data.
    """
    found = {}
    for place, digit in heap.digits.items():
        node = choosers.get(digit >> 1)
        if node is not None and place < len(heap.columns) and len(cover.readers[digit >> 1]) == 1:
            select, then, otherwise = cover.definitions[node].operands
            if then >> 1 != digit >> 1:
                select, then, otherwise = select ^ 1, otherwise, then
            found[node] = select, (place, then ^ digit, otherwise)
    for enable, count in Counter(select for select, _ in found.values()).most_common(1):
        if heap.has_two_rows and 2 * count > len(heap.digits):
            heap.enable = enable
            heap.chosen = {node: use for node, (select, use) in found.items() if select == enable}
            for node in heap.chosen:
                for literal in cover.definitions[node].operands[1:]:
                    choosers.pop(literal >> 1, None)


def find_choosers(cover: Cover) -> dict[int, int]:
    """For each node that a multiplexer has as data, that multiplexer."""
    return {
        literal >> 1: node
        for node, definition in cover.definitions.items()
        if definition.operation == CHOICE
        for literal in definition.operands[1:]
    }
