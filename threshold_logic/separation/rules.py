"""A gate's rule as a short Boolean expression."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import reduce
from itertools import pairwise
from operator import and_, or_
from typing import NamedTuple

from threshold_logic.core import Gate, InputError, LimitError
from threshold_logic.core.ports import checked_count, port_names, positional_names
from threshold_logic.core.text import counted
from threshold_logic.expressions import Expr, atleast, maj, variables
from threshold_logic.expressions.tree import CONSTANTS
from threshold_logic.lowering.diagrams import Diagram, decision_diagram
from threshold_logic.lowering.forms import positive_form

from .gates import check_gate

_OPERATIONS_PER_LITERAL = 100  # a counting call over k inputs stands for up to k * k / 2


class _Split(NamedTuple):
    """A function by how many of some swappable inputs are 1: a diagram node for each count."""

    operands: list[int]
    rests: list[int]


class _Rule(NamedTuple):
    """An OR of ANDs, kept open so that it can join a longer one without parentheses."""

    terms: list[list[Expr]]
    literals: int


def gate_expression(
    gate: Gate,
    inputs: str | Iterable[str] | None = None,
    *,
    counting: bool = True,
    max_literals: int = 1000,
) -> Expr:
    """Write what a gate computes as a short Boolean expression, strongest inputs first.

    Args:
        gate: The gate.
        inputs: A name for each input; `x1`, `x2`, ... by default. Those that do not matter
            are left out of the result.
        counting: Whether `maj` and `atleast` may stand beside `&`, `|` and `~`.
        max_literals: The most times that inputs may be named, in all.

    Raises:
        LimitError: The expression would be longer.

    Examples:
        >>> print(gate_expression(Gate((2, 1, -1), 1), "a b c"))
        a & (b | ~c)
        >>> print(gate_expression(Gate((3, 1, 1, 1), 1)))
        x1 | maj(x2, x3, x4)
    """
    check_gate(gate, "gate_expression")
    limit = checked_count(max_literals, "max_literals", 1)
    names = positional_names(len(gate.weights)) if inputs is None else port_names(inputs)
    if len(names) != len(gate.weights):
        raise InputError(
            f"the gate has {counted(len(gate.weights), 'input')}, but inputs= names {len(names)}"
        )
    named, form = variables(names), positive_form(gate)
    if not form.weights:
        return CONSTANTS[1 - form.bound]
    pairs = zip(form.positions, form.inverted, strict=True)
    literals = {place: ~named[place] if inverted else named[place] for place, inverted in pairs}
    count = len(literals)
    if form.weights[0] == 1 and count <= limit and (counting or form.bound in (1, count)):
        return _closed(_at_least(form.bound, list(literals.values())))
    diagram = decision_diagram(form.weights, form.bound, _OPERATIONS_PER_LITERAL * limit)
    rule = None if diagram is None else _rule(diagram, literals, counting, limit)
    if rule is None:
        raise LimitError(
            f"the gate's rule needs more than max_literals={limit:,} literals; raise that, "
            "or read the gate's own inequality with print(gate)"
        )
    return _closed(rule.terms)


def _rule(diagram: Diagram, literals: dict[int, Expr], counting: bool, limit: int) -> _Rule | None:
    root = len(diagram.nodes) + 1
    splits: dict[int, _Split] = {}
    needed = {root}
    for node in range(root, 1, -1):
        if node in needed:
            splits[node] = _split(diagram, node, counting)
            needed.update(splits[node].rests)
    rules = {0: _Rule([], 0), 1: _Rule([[]], 0)}
    positions = list(literals)
    for node, (operands, rests) in reversed(splits.items()):
        group = [literals[position] for position in sorted(positions[i] for i in operands)]
        rules[node] = _joined(group, rests, rules)
        if rules[node].literals > limit:
            return None
    return rules[root]


def _split(diagram: Diagram, node: int, counting: bool) -> _Split:
    """Take the node's input, and with `counting` the following ones while they can be swapped."""
    operand, *rests = diagram.nodes[node - 2]
    operands = [operand]
    while counting and (inner := [diagram.nodes[rest - 2][0] for rest in rests if rest > 1]):
        operand = min(inner)
        halves = [
            diagram.nodes[rest - 2][1:]
            if rest > 1 and diagram.nodes[rest - 2][0] == operand
            else (rest, rest)
            for rest in rests
        ]
        if any(fewer[1] != more[0] for fewer, more in pairwise(halves)):
            break
        operands.append(operand)
        rests = [*(low for low, _ in halves), halves[-1][1]]
    return _Split(operands, rests)


def _joined(group: list[Expr], rests: list[int], rules: dict[int, _Rule]) -> _Rule:
    """Each count that makes a difference, ANDed with what the other inputs must then do."""
    terms: list[list[Expr]] = []
    literals = rules[rests[0]].literals
    for count, (fewer, rest) in enumerate(pairwise(rests), 1):
        if rest != fewer:
            enough = _at_least(count, group)
            terms += enough if rest == 1 else [_factors(enough) + _factors(rules[rest].terms)]
            literals += len(group) + rules[rest].literals
    return _Rule(terms + rules[rests[0]].terms, literals)


def _at_least(count: int, group: list[Expr]) -> list[list[Expr]]:
    if count == len(group):
        return [group]
    if count == 1:
        return [[literal] for literal in group]
    return [[maj(group) if 2 * count == len(group) + 1 else atleast(count, group)]]


def _factors(terms: list[list[Expr]]) -> list[Expr]:
    return terms[0] if len(terms) == 1 else [_closed(terms)]


def _closed(terms: Sequence[Sequence[Expr]]) -> Expr:
    return reduce(or_, [reduce(and_, factors) for factors in terms])
