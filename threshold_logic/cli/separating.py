"""The `separate` command."""

from __future__ import annotations

import csv
import io
import re
import sys
from typing import TYPE_CHECKING, Annotated

import typer

from ..core.errors import InputError, ParseError, ThresholdLogicError
from ..core.exact import Number, exact
from ..core.text import counted, name_list
from .common import (
    Dialect,
    DialectOption,
    InputsOption,
    JsonOption,
    Source,
    load_function,
    print_json,
)

if TYPE_CHECKING:
    from ..separation import Separation


def separate_command(
    source: Source,
    points: Annotated[
        bool,
        typer.Option(
            "--points",
            help="SOURCE is a CSV file of real points: a header, and the label in the last column.",
        ),
    ] = False,
    output: Annotated[
        str | None, typer.Option("--output", metavar="NAME", help="Which output to decide.")
    ] = None,
    timeout: Annotated[
        float, typer.Option("--timeout", metavar="SECONDS", help="Time to look for least weights.")
    ] = 5.0,
    dialect: DialectOption = Dialect.standard,
    inputs: InputsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Find the one gate that computes a function, or show why there is none.

    The exit code is 0 if it is separable and 1 if it is not.
    """
    from ..separation import separate

    if points:
        names, rows, labels = _read_points(source)
        result = separate(rows, labels, inputs=inputs or names, output=output, timeout=timeout)
    else:
        function = load_function(source, inputs=inputs, dialect=dialect)
        if output is None and len(function.outputs) > 1:
            raise InputError(
                f"there are {len(function.outputs):,} outputs ({name_list(function.outputs)}); "
                "pick one with --output"
            )
        result = separate(function, output=output, timeout=timeout)
    if as_json:
        print_json(_as_json(result))
    else:
        print(result.explain())
    raise typer.Exit(0 if result else 1)


def _as_json(result: Separation) -> dict[str, object]:
    gate, witness = result.gate, result.witness
    return {
        "separable": result.separable,
        "inputs": result.inputs,
        "weights": gate and gate.weights,
        "threshold": gate and gate.threshold,
        "least": result.least,
        "witness": witness and witness._asdict(),
    }


def _read_points(source: str) -> tuple[list[str], list[list[Number]], list[Number]]:
    """The coordinates' names, the points and the labels in a CSV file."""
    from ..formats.files import decoded, read_bytes

    content = sys.stdin.buffer.read() if source == "-" else read_bytes(source)
    names: list[str] | None = None
    rows = []
    reader = csv.reader(io.StringIO(decoded(content, source), newline=""))
    try:
        for cells in filter(None, reader):
            if names is None:
                names = _header(cells)
            else:
                rows.append(_point(cells, len(names) + 1))
    except (ThresholdLogicError, csv.Error) as error:
        raise ParseError(str(error), source, reader.line_num) from None
    if names is None or not rows:
        raise ParseError("there are no points; give a header line, then a point a line", source)
    return names, [row[:-1] for row in rows], [row[-1] for row in rows]


def _header(cells: list[str]) -> list[str]:
    if len(cells) < 2 or re.fullmatch(r"[-+.\d\s]+", cells[-1]):
        raise InputError("the first line must name the columns, as in x,y,label")
    return [cell.strip() for cell in cells[:-1]]


def _point(cells: list[str], width: int) -> list[Number]:
    if len(cells) != width:
        raise InputError(f"the row has {counted(len(cells), 'column')} but the header has {width}")
    row = [exact(cell, f"column {column}") for column, cell in enumerate(cells, 1)]
    if row[-1] not in (0, 1, -1):
        raise InputError("the last column is the label: 0 or 1, or -1 or 1")
    return row
