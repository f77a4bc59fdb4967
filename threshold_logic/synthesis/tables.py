"""Starting points that come from a function's truth table, and use its don't-cares."""

from __future__ import annotations

from dataclasses import replace

from threshold_logic.core import TruthTable, stats
from threshold_logic.core.draft import FALSE, TRUE

from .building import Builder
from .conversion import to_netlist
from .exact import smallest_circuit
from .goals import Goal
from .limits import Limits
from .netlist import Netlist, rule_on
from .weights import light_gate

_MOST_EXACT_INPUTS = 10
_MOST_CATALOGUED_INPUTS = 4  # up to here, exact synthesis without limits finds the least


def exact_netlist(table: TruthTable, goal: Goal) -> tuple[Netlist | None, bool]:
    """A netlist from exact synthesis, if there is one, and whether none could be better."""
    limits = goal.limits
    if (single := _one_gate_each(table, limits)) is not None:
        return single, not table.has_dont_cares or single.size() <= 1
    if len(table.inputs) > _MOST_EXACT_INPUTS:
        return None, False
    if goal.objective == "depth" or (limits.max_depth or 2) < 2:
        limits = replace(limits, max_depth=2)  # one level was just ruled out
    if (circuit := smallest_circuit(table, limits)) is None:
        return None, False
    netlist = to_netlist(circuit)
    is_complete = len(table.inputs) <= _MOST_CATALOGUED_INPUTS and len(table.outputs) == 1
    if is_complete and limits == Limits(max_depth=limits.max_depth):
        return netlist, True
    if is_complete and (free := smallest_circuit(table, Limits())) is not None:
        return netlist, netlist.size() <= stats(free).logic_gates
    return netlist, netlist.size() <= 2


def _one_gate_each(table: TruthTable, limits: Limits) -> Netlist | None:
    """A gate for each output, if every output is separable within the limits."""
    builder = Builder(len(table.inputs) + 1)
    sinks = []
    for output in table.outputs:
        if (literal := _one_gate(builder, table, output, limits)) is None:
            return None
        sinks.append(literal)
    return builder.finish(sinks)


def factored(table: TruthTable, limits: Limits, most_gates: int) -> Netlist | None:
    """Each output as one gate or a factored irredundant cover; `None` past `most_gates` ANDs."""
    builder = Builder(len(table.inputs) + 1)
    factoring = _Factoring(builder, most_gates)
    sinks = []
    for output in table.outputs:
        literal = _one_gate(builder, table, output, limits)
        if literal is None:
            ones = table.ones(output)
            literal = factoring.between(ones, ones | table.dont_cares(output), len(table.inputs))[0]
        sinks.append(literal)
    return None if factoring.is_full() else builder.finish(sinks)


def _one_gate(builder: Builder, table: TruthTable, output: str, limits: Limits) -> int | None:
    width, ones = len(table.inputs), table.ones(output)
    zeros = (ones | table.dont_cares(output)) ^ (1 << len(table)) - 1
    if (gate := light_gate(width, ones, zeros)) is None:
        return None
    rule = rule_on(builder.sources, *gate.integer_form())
    if rule.fits(limits):
        return builder.gate(rule)
    return builder.gate(rule.negated()) ^ 1 if rule.negated().fits(limits) else None


class _Factoring:
    """Minato and Morreale's irredundant sum of products, kept in the nested form that it has."""

    def __init__(self, builder: Builder, most_gates: int) -> None:
        self._builder, self._most_gates = builder, most_gates
        self._known: dict[tuple[int, int, int], tuple[int, int]] = {}

    def is_full(self) -> bool:
        return len(self._builder.rules) > self._most_gates

    def between(self, lower: int, upper: int, width: int) -> tuple[int, int]:
        """The literal and the table of a function of the last `width` inputs between two others."""
        if not lower or self.is_full():
            return FALSE, 0
        if upper.bit_count() == 1 << width:
            return TRUE, upper
        if (lower, upper, width) not in self._known:
            self._known[lower, upper, width] = self._split(lower, upper, width - 1)
        return self._known[lower, upper, width]

    def _split(self, lower: int, upper: int, width: int) -> tuple[int, int]:
        # The recursion is as deep as the table has inputs.
        builder, half = self._builder, 1 << width
        lower_1, lower_0 = lower >> half, lower & (1 << half) - 1
        upper_1, upper_0 = upper >> half, upper & (1 << half) - 1
        if_0, rows_0 = self.between(lower_0 & ~upper_1, upper_0, width)
        if_1, rows_1 = self.between(lower_1 & ~upper_0, upper_1, width)
        either, rows = self.between(lower_0 & ~rows_0 | lower_1 & ~rows_1, upper_0 & upper_1, width)
        select = builder.sources[-width - 1]
        chosen = builder.or_(builder.and_(select ^ 1, if_0), builder.and_(select, if_1))
        return builder.or_(chosen, either), (rows_1 | rows) << half | rows_0 | rows
