"""Turning ordered steps into the program that the interpreter runs."""

from __future__ import annotations

from typing import Any

import numpy as np

from threshold_logic.core.jit import jit

from .operations import COUNT_7, COUNT_15, LOAD, PLAIN_COUNT_7, STOP, STORE
from .ordering import Links, operand_span
from .steps import Steps


@jit
def assemble(steps: Steps, links: Links, order: Any) -> tuple[Any, int]:
    """The program and how many slots it needs.

    Literals become slots, the one freed last being used first. Bit 8 + i of
    an opcode says that operand i is inverted.
    """
    code = np.zeros(len(steps.tape) + 2, np.int32)
    holders = np.zeros(steps.nodes, np.int32)  # per node: twice its slot, plus 1 if kept inverted
    unread = np.zeros(steps.nodes, np.int32)
    free = np.zeros(steps.nodes, np.int32)
    end = slots = spare = 0
    last_load = len(steps.tape) - 2  # a harmless place, until there has been one
    for step in order:
        start = steps.starts[step]
        first, last = operand_span(steps, step)
        opcode, shift, flags = steps.tape[start], end - start, 0
        for at in range(first, last):
            node = steps.tape[at] >> 1
            code[at + shift] = holders[node] >> 1
            flags |= ((holders[node] ^ steps.tape[at]) & 1) << (at - first)
            unread[node] -= 1
            if not unread[node]:
                free[spare] = holders[node] >> 1
                spare += 1
        if not flags and opcode in (COUNT_7, COUNT_15):
            opcode += PLAIN_COUNT_7 - COUNT_7
        for at in range(start + 1, first):
            if not spare:
                free[0], spare = slots, 1
                slots += 1
            spare -= 1
            holders[steps.tape[at] >> 1] = 2 * free[spare] + (steps.tape[at] & 1)
            code[at + shift] = free[spare]
        for at in range(start + 1, first):
            node = steps.tape[at] >> 1
            unread[node] = links.reader_starts[node + 1] - links.reader_starts[node]
            if not unread[node]:
                free[spare] = holders[node] >> 1
                spare += 1
        if opcode in (LOAD, STORE):
            code[last + shift] = steps.tape[last]
        if opcode == LOAD:
            code[end + 3] = code[last_load + 3] = code[end + 2]
            last_load = end
        code[end] = opcode | flags << 8
        end = steps.starts[step + 1] + shift
    code[end] = STOP
    return code, slots
