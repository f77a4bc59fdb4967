"""Finding a row that tells a miter's two sides apart, by the cheapest means that will do."""

from __future__ import annotations

import sys

from threshold_logic.lowering import FALSE

from .deadline import Deadline
from .exhaustive import first_row, is_tiny
from .miter import Miter, OtherForms
from .sampling import sampled_row
from .solver import Solver

# One call of the solver on a network this small is over sooner than Numba loads.
_MOST_SMALL_NODES = 400
_SMALL_CONFLICTS = 3000
# With a short timeout, compiling could use up the time of a check that the solver finds easy.
_COMPILING_SECONDS = 15
_MOST_MIDDLING_NODES = 20_000
_MIDDLING_WORK = 10_000_000  # conflicts times nodes


def find_row(miter: Miter, deadline: Deadline, other_forms: OtherForms) -> list[int] | None:
    """A value for each source on which a pair differs, or `None` if there is none."""
    network, target = miter.network, miter.target()
    if target == FALSE:
        return None
    if is_tiny(network):
        return first_row(network, target, deadline)

    # The sweep starts on the same rows, so the answer is the same whichever of the two tries them.
    size = len(network) - network.source_count
    may_save_loading = size <= _MOST_MIDDLING_NODES and not _is_sweep_loaded()
    if (size <= _MOST_SMALL_NODES or may_save_loading) and (row := sampled_row(network, target)):
        return row

    def search() -> list[int] | None:
        if conflicts := _conflicts_before_sweeping(size, deadline):
            solver = Solver(network, deadline)
            if (found := solver.solve([target], conflicts)) is not None:
                return solver.row() if found else None
        from .sweeping.portfolio import settle

        return settle(miter, deadline, other_forms)

    return deadline.in_worker(search)


def _conflicts_before_sweeping(size: int, deadline: Deadline) -> float:
    """The budget of a plain call of the solver, which may save loading or compiling the sweep."""
    if size <= _MOST_SMALL_NODES:
        return _SMALL_CONFLICTS
    is_hurried = deadline.seconds_left < _COMPILING_SECONDS and not _is_sweep_loaded()
    if is_hurried and size <= _MOST_MIDDLING_NODES:
        return _MIDDLING_WORK // size
    return 0


def _is_sweep_loaded() -> bool:
    return f"{__package__}.sweeping.portfolio" in sys.modules
