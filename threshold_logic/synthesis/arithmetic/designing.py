"""Choosing how far to split the products, and a plan for each heap, under the limits."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from math import inf
from typing import NamedTuple

from threshold_logic.blocks.products import MOST_SPLITS
from threshold_logic.synthesis.limits import Limits

from .cells import AND, CHOICE, MAJORITY, XOR
from .distributing import distributed
from .forests import unshared_parities
from .heaps import Heap
from .multiplying import multiplied_out
from .network import Network
from .recognition import Recognised
from .summing import plans_for, shape_of
from .timing import TICKS, Choice, Timing

# What each operation is expected to add to a path once it has been mapped.
_TICKS = {AND: 2, MAJORITY: 4, CHOICE: 8, XOR: 10}
_HOPE, _MOST_HOPE = 1.5, 0.4  # levels allowed for each of other logic, and as a share of all
_LEAST_ROOMY = 15  # lighter counters cost more gates than substitution saves
_LATENESS = 4  # the power by which gates are expected to grow, to make up for too many levels


class Design(NamedTuple):
    """A network, and how to build it."""

    network: Network
    choice: Choice
    counted_xors: set[int]  # those that only heaps read, and that no other logic feeds
    rank: tuple[float, float]


def best_design(found: Recognised, limits: Limits, depth: float) -> Design:
    """The heaps as they were found, or by their formulas, split for as long as that gains."""
    best = _designed(found.network, limits, depth)
    splits = (
        MOST_SPLITS if any(formula.products for formula in found.formulas.by_heap.values()) else 0
    )
    for levels in range(splits + 1) if found.formulas.by_heap else ():
        design = _designed(multiplied_out(found.formulas, levels), limits, depth)
        if design.rank < best.rank:
            best = design
        elif levels:
            break
    changes: tuple[Callable[[Network], Network | None], ...] = (
        partial(distributed, choices=found.cover.choices),
        unshared_parities,
    )
    for change in changes:
        if (network := change(best.network)) is not None:
            best = min(best, _designed(network, limits, depth), key=lambda design: design.rank)
    return best


def _designed(network: Network, limits: Limits, depth: float) -> Design:
    definitions, heaps, xors = network.definitions, network.heaps, _counted_xors(network)
    ticks = {
        n: _TICKS[definitions[n].operation] if n in definitions else TICKS for n in network.operands
    }
    ticks |= (chosen := {node: TICKS for heap in heaps for node in heap.chosen})
    plans = {h: plans_for(shape_of(h), _weight(h, xors, limits), limits.max_fan_in) for h in heaps}
    timing = Timing(network, ticks, plans)
    if 0 < depth < inf:
        # Other logic maps flatter than it looks, and overlaps with the heaps. The search asks
        # for less depth if that hope fails.
        fastest = {heap: options[-1] for heap, options in plans.items()}
        bare = Timing(network, dict.fromkeys(ticks, 0) | chosen, plans)
        depth += min(_HOPE * (timing.depth(fastest) - bare.depth(fastest)), _MOST_HOPE * depth)
    choice = timing.choose(depth)
    gates = network.rough_gates(network.order)
    gates += sum(plan.gates - len(heap.outputs()) for heap, plan in choice.items())
    gates -= len(xors) if limits.max_fan_in is None else 0
    levels = timing.depth(choice)
    rank = (0, gates * max(levels / depth, 1) ** _LATENESS) if depth else (levels, gates)
    return Design(network, choice, xors, rank)


def _counted_xors(network: Network) -> set[int]:
    operands, definitions = network.operands, network.definitions
    shown = {x >> 1 for literals in (*operands.values(), network.sinks) for x in literals}
    return {
        node
        for node, literals in operands.items()
        if node not in shown
        and node in definitions
        and definitions[node].operation == XOR
        and len(literals) == 2
        and not any(literal >> 1 in operands for literal in literals)
    }


def _weight(heap: Heap, counted_xors: set[int], limits: Limits) -> int | None:
    """A heap of XORs leaves room to read each as `a + b - 2 * (a & b)`, which saves a gate."""
    xors = sum(literal >> 1 in counted_xors for literal in heap.inputs())
    if limits.max_fan_in or not limits.max_weight or 2 * xors < len(heap.inputs()):
        return limits.max_weight
    return limits.max_weight // 4 if limits.max_weight >= 4 * _LEAST_ROOMY else limits.max_weight
