"""Sums of products and look-up tables, as operations."""

from __future__ import annotations

from collections.abc import Sequence

from threshold_logic.core.draft import FALSE, TRUE, Draft
from threshold_logic.core.table import input_mask

from .netlist import Operation
from .operations import conjunction, one, zero

Cube = list[tuple[int, int]]  # its literals, as (position, 1 if inverted)

# A narrow cover's table is one small integer, which shows an AND or an OR however it is spelled.
_MOST_INPUTS_TABULATED = 10


def cube_literals(row: str) -> Cube:
    """The literals of a row such as `1-0`."""
    return [(position, int(mark == "0")) for position, mark in enumerate(row) if mark != "-"]


def cover(rows: Sequence[str], inverted: int = 0) -> Operation:
    """The OR of rows such as `1-0`, or with `inverted` its inverse."""
    cubes = [cube_literals(row) for row in rows]
    if not cubes or not all(cubes):
        return one if bool(cubes) ^ inverted else zero
    width = len(rows[0])
    if len(cubes) == 1:
        return _product(cubes[0], width, inverted)
    if all(len(cube) == 1 for cube in cubes):
        return _product([(position, flip ^ 1) for [(position, flip)] in cubes], width, inverted ^ 1)
    if width <= _MOST_INPUTS_TABULATED and (
        gate := _one_gate(cover_table(cubes, width), width, inverted)
    ):
        return gate

    def build(draft: Draft, literals: list[int], name: str | None) -> int:
        products = ([literals[position] ^ flip for position, flip in cube] for cube in cubes)
        terms = [draft.and_(factors) if len(factors) > 1 else factors[0] for factors in products]
        return draft.and_([t ^ 1 for t in terms], name) if inverted else draft.or_(terms, name)

    return build


def lookup_table(table: int, width: int) -> Operation:
    """The function whose row r is bit r of `table`, the first operand being r's lowest bit."""

    def expand(draft: Draft, literals: list[int], part: int, made: dict[object, int]) -> int:
        """Split on the last operand. The depth is the table's width, which is small."""
        if not literals:
            return TRUE if part else FALSE
        *rest, select = literals
        if (key := (len(rest), part)) not in made:
            high, low = divmod(part, 1 << (1 << len(rest)))
            made[key] = _choice(draft, select, *(expand(draft, rest, p, made) for p in (high, low)))
        return made[key]

    if gate := _one_gate(table, width, 0):
        return lambda draft, literals, name: gate(draft, literals[::-1], name)
    return lambda draft, literals, _name: expand(draft, literals, table, {})


def _choice(draft: Draft, select: int, then: int, otherwise: int) -> int:
    if then == otherwise:
        return then
    if then <= TRUE and otherwise <= TRUE:
        return select ^ otherwise
    if then <= TRUE:
        select, then, otherwise = select ^ 1, otherwise, then
    if otherwise <= TRUE:
        return draft.or_((select ^ 1, then)) if otherwise else draft.and_((select, then))
    return draft.ite(select, then, otherwise)


def _product(cube: Cube, width: int, inverted: int) -> Operation:
    gate = conjunction([flip for _, flip in cube], inverted)
    positions = [position for position, _ in cube]
    if len(positions) == width and positions == list(range(width)):
        return gate
    return lambda draft, literals, name: gate(draft, [literals[p] for p in positions], name)


def cover_table(cubes: Sequence[Cube], width: int) -> int:
    """The OR of narrow cubes, with bit r for row r. The first operand is r's highest bit."""
    full = (1 << (1 << width)) - 1
    columns = [input_mask(position, width) for position in range(width)]
    table = 0
    for cube in cubes:
        rows = full
        for position, flip in cube:
            rows &= ~columns[position] if flip else columns[position]
        table |= rows
    return table


def _one_gate(table: int, width: int, inverted: int) -> Operation | None:
    """The AND or OR that a table is, if it is one. The first operand is the highest bit."""
    full = (1 << (1 << width)) - 1
    columns = [input_mask(position, width) for position in range(width)]
    for flip, rows in enumerate((table, table ^ full)):
        fixed = [(p, int(not rows & c)) for p, c in enumerate(columns) if rows & c in (0, rows)]
        if rows.bit_count() == 1 << (width - len(fixed)) and rows:
            return _product(fixed, width, inverted ^ flip)
    return None
