"""The form of a circuit that the passes hand to each other: integer gates, without names."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from threshold_logic.core import Gate
from threshold_logic.lowering.forms import positive_form

from .limits import Limits


class Rule(NamedTuple):
    """The gate `sum(weight * fanin) > threshold`, on distinct nodes and without zero weights."""

    fanins: tuple[int, ...]
    weights: tuple[int, ...]
    threshold: int

    def fits(self, limits: Limits) -> bool:
        """Whether the gate is narrow and light enough."""
        if limits.max_fan_in is not None and len(self.fanins) > limits.max_fan_in:
            return False
        most = limits.max_weight
        return most is None or max(map(abs, (self.threshold, *self.weights))) <= most

    def span(self) -> tuple[int, int]:
        """The least and the greatest weighted sum."""
        total, size = sum(self.weights), sum(map(abs, self.weights))
        return (total - size) // 2, (total + size) // 2

    def negated(self) -> Rule:
        """The gate with the opposite output."""
        return Rule(self.fanins, tuple([-w for w in self.weights]), -self.threshold - 1)

    def without(self, node: int) -> tuple[Rule, int]:
        """The gate with one fan-in held at 0, and the weight that the fan-in had."""
        fanins, weights, threshold = self
        at = fanins.index(node)
        rest = Rule(fanins[:at] + fanins[at + 1 :], weights[:at] + weights[at + 1 :], threshold)
        return rest, weights[at]

    def plus(self, other: Rule, scale: int, threshold: int) -> Rule:
        """The gate `own sum + scale * other's sum > threshold`."""
        terms = dict(zip(self.fanins, self.weights, strict=True))
        for fanin, weight in zip(other.fanins, other.weights, strict=True):
            terms[fanin] = terms.get(fanin, 0) + scale * weight
            if not terms[fanin]:
                del terms[fanin]
        return Rule(tuple(terms), tuple(terms.values()), threshold)

    def tightened(self) -> Rule:
        """The same gate with needlessly large weights clipped and common factors divided out."""
        form = positive_form(Gate(self.weights, self.threshold))
        pairs = zip(form.positions, form.inverted, strict=True)
        return rule_on(
            [2 * self.fanins[p] + flip for p, flip in pairs], form.weights, form.bound - 1
        )


SOURCE = Rule((), (), 0)


def rule_on(literals: Iterable[int], weights: Iterable[int], threshold: int) -> Rule:
    """The gate on these literals, with inversions, constants and repeats folded in."""
    terms: dict[int, int] = {}
    for literal, weight in zip(literals, weights, strict=True):
        if literal & 1:
            threshold -= weight
            weight = -weight
        terms[literal >> 1] = terms.get(literal >> 1, 0) + weight
    fanins = tuple(sorted([node for node, weight in terms.items() if node and weight]))
    return Rule(fanins, tuple([terms[node] for node in fanins]), threshold)


class Netlist(NamedTuple):
    """Nodes in topological order: the constant 0, the sources, then the gates.

    A literal is twice a node's number, plus one if inverted.
    """

    first_gate: int
    rules: Sequence[Rule]  # per node; `SOURCE` before the first gate
    sinks: Sequence[int]  # the literals of the outputs, then of the latches' next values

    @property
    def gate_nodes(self) -> range:
        """The numbers of the gates."""
        return range(self.first_gate, len(self.rules))

    def size(self) -> int:
        """The number of gates with two inputs or more."""
        return sum(len(rule.fanins) > 1 for rule in self.rules)

    def depth(self) -> int:
        """The most such gates on one path."""
        return max(self._levels())

    def late_nodes(self, depth: int) -> set[int]:
        """The gates that lie on a path longer than `depth`."""
        levels, heights = self._levels(), [0] * len(self.rules)
        for node in reversed(self.gate_nodes):
            fanins = self.rules[node].fanins
            for fanin in fanins:
                heights[fanin] = max(heights[fanin], heights[node] + (len(fanins) > 1))
        return {node for node in self.gate_nodes if levels[node] + heights[node] > depth}

    def fits(self, limits: Limits) -> bool:
        """Whether every gate is narrow and light enough."""
        return all(rule.fits(limits) for rule in self.rules)

    def reader_counts(self) -> list[int]:
        """For each node, the gates and sinks that read it."""
        counts = [0] * len(self.rules)
        for rule in self.rules:
            for fanin in rule.fanins:
                counts[fanin] += 1
        for literal in self.sinks:
            counts[literal >> 1] += 1
        return counts

    def pruned(self, order: Sequence[int] | None = None) -> Netlist:
        """Drop the gates that no sink depends on, and put the others in this topological order."""
        order = self.gate_nodes if order is None else order
        needed = bytearray(len(self.rules))
        for literal in self.sinks:
            needed[literal >> 1] = 1
        for node in reversed(order):
            if needed[node]:
                for fanin in self.rules[node].fanins:
                    needed[fanin] = 1
        numbers = {node: node for node in range(self.first_gate)}
        rules = [SOURCE] * self.first_gate
        for node in order:
            if needed[node]:
                fanins, weights, threshold = self.rules[node]
                rules.append(Rule(tuple([numbers[f] for f in fanins]), weights, threshold))
                numbers[node] = len(rules) - 1
        sinks = [2 * numbers[literal >> 1] + (literal & 1) for literal in self.sinks]
        return Netlist(self.first_gate, rules, sinks)

    def _levels(self) -> list[int]:
        levels = [0] * self.first_gate
        for fanins, _, _ in self.rules[self.first_gate :]:
            levels.append(max([levels[f] for f in fanins], default=0) + (len(fanins) > 1))
        return levels
