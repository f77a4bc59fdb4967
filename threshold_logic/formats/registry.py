"""Choosing a format by suffix, and the public `read` and `write`."""

from __future__ import annotations

import importlib
import os
import re
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, TypeAlias

from threshold_logic.core import Circuit, InputError, InputTypeError, LimitError, TruthTable
from threshold_logic.core.collector import collector_paused
from threshold_logic.core.ports import port_names
from threshold_logic.core.text import printable

from .files import (
    MAX_FILE_BYTES,
    PathLike,
    decoded,
    encoded_lines,
    is_gzipped,
    missing_file,
    path_text,
    read_bytes,
    write_atomically,
)

if TYPE_CHECKING:
    from threshold_logic.convert import FunctionLike

    from .cubes import CubeTable

Contents: TypeAlias = "Circuit | TruthTable | CubeTable"

FORMATS = ("aag", "aig", "bench", "blif", "csv", "graphml", "json", "onnx", "pla", "th", "v")
TABLE_FORMATS = ("csv", "pla")
# Each format's module and function. A module is imported only when a file needs it.
_TEXT_PARSERS = {
    "bench": "bench:parse_bench",
    "blif": "blif:parse_blif",
    "graphml": "graphml_reader:parse_graphml",
    "json": "json_circuit:parse_json",
    "pla": "pla:parse_pla",
    "th": "th:parse_th",
    "v": "verilog:parse_verilog",
}
_LINE_WRITERS = {
    "bench": "bench:bench_lines",
    "blif": "blif:blif_lines",
    "graphml": "graphml_writer:graphml_lines",
    "json": "json_circuit:json_lines",
    "th": "th:th_lines",
    "v": "verilog:verilog_lines",
}
_WITH_MODEL_NAME = ("blif", "th", "v")
_ALIASES = {"aiger": "aig", "verilog": "v", "sv": "v"}


def is_netlist_path(text: str) -> bool:
    """Whether text ends in the suffix of a known format, so that it is meant as a path.

    Examples:
        >>> is_netlist_path("alu.blif.gz"), is_netlist_path("a & b")
        (True, False)
    """
    suffix = _suffix(text)
    return _ALIASES.get(suffix, suffix) in FORMATS


def format_of(path: str, format: str | None) -> str:
    """The format that `format=` names, or else the path's suffix."""
    if format is not None and not isinstance(format, str):
        raise InputTypeError(f"format must be text such as 'blif', not {type(format).__name__}")
    name = _suffix(path) if format is None else format.lower().removeprefix(".")
    if (name := _ALIASES.get(name, name)) not in FORMATS:
        problem = (
            f"cannot tell the format of {printable(path)} from its suffix; name the format, or use"
            if format is None
            else f"there is no format {format!r}; use"
        )
        raise InputError(f"{problem} one of: {', '.join(FORMATS)}")
    return name


def _suffix(path: str) -> str:
    return os.path.splitext(path[:-3] if is_gzipped(path) else path)[1][1:].lower()


def read(path: PathLike, *, format: str | None = None, top: str | None = None) -> Circuit:
    """Read a circuit from a netlist, or from a table whose don't-cares are then taken as 0.

    Args:
        path: The file. If its name ends in `.gz`, it is unpacked.
        format: One of aag, aig, bench, blif, csv, graphml, json, pla, th and v. By default,
            the path's suffix.
        top: In BLIF or Verilog with several models, the one to read.

    Raises:
        ParseError: The file is malformed, cut off or past a limit, or uses what is not supported.

    Examples:
        >>> import pathlib, tempfile
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     path = pathlib.Path(folder, "nand.bench")
        ...     _ = path.write_text("INPUT(a)\\nINPUT(b)\\nOUTPUT(y)\\ny = NAND(a, b)")
        ...     print(read(path))
        y = [-a - b > -2]
    """
    return as_circuit(load(path, format=format, top=top))


def read_table(
    path: PathLike,
    *,
    format: str | None = None,
    inputs: str | Iterable[str] | None = None,
    outputs: str | Iterable[str] | None = None,
) -> TruthTable:
    """Read a truth table, with its don't-cares, from PLA or CSV; or tabulate a netlist.

    A CSV file that has every row, and its inputs first, needs no options. For any other, name
    the inputs or the outputs or both; the rows that it leaves out are don't-cares.

    Args:
        path: The file. If its name ends in `.gz`, it is unpacked.
        format: As for `read`.
        inputs: The input columns of a CSV file, in the order wanted.
        outputs: Its output columns.

    Examples:
        >>> import pathlib, tempfile
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     path = pathlib.Path(folder, "seen.csv")
        ...     _ = path.write_text("y,a,b\\n0,0,0\\n1,1,1")
        ...     read_table(path, outputs="y")
        TruthTable.from_bits('0--1', inputs=['a', 'b'])
    """
    return as_table(load(path, format=format, inputs=inputs, outputs=outputs))


