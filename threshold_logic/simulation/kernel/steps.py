"""A cover as a list of steps that read and write literals, not yet in their final order."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from threshold_logic.core.jit import jit, jit_inner
from threshold_logic.lowering import COUNT_NODE

from .candidates import NO_PARTNER, is_sum
from .covering import Cover
from .cuts import SIZE, TRUTH
from .graph import Graph
from .operations import (
    COUNT_7,
    COUNT_15,
    FULL_ADDER,
    HALF_ADDER,
    LOAD,
    RESULT_COUNTS,
    STEP_LENGTHS,
    STORE,
    ZERO,
    matches,
)


class Steps(NamedTuple):
    """Step s is `tape[starts[s]:starts[s + 1]]`: opcode, results, operands and any port.

    A result is the literal that the instruction's value equals. The stores come last.
    """

    tape: Any
    starts: Any
    nodes: int


def list_steps(graph: Graph, cover: Cover) -> Steps:
    """One step for each source, instruction, counter and sink that is needed."""
    most = int(np.count_nonzero(cover.uses)) + len(graph.sinks)
    tape = np.empty(6 * most + len(graph.counted), np.int32)
    starts = np.zeros(most + 1, np.int32)
    count = _list(graph, cover, matches(), tape, starts, np.zeros(len(graph.kinds), np.bool_))
    return Steps(tape[: starts[count]], starts[: count + 1], len(graph.kinds))


@jit
def _list(graph: Graph, cover: Cover, table: Any, tape: Any, starts: Any, done: Any) -> int:
    count = 0
    for node in range(len(graph.kinds)):
        at, is_counter = starts[count], graph.kinds[node] == COUNT_NODE
        if not cover.uses[node] or done[node] or (is_counter and graph.right[node]):
            continue
        if node <= graph.sources:
            tape[at], tape[at + 1], tape[at + 2] = LOAD if node else ZERO, 2 * node, node - 1
        elif is_counter:
            _write_counter(graph, node, tape, at)
        else:
            _write_cell(cover, table, node, tape, at, done)
        count += 1
        starts[count] = at + STEP_LENGTHS[tape[at]]
    for port in range(len(graph.sinks)):
        at = starts[count]
        tape[at], tape[at + 1], tape[at + 2] = STORE, graph.sinks[port], port
        count += 1
        starts[count] = at + STEP_LENGTHS[STORE]
    return count


@jit_inner
def _write_counter(graph: Graph, node: int, tape: Any, at: int) -> None:
    start = graph.left[node]
    size = graph.counted[start]
    tape[at] = opcode = FULL_ADDER if size == 3 else COUNT_7 if size == 7 else COUNT_15
    digits = RESULT_COUNTS[opcode]
    for place in range(digits):
        tape[at + 1 + place] = 2 * (node + place)
    for i in range(size):
        tape[at + 1 + digits + i] = graph.counted[start + 1 + i]


@jit_inner
def _write_cell(cover: Cover, table: Any, node: int, tape: Any, at: int, done: Any) -> None:
    """Write a node's instruction, or the adder that gives both it and its partner."""
    cuts, cut = cover.candidates.cuts, cover.chosen[node]
    partner = cover.candidates.partners[cut]
    other = partner // cover.candidates.stride
    paired = partner != NO_PARTNER and other > node and not done[other]
    paired = paired and cover.uses[other] > 0 and cover.chosen[other] == partner
    if paired:
        done[other] = True
        if is_sum(cuts[cut, TRUTH]):
            cut, partner, node, other = partner, cut, other, node
    match, size = table[cuts[cut, TRUTH]], cuts[cut, SIZE]
    inversions = 0
    for i in range(size):
        feed = match >> (9 + 3 * i) & 7
        tape[at + 2 + paired + i] = 2 * cuts[cut, feed >> 1] + (feed & 1)
        inversions ^= feed & 1
    tape[at], tape[at + 1 + paired] = match & 0xFF, 2 * node + (match >> 8 & 1)
    if paired:
        tape[at] = HALF_ADDER if size == 2 else FULL_ADDER
        tape[at + 1] = 2 * other + (inversions ^ (cuts[partner, TRUTH] & 1))
