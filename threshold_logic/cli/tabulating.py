"""The `table` command: every row of a truth table, streamed."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator
from typing import Annotated

import typer

from ..convert import as_function
from ..core.circuit import Circuit
from ..core.errors import CircuitError, InputError
from ..core.table import TruthTable
from ..core.text import name_list, printable
from .common import (
    Dialect,
    DialectOption,
    InputsOption,
    JsonOption,
    Source,
    load_function,
    output_progress,
)

_BLOCK_BYTES = 1 << 22


def table_command(
    source: Source,
    dialect: DialectOption = Dialect.standard,
    inputs: InputsOption = None,
    combinational: Annotated[
        bool, typer.Option("--combinational", help="Treat latches as inputs and outputs.")
    ] = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Print the truth table."""
    from ..simulation import truth_table

    if as_csv and as_json:
        raise InputError("choose one of --csv and --json")
    function = load_function(source, dialect=dialect)
    if isinstance(function.form, Circuit) and (states := function.form.structure.states):
        if not combinational:
            raise CircuitError(
                f"the circuit has latches ({name_list(states)}). Pass --combinational to make "
                "them ports, or use the simulate command to clock them."
            )
        function = as_function(function.form.combinational())
    table = truth_table(function, inputs=inputs)
    if as_csv:
        from ..formats.csv_table import table_csv

        chunks = table_csv(table)
    else:
        chunks = _json(table) if as_json else _aligned(table)
    with output_progress("Printing the table", None if as_json else len(table)) as advance:
        for chunk in chunks:
            sys.stdout.buffer.write(chunk)
            advance(chunk.count(b"\n"))


def _json(table: TruthTable) -> Iterator[bytes]:
    ports = json.dumps({"inputs": table.inputs, "outputs": table.outputs})
    yield f'{ports[:-1]}, "bits": {{'.encode()
    for position, output in enumerate(table.outputs):
        yield f'{", " if position else ""}{json.dumps(output)}: "'.encode()
        yield from _output_blocks(table, output, min(len(table), _BLOCK_BYTES))
        yield b'"'
    yield b"}}\n"


def _aligned(table: TruthTable) -> Iterator[bytes]:
    """The layout of `print(table)`, with no row left out."""
    inputs, outputs = (
        [printable(name) for name in ports] for ports in (table.inputs, table.outputs)
    )
    yield " ".join([*inputs, "|", *outputs]).encode() + b"\n"
    cells = [*("0".ljust(len(n)) for n in inputs), "|", *("0".ljust(len(n)) for n in outputs)]
    line = " ".join(cells).rstrip().encode() + b"\n"
    offsets = [offset for offset, character in enumerate(line) if character == ord("0")]
    rows = min(len(table), 1 << max(3, (_BLOCK_BYTES // len(line)).bit_length() - 1))
    columns = [
        *(_input_blocks(len(table) >> place + 1, len(table), rows) for place in range(len(inputs))),
        *(_output_blocks(table, output, rows) for output in table.outputs),
    ]
    for _ in range(len(table) // rows):
        block = bytearray(line * rows)
        for offset, column in zip(offsets, columns, strict=True):
            block[offset :: len(line)] = next(column)
        yield bytes(block)


def _input_blocks(run: int, total: int, rows: int) -> Iterator[bytes]:
    """The digits, `rows` at a time, of an input that changes after every `run` rows."""
    for start in range(0, total, rows):
        if run < rows:
            yield (b"0" * run + b"1" * run) * (rows // run // 2)
        else:
            yield (b"1" if start & run else b"0") * rows


def _output_blocks(table: TruthTable, output: str, rows: int) -> Iterator[bytes]:
    """An output's digits, `rows` at a time."""
    size, step = -(-len(table) // 8), -(-rows // 8)
    ones = table.ones(output).to_bytes(size, "little")
    dont_cares = table.dont_cares(output).to_bytes(size * table.has_dont_cares, "little")
    inputs = table.inputs[: rows.bit_length() - 1]
    for start in range(0, size, step):
        part = slice(start, start + step)
        yield TruthTable(inputs, [output], [ones[part]], [dont_cares[part]]).bits().encode()
