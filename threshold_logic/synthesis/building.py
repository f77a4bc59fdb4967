"""Building a netlist gate by gate, without making any gate twice."""

from __future__ import annotations

import heapq
from collections.abc import Iterable

from threshold_logic.lowering import FALSE, TRUE, LogicNetwork

from .netlist import SOURCE, Netlist, Rule

_AND_WEIGHTS = ((1, 1), (1, -1)), ((-1, 1), (-1, -1))


class Builder(LogicNetwork):
    """A netlist under construction. It is a `LogicNetwork` so that lowering can write to it."""

    def __init__(self, first_gate: int) -> None:
        super().__init__(first_gate - 1, allow_xor=False)
        self.first_gate = first_gate
        self.rules = [SOURCE] * first_gate
        self.levels = [0] * first_gate
        self._literals: dict[Rule, int] = {}

    def and_(self, a: int, b: int) -> int:
        """The literal of `a & b`: a gate that any limits allow."""
        if a > b:
            a, b = b, a
        if a <= TRUE or a ^ b <= 1:
            return super().and_(a, b)  # these make no node
        return self.add(Rule((a >> 1, b >> 1), _AND_WEIGHTS[a & 1][b & 1], 1 - (a & 1) - (b & 1)))

    def all_of(self, literals: Iterable[int]) -> int:
        """AND of any width, as the tree that lets the latest literals pass the fewest gates."""
        distinct = set(literals)
        if len(distinct) == 2:
            return self.and_(*distinct)
        if any(literal ^ 1 in distinct for literal in distinct):
            return FALSE
        heap = sorted((self.levels[literal >> 1], literal) for literal in distinct)
        while len(heap) > 1:
            both = self.and_(heapq.heappop(heap)[1], heapq.heappop(heap)[1])
            heapq.heappush(heap, (self.levels[both >> 1], both))
        return heap[0][1] if heap else TRUE

    def gate(self, rule: Rule) -> int:
        """The literal of a gate; constants, buffers and inverters make no node."""
        low, high = rule.span()
        if not low <= rule.threshold < high:
            return TRUE if rule.threshold < low else FALSE
        if len(rule.fanins) == 1:
            return 2 * rule.fanins[0] + (rule.weights[0] < 0)
        return self.add(rule)

    def add(self, rule: Rule) -> int:
        """The literal of a node with exactly this rule."""
        literal = self._literals.get(rule)
        if literal is None:
            literal = self._literals[rule] = 2 * len(self.rules)
            self.rules.append(rule)
            self.levels.append(1 + max([self.levels[f] for f in rule.fanins], default=0))
        return literal

    def finish(self, sinks: Iterable[int]) -> Netlist:
        """The netlist of the gates that these literals depend on."""
        return Netlist(self.first_gate, self.rules, list(sinks)).pruned()


def and_operands(rule: Rule) -> tuple[int, int] | None:
    """The two literals of a gate that `Builder.and_` could have made, or else `None`."""
    if len(rule.fanins) == 2:
        a, b = rule.weights
        if a * a == b * b == 1 and 2 * rule.threshold == a + b:
            return 2 * rule.fanins[0] + (a < 0), 2 * rule.fanins[1] + (b < 0)
    return None
