"""The library's errors. Each is a `ThresholdLogicError` and also the fitting built-in."""

from __future__ import annotations

import unicodedata

from .text import printable

_EXCERPT_REACH = 40


class ThresholdLogicError(Exception):
    """The base of every error that the library raises on purpose."""


class InputError(ThresholdLogicError, ValueError):
    """An argument has the right type but a value that cannot be used."""


class InputTypeError(ThresholdLogicError, TypeError):
    """An argument has a type that cannot be used."""


class CircuitError(ThresholdLogicError, ValueError):
    """A circuit is malformed, or is of a kind that the operation does not take."""


class LimitError(ThresholdLogicError, ValueError):
    """A job is past one of the library's stated size limits."""


class ReadOnlyError(ThresholdLogicError, TypeError, AttributeError):
    """Something immutable was edited."""


class UndecidedError(ThresholdLogicError, RuntimeError):
    """A yes or no was asked of a question that was not decided in time."""


class MissingExtraError(ThresholdLogicError, ImportError):
    """An optional dependency is not installed."""


class MissingFileError(ThresholdLogicError, FileNotFoundError):
    """A path names no file."""


class ConstraintError(ThresholdLogicError, ValueError):
    """A limit on a circuit could not be met.

    Attributes:
        limit: The option that was not met, such as `"max_depth"`.
        wanted: The value that was asked for.
        best: The best value that was reached.
    """

    def __init__(self, limit: str, wanted: int, best: int) -> None:
        super().__init__(limit, wanted, best)
        self.limit, self.wanted, self.best = limit, wanted, best

    def __str__(self) -> str:
        return (
            f"{self.limit}={self.wanted} was not met: the best reached is {self.best}. "
            "Raise that limit, or loosen the others."
        )


class ParseError(ThresholdLogicError, ValueError):
    """An expression or a file cannot be read.

    Attributes:
        message: The cause and the remedy.
        source: The file's name, or a label such as `"<expression>"`.
        line: The line, counted from 1, if known.
        column: The column, counted from 1, if known.
        text: The text of that line, shown with a caret under the column.
    """

    def __init__(
        self,
        message: str,
        source: str = "<text>",
        line: int | None = None,
        column: int | None = None,
        text: str | None = None,
    ) -> None:
        super().__init__(message, source, line, column, text)
        self.message, self.source, self.text = message, source, text
        self.line, self.column = line, column

    def __str__(self) -> str:
        place = ":".join(str(p) for p in (self.source, self.line, self.column) if p is not None)
        heading = f"{place}: {self.message}"
        if self.text is None or self.column is None:
            return heading
        return f"{heading}\n{_excerpt(self.text, self.column - 1)}"


def _excerpt(text: str, index: int) -> str:
    start, stop = max(0, index - _EXCERPT_REACH), index + _EXCERPT_REACH
    before = ("..." if start else "") + printable(text[start:index].expandtabs(1))
    after = printable(text[index:stop].rstrip().expandtabs(1)) + ("..." if text[stop:] else "")
    return f"  {before}{after}\n  {' ' * sum(map(_cells, before))}^"


def _cells(character: str) -> int:
    if unicodedata.combining(character):
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1
