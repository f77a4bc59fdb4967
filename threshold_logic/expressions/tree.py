"""The immutable syntax tree. Subtrees may be shared, so it is really a DAG."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NoReturn

from ..core.errors import InputError, InputTypeError
from ..core.frozen import Frozen
from ..core.ports import checked_bit
from ..core.text import name_list, natural_key, shown, unused_name

_OPS = frozenset(
    {"var", "const", "not", "gate", "outputs"}
    | {"and", "nand", "xor", "xnor", "or", "nor", "implies", "iff"}
    | {"maj", "atleast", "atmost", "exactly", "ite"}
)


class Expr(Frozen):
    """A Boolean expression, made by `parse` or from `variables` with `~`, `&`, `^` and `|`.

    `str` gives text that parses back. `==` compares how two expressions are written;
    `check_equivalence` compares what they compute.

    Examples:
        >>> from threshold_logic import parse, variables
        >>> a, b = variables("a b")
        >>> print(a & ~b | (1 ^ a))
        a & ~b | 1 ^ a
        >>> (a & ~b) == parse("a and not b")
        True

    Attributes:
        op: `"var"`, `"const"`, `"not"`, a two-operand operator such as `"and"` or `"implies"`,
            a call such as `"maj"`, `"gate"`, or `"outputs"` for text that names its outputs.
        args: The operands.
        data: A variable's name, a constant's value, the `k` of a counting call, a gate's
            (`Gate`, comparison), or the outputs' names.
    """

    __slots__ = ("args", "data", "op")

    op: str
    args: tuple[Expr, ...]
    data: Any

    def __init__(self, op: str, args: tuple[Expr, ...] = (), data: Any = None) -> None:
        if op not in _OPS:
            raise InputTypeError("make an Expr with parse or variables")
        _set_op(self, op)
        _set_args(self, args)
        _set_data(self, data)

    @cached_property
    def inputs(self) -> tuple[str, ...]:
        """The names that the expression reads, in natural order: `a, b, x2, x10`."""
        names = {node.data for node in bottom_up([self]) if node.op == "var"}
        return tuple(sorted(names, key=natural_key))

    @property
    def outputs(self) -> dict[str, Expr]:
        """Each output's expression by name. A bare expression's output is `y`."""
        if self.op == "outputs":
            return dict(zip(self.data, self.args, strict=True))
        return {unused_name("y", self.inputs): self}

    def implies(self, other: Expr | int) -> Expr:
        """The expression `self -> other`."""
        return _binary("implies", self, other)

    def iff(self, other: Expr | int) -> Expr:
        """The expression `self <-> other`."""
        return _binary("iff", self, other)

    def __invert__(self) -> Expr:
        return Expr("not", (operand(self),))

    def __and__(self, other: Expr | int) -> Expr:
        return _binary("and", self, other)

    def __rand__(self, other: int) -> Expr:
        return _binary("and", other, self)

    def __xor__(self, other: Expr | int) -> Expr:
        return _binary("xor", self, other)

    def __rxor__(self, other: int) -> Expr:
        return _binary("xor", other, self)

    def __or__(self, other: Expr | int) -> Expr:
        return _binary("or", self, other)

    def __ror__(self, other: int) -> Expr:
        return _binary("or", other, self)

    def _refuse_arithmetic(self, *_other: object) -> NoReturn:
        raise InputTypeError(
            "an Expr takes only ~, &, ^ and |. Write a.implies(b) for implication, and "
            "parse('[2a + b > 1]') or atleast(2, a, b, c) for a weighted sum"
        )

    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __neg__ = _refuse_arithmetic
    __rshift__ = __lshift__ = __gt__ = __ge__ = __lt__ = __le__ = _refuse_arithmetic

    def __bool__(self) -> NoReturn:
        raise InputTypeError(
            "an Expr has no truth value: write &, | and ~ in place of Python's and, or and not, "
            "or ask satisfy or check_equivalence"
        )

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Expr):
            return NotImplemented
        pending, seen = [(self, other)], set()
        while pending:
            ours, theirs = pending.pop()
            if ours is theirs or (pair := (id(ours), id(theirs))) in seen:
                continue
            if (ours.op, ours.data, len(ours.args)) != (theirs.op, theirs.data, len(theirs.args)):
                return False
            seen.add(pair)
            pending.extend(zip(ours.args, theirs.args, strict=True))
        return True

    def __hash__(self) -> int:
        # Worked out at first use and kept on each node, so that building pays nothing for it.
        pending = [self]
        while pending:
            node = pending.pop()
            if "hash" in vars(node):
                continue
            if unhashed := [arg for arg in node.args if "hash" not in vars(arg)]:
                pending += node, *unhashed
            else:
                below = [vars(arg)["hash"] for arg in node.args]
                vars(node)["hash"] = hash((node.op, node.data, *below))
        return int(vars(self)["hash"])

    def __reduce__(self) -> tuple[Any, ...]:
        nodes = bottom_up([self])
        numbers = {id(node): number for number, node in enumerate(nodes)}
        return _unpickle, ([(n.op, n.data, *[numbers[id(a)] for a in n.args]) for n in nodes],)

    def __str__(self) -> str:
        from .printer import full_text

        return full_text(self)

    def __repr__(self) -> str:
        from .printer import short_text

        return f"<Expr {short_text(self)}>"


# Writing the slots directly is the fastest way past `Frozen`.
_set_op, _set_args, _set_data = (vars(Expr)[slot].__set__ for slot in ("op", "args", "data"))

CONSTANTS = Expr("const", data=0), Expr("const", data=1)


def operand(value: object) -> Expr:
    """Check something that is about to become part of a larger expression."""
    if isinstance(value, Expr):
        if value.op == "outputs":
            raise InputError(
                f"the expression names its outputs ({name_list(value.data)}); "
                f"pick one with .outputs[{value.data[0]!r}]"
            )
        return value
    if not hasattr(value, "__index__") and getattr(value, "shape", None) != ():
        raise InputTypeError(
            f"an operand must be an Expr, 0 or 1, not {shown(value)}; "
            "make one with variables or parse"
        )
    return CONSTANTS[checked_bit(value, "a constant in an expression")]


def bottom_up(roots: Sequence[Expr]) -> list[Expr]:
    """Every node object under the roots, once, after its operands and left to right."""
    order: list[Expr] = []
    seen: set[int] = set()
    path: list[Expr] = []
    pending: list[Expr | None] = [*reversed(roots)]  # None: the last node of the path is done
    while pending:
        node = pending.pop()
        if node is None:
            order.append(path.pop())
        elif id(node) not in seen:
            seen.add(id(node))
            if node.args:
                path.append(node)
                pending.append(None)
                pending += node.args[::-1]
            else:
                order.append(node)
    return order


def _binary(op: str, left: object, right: object) -> Expr:
    return Expr(op, (operand(left), operand(right)))


def _unpickle(rows: Sequence[tuple[Any, ...]]) -> Expr:
    nodes: list[Expr] = []
    for op, data, *args in rows:
        nodes.append(Expr(op, tuple([nodes[arg] for arg in args]), data))
    return nodes[-1]
