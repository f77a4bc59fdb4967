"""Expressions over every operator of the language."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from hypothesis import strategies as st

from threshold_logic.core import Gate, InputError
from threshold_logic.core.exact import Number, NumberLike
from threshold_logic.core.ports import checked_count, port_names
from threshold_logic.core.text import name_list
from threshold_logic.expressions import Expr, variables
from threshold_logic.expressions.tokens import is_name

from ._gates import offsets, threshold_near
from ._options import check_names, exact_weights, input_names
from ._printing import pasteable

_BINARY = ("and", "or", "xor", "nand", "nor", "xnor", "implies", "iff")
_COUNTING = ("atleast", "atmost", "exactly")
_OPERATORS = ("not", *_BINARY, "ite", "maj", *_COUNTING, "gate", "const")
_COMMON = ("not", "and", "or", "xor", "xor", "gate")
_MOST_OPERANDS = 4


def expressions(
    *,
    max_inputs: int | None = None,
    max_leaves: int = 12,
    operators: str | Iterable[str] | None = None,
    weights: st.SearchStrategy[NumberLike] | None = None,
    names: st.SearchStrategy[str] | None = None,
) -> st.SearchStrategy[Expr]:
    """Expressions with one output. `str()` of one is text in the expression language.

    Args:
        max_inputs: The most distinct variables; 5 by default.
        max_leaves: The most variables and constants, counting repeats.
        operators: Which to use, of `not and or xor nand nor xnor implies iff ite maj atleast
            atmost exactly gate const`; all by default.
        weights: A strategy for the weights in `[...]` gates, as in `gates`.
        names: A strategy for variable names. Those that the language cannot spell are skipped.

    Examples:
        >>> from hypothesis import find
        >>> find(expressions(operators="and not"), lambda e: e.op == "not")
        <Expr ~a>
    """
    count = 5 if max_inputs is None else checked_count(max_inputs, "max_inputs", 1)
    most = checked_count(max_leaves, "max_leaves", 1)
    chosen = _OPERATORS if operators is None else port_names(operators, "operator")
    if unknown := [name for name in chosen if name not in _OPERATORS]:
        raise InputError(f"unknown operator {name_list(unknown)}; use {', '.join(_OPERATORS)}")
    check_names(names)
    pool = st.just(input_names(count))
    if names is not None:
        pool = st.lists(names, min_size=1, max_size=count, unique=True)
    numbers = exact_weights(weights)
    return _expressions(pool, most, [*chosen, *filter(chosen.__contains__, _COMMON)], numbers)


@st.composite
def _expressions(
    draw: st.DrawFn,
    pool: st.SearchStrategy[list[str]],
    most_leaves: int,
    operators: list[str],
    weights: st.SearchStrategy[Number],
) -> Expr:
    grower = _Grower(
        variables([*filter(is_name, draw(pool))] or "a"), most_leaves, operators, weights
    )
    root = draw(grower.nodes)
    return pasteable(Expr(root.op, root.args, root.data))


class _Grower:
    """Draws one tree. Every node comes from one strategy, so it can shrink to any subtree."""

    def __init__(
        self,
        leaves: Sequence[Expr],
        most_leaves: int,
        operators: list[str],
        weights: st.SearchStrategy[Number],
    ) -> None:
        self._leaves, self._operators, self._weights = leaves, operators, weights
        self._spare_leaves, self._depth = most_leaves - 1, 0
        self.nodes = _node(self)

    def grow(self, draw: st.DrawFn) -> Expr:
        # The deeper the node, the likelier a leaf.
        is_leaf = draw(st.integers(0, 9)) <= self._depth * 3 // 2 or not self._operators
        op = "var" if is_leaf else draw(st.sampled_from(self._operators))
        if op == "const":
            return Expr("const", data=draw(st.integers(0, 1)))
        count = 0 if is_leaf else _operand_count(draw, op)
        if is_leaf or count - 1 > self._spare_leaves:
            return self._leaves[draw(st.integers(0, len(self._leaves) - 1))]
        self._spare_leaves -= count - 1
        self._depth += 1
        operands = tuple([draw(self.nodes) for _ in range(count)])
        self._depth -= 1
        return Expr(op, operands, self._data(draw, op, count))

    def _data(self, draw: st.DrawFn, op: str, count: int) -> object:
        if op in _COUNTING:
            return draw(st.integers(0, count + 1))
        if op != "gate":
            return None
        weights = [draw(self._weights) for _ in range(count)]
        row = [draw(st.booleans()) for _ in weights]
        gate = Gate(weights, threshold_near(weights, row, draw(offsets(self._weights))))
        return gate, draw(st.sampled_from((">", ">=", "<", "<=")))


@st.composite
def _node(draw: st.DrawFn, grower: _Grower) -> Expr:
    return grower.grow(draw)


def _operand_count(draw: st.DrawFn, op: str) -> int:
    if op in _BINARY:
        return 2
    return {"not": 1, "ite": 3}.get(op) or draw(st.integers(1, _MOST_OPERANDS))
