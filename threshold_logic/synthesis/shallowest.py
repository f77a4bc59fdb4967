"""The search for the least depth, whatever it costs in gates."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from .budgets import Budget, visits
from .flattening import flatten
from .goals import Goal
from .netlist import Netlist
from .polishing import Polisher
from .subjects import Subject, fast_cover, rebalanced

_MOST_REBALANCINGS = 6
_LEAST_TERMS = 12
_TERMS_PER_VISIT = 16


def shallowest(subjects: Sequence[Subject], goal: Goal, budget: Budget) -> Netlist:
    """The shallowest netlist found, and of those the smallest."""
    found = (netlist for s in subjects for netlist in _shallow_forms(s.network, goal, budget))
    best = min(found, key=lambda netlist: (netlist.depth(), visits(netlist)))
    return _hurried(best, goal) if visits(best) <= budget.allowance.spare else best


def _shallow_forms(network: Netlist, goal: Goal, budget: Budget) -> Iterator[Netlist]:
    size, allowance = max(network.size(), 1), budget.allowance
    for round_ in range(1, _MOST_REBALANCINGS + 2):
        budget.spend(size)
        yield _hurried(fast_cover(network, goal), goal)
        if goal.has_room:
            affordable = max(_TERMS_PER_VISIT * allowance.spare // size, _LEAST_TERMS)
            most_terms = min(affordable, allowance.most_terms)
            for terms in {most_terms // 4, most_terms}:
                if terms >= min(_LEAST_TERMS, most_terms):
                    yield flatten(network, goal.limits, 0, terms)
        if size * round_ > allowance.spare and (goal.has_room or goal.effort == "low"):
            return
        network, before = rebalanced(network, goal.limits), network
        if network.depth() > 0.9 * before.depth():
            return


def _hurried(netlist: Netlist, goal: Goal) -> Netlist:
    polisher = Polisher(netlist, goal.limits, 1)
    polisher.hurry(3)
    return min(netlist, polisher.editor.netlist(), key=Netlist.depth)
