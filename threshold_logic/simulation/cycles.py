"""Clocking a circuit that has latches."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from threshold_logic.convert import FunctionLike, compile
from threshold_logic.core import Circuit, InputError
from threshold_logic.core.ports import checked_bit, checked_count, is_sequence
from threshold_logic.core.text import counted, name_list

from .rows import as_row_array, bool_pieces
from .simulator import simulator_for

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Initial = int | Mapping[str, int] | Sequence[int] | None


def simulate_cycles(
    circuit: FunctionLike, rows: Any, *, initial: Initial = None
) -> NDArray[np.bool_]:
    """Run a row per clock cycle, and return the outputs just before each tick.

    Args:
        circuit: A circuit, with or without latches.
        rows: Zeros and ones of shape (cycles, inputs), as for `simulate`. For a circuit
            without inputs, the number of cycles will do.
        initial: 0 or 1 starts every latch that has no initial value of its own. A dict by
            state name, or a list in the order of `circuit.latches`, sets the latches it covers.

    Returns:
        A bool array of shape (cycles, outputs).

    Examples:
        >>> from threshold_logic import CircuitBuilder
        >>> builder = CircuitBuilder()
        >>> previous = builder.latch("previous", initial=0)
        >>> builder.set_next(previous, builder.input("x"))
        >>> builder.output("delayed", previous)
        >>> simulate_cycles(builder.build(), [[1], [0], [0]]).ravel().tolist()
        [False, True, False]
    """
    import numpy as np

    compiled = compile(circuit)
    state = start_state(compiled, initial)
    if isinstance(rows, int) and not compiled.inputs:
        rows = np.empty((checked_count(rows, "the number of cycles"), 0), np.bool_)
    array = as_row_array(rows, compiled)
    result = np.empty((len(array), len(compiled.outputs)), np.bool_)
    for place, piece in bool_pieces(array, compiled.inputs):
        state = run_cycles(compiled, piece, result[place], state)
    return result


def run_cycles(
    circuit: Circuit, rows: NDArray[np.bool_], result: NDArray[np.bool_], state: list[int]
) -> list[int]:
    """Fill `result` with each cycle's outputs, and return the state after the last tick."""
    import numpy as np

    simulator, outputs = simulator_for(circuit), len(circuit.outputs)
    if simulator.wants_kernel(1, runs=len(rows)):
        return simulator.kernel.run_cycles(np.ascontiguousarray(rows), result, state)
    for cycle, row in enumerate(rows.tolist()):
        values = simulator.run_ints(row + state, 1)
        result[cycle], state = values[:outputs], values[outputs:]
    return state


def start_state(circuit: Circuit, initial: Initial) -> list[int]:
    """Each latch's value before the first tick."""
    states = circuit.structure.states
    values: dict[str, object] = dict(zip(states, circuit.structure.initials, strict=True))
    if isinstance(initial, Mapping):
        if unknown := [name for name in initial if name not in values]:
            raise InputError(
                f"initial= names {name_list(unknown)}, but the latches are {name_list(states)}"
            )
        values.update(initial)
    elif is_sequence(initial):
        if len(initial) != len(states):
            raise InputError(
                f"initial= has {counted(len(initial), 'value')} for {counted(len(states), 'latch')}"
            )
        values.update(zip(states, initial, strict=True))
    elif initial is not None:
        default = checked_bit(initial, "initial=")
        values = {name: default if value is None else value for name, value in values.items()}
    if unset := [name for name, value in values.items() if value is None]:
        raise InputError(
            f"no initial value for latch {name_list(unset)}; "
            "pass initial=0, initial=1 or a dict by state name"
        )
    return [checked_bit(value, f"the initial value of {name!r}") for name, value in values.items()]
