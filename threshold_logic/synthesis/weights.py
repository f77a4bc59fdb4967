"""Giving each gate the lightest weights that compute the same function."""

from __future__ import annotations

from functools import cache

from threshold_logic.core import Gate
from threshold_logic.lowering.forms import positive_form
from threshold_logic.separation.clock import UNLIMITED, Clock
from threshold_logic.separation.gates import minimised
from threshold_logic.separation.tables import separate_table

from .limits import Limits
from .netlist import Netlist, Rule, rule_on

_MOST_PROVED_INPUTS = 8  # up to here the weights are the least there are
_MOST_SEARCHED_INPUTS = 12
_MOST_RESCUED_INPUTS = 18  # of a gate that would otherwise have to be split


def minimise_weights(netlist: Netlist, limits: Limits) -> Netlist:
    """Lighten every gate, unless its threshold would then pass the limit."""
    lightest = cache(_lightest)

    @cache
    def lighter(weights: tuple[int, ...], threshold: int) -> Rule:
        """On the nodes 1, 2, 3 and so on."""
        rule = Rule(tuple(range(1, len(weights) + 1)), weights, threshold)
        positions, inverted, sizes, bound = positive_form(Gate(weights, threshold))
        most = _MOST_SEARCHED_INPUTS if rule.fits(limits) else _MOST_RESCUED_INPUTS
        threshold = bound - 1
        if 2 <= len(sizes) <= most and sizes[0] > 1:
            sizes, threshold = lightest(sizes, threshold)
        literals = [2 * p + 2 + flip for p, flip in zip(positions, inverted, strict=True)]
        found = rule_on(literals, sizes, threshold)
        is_lighter = sum(map(abs, found.weights)) <= sum(map(abs, weights))
        return found if not rule.fits(limits) or (is_lighter and found.fits(limits)) else rule

    rules = list(netlist.rules)
    for node in netlist.gate_nodes:
        fanins = rules[node].fanins
        places, weights, threshold = lighter(*rules[node][1:])
        rules[node] = Rule(tuple([fanins[place - 1] for place in places]), weights, threshold)
    return netlist._replace(rules=rules).pruned()


def light_gate(width: int, ones: int, zeros: int) -> Gate | None:
    """A light gate that fires on the rows `ones` and rests on `zeros`, if any gate does."""
    return separate_table(width, ones, zeros, _clock(width)).gate


def _lightest(weights: tuple[int, ...], threshold: int) -> tuple[tuple[int, ...], int]:
    return minimised(Gate(weights, threshold), _clock(len(weights)))[0].integer_form()


def _clock(width: int) -> Clock:
    # With no time at all the search stops at its first answer, the same on every machine.
    return UNLIMITED if width <= _MOST_PROVED_INPUTS else Clock(0)
