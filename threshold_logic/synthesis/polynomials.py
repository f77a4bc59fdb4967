"""Boolean functions as sums of products with integer coefficients.

NOT is `1 - p` and AND is a product, so the sum is the function's value, 0 or 1, on every row.
"""

from __future__ import annotations

from typing import TypeAlias

Product: TypeAlias = frozenset[int]  # of literals
Polynomial: TypeAlias = dict[Product, int]

ONE: Product = frozenset()


def variable(literal: int) -> Polynomial:
    """The polynomial of one literal."""
    return {frozenset((literal,)): 1}


def complement(polynomial: Polynomial) -> Polynomial:
    """NOT."""
    result = {product: -share for product, share in polynomial.items()}
    _add(result, ONE, 1)
    for product, share in result.items():
        if len(product) == 1 and share == -result.get(ONE, 0):  # 1 - x is ~x
            del result[product], result[ONE]
            _add(result, frozenset(literal ^ 1 for literal in product), -share)
            break
    return result


def multiplied(left: Polynomial, right: Polynomial) -> Polynomial:
    """AND."""
    if len(left) > len(right):
        left, right = right, left
    result: Polynomial = {}
    for product, share in left.items():
        clashing = frozenset([literal ^ 1 for literal in product])
        for other, other_share in right.items():
            if clashing.isdisjoint(other):
                _add(result, product | other, share * other_share)
    return result


def are_independent(left: Polynomial, right: Polynomial) -> bool:
    """Whether they share no signal, so that their product is as short as they are."""
    signals = ONE.union(*right)
    return all(x not in signals and x ^ 1 not in signals for x in ONE.union(*left))


def shortened(polynomial: Polynomial) -> Polynomial:
    """Join pairs of terms by `c*x + c*~x = c` and `c - c*x = c*~x`, until no pair is left."""
    result = dict(polynomial)
    while len(result) > 1 and _join_pairs(result):
        pass
    return result


def _join_pairs(terms: Polynomial) -> bool:
    # A product's key is a sum over its literals, so its neighbours are found without being built.
    keys = {sum([literal**5 for literal in product]): product for product in terms}
    joined = False
    for key, product in keys.items():
        for literal in sorted(product):
            if (share := terms.get(product)) is None:
                break
            rest = key - literal**5
            if rest in keys or rest + (literal ^ 1) ** 5 in keys:
                shorter = product - {literal}
                opposite = shorter | {literal ^ 1}
                if terms.get(opposite) == share:
                    del terms[product], terms[opposite]
                    _add(terms, shorter, share)
                    joined = True
                elif terms.get(shorter) == -share:
                    del terms[product], terms[shorter]
                    _add(terms, opposite, -share)
                    joined = True
    return joined


def _add(polynomial: Polynomial, product: Product, share: int) -> None:
    if total := polynomial.get(product, 0) + share:
        polynomial[product] = total
    else:
        del polynomial[product]
