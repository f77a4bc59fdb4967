"""Counting the gates and levels of a construction without making its gates."""

from __future__ import annotations

from math import inf

from threshold_logic.blocks.digits import Style, Sums, Terms
from threshold_logic.core.draft import TRUE, Draft

_FEW_TERMS = 8  # more are taken to make a real gate, whatever their weights


class Sketch(Sums):
    """Keeps only what each gate reads. Its literals mean nothing in any draft."""

    def __init__(self, style: Style) -> None:
        super().__init__(Draft(), style)
        self._fanins: list[list[int]] = [[]]
        self._costs = [0]

    def source(self) -> int:
        """A new literal that costs nothing."""
        return self._node([], 0)

    def reaches(self, terms: Terms, bound: int) -> int:
        """The literal of a gate, or of what says the same without one."""
        return super().reaches(terms, bound) if len(terms) <= _FEW_TERMS else self.gate(terms, 0)

    def gate(self, terms: Terms, bound: int) -> int:
        """The literal of a gate."""
        return self._node([literal >> 1 for literal, _ in terms if literal > TRUE], 1)

    def digits(self, terms: Terms, total: int, radix: int = 1) -> list[int]:
        """All the digits read the same terms, so one free node stands for those."""
        if len(terms) > _FEW_TERMS and total > 1:
            joined = self._node([literal >> 1 for literal, _ in terms], 0)
            terms = [(joined, total - 1), (joined, 1)]
        return super().digits(terms, total, radix)

    def gates(self, outputs: list[int]) -> int:
        """How many gates some literals need."""
        needed = {literal >> 1 for literal in outputs}
        for node in reversed(range(len(self._costs))):
            if node in needed:
                needed.update(self._fanins[node])
        return sum(map(self._costs.__getitem__, needed))

    def levels(self, start: int | None = None) -> list[float]:
        """By node, the gates on the longest path to it, from any source or from just one."""
        levels: list[float] = []
        for node, (fanins, cost) in enumerate(zip(self._fanins, self._costs, strict=True)):
            first = 0 if start is None or node == start >> 1 else -inf
            levels.append(max(map(levels.__getitem__, fanins)) + cost if fanins else first)
        return levels

    def _node(self, fanins: list[int], cost: int) -> int:
        self._fanins.append(fanins)
        self._costs.append(cost)
        return 2 * len(self._costs) - 2
