"""Recovering the XORs and majorities inside a look-up table, which its cubes hide."""

from __future__ import annotations

from functools import lru_cache
from itertools import combinations, product

from .aig import Aig
from .windows import input_columns

MOST_INPUTS = 6

_COLUMNS = input_columns(MOST_INPUTS)
_ALL = (1 << (1 << MOST_INPUTS)) - 1


def add_table(network: Aig, table: int, literals: list[int]) -> int:
    """The literal of a table over `input_columns(MOST_INPUTS)`, given those that it depends on."""
    small, result = _decomposed(table)
    made = [0, *literals] + [0] * (MOST_INPUTS - len(literals))
    for a, b in zip(small.left[len(made) :], small.right[len(made) :], strict=True):
        made.append(network.and_(made[a >> 1] ^ (a & 1), made[b >> 1] ^ (b & 1)))
    return made[result >> 1] ^ (result & 1)


@lru_cache(maxsize=4096)
def _decomposed(table: int) -> tuple[Aig, int]:
    aig = Aig(MOST_INPUTS)
    return aig, _built(aig, table, list(aig.sources))


def _built(aig: Aig, table: int, literals: list[int]) -> int:
    """Merge inputs for as long as some matter only together, then split on one."""
    support = _support(table)
    if not support:
        return table & 1
    if len(support) > 1 and (merged := _merged(aig, table, support, literals)):
        return _built(aig, *merged)
    for i, j in combinations(support, 2):
        parts = _cofactors(table, (i, j))
        for row in range(4):
            if (parts[row], parts[row ^ 3]) == (0, _ALL) and parts[row ^ 1] == parts[row ^ 2]:
                rest = _built(aig, parts[row ^ 1], literals)
                return aig.majority(literals[i] ^ row >> 1, literals[j] ^ row & 1, rest)
    split = min(support, key=lambda i: _difficulty(*_cofactors(table, (i,))))
    low, high = _cofactors(table, (split,))
    select, otherwise = literals[split], _built(aig, low, literals)
    if low == high ^ _ALL:
        return aig.xor(select, otherwise)
    return aig.choice(select, _built(aig, high, literals), otherwise)


def _merged(
    aig: Aig, table: int, support: list[int], literals: list[int]
) -> tuple[int, list[int]] | None:
    """The same function of fewer literals: an AND or XOR of two, or a full adder on three."""
    literals = list(literals)
    for i, j in combinations(support, 2):
        parts = _cofactors(table, (i, j))
        if len(set(parts)) == 2:
            row = min(range(1, 5), key=lambda row: parts.count(parts[row % 4])) % 4
            a, b = literals[i], literals[j]
            is_xor = parts.count(parts[row]) == 2
            literals[i] = aig.xor(a, b) if is_xor else aig.and_(a ^ 1 ^ row >> 1, b ^ 1 ^ row & 1)
            return _selected(i, parts[row], parts[row ^ 1]), literals
    for (i, j, k), flips in product(combinations(support, 3), range(4)):
        parts = _cofactors(table, (i, j, k))
        by_count = [parts[row ^ flips] for row in (0, 1, 3, 7)]
        if all(part == by_count[(row ^ flips).bit_count()] for row, part in enumerate(parts)):
            bits = literals[i], literals[j] ^ flips >> 1, literals[k] ^ flips & 1
            literals[i], literals[j] = aig.parity(*bits), aig.majority(*bits)
            low, high = (_selected(i, by_count[n + 1], by_count[n]) for n in (0, 2))
            return _selected(j, high, low), literals
    return None


def _cofactors(table: int, inputs: tuple[int, ...]) -> list[int]:
    """For each value of some inputs, of which the first is most significant."""
    parts = [table]
    for i in inputs:
        column, step = _COLUMNS[i], 1 << MOST_INPUTS - 1 - i
        halves = (half for part in parts for half in (part & ~column, (part & column) >> step))
        parts = [half | half << step for half in halves]
    return parts


def _selected(i: int, then: int, otherwise: int) -> int:
    return then & _COLUMNS[i] | otherwise & ~_COLUMNS[i]


def _support(table: int) -> list[int]:
    return [i for i in range(MOST_INPUTS) if len(set(_cofactors(table, (i,)))) > 1]


def _difficulty(low: int, high: int) -> int:
    return len(_support(low)) + (0 if low == high ^ _ALL else len(_support(high)))
