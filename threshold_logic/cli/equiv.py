"""The `equiv` command."""

from __future__ import annotations

from enum import StrEnum
from typing import Annotated

import typer

from .common import SOURCE_HELP, Dialect, DialectOption, JsonOption, load_function, print_json

_EXIT_CODES = {"equivalent": 0, "different": 1, "unknown": 3}


class Match(StrEnum):
    """The choices of `--match`."""

    by_name = "name"
    by_position = "position"


def equiv_command(
    first: Annotated[str, typer.Argument(metavar="A", help=SOURCE_HELP, show_default=False)],
    second: Annotated[str, typer.Argument(metavar="B", help="Likewise.", show_default=False)],
    match: Annotated[Match, typer.Option(help="How the ports are paired.")] = Match.by_name,
    timeout: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="Answer 'unknown' after this long.")
    ] = None,
    combinational: Annotated[
        bool, typer.Option("--combinational", help="Treat latches as inputs and outputs.")
    ] = False,
    dialect: DialectOption = Dialect.standard,
    as_json: JsonOption = False,
) -> None:
    """Prove two functions equivalent, or show a row on which they differ.

    The exit code is 0 for equivalent, 1 for different, 3 for unknown, and 2 for an error.
    """
    from ..convert import Function, as_function
    from ..core import Circuit, CircuitError
    from ..core.text import printable
    from ..verification import check_equivalence

    def load(source: str) -> Function:
        function = load_function(source, dialect=dialect)
        if not isinstance(function.form, Circuit) or not function.form.structure.states:
            return function
        if not combinational:
            raise CircuitError(
                f"{source} has latches; pass --combinational to compare the logic between them, "
                "as circuit.combinational() does"
            )
        return as_function(function.form.combinational())

    result = check_equivalence(load(first), load(second), timeout=timeout, match=match.value)
    if as_json:
        fields = "status", "counterexample", "differences"
        print_json({field: getattr(result, field) for field in fields})
    elif result.counterexample is None:
        print(result)
    else:
        row = " ".join(f"{name}={value}" for name, value in result.counterexample.items())
        print("different", printable(f"  inputs: {row or 'none'}"), sep="\n")
        for name, (a, b) in result.differences.items():
            print(printable(f"  {name}: {a} in A, {b} in B"))
    raise typer.Exit(_EXIT_CODES[result.status])
