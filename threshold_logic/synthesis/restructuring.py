"""Taking gates apart into two-input ANDs, and balancing the result.

These steps need no search: they are the library's lowering, and the associativity of AND.
"""

from __future__ import annotations

from collections.abc import Callable, Container
from functools import cache

from threshold_logic.core import Gate
from threshold_logic.core.collector import collector_paused
from threshold_logic.lowering import lower_gate
from threshold_logic.lowering.diagrams import decision_diagram
from threshold_logic.lowering.forms import positive_form

from .building import Builder, and_operands
from .limits import Limits
from .netlist import Netlist, rule_on
from .splitting import add_within_limits

# A gate that takes more ANDs than this for each input is one that mapping would not find again.
_MOST_ANDS_PER_INPUT = 3


def split(netlist: Netlist, limits: Limits) -> Netlist:
    """Take apart just the gates that are too wide or too heavy."""
    return netlist if netlist.fits(limits) else _rebuilt(netlist, limits, lambda gate: True)


def decompose(
    netlist: Netlist,
    limits: Limits,
    *,
    keep_weighted: bool = False,
    only: Container[int] | None = None,
) -> Netlist:
    """Take gates apart for mapping, leaving those that stand for many ANDs and fit the limits.

    With `keep_weighted`, only plain ANDs and ORs, and gates past the limits, are taken apart.
    With `only`, gates other than these nodes stay too.
    """

    def worth_keeping(gate: Gate) -> bool:
        _, _, weights, bound = positive_form(gate)
        if len(weights) < 3 or bound in (1, sum(weights)):
            return False
        most = _MOST_ANDS_PER_INPUT * len(weights)
        return keep_weighted or decision_diagram(weights, bound, most) is None

    return _rebuilt(netlist, limits, worth_keeping, only)


@collector_paused()
def balance(netlist: Netlist, limits: Limits) -> Netlist:
    """Regroup each tree of two-input ANDs so that its latest signals pass the fewest gates."""
    operands = [and_operands(rule) for rule in netlist.rules]
    readers = netlist.reader_counts()
    inside = {
        literal
        for pair in operands
        for literal in pair or ()
        if not literal & 1 and operands[literal >> 1] and readers[literal >> 1] == 1
    }
    builder = Builder(netlist.first_gate)
    literals = {node: 2 * node for node in range(netlist.first_gate)}
    for node in netlist.gate_nodes:
        if not operands[node]:
            fanins, weights, threshold = netlist.rules[node]
            rule = rule_on([literals[f] for f in fanins], weights, threshold)
            literals[node] = add_within_limits(builder, rule, limits)
        elif 2 * node not in inside:
            leaves, stack = [], list(operands[node] or ())
            while stack:
                if (literal := stack.pop()) in inside:
                    stack.extend(operands[literal >> 1] or ())
                else:
                    leaves.append(literals[literal >> 1] ^ (literal & 1))
            literals[node] = builder.all_of(leaves)
    return builder.finish(literals[s >> 1] ^ (s & 1) for s in netlist.sinks)


@collector_paused()
def _rebuilt(
    netlist: Netlist,
    limits: Limits,
    keep: Callable[[Gate], bool],
    only: Container[int] | None = None,
) -> Netlist:
    builder = Builder(netlist.first_gate)
    literals = [0, *builder.sources]
    gate_of, keep = cache(Gate), cache(keep)
    for node in netlist.gate_nodes:
        fanins, weights, threshold = netlist.rules[node]
        gate, operands = gate_of(weights, threshold), [literals[f] for f in fanins]
        if (only is not None and node not in only) or keep(gate):
            literals.append(
                add_within_limits(builder, rule_on(operands, weights, threshold), limits)
            )
        else:
            literals.append(lower_gate(builder, gate, operands))
    return builder.finish(literals[s >> 1] ^ (s & 1) for s in netlist.sinks)
