"""Truth tables over other inputs, with their don't-cares kept."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from ..core.table import TruthTable, check_table_size, input_mask


def over_inputs(table: TruthTable, inputs: Sequence[str], rename: bool = False) -> TruthTable:
    """The table with its inputs reordered and added to, or else renamed in place."""
    if not rename:
        return joined_table(inputs, {name: (table, name) for name in table.outputs}, named=True)
    ones = [table.ones(output) for output in table.outputs]
    dont_cares = [table.dont_cares(output) for output in table.outputs]
    return TruthTable.from_masks(inputs, table.outputs, ones, dont_cares)


def joined_table(
    inputs: Sequence[str], columns: Mapping[str, tuple[TruthTable, str]], named: bool
) -> TruthTable:
    """One table from columns of others, each given as (table, its output)."""
    check_table_size(len(inputs), len(columns))
    sources = columns.values()
    return TruthTable.from_masks(
        inputs,
        list(columns),
        [_rearranged(table.ones(output), table.inputs, inputs) for table, output in sources],
        [_rearranged(table.dont_cares(output), table.inputs, inputs) for table, output in sources],
        named=named,
    )


def _rearranged(column: int, old: Sequence[str], new: Sequence[str]) -> int:
    if not column:
        return 0
    order = list(old)
    for name in new:
        if name not in order:
            column |= column << (1 << len(order))
            order.insert(0, name)
    for position, name in enumerate(new):
        if (found := order.index(name)) != position:
            column = _swapped(column, position, found, len(order))
            order[position], order[found] = name, order[position]
    return column


def _swapped(column: int, first: int, later: int, inputs: int) -> int:
    """Exchange two inputs: the rows where they are 0, 1 trade places with those that are 1, 0."""
    distance = (1 << (inputs - 1 - first)) - (1 << (inputs - 1 - later))
    lower_rows = input_mask(later, inputs) & ~input_mask(first, inputs)
    differing = (column ^ column >> distance) & lower_rows
    return column ^ differing ^ differing << distance
