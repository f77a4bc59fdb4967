"""Checking the rows that users pass, a bounded piece at a time."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from threshold_logic.core import Circuit, InputError, InputTypeError, ThresholdLogicError
from threshold_logic.core.ports import check_names_given, checked_bit
from threshold_logic.core.text import name_list

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_CELLS_AT_ONCE = 1 << 23
_LEAST_ROWS_AT_ONCE = 1 << 13


def as_row_array(rows: Any, circuit: Circuit) -> NDArray[Any]:
    """The rows as a (rows, inputs) array, whose values are yet to be checked."""
    import numpy as np

    inputs = circuit.inputs
    wanted = f"shape (rows, {len(inputs)}), with a column for each of {name_list(inputs)}"
    try:
        array = np.asarray(_in_port_order(rows, circuit))
    except ThresholdLogicError:
        raise
    except ValueError:
        raise InputError(f"the rows differ in length; they must have {wanted}") from None
    if array.shape == (0,):
        return np.empty((0, len(inputs)), np.bool_)
    if array.ndim == 0 or array.dtype.kind not in "biufO":
        kind = type(array.flat[0].item() if array.ndim and array.size else rows).__name__
        raise InputTypeError(f"rows must be zeros and ones in an array or list, not {kind}")
    if array.ndim != 2 or array.shape[1] != len(inputs):
        hint = ""
        if array.shape[0] == len(inputs) and array.ndim <= 2:
            hint = "; pass one row as [row]" if array.ndim == 1 else "; transpose them"
        raise InputError(f"the rows have shape {array.shape} but must have {wanted}{hint}")
    return array


def _in_port_order(rows: Any, circuit: Circuit) -> Any:
    """Match named columns (a dict or a data frame) and named rows (dicts) by name."""
    import numpy as np

    inputs = circuit.inputs
    if isinstance(rows, Mapping):
        check_names_given(inputs, rows, "input")
        return np.array([unmasked(rows[name]) for name in inputs]).T
    labels = {str(label): label for label in getattr(rows, "columns", ())}
    has_names = any(isinstance(label, str) for label in labels.values())
    if labels and (labels.keys() == set(inputs) or (has_names and circuit.structure.named)):
        check_names_given(inputs, labels, "column")
        return rows[[labels[name] for name in inputs]]
    if not isinstance(rows, list | tuple | Iterator):
        return unmasked(rows)
    rows = list(rows)
    kinds = set(map(type, rows))
    if kinds and all(issubclass(kind, Mapping) for kind in kinds):
        for row in rows:
            check_names_given(inputs, row, "input")
        return [[row[name] for name in inputs] for row in rows]
    return rows if kinds <= {list, tuple} else [unmasked(row) for row in rows]


def unmasked(values: Any) -> Any:
    """Refuse a masked value, which NumPy would quietly replace by whatever lies under it."""
    import numpy as np

    if isinstance(values, np.ndarray) and hasattr(values, "mask") and values.mask.any():
        raise InputError("some input values are masked; fill them in first")
    return values


def rows_at_once(ports: int) -> int:
    """How many rows to copy or convert at a time."""
    return max(_LEAST_ROWS_AT_ONCE, _CELLS_AT_ONCE // max(1, ports) // 4096 * 4096)


def packed_columns(rows: NDArray[np.bool_], multiple: int) -> NDArray[np.uint8]:
    """Each column with eight rows to a byte, lengthened with zeros to a multiple of bytes."""
    import numpy as np

    by_column = rows.T if rows.strides[0] == 1 else np.ascontiguousarray(rows.T)
    return padded(np.packbits(by_column, axis=1, bitorder="little"), multiple)


def padded(columns: NDArray[Any], multiple: int) -> NDArray[Any]:
    """Packed columns, lengthened with zeros to a multiple of bytes."""
    import numpy as np

    items = multiple // columns.itemsize
    result = np.zeros((len(columns), -(-columns.shape[1] // items) * items), columns.dtype)
    result[:, : columns.shape[1]] = columns
    return result


def bool_pieces(
    rows: NDArray[Any], inputs: Sequence[str]
) -> Iterator[tuple[slice, NDArray[np.bool_]]]:
    """Each piece's place and its checked values. A plain bool array is one piece, uncopied."""
    step = rows_at_once(len(inputs))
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
