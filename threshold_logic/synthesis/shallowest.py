"""The search for the least depth, at the cost of gates and wires."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias

from .budgets import Budget, visits
from .flattening import flatten
from .goals import Goal
from .netlist import Netlist
from .polishing import hurried
from .subjects import Subject, fast_cover, rebalanced

_MOST_REBALANCINGS = 6
_LEAST_TERMS = 8
_FEW_VISITS = 400  # no netlist this small counts as bloated

Ranking: TypeAlias = Callable[[Netlist], tuple[int, ...]]


def shallowest(subjects: Sequence[Subject], goal: Goal, budget: Budget) -> Netlist:
    """The shallowest netlist found, and of those the smallest.

    The last level can cost a thousandfold in wires. Only `max_depth` forces that price.
    """
    size = max(subject.network.size() for subject in subjects)
    most_visits = _FEW_VISITS + budget.allowance.growth * size
    most_depth = goal.limits.max_depth

    def rank(netlist: Netlist) -> tuple[int, ...]:
        depth, cost = netlist.depth(), visits(netlist)
        late = 0 if most_depth is None else max(depth - most_depth, 0)
        return late, cost > most_visits, depth, cost

    best = min((_balanced_form(s.network, goal, budget, rank) for s in subjects), key=rank)
    if best.depth() > 2 and 3 * visits(best) <= budget.allowance.spare:
        return min(best, hurried(best, goal.limits, 3), key=rank)
    return best


def _balanced_form(network: Netlist, goal: Goal, budget: Budget, rank: Ranking) -> Netlist:
    """Balance the network again and again, for as long as that gains levels."""
    best = min(_shallow_forms(network, goal, budget, rank), key=rank)
    rounds = budget.allowance.spare // max(network.size(), 1)
    if goal.effort != "low" and not goal.has_room:
        rounds += 2  # balancing is then all there is
    is_gaining = True
    for round_ in range(_MOST_REBALANCINGS):
        # To meet `max_depth`, rounds go on past the allowance for as long as they gain much.
        late, _, depth, _ = rank(best)
        if depth <= 2 or (round_ >= rounds and not (late and is_gaining)):
            break
        network = rebalanced(network, goal.limits)
        best = min(best, *_shallow_forms(network, goal, budget, rank), key=rank)
        if best.depth() == depth:
            break
        is_gaining = best.depth() < 0.8 * depth
    return best


def _shallow_forms(
    network: Netlist, goal: Goal, budget: Budget, rank: Ranking
) -> Iterator[Netlist]:
    """A fast cover, and flattenings with ever more terms until one is bloated for no need."""
    budget.spend(network.size())
    yield hurried(fast_cover(network, goal), goal.limits, 3)
    most_terms = budget.most_terms(network)
    for terms in (most_terms // 16, most_terms // 4, most_terms) if goal.has_room else ():
        if terms >= _LEAST_TERMS:
            yield (flat := flatten(network, goal.limits, 0, terms))
            late, bloated, depth, _ = rank(flat)
            if depth <= 2 or (bloated and not late):
                return
