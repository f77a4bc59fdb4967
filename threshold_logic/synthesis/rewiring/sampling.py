"""The sample rows, which learn from the solver's counterexamples.

The first few words hold the latest counterexamples and their neighbours. A row there that decides
a fit moves to the other words, in place of one that has decided nothing for a while.
"""

from __future__ import annotations

import random

import numpy as np

from ..kernels.compiling import Array, Record, helper, widened
from .state import WORDS, below, simulate_all

USEFUL = 2  # the rounds of replacement that a row outlasts once it has decided a fit
_RANDOM_WORDS = 32
_FRESH_WORDS = 4


def first_rows(sources: int, seed: int) -> Array:
    """Words for each source: all rows if they fit, else random ones, some sparse and some dense."""
    if sources < (64 * WORDS).bit_length():
        bits = np.arange(max(1 << sources, 64)) >> np.arange(sources)[:, None] & 1
        return np.packbits(bits, axis=1, bitorder="little").view("<i8")
    noise = random.Random(seed).randbytes(3 * sources * _RANDOM_WORDS * 8)
    rows, a, b = np.frombuffer(noise, "<i8").reshape(3, sources, _RANDOM_WORDS).copy()
    rows[:, 1::4] &= (a & b)[:, 1::4]
    rows[:, 3::4] |= (a | b)[:, 3::4]
    return rows


@helper
def add_neighbourhood(state: Record, solver: Record) -> int:
    """Fill a word with the solver's row and rows that differ from it in one source; return it."""
    word: int = (state.fresh_word + 1) % _FRESH_WORDS
    state.fresh_word = word
    for row in range(64 * word, 64 * word + 64):
        if state.useful[row]:
            _keep_row(state, row)
    model, count = below(state, state.words), 0
    for source in range(1, state.sources):
        state.values[source, word] = state.values[source, model]
        if solver.is_true[2 * source] | solver.is_true[2 * source + 1]:
            state.values[source, word] = -widened(solver.is_true[2 * source])
            state.stack[count] = source
            count += 1
    for bit in range(1, 64 if count else 0):
        state.values[state.stack[below(state, count)], word] ^= 1 << bit
    simulate_all(state, word, word + 1)
    return word


@helper
def _keep_row(state: Record, row: int) -> None:
    while True:
        state.next_row = max((state.next_row + 1) % (64 * state.words), 64 * _FRESH_WORDS)
        if not state.useful[state.next_row]:
            break
        state.useful[state.next_row] -= 1
    word, bit = state.next_row >> 6, state.next_row & 63
    state.useful[row], state.useful[state.next_row] = 0, USEFUL
    for node in range(state.nodes):
        differs = state.values[node, word] >> bit ^ state.values[node, row >> 6] >> (row & 63)
        state.values[node, word] ^= (differs & 1) << bit
    for value in range(2):  # the move under way has the row where it was
        state.duty[value, word] &= ~(1 << bit)
    state.work += 3 * state.nodes
