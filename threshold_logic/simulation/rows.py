"""Checking the rows that users pass, a bounded piece at a time."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from threshold_logic.core import InputError, InputTypeError
from threshold_logic.core.ports import check_names_given, checked_bit
from threshold_logic.core.text import name_list

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_CELLS_AT_ONCE = 1 << 23
_LEAST_ROWS_AT_ONCE = 1 << 13


def as_row_array(rows: Any, inputs: Sequence[str]) -> NDArray[Any]:
    """The rows as a (rows, inputs) array, whose values are yet to be checked."""
    import numpy as np

    wanted = f"shape (rows, {len(inputs)}), with a column for each of {name_list(inputs)}"
    if isinstance(rows, np.ndarray) and hasattr(rows, "mask") and rows.mask.any():
        raise InputError("the rows have masked values; fill them with 0 or 1 first")
    try:
        array = np.asarray(_in_port_order(rows, inputs))
    except InputError:
        raise
    except ValueError:
        raise InputError(f"the rows differ in length; they must have {wanted}") from None
    if array.shape == (0,):
        return np.empty((0, len(inputs)), np.bool_)
    if array.ndim == 0 or array.dtype.kind not in "biufO":
        kind = array.dtype if array.ndim else type(rows).__name__
        raise InputTypeError(f"rows must be zeros and ones in an array or list, not {kind}")
    if array.ndim != 2 or array.shape[1] != len(inputs):
        hint = ""
        if array.shape[0] == len(inputs) and array.ndim <= 2:
            hint = "; pass one row as [row]" if array.ndim == 1 else "; transpose them"
        raise InputError(f"the rows have shape {array.shape} but must have {wanted}{hint}")
    return array


def _in_port_order(rows: Any, inputs: Sequence[str]) -> Any:
    """Match named columns (a dict or a data frame) and named rows (dicts) by name."""
    import numpy as np

    if isinstance(rows, Mapping):
        check_names_given(inputs, rows, "input")
        return np.array([rows[name] for name in inputs]).T
    names = list(getattr(rows, "columns", ()))
    if any(isinstance(name, str) for name in names):
        check_names_given(inputs, dict.fromkeys(names), "column")
        return rows[list(inputs)]
    if isinstance(rows, Iterator):
        rows = list(rows)
    if isinstance(rows, list | tuple) and rows and all(isinstance(r, Mapping) for r in rows):
        for row in rows:
            check_names_given(inputs, row, "input")
        return [[row[name] for name in inputs] for row in rows]
    return rows


def bool_pieces(
    rows: NDArray[Any], inputs: Sequence[str]
) -> Iterator[tuple[slice, NDArray[np.bool_]]]:
    """Each piece's place and its checked values. A plain bool array is one piece, uncopied."""
    step = max(_LEAST_ROWS_AT_ONCE, _CELLS_AT_ONCE // max(1, len(inputs)) // 4096 * 4096)
    if rows.dtype == bool and rows.flags.c_contiguous:
        step = max(step, len(rows))
    for start in range(0, len(rows), step):
        place = slice(start, start + step)
        yield place, _checked(rows[place], start, inputs)


def _checked(piece: NDArray[Any], first_row: int, inputs: Sequence[str]) -> NDArray[np.bool_]:
    import numpy as np

    if piece.dtype == bool:
        return piece
    whole = piece.dtype.kind in "iu" and piece.dtype.isnative
    if whole and piece.view(f"u{piece.itemsize}").max(initial=0) <= 1:
        return piece.view(np.bool_) if piece.itemsize == 1 else piece.astype(np.bool_)
    suspects: Iterator[Any] = np.ndindex(piece.shape)
    if piece.dtype != object:
        bits: NDArray[np.bool_] = piece == 1
        if np.count_nonzero(bits) + np.count_nonzero(piece == 0) == piece.size:
            return bits
        suspects = iter(np.argwhere(~bits & (piece != 0))[:1])
    for row, column in suspects:
        subject = f"input {inputs[column]!r} in row {first_row + row} (counting from 0)"
        checked_bit(piece.item(row, column), subject)
    return piece.astype(np.bool_)
