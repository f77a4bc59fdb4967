"""Choosing a format by suffix, and the public `read` and `write`."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from threshold_logic.core import Circuit, InputError, InputTypeError, TruthTable
from threshold_logic.core.text import printable

from .files import (
    PathLike,
    decoded,
    encoded_lines,
    is_gzipped,
    path_text,
    read_bytes,
    write_atomically,
)

if TYPE_CHECKING:
    from threshold_logic.convert import FunctionLike

FORMATS = ("aag", "aig", "bench", "blif", "csv", "graphml", "json", "onnx", "pla", "th", "v")
_TABLE_FORMATS = ("csv", "pla")
_ALIASES = {"aiger": "aig", "verilog": "v", "sv": "v", "tsv": "csv"}


def is_netlist_path(text: str) -> bool:
    """Whether text ends in the suffix of a known format, so that it is meant as a path.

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


def read(path: PathLike, *, format: str | None = None) -> Circuit:
    """Read a circuit from a file."""
    source = path_text(path)
    kind = format_of(source, format)
    data = read_bytes(source)
    if kind in ("aag", "aig"):
        from .aiger_reader import parse_aiger

        return parse_aiger(data, source)
    from .bench import parse_bench
    from .blif import parse_blif
    from .th import parse_th

    parser = {"bench": parse_bench, "blif": parse_blif, "th": parse_th}[kind]
    return parser(decoded(data, source), source)


def write(function: FunctionLike, path: PathLike, *, format: str | None = None) -> None:
    """Write a function to a file."""
    from threshold_logic.convert import compile

    from .aiger_writer import aiger_bytes
    from .bench import bench_lines
    from .blif import blif_lines
    from .th import th_lines

    kind = format_of(path_text(path), format)
    c = compile(function)
    if kind in ("aag", "aig"):
        return write_atomically(path, aiger_bytes(c, binary=kind == "aig"))
    lines = {"bench": bench_lines(c), "blif": blif_lines(c, "top"), "th": th_lines(c, "top")}
    write_atomically(path, encoded_lines(lines[kind]))


def read_table(path: PathLike, *, format: str | None = None) -> TruthTable:
    """Read a truth table."""
    from threshold_logic.simulation import truth_table

    return truth_table(read(path, format=format))


write_table = write
