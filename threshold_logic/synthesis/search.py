"""The search: which structures are mapped in which ways, and how far each is polished.

Effort is counted in gates visited, never in seconds, so every machine gives the same circuit.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from threshold_logic.core import Circuit
from threshold_logic.core.progress import Progress

from .flattening import flatten
from .goals import Goal
from .kernels.matching import AS_SUMS
from .mapping import Style, map_cuts
from .netlist import Netlist
from .polishing import NARROW, WIDE, Polisher
from .restructuring import split
from .subjects import arithmetic_subject, diagram_subject, prepared, rebalanced

_SUMS = Style(AS_SUMS, parity_area=0.0, most_cubes=12)
_WIRES_PER_VISIT = 16
_MOST_REBALANCINGS = 4
DEBUG = False


class Budget(NamedTuple):
    """Visits to gates: `passes` over the circuit, and up to `spare` more for a small one."""

    passes: int
    spare: int
    spare_passes: int
    most_terms: int  # of a flattened node


_BUDGETS = {
    "low": Budget(0, 0, 0, 8),
    "medium": Budget(3, 14_000, 120, 128),
    "high": Budget(40, 200_000, 2_000, 256),
}


class Trial(NamedTuple):
    """A polished netlist, with the mapping that it came from."""

    rank: tuple[int, int, int]
    netlist: Netlist
    mapped: Netlist


class Search:
    """One run. Every netlist that it holds is equivalent to the circuit and within the limits."""

    def __init__(self, circuit: Circuit, starts: Sequence[Netlist], goal: Goal, progress: Progress) -> None:
        self._circuit, self._starts, self._goal, self._progress = circuit, starts, goal, progress
        self._limits, self._budget = goal.limits, _BUDGETS[goal.effort]
        self._best: Trial | None = None
        self._allowed = self._spent = self._trials = 0

    def run(self) -> Netlist:
        """The best netlist found."""
        mappings = sorted(self._first_mappings(), key=lambda pair: pair[1].size())
        size, budget = _visits(mappings[0][1]), self._budget
        self._allowed = budget.passes * size + min(budget.spare, budget.spare_passes * size)
        subjects = [subject for subject, _ in mappings]
        if self._goal.objective == "depth":
            self._least_depth(subjects)
        else:
            self._least_gates(mappings)
        self._improve()
        assert self._best is not None
        return self._best.netlist

    def _first_mappings(self) -> Iterator[tuple[Netlist, Netlist]]:
        """Each structure with its smallest cover. Good gates in the input are a structure too."""
        limits = self._limits
        subjects = [prepared(start, limits) for start in self._starts]
        plain = subjects[0]
        if (kept := prepared(self._starts[0], limits, keep_weighted=True)) != plain:
            subjects.append(kept)
        if self._goal.effort != "low" and (diagram := diagram_subject(plain, limits)):
            subjects.append(diagram)
        if arithmetic := arithmetic_subject(self._circuit, self._goal):
            subjects.append(arithmetic)
        for subject in subjects:
            yield subject, self._mapped(subject, None, Style())
        given = split(self._starts[0], limits)
        if 2 * given.size() < plain.size():
            yield plain, given

    def _mapped(self, subject: Netlist, depth: int | None, style: Style) -> Netlist:
        self._spend(subject.size() // 4)
        return map_cuts(subject, self._limits, depth, style)

    def _least_gates(self, mappings: list[tuple[Netlist, Netlist]]) -> None:
        """Try the smallest covers first, then faster ones while too deep or while effort lasts."""
        for _, mapped in mappings:
            if not self._best or self._can_afford(mapped, 0.3) or not self._is_in_time():
                self._polish(mapped)
        if (depth := self._goal.depth) is None:
            return
        for subject, mapped in mappings:
            if mapped.depth() > depth and (not self._is_in_time() or self._can_afford(mapped, 0.4)):
                self._polish(self._mapped(subject, depth, self._fast_style()))
        for faster in self._faster([subject for subject, _ in mappings], depth):
            self._polish(faster)

    def _faster(self, subjects: list[Netlist], depth: int) -> Iterator[Netlist]:
        """Ever larger and shallower netlists, until one is in time."""
        for round_ in range(_MOST_REBALANCINGS + 1):
            for index, subject in enumerate(subjects):
                if self._is_in_time():
                    return
                if round_:
                    subject = subjects[index] = rebalanced(subject, self._limits, 0)
                    yield self._mapped(subject, depth, self._fast_style())
                if self._has_room() and not self._is_in_time():
                    yield flatten(subject, self._limits, depth, min(4 << 2 * round_, 256))

    def _least_depth(self, subjects: list[Netlist]) -> None:
        """Compare shallow netlists by depth alone; from then on, that depth is the limit."""
        shallowest = min(self._shallow(subjects), key=lambda n: (n.depth(), _visits(n)))
        polisher = Polisher(shallowest, self._limits, 1)
        if self._can_afford(shallowest, 2):
            polisher.hurry(3)
        hurried = polisher.editor.netlist()
        shallowest = min(shallowest, hurried, key=Netlist.depth)
        limits = replace(self._limits, max_depth=shallowest.depth())
        self._goal = Goal("gates", limits, self._goal.effort)
        self._keep(shallowest, shallowest)
        self._spent = 0
        if self._can_afford(shallowest, 1):
            self._polish(shallowest)

    def _shallow(self, subjects: list[Netlist]) -> Iterator[Netlist]:
        for subject in subjects:
            size = subject.size() or 1
            for round_ in range(_MOST_REBALANCINGS + 1):
                if round_:
                    subject, before = rebalanced(subject, self._limits, 0), subject
                    if subject.depth() > 0.9 * before.depth():
                        break
                mapped = self._mapped(subject, 0, self._fast_style())
                polisher = Polisher(mapped, self._limits, 1)
                polisher.hurry(3)
                yield min(mapped, polisher.editor.netlist(), key=Netlist.depth)
                if self._has_room():
                    most = min(self._budget.most_terms, max(self._budget.spare * 16 // size, 12))
                    for terms in {max(most // 4, 8), most}:
                        yield flatten(subject, self._limits, 0, terms)
                if self._budget.spare < size * (round_ + 1):
                    break

    def _improve(self) -> None:
        """Spend what is left: polish the best mapping for longer, then remap the best result."""
        assert self._best is not None
        mapped, failures = self._best.mapped, 0
        while failures < 6 and self._can_afford(mapped, 1.0):
            best = self._best
            shakes = min(12, (self._allowed - self._spent) // (2 * _visits(mapped)))
            self._polish(mapped, shakes)
            failures = 0 if self._best.rank < best.rank else failures + 1
            if not self._can_afford(mapped, 1.0):
                break
            subject = prepared(self._best.netlist, self._limits, keep_weighted=self._trials % 3 == 2)
            depth = self._goal.depth if self._trials % 2 else None
            mapped = self._mapped(subject, depth, Style() if depth is None else self._fast_style())

    def _polish(self, mapped: Netlist, shakes: int = 0) -> None:
        self._trials += 1
        polisher = Polisher(mapped, self._limits, self._goal.depth, self._trials)
        self._spend(_visits(mapped))
        if not polisher.hurry(2) and not polisher.is_near() and self._best:
            return self._keep(polisher.editor.netlist(), mapped)
        if shakes:
            polisher.hurry()
        idle = 0
        for _ in range(shakes or 1):
            self._spend(len(polisher.editor.live) * (2 if shakes else 1))
            idle = 0 if polisher.shrink(NARROW, shake=shakes > 0) else idle + 1
            if idle == 3:
                break
        polisher.hurry(3)
        self._spend(len(polisher.editor.live))
        polisher.shrink(WIDE)
        if polisher.is_near() and not polisher.hurry(0):
            polisher.hurry()
            polisher.shrink(WIDE)
        self._keep(polisher.editor.netlist(), mapped)

    def _keep(self, netlist: Netlist, mapped: Netlist) -> None:
        rank = self._goal.rank(netlist.size(), netlist.depth())
        if DEBUG: import time; print(f"     {mapped.size()}/{mapped.depth()}>{rank[1]}/{rank[2]}@{time.process_time():.1f}", end="")
        if self._best is None or rank <= self._best.rank:
            self._best = Trial(rank, netlist, mapped)

    def _fast_style(self) -> Style:
        return _SUMS if self._has_room() else Style()

    def _has_room(self) -> bool:
        """Whether gates may be wide and heavy enough to add up the terms of their fan-ins."""
        fan_in, weight = self._limits.max_fan_in, self._limits.max_weight
        return (fan_in is None or fan_in >= 24) and (weight is None or weight >= 8)

    def _is_in_time(self) -> bool:
        return self._best is not None and not self._best.rank[0]

    def _can_afford(self, netlist: Netlist, share: float) -> bool:
        """Whether polishing this netlist would stay within a share of the effort."""
        return self._spent + 3 * _visits(netlist) <= share * self._allowed

    def _spend(self, visits: int) -> None:
        self._spent += visits
        self._progress.advance(visits)


def _visits(netlist: Netlist) -> int:
    """What one pass over a netlist costs."""
    wires = sum(len(rule.fanins) for rule in netlist.rules)
    return max(len(netlist.gate_nodes), wires // _WIRES_PER_VISIT, 1)
