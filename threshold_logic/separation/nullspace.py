"""A whole-number dependence among the columns of a matrix, by p-adic lifting (Dixon).

Elimination on long integers would take minutes at a few hundred columns. Here it is done once,
modulo a small prime, and each further digit of the answer costs two matrix-vector products.
"""

from __future__ import annotations

import math

import numpy as np

from .simplex import Array, able_to_hold, magnitude

_PRIME = 33_554_393  # below 2^25, so that thousands of products add up within int64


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
    size = len(target)
    largest = max(magnitude(square), magnitude(target), 1)
    bound = (largest * (math.isqrt(size) + 1)) ** size  # Hadamard's, on every determinant here
    square, residue = (able_to_hold(a, 2 * size * largest * _PRIME) for a in (square, target))
    solution, modulus = np.zeros(size, object), 1
    while modulus <= 2 * bound * bound:
        digits = inverse.dot((residue % _PRIME).astype(np.int64)) % _PRIME
        residue = (residue - square.dot(digits)) // _PRIME
        solution += digits.astype(object) * modulus
        modulus *= _PRIME
    denominator = 1
    for value in solution:
        denominator *= _denominator(value * denominator % modulus, modulus, bound)
    half = modulus // 2
    return [(value * denominator + half) % modulus - half for value in solution], denominator


def _denominator(value: int, modulus: int, bound: int) -> int:
    """That of the fraction with a numerator within the bound that is `value` modulo `modulus`."""
    previous, remainder, earlier, factor = modulus, value, 0, 1
    while remainder > bound:
        quotient, following = divmod(previous, remainder)
        previous, remainder = remainder, following
        earlier, factor = factor, earlier - quotient * factor
    return abs(factor)
