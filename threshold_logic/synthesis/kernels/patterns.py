"""Simulating a window a chunk of rows at a time, so that a hopeless fit is given up early.

`values[chunk, slot]` holds a byte for each row. Slot 0 holds what the pivot must do there.
"""

from __future__ import annotations

from .compiling import Array, Record, helper
from .wiring import CHUNK

MUST_FIRE, MUST_REST = 1, 2
CHUNK_LEAVES = 8


@helper
def chunk_count(window: Record) -> int:
    count: int = 1 << max(window.leaves - CHUNK_LEAVES, 0)
    return count


@helper
def add_scaled(sums: Array, values: Array, weight: int) -> None:
    for row in range(CHUNK):
        sums[row] += weight * values[row]


@helper
def fill(sums: Array, value: int) -> None:
    for row in range(CHUNK):
        sums[row] = value


@helper
def simulate_next(window: Record, values: Array) -> bool:
    """Simulate one more chunk; False if on some row neither value of the pivot will do."""
    chunk, sums = values[window.simulated], window.sums
    for leaf in range(window.leaves):
        # Past the first eight, leaves are scrambled, so that every chunk is a fair sample.
        flip = window.simulated << CHUNK_LEAVES >> leaf & 1
        pattern, result = window.patterns[leaf], chunk[leaf + 1]
        for row in range(CHUNK):
            result[row] = pattern[row] ^ flip
    for slot in range(window.leaves + 1, window.slots + 1):
        if window.needed[slot]:
            fill(sums, -window.bound[slot])
            for edge in range(window.first_edge[slot], window.first_edge[slot + 1]):
                add_scaled(sums, chunk[window.source[edge]], window.weight[edge])
            result = chunk[slot]
            for row in range(CHUNK):
                result[row] = sums[row] > 0
            window.work += 2 + window.first_edge[slot + 1] - window.first_edge[slot]
    window.simulated += 1
    duty, conflicts = chunk[0], 0
    for row in range(CHUNK):
        duty[row] = 0
    for index in range(window.watch_count):
        watch = window.watches[index]
        seen, at_zero, at_one = chunk[watch[0]], chunk[watch[1]], chunk[watch[2]]
        for row in range(CHUNK):
            duty[row] |= (seen[row] ^ at_zero[row]) | (seen[row] ^ at_one[row]) << 1
    for row in range(CHUNK):
        conflicts |= duty[row] & duty[row] >> 1
    return not conflicts
