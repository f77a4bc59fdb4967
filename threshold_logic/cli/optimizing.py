"""The `optimize` command."""

from __future__ import annotations

import sys
from enum import StrEnum
from typing import Annotated

import typer

from ..core.circuit import listing
from ..core.exact import number_text
from ..core.figures import Stats, stats
from ..core.text import clipped, columns
from .common import (
    Dialect,
    DialectOption,
    InputsOption,
    JsonOption,
    Source,
    load_function,
    print_json,
)
from .describing import description

_FIGURES = {
    "logic_gates": "logic gates",
    "logic_depth": "logic depth",
    "wires": "wires",
    "max_fan_in": "max fan-in",
    "max_weight": "max weight",
}


class Objective(StrEnum):
    """The choices of `--objective`."""

    gates = "gates"
    depth = "depth"


class Effort(StrEnum):
    """The choices of `--effort`."""

    low = "low"
    medium = "medium"
    high = "high"


def optimize_command(
    source: Source,
    target: Annotated[
        str | None,
        typer.Option(
            "-o", "--output", metavar="FILE", help="Write the circuit here instead of showing it."
        ),
    ] = None,
    objective: Annotated[Objective, typer.Option(help="What to make least.")] = Objective.gates,
    max_fan_in: Annotated[
        int | None, typer.Option(metavar="N", help="The most inputs of a gate.")
    ] = None,
    max_weight: Annotated[
        int | None, typer.Option(metavar="N", help="The largest |weight| or |threshold|.")
    ] = None,
    max_depth: Annotated[int | None, typer.Option(metavar="N", help="The most levels.")] = None,
    effort: Annotated[Effort, typer.Option(help="How long to search.")] = Effort.medium,
    dialect: DialectOption = Dialect.standard,
    inputs: InputsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Find a smaller or shallower circuit, proved equivalent, and compare the figures."""
    from ..formats import write
    from ..formats.registry import format_of
    from ..synthesis import optimize

    if target is not None:
        format_of(target, None)  # refuse a bad target before a long search
    function = load_function(source, inputs=inputs, dialect=dialect)
    circuit = optimize(
        function,
        objective=objective.value,
        max_fan_in=max_fan_in,
        max_weight=max_weight,
        max_depth=max_depth,
        effort=effort.value,
    )
    if target is not None:
        write(circuit, target)
    before, after = stats(function.circuit), stats(circuit)
    if as_json:
        shown = description(circuit) if target is None else {"stats": after._asdict()}
        print_json({**shown, "before": before._asdict()})
        return
    if target is None:
        sys.stdout.writelines(f"{line}\n" for line in (*listing(circuit), ""))
    print(*_comparison(before, after), sep="\n")


def _comparison(before: Stats, after: Stats) -> list[str]:
    rows = [
        (label, *(clipped(number_text(getattr(figures, name))) for figures in (before, after)))
        for name, label in _FIGURES.items()
    ]
    return list(columns([("", "before", "after"), *rows]))
