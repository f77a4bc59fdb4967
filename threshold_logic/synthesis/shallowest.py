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


def shallowest(subjects: Sequence[Subject], goal: Goal, budget: Budget) -> Netlist:
    """The shallowest netlist found, and of those the smallest."""
    best = min((_shallowest_form(s.network, goal, budget) for s in subjects), key=_rank)
    if best.depth() > 2 and 3 * visits(best) <= budget.allowance.spare:
        return _hurried(best, goal)
    return best


def _rank(netlist: Netlist) -> tuple[int, int]:
    return netlist.depth(), visits(netlist)


def _shallowest_form(network: Netlist, goal: Goal, budget: Budget) -> Netlist:
    """Balance the network again and again, for as long as that gains levels."""
    best = min(_shallow_forms(network, goal, budget), key=_rank)
    rounds = budget.allowance.spare // max(network.size(), 1)
    if goal.effort != "low" and not goal.has_room:
        rounds += 2  # balancing is then all there is
    for _ in range(min(rounds, _MOST_REBALANCINGS)):
        if (depth := best.depth()) <= 2:
            break
        network = rebalanced(network, goal.limits)
        best = min(best, *_shallow_forms(network, goal, budget), key=_rank)
        if best.depth() == depth:
            break
    return best


def _shallow_forms(network: Netlist, goal: Goal, budget: Budget) -> Iterator[Netlist]:
    budget.spend(network.size())
    yield _hurried(fast_cover(network, goal), goal)
    if goal.has_room:
        most_terms = budget.most_terms(network)
        if most_terms >= 48:  # fewer terms may reach the same depth with far fewer wires
            yield flatten(network, goal.limits, 0, most_terms // 4)
        yield flatten(network, goal.limits, 0, most_terms)


def _hurried(netlist: Netlist, goal: Goal) -> Netlist:
    polisher = Polisher(netlist, goal.limits, 1)
    polisher.hurry(3)
    return min(netlist, polisher.editor.netlist(), key=Netlist.depth)
