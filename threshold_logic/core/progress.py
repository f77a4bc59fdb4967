"""A progress bar for long work, shown only on a terminal."""

from __future__ import annotations

import sys
import threading
from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:
    import rich.progress

_QUIET_SECONDS = 1.0
_screen = threading.Lock()


class Progress:
    """A context manager whose bar appears on stderr once the work has taken a second.

    The outermost one owns the screen; those inside it, or in other threads, stay silent.
    """

    def __init__(self, description: str, total: float | None = None) -> None:
        self._description, self._total, self._done = description, total, 0.0
        self._bar: rich.progress.Progress | None = None

    def __enter__(self) -> Self:
        on_terminal = sys.stderr is not None and sys.stderr.isatty()
        self._owns_screen = on_terminal and _screen.acquire(blocking=False)
        if self._owns_screen:
            self._timer = threading.Timer(_QUIET_SECONDS, self._show)
            self._timer.daemon = True
            self._timer.start()
        return self

    def advance(self, amount: float = 1) -> None:
        """Record more work as done."""
        self._done += amount
        if self._bar is not None:
            self._bar.update(self._bar.task_ids[0], completed=self._done)

    def __exit__(self, *_error: object) -> None:
        if not self._owns_screen:
            return
        try:
            self._timer.cancel()
            self._timer.join()
            if self._bar is not None:
                self._bar.stop()
        finally:
            _screen.release()

    def _show(self) -> None:
        import rich.console
        import rich.markup
        import rich.progress

        console = rich.console.Console(stderr=True)
        bar = rich.progress.Progress(console=console, transient=True, redirect_stdout=False)
        bar.add_task(
            rich.markup.escape(self._description), total=self._total, completed=int(self._done)
        )
        bar.start()
        self._bar = bar
