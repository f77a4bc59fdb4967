"""The time allowed for proving that weights are least."""

from __future__ import annotations

import math
import time

from threshold_logic.core.ports import checked_timeout

DEFAULT_TIMEOUT = 5.0


class CutShortError(Exception):
    """A search ran out of time or room. Callers fall back on the best gate that they have."""


class Clock:
    """A limit on time, on steps of work, or none.

    The time starts at the first `check`, so deciding does not use it up. Unlike seconds, steps
    run out at the same place on every machine.
    """

    def __init__(self, timeout: float | None = None, steps: float = math.inf) -> None:
        self._seconds, self._steps = checked_timeout(timeout), steps
        self._end: float | None = None

    @property
    def allows_nothing(self) -> bool:
        """Whether a search would be stopped at its first step."""
        return not self._seconds

    def check(self, steps: int = 1) -> None:
        """Count some work, and stop the search if a limit is reached."""
        self._steps -= steps
        if self._end is None:
            self._end = time.monotonic() + self._seconds
        if self._steps < 0 or time.monotonic() >= self._end:
            raise CutShortError


UNLIMITED = Clock()
