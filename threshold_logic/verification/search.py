"""Finding a row that makes a literal true, by the cheapest means that will do."""

from __future__ import annotations

from collections.abc import Sequence

from threshold_logic.lowering import FALSE, LogicNetwork

from .deadline import Deadline
from .exhaustive import MOST_INTEGER_WORK, exhaustive_work, first_row
from .solver import Solver


def find_row(network: LogicNetwork, targets: Sequence[int], deadline: Deadline) -> list[int] | None:
    """A value for each source that makes one of the targets true, or `None` if there is none."""
    target = network.any_of(targets)
    if target == FALSE:
        return None
    if exhaustive_work(network) <= MOST_INTEGER_WORK:
        return first_row(network, target, deadline)
    solver = Solver(network, deadline)
    return solver.row() if deadline.in_worker(lambda: solver.solve([target])) else None
