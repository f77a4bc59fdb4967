"""Proving two functions equal, or finding a row on which they are not."""

from __future__ import annotations

from collections.abc import Sequence

from threshold_logic.convert import Function, FunctionLike, as_function
from threshold_logic.core import UndecidedError
from threshold_logic.core.circuit import refuse_latches

from .circuits import circuit_difference
from .deadline import Deadline
from .matching import Match, Matching, match_ports
from .tables import table_difference
from .verdict import Equivalence


def check_equivalence(
    f: FunctionLike,
    g: FunctionLike,
    *,
    timeout: float | None = None,
    match: Match = "name",
    dialect: str = "standard",
) -> Equivalence:
    """Prove that two functions agree on every row, or find a row on which they differ.

    Rows that either side leaves as don't-cares are not compared.

    Examples:
        >>> check_equivalence("~(a & b)", "~a | ~b")
        <Equivalence: equivalent>
        >>> result = check_equivalence("a ^ b", lambda a, b: a or b)
        >>> result.status, result.counterexample
        ('different', {'a': 1, 'b': 1})

    Args:
        f: Expression text, an `Expr`, `Gate`, `TruthTable` or `Circuit`, or a callable.
        g: Likewise.
        timeout: Seconds after which the answer is `"unknown"`. By default there is no limit.
        match: Pair the ports by `"name"` or by `"position"`. Unnamed inputs always pair by
            position, and text may mention only some of the other side's inputs.
        dialect: How expression text is read.

    Raises:
        InputError: The ports do not match.
        CircuitError: A circuit has latches.
    """
    deadline = Deadline(timeout)

    def check() -> Equivalence:
        first, second = as_function(f, dialect=dialect), as_function(g, dialect=dialect)
        return compare(first, second, match, deadline)

    try:
        return deadline.enforce(check)
    except UndecidedError:
        return Equivalence("unknown")


def compare(first: Function, second: Function, match: Match, deadline: Deadline) -> Equivalence:
    """Check two functions; raise `UndecidedError` if the time runs out."""
    for function in first, second:
        if function.table is None:
            refuse_latches(function.circuit, "check_equivalence")
    matching = match_ports(first, second, match)
    if first.table is None and second.table is None:
        row = circuit_difference(first.circuit, second.circuit, matching, deadline)
    else:
        row = table_difference(first, second, matching, deadline)
    return Equivalence("equivalent") if row is None else _replayed(first, second, matching, row)


def _replayed(
    first: Function, second: Function, matching: Matching, row: Sequence[int]
) -> Equivalence:
    """Confirm a counterexample on the functions as given, which share no code with the search."""
    rows = (
        {name: row[p] for name, p in zip(first.inputs, matching.first, strict=True)},
        {name: row[p] for name, p in zip(second.inputs, matching.second, strict=True)},
    )
    ours, theirs = _outputs(first, rows[0]), _outputs(second, rows[1])
    differences = {
        name: (a, b)
        for name, a, partner in zip(first.outputs, ours, matching.outputs, strict=True)
        if a is not None and (b := theirs[partner]) is not None and a != b
    }
    if not differences:
        raise AssertionError("a counterexample did not replay; this is a bug in threshold_logic")
    return Equivalence("different", dict(zip(matching.inputs, row, strict=True)), differences, rows)


def _outputs(function: Function, row: dict[str, int]) -> Sequence[int | None]:
    if function.table is None:
        return list(function.circuit.evaluate(row).values())
    index = sum(bit << shift for shift, bit in enumerate(reversed(row.values())))
    return function.table.row(index)[1]
