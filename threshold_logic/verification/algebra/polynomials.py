"""Integer polynomials in a network's nodes, each of which is 0 or 1."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TypeAlias

Monomial: TypeAlias = tuple[int, ...]  # its variables, in order
Polynomial: TypeAlias = dict[Monomial, int]  # no coefficient is 0


def weighted_sum(parts: Iterable[tuple[int, Polynomial]]) -> Polynomial:
    """The sum of some multiples of polynomials."""
    total: Polynomial = {}
    for factor, polynomial in parts:
        for monomial, coefficient in polynomial.items():
            total[monomial] = total.get(monomial, 0) + factor * coefficient
    return {monomial: coefficient for monomial, coefficient in total.items() if coefficient}


def inverse(polynomial: Polynomial) -> Polynomial:
    """The NOT of a polynomial whose values are 0 or 1."""
    return weighted_sum([(1, {(): 1}), (-1, polynomial)])


def product(first: Polynomial, second: Polynomial) -> Polynomial:
    """The product, in which a node's square is the node."""
    return weighted_sum(
        (a * b, {united(x, y): 1}) for x, a in first.items() for y, b in second.items()
    )


def parity(first: Polynomial, second: Polynomial) -> Polynomial:
    """The XOR of two polynomials whose values are 0 or 1."""
    return weighted_sum([(1, first), (1, second), (-2, product(first, second))])


def united(first: Monomial, second: Monomial) -> Monomial:
    """The product of two monomials."""
    return tuple(sorted({*first, *second})) if first and second else first or second


def odd_terms(polynomial: Polynomial) -> list[Monomial]:
    """What is left of a polynomial modulo 2."""
    return [monomial for monomial, coefficient in polynomial.items() if coefficient & 1]
