"""The alternative Boolean structures of one circuit, which the search maps and compares."""

from __future__ import annotations

from threshold_logic.core import Circuit

from .arithmetic import rebuild_arithmetic
from .conversion import to_netlist
from .diagrams import MOST_SOURCES, from_diagram
from .goals import Goal
from .kernels.matching import AS_ANDS
from .limits import Limits
from .mapping import Style, map_cuts
from .netlist import Netlist
from .restructuring import balance, decompose

_MOST_DIAGRAM_STEPS = 60_000
_MOST_DIAGRAM_GATES = 8_000


def prepared(netlist: Netlist, limits: Limits, *, keep_weighted: bool = False) -> Netlist:
    """A netlist taken apart and balanced, ready for mapping."""
    return balance(decompose(netlist, limits, keep_weighted=keep_weighted), limits)


def rebalanced(subject: Netlist, limits: Limits, depth: int) -> Netlist:
    """The ANDs on paths of over `depth` of them, rewritten cut by cut as balanced products."""
    return prepared(map_cuts(subject, Limits(), depth, Style(AS_ANDS, recoveries=1)), limits, keep_weighted=True)


def arithmetic_subject(circuit: Circuit, goal: Goal) -> Netlist | None:
    """The circuit with its arithmetic as wide gates, if it has any."""
    rebuilt = rebuild_arithmetic(circuit, goal.limits, goal.objective)
    if rebuilt is circuit:
        return None
    return prepared(to_netlist(rebuilt), goal.limits, keep_weighted=True)


def diagram_subject(subject: Netlist, limits: Limits) -> Netlist | None:
    """The smaller decision diagram for the inputs' order and its reverse, if it is competitive."""
    size = len(subject.gate_nodes)
    if subject.first_gate > MOST_SOURCES or size > _MOST_DIAGRAM_GATES:
        return None
    sources = range(1, subject.first_gate)
    steps = min(_MOST_DIAGRAM_STEPS, 100 * size)
    found = [from_diagram(subject, order, steps) for order in (sources, sources[::-1])]
    best = min(filter(None, found), key=Netlist.size, default=None)
    return balance(best, limits) if best and best.size() <= 2 * size else None
