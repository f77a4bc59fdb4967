"""Nodes that are equal beyond a small cut: simulation suggests them, and a window proves them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import reduce
from operator import and_
from random import Random

from threshold_logic.core.draft import FALSE

from .aig import Aig, Opened, Recipe
from .matching import Matches
from .windows import holds_nearby

_ROWS = 1024
_ALL = (1 << _ROWS) - 1
_LEANING_TO_ONE = sum(((1 << _ROWS // 16) - 1) << at for at in range(0, _ROWS // 2, _ROWS // 8))
_WIDEST_CONJUNCTION = 256
_PATIENCE = 4  # failed proofs, after which a signature is taken to say nothing


def merge_twins(opened: Opened) -> Opened:
    """The same circuit on a network in which nodes that are proved equal are one."""
    old, new = opened.aig, Aig(opened.aig.source_count)
    signatures, literals = _Signatures(new), [0, *new.sources]
    conjunctions = _Conjunctions()
    merged: dict[int, int] = {}
    live = set(old.cone(opened.roots()))
    for node in range(len(literals), len(old)):
        if not old.kinds[node]:
            literals.append(new.box())
            continue
        a, b = (literals[x >> 1] ^ (x & 1) for x in (old.left[node], old.right[node]))
        literal = new.and_(a, b)
        if node in live and literal not in merged and literal not in (a, b, FALSE):
            twin = conjunctions.first(literal, a, b)
            if twin == literal:
                signatures.offer([literal >> 1])
                proved = signatures.proved_twin([literal], lambda x: x)
                twin = literal if proved is None else proved
            merged[literal] = twin
        literals.append(merged.get(literal, literal))
    return opened.moved(new, literals)


def missing_partners(opened: Opened, matches: Matches) -> dict[int, Recipe]:
    """Recipes for nodes that are the sum or the carry of a cell, but not over its own operands."""
    live = opened.aig.cone(opened.roots())
    signatures, recipes = _Signatures(opened.aig), {}
    signatures.offer(live)
    for make, function, operands in _wanted_partners(matches, live):
        twin = signatures.proved_twin(operands, function)
        if twin is not None and opened.aig.kinds[twin >> 1] and twin >> 1 not in recipes:
            recipes[twin >> 1] = make, tuple([x ^ (twin & 1) for x in operands])
    return recipes


def _wanted_partners(
    matches: Matches, live: list[int]
) -> Iterator[tuple[Callable[..., int], Callable[..., int], Sequence[int]]]:
    """Both functions are self-dual, so inverting the operands inverts the result."""
    sums, carries = (
        {tuple([x & ~1 for x in cut]): None for node in live for cut in kind.get(node, ())}
        for kind in (matches.xors, matches.majorities)
    )
    for cut in carries:
        if cut not in sums:
            yield Aig.parity, _parity, cut
    for cut in sums:
        if len(cut) == 3 and cut not in carries:
            for flips in range(4):
                yield Aig.majority, _majority, (cut[0] + (flips & 1), cut[1] + (flips >> 1), cut[2])


def _parity(a: int, b: int, c: int) -> int:
    return a ^ b ^ c


def _majority(a: int, b: int, c: int) -> int:
    return a & b | (a | b) & c


class _Conjunctions:
    """Wide ANDs by the set of their operands: they are too seldom 1 for simulation to tell."""

    def __init__(self) -> None:
        self._operands: dict[int, frozenset[int]] = {}
        self._first: dict[frozenset[int], int] = {}

    def first(self, literal: int, a: int, b: int) -> int:
        """The first literal seen that is the same AND as `literal = a & b`."""
        operands = frozenset(self._operands.get(a, (a,))).union(self._operands.get(b, (b,)))
        if len(operands) <= _WIDEST_CONJUNCTION:
            self._operands[literal] = operands
        return self._first.setdefault(operands, literal)


class _Signatures:
    """The values of a growing network's nodes on seeded random rows."""

    def __init__(self, aig: Aig) -> None:
        self._aig, self._random = aig, Random(0)
        self._values = [0]
        self._first = {0: 0}  # by the signature that starts with 0, the first literal that has it
        self._failures: dict[int, int] = {}

    def offer(self, nodes: Iterable[int]) -> None:
        """Let later questions find these nodes, as they can the sources."""
        self._catch_up()
        for node in nodes:
            self._register(node)

    def proved_twin(self, operands: Sequence[int], function: Callable[..., int]) -> int | None:
        """A literal of another node that equals a bitwise function of the operands."""
        value = function(*[self._values[x >> 1] ^ _ALL * (x & 1) for x in operands])
        twin = self._first.get(value ^ _ALL * (value & 1))
        if twin is None or any(twin >> 1 == x >> 1 for x in operands):
            return None
        if (failures := self._failures.get(twin, 0)) >= _PATIENCE and failures.bit_count() > 1:
            self._failures[twin] += 1
            return None
        proved = holds_nearby(self._aig, twin ^ (value & 1), function, operands)
        self._failures[twin] = 0 if proved else failures + 1
        return twin ^ (value & 1) if proved else None

    def _catch_up(self) -> None:
        aig, values = self._aig, self._values
        for node in range(len(values), len(aig)):
            if aig.kinds[node]:
                a, b = aig.left[node], aig.right[node]
                x, y = values[a >> 1], values[b >> 1]
                values.append((x ^ _ALL if a & 1 else x) & (y ^ _ALL if b & 1 else y))
            else:
                values.append(self._random_column())
                self._register(node)

    def _register(self, node: int) -> None:
        value = self._values[node]
        self._first.setdefault(value ^ _ALL if value & 1 else value, 2 * node + (value & 1))

    def _random_column(self) -> int:
        """Half the rows are even, and the rest lean ever more to 0 or to 1."""
        column, part = self._random.getrandbits(_ROWS // 2), _ROWS // 16
        for draws in (2, 2, 3, 3, 4, 4, 5, 5):
            rare = reduce(and_, [self._random.getrandbits(part) for _ in range(draws)])
            column = column << part | rare
        return column ^ _LEANING_TO_ONE