@collector_paused()
def load(
    path: PathLike,
    *,
    format: str | None = None,
    top: str | None = None,
    inputs: str | Iterable[str] | None = None,
    outputs: str | Iterable[str] | None = None,
) -> Contents:
    """What a file holds, in the form that it holds it. See `read` and `read_table`."""
    source = path_text(path)
    if not os.path.lexists(source):  # a mistyped path is missing, whatever its suffix
        raise missing_file(source)
    kind = format_of(source, format)
    if kind == "onnx":
        raise InputError("ONNX is only written; to read layer matrices, use from_layers")
    if top is not None and kind not in ("blif", "v"):
        raise InputError(f"a top model is picked in BLIF or Verilog, but the file is {kind}")
    if kind == "csv":
        from .csv_table import parse_csv_table

        sources = None if inputs is None else port_names(inputs)
        sinks = None if outputs is None else port_names(outputs, "output")
        return parse_csv_table(read_bytes(source), source, sources, sinks)
    if inputs is not None or outputs is not None:
        raise InputError(f"columns are picked in CSV, but the file is {kind}")
    if kind in ("aag", "aig"):
        from .aiger_reader import parse_aiger

        return parse_aiger(read_bytes(source), source)
    parse: Callable[..., Contents] = _imported(_TEXT_PARSERS[kind])
    return parse(decoded(read_bytes(source), source), source, *([] if top is None else [top]))


def _imported(place: str) -> Any:
    module, _, function = place.partition(":")
    return getattr(importlib.import_module(f".{module}", __package__), function)


def as_circuit(contents: Contents) -> Circuit:
    """A file's contents as a circuit."""
    if isinstance(contents, TruthTable):
        from threshold_logic.convert import compile

        return compile(contents)
    return contents if isinstance(contents, Circuit) else contents.to_circuit()


def as_table(contents: Contents) -> TruthTable:
    """A file's contents as a truth table."""
    if isinstance(contents, Circuit):
        from threshold_logic.simulation import truth_table

        return truth_table(contents)
    return contents if isinstance(contents, TruthTable) else contents.to_table()


def write(f: FunctionLike, path: PathLike, *, format: str | None = None) -> None:
    """Write a circuit, or any function. After a failure, an existing file is as it was.

    Only `.json` and `.graphml` keep everything. Verilog and `.th` keep each gate, and AIGER,
    BLIF and BENCH turn the gates into AND and XOR. PLA and CSV hold the truth table, and keep
    a table's don't-cares.

    Args:
        f: A circuit, or anything that `compile` takes.
        path: The file. If its name ends in `.gz`, it is gzipped.
        format: One of aag, aig, bench, blif, csv, graphml, json, onnx, pla, th and v. By
            default, the path's suffix.

    Raises:
        CircuitError: The format cannot hold a port's name, or the circuit's latches.

    Examples:
        >>> import pathlib, tempfile
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     write("maj(a, b, c)", path := pathlib.Path(folder, "vote.v"))
        ...     print(path.read_text().splitlines()[-2].strip())
        assign y = a + b + c > 2'd1;
    """
    if isinstance(f, os.PathLike) or (isinstance(f, str) and isinstance(path, Circuit)):
        raise InputTypeError("the circuit comes first and the path second: write(circuit, path)")
    name = path_text(path)
    write_atomically(name, file_bytes(f, format_of(name, format), name))


def write_table(f: FunctionLike, path: PathLike, *, format: str | None = None) -> None:
    """Write a function's truth table as PLA or CSV, with its don't-cares.

    Args:
        f: A `TruthTable`, or anything that `truth_table` takes.
        path: The file. If its name ends in `.gz`, it is gzipped.
        format: "pla" or "csv". By default, the path's suffix.

    Examples:
        >>> import pathlib, tempfile
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     write_table(TruthTable.from_bits("1-", "a"), path := pathlib.Path(folder, "t.csv"))
        ...     path.read_text().split()
        ['a,y', '0,1', '1,-']
    """
    if (kind := format_of(path_text(path), format)) not in TABLE_FORMATS:
        raise InputError(f"a truth table is written as pla or csv, not {kind}; use write")
    write(f, path, format=kind)


def file_bytes(f: FunctionLike, kind: str, path: str) -> Iterable[bytes]:
    """The pieces of a function's file. The path gives the model its name."""
    from threshold_logic.convert import as_function

    function = as_function(f)
    if kind not in TABLE_FORMATS:
        return _circuit_bytes(function.circuit, kind, _model_name(path))
    if (2 * len(function.inputs + function.outputs) << len(function.inputs)) > MAX_FILE_BYTES:
        raise LimitError(
            f"a row for each value of {len(function.inputs)} inputs is past the limit of "
            f"{MAX_FILE_BYTES >> 30} GiB for a file; write a netlist such as .blif instead"
        )
    from .csv_table import table_csv
    from .pla import pla_bytes

    table = function.table or as_table(function.circuit)
    return pla_bytes(table) if kind == "pla" else table_csv(table)


def _circuit_bytes(circuit: Circuit, kind: str, model: str) -> Iterable[bytes]:
    if kind in ("aag", "aig"):
        from .aiger_writer import aiger_bytes

        return aiger_bytes(circuit, binary=kind == "aig")
    if kind == "onnx":
        from threshold_logic.neural import onnx_bytes

        return [onnx_bytes(circuit)]
    lines = _imported(_LINE_WRITERS[kind])
    return encoded_lines(lines(circuit, model) if kind in _WITH_MODEL_NAME else lines(circuit))


def _model_name(path: str) -> str:
    """The file's name without its suffixes, as a plain identifier."""
    stem = re.sub(r"[^A-Za-z0-9_]", "_", os.path.basename(path).partition(".")[0])
    return stem if re.match("[A-Za-z]", stem) else f"circuit{stem}"
