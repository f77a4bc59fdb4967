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
    """A time limit, or none. It starts at the first `check`, so deciding does not use it up."""

    def __init__(self, timeout: float | None = None) -> None:
        if timeout is None:
            timeout = math.inf
        elif type(timeout) is not float and (
            isinstance(timeout, bool) or not isinstance(timeout, numbers.Real)
        ):
            raise InputTypeError(f"timeout must be seconds or None, not {clipped(repr(timeout))}")
        if not timeout >= 0:
            raise InputError(f"timeout must be 0 seconds or more, not {timeout}")
        self._seconds = timeout
        self._end: float | None = None

    def check(self) -> None:
        """Stop the search if the time is up."""
        if self._end is None:
            self._end = time.monotonic() + self._seconds
        if time.monotonic() >= self._end:
            raise CutShortError


UNLIMITED = Clock()
