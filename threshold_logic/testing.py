"""Assertions for test suites. They need neither pytest nor Hypothesis."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Literal

from .convert import Function, FunctionLike, as_function, select_output
from .core import Circuit, InputError, TruthTable, trace
from .core.exact import number_text
from .core.text import clipped, columns, counted, name_list, printable
from .simulation import truth_table
from .verification import Equivalence, check_equivalence

__all__ = ["assert_equivalent", "assert_truth_table"]

_MOST_INPUTS_SHOWN = 256
_MOST_OUTPUTS_SHOWN = 8
_MOST_GATES_SHOWN = 16
_MOST_TERMS_SHOWN = 8


def assert_equivalent(
    f: FunctionLike,
    g: FunctionLike,
    *,
    timeout: float | None = None,
    match: Literal["name", "position"] = "name",
    dialect: str = "standard",
) -> None:
    """Fail unless the two functions are proved to agree on every row that both specify.

    The arguments are those of `check_equivalence`. Running out of time is a failure too.

    Examples:
        >>> assert_equivalent("~(a & b)", "~a | ~b")
        >>> assert_equivalent("[a + b > 2]", lambda a, b: a and b)
        Traceback (most recent call last):
        AssertionError: the functions differ at a=1, b=1
          y is 0 in the first, and 1 in the second
        ...
    """
    __tracebackhide__ = True
    first, second = as_function(f, dialect=dialect), as_function(g, dialect=dialect)
    result = check_equivalence(first, second, timeout=timeout, match=match)
    if result.status == "unknown":
        raise AssertionError(
            f"equivalence is unknown: it was not decided within timeout={timeout}; raise that"
        )
    if result.status == "different":
        lines = _outcome(result, "the functions differ", "{} in the first, and {} in the second")
        assert result.rows is not None
        lines += _working(first, result.rows[0], result.differing_outputs, "the first")
        partners = _partners(first, second, result.differing_outputs, match)
        lines += _working(second, result.rows[1], partners, "the second")
        raise AssertionError("\n".join(lines))


def assert_truth_table(
    f: FunctionLike,
    expected: str | Mapping[str, str] | TruthTable,
    *,
    inputs: str | Iterable[str] | None = None,
    output: str | None = None,
    dialect: str = "standard",
) -> None:
    """Fail unless the function has this truth table. The first input is the most significant.

    Args:
        f: Any function.
        expected: A column such as `"0110"`, where `-` accepts either value, a dict of columns
            by output name, or a `TruthTable`.
        inputs: The input order, if it is not the function's own.
        output: Which output one column stands for, if there are several.
        dialect: How to read expression text.

    Examples:
        >>> assert_truth_table("a ^ b", "0110")
        >>> assert_truth_table("s = a ^ b; c = a & b", {"s": "0110", "c": "000-"})
    """
    __tracebackhide__ = True
    function = as_function(f, inputs=inputs, dialect=dialect)
    table = expected if isinstance(expected, TruthTable) else TruthTable.from_bits(expected)
    if output is not None or not isinstance(expected, Mapping | TruthTable):
        function = select_output(function, output)
    if output is not None and len(table.outputs) > 1:
        table = truth_table(select_output(as_function(table), output))
    if not table.named and len(table.inputs) != len(function.inputs):
        raise InputError(
            f"the expected table has {counted(len(table), 'row')}, for "
            f"{counted(len(table.inputs), 'input')}, but the function has {len(function.inputs)} "
            f"({name_list(function.inputs)}); name any that it ignores with inputs="
        )
    result = check_equivalence(function, table)
    if result.rows is not None:
        number = sum(bit << shift for shift, bit in enumerate(reversed(result.rows[1].values())))
        lines = _outcome(result, f"the table differs on row {number}", "{}, and should be {}")
        lines += _working(function, result.rows[0], result.differing_outputs, "the function")
        raise AssertionError("\n".join(lines))


def _outcome(result: Equivalence, heading: str, values: str) -> list[str]:
    row = [f"{name}={value}" for name, value in (result.counterexample or {}).items()]
    lines = [f"{heading} at {name_list(row, _MOST_INPUTS_SHOWN)}" if row else heading]
    differences = list(result.differences.items())
    for name, pair in differences[:_MOST_OUTPUTS_SHOWN]:
        lines.append(f"  {clipped(printable(name))} is {values.format(*pair)}")
    if (more := len(differences) - _MOST_OUTPUTS_SHOWN) > 0:
        lines.append(f"  ... and {more:,} more")
    return lines


def _partners(first: Function, second: Function, outputs: Iterable[str], match: str) -> list[str]:
    """The second function's outputs that these of the first were compared with."""
    if match == "name" and len(second.outputs) > 1:
        return list(outputs)
    partners = dict(zip(first.outputs, second.outputs, strict=True))
    return [partners[name] for name in outputs]


def _working(
    function: Function, row: Mapping[str, int], outputs: Iterable[str], title: str
) -> list[str]:
    """The sums in the gates nearest to these outputs. A table has none."""
    if function.table is not None:
        return []
    circuit = function.circuit
    names, structure = circuit.node_names, circuit.structure
    nodes = list(_gates_behind(circuit, outputs))
    if not nodes:
        return []
    steps, cells = trace(circuit, row), []
    for node in reversed(nodes[:_MOST_GATES_SHOWN]):
        index, step = node - structure.first_gate, steps[names[node]]
        reads = [names[fanin] for fanin in structure.fanins[index]]
        rule = structure.gates[index].inequality(reads, _MOST_TERMS_SHOWN)
        tie = " (a tie)" if step.sum == step.threshold else ""
        cells.append(
            [
                f"  {clipped(printable(names[node]))}",
                f"= [{clipped(rule, 120)}]",
                f" sum {clipped(number_text(step.sum))}",
                f" output {step.output}{tie}",
            ]
        )
    hidden = len(nodes) - len(cells)
    earlier = [f"  ... {counted(hidden, 'earlier gate')}; trace() shows them"] if hidden else []
    return [f"in {title}:", *earlier, *columns(cells)]


def _gates_behind(circuit: Circuit, outputs: Iterable[str]) -> Iterator[int]:
    """The gates that these outputs depend on, last first."""
    structure = circuit.structure
    drivers = dict(zip(circuit.outputs, structure.output_nodes, strict=True))
    needed = {drivers[name] for name in outputs}
    for node in range(max(needed), structure.first_gate - 1, -1):
        if node in needed:
            needed.update(structure.fanins[node - structure.first_gate])
            yield node
