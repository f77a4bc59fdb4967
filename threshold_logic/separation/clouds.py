"""Separating labelled real points."""

from __future__ import annotations

from fractions import Fraction
from itertools import count
from math import ceil, floor

import numpy as np

from threshold_logic.core import Gate, LimitError

from .clock import Clock
from .floating import guess
from .grid import Grid
from .overlap import Overlap
from .result import Answer
from .samples import PointSamples, nearest_zero
from .unordered import MAX_SEARCHED_WIDTH, Unordered, Weights
from .witness import Witness

MAX_POINT_WIDTH = 1000

_MOST_NUMBERS_WITHOUT_FLOATS = 32
_ALLOWANCE = 2.0, 10_000  # seconds and steps; the seconds matter only with very many points
# On a coarse grid the linear program bounds the weights well, so the search reaches further.
_MOST_COARSE_VALUE, _MOST_BRIEF_WIDTH = 256, {False: 10, True: 24}
_MOST_BRIEF_TOTAL = 64  # among wider points, a gate this light often has a lighter one nearby
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def separate_points(data: Grid, clock: Clock | None) -> Answer:
    """Decide the points exactly, however badly scaled or nearly degenerate they are.

    With no clock, the search for least weights is brief.
    """
    width = len(data.inputs)
    if width > MAX_POINT_WIDTH:
        raise LimitError(
            f"the points have {width:,} coordinates; separate takes up to {MAX_POINT_WIDTH:,}. "
            "Use train, or fewer features."
        )
    if data.labels.all() or not data.labels.any():
        return Answer(Gate([0] * width, -int(data.labels[0])), least=True)
    samples = PointSamples(data)
    found = _one_coordinate(data) or _repeated_point(samples) or _weights(samples, clock)
    if isinstance(found, Overlap):
        return Answer(witness_later=found.witness)
    if isinstance(found, Witness):
        return Answer(witness=found)
    gap = samples.gap(found.values)
    threshold = nearest_zero(gap) if samples.scale == 1 else _short_decimal(gap, samples.scale)
    return Answer(samples.checked(Gate(found.values, threshold)), least=found.least)


def _one_coordinate(data: Grid) -> Weights | None:
    """The simplest gate: one weight of 1 or -1."""
    if not (choices := list(data.deciding_coordinates())):
        return None
    if data.scale == 1:
        choices.sort(key=lambda choice: abs(nearest_zero(choice[2])))
    column, weight, _ = choices[0]
    return Weights([weight * (other == column) for other in range(len(data.inputs))], least=True)


def _repeated_point(samples: PointSamples) -> Witness | None:
    """The simplest witness: one point with both labels."""
    columns, labels = samples.estimates.columns, samples.labels
    bits = (columns * columns[-1] + 0.0).view(np.uint64)  # adding zero turns -0.0 into 0.0
    hashes = np.cumprod(np.full(len(bits), _MIXER)) @ (bits ^ bits >> np.uint64(32))
    true, false = np.sort(hashes[labels]), np.sort(hashes[~labels])
    shared = true[false.take(false.searchsorted(true), mode="clip") == true]
    seen: dict[object, int] = {}
    for index in np.flatnonzero(np.isin(hashes, shared)).tolist() if len(shared) else ():
        first = seen.setdefault(tuple(samples.coordinates(np.array([index]))[0].tolist()), index)
        if labels[first] != labels[index]:
            return samples.witness({first: 1, index: 1})
    return None


def _weights(samples: PointSamples, clock: Clock | None) -> Witness | Overlap | Weights:
    answer, support = None, None
    if samples.width * len(samples.labels) > _MOST_NUMBERS_WITHOUT_FLOATS:
        answer, support = guess(samples)
    if isinstance(answer, Witness | Overlap):
        return answer
    if answer is not None and not _is_worth_searching(samples, answer, clock):
        return Weights(answer, least=False)
    search = Unordered(samples)
    if support is not None:
        search.include(support)
    answer = answer or search.decide()
    if isinstance(answer, Witness):
        return answer
    return search.minimise(answer, clock or Clock(*_ALLOWANCE))


def _is_worth_searching(samples: PointSamples, weights: list[int], clock: Clock | None) -> bool:
    """Whether there is a fair chance of finding smaller weights, or of proving these least."""
    if samples.width > MAX_SEARCHED_WIDTH:
        return False
    if clock is not None:
        return not clock.allows_nothing
    is_narrow = samples.width <= _MOST_BRIEF_WIDTH[samples.estimates.unit <= _MOST_COARSE_VALUE]
    return is_narrow or sum(map(abs, weights)) <= _MOST_BRIEF_TOTAL


def _short_decimal(gap: range, scale: int) -> Fraction:
    """A threshold in the middle half of the gap, so that no measured point lies on the line."""
    low = Fraction(3 * gap.start + gap.stop, 4 * scale)
    high = Fraction(gap.start + 3 * gap.stop, 4 * scale)
    # Try powers of ten, from one that is longer than the gap downward.
    units = (Fraction(10) ** digits for digits in count(ceil(high - low).bit_length() // 3 + 1, -1))
    unit = next(unit for unit in units if ceil(low / unit) <= high / unit)
    return unit * nearest_zero(range(ceil(low / unit), floor(high / unit) + 1))
