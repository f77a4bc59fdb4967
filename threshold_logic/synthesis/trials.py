"""Polishing covers, and keeping the best result."""

from __future__ import annotations

import random
import sys
from typing import NamedTuple

from threshold_logic.core.collector import collector_paused

from .budgets import Budget, visits
from .goals import Goal
from .netlist import Netlist
from .polishing import NARROW, SHAKES, WIDE, Polisher, hurried
from .restructuring import decompose
from .rewiring import rewire
from .subjects import fast_cover, prepared

TRIAL_PASSES = 3  # what a short trial costs
_DISTURBED = 0.2  # the share of the gates that one round takes apart
_PATIENCE = 4  # rounds without a gain


class Trial(NamedTuple):
    """A polished netlist and its rank."""

    rank: tuple[int, int, int]
    netlist: Netlist


class Trials:
    """The best of several polished covers. Each is proved, and its gates are within the limits."""

    def __init__(self, goal: Goal, budget: Budget) -> None:
        self._goal, self._budget = goal, budget
        self._latest = Netlist(0, (), ())
        self.best = Trial((sys.maxsize, 0, 0), self._latest)
        self._count = 0

    def is_in_time(self) -> bool:
        """Whether the best so far has the depth aimed at."""
        return not self.best.rank[0]

    def keep(self, netlist: Netlist) -> Trial:
        """Enter a result. It replaces an equal one, so that the search moves on."""
        trial = Trial(self._goal.rank(netlist.size(), netlist.depth()), netlist)
        if trial.rank[:2] <= self.best.rank[:2]:
            self._latest = netlist
        if trial.rank < self.best.rank:
            self.best = trial
        return trial

    @collector_paused()
    def polish(self, cover: Netlist, shakes: int = 0) -> Trial:
        """Work towards the depth while the gates are still narrow, then remove gates."""
        self._count += 1
        polisher = Polisher(cover, self._goal.limits, self._goal.depth, self._count)
        size = visits(cover)
        self._budget.spend(size)
        polisher.hurry(2)
        if polisher.is_near():
            self._shrink_narrow(polisher, size, shakes)
            polisher.hurry(3)
            self._budget.spend(size // 2)
            polisher.shrink(WIDE)
            if not polisher.hurry(0) and polisher.hurry():
                polisher.shrink(WIDE)
        return self.keep(polisher.editor.netlist())

    def improved(self) -> Netlist:
        """Spend what is left on shaking the best result, and on taking parts of it apart."""
        round_ = failures = 0
        while failures < _PATIENCE:
            if (passes := self._budget.passes_left(self._latest)) < TRIAL_PASSES:
                break
            before = self.best.rank
            self.polish(self._disturbed(round_), min((passes - 1) // 2, len(SHAKES)))
            round_, failures = round_ + 1, 0 if self.best.rank < before else failures + 1
        self._rewire()
        if self._goal.depth is None and self._budget.allowance.spare > visits(self.best.netlist):
            self.keep(hurried(self.best.netlist, self._goal.limits, 1))
        return self.best.netlist

    def _rewire(self) -> None:
        """Walk on while it pays, each time with other regions and sample rows."""
        goal, budget, allowance = self._goal, self._budget, self._budget.allowance
        depth = 2 * self.best.netlist.depth() if goal.depth is None else goal.depth
        steps, sizes = budget.walk(self._latest), [self._latest.size()]
        for seed in range(allowance.walks if steps else 0):
            netlist = rewire(self._latest, goal.limits, depth, steps, seed, budget.spend_steps)
            self.keep(netlist)
            sizes.append(size := netlist.size())
            # One gate is granted, so that a small circuit gets several walks to find one.
            rates = ((was - size + 1) / age for age, was in enumerate(sizes[-2::-1], 1))
            is_stuck = sizes.count(size) > allowance.walks // 2
            if is_stuck or min(rates) < allowance.least_gain * size:
                break

    def _shrink_narrow(self, polisher: Polisher, size: int, shakes: int) -> None:
        if not shakes:
            self._budget.spend(size)
            polisher.shrink(NARROW)
            return
        polisher.hurry()
        for reach in SHAKES[:shakes]:
            self._budget.spend(2 * size)
            polisher.shrink(reach, shake=True)

    def _disturbed(self, round_: int) -> Netlist:
        """In turn: the result as it is, with some gates taken apart, and mapped afresh."""
        netlist, limits, chance = self._latest, self._goal.limits, random.Random(round_)
        if round_ % 4 == 0:
            return netlist
        if round_ % 4 == 3:
            return fast_cover(prepared(netlist, limits), self._goal)
        narrow = (n for n in netlist.gate_nodes if len(netlist.rules[n].fanins) <= NARROW.fan_in)
        return decompose(netlist, limits, only={n for n in narrow if chance.random() < _DISTURBED})
