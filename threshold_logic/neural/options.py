"""The options that going to layers and coming back share."""

from __future__ import annotations

from ..core.ports import check_choice


def low_level(signals: str, option: str = "signals") -> int:
    """The number that stands for false; true is always 1."""
    check_choice(option, signals, ("01", "pm1"))
    return 0 if signals == "01" else -1
