"""Finding products of two numbers, and squares, among the terms of a polynomial.

Whatever is found is subtracted exactly, so a poor guess costs gates and nothing else.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from threshold_logic.core.draft import FALSE

from .algebra import Change, Polynomial, Variables, negated

_LEAST_BITS = 8  # of a factor; narrower ones gain nothing by being split
_SHARES = (0, 0.2, 0.5)  # of the rows, which are fuller than one that is tried

Row = dict[int, tuple[int, int]]  # by variable, the place and sign of its product with another


class Product(NamedTuple):
    """`sign * 2**shift * left * right`, of numbers given by their literals, lowest first."""

    left: tuple[int, ...]
    right: tuple[int, ...]
    sign: int
    shift: int

    def terms(self, variables: Variables) -> Change:
        """Its polynomial. The shift must not be negative."""
        left, right = (
            variables.linear((bit, 1 << place) for place, bit in enumerate(number))
            for number in (self.left, self.right)
        )
        change: Change = defaultdict(int)
        for x, a in left.items():
            scaled = self.sign * a << self.shift
            for y, b in right.items():
                change[x | y] += scaled * b
        return change


def factor(total: Polynomial, variables: Variables) -> tuple[list[Product], Polynomial]:
    """Products and a rest that add up to the total times a power of two.

    The rest is that much wider, which makes room for products whose lowest terms are not there.
    """
    products: list[Product] = []
    rest = total
    while True:
        gains = {guess: _gain(rest, guess, variables) for guess in dict.fromkeys(_guesses(rest))}
        if max(gains.values(), default=0) < _LEAST_BITS * _LEAST_BITS // 2:
            return products, rest
        products.append(max(gains, key=gains.__getitem__))
        extra = max(-products[-1].shift, 0)
        products = [product._replace(shift=product.shift + extra) for product in products]
        rest = rest.widened(extra)
        rest.add(negated(products[-1].terms(variables)))


def _gain(total: Polynomial, product: Product, variables: Variables) -> int:
    """How many fewer terms take a gate once the product is subtracted."""
    wider = total.widened(-product.shift) if product.shift < 0 else total
    return -wider.growth(negated(product._replace(shift=max(product.shift, 0)).terms(variables)))


def _guesses(total: Polynomial) -> Iterator[Product]:
    """From pairs of crossing rows: the fullest, which truncation spares, and more usual ones."""
    rows: defaultdict[int, Row] = defaultdict(dict)
    for monomial in total.terms:
        if len(monomial) == 2 and abs(amount := total.signed(monomial)).bit_count() == 1:
            x, y = monomial
            rows[x][y] = rows[y][x] = amount.bit_length() - 1, -1 if amount < 0 else 1

    def pick(literals: Iterable[int], share: float) -> int | None:
        full = sorted((-len(rows[x]), x) for x in literals if len(rows[x]) >= _LEAST_BITS)
        return full[int(share * len(full))][1] if full else None

    for share in _SHARES:
        if (first := pick(rows, share)) and (second := pick(rows[first], share)):
            yield _product_through(rows, first, second)


def _product_through(rows: dict[int, Row], x: int, y: int) -> Product:
    (place, sign), common = rows[x][y], rows[x].keys() & rows[y].keys()
    if 2 * len(common) < len(rows[y]):
        (left, low, one), (right, other_low, other) = _number(rows[x]), _number(rows[y])
        return Product(left, right, sign * one * other, low + other_low - place)
    # A square has no product of x with itself, but a third bit says what that would weigh.
    third = min(common, key=lambda z: (rows[x][z], z))
    (with_x, x_sign), (with_y, y_sign) = rows[x][third], rows[y][third]
    place, sign = place + with_x - with_y, sign * x_sign * y_sign
    number, low, _ = _number(rows[x] | {x: (place, sign)})
    return Product(number, number, sign, 2 * low - place - 1)


def _number(row: Row) -> tuple[tuple[int, ...], int, int]:
    """A row as a number: its literals, its lowest place, and the sign that most of it has."""
    sign = 1 if sum(sign for _, sign in row.values()) >= 0 else -1
    bits = {place: x ^ (own != sign) for x, (place, own) in sorted(row.items())}
    return tuple(bits.get(at, FALSE) for at in range(min(bits), max(bits) + 1)), min(bits), sign
