"""The perceptron learning rule, in exact arithmetic."""

from __future__ import annotations

import random
import warnings
from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, overload

from threshold_logic.core import Gate, InputError, InputTypeError
from threshold_logic.core.exact import NumberLike, exact
from threshold_logic.core.ports import checked_count
from threshold_logic.core.progress import Progress
from threshold_logic.core.text import clipped, columns, counted, shown

from .grid import Grid
from .perceptron import Learner, Rule
from .points import read_grid
from .witness import Point, point_text

_UPDATES_PER_CHECKPOINT = 64
_MOST_UPDATES_SHOWN = 24
_MOST_TERMS_SHOWN = 16


class ConvergenceWarning(UserWarning):
    """`train` stopped while its gate still had some point wrong."""


class Update(NamedTuple):
    """One correction by the perceptron rule.

    Attributes:
        epoch: The pass over the points in which it came, counted from 1.
        point: The point that the gate had wrong.
        label: The output, 0 or 1, that the point should give.
        gate: The gate after the correction.
    """

    epoch: int
    point: Point
    label: int
    gate: Gate


class History(Sequence[Update]):
    """Every `Update` in order. The gates are replayed when read, so long runs stay small."""

    def __init__(self, rule: Rule) -> None:
        self._rule = rule
        self._indices, self._epochs = array("L"), array("L")
        self._checkpoints: list[list[int]] = []

    def _record(self, learner: Learner, index: int, epoch: int) -> None:
        if len(self) % _UPDATES_PER_CHECKPOINT == 0:
            self._checkpoints.append(learner.state())
        self._indices.append(index)
        self._epochs.append(epoch)

    def _replay(self, first: int) -> Iterator[Update]:
        rule, block = self._rule, first // _UPDATES_PER_CHECKPOINT
        state = self._checkpoints[block] if self else rule.start
        for number in range(block * _UPDATES_PER_CHECKPOINT, len(self)):
            index = self._indices[number]
            state = rule.corrected(state, index)
            if number >= first:
                point, label = rule.data.point(index), int(rule.labels[index])
                yield Update(self._epochs[number], point, label, rule.gate(state))

    def __iter__(self) -> Iterator[Update]:
        return self._replay(0)

    def __len__(self) -> int:
        return len(self._indices)

    @overload
    def __getitem__(self, index: int) -> Update: ...
    @overload
    def __getitem__(self, index: slice) -> list[Update]: ...
    def __getitem__(self, index: int | slice) -> Update | list[Update]:
        if isinstance(index, slice):
            return [self[number] for number in range(len(self))[index]]
        if not -len(self) <= index < len(self):
            raise IndexError(f"there is no history[{index}] in {counted(len(self), 'update')}")
        return next(self._replay(range(len(self))[index]))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Sequence):
            return NotImplemented
        return len(self) == len(other) and all(a == b for a, b in zip(self, other, strict=True))

    def __repr__(self) -> str:
        """A table of the updates, without the middle of a long run."""
        if not self:
            return "<History of 0 updates>"
        half, numbers = _MOST_UPDATES_SHOWN // 2, range(len(self))
        listed = numbers if len(self) <= 2 * half else [*numbers[:half], *numbers[-half:]]
        lines = columns([["update", "epoch", "point", "label", "gate"], *map(self._cells, listed)])
        if len(listed) < len(self):
            lines.insert(half + 1, f"... {len(self) - len(listed):,} more")
        return "\n".join(lines)

    def _cells(self, number: int) -> list[str]:
        epoch, point, label, gate = self[number]
        rule = gate.inequality(self._rule.data.inputs, _MOST_TERMS_SHOWN)
        return [str(number + 1), str(epoch), clipped(point_text(point)), str(label), f"[{rule}]"]


