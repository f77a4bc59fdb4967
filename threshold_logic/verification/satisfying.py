"""The rows on which a function is 1."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from threshold_logic.convert import Function, FunctionLike, as_function, select_output
from threshold_logic.core.circuit import refuse_latches
from threshold_logic.core.table import input_mask
from threshold_logic.lowering import LogicNetwork, lower
from threshold_logic.simulation import NetworkSimulator

from .deadline import Deadline
from .equivalence import compare
from .exhaustive import row_bits, set_bits, stretches
from .solver import Solver

_MOST_ORDERED_INPUTS = 20
_BLOCK_INPUTS = 12


def satisfy(
    f: FunctionLike,
    *,
    output: str | None = None,
    timeout: float | None = None,
    inputs: str | Iterable[str] | None = None,
    dialect: str = "standard",
) -> dict[str, int] | None:
    """Find a row on which a function is 1, or return `None` if there is none.

    A function without inputs can give the row `{}`, so test the result with `is None`.

    Examples:
        >>> satisfy("[3a + 2b - 4c > 4]")
        {'a': 1, 'b': 1, 'c': 0}
        >>> satisfy("a & ~a") is None
        True

    Args:
        f: Any function. A don't-care is not a 1.
        output: The output to satisfy, if there are several.
        timeout: Seconds after which to raise `UndecidedError`. By default there is no limit.
        inputs: The order of the inputs.
        dialect: How expression text is read.
    """
    deadline = Deadline(timeout)

    def search() -> dict[str, int] | None:
        function = single_output(f, output, inputs, dialect, "satisfy")
        return compare(function, as_function("0"), "name", deadline).counterexample

    return deadline.enforce(search)


def solutions(
    f: FunctionLike,
    *,
    output: str | None = None,
    inputs: str | Iterable[str] | None = None,
    dialect: str = "standard",
) -> Iterator[dict[str, int]]:
    """Yield each row on which a function is 1, once, as it is found.

    With up to 20 inputs the rows come in truth-table order. The options are those of `satisfy`.

    Examples:
        >>> list(solutions("a ^ b"))
        [{'a': 0, 'b': 1}, {'a': 1, 'b': 0}]
    """
    function = single_output(f, output, inputs, dialect, "solutions")
    return (dict(zip(function.inputs, row, strict=True)) for row in _rows(function, Deadline()))


def single_output(
    f: FunctionLike,
    output: str | None,
    inputs: str | Iterable[str] | None,
    dialect: str,
    operation: str,
) -> Function:
    """One output of a function that has no latches."""
    function = as_function(f, inputs=inputs, dialect=dialect)
    if function.table is None:
        refuse_latches(function.circuit, operation)
    return select_output(function, output)


def _rows(function: Function, deadline: Deadline) -> Iterator[list[int]]:
    count = len(function.inputs)
    if function.table is not None:
        yield from (row_bits(index, count) for index in set_bits(function.table.ones()))
        return
    network, _, (target,) = lower(function.circuit)
    if count > _MOST_ORDERED_INPUTS:
        yield from _solver_rows(network, target, deadline)
        return
    for start, _, (column,) in stretches(network, [target], deadline):
        yield from (row_bits(start + index, count) for index in set_bits(column))


def _solver_rows(network: LogicNetwork, target: int, deadline: Deadline) -> Iterator[list[int]]:
    """The solver picks all but the last few inputs, and one simulation tries the rest."""
    solver, simulator = Solver(network, deadline), NetworkSimulator(network, [target])
    solver.require_any([target])
    rows = 1 << _BLOCK_INPUTS
    ones, masks = (1 << rows) - 1, [input_mask(p, _BLOCK_INPUTS) for p in range(_BLOCK_INPUTS)]
    while deadline.in_worker(solver.solve):
        prefix = solver.row()[:-_BLOCK_INPUTS]
        (column,) = simulator.run_ints([ones if bit else 0 for bit in prefix] + masks, rows)
        yield from (prefix + row_bits(index, _BLOCK_INPUTS) for index in set_bits(column))
        solver.require_any(network.sources[p] ^ bit for p, bit in enumerate(prefix))
