"""Finding comparisons for equality: wide ANDs of XORs."""

from __future__ import annotations

from .cells import AND, XOR, Cover
from .heaps import Heap

_LEAST_PAIRS = 3


def find_equalities(cover: Cover, stays: set[int], inner: set[int]) -> list[Heap]:
    """A heap for each tree of ANDs, among the nodes that stay, that mostly compares pairs."""
    heaps, inside = [], set()
    for node in sorted(stays, reverse=True):
        if node in inside or not _is_and(cover, node):
            continue
        _, operands, inverse = cover.definitions[node]
        leaves, stack = [], list(operands)
        while stack:
            literal = stack.pop()
            below = literal >> 1
            if below in stays and _is_private_and(cover, literal):
                inside.add(below)
                stack += cover.definitions[below].operands
            else:
                leaves.append(literal)
        columns = _columns(cover, leaves, inner) if len(leaves) >= _LEAST_PAIRS else []
        if sum(len(column) == 2 for column in columns) >= max(_LEAST_PAIRS, len(columns) / 2):
            every_digit = (1 << len(columns)) - 1
            heaps.append(
                Heap(columns, functions={2 * node + inverse: (every_digit, every_digit + 1)})
            )
    return heaps


def _is_and(cover: Cover, node: int) -> bool:
    return node in cover.definitions and cover.definitions[node].operation == AND


def _is_private_and(cover: Cover, literal: int) -> bool:
    node = literal >> 1
    private = _is_and(cover, node) and len(cover.readers[node]) == 1
    return private and cover.definitions[node].inverse == literal & 1


def _columns(cover: Cover, leaves: list[int], inner: set[int]) -> list[list[int]]:
    """For each leaf, bits of which exactly one is 1 when it is. Two NANDs may make one XOR."""
    columns: list[list[int]] = []
    halves: dict[tuple[int, ...], int] = {}
    for literal in leaves:
        node = literal >> 1
        definition = cover.definitions.get(node)
        if definition is None or len(definition.operands) > 2 or len(cover.readers[node]) > 1:
            columns.append([literal])
            continue
        a, b = sorted(definition.operands)
        if a >> 1 in inner or b >> 1 in inner:
            columns.append([literal])
        elif definition.operation == XOR:
            columns.append([a ^ (literal & 1), b])
        elif definition.inverse == literal & 1:
            columns.append([literal])
        elif (a ^ 1, b ^ 1) in halves:
            columns[halves.pop((a ^ 1, b ^ 1))] = [a, b]
        else:
            halves[a, b] = len(columns)
            columns.append([literal])
    return columns
