"""Sweeps of growing effort, until the miter is settled or small enough to simulate in full."""

from __future__ import annotations

import itertools
import time
from collections.abc import Iterator

from threshold_logic.core.table import word_count

from ..deadline import Deadline
from ..exhaustive import first_row
from ..miter import Miter
from .canonical import compare_outputs
from .classes import Classes, RowFound
from .cuts import MOST_INNER, MOST_LEAVES
from .graph import miter_over, sources_read
from .sweeper import Effort, Sweeper

_MOST_CHEAP_INPUTS = 21  # every row of these takes no longer than a sweep
_NODE_WORDS_A_SECOND = 2e10
_PATIENCE = 4  # simulate in full once that takes this many times as long as the sweeps so far


def sweep_until_settled(miter: Miter, deadline: Deadline) -> list[int] | None:
    """A row on which some pair differs, or `None` once all pairs are proved equal."""
    try:
        classes, started = Classes(miter, deadline), time.thread_time()
        efforts = _efforts()
        compare_outputs(classes, steps=min(32 * len(classes.nodes), 1 << 16))
        while len(classes.pairs):
            classes.explore(most_batches=40, least_splits=10)
            if _can_afford_every_row(classes, time.thread_time() - started):
                return _simulate_in_full(classes, deadline)
            Sweeper(classes, effort := next(efforts), deadline).run()
            if len(classes.pairs) and effort.conflicts <= 10_000:
                compare_outputs(classes, steps=2000 * effort.conflicts)
    except RowFound as found:
        return found.row
    return None


def _efforts() -> Iterator[Effort]:
    yield Effort(tries=6, leaves=12, inner_nodes=60, conflicts=300)
    yield Effort(tries=12, leaves=16, inner_nodes=200, conflicts=2000)
    for step in itertools.count():
        yield Effort(12, MOST_LEAVES, MOST_INNER, conflicts=10_000 * 4**step)


def _can_afford_every_row(classes: Classes, seconds_spent: float) -> bool:
    inputs = len(sources_read(classes.nodes, classes.pairs))
    affordable = _PATIENCE * seconds_spent * _NODE_WORDS_A_SECOND
    return inputs <= _MOST_CHEAP_INPUTS or len(classes.nodes) * word_count(inputs) <= affordable


def _simulate_in_full(classes: Classes, deadline: Deadline) -> list[int] | None:
    used = sources_read(classes.nodes, classes.pairs)
    miter = miter_over(used, classes.nodes, classes.pairs)
    bits = first_row(miter.network, miter.target(), deadline)
    if bits is None:
        return None
    values = dict(zip(used, bits, strict=True))
    return [values.get(node, 0) for node in range(1, classes.source_count + 1)]
