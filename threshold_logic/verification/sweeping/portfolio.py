"""Sweeping, the solver alone, decision diagrams, algebra and random rows take turns on a miter.

Each is hopeless on something that another finds easy. Each is a generator that yields after a
piece of work, and the next turn goes to the one that has used the least of its share. Work is
counted from steps, never timed, so that the counterexample does not depend on the machine's load.
"""

from __future__ import annotations

import itertools
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from threshold_logic.core.table import word_count
from threshold_logic.simulation import NetworkSimulator

from ..algebra.engine import Algebra
from ..deadline import Deadline
from ..exhaustive import first_row, lowest_bit, words_at_once
from ..miter import Miter, OtherForms
from ..solver import Solver
from .canonical import compare_outputs
from .classes import Classes, RowFound
from .cuts import MOST_INNER, MOST_LEAVES
from .graph import miter_over
from .sweeper import Effort, Sweeper, sweep_light_edits

# Work is in the units of `Deadline.spend`.
_HEAD_START = 30  # per node, in which sweeping alone settles most miters
_RANDOM_ROWS_DELAY = 200_000  # they need the kernel, which may have to be compiled
_NEXT_FORM_DELAY = 1_500_000  # each is dearer to make than the last
_LATE_DELAY = 100_000  # for the methods that lower the circuits again
_LATE_SHARE = 8
_GAINING_SHARE = 32  # of the algebra, for as long as it gains ground
_LEAST_LIKENESS = 0.25  # below this, sweeping has too little to go on for the algebra to wait
_GATES_EFFORT = Effort(6, 12, 60, 5000)
_PER_LOWERED_NODE = 2
_NODE_WORDS_A_UNIT, _STEPS_A_UNIT = 20_000, 6
# Of decision diagrams, at about 24 bytes a step.
_FIRST_STEPS, _LATER_STEPS = 1 << 16, (1 << 18, 1 << 21, 15 << 20)
_SEPARATE_STEPS = 1 << 16, 1 << 19
_MOST_SWEPT_GROWTH = 3  # of another form over the first
_MOST_CHEAP_INPUTS = 21  # every row of these takes no longer than a sweep
_PATIENCE = 4  # simulate every row once that takes this many times the work so far


@dataclass
class _Method:
    work: Iterator[object]
    share: float
    used: float = 0.0
    pause: float = 0.0  # after each turn, in which only the others work


def settle(miter: Miter, deadline: Deadline, other_forms: OtherForms) -> list[int] | None:
    """A row on which some pair differs, or `None` once all pairs are proved equal."""
    try:
        classes = Classes(miter, deadline)
        compare_outputs(classes, min(32 * len(classes.nodes), _FIRST_STEPS))
        if not classes.settled:
            _sweep_lightly(classes, deadline)
            _take_turns(miter, classes, deadline, other_forms)
    except RowFound as found:
        return found.row
    return None


def _take_turns(
    miter: Miter, classes: Classes, deadline: Deadline, other_forms: OtherForms
) -> None:
    def add_form(other: Miter | None) -> None:
        if other is not None:
            forms.append(form := Classes(other, deadline))
            methods.extend(_diagramming(form, deadline))
            if len(other.network) <= _MOST_SWEPT_GROWTH * len(miter.network):
                _sweep_lightly(form, deadline)
                methods.append(_sweeping(form, deadline))

    def go_on_with(form: Classes) -> None:
        forms.append(form)
        methods.append(_Method(_sweeps(form, deadline), 1, min(m.used for m in methods)))

    forms, late = [classes], _LATE_DELAY + _HEAD_START * len(classes.nodes)
    algebra = _algebra(other_forms, deadline, go_on_with)
    early = _LATE_DELAY if classes.likeness < _LEAST_LIKENESS else late
    methods = [
        _sweeping(classes, deadline),
        _Method(_solver_alone(classes, deadline), 1),
        *_diagramming(classes, deadline),
        _Method(map(add_form, other_forms.unfolded), 1, pause=_NEXT_FORM_DELAY),
        _Method(_gates_alone(other_forms, deadline, go_on_with), _LATE_SHARE, late),
        _Method(itertools.takewhile(bool, algebra), _GAINING_SHARE, early),
        _Method(algebra, _LATE_SHARE, late),
        _Method(_random_rows(miter, deadline), 0.25, _RANDOM_ROWS_DELAY),
    ]
    while not any(form.settled for form in forms):
        deadline.check()
        started, method = deadline.spent, min(methods, key=lambda method: method.used)
        smallest = min(forms, key=lambda form: len(form.nodes))
        if _can_afford_every_row(smallest, deadline.spent):
            _simulate_every_row(smallest, deadline)
        elif next(method.work, StopIteration) is StopIteration:
            methods.remove(method)
        method.used += (deadline.spent - started) / method.share + method.pause


