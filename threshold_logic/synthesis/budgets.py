"""Effort is counted in gates visited, never in seconds, so every machine finds the same circuit."""

from __future__ import annotations

from typing import NamedTuple

from threshold_logic.core.progress import Progress

from .goals import Effort
from .netlist import Netlist

_WIRES_PER_VISIT = 12
_TERMS_PER_VISIT = 16
_LEAST_TERMS = 12
_OVERRUN_PASSES = 12
_STEPS_PER_VISIT = 300_000  # of rewiring
_FEWEST_WALKED = 10  # gates
_FULL_WALK = 40  # gates; fewer have far fewer forms to visit


class Allowance(NamedTuple):
    """`passes` over the circuit, and `spare_passes` more as long as they stay within `spare`."""

    passes: int
    spare_passes: int
    spare: int
    most_terms: int  # of a flattened node
    growth: int  # of a netlist, in visits for each AND, that the least depth may cost
    restructurings: int  # walks of rewiring among ANDs, before mapping
    walks: int  # of rewiring after it
    walk: int  # the steps of each, in millions
    least_gain: float  # the share of the gates that a walk must remove to earn another


ALLOWANCES: dict[Effort, Allowance] = {
    "low": Allowance(0, 0, 0, _LEAST_TERMS, 4, 0, 0, 0, 0.0),
    "medium": Allowance(4, 60, 10_000, 128, 4, 1, 7, 600, 0.004),
    "high": Allowance(40, 1_500, 200_000, 256, 64, 4, 40, 2_400, 0.0003),
}


class Budget:
    """What a search may spend beyond what it takes to meet the limits."""

    def __init__(self, effort: Effort, progress: Progress) -> None:
        self.allowance, self._progress = ALLOWANCES[effort], progress
        self._total = self._spent = self._size = 0
        self._to_show = 1.0

    def open(self, netlist: Netlist) -> None:
        """Start counting, for a circuit of about this size."""
        passes, spare_passes, spare = self.allowance[:3]
        self._size, self._spent = visits(netlist), 0
        self._total = passes * self._size + min(spare, spare_passes * self._size)

    def spend(self, amount: int) -> None:
        """Count work. Meeting the limits may overrun the total, so the bar slows as it fills."""
        self._spent += amount
        share = min(2 * amount / (self._total + 4 * self._size), 0.5) if self._size else 0.05
        self._progress.advance(share * self._to_show)
        self._to_show *= 1 - share

    def spend_steps(self, steps: int) -> None:
        """Count work of rewiring."""
        self.spend(steps // _STEPS_PER_VISIT)

    def is_overrun(self) -> bool:
        """Whether meeting the depth by small steps has been tried for long enough."""
        return self._spent > 2 * self._total + _OVERRUN_PASSES * self._size

    def most_terms(self, network: Netlist) -> int:
        """How far a network of this size may be flattened."""
        affordable = _TERMS_PER_VISIT * self.allowance.spare // max(len(network.gate_nodes), 1)
        return min(max(affordable, _LEAST_TERMS), self.allowance.most_terms)

    def walk(self, netlist: Netlist) -> int:
        """The steps that one walk of rewiring may take."""
        size = netlist.size()
        if size < _FEWEST_WALKED:
            return 0
        return 10**6 * self.allowance.walk * min(size, _FULL_WALK) ** 3 // _FULL_WALK**3

    def passes_left(self, netlist: Netlist, share: float = 1.0) -> int:
        """How many passes over a netlist stay within a share of the total."""
        return int(share * self._total - self._spent) // visits(netlist)


def visits(netlist: Netlist) -> int:
    """What one pass over a netlist costs."""
    wires = sum(len(rule.fanins) for rule in netlist.rules)
    return max(len(netlist.gate_nodes), wires // _WIRES_PER_VISIT, 1)
