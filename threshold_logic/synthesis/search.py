"""The search for the fewest gates: which covers are tried, and how far each is polished."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from threshold_logic.core import Circuit
from threshold_logic.core.progress import Progress

from .budgets import Budget, visits
from .flattening import flatten
from .goals import Goal
from .mapping import Style, map_cuts
from .netlist import Netlist
from .polishing import NARROW, WIDE, Polisher
from .shallowest import shallowest
from .subjects import Subject, arithmetic_subject, fast_cover, late_part_opened, prepared, rebalanced, subjects

_TERMS = (4, 12, 32, 128, 256)  # of a flattened node, in each round of balancing
_TIGHTER = (0.9, 0.65, 0.4)  # shares of the depth, for arithmetic that came out too deep
_POLISHED_SHARE = 0.7  # of a cover's gates, about this many outlast polishing
_TRIAL_PASSES = 3
_MOST_SHAKES = 12
_PATIENCE = 6  # remappings without a gain
DEBUG = False


class Trial(NamedTuple):
    """A polished netlist, with the cover that it came from."""

    rank: tuple[int, int, int]
    netlist: Netlist
    cover: Netlist


def search(circuit: Circuit, starts: Sequence[Netlist], goal: Goal, progress: Progress) -> Netlist:
    """The best netlist found for a circuit, given netlists that compute the same."""
    budget = Budget(goal.effort, progress)
    structures = []
    for subject in subjects(circuit, starts, goal):
        structures.append(subject)
        budget.spend(0)
    structures.sort(key=lambda subject: subject.cover.size())
    budget.open(structures[0].cover)
    if goal.objective == "depth":
        cover = shallowest(structures, goal, budget)
        goal = goal.within(cover.depth())
        budget.open(structures[0].cover)
        trials = _Trials(goal, budget)
        trials.keep(cover, cover)
    else:
        trials = _Trials(goal, budget)
        _climb([_Ladder(circuit, subject, goal) for subject in structures], trials, budget)
        if not trials.is_in_time():
            cover = shallowest(structures, goal, budget)
            trials.keep(cover, cover)
    return trials.improved()


class _Ladder:
    """Ever shallower, and mostly larger, covers of one structure."""

    def __init__(self, circuit: Circuit, subject: Subject, goal: Goal) -> None:
        self.promise = _POLISHED_SHARE * subject.cover.size()  # the gates to hope for next
        self.latest = subject.cover
        self.rungs = self._rungs(circuit, subject, goal)

    def _rungs(self, circuit: Circuit, subject: Subject, goal: Goal) -> Iterator[Netlist]:
        yield subject.cover
        network, limits, depth = subject.network, goal.limits, goal.depth
        if depth is None or subject.cover.depth() <= depth:
            return
        for share in _TIGHTER if subject.is_arithmetic else ():
            if (late := self.latest.depth() - depth) > 0:
                tighter = goal.within(int(share * max(depth - late, 0)))
                if (other := arithmetic_subject(circuit, tighter)) and other.network != network:
                    network = other.network
                    yield other.cover
        for terms in _TERMS:
            yield fast_cover(network, goal)
            yield from self._repairs(goal, depth, terms)
            if goal.has_room:
                yield flatten(network, limits, depth, terms)
            network = rebalanced(network, limits)

    def _repairs(self, goal: Goal, depth: int, terms: int) -> Iterator[Netlist]:
        """The latest result with its long paths restructured, if it just missed the depth."""
        if depth < self.latest.depth() <= 1.1 * depth + 2:
            opened = late_part_opened(self.latest, goal.limits, depth)
            yield fast_cover(opened, goal)
            if goal.has_room and self.latest.depth() > depth:
                yield flatten(opened, goal.limits, depth, 2 * terms)


def _climb(ladders: list[_Ladder], trials: _Trials, budget: Budget) -> None:
    """Take the most promising next cover, until one is in time and no other looks better."""
    while ladders:
        ladder = min(ladders, key=lambda ladder: ladder.promise)
        if trials.best and trials.is_in_time():
            hopeless = ladder.promise > trials.best.netlist.size()
            if hopeless or budget.passes_left(ladder.latest, 0.7) < _TRIAL_PASSES:
                return
        if (cover := next(ladder.rungs, None)) is None:
            ladders.remove(ladder)
            continue
        trial = trials.polish(cover)
        late, gates, _ = trial.rank
        ladder.latest = trial.netlist
        ladder.promise = max(
            1.03 * ladder.promise, min(0.97 * gates, 0.8 * cover.size() if late else gates)
        )


class _Trials:
    """Polishes covers and keeps the best. Every netlist here is proved and within the limits."""

    def __init__(self, goal: Goal, budget: Budget) -> None:
        self._goal, self._budget = goal, budget
        self.best: Trial | None = None
        self._count = 0

    def is_in_time(self) -> bool:
        return self.best is not None and not self.best.rank[0]

    def keep(self, netlist: Netlist, cover: Netlist) -> Trial:
        trial = Trial(self._goal.rank(netlist.size(), netlist.depth()), netlist, cover)
        if DEBUG:
            import time

            print(
                f"  {cover.size()}/{cover.depth()}>{trial.rank[1]}/{trial.rank[2]}@{time.process_time():.1f}",
                end="",
            )
        if self.best is None or trial.rank <= self.best.rank:
            self.best = trial
        return trial

    def polish(self, cover: Netlist, shakes: int = 0) -> Trial:
        """Meet the depth while the gates are still narrow, then remove gates."""
        self._count += 1
        polisher = Polisher(cover, self._goal.limits, self._goal.depth, self._count)
        size = visits(cover)
        self._budget.spend(size)
        polisher.hurry(2)
        if polisher.is_near():
            if shakes:
                polisher.hurry()
            idle = 0
            for _ in range(shakes or 1):
                self._budget.spend(size * (3 if shakes else 2) // 2)
                idle = 0 if polisher.shrink(NARROW, shake=shakes > 0) else idle + 1
                if idle == 3:
                    break
            polisher.hurry(3)
            self._budget.spend(size // 2)
            polisher.shrink(WIDE)
            if not polisher.hurry(0) and polisher.hurry():
                polisher.shrink(WIDE)
        return self.keep(polisher.editor.netlist(), cover)

    def improved(self) -> Netlist:
        """Spend what is left: polish the best cover for longer, then remap the best result."""
        assert self.best is not None
        cover, failures, limits = self.best.cover, 0, self._goal.limits
        while failures < _PATIENCE and (passes := self._budget.passes_left(cover)) >= _TRIAL_PASSES:
            before = self.best.rank
            self.polish(cover, min(passes // 2, _MOST_SHAKES))
            failures = 0 if self.best.rank < before else failures + 1
            if self._budget.passes_left(cover) >= _TRIAL_PASSES:
                network = prepared(self.best.netlist, limits, keep_weighted=self._count % 3 == 2)
                if self._count % 2:
                    cover = fast_cover(network, self._goal)
                else:
                    cover = map_cuts(network, limits, None, Style())
        return self.best.netlist
