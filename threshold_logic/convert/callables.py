"""A Python callable's truth table, by calling it on every row."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from itertools import islice, product
from typing import Any

from ..core.errors import InputError, InputTypeError, LimitError
from ..core.limits import MAX_CALLABLE_INPUTS
from ..core.progress import Progress
from ..core.table import TruthTable
from ..core.text import name_list, shown, unused_name
from ..expressions.tree import Expr

_DIGITS: dict[Any, str] = {0: "0", 1: "1"}
_ROWS_PER_STEP = 4096
_ARGS, _KWARGS = inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD


def tabulate(function: Callable[..., Any], names: Sequence[str] | None) -> TruthTable:
    """The table over the parameters without defaults, and any of `names` that `*args` takes."""
    positional, keywords = _parameters(function, names)
    inputs = [*positional, *keywords]
    if len(inputs) > MAX_CALLABLE_INPUTS:
        raise LimitError(
            f"the callable has {len(inputs)} inputs, and it is called on every row; the limit is "
            f"{MAX_CALLABLE_INPUTS}. Write it as an expression, which has no such limit."
        )

    def with_keywords(*row: int) -> Any:
        split = len(positional)
        return function(*row[:split], **dict(zip(keywords, row[split:], strict=True)))

    call = with_keywords if keywords else function
    rows = product((0, 1), repeat=len(inputs))
    digits = []
    with Progress("Calling the function on every row", 1 << len(inputs)) as progress:
        while step := list(islice(rows, _ROWS_PER_STEP)):
            for row in step:
                try:
                    result = call(*row)
                except Exception as error:
                    error.add_note(f"The callable was called with {_row_text(inputs, row)}.")
                    raise
                try:
                    digits.append(_DIGITS[result])
                except (KeyError, TypeError):
                    raise _not_a_bit(result, inputs, row) from None
            progress.advance(len(step))
    ones = int("".join(reversed(digits)), 2)
    return TruthTable.from_masks(inputs, [unused_name("y", names or inputs)], [ones])


def _parameters(
    function: Callable[..., Any], names: Sequence[str] | None
) -> tuple[list[str], list[str]]:
    """The inputs that are passed by position, and those that are passed by keyword."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        raise InputTypeError(
            f"the parameters of {shown(function)} cannot be read; wrap it, "
            "as in lambda a, b: f(a, b)"
        ) from None
    required = [p for p in parameters if p.default is p.empty]
    positional = [
        p.name for p in required if p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD)
    ]
    keywords = [p.name for p in required if p.kind is p.KEYWORD_ONLY]
    declared = {*positional, *keywords}
    others = [name for name in names or () if name not in declared]
    defaults = [p.name for p in parameters if p.default is not p.empty]
    if ignored := [name for name in defaults if name in others]:
        raise InputError(
            f"inputs= names {name_list(ignored)}, but a parameter with a default is not an input; "
            "remove the default, or wrap the callable as in lambda a, b: f(a, b)"
        )
    kinds = {p.kind for p in parameters}
    if not declared and names is None and not kinds.isdisjoint((_ARGS, _KWARGS)):
        raise InputError(
            "a callable that takes only *args or **kwargs does not say how many inputs it has; "
            "name them with inputs=, as in compile(f, inputs='a b c')"
        )
    if _ARGS in kinds and others:
        if skipped := [p.name for p in parameters if p.kind < _ARGS and p.name not in declared]:
            raise InputError(
                f"{name_list(others)} cannot reach *args past the default of {name_list(skipped)}; "
                "wrap the callable, as in lambda a, b: f(a, b)"
            )
        return positional + others, keywords
    if _KWARGS in kinds and not declared:
        return [], others
    return positional, keywords


def _row_text(inputs: Sequence[str], row: Sequence[int]) -> str:
    return ", ".join(f"{name}={bit}" for name, bit in zip(inputs, row, strict=True)) or "no inputs"


def _not_a_bit(result: object, inputs: Sequence[str], row: Sequence[int]) -> InputError:
    if isinstance(result, tuple | list | dict):
        remedy = "For several outputs, pass a dict of callables: {'sum': f, 'carry': g}"
    elif result is None:
        remedy = "Is a return statement missing?"
    elif isinstance(result, Expr):
        remedy = "Pass the Expr itself, not a callable that makes it"
    else:
        remedy = "On Python ints ~1 is -2 and 1 + 1 is 2: write 'not a' for ~a, and 'or' for +"
    return InputError(
        f"the callable returned {shown(result)} for {_row_text(inputs, row)}, "
        f"but must return 0, 1 or a bool. {remedy}"
    )
