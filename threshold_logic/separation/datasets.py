"""Points and labels as users hold them: lists, arrays, tensors, sparse matrices, data frames."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from itertools import chain, repeat
from typing import Any

import numpy as np

from threshold_logic.core import InputError, InputTypeError, LimitError, TruthTable
from threshold_logic.core.exact import exact
from threshold_logic.core.ports import is_sequence, port_names, positional_names
from threshold_logic.core.text import clipped, counted, name_list, shown

from .grid import Grid
from .simplex import Array

MAX_COORDINATES = 10_000_000

_LABELS: dict[Any, int] = {0: 0, 1: 1, -1: -1}
_ONLY_INT = frozenset({int})
_PLAIN = frozenset({bool, int, float, np.float64})
_PYTHON_HOLDS = "bBhHiIlLqQd"  # a narrower float must keep its type, whose decimal is its value


def read_dataset(source: Any, labels: Iterable[Any], inputs: str | Iterable[str] | None) -> Grid:
    """Check points and their labels, and name the coordinates."""
    _check_same_order(source, labels)
    source, names = _named_columns(source, None if inputs is None else port_names(inputs))
    rows = _rows(source)
    if not len(rows):
        raise InputError("there are no points; give at least one")
    if getattr(rows, "ndim", 2) > 2:
        raise InputError(
            f"the points have the shape {rows.shape}, and must be (points, coordinates); "
            "flatten each one, as with points.reshape(len(points), -1)"
        )
    width = len(_coordinates(rows[0], 0))
    _check_size(len(rows), width)
    bits = _label_bits(labels, len(rows), width)
    names = positional_names(width) if names is None else names
    if len(names) != width:
        raise InputError(
            f"the points have {counted(width, 'coordinate')}, but inputs= names {len(names)}"
        )
    if (array := _plain_array(rows, width)) is not None:
        return Grid(names, array, bits)
    numerators, scale = _read_singly(rows, names)
    return Grid(names, numerators, bits, scale)


def _check_same_order(source: Any, labels: Any) -> None:
    """Rows pair up by position, which is wrong if only one side was shuffled or sorted."""
    ours: Any = getattr(source, "index", None)
    theirs: Any = getattr(labels, "index", None)
    if not (hasattr(ours, "equals") and hasattr(theirs, "equals")) or ours.equals(theirs):
        return
    ours, theirs = list(ours), list(theirs)  # `equals` also tells some types of index apart
    if len(ours) == len(theirs) and set(ours) == set(theirs) and ours != theirs:
        raise InputError(
            "the points and the labels have the same index in different orders; pass "
            "labels.loc[points.index] to pair them by index, or labels.to_numpy() by position"
        )


def _named_columns(
    source: Any, names: tuple[str, ...] | None
) -> tuple[Any, tuple[str, ...] | None]:
    """A data frame's own names pick its columns, and other names replace them."""
    headings = list(getattr(source, "columns", ()))
    if not headings or not all(isinstance(heading, str) for heading in headings):
        return source, names
    if names is None:
        return source, port_names(headings)
    if set(names) <= set(headings):
        return source[list(names)], names
    for name, heading in zip(names, headings, strict=False):
        if name != heading and name in headings:
            unknown = name_list([other for other in names if other not in headings])
            raise InputError(
                f"inputs= would give the name {name!r} to the column {heading!r}, since there is "
                f"no column {unknown}; list only columns to pick them, or give new names"
            )
    return source, names


def _plain_array(rows: Any, width: int) -> Array | None:
    """A copy of the points as one array of ints or of finite floats, if that changes no value."""
    if isinstance(rows, np.ndarray) and rows.dtype.kind in "biuf":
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


def _read_singly(rows: Any, names: Sequence[str]) -> tuple[Array, int]:
    """Any numbers, as whole ones and their common denominator."""
    numerators: list[Sequence[int]] = []
    denominators: dict[int, Sequence[int]] = {}
    width = len(names)
    for index, row in enumerate(rows):
        values = _coordinates(row, index)
        if len(values) != width:
            raise InputError(
                f"points[{index}] has {counted(len(values), 'coordinate')} "
                f"but points[0] has {width}"
            )
        if not _ONLY_INT.issuperset(map(type, values)):
            values, denominators[index] = zip(
                *map(_ratio, values, repeat(index), names), strict=True
            )
        numerators.append(values)
    scale = _clear_denominators(numerators, denominators)
    return np.array(numerators, object), scale


