"""The steps of `optimize`, each on its own, for trying other flows.

Every pass returns an equivalent circuit with the same ports and latches, whose gates keep
`max_fan_in` and `max_weight`. `max_depth` is only aimed at, and a pass may make a circuit larger.

Examples:
    >>> from threshold_logic import XOR, stats
    >>> stats(XOR).logic_gates, stats(resubstitute(XOR)).logic_gates
    (3, 2)
"""

from __future__ import annotations

from typing import get_args

from threshold_logic.blocks.options import Objective
from threshold_logic.core import Circuit, InputError, InputTypeError
from threshold_logic.core.ports import check_choice
from threshold_logic.core.text import shown

from . import arithmetic, flattening, mapping, rewiring, weights
from .conversion import to_circuit, to_netlist
from .limits import Limits
from .netlist import Netlist
from .polishing import NARROW, WIDE, Polisher
from .restructuring import split
from .subjects import prepared, rebalanced

__all__ = [
    "balance",
    "collapse",
    "flatten",
    "map_cuts",
    "minimise_weights",
    "rebuild_arithmetic",
    "resubstitute",
    "rewire",
    "speed_up",
    "split_gates",
]

_FREE = Limits()
_MOST_TERMS = 32
_STEPS_PER_GATE = 1_000_000


def split_gates(circuit: Circuit, limits: Limits) -> Circuit:
    """Replace each gate that is too wide or too heavy by counters or two-input gates."""
    return to_circuit(_opened(circuit, limits), circuit, limits)


def rebuild_arithmetic(
    circuit: Circuit, limits: Limits = _FREE, objective: Objective = "gates"
) -> Circuit:
    """Rebuild adders, counters, comparators and XOR trees, for few `"gates"` or low `"depth"`."""
    _check_arguments(circuit, limits)
    check_choice("objective", objective, get_args(Objective))
    return split_gates(arithmetic.rebuild_arithmetic(circuit, limits, objective), limits)


def balance(circuit: Circuit, limits: Limits = _FREE) -> Circuit:
    """Restructure the Boolean gates as a shallow network of two-input ANDs."""
    subject = prepared(_opened(circuit, limits), limits)
    return to_circuit(rebalanced(subject, limits), circuit, limits)


def map_cuts(circuit: Circuit, limits: Limits = _FREE) -> Circuit:
    """Cover the Boolean gates with threshold gates on priority cuts, then recover area."""
    subject = prepared(_opened(circuit, limits), limits)
    mapped = mapping.map_cuts(subject, limits, limits.max_depth, mapping.Style())
    return to_circuit(mapped, circuit, limits)


def collapse(circuit: Circuit, limits: Limits = _FREE) -> Circuit:
    """Collapse each gate into its readers, where every one of them can take it."""
    polisher = Polisher(_opened(circuit, limits), limits, None)
    polisher.collapse()
    return to_circuit(polisher.editor.netlist(), circuit, limits)


def resubstitute(circuit: Circuit, limits: Limits = _FREE) -> Circuit:
    """Remove each gate whose readers can be refitted over nearby signals, using don't-cares."""
    polisher = Polisher(_opened(circuit, limits), limits, limits.max_depth)
    while polisher.shrink(NARROW, shake=True):
        pass
    polisher.shrink(WIDE)
    return to_circuit(polisher.editor.netlist(), circuit, limits)


def rewire(circuit: Circuit, limits: Limits = _FREE) -> Circuit:
    """Refit gates at random over signals from anywhere, until some are no longer read."""
    netlist = _opened(circuit, limits)
    steps = _STEPS_PER_GATE * netlist.size()
    return to_circuit(rewiring.rewire(netlist, limits, limits.max_depth, steps), circuit, limits)


def speed_up(circuit: Circuit, limits: Limits = _FREE) -> Circuit:
    """Move the gates on the longest paths earlier, down to `max_depth` or as far as they go."""
    polisher = Polisher(_opened(circuit, limits), limits, limits.max_depth or 1)
    polisher.hurry()
    return to_circuit(polisher.editor.netlist(), circuit, limits)


def flatten(circuit: Circuit, limits: Limits = _FREE) -> Circuit:
    """Trade gates for depth: many levels of Boolean gates become one level of wide ones."""
    subject = prepared(_opened(circuit, limits), limits)
    flat = flattening.flatten(subject, limits, limits.max_depth or 0, _MOST_TERMS)
    return to_circuit(flat, circuit, limits)


def minimise_weights(circuit: Circuit, limits: Limits = _FREE) -> Circuit:
    """Give each gate light integer weights: the least there are, up to eight inputs."""
    return to_circuit(weights.minimise_weights(_opened(circuit, limits), limits), circuit, limits)


def _opened(circuit: Circuit, limits: Limits) -> Netlist:
    _check_arguments(circuit, limits)
    return split(to_netlist(circuit), limits)


def _check_arguments(circuit: Circuit, limits: Limits) -> None:
    if not isinstance(circuit, Circuit) or not isinstance(limits, Limits):
        raise InputTypeError(
            f"a pass takes a Circuit and Limits, not {shown(circuit)} and {shown(limits)}; "
            "compile makes a Circuit"
        )
    if limits != limits.workable():
        raise InputError("a pass needs max_fan_in of at least 2 and max_weight of at least 1")
