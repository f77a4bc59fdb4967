"""Drawn values as Python source, which is how Hypothesis reports a failing example."""

from __future__ import annotations

from functools import partial
from typing import Any, TypeVar

from threshold_logic.core import Circuit, Gate, InputTypeError, TruthTable
from threshold_logic.core.gate import number_literal
from threshold_logic.expressions import Expr

Value = TypeVar("Value", Gate, Circuit, TruthTable, Expr)


def as_code(value: Gate | Circuit | TruthTable | Expr) -> str:
    """Source that rebuilds the value exactly, given `from threshold_logic import *`.

    Examples:
        >>> from threshold_logic import compile
        >>> print(as_code(compile("a & ~b")))
        Circuit.from_gates(
            inputs=['a', 'b'],
            gates={
                'y': ({'a': 1, 'b': -1}, 0),
            },
            outputs={'y': 'y'},
        )
    """
    if isinstance(value, Circuit):
        return _circuit_code(value)
    if isinstance(value, Expr):
        return f"parse({str(value)!r})"
    if isinstance(value, Gate):
        weights = ", ".join(map(number_literal, value.weights)) + "," * (len(value.weights) == 1)
        return f"Gate(weights=({weights}), threshold={number_literal(value.threshold)})"
    if isinstance(value, TruthTable):
        columns = {output: value.bits(output) for output in value.outputs}
        bits = columns["y"] if value.outputs == ("y",) else columns
        inputs = f", inputs={list(value.inputs)!r}" if value.named else ""
        return f"TruthTable.from_bits({bits!r}{inputs})"
    raise InputTypeError(
        f"as_code takes a Gate, Circuit, TruthTable or Expr, not {type(value).__name__}"
    )


def pasteable(value: Value) -> Value:
    """Make Hypothesis print this one new object with `as_code`; its `repr` stays short."""
    vars(value)["_repr_pretty_"] = partial(_print, value)
    return value


def _print(value: Gate | Circuit | TruthTable | Expr, printer: Any, _cycle: bool) -> None:
    for number, line in enumerate(as_code(value).split("\n")):
        if number:
            printer.break_()
        printer.text(line)


def _circuit_code(circuit: Circuit) -> str:
    names, structure = circuit.node_names, circuit.structure
    gates = []
    for node, (gate, fanins) in enumerate(structure.wired_gates(), structure.first_gate):
        terms = (
            f"{names[f]!r}: {number_literal(w)}" for f, w in zip(fanins, gate.weights, strict=True)
        )
        rule = f"({{{', '.join(terms)}}}, {number_literal(gate.threshold)})"
        gates.append(f"        {names[node]!r}: {rule},")
    lines = [
        "Circuit.from_gates(",
        f"    inputs={list(circuit.inputs)!r},",
        *(["    gates={", *gates, "    },"] if gates else ["    gates={},"]),
        f"    outputs={dict(circuit.drivers)!r},",
    ]
    if circuit.latches:
        lines.append(f"    latches={[tuple(latch) for latch in circuit.latches]!r},")
    return "\n".join([*lines, ")"])