def _sweeping(classes: Classes, deadline: Deadline) -> _Method:
    return _Method(_sweeps(classes, deadline), 1, -_HEAD_START * len(classes.nodes))


def _diagramming(classes: Classes, deadline: Deadline) -> list[_Method]:
    return [_Method(work(classes, deadline), 0.2) for work in (_diagrams, _separate_diagrams)]


def _sweep_lightly(classes: Classes, deadline: Deadline) -> None:
    classes.explore(most_batches=2, least_splits=0)
    sweep_light_edits(classes, deadline)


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


def _diagrams(classes: Classes, deadline: Deadline) -> Iterator[None]:
    for steps, deep_first in itertools.product(_LATER_STEPS, (True, False)):
        compare_outputs(classes, steps, deep_first)
        deadline.spend(steps / _STEPS_A_UNIT)
        yield


def _separate_diagrams(classes: Classes, deadline: Deadline) -> Iterator[None]:
    """Start afresh wherever the steps run out: outputs may each need their own order."""
    for steps, deep_first in itertools.product(_SEPARATE_STEPS, (True, False)):
        done = 0
        while done < len(classes.pairs):
            done += max(1, compare_outputs(classes, steps, deep_first, skip=done))
            deadline.spend(steps / _STEPS_A_UNIT + len(classes.pairs) / 10)
            yield


def _gates_alone(
    other_forms: OtherForms, deadline: Deadline, go_on_with: Callable[[Classes], None]
) -> Iterator[None]:
    """Ask the solver only about gates' outputs: the insides of wide gates are mostly near-twins."""
    if other_forms.by_gates:
        miter, outputs = other_forms.by_gates()
        deadline.spend(_PER_LOWERED_NODE * len(miter.network))
        classes = Classes(miter, deadline, keep_all=True)
        classes.explore(most_batches=40, least_splits=10)
        yield from Sweeper(classes, _GATES_EFFORT, deadline, outputs).run()
        if classes.settled or 2 * len(classes.nodes) < len(miter.network):
            go_on_with(classes)


def _algebra(
    other_forms: OtherForms, deadline: Deadline, go_on_with: Callable[[Classes], None]
) -> Iterator[bool]:
    """After each piece of work, whether the algebra is still gaining ground."""
    if miter := other_forms.in_adders():
        algebra = Algebra(miter, deadline)
        for _ in algebra.run():
            yield algebra.is_gaining
        go_on_with(algebra.classes)


def _random_rows(miter: Miter, deadline: Deadline) -> Iterator[None]:
    """Millions of uniform rows a second, for differences too rare for the sweep's few."""
    network, generator = miter.network, np.random.default_rng(0).bit_generator
    simulator = NetworkSimulator(network, [miter.target()])
    words = words_at_once(network, network.source_count)
    while True:
        batch = generator.random_raw((network.source_count, words))
        (differing,) = simulator.run(batch, threads=1)
        if differing.any():
            word = (differing != 0).argmax()
            raise RowFound((batch[:, word] >> lowest_bit(int(differing[word])) & 1).tolist())
        deadline.spend(len(network) * words / _NODE_WORDS_A_UNIT + batch.size / 300)
        yield


def _can_afford_every_row(classes: Classes, spent: float) -> bool:
    inputs = len(classes.sources_read)
    affordable = _PATIENCE * spent * _NODE_WORDS_A_UNIT
    return inputs <= _MOST_CHEAP_INPUTS or len(classes.nodes) * word_count(inputs) <= affordable


def _simulate_every_row(classes: Classes, deadline: Deadline) -> None:
    miter = miter_over(classes.sources_read, classes.nodes, classes.pairs)
    if (bits := first_row(miter.network, miter.target(), deadline)) is not None:
        values = dict(zip(classes.sources_read, bits, strict=True))
        raise RowFound([values.get(node, 0) for node in range(1, classes.source_count + 1)])
    classes.mark_proved()
