"""Adding columns of bits of any height, with counters as large as the limits allow."""

from __future__ import annotations

from collections import deque

from threshold_logic.core.draft import FALSE, TRUE

from .carries import carry_chain
from .digits import Columns, Style, Sums, largest_sum, weighed


def add_columns(sums: Sums, columns: Columns, width: int) -> list[int]:
    """The lowest `width` digits of the columns' sum."""
    heap = _without_repeated_constants(columns, width)
    while sums.style.rows is not None and _height(heap) > sums.style.rows:
        heap = _count_side_by_side(sums, heap)
    if _height(heap) > 2:
        return _count_in_turn(sums, heap)
    start = next((place for place, column in enumerate(heap) if len(column) > 1), width)
    digits = [column[0] if column else FALSE for column in heap[:start]]
    if start < width:
        stop = max(place for place, column in enumerate(heap) if column) + 1
        chain = carry_chain(sums, [list(column) for column in heap[start:stop]])
        digits += [*chain.digits(), chain.into(stop - start)]
    return (digits + [FALSE] * width)[:width]


def columns_reach(sums: Sums, columns: Columns, bound: int) -> int:
    """`sum >= bound`. Past one gate's limits, it is the top digit of the sum plus an offset."""
    terms = weighed(columns)
    total = largest_sum(terms)
    if not 0 < bound <= total:
        return TRUE if bound <= 0 else FALSE
    heaviest = max(bound, total - bound + 1, *(weight for _, weight in terms))
    if sums.style.holds(heaviest, len(terms)):
        return sums.reaches(terms, bound)
    top = total.bit_length()
    heap = _without_repeated_constants(columns, top + 1)
    for place, column in enumerate(heap):
        column += [TRUE] * ((1 << top) - bound >> place & 1)
    return add_columns(sums, heap, top + 1)[top]


def _without_repeated_constants(columns: Columns, width: int) -> list[deque[int]]:
    constant = sum(column.count(TRUE) << place for place, column in enumerate(columns))
    heap = [deque(bit for bit in column if bit > TRUE) for column in columns[:width]]
    heap += [deque() for _ in range(width - len(heap))]
    for place, column in enumerate(heap):
        column += [TRUE] * (constant >> place & 1)
    return heap


def _height(heap: list[deque[int]]) -> int:
    """The rows left to add. The lowest column that needs adding has room for a carry in."""
    heights = [len(column) for column in heap if len(column) > 1]
    return max([2 if heights[:1] == [3] else 0, *heights[heights[:1] == [3] :]])


def _count_side_by_side(sums: Sums, heap: list[deque[int]]) -> list[deque[int]]:
    """One round of counters, none of which reads another."""
    last_round = _height(heap) == 3
    result: list[deque[int]] = [deque() for _ in heap]
    for place, column in enumerate(heap):
        while len(column) > 1:
            size, saved = _best_counter(sums.style, heap, place)
            # A half adder saves no bit, but keeps a column from growing back to three.
            if saved <= 0 and not (last_round and result[place]):
                break
            _count(sums, heap, place, size, result)
        result[place].extendleft(column)
    return result


def _count_in_turn(sums: Sums, heap: list[deque[int]]) -> list[int]:
    """Counters from the lowest column up, each taking in what the one before carried."""
    for place, column in enumerate(heap):
        while len(column) > 1:
            size, _ = _best_counter(sums.style, heap, place, finishing=True)
            _count(sums, heap, place, size, heap)
    return [column[0] if column else FALSE for column in heap]


def _best_counter(
    style: Style, heap: list[deque[int]], start: int, finishing: bool = False
) -> tuple[int, int]:
    """How many bits, from a column up, to count together, and how many fewer come out.

    When `finishing`, a column that is taken whole is done with, which breaks a tie.
    """
    best, size, total = (2, 0), 0, 0
    for place in range(start, len(heap)):
        if place > start and total < 1 << (place - start):
            break
        for left in reversed(range(len(heap[place]))):
            size, total = size + 1, total + (1 << (place - start))
            if not style.counts(total, size):
                return best
            saved = size - min(total.bit_length(), len(heap) - start)
            if saved + (finishing and not left) > best[1]:
                best = size, saved
    return best


def _count(
    sums: Sums, heap: list[deque[int]], start: int, size: int, result: list[deque[int]]
) -> None:
    """Take the `size` lowest bits from a column up, and put their sum's digits in `result`."""
    terms, place = [], start
    for _ in range(size):
        while not heap[place]:
            place += 1
        terms.append((heap[place].popleft(), 1 << (place - start)))
    digits = sums.digits(terms, largest_sum(terms), sums.style.radix)
    for place, digit in enumerate(digits[: len(heap) - start], start):
        if digit != FALSE:
            result[place].append(digit)
