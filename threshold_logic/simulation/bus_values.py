"""Whole numbers in and out, for ports named `a[0]`, `a[1]`, ..."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from threshold_logic.convert import FunctionLike
from threshold_logic.core import Circuit, InputError, InputTypeError
from threshold_logic.core.buses import find_buses
from threshold_logic.core.exact import number_text
from threshold_logic.core.ports import check_names_given, dict_or_keywords
from threshold_logic.core.text import clipped, counted

from .batches import combinational_circuit, simulate
from .rows import unmasked
from .simulator import simulate_ints

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_ROWS_AT_ONCE = 1 << 16


def simulate_buses(circuit: FunctionLike, values: Any = None, /, **named: Any) -> dict[str, Any]:
    """Simulate with an unsigned whole number for each bus, and get one for each output bus.

    Ports `a[0]`, `a[1]`, ... form the bus `a`, with the lowest index as the least significant
    bit. Any other port is a bus of one bit. Give the values in a dict, a data frame or keywords.

    With a list or array for any bus, each element is a row, single numbers repeat, and the
    results are arrays: `int64` up to 63 bits, and Python ints (`object`) above that.

    Examples:
        >>> half_adder = "s[0] = a ^ b; s[1] = a & b"
        >>> simulate_buses(half_adder, a=1, b=1)
        {'s': 2}
        >>> simulate_buses(half_adder, a=[0, 1], b=1)
        {'s': array([1, 2])}
    """
    compiled = combinational_circuit(circuit, "simulate_buses")
    if hasattr(values, "columns"):  # a data frame
        values = {name: values[name] for name in values.columns}
    given = dict_or_keywords(values, named)
    buses = find_buses(compiled.inputs)
    check_names_given(list(buses), given, "bus")
    if all(isinstance(value, int) for value in given.values()):
        return _one_row(compiled, buses, given)
    return _many_rows(compiled, buses, given)


def _one_row(
    circuit: Circuit, buses: Mapping[str, Sequence[int]], values: Mapping[str, int]
) -> dict[str, int]:
    row = [0] * len(circuit.inputs)
    for name, positions in buses.items():
        _check_fits(name, values[name], len(positions))
        for bit, position in enumerate(positions):
            row[position] = values[name] >> bit & 1
    result = simulate_ints(circuit, row, 1)
    return {
        name: sum(result[position] << bit for bit, position in enumerate(positions))
        for name, positions in find_buses(circuit.outputs).items()
    }


def _many_rows(
    circuit: Circuit, buses: Mapping[str, Sequence[int]], values: Mapping[str, Any]
) -> dict[str, Any]:
    import numpy as np

    arrays = {name: _whole_numbers(name, values[name], len(buses[name])) for name in buses}
    lengths = {name: len(array) for name, array in arrays.items() if array.ndim}
    if not lengths:
        return _one_row(circuit, buses, {name: int(array) for name, array in arrays.items()})
    if len(set(lengths.values())) > 1:
        raise InputError(f"the buses need the same number of rows, but have {lengths}")
    count = max(lengths.values())
    outputs = find_buses(circuit.outputs)
    results = {
        name: np.empty(count, np.int64 if len(positions) < 64 else object)
        for name, positions in outputs.items()
    }
    for start in range(0, count, _ROWS_AT_ONCE):
        part = slice(start, min(count, start + _ROWS_AT_ONCE))
        rows = np.empty((part.stop - start, len(circuit.inputs)), np.bool_)
        for name, positions in buses.items():
            numbers = arrays[name][part] if arrays[name].ndim else arrays[name][None]
            rows[:, _columns(positions)] = _to_bits(numbers, len(positions))
        bits = simulate(circuit, rows)
        for name, positions in outputs.items():
            results[name][part] = _from_bits(bits[:, _columns(positions)])
    return results


def _columns(positions: Sequence[int]) -> slice | Sequence[int]:
    """A slice where the positions are a run, since NumPy copies those far faster."""
    run = range(positions[0], positions[0] + len(positions))
    return slice(run.start, run.stop) if list(run) == positions else positions


def _check_fits(name: str, value: int, width: int) -> None:
    if value >> width:
        raise InputError(
            f"{name!r} has {counted(width, 'bit')} and cannot hold {clipped(number_text(value))}; "
            f"give a number from 0 to 2**{width} - 1"
        )


def _whole_numbers(name: str, value: Any, width: int) -> NDArray[Any]:
    import numpy as np

    # NumPy would turn a list that mixes small and 64-bit integers into floats.
    array = np.asarray(unmasked(value), dtype=None if hasattr(value, "dtype") else object)
    kinds = set(map(type, array.flat)) if array.dtype == object else {array.dtype.type}
    if array.ndim > 1 or not all(issubclass(k, int | np.integer | np.bool_) for k in kinds):
        raise InputTypeError(f"{name!r} takes a whole number, or a flat list or array of them")
    if array.size:
        _check_fits(name, int(array.min()), width)
        _check_fits(name, int(array.max()), width)
    return array


def _to_bits(numbers: NDArray[Any], width: int) -> NDArray[np.bool_]:
    import numpy as np

    size = 8 * -(-width // 64)
    if numbers.dtype != object or size == 8:
        octets = numbers.astype("<u8").view(np.uint8)
    else:
        octets = np.frombuffer(b"".join(int(n).to_bytes(size, "little") for n in numbers), np.uint8)
    bits = np.unpackbits(octets.reshape(len(numbers), -1), axis=1, count=width, bitorder="little")
    return bits.view(np.bool_)


def _from_bits(bits: NDArray[np.bool_]) -> Any:
    import numpy as np

    packed = np.packbits(bits, axis=1, bitorder="little")
    if bits.shape[1] >= 64:
        data, size = packed.tobytes(), packed.shape[1]
        return [int.from_bytes(data[at : at + size], "little") for at in range(0, len(data), size)]
    octets = np.zeros((len(bits), 8), np.uint8)
    octets[:, : packed.shape[1]] = packed
    return octets.view("<i8")[:, 0]
