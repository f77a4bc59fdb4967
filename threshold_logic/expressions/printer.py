"""Expressions as text that parses back to an equal expression."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import count

from ..core.exact import number_text
from ..core.text import clipped
from .tokens import ASSOCIATIVE, STRENGTH
from .tree import Expr, bottom_up

_SIGNS = {"and": "&", "xor": "^", "or": "|", "implies": "->", "iff": "<->"}
_ATOM = max(STRENGTH.values()) + 1
_SHORT = 120
# Shared parts are spelled out at each use until that would make the text this much longer.
_MOST_GROWTH, _ALWAYS_SPELLED_OUT = 4, 200


def full_text(expr: Expr) -> str:
    """The whole expression, in text whose length is linear in its DAG."""
    return "".join(_statements(expr))


def short_text(expr: Expr) -> str:
    """The start of the expression."""
    text = ""
    for piece in _statements(expr):
        text += piece
        if len(text) > _SHORT:
            break
    return clipped(text, _SHORT)


def _statements(expr: Expr) -> Iterator[str]:
    outputs = expr.outputs if expr.op == "outputs" else {"": expr}
    names: dict[int, str] = {}
    for position, (name, value) in enumerate([*_temporaries(outputs), *outputs.items()]):
        yield ("; " if position else "") + (f"{name} = " if name else "")
        yield from _pieces(value, names)
        if value.args:
            names.setdefault(id(value), name)


def _temporaries(outputs: Mapping[str, Expr]) -> list[tuple[str, Expr]]:
    """Names for the shared parts, if spelling them out would make the text explode."""
    roots = list(outputs.values())
    nodes = bottom_up(roots)
    uses = Counter(id(arg) for node in nodes for arg in node.args)
    uses.update(map(id, roots))
    most = max(_ALWAYS_SPELLED_OUT, _MOST_GROWTH * uses.total())
    sizes: dict[int, int] = {}
    for node in nodes:
        sizes[id(node)] = min(most, 1 + sum([sizes[id(arg)] for arg in node.args]))
    if sum(sizes[id(root)] for root in roots) < most:
        return []
    taken = {node.data for node in nodes if node.op == "var"}
    free = (name for number in count(1) if (name := f"_{number}") not in taken)
    return [(next(free), node) for node in nodes if node.args and uses[id(node)] > 1]


def _pieces(root: Expr, names: Mapping[int, str]) -> Iterator[str]:
    pending: list[str | Expr] = [root]
    while pending:
        item = pending.pop()
        if isinstance(item, str):
            yield item
        elif id(item) in names:
            yield names[id(item)]
        else:
            pending += _layout(item, names)[::-1]


def _layout(node: Expr, names: Mapping[int, str]) -> Sequence[str | Expr]:
    """One node's signs, with its operands between them."""

    def wrapped(arg: Expr, least: int) -> list[str | Expr]:
        loose = STRENGTH.get(arg.op, _ATOM) < least and id(arg) not in names
        return ["(", arg, ")"] if loose else [arg]

    op, args = node.op, node.args
    if op in ("var", "const"):
        return [str(node.data)]
    if op == "not":
        return ["~", *wrapped(args[0], _ATOM)]
    if op in STRENGTH:
        chains_left = op in ASSOCIATIVE and args[0].op in ASSOCIATIVE
        chains_right = op == "implies"
        return [
            *wrapped(args[0], STRENGTH[op] + (not chains_left)),
            f" {_SIGNS.get(op, op)} ",
            *wrapped(args[1], STRENGTH[op] + (not chains_right)),
        ]
    if op == "gate":
        gate, comparison = node.data
        blanks = gate.inequality("@" * len(args)).replace(">", comparison)
        first, *between = f"[{blanks}]".split("@")
        parts: list[str | Expr] = [first]
        for arg, after in zip(args, between, strict=True):
            parts += _term(arg) or wrapped(arg, _ATOM)
            parts.append(after)
        return parts
    parts = [f"{op}(" if node.data is None else f"{op}({number_text(node.data)}, "]
    for arg in args:
        parts += arg, ", "
    return [*parts[:-1], ")"]


def _term(arg: Expr) -> list[str | Expr]:
    """A constant in a gate is a word, since a bare number would join the threshold."""
    return [("false", "true")[arg.data]] if arg.op == "const" else []
