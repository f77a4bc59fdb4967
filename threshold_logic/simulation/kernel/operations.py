"""The kernel's instruction set, and the table that finds an instruction for a function.

A step of a program is its opcode, its results, its operands and, for a port, the port's number.
Any operand can be inverted for free, and a result is kept in whichever polarity comes out. So
one formula serves every function that differs from it only by order and inversions.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import permutations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from threshold_logic.core.jit import jit
from threshold_logic.lowering import AND_NODE, FALSE, LogicNetwork, count_bits

# Every function of up to four inputs that can be written with up to four binary operators.
_FORMULAS: tuple[Callable[..., Any], ...] = (
    lambda a: a,
    lambda a, b: a & b,
    lambda a, b: a ^ b,
    lambda a, b, c: a & (b ^ c),
    lambda a, b, c: a & (b | c),
    lambda a, b, c: a & b & c,
    lambda a, b, c: a ^ (b & c),
    lambda a, b, c: a ^ b ^ c,
    lambda a, b, c: (a & b) ^ (a | c),
    lambda a, b, c: (a & b) | (a ^ c),
    lambda a, b, c: (a ^ b) & (a ^ c),
    lambda a, b, c, d: (a & b) ^ (c & d),
    lambda a, b, c, d: (a & b) ^ c ^ d,
    lambda a, b, c, d: (a & b) | (c & d),
    lambda a, b, c, d: (a & b) | (c ^ d),
    lambda a, b, c, d: (a & b) | c | d,
    lambda a, b, c, d: (a ^ b) & (c ^ d),
    lambda a, b, c, d: (a ^ b) & c & d,
    lambda a, b, c, d: a & (b ^ (c & d)),
    lambda a, b, c, d: a & (b ^ c ^ d),
    lambda a, b, c, d: a & (b | (c & d)),
    lambda a, b, c, d: a & (b | (c ^ d)),
    lambda a, b, c, d: a & (b | c | d),
    lambda a, b, c, d: a & b & c & d,
    lambda a, b, c, d: a ^ (b & (c ^ d)),
    lambda a, b, c, d: a ^ (b & (c | d)),
    lambda a, b, c, d: a ^ (b & c & d),
    lambda a, b, c, d: a ^ b ^ c ^ d,
    lambda a, b, c: (a & b) ^ (c & (a ^ b)),
    lambda a, b, c: (a & b) | (a ^ b ^ c),
    lambda a, b, c, d: (a & b) ^ (a | c | d),
    lambda a, b, c, d: (a & b) ^ (c & (a ^ d)),
    lambda a, b, c, d: (a & b) ^ (c & (a | d)),
    lambda a, b, c, d: (a & b) ^ (c | (a & d)),
    lambda a, b, c, d: (a & b) ^ c ^ (a | d),
    lambda a, b, c, d: (a & b) | (a ^ (c | d)),
    lambda a, b, c, d: (a & b) | (a ^ c ^ d),
    lambda a, b, c, d: (a & b) | (c & (a ^ d)),
    lambda a, b, c, d: (a & b) | (c & (a | d)),
    lambda a, b, c, d: (a & b) | (c & (d | ~a)),
    lambda a, b, c, d: (a & b) | (c ^ (a & d)),
    lambda a, b, c, d: (a & b) | c | (a ^ d),
    lambda a, b, c, d: (a ^ b) & (a ^ (c & d)),
    lambda a, b, c, d: (a ^ b) & (a ^ c ^ d),
    lambda a, b, c, d: (a ^ b) & (a | (c & d)),
    lambda a, b, c, d: (a ^ b) & (a | (c ^ d)),
    lambda a, b, c, d: (a ^ b) & (a | c | d),
    lambda a, b, c, d: (a ^ b) & (c ^ (a & d)),
    lambda a, b, c, d: (a ^ b) & (c | (a & d)),
    lambda a, b, c, d: (a ^ b) & (c | (a ^ d)),
    lambda a, b, c, d: (a ^ b) & c & (a ^ d),
    lambda a, b, c, d: a & ((b & c) ^ (b | d)),
    lambda a, b, c, d: a & ((b & c) | (b ^ d)),
    lambda a, b, c, d: a & ((b ^ c) | (b ^ d)),
    lambda a, b, c, d: a ^ ((a & b) | c | d),
    lambda a, b, c, d: a ^ ((a ^ b) & (c ^ d)),
    lambda a, b, c, d: a ^ ((a ^ b) & c & d),
    lambda a, b, c, d: a ^ ((b ^ c) & (b ^ d)),
    lambda a, b, c, d: a ^ (b & (a ^ c ^ d)),
    lambda a, b, c, d: a ^ (b & (c | (a & d))),
    lambda a, b, c, d: a ^ (b & (c | (a ^ d))),
    lambda a, b, c, d: a ^ b ^ (c & (a | d)),
)


@dataclass(frozen=True)
class _Wire:
    """A literal with Python's operators, through which a formula records itself."""

    network: LogicNetwork
    literal: int

    def __and__(self, other: _Wire) -> _Wire:
        return _Wire(self.network, self.network.and_(self.literal, other.literal))

    def __or__(self, other: _Wire) -> _Wire:
        return _Wire(self.network, self.network.or_(self.literal, other.literal))

    def __xor__(self, other: _Wire) -> _Wire:
        return _Wire(self.network, self.network.xor(self.literal, other.literal))

    def __invert__(self) -> _Wire:
        return _Wire(self.network, self.literal ^ 1)