def _check_size(count: int, width: int) -> None:
    if count * width > MAX_COORDINATES:
        raise LimitError(
            f"{count:,} points of {width:,} coordinates are past the limit of "
            f"{MAX_COORDINATES:,} numbers; take a sample"
        )


def _ratio(value: Any, index: int, name: str) -> tuple[int, int]:
    if type(value) is float and math.isfinite(value):  # as `exact` reads it, with no Fraction
        return Decimal(repr(value)).as_integer_ratio()
    return exact(value, f"the coordinate {clipped(name)!r} of points[{index}]").as_integer_ratio()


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
    if _has_method(source, "harden_mask") and source.mask.any():
        raise InputError("some coordinates are masked; fill them in, or drop those points")
    if _has_method(source, "detach"):
        source = source.detach().cpu()
    if columns := _unlike_columns(source):
        if len({column.dtype for column in columns}) == 1:
            return np.column_stack(columns)
        lists = (c.tolist() if c.dtype.char in _PYTHON_HOLDS else c for c in columns)
        return list(zip(*lists, strict=True))
    if _has_method(source, "toarray") and source.ndim == 2:
        _check_size(*source.shape)
        source = source.toarray()
    if hasattr(source, "__array__") and (array := source.__array__()).ndim:
        return array.astype(int, copy=False) if array.dtype.kind == "b" else array
    if not _is_ordered(source) or isinstance(source, TruthTable):
        raise InputTypeError(
            f"with labels, give points such as [(0, 1), (1, 0)], not {shown(source)}"
        )
    return list(source)


def _has_method(source: Any, name: str) -> bool:
    return callable(getattr(source, name, None))  # a data frame's columns are attributes too


def _unlike_columns(source: Any) -> list[Array]:
    """A data frame's columns, if its one array might round long integers or widen floats."""
    if hasattr(source, "itertuples"):  # pandas
        kinds = set(source.dtypes)
        if len(kinds) > 1 or not all(isinstance(kind, np.dtype) for kind in kinds):
            return [_rows(column) for _, column in source.items()]
    elif _has_method(source, "get_columns"):  # Polars
        return list(map(_rows, source.get_columns()))
    return []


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
            f"not {clipped(str(row))}; if each point is one number, pass [[x] for x in points]"
        )
    return tuple(row)


def _label_bits(labels: Iterable[Any], count: int, width: int) -> Array:
    if not _is_ordered(labels):
        raise InputTypeError(f"labels must be a sequence such as [0, 1], not {shown(labels)}")
    if hasattr(labels, "__array__") and not _has_method(labels, "tolist"):
        labels = np.asarray(labels)
    values = labels.tolist() if hasattr(labels, "tolist") else list(labels)
    if not _are_labels(values):
        values = _from_column(values)
    if len(values) != count:
        turned = "; the points are rows, so pass points.T" if len(values) == width else ""
        raise InputError(
            f"{counted(count, 'point')} came with {counted(len(values), 'label')}"
            f"{turned or '; give one label for each point'}"
        )
    signs = np.fromiter(map(_LABELS.__getitem__, values), np.int8, count)
    if signs.min() < 0 and not signs.all():
        raise InputError("the labels have both 0 and -1; use 0 and 1, or -1 and 1")
    return signs > 0


def _from_column(values: list[Any]) -> list[Any]:
    """The labels, if each is in a list or a tensor of its own. Anything else is refused."""
    values = [value.tolist() if hasattr(value, "tolist") else value for value in values]
    values = [value[0] if is_sequence(value) and len(value) == 1 else value for value in values]
    for index, value in enumerate(values):
        if not _are_labels([value]):
            advice = (
                "Pass a flat sequence: labels[:, 1] of one-hot rows, or labels.ravel()."
                if is_sequence(value)
                else "For one class against the rest, pass a comparison such as y == 2."
            )
            raise InputError(
                f"labels[{index}] is {shown(value)}; labels are 0 and 1, or -1 and 1. {advice}"
            )
    return values


def _are_labels(values: list[Any]) -> bool:
    try:
        return set(values) <= _LABELS.keys()
    except TypeError:
        return False
