"""Finding a row that tells a miter's two sides apart, by the cheapest means that will do."""

from __future__ import annotations

import random
import sys
from collections.abc import Iterable

from threshold_logic.lowering import FALSE, LogicNetwork
from threshold_logic.simulation import NetworkSimulator

from .deadline import Deadline
from .exhaustive import first_row, is_tiny, lowest_bit
from .miter import Miter
from .solver import Solver

_MOST_SAMPLED_NODES, _SAMPLED_ROWS = 3000, 1024
# One call of the solver on a network this small is over sooner than Numba loads.
_MOST_SMALL_NODES = 400
_SMALL_CONFLICTS = 3000
# With a short timeout, compiling could use up the time of a check that the solver finds easy.
_COMPILING_SECONDS = 15
_MOST_MIDDLING_NODES = 20_000
_MIDDLING_WORK = 10_000_000  # conflicts times nodes


def find_row(
    miter: Miter, deadline: Deadline, other_forms: Iterable[Miter | None]
) -> list[int] | None:
    """A value for each source on which a pair differs, or `None` if there is none.

    `other_forms` are the same question with wide gates lowered in other ways, made when needed.
    """
    network, target = miter.network, miter.target()
    if target == FALSE:
        return None
    if is_tiny(network):
        return first_row(network, target, deadline)

    if len(network) <= _MOST_SAMPLED_NODES and (row := _random_row(network, target)):
        return row

    def search() -> list[int] | None:
        if conflicts := _conflicts_before_sweeping(network, deadline):
            solver = Solver(network, deadline)
            if (found := solver.solve([target], conflicts)) is not None:
                return solver.row() if found else None
        from .sweeping.portfolio import settle

        return settle(miter, deadline, other_forms)

    return deadline.in_worker(search)


def _random_row(network: LogicNetwork, target: int) -> list[int] | None:
    """Most differences show on a few random rows, which need neither the solver nor Numba."""
    generator = random.Random(0)
    columns = [generator.getrandbits(_SAMPLED_ROWS) for _ in network.sources]
    (differing,) = NetworkSimulator(network, [target]).run_ints(columns, _SAMPLED_ROWS)
    return [column >> lowest_bit(differing) & 1 for column in columns] if differing else None


def _conflicts_before_sweeping(network: LogicNetwork, deadline: Deadline) -> float:
    """The budget of a plain call of the solver, which may save loading or compiling the sweep."""
    size = len(network) - network.source_count
    if size <= _MOST_SMALL_NODES:
        return _SMALL_CONFLICTS
    may_compile = f"{__package__}.sweeping.portfolio" not in sys.modules
    if may_compile and deadline.seconds_left < _COMPILING_SECONDS and size <= _MOST_MIDDLING_NODES:
        return _MIDDLING_WORK // size
    return 0
