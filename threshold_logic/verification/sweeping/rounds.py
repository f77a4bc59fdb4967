"""Sweeps of growing effort, until the miter is settled or small enough to simulate in full."""

from __future__ import annotations

import itertools
import time
from collections.abc import Callable, Iterator
from functools import cache, partial

from threshold_logic.core.table import word_count

from ..deadline import Deadline
from ..exhaustive import first_row
from ..miter import Miter
from .canonical import compare_outputs
from .classes import Classes, RowFound
from .cuts import MOST_INNER, MOST_LEAVES
from .graph import miter_over, sources_read
from .sweeper import Effort, Sweeper, sweep_light_edits

_MOST_CHEAP_INPUTS = 21  # every row of these takes no longer than a sweep
_FIRST_STEPS, _MOST_STEPS = 1 << 16, 1 << 24  # of decision diagrams; a step takes up to 24 bytes
_NODE_WORDS_A_SECOND = 2e10
_PATIENCE = 4  # simulate in full once that takes this many times as long as the sweeps so far


def sweep_until_settled(
    miter: Miter, deadline: Deadline, unfolded: Callable[[], Miter | None]
) -> list[int] | None:
    """A row on which some pair differs, or `None` once all pairs are proved equal."""
    try:
        classes = Classes(miter, deadline)
        for attempt in _attempts(classes, deadline, unfolded):
            deadline.check()
            attempt()
            if not len(classes.pairs):
                break
    except RowFound as found:
        return found.row
    return None


def _attempts(
    classes: Classes, deadline: Deadline, unfolded: Callable[[], Miter | None]
) -> Iterator[Callable[[], None]]:
    """Ways to settle pairs, without end, each dearer than the last of its kind."""
    yield partial(classes.explore, most_batches=2, least_splits=0)
    yield partial(sweep_light_edits, classes, deadline)
    yield partial(compare_outputs, classes, min(32 * len(classes.nodes), _FIRST_STEPS))
    started, steps = time.thread_time(), _FIRST_STEPS

    @cache
    def other_form() -> Classes | None:
        return None if (miter := unfolded()) is None else Classes(miter, deadline)

    for effort in _efforts():
        yield partial(classes.explore, most_batches=40, least_splits=10)
        if _can_afford_every_row(classes, time.thread_time() - started):
            yield partial(_simulate_in_full, classes, deadline)
        yield Sweeper(classes, effort, deadline).run
        if _can_afford_every_row(classes, time.thread_time() - started):
            yield partial(_simulate_in_full, classes, deadline)
        if (steps := 6 * steps) <= _MOST_STEPS:
            for deep_first in True, False:
                yield partial(compare_outputs, classes, steps, deep_first)
                if (other := other_form()) is not None:
                    yield partial(_compare_other_form, classes, other, steps, deep_first)


def _compare_other_form(classes: Classes, other: Classes, steps: int, deep_first: bool) -> None:
    compare_outputs(other, steps, deep_first)
    if not len(other.pairs):
        classes.pairs = other.pairs


def _efforts() -> Iterator[Effort]:
    yield Effort(tries=6, leaves=12, inner_nodes=60, conflicts=300)
    yield Effort(tries=12, leaves=16, inner_nodes=200, conflicts=2000)
    for step in itertools.count():
        yield Effort(12, MOST_LEAVES, MOST_INNER, conflicts=10_000 * 4**step)


def _can_afford_every_row(classes: Classes, seconds_spent: float) -> bool:
    inputs = len(sources_read(classes.nodes, classes.pairs))
    affordable = _PATIENCE * seconds_spent * _NODE_WORDS_A_SECOND
    return inputs <= _MOST_CHEAP_INPUTS or len(classes.nodes) * word_count(inputs) <= affordable


def _simulate_in_full(classes: Classes, deadline: Deadline) -> None:
    used = sources_read(classes.nodes, classes.pairs)
    miter = miter_over(used, classes.nodes, classes.pairs)
    if (bits := first_row(miter.network, miter.target(), deadline)) is not None:
        values = dict(zip(used, bits, strict=True))
        raise RowFound([values.get(node, 0) for node in range(1, classes.source_count + 1)])
    classes.pairs = classes.pairs[:0]
