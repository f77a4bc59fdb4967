"""Building the gates of the cuts that the mapper chose, and proving each against its ANDs."""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

import numpy as np

from threshold_logic.core.draft import FALSE
from threshold_logic.core.table import input_mask

from .kernels import matching
from .kernels.matching import LEAVES
from .limits import Limits
from .netlist import Netlist, Rule, rule_on
from .products import product_rules, sum_rule
from .proving import require
from .sums import SumBuilder

_INNER = LEAVES + 1  # the number of a cut's first gate
_ALL_ROWS = (1 << 64) - 1
_COLUMNS = [input_mask(LEAVES - 1 - leaf, LEAVES) for leaf in range(LEAVES)]


class Fragment(NamedTuple):
    """A cut's gates, numbered as in a netlist whose sources are the leaves."""

    rules: list[Rule]
    table: int  # what the last gate computes, by simulation
    is_sum: bool  # whether its sum less its threshold is always 0 or 1


class Cover:
    """A mapped netlist under construction. With `dissolve`, readers take in plain sums."""

    def __init__(
        self,
        subject: Netlist,
        operands: list[tuple[int, int] | None],
        limits: Limits,
        dissolve: bool,
    ) -> None:
        self._subject, self._operands, self._dissolve = subject, operands, dissolve
        self._builder = SumBuilder(subject.first_gate, limits)
        self._images = {node: node for node in range(subject.first_gate)}
        self._sinks = {literal >> 1 for literal in subject.sinks}
        self._fragment = cache(_fragment)

    def add_cut(self, node: int, leaves: list[int], kind: int, form: tuple[int, ...]) -> None:
        """Build a node from a cut's leaves."""
        as_sum = self._dissolve and node not in self._sinks
        rules, table, is_sum = self._fragment(kind, form, as_sum)
        require(_computes(self._operands, node, leaves, table), "mapping")
        signals = [0] * _INNER
        signals[1 : len(leaves) + 1] = [self._images.get(leaf, 0) for leaf in leaves]
        for places, weights, threshold in rules:
            rule = self._distinct([signals[place] for place in places], weights, threshold)
            signals.append(self._builder.add_expanded(rule))
        self._images[node] = signals[-1]
        if is_sum and self._dissolve:
            self._builder.note_sum(signals[-1], rule)

    def add_kept(self, node: int) -> None:
        """Copy a gate that is not an AND."""
        fanins, weights, threshold = self._subject.rules[node]
        images = [self._images[fanin] for fanin in fanins]
        self._images[node] = self._builder.add_expanded(self._distinct(images, weights, threshold))

    def netlist(self) -> Netlist:
        """The finished netlist."""
        sinks = self._subject.sinks
        return self._builder.finish(2 * self._images[s >> 1] + (s & 1) for s in sinks)

    def _distinct(self, signals: list[int], weights: tuple[int, ...], threshold: int) -> Rule:
        """Where two nodes became one gate, add a buffer: summed weights could pass a limit."""
        fanins: dict[int, None] = {}
        for fanin in signals:
            while fanin in fanins:
                fanin = self._builder.add(Rule((fanin,), (1,), 0)) >> 1
            fanins[fanin] = None
        return Rule(tuple(fanins), weights, threshold)


def _fragment(kind: int, form: tuple[int, ...], as_sum: bool) -> Fragment:
    if kind == matching.ONE_GATE:
        rules = [rule_on(range(2, 2 * _INNER, 2), form[:LEAVES], form[LEAVES])]
    elif kind == matching.PARITY:
        rules = _parity_rules(form[0])
    else:
        rules = _cube_rules(form, kind == matching.INVERTED_CUBES, as_sum)
    signals = 2 * np.arange(64) >> np.arange(_INNER + len(rules))[:, None] & 1
    for place, (fanins, weights, threshold) in enumerate(rules, _INNER):
        excess = np.array(weights) @ signals[list(fanins)] - threshold
        signals[place] = excess > 0
    table = int.from_bytes(np.packbits(signals[-1], bitorder="little").tobytes(), "little")
    return Fragment(rules, table, bool((excess == signals[-1]).all()))


def _parity_rules(table: int) -> list[Rule]:
    """The count of ones, less two for each pair."""
    leaves = tuple(leaf + 1 for leaf in range(LEAVES) if (table ^ table >> (1 << leaf)) & 1)
    ones = (1,) * len(leaves)
    pairs = [Rule(leaves, ones, count) for count in range(1, len(leaves), 2)]
    top = Rule((*leaves, *range(_INNER, _INNER + len(pairs))), ones + (-2,) * len(pairs), 0)
    return [*pairs, top.negated() if table & 1 else top]


def _cube_rules(form: tuple[int, ...], inverted: bool, as_sum: bool) -> list[Rule]:
    cubes = [
        [2 * leaf + 2 + (~cube >> leaf & 1) for leaf in range(LEAVES) if cube >> LEAVES + leaf & 1]
        for cube in form
        if cube
    ]
    if as_sum:
        cubes.insert(0, [FALSE])  # so that the top gate takes in no product
    products = product_rules(cubes)
    return [*products, sum_rule(cubes, range(_INNER, _INNER + len(products)), inverted)]


def _computes(
    operands: list[tuple[int, int] | None], root: int, leaves: list[int], table: int
) -> bool:
    """Whether a node is this function of the leaves, on every row that can occur."""
    actual = _cone_table(operands, root, leaves)
    if actual is None:
        return False
    wrong = actual ^ table
    for count in range(1, len(leaves) if wrong else 0):  # a leaf may follow from those before it
        if (implied := _cone_table(operands, leaves[count], leaves[:count])) is not None:
            wrong &= ~(implied ^ _COLUMNS[count])
    return not wrong


def _cone_table(operands: list[tuple[int, int] | None], root: int, leaves: list[int]) -> int | None:
    """The table of the ANDs between a node and its leaves, or `None` if they do not enclose it."""
    tables = dict(zip(leaves, _COLUMNS, strict=False))
    stack = [root]
    while stack:
        if (pair := operands[stack[-1]]) is None or stack[-1] < leaves[0]:
            return None
        a, b = pair
        if a >> 1 not in tables:
            stack.append(a >> 1)
        elif b >> 1 not in tables:
            stack.append(b >> 1)
        else:
            both = (tables[a >> 1] ^ -(a & 1)) & (tables[b >> 1] ^ -(b & 1))
            tables[stack.pop()] = both & _ALL_ROWS
    return tables[root]
