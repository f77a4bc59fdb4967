"""The alternative Boolean structures of one circuit, which the search maps and compares."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from threshold_logic.core import Circuit

from .arithmetic import rebuild_arithmetic
from .budgets import Budget
from .conversion import to_circuit, to_netlist
from .diagrams import MOST_SOURCES, from_diagram
from .goals import Goal
from .kernels.matching import AS_ANDS, AS_SUMS
from .limits import Limits
from .mapping import Style, map_cuts
from .netlist import Netlist
from .restructuring import balance, decompose, split
from .rewiring import rewire

_MOST_DIAGRAM_STEPS = 60_000
_MOST_DIAGRAM_GATES = 8_000
_AS_SUMS = Style(AS_SUMS, parity_area=0.0, most_cubes=12)
_AS_TWO_INPUTS = Limits(2, 1)
_AS_ANDS = Style(AS_ANDS, recoveries=1)


class Subject(NamedTuple):
    """A network of two-input ANDs and kept gates, with its cover of least area."""

    network: Netlist
    cover: Netlist
    arithmetic_of: Circuit | None = None  # the circuit whose arithmetic it has rebuilt


def boolean_subjects(starts: Sequence[Netlist], goal: Goal) -> Iterator[Subject]:
    """The structures worth trying. Good gates that the input already has are one of them."""
    limits = goal.limits
    plain, given = prepared(starts[0], limits), split(starts[0], limits)
    networks = [plain, *(prepared(start, limits) for start in starts[1:])]
    if given != plain and (kept := prepared(given, limits, keep_weighted=True)) != plain:
        networks.append(kept)
    if goal.effort != "low" and (diagram := _diagram(plain, limits)):
        networks.append(diagram)
    for network in networks:
        yield Subject(network, map_cuts(network, limits, None, Style()))
    if 2 * given.size() < plain.size():
        yield Subject(plain, given)


def arithmetic_subject(circuit: Circuit, goal: Goal) -> Subject | None:
    """The circuit with its arithmetic as wide gates, if it has any."""
    rebuilt = rebuild_arithmetic(circuit, goal.limits, goal.objective)
    if rebuilt is circuit:
        return None
    network = prepared(to_netlist(rebuilt), goal.limits, keep_weighted=True)
    return Subject(network, map_cuts(network, goal.limits, None, Style()), circuit)


def rewired_subjects(
    circuit: Circuit, start: Netlist, goal: Goal, budget: Budget
) -> Iterator[Subject]:
    """Structures from a walk among networks of ANDs, which sheds redundancy that gates hide."""
    limits, allowance = goal.limits, budget.allowance
    if start.size() > allowance.spare // 3:
        return
    network = prepared(start, limits)
    steps = budget.walk(network)
    for seed in range(allowance.restructurings if steps else 0):
        depth = network.depth() + 1
        walked = rewire(network, _AS_TWO_INPUTS, depth, steps, seed, budget.spend_steps)
        network = prepared(walked, limits)
        yield Subject(network, map_cuts(network, limits, None, Style()))
        if arithmetic := arithmetic_subject(to_circuit(network, circuit, limits), goal):
            yield arithmetic


def prepared(netlist: Netlist, limits: Limits, *, keep_weighted: bool = False) -> Netlist:
    """A netlist taken apart and balanced, ready for mapping."""
    return balance(decompose(netlist, limits, keep_weighted=keep_weighted), limits)


def late_part_opened(netlist: Netlist, limits: Limits, depth: int) -> Netlist:
    """A netlist with just the gates on too long paths taken apart."""
    return balance(decompose(netlist, limits, only=netlist.late_nodes(depth)), limits)


def rebalanced(network: Netlist, limits: Limits) -> Netlist:
    """The ANDs on the longest paths, rewritten cut by cut as balanced sums of products."""
    return prepared(map_cuts(network, Limits(), 0, _AS_ANDS), limits)


def fast_cover(network: Netlist, goal: Goal) -> Netlist:
    """A cover within the depth aimed at, or as near as mapping gets."""
    return map_cuts(network, goal.limits, goal.depth, _AS_SUMS if goal.has_room else Style())


def _diagram(network: Netlist, limits: Limits) -> Netlist | None:
    """The smaller decision diagram for the inputs' order and its reverse, if it is competitive."""
    size = len(network.gate_nodes)
    if network.first_gate > MOST_SOURCES or size > _MOST_DIAGRAM_GATES:
        return None
    sources = range(1, network.first_gate)
    steps = min(_MOST_DIAGRAM_STEPS, 100 * size)
    found = [from_diagram(network, order, steps) for order in (sources, sources[::-1])]
    best = min(filter(None, found), key=Netlist.size, default=None)
    return balance(best, limits) if best and best.size() <= 2 * size else None
