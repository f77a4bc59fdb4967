"""Ordering steps so that a value is read soon after it is written, while it is in the cache.

A step runs when a goal needs it, depth first, or as soon as it frees as many slots as it takes.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from threshold_logic.core.jit import jit, jit_inner

from .operations import OPERAND_COUNTS, RESULT_COUNTS
from .steps import Steps


class Links(NamedTuple):
    """Which step writes each node, and which steps read it."""

    writers: Any
    reader_starts: Any
    readers: Any


@jit_inner
def operand_span(steps: Steps, step: int) -> tuple[int, int]:
    """Where a step's operands lie on the tape. Its results lie between its opcode and them."""
    at = steps.starts[step]
    first = at + 1 + RESULT_COUNTS[steps.tape[at]]
    return first, first + OPERAND_COUNTS[steps.tape[at]]


@jit
def link(steps: Steps) -> Links:
    """Index the writers and readers."""
    writers = np.zeros(steps.nodes, np.int32)
    ends = np.zeros(steps.nodes + 2, np.int32)
    readers = np.zeros(len(steps.tape), np.int32)
    for step in range(len(steps.starts) - 1):
        first, last = operand_span(steps, step)
        for at in range(steps.starts[step] + 1, first):
            writers[steps.tape[at] >> 1] = step
        for at in range(first, last):
            ends[(steps.tape[at] >> 1) + 2] += 1
    for node in range(steps.nodes):
        ends[node + 2] += ends[node + 1]
    for step in range(len(steps.starts) - 1):
        first, last = operand_span(steps, step)
        for at in range(first, last):
            node = steps.tape[at] >> 1
            readers[ends[node + 1]] = step
            ends[node + 1] += 1
    return Links(writers, ends, readers)


@jit
def order_for(steps: Steps, links: Links, goals: Any) -> Any:
    """An order of all steps, pursuing the goals one after another."""
    count = len(steps.starts) - 1
    order, done = np.zeros(count, np.int32), np.zeros(count, np.int32)
    missing, unread = np.zeros(count, np.int32), np.zeros(steps.nodes, np.int32)
    stack = np.zeros(2 * len(steps.tape) + 1, np.int32)
    for step in range(count):
        missing[step] = OPERAND_COUNTS[steps.tape[steps.starts[step]]]
    for node in range(steps.nodes):
        unread[node] = links.reader_starts[node + 1] - links.reader_starts[node]
    placed = 0
    for goal in goals:
        stack[0], height = goal, 1
        while height:
            step = stack[height - 1]
            if done[step]:
                height -= 1
            elif missing[step]:
                stack[height] = _next_needed(steps, links, step, done)
                height += 1
            else:
                order[placed], done[step] = step, 1
                placed += 1
                height = _offer_next(steps, links, step, done, missing, unread, stack, height - 1)
    return order


@jit_inner
def _next_needed(steps: Steps, links: Links, step: int, done: Any) -> int:
    first, last = operand_span(steps, step)
    best = -1
    for at in range(first, last):
        writer = links.writers[steps.tape[at] >> 1]
        if not done[writer]:
            best = max(best, writer)  # the latest is likely the deepest, and needs most slots
    return best


@jit_inner
def _offer_next(
    steps: Steps, links: Links, step: int, done: Any, missing: Any, unread: Any, stack: Any,
    height: int,
) -> int:  # fmt: skip
    """Note that a step has run, and push the steps that are now free to run."""
    first, last = operand_span(steps, step)
    for at in range(first, last):
        unread[steps.tape[at] >> 1] -= 1
    for at in range(last - 1, steps.starts[step], -1):
        node, is_result = steps.tape[at] >> 1, at < first
        if is_result or unread[node] == 1:
            for index in range(links.reader_starts[node], links.reader_starts[node + 1]):
                reader = links.readers[index]
                missing[reader] -= is_result
                if not (done[reader] or missing[reader]) and _frees_enough(steps, reader, unread):
                    stack[height] = reader
                    height += 1
    return height


@jit_inner
def _frees_enough(steps: Steps, step: int, unread: Any) -> bool:
    first, last = operand_span(steps, step)
    freed = 0
    for at in range(first, last):
        freed += unread[steps.tape[at] >> 1] == 1
    return bool(freed >= first - steps.starts[step] - 1)
