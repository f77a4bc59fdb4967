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
from ..core.text import clipped, unused_name

_DIGITS: dict[Any, str] = {0: "0", 1: "1"}
_ROWS_PER_STEP = 4096


def tabulate(function: Callable[..., Any], names: Sequence[str] | None) -> TruthTable:
    """The table over the parameters without defaults, or over `names` for a bare `*args`."""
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
            f"the parameters of {clipped(repr(function))} cannot be read; wrap it, "
            "as in lambda a, b: f(a, b)"
        ) from None
    required = [p for p in parameters if p.default is p.empty]
    positional = [
        p.name for p in required if p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD)
    ]
    keywords = [p.name for p in required if p.kind is p.KEYWORD_ONLY]
    if not positional and not keywords and any(p.kind is p.VAR_POSITIONAL for p in parameters):
        if names is None:
            raise InputError(
                "a callable that takes only *args does not say how many inputs it has; "
                "name them with inputs=, as in compile(f, inputs='a b c')"
            )
        return list(names), []
    return positional, keywords


def _row_text(inputs: Sequence[str], row: Sequence[int]) -> str:
    return ", ".join(f"{name}={bit}" for name, bit in zip(inputs, row, strict=True)) or "no inputs"


def _not_a_bit(result: object, inputs: Sequence[str], row: Sequence[int]) -> InputError:
    if isinstance(result, tuple | list | dict):
        remedy = "For several outputs, pass a dict of callables: {'sum': f, 'carry': g}"
    else:
        remedy = "On Python ints ~1 is -2 and 1 + 1 is 2: write 'not a' for ~a, and 'or' for +"
    return InputError(
        f"the callable returned {clipped(repr(result))} for {_row_text(inputs, row)}, "
        f"but must return 0, 1 or a bool. {remedy}"
    )
