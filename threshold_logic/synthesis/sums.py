"""Gates that only add up their inputs. A reader can do that itself, and so skip a level."""

from __future__ import annotations

from .building import Builder
from .collapsing import dissolved
from .limits import Limits
from .netlist import Rule, rule_on


class SumBuilder(Builder):
    """A builder whose gates read the terms of a sum in its place, as far as the limits allow."""

    def __init__(self, first_gate: int, limits: Limits) -> None:
        super().__init__(first_gate)
        self._limits = limits
        self._sums: dict[int, Rule] = {}

    def note_sum(self, node: int, rule: Rule) -> None:
        """Record that a node's value is the rule's sum less its threshold."""
        self._sums[node] = self._expanded(rule)

    def add_expanded(self, rule: Rule) -> int:
        """The node of a gate with this function."""
        if self._sums.keys().isdisjoint(rule.fanins):
            return self.add(rule) >> 1
        if (expanded := self._expanded(rule)).fits(self._limits):
            return self.add(expanded) >> 1
        for fanin in sorted(rule.fanins, key=lambda f: -self.levels[f]):
            if fanin in self._sums and fanin in rule.fanins:
                rule = dissolved(rule, fanin, self._sums[fanin], self._limits) or rule
        return self.add(rule) >> 1

    def _expanded(self, rule: Rule) -> Rule:
        terms: dict[int, int] = {}
        threshold = rule.threshold
        for fanin, weight in zip(rule.fanins, rule.weights, strict=True):
            fanins, weights, offset = self._sums.get(fanin) or ((fanin,), (1,), 0)
            threshold += weight * offset
            for inner, share in zip(fanins, weights, strict=True):
                terms[2 * inner] = terms.get(2 * inner, 0) + weight * share
        return rule_on(terms, terms.values(), threshold)
