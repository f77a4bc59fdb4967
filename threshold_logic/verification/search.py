"""Finding a row that tells a miter's two sides apart, by the cheapest means that will do."""

from __future__ import annotations

from threshold_logic.lowering import FALSE

from .deadline import Deadline
from .exhaustive import MOST_INTEGER_WORK, exhaustive_work, first_row
from .miter import Miter
from .solver import Solver

_MOST_SMALL_NODES = 300
_SMALL_CONFLICTS = 2000


def find_row(miter: Miter, deadline: Deadline) -> list[int] | None:
    """A value for each source on which a pair differs, or `None` if there is none."""
    network, target = miter.network, miter.target()
    if target == FALSE:
        return None
    if exhaustive_work(network) <= MOST_INTEGER_WORK:
        return first_row(network, target, deadline)
    return deadline.in_worker(lambda: _search(miter, target, deadline))


def _search(miter: Miter, target: int, deadline: Deadline) -> list[int] | None:
    if len(miter.network) <= _MOST_SMALL_NODES:
        solver = Solver(miter.network, deadline)
        if (found := solver.solve([target], _SMALL_CONFLICTS)) is not None:
            return solver.row() if found else None
    from .sweeping.rounds import sweep_until_settled

    return sweep_until_settled(miter, deadline)
