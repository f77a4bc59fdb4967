"""The line syntax that BLIF, PLA and `.th` share: words, `#` comments and continuation."""

from __future__ import annotations

from collections.abc import Iterator

from threshold_logic.core import ParseError

from .names import CONTROL

FORBIDDEN = rf"[\s#{CONTROL}]|\\\Z"
RULE = "a name has no spaces or #, and does not end in a backslash"


def statements(text: str, source: str) -> Iterator[tuple[int, list[str]]]:
    """The words of each statement, with the line that it starts on."""
    held: list[str] = []
    start = 0
    for line, content in enumerate(text.split("\n"), 1):
        if "#" in content:
            content = content.partition("#")[0]
        if "\\" in content and (content := content.rstrip()).endswith("\\"):
            held += content[:-1].split()
            start = start or line
        elif start:
            if words := held + content.split():
                yield start, words
            held, start = [], 0
        elif words := content.split():
            yield line, words
    if start:
        raise ParseError("the file is cut off: its last line ends in a backslash", source, start)
