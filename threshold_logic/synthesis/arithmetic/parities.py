"""Regrouping XORs around the majorities, so that each carry has its sum.

An XOR is the parity of a set of other nodes, however it is bracketed. Restructuring moves the
brackets, and the sums of a counter's cells go missing.
"""

from __future__ import annotations

from collections import defaultdict
from functools import reduce
from operator import xor

from threshold_logic.core.draft import FALSE, TRUE

from .aig import Aig, Opened, Recipe
from .matching import Matches, Operands, upright_cut

Parity = frozenset[int]  # nodes; with node 0 among them, the parity is inverted

_MOST_NODES = 256  # of one parity
_INVERSE: Parity = frozenset([0])


class _Parities(dict[int, Parity]):
    """The parity that each XOR node is."""

    def of(self, *literals: int) -> Parity:
        """That of the XOR of any literals."""
        parts = [self.get(x >> 1) or frozenset([x >> 1]) for x in literals]
        return reduce(xor, parts + [_INVERSE] * (sum(literals) & 1))


def regrouped_xors(opened: Opened, matches: Matches) -> dict[int, Recipe]:
    """Recipes for the XORs that hold a majority's operands, but not as one group."""
    live = opened.aig.cone(opened.roots())
    summed = {upright_cut(cut) for node in live for cut in matches.xors.get(node, ())}
    carried = (cut for node in live for cut in matches.majorities.get(node, ()))
    if not (unsummed := [cut for cut in carried if upright_cut(cut) not in summed]):
        return {}
    parities, groups = _Parities(), dict[Parity, Operands]()
    for node in filter(matches.xors.__contains__, live):
        nodes = parities.of(*min(matches.xors[node], key=len))
        if 1 < len(nodes - _INVERSE) <= _MOST_NODES:
            parities[node] = nodes
            groups.setdefault(nodes - _INVERSE, (2 * node,))
    orphans = {x: cut for cut in unsummed if len(x := parities.of(*cut) - _INVERSE) > 2}
    groups |= orphans
    by_first: defaultdict[int, list[Parity]] = defaultdict(list)
    for nodes in groups:
        if len(by_first[min(nodes)]) < _MOST_NODES:  # keeps the work linear
            by_first[min(nodes)].append(nodes)
    recipes: dict[int, Recipe] = {}
    for node, nodes in parities.items():
        inside = [group for x in sorted(nodes) for group in by_first.get(x, ()) if group <= nodes]
        if not orphans.keys().isdisjoint(inside):
            others = {group: groups[group] for group in inside if groups[group] != (2 * node,)}
            recipes[node] = _grouped_parity, _covered(nodes, others, parities)
    return recipes


def _covered(nodes: Parity, groups: dict[Parity, Operands], parities: _Parities) -> Operands:
    """Literals with that parity, in threes: the largest groups that fit, then single nodes."""
    parts = []
    for group in sorted(groups, key=len, reverse=True):
        if group <= nodes:
            parts.append(groups[group])
            nodes ^= parities.of(*groups[group])
    parts += [(2 * node or TRUE,) for node in sorted(nodes)]
    return tuple([literal for part in parts for literal in (*part, FALSE, FALSE)[:3]])


def _grouped_parity(aig: Aig, *literals: int) -> int:
    return reduce(aig.xor, map(aig.parity, literals[::3], literals[1::3], literals[2::3]), FALSE)
