"""Stopping long work on time, or at Ctrl-C."""

from __future__ import annotations

import math
import threading
import time
from collections.abc import Callable
from concurrent.futures import wait
from typing import TypeVar

from threshold_logic.core import UndecidedError
from threshold_logic.core.background import background_job
from threshold_logic.core.ports import checked_timeout
from threshold_logic.core.progress import Progress

Result = TypeVar("Result")

_GRACE_SECONDS = 0.3  # so that a job too quick to look at the clock is never cut short
_POLL_SECONDS = 0.05


class Deadline:
    """A job's time left and work done. Long loops call `check` several times a second."""

    def __init__(self, timeout: float | None = None) -> None:
        self._timeout, self._end = timeout, time.monotonic() + checked_timeout(timeout)
        self.spent = 0.0
        self._worker: threading.Thread | None = None

    @property
    def seconds_left(self) -> float:
        """The time until `check` raises."""
        return self._end - time.monotonic()

    def check(self, grace: float = 0.0) -> None:
        """Raise `UndecidedError` once the time is up."""
        if time.monotonic() >= self._end + grace:
            raise UndecidedError(f"there was no answer within {self._timeout} s; raise timeout=")

    def spend(self, work: float) -> None:
        """Add to `spent`. A unit is about a microsecond, but is counted from steps, not timed."""
        self.spent += work

    def enforce(self, job: Callable[[], Result]) -> Result:
        """Run a job so that the timeout holds even in steps that never call `check`."""
        return job() if self._timeout is None else self.in_worker(job)

    def in_worker(self, job: Callable[[], Result]) -> Result:
        """Run a job in a thread, which stops at its next `check` if the caller gives up.

        The solver needs this: Ctrl-C during a call from the main thread leaves SIGINT blocked.
        """
        if threading.current_thread() is self._worker:
            return job()
        self._worker, future = background_job(job)
        try:
            self._worker.start()
            with Progress("Searching") as progress:
                while not wait([future], _POLL_SECONDS).done:
                    self.check(_GRACE_SECONDS)
                    progress.advance()
        except BaseException:
            self._end = -math.inf
            raise
        return future.result()
