"""The `convert` command."""

from __future__ import annotations

import os
import sys
from typing import Annotated

import typer

from .common import Dialect, DialectOption, InputsOption, Source, load_function


def convert_command(
    source: Source,
    target: Annotated[
        str,
        typer.Argument(
            metavar="TARGET",
            help="The file to write: .aag .aig .bench .blif .csv .graphml .json .onnx .pla .th "
            "or .v, with .gz after it to compress; or - for standard output, with --to.",
            show_default=False,
        ),
    ],
    source_format: Annotated[
        str | None, typer.Option("--from", metavar="FORMAT", help="The format of SOURCE.")
    ] = None,
    target_format: Annotated[
        str | None, typer.Option("--to", metavar="FORMAT", help="The format of TARGET.")
    ] = None,
    top: Annotated[
        str | None, typer.Option(metavar="NAME", help="The model to read from BLIF or Verilog.")
    ] = None,
    outputs: Annotated[
        str | None, typer.Option(metavar="NAMES", help="The output columns of a CSV table.")
    ] = None,
    combinational: Annotated[
        bool, typer.Option("--combinational", help="Turn the latches into inputs and outputs.")
    ] = False,
    inputs: InputsOption = None,
    dialect: DialectOption = Dialect.standard,
) -> None:
    """Write a netlist, a table or an expression in another format.

    The formats follow the suffixes. If anything fails, TARGET is left as it was.
    """
    from ..convert import as_function
    from ..core import Circuit, InputError
    from ..formats import is_netlist_path, write
    from ..formats.registry import TABLE_FORMATS, as_circuit, as_table, file_bytes, format_of, load

    if target == "-" and not target_format:
        raise InputError("standard output has no suffix; name the format, as in --to blif")
    if source == "-" and source_format:
        raise InputError("- reads an expression; for a netlist, give /dev/stdin as SOURCE")
    kind = format_of(target, target_format)  # refuse a bad target before a long read
    if source_format or top or outputs or (is_netlist_path(source) and os.path.isfile(source)):
        is_csv = format_of(source, source_format) == "csv"
        columns = inputs if is_csv else None
        contents = load(source, format=source_format, top=top, inputs=columns, outputs=outputs)
        keeps_dont_cares = kind in TABLE_FORMATS and not isinstance(contents, Circuit)
        form = as_table(contents) if keeps_dont_cares else as_circuit(contents)
        function = as_function(form, inputs=inputs)
    else:
        function = load_function(source, inputs=inputs, dialect=dialect)
    if combinational and function.table is None:
        function = as_function(function.circuit.combinational())
    if kind in (*TABLE_FORMATS, "th") and function.table is None and function.circuit.latches:
        raise InputError(f".{kind} cannot hold latches; add --combinational to make them ports")
    if target == "-":
        sys.stdout.buffer.writelines(file_bytes(function, kind, "top"))
    else:
        write(function, target, format=kind)
