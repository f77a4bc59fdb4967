"""All the light gates on a few inputs, as arrays that are searched at once.

A set of rows is an integer with bit r for row r. Importing this loads NumPy.
"""

from __future__ import annotations

from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]

# By the number of inputs. Every separable function of five inputs has weights of at most 5, so
# up to four inputs and one gate below, nothing is missed.
_HEAVIEST = (0, 1, 2, 3, 5, 3, 2)
MOST_INPUTS = len(_HEAVIEST) - 1
MOST_COMPLETE_INPUTS = 4


class Top(NamedTuple):
    """A gate that is right on all rows but the `open` ones, where it copies one more input."""

    weights: tuple[int, ...]
    extra_weight: int
    threshold: int
    open: int


class Catalogue:
    """The weight vectors within the limits, lightest first, and the functions that they make."""

    def __init__(self, width: int, max_weight: int | None, max_fan_in: int | None) -> None:
        self._max_weight = 127 if max_weight is None else min(max_weight, 127)
        most = min(_HEAVIEST[width], self._max_weight)
        vectors = np.indices((2 * most + 1,) * width).reshape(width, -1).T[::-1] - most
        fan_in = np.count_nonzero(vectors, axis=1)
        order = np.lexsort((fan_in, abs(vectors).sum(axis=1)))
        order = order[fan_in[order] <= (max_fan_in or width)]
        self._vectors = vectors[order]
        self._has_room = fan_in[order] < (max_fan_in or width + 1)
        rows = np.arange(1 << width)[:, None] >> np.arange(width)[::-1] & 1
        self._sums = (rows @ self._vectors.T).astype(np.int8)  # by row, then by vector
        self._type = np.dtype(f"<u{max(1, len(rows) // 8)}")
        reach = min(most * width, self._max_weight)
        self._thresholds = sorted(range(-reach - (reach < self._max_weight), reach + 1), key=abs)
        tables = np.stack([self._packed(self._sums > t) for t in self._thresholds], axis=1)
        self._places = np.sort(np.unique(tables, return_index=True)[1])
        self.functions: Array = tables.ravel()[self._places]

    def gate(self, index: int) -> tuple[tuple[int, ...], int]:
        """The weights and the threshold of one of the `functions`."""
        vector, threshold = divmod(int(self._places[index]), len(self._thresholds))
        return tuple(self._vectors[vector].tolist()), self._thresholds[threshold]

    def find(self, ones: int, zeros: int) -> int | None:
        """The index of the lightest function that is 1 and 0 on those rows."""
        fits = self.functions & (ones | zeros) == ones
        return int(fits.argmax()) if fits.any() else None

    def widest_within(self, wanted: int, barred: int, count: int) -> list[int]:
        """The indices of functions that are 1 on the most wanted rows and on no barred one."""
        allowed = np.flatnonzero((self.functions & barred == 0) & (self.functions & wanted != 0))
        sizes = np.bitwise_count(self.functions[allowed] & wanted).astype(int)
        return list(allowed[np.argsort(-sizes, kind="stable")[:count]].tolist())

    def tops(self, ones: int, zeros: int, count: int | None, *, one_below: bool) -> list[Top]:
        """Gates that leave the fewest rows open; with `one_below`, the first that a gate fills.

        Rows whose sum is above that of every 0 are settled, and so are those below every 1.
        """
        low, high = self._sums[_members(ones)].min(axis=0), self._sums[_members(zeros)].max(axis=0)
        light = (abs(high) <= self._max_weight) & (high - low < self._max_weight)
        usable = np.flatnonzero(self._has_room & light)
        open_rows = self._packed((self._sums >= low) & (self._sums <= high))[usable] & (
            ones | zeros
        )
        masks, first = np.unique(open_rows, return_index=True)
        order = np.lexsort((first, np.bitwise_count(masks)))
        order = order[masks[order] != ones | zeros][:count]
        if one_below:
            order = order[np.argsort(first[order])]
            order = order[self._first_filled(masks[order], ones)]
        return [
            Top(
                tuple(self._vectors[v].tolist()), int(high[v] - low[v]) + 1, int(high[v]), int(mask)
            )
            for v, mask in zip(usable[first[order]], masks[order], strict=True)
        ]

    def _first_filled(self, masks: Array, ones: int) -> list[int]:
        wrong, step = self.functions ^ self._type.type(ones), 1 + (1 << 17) // len(self.functions)
        for start in range(0, len(masks), step):
            filled = (masks[start : start + step, None] & wrong).min(axis=1) == 0
            if filled.any():
                return [start + int(filled.argmax())]
        return []

    def _packed(self, truth: Array) -> Array:
        """A set of rows for each column of a (rows, vectors) array."""
        sets = np.zeros(truth.shape[1], self._type)
        for row, values in enumerate(truth):
            sets |= values * self._type.type(1 << row)
        return sets


@lru_cache(maxsize=16)
def catalogue(width: int, max_weight: int | None, max_fan_in: int | None) -> Catalogue:
    """The catalogue for one to `MOST_INPUTS` inputs, made at first use."""
    return Catalogue(width, max_weight, max_fan_in)


def _members(rows: int) -> list[int]:
    return [row for row in range(rows.bit_length()) if rows >> row & 1]
