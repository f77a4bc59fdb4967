"""A whole-number dependence among the columns of a matrix, by p-adic lifting (Dixon).

Elimination on long integers would take minutes at a few hundred columns. Here it is done once,
modulo a small prime, and each further digit of the answer costs two matrix-vector products.
"""

from __future__ import annotations

import math

import numpy as np

from .simplex import Array, able_to_hold, magnitude

_PRIME = 33_554_393  # below 2^25, so that thousands of products add up within int64
_DIGIT_BITS = math.log2(_PRIME)
_SPARE_DIGITS = 3  # which make it unlikely that a wrong numerator looks short enough


def dependence(matrix: Array) -> list[int] | None:
    """A non-zero vector that the matrix takes to zero, or None if none was found."""
    rows, columns, inverse = _independent_part(matrix)
    free = next((c for c in range(matrix.shape[1]) if c not in columns), None)
    if free is None:
        return None
    square = matrix[np.ix_(rows, columns)]
    vector = [0] * matrix.shape[1]
    numerators, vector[free] = _solve(square, -matrix[rows, free], inverse)
    for column, numerator in zip(columns, numerators, strict=True):
        vector[column] = numerator
    return None if matrix.astype(object).dot(np.array(vector, object)).any() else vector


def _independent_part(matrix: Array) -> tuple[list[int], list[int], Array]:
    """Rows and columns of a largest square that is invertible modulo the prime, and its inverse."""
    height, width = matrix.shape
    work = np.hstack(((matrix % _PRIME).astype(np.int64), np.eye(height, dtype=np.int64)))
    unused = np.ones(height, bool)
    rows, columns = [], []
    for column in range(width):
        factors = work[:, column] % _PRIME
        if len(candidates := np.flatnonzero(unused & (factors != 0))):
            row = int(candidates[0])
            pivot = work[row] % _PRIME * pow(int(factors[row]), -1, _PRIME) % _PRIME
            work -= factors[:, None] * pivot  # reduced only when read
            work[row], unused[row] = pivot, False
            rows.append(row)
            columns.append(column)
    return rows, columns, work[rows, width:][:, rows] % _PRIME


def _solve(square: Array, target: Array, inverse: Array) -> tuple[list[int], int]:
    """The solution of `square . x = target`, as numerators and their common denominator."""
    both = np.column_stack((square, target)).astype(object)
    # Hadamard's bound on every determinant here.
    bound = math.isqrt(math.prod((both * both).sum(axis=1).tolist())) + 1
    half = int(bound.bit_length() / _DIGIT_BITS) + _SPARE_DIGITS
    digits = _lifted(_split(both), inverse, 2 * half)
    # Long products are the slow part. Half of the digits tell a numerator, once the denominator
    # is known; that needs them all, but seldom for more than one or two of the unknowns.
    modulus, denominator = _PRIME**half, 1
    lows, numerators = _joined(digits[:half]).tolist(), list[int]()
    for position, low in enumerate(lows):
        if abs(numerator := _centred(low * denominator, modulus)) > bound:
            value = low + modulus * _joined(digits[half:, position, None])[0]
            factor = _denominator(value * denominator % modulus**2, modulus**2, bound)
            numerators, denominator = [n * factor for n in numerators], denominator * factor
            numerator = _centred(numerator * factor, modulus)
        numerators.append(numerator)
    return numerators, denominator


def _lifted(places: Array, inverse: Array, count: int) -> Array:
    """The first digits of the solution, for a square and a last column given digit by digit."""
    depth, size = places.shape[:2]
    square = np.ascontiguousarray(places[:, :, :-1]).reshape(depth * size, size)
    residue = np.zeros((count + depth, size), np.int64)
    residue[:depth] = places[:, :, -1]
    digits, carry = np.empty((count, size), np.int64), np.zeros(size, np.int64)
    period = (1 << 62) // (_PRIME**2 * (size + 1))
    for place in range(count):
        digit = digits[place] = inverse.dot((residue[place] + carry) % _PRIME) % _PRIME
        window = residue[place : place + depth]
        window -= square.dot(digit).reshape(depth, size)
        carry = (window[0] + carry) // _PRIME
        if place % period == period - 1:  # pass on what has piled up, before it could overflow
            over, window[1:] = np.divmod(window[1:], _PRIME)
            residue[place + 2 : place + depth + 1] += over
    return digits


def _split(matrix: Array) -> Array:
    """The matrix's digits in the prime's base, lowest first, each with its number's sign."""
    signs, rest = np.sign(matrix).astype(np.int64), np.abs(matrix)
    places: list[Array] = []
    while rest.any() or not places:
        rest = able_to_hold(rest, magnitude(rest))
        places.append((rest % _PRIME).astype(np.int64) * signs)
        rest = rest // _PRIME
    return np.array(places)


def _joined(digits: Array) -> Array:
    """The number that each column of digits spells, by joining neighbours in rounds."""
    base = _PRIME
    while len(digits) > 1:
        digits = able_to_hold(digits, base * base)
        joined = digits[::2].copy()
        joined[: len(digits) // 2] += digits[1::2] * base
        digits, base = joined, base * base
    numbers: Array = digits[0].astype(object)
    return numbers


def _centred(value: int, modulus: int) -> int:
    value %= modulus
    return value - modulus if 2 * value > modulus else value


def _denominator(value: int, modulus: int, bound: int) -> int:
    """That of the fraction with a numerator within the bound that is `value` modulo `modulus`."""
    previous, remainder, earlier, factor = modulus, value, 0, 1
    while remainder > bound:
        quotient, following = divmod(previous, remainder)
        previous, remainder = remainder, following
        earlier, factor = factor, earlier - quotient * factor
    return abs(factor)
