"""What `separate` returns."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from itertools import compress
from typing import NamedTuple

from threshold_logic.convert import Function
from threshold_logic.core import Gate
from threshold_logic.core.frozen import Frozen

from .grid import Grid, LabelledPoints
from .points import labelled_points
from .witness import Point, Witness, contradiction

_MOST_TERMS_SHOWN = 32


class Answer(NamedTuple):
    """What the methods find: a gate, or a witness."""

    gate: Gate | None = None
    witness: Witness | None = None
    least: bool = False
    witness_later: Callable[[], Witness] | None = None


class Separation(Frozen):
    """Whether one gate can do a job: the gate if so, the proof if not. True when separable.

    Attributes:
        inputs: The input names, in the order of the weights and of the witness's rows.
        gate: A gate with integer weights that gives every label, or `None`.
        least: Whether the gate's weights are proved least. False if the search was cut short,
            and when there is no gate.
    """

    inputs: tuple[str, ...]
    gate: Gate | None
    least: bool
    _subject: Function | Grid
    _answer: Answer

    def __init__(self, subject: Function | Grid, answer: Answer) -> None:
        _check(answer.witness)
        vars(self).update(inputs=subject.inputs, gate=answer.gate, least=answer.least)
        vars(self).update(_subject=subject, _answer=answer)

    @cached_property
    def witness(self) -> Witness | None:
        """The rows that no gate can satisfy, or `None`."""
        later = self._answer.witness_later
        return self._answer.witness if later is None else _check(later())

    @cached_property
    def _examples(self) -> LabelledPoints:
        subject = self._subject
        return subject.listed if isinstance(subject, Grid) else labelled_points(subject)

    @property
    def points(self) -> tuple[Point, ...]:
        """The points that were judged: for a function, its rows without the don't-cares."""
        return self._examples.points

    @property
    def labels(self) -> tuple[int, ...]:
        """The 0 or 1 of each point."""
        return self._examples.labels

    @property
    def separable(self) -> bool:
        """Whether a line, or a hyperplane, separates the ones from the zeros."""
        return self.gate is not None

    def __bool__(self) -> bool:
        return self.separable

    def explain(self) -> str:
        """The gate's rule, or the contradiction that rules every gate out, in a few lines."""
        if self.witness is not None:
            return contradiction(self.witness, self.inputs)
        if self.least:
            return f"Separable: {self._rule()}. No gate does it with smaller integer weights."
        return (
            f"Separable: {self._rule()}. The gate is right, but its weights may not be least: "
            "the search for smaller ones was cut short."
        )

    def _rule(self) -> str:
        assert self.gate is not None
        weights, names = self.gate.weights, self.inputs
        if len(weights) > _MOST_TERMS_SHOWN:  # zeros would crowd out the terms that matter
            weights, names = tuple(filter(None, weights)), tuple(compress(names, weights))
        return f"[{Gate(weights, self.gate.threshold).inequality(names, _MOST_TERMS_SHOWN)}]"

    def __str__(self) -> str:
        return self.explain()

    def __repr__(self) -> str:
        if self.gate is None:
            return "<Separation: not separable; see .explain()>"
        return f"<Separation: {self._rule()}{'' if self.least else '; may not be least'}>"


def _check(witness: Witness | None) -> Witness | None:
    if witness is not None and not witness.balances():
        raise AssertionError("a witness did not balance; this is a bug in threshold_logic")
    return witness
