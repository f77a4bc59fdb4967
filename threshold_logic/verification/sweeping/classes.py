"""A miter's nodes, sorted by simulation into classes that may be equal."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from threshold_logic.lowering import FALSE

from ..deadline import Deadline
from ..exhaustive import lowest_bit
from ..miter import Miter
from ..sampling import sample_columns
from ..solver import Assignment
from .graph import Words, compacted, empty_table, nodes_of, sources_read
from .patterns import Patterns
from .signatures import WORDS, group_classes, simulate_batch, split_classes

_PER_BATCH, _PER_NODE = 300, 0.04  # the work of simulating, for `Deadline.spend`


class RowFound(Exception):
    """Not a failure: the search is over, since `row` tells the two sides apart."""

    def __init__(self, row: list[int]) -> None:
        self.row = row


class Classes:
    """What is left of a miter. Any method that simulates may raise `RowFound`."""

    kinds: Sequence[int]
    left: Sequence[int]
    right: Sequence[int]

    def __init__(self, miter: Miter, deadline: Deadline, *, keep_all: bool = False) -> None:
        self.nodes = nodes_of(miter.network)
        self.pairs = np.array(miter.pairs, np.int32).reshape(-1, 2)
        self.source_count, self._deadline = miter.network.source_count, deadline
        self.second = miter.second
        self._patterns = Patterns(self.source_count)
        self._values = np.zeros((len(self.nodes), WORDS), np.uint64)
        sample = b"".join(
            c.to_bytes(8 * WORDS, "little") for c in sample_columns(self.source_count)
        )
        self._values[1 : self.source_count + 1] = np.frombuffer(sample, "<u8").reshape(-1, WORDS)
        simulate_batch(self.nodes, self._values)
        self.nodes["phase"] = self._values[:, 0] & 1
        self._look_for_difference()
        self.compact(keep_all=keep_all)

    def compact(self, *, keep_all: bool = False) -> None:
        """Forget what has been merged, and the pairs that it has settled.

        `keep_all`, only while nothing is merged, leaves every node its number in the network.
        """
        self.nodes, self.pairs, numbers = compacted(self.nodes, self.pairs, keep_all)
        self.second = int(numbers[max(self.second - 1, self.source_count)]) + 1
        self.kinds, self.left, self.right = (self.nodes[f].data for f in ("kind", "left", "right"))
        self.sources_read = sources_read(self.nodes, self.pairs)
        self._group()

    @property
    def settled(self) -> bool:
        """Whether every pair has been proved equal."""
        return not self.pairs.any()

    @property
    def likeness(self) -> float:
        """The share of the second circuit's own nodes that seem to equal a node of the first."""
        leaders = self.nodes["leader"][self.second :]
        return np.count_nonzero((leaders > 0) & (leaders < self.second)) / max(len(leaders), 1)

    def mark_proved(self, which: Any = ...) -> None:
        """Record that the pairs at these positions, or all of them, are equal."""
        self.pairs[which] = FALSE

    def shallowest_first(self) -> NDArray[np.intp]:
        """The positions of the pairs, in the order in which they are best proved."""
        order: NDArray[np.intp] = (
            self.nodes["level"][self.pairs >> 1].max(axis=1).argsort(kind="stable")
        )
        return order

    def explore(self, most_batches: int, least_splits: int) -> None:
        """Simulate new rows for as long as they keep telling nodes apart."""
        for _ in range(most_batches // 2):
            splits = self._simulate(self._patterns.fresh()) + self._simulate(self._patterns.bred())
            if splits < least_splits:
                break

    def refine(self, assignments: Sequence[Assignment]) -> None:
        """Simulate up to WORDS of the solver's counterexamples, and rows near them."""
        self._simulate(self._patterns.around(assignments))

    def _simulate(self, batch: Words) -> int:
        self._deadline.check()
        self._deadline.spend(_PER_BATCH + _PER_NODE * len(self.nodes) + self.source_count)
        self._values[1 : self.source_count + 1] = batch
        simulate_batch(self.nodes, self._values)
        self._look_for_difference()
        telling = np.zeros(WORDS, np.uint64)
        splits = split_classes(self.nodes, self._values, telling)
        self._group()
        self._patterns.keep(batch, telling)
        return splits

    def _group(self) -> None:
        group_classes(self.nodes, empty_table(self.nodes))

    def _look_for_difference(self) -> None:
        ours, theirs = self.pairs.T
        inverted = (-((ours ^ theirs) & 1)).astype(np.uint64)[:, None]
        differing = self._values[ours >> 1] ^ self._values[theirs >> 1] ^ inverted
        if differing.any():
            rows = np.bitwise_or.reduce(differing)
            word = (rows != 0).argmax()
            bit = lowest_bit(int(rows[word]))
            raise RowFound((self._values[1 : self.source_count + 1, word] >> bit & 1).tolist())
