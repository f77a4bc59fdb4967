"""The time allowed for proving that weights are least."""

from __future__ import annotations

import math
import numbers
import time

from threshold_logic.core import InputError, InputTypeError
from threshold_logic.core.text import clipped

DEFAULT_TIMEOUT = 5.0


class CutShortError(Exception):
    """A search ran out of time or room. Callers fall back on the best gate that they have."""


class Clock:
    """A deadline, `timeout` seconds from now, or none."""

    def __init__(self, timeout: float | None = None) -> None:
        if timeout is None:
            timeout = math.inf
        elif type(timeout) is not float and (
            isinstance(timeout, bool) or not isinstance(timeout, numbers.Real)
        ):
            raise InputTypeError(f"timeout must be seconds or None, not {clipped(repr(timeout))}")
        if not timeout >= 0:
            raise InputError(f"timeout must be 0 seconds or more, not {timeout}")
        self._end = time.monotonic() + timeout

    def check(self) -> None:
        """Stop the search if the time is up."""
        if time.monotonic() >= self._end:
            raise CutShortError


UNLIMITED = Clock()
