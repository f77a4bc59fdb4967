"""Sharing stretches of rows among threads."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress

from threshold_logic.core.ports import checked_count
from threshold_logic.core.progress import Progress


def thread_count(threads: int | None) -> int:
    """The `threads=` option: by default, one for each core that the process may use."""
    if threads is not None:
        return checked_count(threads, "threads", 1)
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def share_out(
    new_worker: Callable[[], Callable[[int, int], None]],
    stretches: Sequence[tuple[int, int]],
    threads: int,
) -> None:
    """Run every (start, stop) on one of the workers, the calling thread being one of them.

    The pool lives for this call only, so a forked child inherits no dead threads.
    """
    if len(stretches) == 1:
        new_worker()(*stretches[0])
        return
    from concurrent.futures import ThreadPoolExecutor

    waiting = deque(stretches)

    def work(progress: Progress) -> None:
        try:
            run = new_worker()
            while (stretch := _take(waiting)) is not None:
                run(*stretch)
                progress.advance()
        finally:
            waiting.clear()  # after an error or Ctrl-C, the others stop too

    with Progress("simulating", len(stretches)) as progress, ThreadPoolExecutor(threads) as pool:
        helpers = [pool.submit(work, progress) for _ in range(threads - 1)]
        work(progress)
        for helper in helpers:
            helper.result()


def _take(waiting: deque[tuple[int, int]]) -> tuple[int, int] | None:
    with suppress(IndexError):
        return waiting.popleft()
    return None
