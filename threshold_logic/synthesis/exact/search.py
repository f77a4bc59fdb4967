"""The fewest gates for one function of a few inputs, by deepening search.

One gate and two gates are searched exhaustively. Past that, the output gate settles as many rows as
it can and leaves the rest to a smaller circuit, which finds three gates for all of four inputs.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from threshold_logic.core import Gate
from threshold_logic.core.draft import Draft
from threshold_logic.synthesis.limits import Limits

from .catalogue import MOST_COMPLETE_INPUTS, Top, catalogue

_MOST_GATES = 6
_BRANCHES = 6
_FIRST_TOPS, _LATER_TOPS = 512, 48  # tried for two gates, where there are too many to try all
_STEPS, _WIDE_STEPS = 60, 12  # for each number of gates


class Tree(NamedTuple):
    """A gate on the inputs and on the trees below it, each of which has a weight."""

    weights: tuple[int, ...]
    threshold: int
    below: tuple[tuple[int, Tree], ...] = ()

    @property
    def gate(self) -> Gate:
        """The gate at its top."""
        return Gate((*self.weights, *(weight for weight, _ in self.below)), self.threshold)

    def add_to(self, draft: Draft, inputs: Sequence[int]) -> int:
        """Make the gates, and return the top one's literal."""
        literals = [*inputs, *(tree.add_to(draft, inputs) for _, tree in self.below)]
        return draft.gate(literals, self.gate.weights, self.threshold)

    def overruled(self, tree: Tree, value: int) -> Tree:
        """This tree, but with `value` wherever the other one is 1."""
        weights = [*self.weights, *(weight for weight, _ in self.below)]
        extreme = sum(weight for weight in weights if (weight > 0) != value)
        return self._replace(below=(*self.below, (self.threshold + value - extreme, tree)))


def smallest_tree(width: int, ones: int, zeros: int, limits: Limits) -> Tree | None:
    """The first tree found within the limits, trying one gate, then two, and so on."""
    for gates in range(1, _MOST_GATES + 1):
        depth = gates if limits.max_depth is None else limits.max_depth
        if tree := next(_Search(width, limits, gates).trees(ones, zeros, gates, depth), None):
            return tree
    return None


class _Search:
    def __init__(self, width: int, limits: Limits, gates: int) -> None:
        self._limits = limits
        self._catalogue = catalogue(width, limits.max_weight, limits.max_fan_in)
        complete = width <= MOST_COMPLETE_INPUTS
        self._steps = _STEPS if complete else _WIDE_STEPS
        self._tops = None if complete else _FIRST_TOPS if gates == 2 else _LATER_TOPS

    def trees(self, ones: int, zeros: int, gates: int, depth: int) -> Iterator[Tree]:
        """Trees of at most that many gates and levels that are 1 and 0 on those rows."""
        if (index := self._catalogue.find(ones, zeros)) is not None:
            yield Tree(*self._catalogue.gate(index))
        elif gates > 1 and depth > 1 and self._steps > 0:
            if gates <= depth or depth > 2:
                yield from self._in_series(ones, zeros, gates, depth)
            if gates > 2:
                yield from self._side_by_side(ones, zeros, gates, depth)

    def _in_series(self, ones: int, zeros: int, gates: int, depth: int) -> Iterator[Tree]:
        self._steps -= gates == 2
        count = self._tops if gates == 2 else _BRANCHES
        for top in self._catalogue.tops(ones, zeros, count, one_below=gates == 2):
            for tree in self.trees(ones & top.open, zeros & top.open, gates - 1, depth - 1):
                yield self._readable(top, tree)

    def _readable(self, top: Top, tree: Tree) -> Tree:
        """Join the two, with `a + b - 2 * [a + b > 1]` rather than the inverse of that gate."""
        if not tree.below and sum(tree.weights) < 0:
            upright = Tree(*tree.gate.negated().integer_form())
            joined = Tree(
                top.weights, top.threshold - top.extra_weight, ((-top.extra_weight, upright),)
            )
            if self._limits.allows(upright.gate) and self._limits.allows(joined.gate):
                return joined
        return Tree(top.weights, top.threshold, ((top.extra_weight, tree),))

    def _side_by_side(self, ones: int, zeros: int, gates: int, depth: int) -> Iterator[Tree]:
        """One gate takes rows of one value off the rest, and overrules the output there."""
        moves = [
            (rank, value, index)
            for value, rows in enumerate(((zeros, ones), (ones, zeros)))
            for rank, index in enumerate(self._catalogue.widest_within(*rows, _BRANCHES // 2))
        ]
        for _, value, index in sorted(moves):
            rest = ~int(self._catalogue.functions[index])
            for tree in self.trees(ones & rest, zeros & rest, gates - 1, depth):
                whole = tree.overruled(Tree(*self._catalogue.gate(index)), value)
                if self._limits.allows(whole.gate):
                    yield whole
            if self._limits.max_fan_in is not None:  # a gate of its own joins the two
                rule = Tree(*self._catalogue.gate(index))
                for tree in self.trees(ones & rest, zeros & rest, gates - 2, depth - 1):
                    yield Tree((0,) * len(rule.weights), 0, ((1, tree), (2 * value - 1, rule)))
