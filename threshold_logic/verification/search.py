"""Finding a row that tells a miter's two sides apart, by the cheapest means that will do."""

from __future__ import annotations

from collections.abc import Callable

from threshold_logic.lowering import FALSE

from .deadline import Deadline
from .exhaustive import first_row, is_tiny
from .miter import Miter
from .solver import Solver

# One call of the solver on a network this small is over sooner than Numba loads.
_MOST_SMALL_NODES = 400
_SMALL_CONFLICTS = 3000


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
        if len(network) - network.source_count <= _MOST_SMALL_NODES:
            solver = Solver(network, deadline)
            if (found := solver.solve([target], _SMALL_CONFLICTS)) is not None:
                return solver.row() if found else None
        from .sweeping.portfolio import settle

        return settle(miter, deadline, unfolded)

    return deadline.in_worker(search)
