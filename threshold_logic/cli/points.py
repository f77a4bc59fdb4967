"""The `--points` option of `separate` and `plot`: labelled points from a CSV file."""

from __future__ import annotations

import csv
import io
import re
import sys
from typing import Annotated

import typer

from ..core.errors import InputError, ParseError, ThresholdLogicError
from ..core.exact import Number, exact
from ..core.text import counted

PointsOption = Annotated[
    bool,
    typer.Option(
        "--points",
        help="SOURCE is a CSV file of real points: a header, and the label in the last column.",
    ),
]


def read_points(source: str) -> tuple[list[str], list[list[Number]], list[Number]]:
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
