"""`optimize`: checking the options, gathering candidates, and returning the best one."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import get_args

from threshold_logic.blocks.options import Objective
from threshold_logic.convert import Function, FunctionLike, as_function
from threshold_logic.core import Circuit, ConstraintError, TruthTable, stats
from threshold_logic.core.ports import check_choice
from threshold_logic.core.progress import Progress
from threshold_logic.simulation import truth_table

from .comparing import compare_on_samples, compare_with_table
from .conversion import to_circuit, to_netlist
from .goals import Effort, Goal
from .limits import Limits
from .netlist import Netlist
from .restructuring import split
from .tables import exact_netlist, factored
from .weights import minimise_weights

_MOST_TABULATED_INPUTS = 16
_MOST_SEPARATED_INPUTS = 20  # of a function with one output
_MOST_TABULATED_WORK = 1 << 33  # gates times rows


def optimize(
    f: FunctionLike,
    *,
    objective: Objective = "gates",
    max_fan_in: int | None = None,
    max_weight: int | None = None,
    max_depth: int | None = None,
    effort: Effort = "medium",
    inputs: str | Iterable[str] | None = None,
    dialect: str = "standard",
) -> Circuit:
    """Find a small or shallow threshold circuit for a function, within limits.

    The result has the same ports and latches, and is proved equivalent on every row that is not a
    don't-care. It is the same on every run, and never worse than a circuit `f` that already
    keeps the limits. Gates and depth are counted as `logic_gates` and `logic_depth` in `stats`.

    Args:
        f: Expression text, an `Expr`, `Gate`, `TruthTable` or `Circuit`, or a callable.
        objective: `"gates"` for the fewest gates, or `"depth"` for the fewest levels first.
        max_fan_in: The most inputs of a gate.
        max_weight: The largest |weight| or |threshold| of a gate in integers.
        max_depth: The most levels.
        effort: `"low"`, `"medium"` or `"high"`: how long to search.
        inputs: The input order, as for `compile`.
        dialect: How expression text is read.

    Raises:
        ConstraintError: A limit could not be met. It says which, and the best value reached.

    Examples:
        >>> print(optimize("a & (b | c)"))
        y = [2*a + b + c > 2]
        >>> adder = optimize("sum = a ^ b ^ c; carry = a & b | c & (a ^ b)")
        >>> stats(adder).logic_gates
        2
    """
    asked = Limits(max_fan_in, max_weight, max_depth)
    check_choice("objective", objective, get_args(Objective))
    check_choice("effort", effort, get_args(Effort))
    goal = Goal(objective, asked.workable(), effort)
    function = as_function(f, inputs=inputs, dialect=dialect)
    with Progress("Optimising", 1) as progress:
        candidates = _candidates(function, goal, progress)
        best = min(candidates, key=lambda circuit: _rank(circuit, goal))
    if unmet := _unmet(best, asked):
        raise unmet[0]
    return best


def _unmet(circuit: Circuit, limits: Limits) -> list[ConstraintError]:
    figures = stats(circuit)
    checks = (
        ("max_fan_in", limits.max_fan_in, figures.max_fan_in),
        ("max_weight", limits.max_weight, figures.max_weight),
        ("max_depth", limits.max_depth, figures.logic_depth),
    )
    return [
        ConstraintError(n, most, has) for n, most, has in checks if most is not None and has > most
    ]


def _rank(circuit: Circuit, goal: Goal) -> tuple[int, ...]:
    figures = stats(circuit)
    too_large = not all(map(goal.limits.allows, set(circuit.structure.gates)))
    rank = goal.rank(figures.logic_gates, figures.logic_depth)
    return too_large, *rank, figures.gates, figures.max_weight, figures.wires


def _candidates(function: Function, goal: Goal, progress: Progress) -> Iterator[Circuit]:
    """Equivalent circuits, the given one among them."""
    table, limits = _table(function), goal.limits
    for netlist in _netlists(function.circuit, table, goal, progress):
        light = minimise_weights(split(netlist, limits), limits)
        circuit = to_circuit(light, function.circuit, limits)
        if table is None:
            compare_on_samples(circuit, function.circuit)
        else:
            compare_with_table(circuit, table)
        yield circuit
    yield function.circuit


def _netlists(
    given: Circuit, table: TruthTable | None, goal: Goal, progress: Progress
) -> Iterator[Netlist]:
    """Where the best netlist can be had without the search, Numba is not loaded."""
    limits, start = goal.limits, to_netlist(given)
    if not start.fits(limits):
        start = minimise_weights(start, limits)
    starts = [start]
    if table is not None:
        exact, is_best = exact_netlist(table, goal)
        if exact is not None:
            yield exact
        if is_best:
            return
        if other := factored(table, limits, 2 * len(start.rules) + 64):
            starts.append(other)
    fits = start.fits(limits)
    if fits:
        yield start
    if start.size() > 1 or not fits:
        from .search import search

        yield search(given, starts, goal, progress)


def _table(function: Function) -> TruthTable | None:
    """The table, with any don't-cares, of a function that is small enough to work on as one."""
    circuit = function.circuit.combinational()
    width = len(circuit.inputs)
    most = _MOST_SEPARATED_INPUTS if len(circuit.outputs) == 1 else _MOST_TABULATED_INPUTS
    if width > most or not circuit.outputs:
        return None
    if function.table is not None:
        return function.table
    wires = sum(map(len, circuit.structure.fanins))
    return truth_table(circuit) if wires << width <= _MOST_TABULATED_WORK else None
