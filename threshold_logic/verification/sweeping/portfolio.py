"""Sweeping, the solver alone and decision diagrams take turns, until one settles the miter.

Each is hopeless on something that another finds easy. Each is a generator that yields after a
piece of work, and the next turn goes to the one that has used the least of its share of time.
"""

from __future__ import annotations

import itertools
import time
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from threshold_logic.core.table import word_count

from ..deadline import Deadline
from ..exhaustive import first_row
from ..miter import Miter
from ..solver import Solver
from .canonical import compare_outputs
from .classes import Classes, RowFound
from .cuts import MOST_INNER, MOST_LEAVES
from .graph import miter_over
from .sweeper import Effort, Sweeper, sweep_light_edits

_HEAD_START = 30e-6  # seconds per node, in which sweeping alone settles most miters
# Of decision diagrams, at about 24 bytes a step.
_FIRST_STEPS, _LATER_STEPS = 1 << 16, (1 << 18, 1 << 21, 15 << 20)
_MOST_CHEAP_INPUTS = 21  # every row of these takes no longer than a sweep
_NODE_WORDS_A_SECOND = 2e10
_PATIENCE = 4  # simulate every row once that takes this many times as long as the work so far


@dataclass
class _Method:
    work: Iterator[None]
    share: float
    used: float = 0.0


def settle(
    miter: Miter, deadline: Deadline, unfolded: Callable[[], Miter | None]
) -> list[int] | None:
    """A row on which some pair differs, or `None` once all pairs are proved equal."""
    try:
        classes = Classes(miter, deadline)
        compare_outputs(classes, min(32 * len(classes.nodes), _FIRST_STEPS))
        if not classes.settled:
            classes.explore(most_batches=2, least_splits=0)
            sweep_light_edits(classes, deadline)
            _take_turns(classes, deadline, unfolded)
    except RowFound as found:
        return found.row
    return None


def _take_turns(classes: Classes, deadline: Deadline, unfolded: Callable[[], Miter | None]) -> None:
    methods = [
        _Method(_sweeps(classes, deadline), 1, used=-_HEAD_START * len(classes.nodes)),
        _Method(_solver_alone(classes, deadline), 1),
        _Method(_diagrams(classes, deadline, unfolded), 0.5),
    ]
    first_turn = time.thread_time()
    while not classes.settled:
        deadline.check()
        started, method = time.thread_time(), min(methods, key=lambda method: method.used)
        if _can_afford_every_row(classes, started - first_turn):
            _simulate_every_row(classes, deadline)
        elif next(method.work, StopIteration):
            methods.remove(method)
        method.used += (time.thread_time() - started) / method.share


def _sweeps(classes: Classes, deadline: Deadline) -> Iterator[None]:
    hardest = (Effort(12, MOST_LEAVES, MOST_INNER, 10_000 * 4**n) for n in itertools.count())
    for effort in itertools.chain([Effort(6, 12, 60, 300), Effort(12, 16, 200, 2000)], hardest):
        classes.explore(most_batches=40, least_splits=10)
        yield from Sweeper(classes, effort, deadline).run()


def _solver_alone(classes: Classes, deadline: Deadline) -> Iterator[None]:
    """Ask about each pair in turn, starting afresh whenever the miter has shrunk by a quarter."""
    while True:
        size, solver = len(classes.nodes), Solver(classes, deadline)
        pairs, conflicts = deque(classes.pairs[classes.shallowest_first()].tolist()), 500
        while pairs and 4 * len(classes.nodes) > 3 * size:
            pair = pairs.popleft()
            if differ := solver.differ(pair[0], pair[1], conflicts):
                raise RowFound(solver.row())
            if differ is None:  # to the back, so that an easy difference gets its turn
                pairs.append(pair)
                conflicts += conflicts // (4 * len(pairs)) + 1
            if not pairs:
                classes.mark_proved()
            yield


def _diagrams(
    classes: Classes, deadline: Deadline, unfolded: Callable[[], Miter | None]
) -> Iterator[None]:
    def forms() -> Iterator[Classes]:
        yield classes
        if (miter := unfolded()) is not None:
            yield Classes(miter, deadline)

    # The second form is dear to make, so it is made only when its first turn comes.
    for steps, each_form in zip(
        _LATER_STEPS, itertools.tee(forms(), len(_LATER_STEPS)), strict=True
    ):
        for form in each_form:
            for deep_first in True, False:
                compare_outputs(form, steps, deep_first)
                if form.settled:
                    classes.mark_proved()
                yield


def _can_afford_every_row(classes: Classes, seconds_spent: float) -> bool:
    inputs = len(classes.sources_read)
    affordable = _PATIENCE * seconds_spent * _NODE_WORDS_A_SECOND
    return inputs <= _MOST_CHEAP_INPUTS or len(classes.nodes) * word_count(inputs) <= affordable


def _simulate_every_row(classes: Classes, deadline: Deadline) -> None:
    miter = miter_over(classes.sources_read, classes.nodes, classes.pairs)
    if (bits := first_row(miter.network, miter.target(), deadline)) is not None:
        values = dict(zip(classes.sources_read, bits, strict=True))
        raise RowFound([values.get(node, 0) for node in range(1, classes.source_count + 1)])
    classes.mark_proved()
