"""Replacing a gate that is too wide or too heavy by gates that keep the limits."""

from __future__ import annotations

from functools import lru_cache

from threshold_logic.blocks.columns import columns_reach
from threshold_logic.blocks.digits import LEAST_FAN_IN, LEAST_WEIGHT, Style, Sums
from threshold_logic.core import Gate
from threshold_logic.core.draft import Draft
from threshold_logic.lowering import lower_gate
from threshold_logic.lowering.diagrams import decision_diagram
from threshold_logic.lowering.forms import positive_form

from .building import Builder
from .conversion import to_netlist
from .limits import Limits
from .netlist import Netlist, Rule, rule_on

_ANDS_PER_GATE = 3  # about what mapping makes of a decision diagram


def add_within_limits(builder: Builder, rule: Rule, limits: Limits) -> int:
    """The literal of a gate: itself, or else counters or two-input ANDs, whichever is less."""
    if rule.fits(limits) or (rule := rule.tightened()).fits(limits):
        return builder.gate(rule)
    if rule.negated().fits(limits):
        return builder.gate(rule.negated()) ^ 1
    gate, operands = Gate(rule.weights, rule.threshold), [2 * fanin for fanin in rule.fanins]
    positions, inverted, weights, bound = positive_form(gate)
    if (counters := _counters(weights, bound, limits.max_weight, limits.max_fan_in)) is None:
        return lower_gate(builder, gate, operands)
    literals = [0, *(operands[p] ^ flip for p, flip in zip(positions, inverted, strict=True))]
    for fanins, shares, threshold in counters.rules[counters.first_gate :]:
        part = rule_on([literals[fanin] for fanin in fanins], shares, threshold)
        if part.fits(limits):
            literals.append(builder.gate(part))
        else:
            literals.append(lower_gate(builder, Gate(*part[1:]), [2 * f for f in part.fanins]))
    return literals[counters.sinks[0] >> 1] ^ (counters.sinks[0] & 1)


@lru_cache(maxsize=64)
def _counters(
    weights: tuple[int, ...], bound: int, max_weight: int | None, max_fan_in: int | None
) -> Netlist | None:
    """Counters that add up the weights' binary columns, unless a decision diagram does better."""
    too_tight = (max_weight or LEAST_WEIGHT) < LEAST_WEIGHT or (
        max_fan_in or LEAST_FAN_IN
    ) < LEAST_FAN_IN
    if too_tight or bound in (1, sum(weights)):
        return None
    draft = Draft()
    terms = [(draft.input(str(place)), weight) for place, weight in enumerate(weights)]
    columns = [[x for x, w in terms if w >> place & 1] for place in range(weights[0].bit_length())]
    draft.output("y", columns_reach(Sums(draft, Style(max_weight, max_fan_in)), columns, bound))
    counters = to_netlist(draft.build())
    return None if decision_diagram(weights, bound, _ANDS_PER_GATE * counters.size()) else counters
