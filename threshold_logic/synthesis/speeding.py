"""Making a circuit shallower, by moving the gates on its longest paths to earlier levels."""

from __future__ import annotations

from itertools import pairwise
from math import gcd
from typing import NamedTuple

from .collapsing import collapsed, dissolved
from .netlist import Rule, rule_on
from .refitting import Refitter

_MOST_LATE = 12  # fan-ins that one gate bypasses to gain a level
_MOST_DIGITS = 3  # new gates that may stand for a gate's early fan-ins


class Means(NamedTuple):
    """What a level may cost. With neither, no gate is added.

    Attributes:
        lookahead: Work out what a gate's early fan-ins decide in new gates, ahead of time.
        cubes: Rebuild a gate as a sum of up to this many products.
    """

    lookahead: bool = False
    cubes: int = 0


def speed_up(refitter: Refitter, target: int, means: Means) -> int:
    """Work towards a depth of `target` for as long as it helps, and return the depth reached."""
    editor = refitter.editor
    depth = editor.depth()
    while depth > target:
        order = editor.schedule(depth)
        wanted = [max(editor.times[node] - depth + target, 1) for node in order]
        mover = _Mover(refitter, means)
        for node, time in zip(order, wanted, strict=True):
            while node in editor.live and editor.hasten(node) > time and mover.advance(node):
                pass
        depth, before = editor.depth(), depth
        if before - depth <= (before - target) // 16:
            break
    return depth


class _Mover:
    """One sweep's moves. None of them changes what any gate computes."""

    def __init__(self, refitter: Refitter, means: Means) -> None:
        self.refitter, self.editor, self.means = refitter, refitter.editor, means
        self.limits = refitter.working_limits
        self.sums: dict[int, Rule | None] = {}
        self.helpers: dict[Rule, int] = {}
        self.added: list[int] = []

    def advance(self, node: int) -> bool:
        """Move a gate at least one level earlier."""
        deadline = self.editor.times[node] - 1
        moved = (
            self._bypass(node, deadline, lookahead=False)
            or self.refitter.refit(node, deadline=deadline)
            or (self.means.lookahead and self._bypass(node, deadline, lookahead=True))
            or (self.means.cubes > 0 and self.refitter.rebuild(node, deadline, self.means.cubes))
        )
        self.editor.drop_unread(self.added)
        return moved

    def _bypass(self, node: int, deadline: int, *, lookahead: bool) -> bool:
        """Take each late fan-in's own fan-ins into the gate."""
        editor = self.editor
        rule: Rule | None = editor.rules[node]
        for _ in range(_MOST_LATE):
            if rule is None:
                break
            late = next((f for f in rule.fanins if editor.times[f] >= deadline), None)
            if late is None:
                editor.times[node] = deadline
                editor.replace({node: rule})
                return True
            merged = self._merged(rule, late)
            rule = merged or (self._merged_ahead(rule, late, deadline) if lookahead else None)
        return False

    def _merged(self, rule: Rule, late: int) -> Rule | None:
        if merged := collapsed(rule, late, self.editor.rules[late], self.limits):
            return merged
        total = self._sum(late)
        return total and dissolved(rule, late, total, self.limits)

    def _sum(self, node: int) -> Rule | None:
        """The gate as a plain sum of earlier signals, one of which may be a new gate."""
        editor = self.editor
        known = self.sums.get(node, Rule((node,), (), 0))
        if known is None or all(self._is_before(fanin, node) for fanin in known.fanins):
            return known
        total = self.refitter.as_sum(node, editor.times[node])
        if total is None and self.means.lookahead:
            for rest in self._cofactors(node):
                self._helper(rest)
            total = self.refitter.as_sum(node, editor.times[node])
        self.sums[node] = total
        return total

    def _is_before(self, signal: int, node: int) -> bool:
        editor = self.editor
        exists = signal in editor.live or signal < editor.first_gate
        return exists and editor.times[signal] < editor.times[node]

    def _cofactors(self, node: int) -> list[Rule]:
        """What is left of a gate when its latest fan-ins all hold it back, and all push it on."""
        rule = self.editor.rules[node]
        early, late = self._parted(rule, self.editor.times[node] - 1)
        return [early._replace(threshold=rule.threshold - total) for total in late.span()]

    def _merged_ahead(self, rule: Rule, late: int, deadline: int) -> Rule | None:
        inner = self.editor.rules[late]
        short_inner = self._shortened(inner, deadline - 1)
        if short_inner and (merged := collapsed(rule, late, short_inner, self.limits)):
            return merged
        if short := self._shortened(rule, deadline - 1):
            for choice in filter(None, (inner, short_inner)):
                if late in short.fanins and (merged := collapsed(short, late, choice, self.limits)):
                    return merged
        return None

    def _shortened(self, rule: Rule, time: int) -> Rule | None:
        """The gate with its fan-ins from before `time` summed up in a few new gates.

        There is one for each sum of the other fan-ins, saying whether that sum would fire the
        gate. Each implies the next, so their weights, the gaps between the sums, add up to what
        the largest sum has to spare.
        """
        early, late = self._parted(rule, time)
        if len(early.fanins) < 2 or len(late.fanins) > 8:
            return None
        totals = {0}
        for weight in late.weights:
            totals |= {total + weight for total in totals}
        low, high = early.span()
        if sum(low <= rule.threshold - total < high for total in totals) > _MOST_DIGITS:
            return None
        steps = sorted(totals)
        literals = [self._helper(early._replace(threshold=rule.threshold - s)) for s in steps]
        if None in literals:
            return None
        gaps = [b - a for a, b in pairwise([*steps, steps[-1] + (gcd(*late.weights) or 1)])]
        operands = [2 * fanin for fanin in late.fanins] + [x for x in literals if x is not None]
        return rule_on(operands, [*late.weights, *gaps], steps[-1]).tightened()

    def _parted(self, rule: Rule, time: int) -> tuple[Rule, Rule]:
        parts: tuple[dict[int, int], dict[int, int]] = {}, {}
        for fanin, weight in zip(rule.fanins, rule.weights, strict=True):
            parts[self.editor.times[fanin] >= time][fanin] = weight
        early, late = (Rule(tuple(part), tuple(part.values()), 0) for part in parts)
        return early, late

    def _helper(self, rule: Rule) -> int | None:
        """The literal of a new gate, or of one made before; `None` if it passes the limits."""
        low, high = rule.span()
        if not low <= rule.threshold < high:
            return int(rule.threshold < low)
        rule = rule.tightened()
        if len(rule.fanins) == 1:
            return 2 * rule.fanins[0] + (rule.weights[0] < 0)
        if not rule.fits(self.limits):
            return None
        if self.helpers.get(rule) not in self.editor.live:
            self.helpers[rule] = self.editor.add(rule)
            self.added.append(self.helpers[rule])
        return 2 * self.helpers[rule]
