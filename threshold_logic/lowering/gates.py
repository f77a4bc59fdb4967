"""Choosing, for each kind of gate, the cheaper of its decision diagram and an adder tree."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from threshold_logic.core import Gate

from .adders import add_adder_tree, adder_count
from .diagrams import Diagram, add_diagram, decision_diagram
from .forms import PositiveForm, positive_form
from .network import LogicNetwork


class Plan(NamedTuple):
    """How one kind of gate is lowered."""

    form: PositiveForm
    is_and: bool
    is_or: bool
    diagram: Diagram | None  # None with neither flag: the adder tree
    # For the commonest gate, one AND node: whether each input, then the output, is inverted.
    single_and: tuple[int, int, int] | None


def plan_for(gate: Gate, adder_cost: int) -> Plan:
    """The gate's plan, worked out once and kept on the gate."""
    plan: Plan | None = gate.derived.get(adder_cost)
    if plan is None:
        form = positive_form(gate)
        is_and = sum(form.weights) == form.bound
        is_or = form.bound == 1
        diagram = None
        if not (is_and or is_or):
            budget = adder_cost * adder_count(form.weights)
            diagram = decision_diagram(form.weights, form.bound, budget)
        single_and = None
        if (is_and or is_or) and len(gate.weights) == len(form.weights) == 2:
            first, second = (int((weight < 0) != is_or) for weight in gate.weights)
            single_and = first, second, int(is_or)
        plan = gate.derived[adder_cost] = Plan(form, is_and, is_or, diagram, single_and)
    return plan


def lower_gate(network: LogicNetwork, gate: Gate, literals: Sequence[int]) -> int:
    """Add a gate that reads `literals` to the network, and return its output's literal."""
    (positions, inverted, weights, bound), is_and, is_or, diagram, _ = plan_for(
        gate, network.adder_cost
    )
    operands = [literals[p] ^ flip for p, flip in zip(positions, inverted, strict=True)]
    if is_and:
        return network.all_of(operands)
    if is_or:
        return network.any_of(operands)
    if diagram is not None:
        return add_diagram(network, diagram, operands)
    return add_adder_tree(network, weights, bound, operands)
