"""Separating labelled real points."""

from __future__ import annotations

from fractions import Fraction
from itertools import count
from math import ceil, floor

from threshold_logic.core import Gate, LimitError

from .clock import Clock
from .floating import guess
from .points import Grid
from .result import Answer
from .samples import PointSamples, nearest_zero
from .unordered import MAX_SEARCHED_WIDTH, Unordered, Weights
from .witness import Witness

MAX_POINT_WIDTH = 1000

_MOST_WIDTH_WITHOUT_HIGHS = 8


def separate_points(data: Grid, clock: Clock) -> Answer:
    """Decide the points exactly, however badly scaled or nearly degenerate they are."""
    width = len(data.inputs)
    if width > MAX_POINT_WIDTH:
        raise LimitError(
            f"the points have {width:,} coordinates; separate takes up to {MAX_POINT_WIDTH:,}. "
            "Use train, or fewer features."
        )
    if len(set(data.labels)) == 1:
        return Answer(Gate([0] * width, -data.labels[0]), least=True)
    samples = PointSamples(data)
    found = _repeated_point(samples) or _weights(samples, clock)
    if isinstance(found, Witness):
        return Answer(witness=found)
    gap = samples.gap(found.values)
    threshold = nearest_zero(gap) if samples.scale == 1 else _short_decimal(gap, samples.scale)
    return Answer(samples.checked(Gate(found.values, threshold)), least=found.least)


def _repeated_point(samples: PointSamples) -> Witness | None:
    """The simplest witness: one point with both labels."""
    seen: dict[object, int] = {}
    labels = samples.labels.tolist()
    for index, point in enumerate(samples.matrix):
        first = seen.setdefault(tuple(point.tolist()), index)
        if labels[first] != labels[index]:
            return samples.witness({first: 1, index: 1})
    return None


def _weights(samples: PointSamples, clock: Clock) -> Witness | Weights:
    answer, support = None, None
    if samples.width > _MOST_WIDTH_WITHOUT_HIGHS:
        answer, support = guess(samples)
    if isinstance(answer, Witness):
        return answer
    if answer is not None and samples.width > MAX_SEARCHED_WIDTH:
        return Weights(answer, least=False)
    search = Unordered(samples)
    if support is not None:
        search.include(support)
    answer = answer or search.decide()
    return answer if isinstance(answer, Witness) else search.minimise(answer, clock)


def _short_decimal(gap: range, scale: int) -> Fraction:
    """A threshold in the middle half of the gap, so that no measured point lies on the line."""
    low = Fraction(3 * gap.start + gap.stop, 4 * scale)
    high = Fraction(gap.start + 3 * gap.stop, 4 * scale)
    # Try powers of ten, from one that is longer than the gap downward.
    units = (Fraction(10) ** digits for digits in count(ceil(high - low).bit_length() // 3 + 1, -1))
    unit = next(unit for unit in units if ceil(low / unit) <= high / unit)
    return unit * nearest_zero(range(ceil(low / unit), floor(high / unit) + 1))
