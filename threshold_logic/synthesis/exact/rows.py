"""Partly given functions, as the sets of rows where they are 1 and 0."""

from __future__ import annotations

from typing import NamedTuple


class Rows(NamedTuple):
    """A partly given function: where it is 1 and where it is 0, with bit r for row r."""

    ones: int
    zeros: int


def values_by_count(rows: Rows, width: int) -> list[int] | None:
    """The function's value for each number of ones, if it depends on nothing else."""
    layers = [1]  # the rows with 0, 1, 2, ... ones
    for place in range(width):
        layers = [
            low | high << (1 << place) for low, high in zip([*layers, 0], [0, *layers], strict=True)
        ]
    if any(layer & rows.ones and layer & rows.zeros for layer in layers):
        return None
    given = [int(bool(layer & rows.ones)) for layer in layers if layer & (rows.ones | rows.zeros)]
    values = given[:1] or [0]
    for layer in layers:
        values.append(1 if layer & rows.ones else 0 if layer & rows.zeros else values[-1])
    return values[1:]


def without_input(rows: Rows, position: int, width: int) -> Rows | None:
    """The function of the other inputs, if it can do without this one."""
    run = 1 << (width - 1 - position)

    def merged(members: int) -> int:
        either, mask = members | members >> run, (1 << run) - 1
        return sum((either >> 2 * at & mask) << at for at in range(0, 1 << (width - 1), run))

    narrow = Rows(merged(rows.ones), merged(rows.zeros))
    return None if narrow.ones & narrow.zeros else narrow


def with_signals(rows: Rows, columns: list[int], width: int) -> Rows:
    """The function over some signals and then the inputs, open on the rows that cannot occur."""
    length = 1 << width
    for column in reversed(columns):
        copies = sum(column << at for at in range(0, 1 << width, length))
        rows = Rows(*(members & ~copies | (members & copies) << (1 << width) for members in rows))
        width += 1
    return rows
