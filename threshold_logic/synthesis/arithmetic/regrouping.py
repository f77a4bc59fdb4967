"""Regrouping ANDs around the nodes that exist, which undoes what balancing does to an adder.

Balancing turns `k & carry`, with `carry = u & v`, into `(k & u) & v`. No small cut then has the
carry as a leaf.
"""

from __future__ import annotations

from collections import Counter
from itertools import combinations

from .aig import Aig, Opened, Recipe

_MOST_OPERANDS = 6


def regroup_ands(opened: Opened) -> Opened:
    """The same circuit on a network whose wide ANDs reuse other nodes where they can."""
    opened = opened._replace(aig=opened.aig.copy())  # XORs are added to it
    aig, roots = opened.aig, opened.roots()
    live = aig.cone(roots)
    reads = Counter([*roots, *(aig.left[n] for n in live), *(aig.right[n] for n in live)])
    reads.update(roots)  # so that none counts as private
    existing = {(aig.left[node], aig.right[node]): 2 * node for node in live}
    existing |= _hidden_xors(aig, existing)
    recipes: dict[int, Recipe] = {}
    for node in live:
        operands, own = [aig.left[node], aig.right[node]], {2 * node}
        for x in operands:  # it grows
            private = not x & 1 and aig.kinds[x >> 1] and reads[x] == 1 and not reads[x ^ 1]
            if private and len(own) < _MOST_OPERANDS - 1:
                own.add(x)
                operands += (aig.left[x >> 1], aig.right[x >> 1])
        if len(own) > 1:
            leaves = {x for x in operands if x not in own}
            if len(grouped := _grouped(leaves, own, existing)) < len(leaves):
                recipes[node] = Aig.conjunction, grouped
    return opened.rewritten(recipes)


def _hidden_xors(aig: Aig, existing: dict[tuple[int, int], int]) -> dict[tuple[int, int], int]:
    """Add the XORs of which only the two halves exist."""
    xors = {}
    for (a, b), both in existing.items():
        if both < (neither := existing.get((a ^ 1, b ^ 1), 0)):
            xors[both ^ 1, neither ^ 1] = aig.and_(both ^ 1, neither ^ 1)
    return xors


def _grouped(
    leaves: set[int], own: set[int], existing: dict[tuple[int, int], int]
) -> tuple[int, ...]:
    """Replace pairs by their AND while there is one. Of several ways, take the shortest."""

    def merges(literals: list[int]) -> list[list[int]]:
        pairs = [(pair, existing.get(pair)) for pair in combinations(literals, 2)]
        return [sorted({*literals, x} - {*pair}) for pair, x in pairs if x and x not in own]

    def finished(literals: list[int]) -> list[int]:
        while following := merges(literals):
            literals = following[0]
        return literals

    start = sorted(leaves)
    shortest = min([start, *map(finished, merges(start))], key=len)
    return tuple(shortest)