@dataclass(frozen=True)
class Operation:
    """What a logic instruction computes: `results` of a network whose sources are its operands."""

    network: LogicNetwork
    results: Sequence[int]
    inverts: bool = True  # whether it looks at its operands' inversion flags


def _formula(formula: Callable[..., Any]) -> Operation:
    network = LogicNetwork(formula.__code__.co_argcount)
    return Operation(network, [formula(*(_Wire(network, s) for s in network.sources)).literal])


def _counter(size: int, inverts: bool = True) -> Operation:
    network = LogicNetwork(size)
    wires = [_Wire(network, literal) for literal in [*network.sources, FALSE][: size | 1]]
    return Operation(network, [digit.literal for digit in count_bits(wires)], inverts)


# The one-result operations come first, so that their opcodes index RECIPES.
OPERATIONS = [Operation(LogicNetwork(0), [FALSE]), *map(_formula, _FORMULAS)]
ZERO, CELL_COUNT = 0, len(OPERATIONS)
OPERATIONS += [*map(_counter, (2, 3, 7, 15)), _counter(7, False), _counter(15, False)]
HALF_ADDER, FULL_ADDER, COUNT_7, COUNT_15, PLAIN_COUNT_7, PLAIN_COUNT_15, LOAD, STORE, STOP = range(
    CELL_COUNT, CELL_COUNT + 9
)
OPERAND_COUNTS = np.array([*(o.network.source_count for o in OPERATIONS), 0, 1, 0], np.int32)
RESULT_COUNTS = np.array([*(len(o.results) for o in OPERATIONS), 1, 0, 0], np.int32)
STEP_LENGTHS = 1 + RESULT_COUNTS + OPERAND_COUNTS
STEP_LENGTHS[LOAD] += 2  # its port, and the port to prefetch
STEP_LENGTHS[STORE] += 1

NO_MATCH = -1
VARIABLES = np.array([0xAAAA, 0xCCCC, 0xF0F0, 0xFF00])  # as 16-row truth tables


@cache
def recipes() -> NDArray[np.int32]:
    """Per one-result opcode, its nodes as (kind, left, right), then (0, result, 0).

    Literals count the constant, the operands and then the nodes, as in a `LogicNetwork`.
    """
    table = np.zeros((CELL_COUNT, 5, 3), np.int32)
    for rows, operation in zip(table, OPERATIONS, strict=False):
        network = operation.network
        nodes = list(zip(network.kinds, network.left, network.right, strict=True))
        steps = [*nodes[network.source_count + 1 :], (0, operation.results[0], 0)]
        rows[: len(steps)] = steps
    return table


@cache
def matches() -> NDArray[np.int32]:
    """For each 16-row truth table, the instruction that computes it, or `NO_MATCH`.

    From the lowest bit: 8 for the opcode, 1 for an inverted result, then 3 per operand, which
    are the literal (twice the variable, plus one if inverted) that feeds it.
    """
    table = np.full(1 << 16, NO_MATCH, np.int32)
    _fill_matches(table, recipes(), np.array(list(permutations(range(4)))))
    return table


@jit
def _fill_matches(table: Any, recipes: Any, orders: Any) -> None:
    values = np.zeros(10, np.int64)
    for opcode in range(CELL_COUNT):
        size = OPERAND_COUNTS[opcode]
        for flips in range(1 << size):
            for order in orders:
                match = opcode
                for i in range(size):
                    values[1 + i] = VARIABLES[order[i]] ^ -(flips >> i & 1)
                    match |= (2 * order[i] + (flips >> i & 1)) << (9 + 3 * i)
                for row in range(recipes.shape[1]):
                    kind, left, right = recipes[opcode, row]
                    a, b = values[left >> 1] ^ -(left & 1), values[right >> 1] ^ -(right & 1)
                    if kind == 0:
                        if table[a & 0xFFFF] == NO_MATCH:
                            table[a & 0xFFFF], table[~a & 0xFFFF] = match, match | 1 << 8
                        break
                    values[1 + size + row] = a & b if kind == AND_NODE else a ^ b
