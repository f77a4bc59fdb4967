"""Rows to simulate. Uniform ones seldom wake a wide AND or a long carry, so most are skewed."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..solver import Assignment
from .graph import Words
from .signatures import WORDS

_MOST_KEPT = 64  # octets, of eight rows each
_SCATTERED = 7  # from this rarity on, a word seldom has two ones
_ALL_ROWS_BUT_ONE = 2 << np.arange(63, dtype=np.uint64)[:, None]


class Patterns:
    """Makes batches of rows, as (sources, WORDS) words, and breeds from those that were useful."""

    def __init__(self, sources: int) -> None:
        self._sources = sources
        self._random = np.random.default_rng(0)
        self._kept = np.zeros((sources, 0), np.uint8)

    def fresh(self) -> Words:
        """Uniform rows, rows of mostly one value, and rows made of runs."""
        rarity = max(2, self._sources.bit_length() - int(self._random.integers(2, 6)))
        runs = self._runs(rarity + 1, 3) ^ self._sparse(1, 3) & self._runs(rarity, 3)
        skewed = np.hstack([self._sparse(2, 2), self._sparse(4, 1)]) ^ self._one_bit_a_row(3)
        return np.hstack([self._sparse(1, 2), skewed, runs])

    def bred(self) -> Words:
        """Useful rows, each spliced with another or changed a little."""
        if not self._kept.size:
            return self.fresh()
        batch, rarity = self._parents(WORDS), self._sources.bit_length()
        spliced = (batch[:, :2] ^ batch[:, 2:4]) & self._runs(rarity - 1, 2)
        changed = self._sparse(max(1, rarity - 5), 3), self._sparse(max(1, rarity - 3), 3)
        batch ^= np.hstack([spliced, *changed])
        return batch

    def around(self, assignments: Sequence[Assignment]) -> Words:
        """Up to WORDS partial rows, each as it is and with about one of its values flipped."""
        batch = self.bred()
        for first, assignment in enumerate(assignments):
            positions, values = np.array(assignment, np.int64).reshape(2, -1)
            words = np.arange(first, WORDS, len(assignments))
            block = np.repeat((-values).view(np.uint64)[:, None], len(words), axis=1)
            if len(positions):
                flipped = self._random.integers(len(positions), size=(63, len(words)))
                np.bitwise_xor.at(block, (flipped, np.arange(len(words))), _ALL_ROWS_BUT_ONE)
            batch[positions[:, None], words] = block
        return batch

    def keep(self, batch: Words, useful: Words) -> None:
        """Remember the rows of a batch whose bit is set in `useful`."""
        rows = np.flatnonzero(np.unpackbits(useful.view(np.uint8), bitorder="little"))
        if len(rows):
            rows = np.resize(self._random.permutation(rows), (8, min(-(-len(rows) // 8), 8)))
            bits = batch.view(np.uint8)[:, rows >> 3] >> (rows & 7).astype(np.uint8) & 1
            octets = np.bitwise_or.reduce(bits << np.arange(8, dtype=np.uint8)[:, None], axis=1)
            self._kept = np.hstack([octets, self._kept[:, :_MOST_KEPT]])

    def _parents(self, words: int) -> Words:
        picks = self._random.integers(self._kept.shape[1], size=8 * words)
        return self._kept.take(picks, axis=1).view(np.uint64)

    def _one_bit_a_row(self, words: int) -> Words:
        bits: Words = self._random.bit_generator.random_raw((1, words))
        return bits

    def _sparse(self, rarity: int, words: int) -> Words:
        """Bits that are 1 with probability 2^-rarity."""
        shape = self._sources, words
        if rarity < _SCATTERED:
            bits: Words = np.bitwise_and.reduce(
                self._random.bit_generator.random_raw((rarity, *shape))
            )
            return bits
        bits = np.zeros(shape, np.uint64)
        ones = self._random.integers(64 * bits.size, size=64 * bits.size >> rarity, dtype=np.uint64)
        bits.flat[ones >> 6] = 1 << (ones & 63)
        return bits

    def _runs(self, rarity: int, words: int) -> Words:
        """Bits that differ from the previous source's with probability 2^-rarity."""
        return np.bitwise_xor.accumulate(self._sparse(rarity, words)) ^ self._one_bit_a_row(words)
