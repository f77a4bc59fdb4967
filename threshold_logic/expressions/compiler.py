"""Expressions to gates, in time linear in their DAG."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import repeat

from ..core.draft import FALSE, TRUE, Draft
from ..core.gate import Gate
from .tokens import ASSOCIATIVE
from .tree import Expr, bottom_up


def add_expressions(draft: Draft, roots: Sequence[Expr], inputs: Mapping[str, int]) -> list[int]:
    """Add the expressions' gates to a draft, and return the literal of each root."""
    nodes = bottom_up(roots)
    links = _chain_links(nodes, roots)
    literals: dict[int, int] = {}
    for node in nodes:
        if node.op == "var":
            literals[id(node)] = inputs[node.data]
        elif id(node) not in links:
            operands = _chain_operands(node, links) if node.op in ASSOCIATIVE else node.args
            literals[id(node)] = _add_node(draft, node, [literals[id(arg)] for arg in operands])
    return [literals[id(root)] for root in roots]


def _chain_links(nodes: Sequence[Expr], roots: Sequence[Expr]) -> set[int]:
    """The nodes that merge into their reader: same operator, and nothing else reads them.

    A shared link stays a gate; copying it into each reader could take quadratic time.
    """
    uses = Counter([id(arg) for node in nodes for arg in node.args])
    uses.update(map(id, roots))
    return {
        id(arg)
        for node in nodes
        if node.op in ASSOCIATIVE
        for arg in node.args
        if arg.op == node.op and uses[id(arg)] == 1
    }


def _chain_operands(node: Expr, links: set[int]) -> list[Expr]:
    operands, pending = [], [*node.args[::-1]]
    while pending:
        arg = pending.pop()
        if id(arg) in links:
            pending += arg.args[::-1]
        else:
            operands.append(arg)
    return operands


def _add_node(draft: Draft, node: Expr, args: list[int]) -> int:
    match node.op:
        case "not":
            return args[0] ^ 1
        case "and" | "or":
            return junction(draft, args, decider=FALSE if node.op == "and" else TRUE)
        case "nand" | "nor":
            inverses = [arg ^ 1 for arg in args]
            return junction(draft, inverses, decider=TRUE if node.op == "nand" else FALSE)
        case "implies":
            return junction(draft, [args[0] ^ 1, args[1]], decider=TRUE)
        case "xor":
            return _parity(draft, args)
        case "xnor" | "iff":  # each operator of the chain inverts once
            return _parity(draft, args) ^ (len(args) - 1) % 2
        case "const":
            return TRUE if node.data else FALSE
        case "maj":
            return draft.at_least(len(args) // 2 + 1, args)
        case "atleast":
            return draft.at_least(node.data, args)
        case "atmost":
            return _at_most(draft, node.data, args)
        case "exactly":
            return _exactly(draft, node.data, args)
        case "ite":
            cases = [args[0], args[1]], [args[0] ^ 1, args[2]]
            return junction(draft, [junction(draft, case, FALSE) for case in cases], TRUE)
    gate = _strictly_greater(*node.data)
    return draft.gate(args, gate.weights, gate.threshold)


def junction(draft: Draft, literals: Sequence[int], decider: int) -> int:
    """AND or OR: the one in which the constant `decider` settles the result."""
    distinct = dict.fromkeys(literals)
    distinct.pop(decider ^ 1, None)
    if decider in distinct or not distinct.keys().isdisjoint([each ^ 1 for each in distinct]):
        return decider
    if len(distinct) < 2:
        return next(iter(distinct), decider ^ 1)
    return draft.or_(distinct) if decider == TRUE else draft.and_(list(distinct))


def _parity(draft: Draft, literals: Sequence[int]) -> int:
    """XOR, after constants and repeated signals have cancelled."""
    odd: dict[int, None] = {}
    inverted = 0
    for literal in literals:
        inverted ^= literal & 1
        if (plain := literal & ~1) in odd:
            del odd[plain]
        elif plain != FALSE:
            odd[plain] = None
    return draft.parity(list(odd)) ^ inverted


def _at_most(draft: Draft, count: int, literals: Sequence[int]) -> int:
    return draft.gate(literals, repeat(-1), -count - 1)


def _exactly(draft: Draft, count: int, literals: Sequence[int]) -> int:
    """At least `count`, with a veto from the gate that sees more."""
    if count == 0:
        return _at_most(draft, 0, literals)
    if count >= len(literals):
        return draft.at_least(count, literals)
    too_many = draft.at_least(count + 1, literals)
    veto = count - 1 - len(literals)
    return draft.gate([*literals, too_many], [*repeat(1, len(literals)), veto], count - 1)


def _strictly_greater(gate: Gate, comparison: str) -> Gate:
    """The gate that fires where `sum comparison threshold` holds."""
    if comparison in ("<", ">="):
        gate = Gate([-weight for weight in gate.weights], -gate.threshold)
    return gate.negated() if "=" in comparison else gate
