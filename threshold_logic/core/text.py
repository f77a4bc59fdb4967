"""Names, lists and columns as they appear in messages and summaries."""

from __future__ import annotations

import re
from collections.abc import Container, Iterable, Sequence


def printable(text: str) -> str:
    """Spell out control characters, so that a name cannot steer a terminal."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def shown(value: object) -> str:
    """A user's value in a message: its `repr`, cut short."""
    try:
        return clipped(repr(value))
    except ValueError:  # Python refuses to print an integer of thousands of digits
        return "a huge number"


def quoted_if_odd(name: str) -> str:
    """Quote a name that would not read as one in a formula, such as a netlist's `22`."""
    return name if re.fullmatch(r"[^\W\d]\w*(\[\d+\])*", name) else repr(name)


def clipped(text: str, most: int = 60) -> str:
    """Cut long text short, and say so with dots."""
    return text if len(text) <= most else text[: most - 3] + "..."


def name_list(names: Iterable[object], most: int = 8) -> str:
    """Join names with commas, leaving out the middle of a long list.

    Examples:
        >>> name_list("abcdef", most=3)
        'a, b, ..., f (6 in all)'
    """
    items = list(names)
    if len(items) > most:
        return (
            f"{name_list([*items[: most - 1], '...', items[-1]], most + 1)} ({len(items):,} in all)"
        )
    return ", ".join(clipped(printable(str(item))) for item in items) or "none"


def counted(count: int, noun: str) -> str:
    """Write a count with its noun: `1 gate`, `2,000 gates`."""
    if count == 1:
        return f"1 {noun}"
    return f"{count:,} {noun}{'es' if noun.endswith(('tch', 's')) else 's'}"


def columns(rows: Sequence[Sequence[str]]) -> list[str]:
    """Lay rows of cells out as lines with left-aligned columns."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [" ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def natural_key(name: str) -> tuple[list[str | tuple[int, str]], str]:
    """Order names as people do: `a, b, x2, x10`."""
    parts: list[str | tuple[int, str]] = []
    for position, part in enumerate(re.split(r"([0-9]+)", name)):
        digits = part.lstrip("0")
        parts.append((len(digits), digits) if position % 2 else part.casefold())
    return parts, name


def unused_name(wanted: str, taken: Container[str]) -> str:
    """Return `wanted`, or the first of `wanted_1`, `wanted_2`, ... that is free."""
    name, suffix = wanted, 0
    while name in taken:
        suffix += 1
        name = f"{wanted}_{suffix}"
    return name
