"""Flattening many levels of ANDs into one, with cuts of any width.

A node that is a short polynomial of earlier signals needs one level: an AND gate for each term.
Its readers add the terms up themselves. Every step is an identity of integer arithmetic.
"""

from __future__ import annotations

from threshold_logic.core.collector import collector_paused

from .building import and_operands
from .limits import Limits
from .netlist import Netlist, Rule, rule_on
from .polynomials import Polynomial, are_independent, complement, multiplied, shortened, variable
from .restructuring import split
from .sums import SumBuilder

_SLACK = 4  # a product may have this many times too many terms before they cancel
_WIDEST_PRODUCT = 200


@collector_paused()
def flatten(subject: Netlist, limits: Limits, depth: int, most_terms: int) -> Netlist:
    """Rebuild the ANDs on paths longer than `depth` as polynomials of up to `most_terms` terms."""
    operands = [and_operands(rule) for rule in subject.rules]
    most_terms = min(most_terms, limits.max_fan_in or most_terms)
    levels, polynomials = _labelled(subject, operands, limits, most_terms)
    chosen = _chosen(subject, levels, polynomials, depth)
    builder = SumBuilder(subject.first_gate, limits)
    images = {node: node for node in range(subject.first_gate)}

    def gate(rule: Rule) -> int:
        literals = [2 * images[fanin] for fanin in rule.fanins]
        return builder.add_expanded(rule_on(literals, rule.weights, rule.threshold))

    for node, polynomial in reversed(chosen.items()):
        if polynomial is None:
            images[node] = gate(subject.rules[node])
        else:
            terms = [gate(rule_on(p, [1] * len(p), len(p) - 1)) if p else None for p in polynomial]
            literals = [1 if term is None else 2 * term for term in terms]
            total = rule_on(literals, polynomial.values(), 0)
            if total[1:] == ((1,), 0):
                images[node] = total.fanins[0]
            else:
                images[node] = builder.add_expanded(total)
                builder.note_sum(images[node], total)
    return split(builder.finish(2 * images[s >> 1] + (s & 1) for s in subject.sinks), limits)


def _labelled(
    subject: Netlist, operands: list[tuple[int, int] | None], limits: Limits, most_terms: int
) -> tuple[list[int], list[Polynomial | None]]:
    """The least level of each node, and its polynomial of the signals below that level."""
    levels = [0] * subject.first_gate
    polynomials: list[Polynomial | None] = [None] * subject.first_gate
    widest = min(limits.max_fan_in or _WIDEST_PRODUCT, limits.max_weight or _WIDEST_PRODUCT)

    def over(literal: int, level: int) -> Polynomial | None:
        if levels[literal >> 1] < level:
            return variable(literal)
        known = polynomials[literal >> 1]
        return complement(known) if known is not None and literal & 1 else known

    for node in subject.gate_nodes:
        level = max([levels[fanin] for fanin in subject.rules[node].fanins], default=0)
        product = None
        if pair := operands[node]:
            a, b = over(pair[0], level), over(pair[1], level)
            if a is not None and b is not None and len(a) * len(b) <= _SLACK * most_terms**1.5:
                product = multiplied(a, b)
                if len(product) <= _SLACK * most_terms and not are_independent(a, b):
                    product = shortened(product)
            if product is None or len(product) > most_terms or _too_large(product, widest):
                product, level = {frozenset(pair): 1}, level + 1
        levels.append(level + (not pair))
        polynomials.append(product)
    return levels, polynomials


def _too_large(polynomial: Polynomial, widest: int) -> bool:
    return any(len(p) > widest or abs(share) > min(widest, 8) for p, share in polynomial.items())


def _chosen(
    subject: Netlist,
    levels: list[int],
    polynomials: list[Polynomial | None],
    depth: int,
) -> dict[int, Polynomial | None]:
    """The needed gates, last first, each with its polynomial or with `None` if it has time."""
    sinks = {literal >> 1 for literal in subject.sinks}
    adds_up = {node: len(polynomials[node] or ()) > 1 for node in sinks}
    depth = max([depth, *(levels[node] + adds_up[node] for node in sinks)])
    required = dict.fromkeys(sinks, depth)
    chosen: dict[int, Polynomial | None] = {}
    for node in reversed(subject.gate_nodes):
        if node in required:
            fanins, polynomial = subject.rules[node].fanins, polynomials[node]
            time = required[node]
            if polynomial is None or all(levels[fanin] < time for fanin in fanins):
                chosen[node] = None
            else:
                chosen[node] = polynomial
                time = min(time, depth - adds_up.get(node, False))
                fanins = tuple(literal >> 1 for product in polynomial for literal in product)
            for fanin in fanins:
                required[fanin] = min(required.get(fanin, depth), time - 1)
    return chosen
