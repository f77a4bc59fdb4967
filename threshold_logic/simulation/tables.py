"""Running every row: truth tables, and counts over tables too large to keep."""

from __future__ import annotations

from collections.abc import Iterable

from threshold_logic.convert import FunctionLike, as_function
from threshold_logic.core import InputError, LimitError, TruthTable
from threshold_logic.core.circuit import refuse_latches
from threshold_logic.core.ports import checked_count
from threshold_logic.core.progress import Progress
from threshold_logic.core.table import check_table_size, word_count

from .batches import combinational_circuit
from .simulator import NetworkSimulator, simulator_for
from .workers import thread_count

MAX_COUNTED_ROWS = 1 << 44
MAX_COUNTED_INPUTS = 64
_WORDS_AT_ONCE = 1 << 19


def truth_table(
    function: FunctionLike,
    *,
    inputs: str | Iterable[str] | None = None,
    dialect: str = "standard",
    threads: int | None = None,
) -> TruthTable:
    """Compute a function on every row, for up to 32 inputs.

    Args:
        function: Expression text, an `Expr`, `Gate`, `TruthTable`, `Circuit` or callable.
        inputs: The inputs and their order, as for `compile`.
        dialect: `"standard"` or `"textbook"`, for text.
        threads: How many threads may work. By default, one for each core.

    Examples:
        >>> truth_table("a -> b").bits()
        '1101'
    """
    converted, workers = (
        as_function(function, inputs=inputs, dialect=dialect),
        thread_count(threads),
    )
    if converted.table is not None:
        return converted.table
    circuit = converted.circuit
    refuse_latches(circuit, "truth_table")
    count, ports = len(circuit.inputs), (circuit.inputs, circuit.outputs)
    check_table_size(count, len(circuit.outputs))
    simulator = simulator_for(circuit)
    if count >= 6 and simulator.wants_kernel(word_count(count)):
        words = simulator.kernel.sweep(0, word_count(count), workers)
        columns = [column.data.cast("B").toreadonly() for column in words]
        return TruthTable(*ports, columns, named=converted.named)
    return TruthTable.from_masks(*ports, simulator.sweep_ints(0, 1 << count), named=converted.named)


def count_ones(
    function: FunctionLike, *, start: int = 0, stop: int | None = None, threads: int | None = None
) -> dict[str, int]:
    """Count, for each output, the rows of the truth table on which it is 1.

    No table is kept, so there may be more than 32 inputs. Counts over ranges of rows add up,
    which lets several machines share a sweep.

    Args:
        function: Anything that `compile` takes.
        start: The first row. The first input is the row number's most significant bit.
        stop: The row after the last. By default, the end of the table.
        threads: How many threads may work. By default, one for each core.

    Examples:
        >>> count_ones("maj(a, b, c)"), count_ones("maj(a, b, c)", start=4)
        ({'y': 4}, {'y': 3})
    """
    circuit, workers = combinational_circuit(function, "count_ones"), thread_count(threads)
    start, stop = _checked_range(len(circuit.inputs), start, stop)
    simulator, totals = simulator_for(circuit), [0] * len(circuit.outputs)
    step = 64 * max(1024, _WORDS_AT_ONCE // max(1, len(totals)))
    with Progress("counting", stop - start) as progress:
        while start < stop:
            # Whole words where possible, and the ragged ends apart.
            whole = 0 if start % 64 else min(step, (stop - start) // 64 * 64)
            rows = whole or min(stop - start, 64 - start % 64)
            counts = _ones(simulator, start, rows, workers)
            totals = [total + count for total, count in zip(totals, counts, strict=True)]
            start += rows
            progress.advance(rows)
    return dict(zip(circuit.outputs, totals, strict=True))


def _checked_range(inputs: int, start: int, stop: int | None) -> tuple[int, int]:
    if inputs > MAX_COUNTED_INPUTS:
        raise LimitError(f"count_ones takes up to {MAX_COUNTED_INPUTS} inputs, not {inputs}")
    start = checked_count(start, "start")
    stop = 1 << inputs if stop is None else checked_count(stop, "stop")
    if not start <= stop <= 1 << inputs:
        raise InputError(f"start={start} and stop={stop} must lie in order within 0 to 2**{inputs}")
    if stop - start > MAX_COUNTED_ROWS:
        raise LimitError(
            f"{stop - start:,} rows are past the limit of 2^{MAX_COUNTED_ROWS.bit_length() - 1} "
            "for one call; give a range with start= and stop="
        )
    return start, stop


def _ones(simulator: NetworkSimulator, start: int, rows: int, threads: int) -> list[int]:
    if not simulator.wants_kernel(rows // 64):
        return [column.bit_count() for column in simulator.sweep_ints(start, rows)]
    import numpy as np

    words = simulator.kernel.sweep(start // 64, rows // 64, threads)
    counts: list[int] = np.bitwise_count(words).sum(axis=1, dtype=np.uint32).tolist()
    return counts
