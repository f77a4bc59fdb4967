"""Products as weighted ANDs, with fewer of them than pairs of bits (Karatsuba, 1962).

A counter takes in dozens of bits per gate, so the ANDs are nearly all of a multiplier, and it
costs little that the halves' products are added in twice.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache

from threshold_logic.core.draft import FALSE, TRUE

Number = Sequence[int]  # literals, lowest first

MOST_SPLITS = 4  # more would add many wires and levels, and save few gates

_BIT_COST, _DIGIT_COST = 0.05, 1.25  # in gates: of a bit to be counted, and of a digit of a sum
_SPLIT_COST = 8  # gates, for the taller columns
_LEAST_SPLIT = 8  # bits


class Products:
    """Collects the weighted bits of a sum of products, modulo `2**width`.

    Args:
        width: The digits of the sum.
        both: Makes the AND of two literals.
        add: Makes the digits of the sum of two numbers.

    Attributes:
        weights: By literal, what it weighs so far.
    """

    def __init__(
        self, width: int, both: Callable[[int, int], int], add: Callable[[Number, Number], Number]
    ) -> None:
        self._width, self._both, self._add = width, both, add
        self.weights: defaultdict[int, int] = defaultdict(int)

    def multiply(self, a: Number, b: Number, scale: int, levels: int) -> None:
        """Add `scale * a * b`, with at most `levels` additions before any AND."""
        room = self._width + 1 - (scale & -scale).bit_length()
        a, b = sorted((a[: max(room, 0)], b[: max(room, 0)]), key=len, reverse=True)
        copies = len(list(signed_digits(scale, self._width)))
        _, half, saves = _best_split(len(a), len(b), a == b, room, levels, copies)
        low, high = slice(half), slice(half, None)
        if saves:
            self.multiply(a[low], b[low], scale - (scale << half), levels - 1)
            self.multiply(a[high], b[high], (scale << 2 * half) - (scale << half), levels - 1)
            left = self._add(a[low], a[high])
            right = left if a == b else self._add(b[low], b[high])
            self.multiply(left, right, scale << half, levels - 1)
        elif half and a == b:
            self.multiply(a[low], a[low], scale, levels)
            self.multiply(a[low], a[high], scale << half + 1, levels)
            self.multiply(a[high], a[high], scale << 2 * half, levels)
        elif half:
            self.multiply(a[low], b, scale, levels)
            self.multiply(a[high], b, scale << half, levels)
        else:
            for i, x in enumerate(a):
                for j, y in enumerate(b[: room - i]):
                    if x != FALSE and y != FALSE:
                        self.weights[x if x == y else self._both(x, y)] += scale << i + j


@lru_cache(maxsize=4096)
def _best_split(
    n: int, m: int, square: bool, room: int, levels: int, copies: int
) -> tuple[float, int, bool]:
    """The gates for n by m bits, the bits of the low half, and whether it is by three products.

    Only `room` columns count, and each bit goes into them `copies` times.
    """

    def cost(n: int, m: int, square: bool, shift: int, levels: int, times: int = 1) -> float:
        left = max(room - shift, 0)
        short, long = sorted((min(n, left), min(m, left)))
        return _best_split(long, short, square, min(left, n + m), levels, copies * times)[0]

    pairs = sum(min(i if square else m, room - i) for i in range(n))
    choices = [(pairs * (1 + _BIT_COST * copies), 0, False)]
    for half in sorted({n // 2, (n + 1) // 2}) if levels and m >= _LEAST_SPLIT else ():
        if square:
            parts = cost(half, half, True, 0, levels) + cost(
                half, n - half, False, half + 1, levels
            )
            parts += cost(n - half, n - half, True, 2 * half, levels)
        else:
            parts = cost(half, m, False, 0, levels) + cost(n - half, m, False, half, levels)
        choices.append((parts + 1, half, False))
        if m > half:
            left, right = (max(half, bits - half) + 1 for bits in (n, m))
            parts = _SPLIT_COST + _DIGIT_COST * (left if square else left + right)
            parts += cost(half, half, square, 0, levels - 1, 2)
            parts += cost(n - half, m - half, square, half, levels - 1, 2)
            choices.append((parts + cost(left, right, square, half, levels - 1), half, True))
    return min(choices)


def signed_digits(value: int, width: int) -> Iterator[tuple[int, int]]:
    """The fewest (place, sign) that add up to a value, modulo `2**width`."""
    while value and (place := (value & -value).bit_length() - 1) < width:
        sign = -1 if value >> place & 2 and place + 1 < width else 1
        yield place, sign
        value -= sign << place


def as_columns(weights: Mapping[int, int], width: int) -> list[list[int]]:
    """Columns with the same sum modulo `2**width`. A bit is subtracted by adding its inverse."""
    columns: list[list[int]] = [[] for _ in range(width)]
    constant = weights.get(TRUE, 0)
    for literal, weight in weights.items():
        for place, sign in signed_digits(weight, width) if literal > TRUE else ():
            columns[place].append(literal ^ (sign < 0))
            constant -= (sign < 0) << place
    for place, column in enumerate(columns):
        column += [TRUE] * (constant >> place & 1)
    return columns