@dataclass(frozen=True, repr=False)
class Training:
    """Where the perceptron rule ended, and how it got there.

    Attributes:
        gate: The last gate.
        history: A sequence with an `Update` for each correction.
        start: The gate before the first correction.
        epochs: The passes made over the points.
        mistakes: How many points the last gate has wrong.
        cycled: Whether the rule came back to an earlier gate, so that it would never end.
    """

    gate: Gate
    history: Sequence[Update]
    start: Gate
    epochs: int
    mistakes: int
    cycled: bool
    _data: Grid

    @property
    def inputs(self) -> tuple[str, ...]:
        """The input names."""
        return self._data.inputs

    @property
    def points(self) -> tuple[Point, ...]:
        """The points, in exact numbers."""
        return self._data.listed.points

    @property
    def labels(self) -> tuple[int, ...]:
        """The 0 or 1 that each point should give."""
        return self._data.listed.labels

    @property
    def converged(self) -> bool:
        """Whether the last gate has every point right."""
        return not self.mistakes

    def __bool__(self) -> bool:
        return self.converged

    def __str__(self) -> str:
        rule = f"[{self.gate.inequality(self.inputs, _MOST_TERMS_SHOWN)}]"
        work = f"{counted(len(self.history), 'update')}, by epoch {self.epochs:,}"
        if self.converged:
            return f"converged to {rule} after {work}"
        wrong = f"{self.mistakes:,} of {counted(len(self._data.labels), 'point')} wrong"
        advice = (
            "The weights go round in a cycle, so no gate fits; separate() shows why."
            if self.cycled
            else "Raise epochs, or ask separate() whether any gate fits."
        )
        return f"did not converge: after {work}, {rule} has {wrong}. {advice}"

    def __repr__(self) -> str:
        return f"<Training: {self}>"


def train(
    f: Any,
    labels: Iterable[Any] | None = None,
    *,
    epochs: int = 1000,
    rate: NumberLike = 1,
    start: Gate | None = None,
    seed: int | None = None,
    inputs: str | Iterable[str] | None = None,
    output: str | None = None,
    dialect: str = "standard",
) -> Training:
    """Learn a gate with the perceptron rule, keeping every update.

    Where the gate should fire and does not, `rate * point` is added to the weights and `rate`
    taken from the threshold; where it should not and does, the reverse. If the rule stops with
    a point still wrong, a `ConvergenceWarning` says so.

    Args:
        f: A function, whose don't-cares are left out, or points.
        labels: For points, 0 and 1, or -1 and 1.
        epochs: The most passes over the points.
        rate: The size of a step.
        start: The first gate. By default its weights and threshold are 0.
        seed: Shuffle the points before each pass. By default they keep their order.
        inputs: The names and order of the inputs.
        output: Which output to learn, if there are several.
        dialect: How to read expression text.

    Examples:
        >>> training = train("a nand b")
        >>> training.converged, training.gate
        (True, Gate(weights=(-2, -1), threshold=-3))
        >>> training.history[0]
        Update(epoch=1, point=(0, 0), label=1, gate=Gate(weights=(0, 0), threshold=-1))
    """
    checked_count(epochs, "epochs", 1)
    if (step := exact(rate, "rate")) <= 0:
        raise InputError(f"rate must be above 0, not {rate}")
    shuffler = None if seed is None else random.Random(checked_count(seed, "seed"))
    data = read_grid(f, labels, inputs, output, dialect)
    rule = Rule(data, _checked_start(start, len(data.inputs)), step)
    training = _run(rule, epochs, shuffler)
    if not training.converged:
        warnings.warn(f"train {training}", ConvergenceWarning, stacklevel=2)
    return training


def _checked_start(start: object, width: int) -> Gate:
    if start is None:
        return Gate([0] * width, 0)
    if not isinstance(start, Gate):
        raise InputTypeError(f"start must be a Gate, not {shown(start)}")
    if len(start.weights) != width:
        raise InputError(
            f"start has {counted(len(start.weights), 'weight')}; give one for each of the "
            f"{counted(width, 'input')}"
        )
    return start


def _run(rule: Rule, epochs: int, shuffler: random.Random | None) -> Training:
    learner, history, order = rule.learner(), History(rule), list(range(len(rule.labels)))
    seen = {tuple(rule.start)}
    cycled = False
    with Progress("Training", epochs) as progress:
        for epoch in range(1, epochs + 1):
            if shuffler is not None:
                shuffler.shuffle(order)
                learner.reorder(order)
            updates = len(history)
            for index in learner.wrong_points():
                history._record(learner, index, epoch)
                learner.correct(index)
            if len(history) == updates:
                break
            # On separable points the rule ends, so it never meets the same gate twice.
            if cycled := (state := tuple(learner.state())) in seen:
                break
            seen.add(state)
            progress.advance()
    mistakes = sum(1 for _ in learner.wrong_points())
    gate, start = rule.gate(learner.state()), rule.gate(rule.start)
    return Training(gate, history, start, epoch, mistakes, cycled, rule.data)
