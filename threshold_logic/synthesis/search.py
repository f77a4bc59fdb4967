"""The search: which covers of which structures are tried, and in what order."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache, partial

from threshold_logic.core import Circuit
from threshold_logic.core.progress import Progress

from .budgets import Budget
from .flattening import flatten
from .goals import Goal
from .netlist import Netlist
from .shallowest import shallowest
from .subjects import (
    Subject,
    arithmetic_subject,
    boolean_subjects,
    fast_cover,
    late_part_opened,
    rebalanced,
    rewired_subjects,
)
from .trials import TRIAL_PASSES, Trials

_TERMS = (4, 12, 32, 128)  # of a flattened node, in each round of balancing
_TIGHTER = (0.9, 0.65, 0.4)  # shares of the depth, for arithmetic that came out too deep
_MOSTLY_REBUILT = 0.15  # of a circuit's size; with so little left, its ANDs hardly matter
_POLISHED_SHARE = 0.7  # of a cover's gates, about this many outlast polishing


def search(circuit: Circuit, starts: Sequence[Netlist], goal: Goal, progress: Progress) -> Netlist:
    """The best netlist found for a circuit, given netlists that compute the same."""
    budget = Budget(goal.effort, progress)
    least_depth = cache(
        partial(_least_depth, circuit, starts, goal._replace(objective="depth"), budget)
    )
    if goal.objective == "depth":
        if _is_out_of_reach(best := least_depth(), goal):
            return best
        trials = Trials(goal.within(best.depth()), budget)
        trials.keep(best)
        return trials.improved()
    trials = Trials(goal, budget)
    for subjects in _subject_groups(circuit, starts, goal, budget):
        ladders = [_Ladder(subject, goal, budget) for subject in subjects]
        for _ in _climb(ladders, trials, budget):
            # Far from the depth, first see whether it can be met at all: that is the quicker.
            if _is_far(trials.best.netlist, goal) and _is_out_of_reach(least_depth(), goal):
                return least_depth()
        if trials.is_in_time():
            return trials.improved()
    if not trials.keep(least_depth()).rank[0]:
        trials.polish(least_depth())
    return trials.improved() if trials.is_in_time() else trials.best.netlist


def _is_far(netlist: Netlist, goal: Goal) -> bool:
    # Narrow gates never count: small steps may beat the search for the least depth there.
    return goal.has_room and goal.depth is not None and netlist.depth() > 3 * goal.depth


def _is_out_of_reach(shallowest: Netlist, goal: Goal) -> bool:
    """Whether the shallowest netlist misses `max_depth` by more than local search can gain."""
    most = goal.limits.max_depth
    return most is not None and shallowest.depth() > 1.25 * most + 1


def _least_depth(
    circuit: Circuit, starts: Sequence[Netlist], goal: Goal, budget: Budget
) -> Netlist:
    found = []
    for subjects in _subject_groups(circuit, starts, goal, budget):
        found.append(shallowest(subjects, goal, budget))
        if goal.limits.max_depth is None or found[-1].depth() <= goal.limits.max_depth:
            break
    budget.open(subjects[0].cover)
    return min(found, key=Netlist.depth)


def _subject_groups(
    circuit: Circuit, starts: Sequence[Netlist], goal: Goal, budget: Budget
) -> Iterator[list[Subject]]:
    """The structures to try together. A large circuit of mostly arithmetic may need just that."""

    def opened(subjects: list[Subject]) -> list[Subject]:
        subjects.sort(key=lambda subject: subject.cover.size())
        budget.open(subjects[0].cover)
        return subjects

    size = starts[0].size()
    arithmetic = arithmetic_subject(circuit, goal)
    first = [arithmetic] if arithmetic else []
    budget.spend(0)
    if arithmetic and 3 * size > budget.allowance.spare and arithmetic.network.size() < 0.7 * size:
        yield opened(first)
        first = []
    is_rebuilt = arithmetic is not None and arithmetic.network.size() < _MOSTLY_REBUILT * size
    if goal.objective == "gates" and not is_rebuilt:
        first += rewired_subjects(circuit, starts[0], goal, budget)
    yield opened([*first, *boolean_subjects(starts, goal)])


class _Ladder:
    """Ever shallower, and mostly larger, covers of one structure."""

    def __init__(self, subject: Subject, goal: Goal, budget: Budget) -> None:
        self._most_terms = budget.most_terms(subject.network)
        self.promise = _POLISHED_SHARE * subject.cover.size()  # the gates to hope for next
        self.latest = subject.cover
        self.rungs = self._rungs(subject, goal)

    def _rungs(self, subject: Subject, goal: Goal) -> Iterator[Netlist]:
        yield subject.cover
        network, limits, depth = subject.network, goal.limits, goal.depth
        if depth is None or subject.cover.depth() <= depth:
            return
        circuit = subject.arithmetic_of
        for share in _TIGHTER:
            if circuit is not None and (late := self.latest.depth() - depth) > 0:
                tighter = goal.within(int(share * max(depth - late, 0)))
                if (other := arithmetic_subject(circuit, tighter)) and other.network != network:
                    network = other.network
                    yield other.cover
        for terms in _TERMS:
            yield fast_cover(network, goal)
            yield from self._repairs(goal, depth, terms)
            if goal.has_room:
                yield flatten(network, limits, depth, min(terms, self._most_terms))
            network = rebalanced(network, limits)

    def _repairs(self, goal: Goal, depth: int, terms: int) -> Iterator[Netlist]:
        """The latest result with its long paths restructured, if it just missed the depth."""
        if depth < self.latest.depth() <= 1.1 * depth + 2:
            opened = late_part_opened(self.latest, goal.limits, depth)
            yield fast_cover(opened, goal)
            if goal.has_room and self.latest.depth() > depth:
                yield flatten(opened, goal.limits, depth, min(2 * terms, self._most_terms))


def _climb(ladders: list[_Ladder], trials: Trials, budget: Budget) -> Iterator[None]:
    """Take the most promising next cover, until one is in time and no other looks better.

    It yields after each.
    """
    while ladders and not budget.is_overrun():
        ladder = min(ladders, key=lambda ladder: ladder.promise)
        if trials.is_in_time():
            hopeless = ladder.promise > trials.best.netlist.size()
            if hopeless or budget.passes_left(ladder.latest, 0.75) < TRIAL_PASSES:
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
        yield
