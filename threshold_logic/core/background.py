"""Running a job away from the main thread, where Ctrl-C cannot land in the middle of it."""

from __future__ import annotations

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

Result = TypeVar("Result")


def background_job(job: Callable[[], Result]) -> tuple[threading.Thread, Future[Result]]:
    """A thread for the job, not yet started, and its result. The process does not wait for it."""
    future: Future[Result] = Future()

    def run() -> None:
        try:
            future.set_result(job())
        except BaseException as error:
            future.set_exception(error)

    return threading.Thread(target=run, daemon=True), future


def shielded(work: Callable[..., Any], *arguments: Any) -> Any:
    """Call `work` on another thread, so that Ctrl-C ends the wait but never the work."""
    thread, future = background_job(lambda: work(*arguments))
    thread.start()
    return future.result()
