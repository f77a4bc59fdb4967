"""Writing a truth table as a short sum of products of other signals, greedily."""

from __future__ import annotations

import numpy as np

from .kernels.compiling import Array


def two_levels(
    tables: Array, signals: list[int], early: Array, most_cubes: int
) -> tuple[list[list[int]], bool] | None:
    """Products of literals whose OR is the first table, and whether it is so only inverted.

    The other tables are the signals'. One that is not `early` may only stand alone or in the
    first product, where it passes a single gate.
    """
    if not signals:
        return None
    words = np.packbits(tables, axis=1).view(np.uint64)
    columns = np.stack([words[1:], ~words[1:]], axis=1).reshape(-1, words.shape[1])
    best = None
    for inverted in (False, True):
        ones = ~words[0] if inverted else words[0]
        if cubes := _cover(ones, columns, np.repeat(early, 2), most_cubes):
            best = [[2 * signals[c >> 1] + (c & 1) for c in cube] for cube in cubes], inverted
            most_cubes = len(cubes) - 1
    return best


def _cover(ones: Array, columns: Array, early: Array, most_cubes: int) -> list[list[int]] | None:
    implying = ~(columns & ~ones).any(axis=1)
    cubes: list[list[int]] = []
    left = ones
    while left.any():
        allowed = early | implying | (not cubes)
        if len(cubes) == most_cubes or not (cube := _product(left, ~ones, columns, allowed)):
            return None
        if implying[cube[-1]]:
            cube = cube[-1:]
        cubes.append(cube)
        left = left & ~_rows(columns, cube)
    covered = np.array([_rows(columns, cube) for cube in cubes])
    for index in reversed(range(1, len(cubes))):
        rows, covered[index] = covered[index].copy(), 0
        if (rows & ~np.bitwise_or.reduce(covered)).any():
            covered[index] = rows
        else:
            del cubes[index]
    return cubes


def _product(wanted: Array, zeros: Array, columns: Array, allowed: Array) -> list[int] | None:
    """Add the literal that tells most about the wanted rows until no zero is left in."""
    cube: list[int] = []
    rows = np.stack([wanted, zeros])
    good, bad = np.bitwise_count(rows).sum(axis=1)
    while bad:
        goods, bads = np.bitwise_count(rows[:, None] & columns).sum(axis=2)
        gains = goods * np.log((goods + 1e-9) / (goods + bads + 1e-9) * (good + bad) / good)
        gains[~allowed | (goods == 0) | (bads == bad)] = -np.inf
        best = int(gains.argmax())
        if gains[best] == -np.inf:
            return None
        cube.append(best)
        rows &= columns[best]
        good, bad = goods[best], bads[best]
    for column in cube[:-1]:
        shorter = [other for other in cube if other != column]
        if not (_rows(columns, shorter) & zeros).any():
            cube = shorter
    return cube


def _rows(columns: Array, cube: list[int]) -> Array:
    return np.bitwise_and.reduce(columns[cube])
