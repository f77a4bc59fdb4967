"""What the commands share: their options, loading an expression or a file, and printing."""

from __future__ import annotations

import json
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import StrEnum
from fractions import Fraction
from pathlib import Path
from typing import Annotated

import typer

from ..convert import Function, FunctionLike, as_function
from ..core.circuit import Circuit
from ..core.errors import InputError, MissingFileError
from ..core.exact import number_text
from ..core.progress import Progress
from ..core.text import clipped, printable
from ..expressions import Expr, parse
from ..expressions.tokens import is_name


class Dialect(StrEnum):
    """The choices of `--dialect`."""

    standard = "standard"
    textbook = "textbook"


SOURCE_HELP = "An expression such as 'a & ~b', or a netlist, table or expression file."

Source = Annotated[str, typer.Argument(metavar="SOURCE", help=SOURCE_HELP, show_default=False)]
DialectOption = Annotated[
    Dialect, typer.Option("--dialect", help="textbook reads AB + A'C as A & B | ~A & C.")
]
InputsOption = Annotated[
    str | None, typer.Option("--inputs", metavar="NAMES", help="The input order, as in 'a,b,cin'.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON, for scripts.")]

_EXPRESSION_SUFFIXES = ("", ".expr", ".txt")
# An expression has a dot or a slash only in a comment or in a gate's numbers. A '#' within a word
# is taken for part of a path, since `alu#2.blif` would otherwise read as the variable `alu`.
_PATH_SIGN, _EXPRESSION_SIGN = re.compile(r"[./\\]"), re.compile(r"(?<!\S)#|[<>≤≥\n]")


def load_function(source: str, *, inputs: str | None = None, dialect: str = "standard") -> Function:
    """The function that an argument stands for. A table file keeps its don't-cares."""
    return as_function(_load(source, str(dialect), (".csv", ".pla")), inputs=inputs)


def load_circuit(source: str, *, inputs: str | None = None, dialect: str = "standard") -> Circuit:
    """The circuit that an argument stands for. A PLA's products stay as they are written."""
    return as_function(_load(source, str(dialect), (".csv",)), inputs=inputs).circuit


def _load(source: str, dialect: str, table_suffixes: tuple[str, ...]) -> FunctionLike:
    if source != "-" and not _is_path(source):
        return parse(source, dialect=dialect)
    suffix = Path(source.lower().removesuffix(".gz")).suffix
    if suffix in _EXPRESSION_SUFFIXES:
        return _parse_file(source, dialect)
    from ..formats import read, read_table

    return read_table(source) if suffix in table_suffixes else read(source)


def _is_path(source: str) -> bool:
    """Whether an argument names a file. One that only looks like a path is a missing file."""
    if os.path.exists(source) and not os.path.isdir(source):
        if is_name(source) or source in ("0", "1"):
            raise InputError(
                f"{source!r} is both a file and an expression; write ./{source} for the file, "
                f"or '({source})' for the expression"
            )
        return True
    if not _PATH_SIGN.search(source) or _EXPRESSION_SIGN.search(source):
        return False
    if os.path.isdir(source):
        raise InputError(f"{source} is a folder; name a file in it")
    if re.search(r"[&|^+=']", source) and not re.search(r"\.(?:v|[A-Za-z]{2,})$", source):
        return False  # such as A.B + C, for which the parser has better advice
    raise MissingFileError(
        f"{clipped(source, 200)}: no such file. Check the path; an expression has no '.' or '/' "
        "outside a gate's numbers"
    )


def _parse_file(source: str, dialect: str) -> Expr:
    from ..formats.files import decoded, read_bytes

    name = "<stdin>" if source == "-" else source
    content = sys.stdin.buffer.read() if source == "-" else read_bytes(source)
    return parse(decoded(content, name), dialect=dialect, source=name)


def print_json(value: object) -> None:
    """Print one JSON value. A fraction is exact text such as `"1/3"`."""
    digits = sys.get_int_max_str_digits()
    sys.set_int_max_str_digits(0)  # weights have any size
    try:
        print(json.dumps(value, default=_json_number))
    finally:
        sys.set_int_max_str_digits(digits)


def _json_number(value: Fraction) -> int | str:
    return value.numerator if value.denominator == 1 else number_text(value)


def complain(message: str) -> None:
    """Print lines to stderr, with control characters spelled out."""
    print(*map(printable, message.split("\n")), sep="\n", file=sys.stderr)


@contextmanager
def output_progress(description: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
    """A function that advances a progress bar, unless the results go to the same screen."""
    if sys.stdout.isatty():
        yield lambda _amount: None
    else:
        with Progress(description, total) as progress:
            yield progress.advance
