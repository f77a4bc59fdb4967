"""Reading a function, or points with labels, as exact labelled points."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np

from threshold_logic.convert import Function, as_function, select_output
from threshold_logic.core import InputError, InputTypeError, LimitError, TruthTable
from threshold_logic.core.circuit import refuse_latches

from .datasets import read_dataset
from .grid import Grid, LabelledPoints

MAX_LISTED_INPUTS = 20


def labelled_points(
    f: Any,
    labels: Iterable[Any] | None = None,
    *,
    inputs: str | Iterable[str] | None = None,
    output: str | None = None,
    dialect: str = "standard",
) -> LabelledPoints:
    """Turn `(f)` into the rows of its table, without don't-cares, or check `(points, labels)`.

    Examples:
        >>> labelled_points("a & b").labels
        (0, 0, 0, 1)
        >>> labelled_points([[0.5], [2]], [-1, 1])
        LabelledPoints(inputs=('x1',), points=((Fraction(1, 2),), (2,)), labels=(0, 1))
    """
    return read_grid(f, labels, inputs, output, dialect).listed


def read_grid(
    f: Any,
    labels: Iterable[Any] | None,
    inputs: str | Iterable[str] | None,
    output: str | None,
    dialect: str,
) -> Grid:
    """What `labelled_points` reads, in the form that is quick to compute with."""
    if labels is not None:
        if output is not None:
            raise InputError("output= picks a function's output; points have only their labels")
        return read_dataset(f, labels, inputs)
    function = one_output(f, inputs, output, dialect)
    if len(function.inputs) > MAX_LISTED_INPUTS:
        raise LimitError(
            f"the function has {len(function.inputs)} inputs, and its rows are listed for up to "
            f"{MAX_LISTED_INPUTS}; pass the points that matter, with their labels"
        )
    bits = np.frombuffer(table_of(function).bits().encode(), "S1")
    rows = np.flatnonzero(bits != b"-")
    corners = rows[:, None] >> np.arange(len(function.inputs))[::-1] & 1
    return Grid(function.inputs, corners, bits[rows] == b"1")


def one_output(
    f: Any, inputs: str | Iterable[str] | None, output: str | None, dialect: str
) -> Function:
    """The single-output function that `f` stands for."""
    if isinstance(f, list | tuple) or hasattr(f, "__array__"):
        raise InputTypeError(
            "points need their labels as a second argument; "
            "for a column of outputs, use TruthTable.from_bits"
        )
    function = as_function(f, inputs=inputs, dialect=dialect)
    if function.table is None and function.gate is None:
        refuse_latches(function.circuit, "separating ones from zeros")
    return select_output(function, output)


def table_of(function: Function) -> TruthTable:
    """The function's own table, which keeps its don't-cares, or else its circuit's."""
    if function.table is not None:
        return function.table
    from threshold_logic.simulation import truth_table

    return truth_table(function.circuit)
