"""`separate` and `least_gate`: choosing the method that fits what was given."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Sequence
from typing import Any, Literal

from threshold_logic.convert import Function, as_function
from threshold_logic.core import Circuit, Gate, LimitError
from threshold_logic.core.draft import FALSE, Draft

from .clock import DEFAULT_TIMEOUT, Clock
from .clouds import separate_points
from .gates import check_gate, minimised
from .ordered import placed
from .points import one_output, read_grid, table_of
from .result import Answer, Separation
from .tables import MAX_SEPARATED_INPUTS, separate_table


class NotLeastWarning(UserWarning):
    """`least_gate` returned a right gate whose weights it could not prove least."""


def separate(
    f: Any,
    labels: Iterable[Any] | None = None,
    *,
    timeout: float | Literal["auto"] | None = "auto",
    inputs: str | Iterable[str] | None = None,
    output: str | None = None,
    dialect: str = "standard",
) -> Separation:
    """Decide whether one gate can compute a function, or tell labelled points apart.

    Yes comes with the gate of least Σ|w| in integers, and of those the least |threshold|. No
    comes with a witness. Both are exact. Where some coordinate is not a
    whole number, the threshold is a short decimal well inside the gap.

    Args:
        f: A function, whose don't-cares may go either way, or points: an array or a sequence
            of sequences. A float is the decimal that it prints as.
        labels: For points, 0 and 1, or -1 and 1.
        timeout: Seconds after which to stop looking for smaller weights, or `None`. The yes or
            no is always found; a gate that may not be least says so in `.least`. By default a
            function gets 5 seconds, and points a brief search of fixed length if that may help.
        inputs: The names and order of the inputs.
        output: Which output to decide, if there are several.
        dialect: How to read expression text.

    Examples:
        >>> separate("a & (b | ~c)").gate
        Gate(weights=(2, 1, -1), threshold=1)
        >>> separate("a ^ b").witness.true_rows
        ((0, 1), (1, 0))
        >>> separate([(0.5, 2), (1.5, 1), (2, 3)], [0, 0, 1]).gate
        Gate(weights=(1, 0), threshold=1.7)
    """
    clock = None if timeout == "auto" else Clock(timeout)
    if labels is not None:
        data = read_grid(f, labels, inputs, output, dialect)
        return Separation(data, separate_points(data, clock))
    function = one_output(f, inputs, output, dialect)
    return Separation(function, _separate_function(function, clock or Clock(DEFAULT_TIMEOUT)))


def least_gate(gate: Gate, *, timeout: float | None = DEFAULT_TIMEOUT) -> Gate:
    """The gate with the same truth table and the least integer weights.

    If `timeout` seconds pass before that is proved, a `NotLeastWarning` comes with the smallest
    right gate found. `separate(gate).least` tells the same without a warning.

    Examples:
        >>> least_gate(Gate((0.7, 0.29, -0.31), 0.5))
        Gate(weights=(2, 1, -1), threshold=1)
    """
    check_gate(gate, "least_gate")
    least, proved = minimised(gate, Clock(timeout))
    if not proved:
        message = "the gate is right, but its weights may not be least: the search was cut short"
        warnings.warn(message, NotLeastWarning, stacklevel=2)
    return least


def _separate_function(function: Function, clock: Clock) -> Answer:
    width = len(function.inputs)
    if function.table is None and (gate := _only_gate(function)) is not None:
        least, proved = minimised(gate, clock)
        return Answer(least, least=proved)
    if width > MAX_SEPARATED_INPUTS:
        used = range(width) if function.table is not None else _inputs_read(function.circuit)
        if len(used) > MAX_SEPARATED_INPUTS:
            raise LimitError(
                f"the function has {len(used):,} inputs; separate takes up to "
                f"{MAX_SEPARATED_INPUTS}, or a single gate of any width. Pass the rows that "
                "matter as points with labels."
            )
        narrow = as_function(_restricted(function.circuit, used))
        return _widened(_separate_function(narrow, clock), used, width)
    table = table_of(function)
    ones = table.ones()
    return separate_table(width, ones, (ones | table.dont_cares()) ^ (1 << len(table)) - 1, clock)


def _inputs_read(circuit: Circuit) -> Sequence[int]:
    """The positions of the inputs that are wired, however indirectly, to the output."""
    cone = _restricted(circuit, range(len(circuit.inputs))).structure
    return sorted(n for n in set(cone.output_nodes).union(*cone.fanins) if n < cone.first_gate)


def _restricted(circuit: Circuit, used: Sequence[int]) -> Circuit:
    draft = Draft()
    literals = {position: draft.input(circuit.inputs[position]) for position in used}
    sources = [literals.get(position, FALSE) for position in range(len(circuit.inputs))]
    draft.output(circuit.outputs[0], draft.include(circuit, sources)[0])
    return draft.build(prune=True)


def _widened(answer: Answer, used: Sequence[int], width: int) -> Answer:
    """An answer about some inputs, with zeros for the others."""
    if (gate := answer.gate) is not None:
        return answer._replace(gate=Gate(placed(gate.weights, used, width), gate.threshold))
    assert answer.witness is not None
    true, false = (tuple(placed(row, used, width) for row in rows) for rows in answer.witness[:2])
    return Answer(witness=answer.witness._replace(true_rows=true, false_rows=false))


def _only_gate(function: Function) -> Gate | None:
    """The gate over all the inputs, if the output is one gate that reads only inputs."""
    if function.gate is not None:
        return function.gate
    structure, width = function.circuit.structure, len(function.inputs)
    node = structure.output_nodes[0]
    if node < width:
        return Gate(placed([1], [node], width), 0)
    gate, fanins = structure.gates[node - width], structure.fanins[node - width]
    if any(fanin >= width for fanin in fanins):
        return None
    return Gate(placed(gate.weights, fanins, width), gate.threshold)
