"""Simulating many rows at once."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from threshold_logic.convert import FunctionLike, compile
from threshold_logic.core import Circuit, InputError, InputTypeError
from threshold_logic.core.circuit import refuse_latches
from threshold_logic.core.text import name_list

from .rows import as_row_array, bool_pieces
from .simulator import simulator_for
from .workers import thread_count

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


def simulate(circuit: FunctionLike, rows: Any, *, threads: int | None = None) -> NDArray[np.bool_]:
    """Compute the outputs for each row of inputs.

    Args:
        circuit: A circuit, or any function that `compile` takes.
        rows: Zeros and ones of shape (rows, inputs), in the order of `circuit.inputs`.
            A dict of columns, a list of dicts or a data frame is matched by name.
        threads: How many threads may work. By default, one for each core.

    Returns:
        A bool array of shape (rows, outputs).

    Examples:
        >>> simulate("a & ~b", [[1, 0], [1, 1]]).tolist()
        [[True], [False]]
    """
    import numpy as np

    compiled, workers = combinational_circuit(circuit, "simulate"), thread_count(threads)
    array = as_row_array(rows, compiled)
    result = np.empty((len(array), len(compiled.outputs)), np.bool_)
    for place, piece in bool_pieces(array, compiled.inputs):
        simulator_for(compiled).run_rows(piece, result[place], workers)
    return result


def simulate_packed(
    circuit: FunctionLike, words: NDArray[np.uint64], *, threads: int | None = None
) -> NDArray[np.uint64]:
    """Compute the outputs with 64 rows to a word: the fastest way in and out.

    Args:
        circuit: A circuit, or any function that `compile` takes.
        words: A `uint64` array of shape (inputs, words). Row r is bit r % 64 of word r // 64.
        threads: How many threads may work. By default, one for each core.

    Returns:
        A `uint64` array of shape (outputs, words).

    Examples:
        >>> import numpy as np
        >>> simulate_packed("a ^ b", np.array([[0b1100], [0b1010]], np.uint64))
        array([[6]], dtype=uint64)
    """
    import numpy as np

    compiled = combinational_circuit(circuit, "simulate_packed")
    if not isinstance(words, np.ndarray) or words.dtype.kind != "u" or words.itemsize != 8:
        kind = words.dtype if isinstance(words, np.ndarray) else type(words).__name__
        raise InputTypeError(
            f"words must be a uint64 array, not {kind}; for a 0 or 1 per element, use simulate"
        )
    if words.ndim != 2 or len(words) != len(compiled.inputs):
        raise InputError(
            f"words has shape {words.shape} but must have shape ({len(compiled.inputs)}, words), "
            f"with a line for each of {name_list(compiled.inputs)}"
        )
    return simulator_for(compiled).run(np.asarray(words, np.uint64), threads)


def combinational_circuit(function: FunctionLike, operation: str) -> Circuit:
    """The function as a circuit, which must have no latches."""
    circuit = function if isinstance(function, Circuit) else compile(function)
    refuse_latches(circuit, operation)
    return circuit
