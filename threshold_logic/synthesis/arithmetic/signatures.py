"""Seeded simulation, which suggests which nodes may be equal."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from operator import and_
from random import Random

from .aig import Aig

_EVEN_ROWS, _LEANING_ROWS, _FORCED_ROWS = 256, 32, 512
_LEANINGS = (2, 3, 4, 5)  # each for rows that are 1, and rows that are 0, once in 2**this
_ALL = (1 << (_EVEN_ROWS + 2 * len(_LEANINGS) * _LEANING_ROWS + _FORCED_ROWS)) - 1
_RARE_WIDTH, _WIDEST = 7, 256  # of an AND of sources


class Signatures:
    """The values of a growing network's nodes, on rows that suit a network of the same sources."""

    def __init__(self, aig: Aig, like: Aig) -> None:
        self._aig, self._random = aig, Random(0)
        self._forced = _forced_rows(like)
        self._values = [0]
        self._first = {0: 0}  # by the signature that starts with 0, the first literal that has it

    def offer(self, nodes: Iterable[int]) -> None:
        """Let later questions find these nodes, as they can the sources."""
        self._catch_up()
        for node in nodes:
            self._register(node)

    def of(self, literal: int) -> int:
        """A literal's value on each row."""
        if literal >> 1 >= len(self._values):
            self._catch_up()
        return self._values[literal >> 1] ^ _ALL if literal & 1 else self._values[literal >> 1]

    def literal_like(self, value: int) -> int | None:
        """The first literal on offer that has these values."""
        first = self._first.get(upright(value))
        return None if first is None else first ^ (value & 1)

    def likely_twin(self, operands: Sequence[int], function: Callable[..., int]) -> int | None:
        """The first literal that looks like a bitwise function of the operands, but is none."""
        twin = self.literal_like(function(*map(self.of, operands)))
        return None if twin is None or twin in operands or twin ^ 1 in operands else twin

    def _catch_up(self) -> None:
        aig, values = self._aig, self._values
        for node in range(len(values), len(aig)):
            if aig.kinds[node]:
                a, b = aig.left[node], aig.right[node]
                x, y = values[a >> 1], values[b >> 1]
                values.append((x ^ _ALL if a & 1 else x) & (y ^ _ALL if b & 1 else y))
            else:
                ones, zeros = self._forced.get(2 * node, 0), self._forced.get(2 * node + 1, 0)
                values.append((self._random_column() | ones) & ~zeros)
                self._register(node)

    def _register(self, node: int) -> None:
        value = self._values[node]
        self._first.setdefault(upright(value), 2 * node + (value & 1))

    def _random_column(self) -> int:
        draw, column = self._random.getrandbits, 0
        for leaning in _LEANINGS:
            for flip in (0, (1 << _LEANING_ROWS) - 1):
                rare = reduce(and_, [draw(_LEANING_ROWS) for _ in range(leaning)])
                column = column << _LEANING_ROWS | rare ^ flip
        return column << _EVEN_ROWS + _FORCED_ROWS | draw(_EVEN_ROWS + _FORCED_ROWS)


def upright(value: int) -> int:
    """Of a signature and its inverse, the one that starts with 0."""
    return value ^ _ALL if value & 1 else value


def _forced_rows(aig: Aig) -> dict[int, int]:
    """For literals of sources, rows on which they are 1 so that wide ANDs of them get a turn."""
    needs: dict[int, frozenset[int]] = {x: frozenset([x]) for s in aig.sources for x in (s, s + 1)}
    rare: dict[frozenset[int], None] = {}
    for node in range(aig.source_count + 1, len(aig)):
        parts = [needs[x] for x in (aig.left[node], aig.right[node]) if x in needs]
        if len(parts) == 2 and len(both := parts[0] | parts[1]) <= _WIDEST:
            needs[2 * node] = both
            continue
        for x in (aig.left[node], aig.right[node]):
            if len(needs.get(x & ~1, ())) >= _RARE_WIDTH:
                rare[needs[x & ~1]] = None
    forced: dict[int, int] = {}
    choices = list(rare)
    for row in range(_FORCED_ROWS if choices else 0):
        for literal in choices[row * len(choices) // _FORCED_ROWS]:
            forced[literal] = forced.get(literal, 0) | 1 << row
    return forced
