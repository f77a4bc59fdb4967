"""Reading a function, or points with labels, as exact labelled points."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from itertools import chain, repeat
from typing import Any

import numpy as np

from threshold_logic.convert import Function, as_function, select_output
from threshold_logic.core import InputError, InputTypeError, LimitError, TruthTable
from threshold_logic.core.circuit import refuse_latches
from threshold_logic.core.exact import exact
from threshold_logic.core.ports import port_names, positional_names
from threshold_logic.core.text import clipped, counted, shown

from .grid import Grid, LabelledPoints
from .simplex import Array

MAX_LISTED_INPUTS = 20
MAX_COORDINATES = 10_000_000

_LABELS: dict[Any, int] = {0: 0, 1: 1, -1: -1}
_ONLY_INT = frozenset({int})
_PLAIN = frozenset({bool, int, float, np.float64})
_PYTHON_HOLDS = "bBhHiIlLqQd"  # a narrower float must keep its type, whose decimal is its value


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
        return _checked_points(f, labels, inputs)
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


def _checked_points(source: Any, labels: Iterable[Any], inputs: str | Iterable[str] | None) -> Grid:
    rows = _rows(source)
    if not len(rows):
        raise InputError("there are no points; give at least one")
    width = len(_coordinates(rows[0], 0))
    _check_size(len(rows), width)
    bits = _label_bits(labels, len(rows))
    headings = list(getattr(source, "columns", ()))
    if inputs is None and headings and all(isinstance(heading, str) for heading in headings):
        inputs = headings
    names = positional_names(width) if inputs is None else port_names(inputs)
    if len(names) != width:
        raise InputError(
            f"the points have {counted(width, 'coordinate')}, but inputs= names {len(names)}"
        )
    if (array := _plain_array(rows, width)) is not None:
        return Grid(names, array, bits)
    numerators, scale = _read_singly(rows, width)
    return Grid(names, numerators, bits, scale)


def _plain_array(rows: Any, width: int) -> Array | None:
    """A copy of the points as one array of ints or of finite floats, if that changes no value."""
    if isinstance(rows, np.ndarray) and rows.dtype != object:
        array = np.array(rows, rows.dtype.newbyteorder("="), order="C")
    elif {list, tuple, np.ndarray}.issuperset(map(type, rows)) and _are_plain(rows, width):
        array = np.array(list(rows))
        if array.dtype.kind == "f" and float(np.abs(array).max(initial=0)) >= 2**53:
            return None  # a long integer may have been rounded
    else:
        return None
    is_finite = array.dtype.char in "efd" and np.isfinite(array).all()
    return array if array.ndim == 2 and (is_finite or array.dtype.kind in "biu") else None


def _are_plain(rows: Any, width: int) -> bool:
    """Whether the rows are of one length, and hold numbers that NumPy will not widen."""
    try:
        lengths, kinds = set(map(len, rows)), set(map(type, chain.from_iterable(rows)))
    except TypeError:  # an array of no dimensions
        return False
    is_uniform = len(kinds) == 1 and issubclass(next(iter(kinds)), np.number | np.bool_)
    return lengths == {width} and (kinds <= _PLAIN or is_uniform)


def _read_singly(rows: Any, width: int) -> tuple[Array, int]:
    """Any numbers, as whole ones and their common denominator."""
    numerators: list[Sequence[int]] = []
    denominators: dict[int, Sequence[int]] = {}
    for index, row in enumerate(rows):
        values = _coordinates(row, index)
        if len(values) != width:
            raise InputError(
                f"points[{index}] has {counted(len(values), 'coordinate')} "
                f"but points[0] has {width}"
            )
        if not _ONLY_INT.issuperset(map(type, values)):
            values, denominators[index] = zip(*[_ratio(x, index) for x in values], strict=True)
        numerators.append(values)
    scale = _clear_denominators(numerators, denominators)
    return np.array(numerators, object), scale


def _check_size(count: int, width: int) -> None:
    if count * width > MAX_COORDINATES:
        raise LimitError(
            f"{count:,} points of {width:,} coordinates are past the limit of "
            f"{MAX_COORDINATES:,} numbers; take a sample"
        )


def _ratio(value: Any, index: int) -> tuple[int, int]:
    if type(value) is float and math.isfinite(value):  # as `exact` reads it, with no Fraction
        return Decimal(repr(value)).as_integer_ratio()
    return exact(value, f"a coordinate of points[{index}]").as_integer_ratio()


def _clear_denominators(rows: list[Sequence[int]], denominators: dict[int, Sequence[int]]) -> int:
    """Bring rows of numerators to one common denominator, in place, and return it."""
    distinct = {1}.union(*denominators.values())
    scale = math.lcm(*distinct)
    if scale > 1:
        factors = {denominator: scale // denominator for denominator in distinct}
        for index, row in enumerate(rows):
            pairs = zip(row, denominators.get(index, repeat(1)), strict=False)
            rows[index] = [numerator * factors[denominator] for numerator, denominator in pairs]
    return scale


def _rows(source: Any) -> Any:
    if hasattr(source, "harden_mask") and source.mask.any():
        raise InputError("some coordinates are masked; fill them in, or drop those points")
    if hasattr(source, "itertuples") and len(set(source.dtypes)) > 1:
        # One array for a data frame's columns would round its long integers and narrow floats.
        return list(zip(*(_column(column) for _, column in source.items()), strict=True))
    if hasattr(source, "toarray") and source.ndim == 2:
        _check_size(*source.shape)
        source = source.toarray()
    if hasattr(source, "__array__") and (array := source.__array__()).ndim:
        return array.astype(int, copy=False) if array.dtype.kind == "b" else array
    if not _is_ordered(source) or isinstance(source, TruthTable):
        raise InputTypeError(
            f"with labels, give points such as [(0, 1), (1, 0)], not {shown(source)}"
        )
    return list(source)


def _column(source: Any) -> Any:
    values = _rows(source)
    return values.tolist() if values.dtype.char in _PYTHON_HOLDS else values


def _is_ordered(value: object) -> bool:
    unordered = isinstance(value, str | bytes | Mapping | set | frozenset)
    return isinstance(value, Iterable) and not unordered and getattr(value, "ndim", 1) > 0


def _coordinates(row: Any, index: int) -> tuple[Any, ...]:
    if type(row) in (tuple, list):
        return tuple(row)
    if getattr(getattr(row, "dtype", None), "char", "O") in _PYTHON_HOLDS and row.ndim == 1:
        return tuple(row.tolist())
    if not _is_ordered(row):
        raise InputTypeError(
            f"points[{index}] must be a sequence of coordinates, such as (0.5, 1) or (0.5,), "
            f"not {clipped(str(row))}"
        )
    return tuple(row)


def _label_bits(labels: Iterable[Any], count: int) -> Array:
    if not _is_ordered(labels):
        raise InputTypeError(f"labels must be a sequence such as [0, 1], not {shown(labels)}")
    if hasattr(labels, "__array__") and tuple(getattr(labels, "shape", ()))[1:] == (1,):
        labels = [label for (label,) in np.asanyarray(labels).tolist()]  # a column
    values = labels.tolist() if hasattr(labels, "tolist") else list(labels)
    if not _are_labels(values):
        index = next(index for index, label in enumerate(values) if not _are_labels([label]))
        raise InputError(
            f"labels[{index}] is {shown(values[index])}; labels are 0 and 1, or -1 and 1. "
            "For one class against the rest, pass a comparison such as y == 2."
        )
    if len(values) != count:
        raise InputError(
            f"{counted(count, 'point')} came with {counted(len(values), 'label')}; "
            "give one label for each point"
        )
    signs = np.fromiter(map(_LABELS.__getitem__, values), np.int8, count)
    if signs.min() < 0 and not signs.all():
        raise InputError("the labels have both 0 and -1; use 0 and 1, or -1 and 1")
    return signs > 0


def _are_labels(values: list[Any]) -> bool:
    try:
        return set(values) <= _LABELS.keys()
    except TypeError:
        return False
