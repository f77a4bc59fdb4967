"""Sharing stretches of rows among threads."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Callable, Sequence
from functools import cache
from typing import TYPE_CHECKING

from threshold_logic.core.ports import checked_count
from threshold_logic.core.progress import Progress

if TYPE_CHECKING:
    from concurrent.futures import ThreadPoolExecutor

_MOST_THREADS = 1024


def thread_count(threads: int | None) -> int:
    """The `threads=` option: by default, one for each core that the process may use."""
    if threads is not None:
        return min(checked_count(threads, "threads", 1), _MOST_THREADS)
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def share_out(
    workers: Sequence[Callable[[int, int], None]], rows: int, unit: int, most_units: int
) -> None:
    """Have the workers, each on its own thread, run all rows in stretches of whole units."""
    waiting = _stretches(rows, unit, most_units, len(workers))
    if len(waiting) == 1:
        workers[0](*waiting[0])
        return

    def work(run: Callable[[int, int], None]) -> None:
        try:
            while (stretch := _take(waiting)) is not None:
                run(*stretch)
                progress.advance(stretch[1] - stretch[0])
        finally:
            waiting.clear()  # after an error or Ctrl-C, the others stop too

    with Progress("simulating", rows) as progress:
        helpers = [_pool(os.getpid()).submit(work, worker) for worker in workers[1:]]
        work(workers[0])
        for helper in helpers:
            if not helper.cancel():
                helper.result()


@cache
def _pool(_process: int) -> ThreadPoolExecutor:
    """One pool per process, since a forked child inherits the pool but not its threads."""
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(_MOST_THREADS, "threshold_logic")


def _stretches(rows: int, unit: int, most_units: int, workers: int) -> deque[tuple[int, int]]:
    """Long stretches first and short ones last, so that the workers finish together."""
    stretches: deque[tuple[int, int]] = deque()
    start = 0
    while start < rows:
        share = most_units if workers == 1 else (rows - start) // (2 * workers * unit)
        stop = min(rows, start + unit * max(1, min(share, most_units)))
        stretches.append((start, stop))
        start = stop
    return stretches


def _take(waiting: deque[tuple[int, int]]) -> tuple[int, int] | None:
    try:
        return waiting.popleft()
    except IndexError:
        return None
