"""Building one heap from the blocks' constructions, and what that costs in each style."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from threshold_logic.blocks.carries import CarryChain, carry_chain
from threshold_logic.blocks.columns import add_columns
from threshold_logic.blocks.digits import Style, Sums, largest_sum, weighed
from threshold_logic.blocks.intervals import sum_function
from threshold_logic.core.draft import TRUE
from threshold_logic.synthesis.limits import Limits

from .heaps import Heap
from .sketching import Sketch

# With free weights, these keep the wires linear in the size of a heap.
_WIDEST_COMPARISON, _WIDEST_ADDER, _WIDEST_COUNTER = 1025, 129, 16  # digits that one gate weighs
_FULL_LOOKAHEAD = 64
_LARGEST_FLAT_COUNTER = 64


class Shape(NamedTuple):
    """All that the gates of a heap depend on, without its literals."""

    columns: tuple[tuple[bool, ...], ...]  # for each bit, whether it is the constant 1
    digits: tuple[int, ...]
    carries: tuple[int, ...]
    functions: tuple[tuple[int, ...], ...]
    chosen: tuple[int, ...]

    @property
    def is_tall(self) -> bool:
        """Whether it is more than two numbers and a carry in."""
        return len(self.columns[0]) > 3 or any(len(column) > 2 for column in self.columns[1:])


class Plan(NamedTuple):
    """One way to build a heap."""

    style: Style
    gates: int
    delays: tuple[int, ...]  # from the latest bit to each output
    enable_delay: int  # from the enable to the last chosen digit

    @property
    def delay(self) -> int:
        """The levels that it adds to a path."""
        return max(self.delays, default=0) + self.enable_delay


def shape_of(heap: Heap) -> Shape:
    """The heap without its literals."""
    return Shape(
        tuple(tuple(bit == TRUE for bit in column) for column in heap.columns),
        tuple(heap.digits),
        tuple(heap.carries),
        tuple(heap.functions.values()),
        tuple(place for place, _, _ in heap.chosen.values()),
    )


class BuiltHeap:
    """The gates of a heap in a draft. Those that nothing comes to read are pruned later.

    Attributes:
        outputs: The draft's literals, in the order of `Heap.outputs`.
    """

    def __init__(self, sums: Sums, shape: Shape, columns: list[list[int]]) -> None:
        self._enabled: list[int] = []
        self._sums, self._columns = sums, columns
        self.outputs = self._digits(shape) if shape.digits else []
        self.outputs += [self._chain.into(place) for place in shape.carries]
        self.outputs += [sum_function(sums, columns, changes) for changes in shape.functions]

    def enabled_digit(self, place: int, enable: int) -> int:
        """A digit ANDed with the enable, in no more gates than the digit alone takes."""
        self._enabled = self._enabled or self._chain.digits(enable)
        return self._enabled[place]

    def _digits(self, shape: Shape) -> list[int]:
        width = len(self._columns)
        if shape.digits == (width,) and width > _WIDEST_ADDER and not shape.is_tall:
            # The unread digits of a long comparison would take thousands of wires each.
            return [self._chain.into(width)]
        if shape.carries or shape.chosen:
            digits = [*self._chain.digits(), self._chain.into(width)]
        else:
            digits = add_columns(self._sums, self._columns, max(shape.digits) + 1)
        return [digits[place] for place in shape.digits]

    @cached_property
    def _chain(self) -> CarryChain:
        return carry_chain(self._sums, self._columns)


@lru_cache(maxsize=512)
def plans_for(shape: Shape, max_weight: int | None, max_fan_in: int | None) -> list[Plan]:
    """The ways to build a heap, smallest first, each faster than the one before."""
    tried = [_planned(shape, style) for style in _styles(shape, Limits(max_fan_in, max_weight))]
    plans: list[Plan] = []
    for plan in sorted(tried, key=lambda plan: (plan.gates, plan.delay)):
        if not plans or plan.delay < plans[-1].delay:
            plans.append(plan)
    return plans


def _styles(shape: Shape, limits: Limits) -> Iterator[Style]:
    heights = [len(column) for column in shape.columns]
    tall = shape.is_tall
    sums = any(place < len(heights) for place in shape.digits)
    widest = _WIDEST_COUNTER if tall else _WIDEST_ADDER if sums else _WIDEST_COMPARISON
    widest = _WIDEST_COMPARISON if shape.functions and not shape.digits else widest
    weight = min(limits.max_weight or 1 << widest, (1 << widest) - 1)
    base = Style(weight, limits.max_fan_in, rows=2)
    if tall:
        yield from (base._replace(rows=rows) for rows in (None, 4))
        fast = base._replace(lookahead=_FULL_LOOKAHEAD)
        for radix, digits in ((2, 3), (2, 1), (3, 1), (4, 1)):
            yield fast._replace(radix=radix, run=digits, max_weight=min(weight, 255))
        if largest_sum(weighed([[TRUE] * height for height in heights])) <= _LARGEST_FLAT_COUNTER:
            yield fast._replace(radix=_LARGEST_FLAT_COUNTER, run=1)
    for lookahead in (0, 1, _FULL_LOOKAHEAD) if len(heights) > 2 else (0,):
        for run in (None, 3, 2, 1) if sums and len(heights) > 1 else (None,):
            if not tall or (run, lookahead) in ((None, 0), (None, 1), (3, 1), (1, _FULL_LOOKAHEAD)):
                yield base._replace(run=run, lookahead=lookahead)
                if shape.chosen and not lookahead:  # the enable leaves room for a column less
                    yield base._replace(run=run, block=max(weight.bit_length() - 2, 1))


def _planned(shape: Shape, style: Style) -> Plan:
    """Sketch the heap on its own, and measure it."""
    sketch = Sketch(style)
    columns = [[TRUE if one else sketch.source() for one in column] for column in shape.columns]
    enable = sketch.source()
    built = BuiltHeap(sketch, shape, columns)
    outputs = list(built.outputs)
    for position, place in enumerate(shape.digits):
        if place in shape.chosen:
            outputs[position] = built.enabled_digit(place, enable)
    levels = sketch.levels()
    delays = tuple(int(levels[literal >> 1]) for literal in outputs)
    enable_delay = int(max(sketch.levels(enable))) if shape.chosen else 0
    return Plan(style, sketch.gates(outputs), delays, enable_delay)
