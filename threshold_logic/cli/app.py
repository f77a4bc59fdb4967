"""The frame around the commands: finding them, and how they end."""

from __future__ import annotations

import atexit
import functools
import gc
import importlib
import io
import os
import re
import sys
import traceback
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Annotated, Any

import typer

from .. import __version__
from ..core.errors import ThresholdLogicError
from .common import complain

# Each command is the function `<command>_command` of its module.
COMMANDS = {
    "compile": "describing",
    "table": "tabulating",
    "stats": "describing",
    "simulate": "simulating",
    "convert": "converting",
    "equiv": "equiv",
    "separate": "separating",
    "optimize": "optimizing",
    "draw": "pictures",
    "plot": "pictures",
}

_CONVERT_ONLY = ("top", "outputs")  # options for reading a file that the other commands lack

# The last two are what a shell reports for SIGINT and SIGPIPE.
_ERROR, _INTERRUPTED, _PIPE_CLOSED = 2, 130, 141


def main(args: Sequence[str] | None = None) -> None:
    """Run the command line, and exit with its code."""
    words = list(sys.argv[1:] if args is None else args)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    atexit.register(gc.freeze)  # the last collection would take a sixth of a small command's time
    try:
        # A command does not wait for the imports of the others.
        app = build_app(words[:1] if words and words[0] in COMMANDS else COMMANDS)
        app(words, prog_name="threshold-logic")
    except KeyboardInterrupt:
        raise SystemExit(_INTERRUPTED) from None
    except Exception:
        traceback.print_exc()
        raise SystemExit(_ERROR) from None  # Python's own code, 1, is an answer: "different"


def build_app(commands: Iterable[str] = COMMANDS) -> typer.Typer:
    """The application with these commands."""
    app = typer.Typer(
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,  # gates and buses are written with square brackets
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_overview)
    for name in commands:
        module = importlib.import_module(f".{COMMANDS[name]}", __package__)
        app.command(name)(_ending_cleanly(getattr(module, f"{name}_command")))
    return app


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"threshold-logic {__version__}")
        raise typer.Exit


def _overview(
    _version: Annotated[
        bool,
        typer.Option("--version", help="Show the version.", callback=_show_version, is_eager=True),
    ] = False,
) -> None:
    """Perceptrons as logic gates. Each command takes an expression or a file.

    \b
    threshold-logic compile "a ^ b"
    threshold-logic table "sum = a ^ b ^ cin; carry = maj(a, b, cin)"
    threshold-logic simulate adder.blif rows.csv
    """


def _ending_cleanly(command: Callable[..., None]) -> Callable[..., None]:
    """Turn what can go wrong into a few lines and an exit code."""

    @functools.wraps(command)
    def run(**options: Any) -> None:
        try:
            try:
                command(**options)
            finally:
                sys.stdout.flush()
        except BrokenPipeError:
            _discard_output()
            raise typer.Exit(_PIPE_CLOSED) from None
        except KeyboardInterrupt:
            raise typer.Exit(_INTERRUPTED) from None
        except (ThresholdLogicError, OSError, MemoryError) as error:
            complain(f"error: {_describe(error, options)}")
            if isinstance(error, OSError):
                _discard_output()
            raise typer.Exit(_ERROR) from None

    return run


def _discard_output() -> None:
    """Keep Python's last flush from failing again on an output that is closed or full."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _describe(error: Exception, options: Collection[str]) -> str:
    if isinstance(error, MemoryError):
        return "out of memory; try a smaller circuit or fewer inputs"
    if isinstance(error, OSError) and error.strerror and not isinstance(error, ThresholdLogicError):
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    heading, newline, excerpt = str(error).partition("\n")
    return _with_flags(heading, options) + newline + excerpt


def _with_flags(message: str, options: Collection[str]) -> str:
    """Respell the library's advice for a shell: `dialect="textbook"` as `--dialect textbook`."""

    def flag(match: re.Match[str]) -> str:
        command = "" if match[1] in options else "threshold-logic convert "
        return f"{command}--{match[1].replace('_', '-')} {match[2] or match[3]}".rstrip()

    names = "|".join([*options, *_CONVERT_ONLY])
    return re.sub(rf'(?<!\S)({names})=(?:"(\w+)"|(\w*))', flag, message)
