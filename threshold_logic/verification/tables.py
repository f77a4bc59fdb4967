"""Comparing a truth table with another function, on the rows that both specify."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from threshold_logic.convert import Function
from threshold_logic.convert.tables import over_inputs
from threshold_logic.core import TruthTable
from threshold_logic.lowering import LogicNetwork, lower_into

from .deadline import Deadline
from .exhaustive import Stretch, lowest_bit, row_bits, stretches
from .matching import Matching


def table_difference(
    first: Function, second: Function, matching: Matching, deadline: Deadline
) -> list[int] | None:
    """A row of the shared inputs on which two functions differ; one or both are tables."""
    if (table := first.table) is None:
        partners = sorted(range(len(first.outputs)), key=matching.outputs.__getitem__)
        mirrored = Matching(matching.inputs, matching.second, matching.first, tuple(partners))
        return table_difference(second, first, mirrored, deadline)
    # A table has every shared input, so its own order can be the order of the rows.
    count, place = len(table.inputs), {shared: p for p, shared in enumerate(matching.first)}
    places = [place[shared] for shared in matching.second]
    if second.table is None:
        network = LogicNetwork(count)
        sinks = lower_into(network, second.circuit, [network.sources[p] for p in places]).sinks
        network.forget_hashes()
        columns = stretches(network, [sinks[p] for p in matching.outputs], deadline)
        index = _against_rows(table, columns)
    else:
        index = _against_table(table, second.table, places, matching.outputs)
    if index is None:
        return None
    bits = row_bits(index, count)
    return [bits[place[shared]] for shared in range(count)]


def _against_rows(table: TruthTable, rows: Iterator[Stretch]) -> int | None:
    for start, count, columns in rows:
        for output, column in enumerate(columns):
            ones, open_rows = table.masks(output, start, count)
            if wrong := (ones ^ column) & ~open_rows:
                return start + lowest_bit(wrong)
    return None


def _against_table(
    table: TruthTable, other: TruthTable, places: Sequence[int], partners: Sequence[int]
) -> int | None:
    if list(places) != sorted(places):
        order = sorted(range(len(places)), key=places.__getitem__)
        other = over_inputs(other, [other.inputs[position] for position in order])
    for output, partner in enumerate(partners):
        ones, open_rows = table.masks(output, 0, len(table))
        their_ones, their_open_rows = other.masks(partner, 0, len(table))
        if wrong := (ones ^ their_ones) & ~(open_rows | their_open_rows):
            return lowest_bit(wrong)
    return None
