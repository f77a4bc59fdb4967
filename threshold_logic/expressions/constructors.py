"""Making expressions in Python: variables, and the calls of the language."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, TypeAlias

from ..core.errors import InputError
from ..core.ports import checked_count, port_names
from ..core.text import clipped
from .tokens import is_name
from .tree import Expr, operand

Operands: TypeAlias = Expr | int | Iterable[Expr | int]


def variables(names: str | Iterable[str]) -> tuple[Expr, ...]:
    """A variable for each name, from text such as `"a b"` or from a list.

    Examples:
        >>> a, b = variables("a b")
        >>> a & ~b
        <Expr a & ~b>
    """
    checked = port_names(names)
    for name in checked:
        if not is_name(name):
            raise InputError(
                f"{clipped(name)!r} cannot name a variable: use letters, digits and _, as in "
                "cin, x_1 or d[3], and no keyword"
            )
    return tuple(Expr("var", data=name) for name in checked)


def maj(*operands: Operands) -> Expr:
    """True when more than half of the operands are; a tie is false. One gate.

    Like the counting calls, it takes the operands one by one or as one list.

    Examples:
        >>> maj(variables("a b c"))
        <Expr maj(a, b, c)>
    """
    return Expr("maj", _checked("maj", operands))


def atleast(k: int, *operands: Operands) -> Expr:
    """True when `k` or more of the operands are. One gate.

    Examples:
        >>> atleast(2, *variables("a b c"))
        <Expr atleast(2, a, b, c)>
    """
    return _counting("atleast", k, operands)


def atmost(k: int, *operands: Operands) -> Expr:
    """True when `k` or fewer of the operands are. One gate."""
    return _counting("atmost", k, operands)


def exactly(k: int, *operands: Operands) -> Expr:
    """True when exactly `k` of the operands are. Two gates."""
    return _counting("exactly", k, operands)


def ite(select: Expr | int, then: Expr | int, otherwise: Expr | int) -> Expr:
    """A multiplexer: `then` where `select` is true, else `otherwise`.

    Examples:
        >>> ite(*variables("s a b"))
        <Expr ite(s, a, b)>
    """
    return Expr("ite", (operand(select), operand(then), operand(otherwise)))


def _counting(call: str, k: int, operands: tuple[Operands, ...]) -> Expr:
    count = checked_count(k, f"the first argument of {call}")
    return Expr(call, _checked(call, operands), count)


def _checked(call: str, operands: Any) -> tuple[Expr, ...]:
    if len(operands) == 1 and isinstance(operands[0], Iterable):
        operands = operands if isinstance(operands[0], str) else tuple(operands[0])
    if not operands:
        raise InputError(f"{call} needs at least one operand")
    return tuple(map(operand, operands))
