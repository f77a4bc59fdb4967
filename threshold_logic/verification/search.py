"""Finding a row that tells a miter's two sides apart, by the cheapest means that will do."""

from __future__ import annotations

import sys
from collections.abc import Callable

from threshold_logic.lowering import FALSE, LogicNetwork

from .deadline import Deadline
from .exhaustive import first_row, is_tiny
from .miter import Miter
from .solver import Solver

# One call of the solver on a network this small is over sooner than Numba loads.
_MOST_SMALL_NODES = 400
_SMALL_CONFLICTS = 3000
# With a short timeout, compiling could use up the time of a check that the solver finds easy.
_COMPILING_SECONDS = 15
_MOST_MIDDLING_NODES = 20_000
_MIDDLING_WORK = 10_000_000  # conflicts times nodes


def find_row(
    miter: Miter, deadline: Deadline, unfolded: Callable[[], Miter | None]
) -> list[int] | None:
    """A value for each source on which a pair differs, or `None` if there is none.

    `unfolded` gives the same question in a form that suits decision diagrams, if there is one.
    """
    network, target = miter.network, miter.target()
    if target == FALSE:
        return None
    if is_tiny(network):
        return first_row(network, target, deadline)

    def search() -> list[int] | None:
        if conflicts := _conflicts_before_sweeping(network, deadline):
            solver = Solver(network, deadline)
            if (found := solver.solve([target], conflicts)) is not None:
                return solver.row() if found else None
        from .sweeping.portfolio import settle

        return settle(miter, deadline, unfolded)

    return deadline.in_worker(search)


def _conflicts_before_sweeping(network: LogicNetwork, deadline: Deadline) -> float:
    """The budget of a plain call of the solver, which may save loading or compiling the sweep."""
    size = len(network) - network.source_count
    if size <= _MOST_SMALL_NODES:
        return _SMALL_CONFLICTS
    may_compile = f"{__package__}.sweeping.portfolio" not in sys.modules
    if may_compile and deadline.seconds_left < _COMPILING_SECONDS and size <= _MOST_MIDDLING_NODES:
        return _MIDDLING_WORK // size
    return 0
