"""The commands that make pictures: `draw` and `plot`."""

from __future__ import annotations

import re
import sys
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..convert import select_output
from ..core.errors import InputError
from ..core.text import clipped, name_list
from .common import (
    Dialect,
    DialectOption,
    InputsOption,
    Source,
    complain,
    load_circuit,
    load_function,
)
from .points import PointsOption, read_points

if TYPE_CHECKING:
    from ..separation import Training

FileOption = Annotated[
    Path | None,
    typer.Option("-o", "--out", metavar="FILE", help="Where to write. By default, to stdout."),
]

_SETTING = re.compile(r"(.+)=\s*([01])")


def draw_command(
    source: Source,
    file: FileOption = None,
    file_format: Annotated[
        str | None,
        typer.Option("--format", metavar="svg|dot", help="By default, FILE's suffix, or svg."),
    ] = None,
    values: Annotated[
        str | None,
        typer.Option("--values", metavar="ROW", help="Show one row at work, as in 'a=1,b=0'."),
    ] = None,
    dialect: DialectOption = Dialect.standard,
    inputs: InputsOption = None,
) -> None:
    """Draw the schematic, as SVG or as DOT for Graphviz."""
    from ..visual import draw_circuit, to_dot

    chosen = _format(file, file_format, ("svg", "dot"))
    row = None if values is None else _row(values)
    circuit = load_circuit(source, inputs=inputs, dialect=dialect)
    _write((draw_circuit if chosen == "svg" else to_dot)(circuit, row).encode(), file)


def plot_command(
    source: Source,
    file: FileOption = None,
    file_format: Annotated[
        str | None,
        typer.Option("--format", metavar="svg|png|pdf", help="By default, FILE's suffix, or svg."),
    ] = None,
    points: PointsOption = False,
    network: Annotated[
        bool, typer.Option("--network", help="Compile the function and plot its gates' lines.")
    ] = False,
    training: Annotated[
        bool, typer.Option("--train", help="Plot the line's moves under the perceptron rule.")
    ] = False,
    midway: Annotated[
        bool, typer.Option("--midway", help="Move gates' lines halfway between the points.")
    ] = False,
    output: Annotated[
        str | None, typer.Option("--output", metavar="NAME", help="Which of several outputs.")
    ] = None,
    dialect: DialectOption = Dialect.standard,
    inputs: InputsOption = None,
) -> None:
    """Plot a function of 1, 2 or 3 inputs with the line that separates it, or why none does."""
    from ..separation import separate
    from ..visual import plot_boundary
    from ..visual.plots.framing import check_plottable
    from ..visual.plots.plotting import figure_bytes, new_figure

    if network and training:
        raise InputError("choose one of --network and --train")
    chosen = _format(file, file_format, ("svg", "png", "pdf"))
    if points:
        if network or output is not None:
            raise InputError("--network and --output are for functions; leave them out of --points")
        names, rows, labels = read_points(source)
        check_plottable(names)
        subject: object = (_trained if training else separate)(rows, labels, inputs=inputs or names)
    else:
        function = load_function(source, inputs=inputs, dialect=dialect)
        check_plottable(function.inputs)
        if output is None and len(function.outputs) > 1:
            raise InputError(f"pick one output with --output: {name_list(function.outputs)}")
        function = select_output(function, output)
        subject = _trained(function) if training else function.circuit if network else function
    figure = new_figure()
    plot_boundary(subject, ax=figure.add_subplot(), midway=midway or None)
    _write(figure_bytes(figure, chosen), file)


def _trained(f: Any, labels: Any = None, *, inputs: str | list[str] | None = None) -> Training:
    from ..separation import ConvergenceWarning, train

    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        training = train(f, labels, inputs=inputs)
    if not training.converged:
        complain(f"warning: training {training}")
    return training


def _format(file: Path | None, given: str | None, known: Sequence[str]) -> str:
    chosen = (given or (file.suffix[1:] if file else "svg")).lower()
    if chosen not in known:
        wrong = f"--format {clipped(given)}" if given else str(file)
        raise InputError(
            f"{wrong}: this command writes {name_list(known)}; "
            "use one as the file's suffix or as --format"
        )
    if file is None and chosen in ("png", "pdf") and sys.stdout.isatty():
        raise InputError(f"a terminal cannot show {chosen}; name a file with -o")
    return chosen


def _row(text: str) -> dict[str, int]:
    row: dict[str, int] = {}
    for item in filter(None, map(str.strip, text.split(","))):
        if not (setting := _SETTING.fullmatch(item)):
            raise InputError(f"--values cannot read {clipped(item)!r}; write it like a=1,b=0")
        if (name := setting[1].strip()) in row:
            raise InputError(f"--values gives {name!r} twice; give each input once")
        row[name] = int(setting[2])
    return row


def _write(content: bytes, file: Path | None) -> None:
    from ..formats.files import write_atomically

    if file is None:
        sys.stdout.buffer.write(content)
    else:
        write_atomically(file, content)
