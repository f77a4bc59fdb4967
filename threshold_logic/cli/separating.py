"""The `separate` command."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from ..core.errors import InputError
from ..core.text import name_list
from .common import (
    Dialect,
    DialectOption,
    InputsOption,
    JsonOption,
    Source,
    load_function,
    print_json,
)
from .points import PointsOption, read_points

if TYPE_CHECKING:
    from ..separation import Separation


def separate_command(
    source: Source,
    points: PointsOption = False,
    output: Annotated[
        str | None, typer.Option("--output", metavar="NAME", help="Which output to decide.")
    ] = None,
    timeout: Annotated[
        float | None,
        typer.Option(
            "--timeout",
            metavar="SECONDS",
            help="Time to look for least weights: by default 5, or a moment for points.",
        ),
    ] = None,
    dialect: DialectOption = Dialect.standard,
    inputs: InputsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Find the one gate that computes a function, or show why there is none.

    The exit code is 0 if it is separable and 1 if it is not.
    """
    from ..separation import separate

    limit: float | Literal["auto"] = "auto" if timeout is None else timeout
    if points:
        names, rows, labels = read_points(source)
        result = separate(rows, labels, inputs=inputs or names, output=output, timeout=limit)
    else:
        function = load_function(source, inputs=inputs, dialect=dialect)
        if output is None and len(function.outputs) > 1:
            raise InputError(
                f"there are {len(function.outputs):,} outputs ({name_list(function.outputs)}); "
                "pick one with --output"
            )
        result = separate(function, output=output, timeout=limit)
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
