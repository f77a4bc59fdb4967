"""The options that going to layers and coming back share."""

from __future__ import annotations

from collections.abc import Sequence

from ..core.errors import InputError
from ..core.text import shown


def check_choice(option: str, value: object, choices: Sequence[str]) -> None:
    """Refuse a value that is not one of an option's choices."""
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"{option} must be {' or '.join(map(repr, choices))}, not {shown(value)}")


def low_level(signals: str, option: str = "signals") -> int:
    """The number that stands for false; true is always 1."""
    check_choice(option, signals, ("01", "pm1"))
    return 0 if signals == "01" else -1
