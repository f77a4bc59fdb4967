"""The cheapest way to build a function of up to six signals, given when each arrives.

A function is one 64-bit word, whose bit r is its value where signal i is bit i of r.
"""

from __future__ import annotations

from functools import cache
from itertools import combinations_with_replacement

import numpy as np

from .compiling import Array, Record, helper, record

LEAVES = 6
MOST_CUBES = 12
ONE_GATE, PARITY, CUBES, INVERTED_CUBES = range(4)
# What a cut is priced as: threshold gates; the same where a gate that only adds up its inputs
# dissolves into its readers; or two-input ANDs.
AS_GATES, AS_SUMS, AS_ANDS = range(3)
UNBUILDABLE = 1 << 28
COLUMNS = np.array(
    [sum(1 << row for row in range(64) if row >> leaf & 1) for leaf in range(LEAVES)], np.uint64
).view(np.int64)
_PLACES = 24  # levels below the latest signal that still count in a tree
_HEAVIEST = 9  # no threshold function of six inputs needs a larger weight

# `form` holds the weights and the threshold of ONE_GATE, or the cubes as care << 6 | values,
# ended by 0. `used` marks the leaves that are read, and `delays` has the levels that each passes.
CUT = record(
    "table signature",
    flow="f4",
    arrival="i4",
    leaves=("i4", LEAVES),
    form=("i2", MOST_CUBES),
    size="i1",
    kind="i1",
    used="i1",
    delays=("i1", LEAVES),
)
SETTINGS = record(
    "pricing max_fan_in max_weight most_cubes for_depth is_sink",
    parity_area="f8",
    cube_area="f8",
    cubes=("i8", MOST_CUBES),
    chow=("i8", LEAVES),
    arrivals=("i8", LEAVES),
)


@cache
def chow_table() -> Array:
    """A row for each threshold function: its Chow parameters, least weights and threshold.

    The rows are sorted by the parameters, packed seven bits each.
    """
    choices = combinations_with_replacement(range(_HEAVIEST, -1, -1), LEAVES)
    weights = np.array(sorted(choices, key=sum))
    rows = np.arange(64)[:, None] >> np.arange(LEAVES) & 1
    sums = weights @ rows.T
    order = np.argsort(-sums, axis=1, kind="stable")
    sums = np.take_along_axis(sums, order, axis=1)
    # Packed parameters add up over the rows on which the gate fires.
    shares = 1 + (2 * rows - 1) @ (1 << 7 * np.arange(1, LEAVES + 1))
    keys = np.cumsum(shares[order], axis=1)
    gate, last = np.nonzero(sums[:, :-1] > sums[:, 1:])
    table = np.column_stack([keys[gate, last], weights[gate], sums[gate, last + 1]])
    constants = [[0] * (LEAVES + 2), [64] + [0] * LEAVES + [-1]]
    table = np.vstack([constants, table])
    return table[np.unique(table[:, 0], return_index=True)[1]]


@helper
def count_bits(word: int) -> int:
    word -= word >> 1 & 0x5555555555555555
    word = (word & 0x3333333333333333) + (word >> 2 & 0x3333333333333333)
    return ((word + (word >> 4)) & 0x0F0F0F0F0F0F0F0F) * 0x0101010101010101 >> 56


@helper
def match(cut: Record, settings: Record, gates: Array) -> float:
    """Fill in how the cut is built and when it arrives, and return its area."""
    used, binate, is_parity = 0, False, True
    for leaf in range(cut.size):
        low, high = cut.table & ~COLUMNS[leaf], cut.table >> (1 << leaf) & ~COLUMNS[leaf]
        used |= (low != high) << leaf
        binate |= (low & ~high != 0) & (high & ~low != 0)
        is_parity &= (low == high) | (low ^ high == ~COLUMNS[leaf])
    cut.used, cut.arrival, inputs = used, UNBUILDABLE, count_bits(used)
    as_ands = settings.pricing == AS_ANDS
    widest = 1 if as_ands else settings.max_fan_in
    if not binate and inputs <= widest and _match_gate(cut, settings, gates):
        _set_delays(cut, settings, ONE_GATE, 1 * (inputs > 1), 0)
        return 1.0 if inputs > 1 else 0.0
    if is_parity and inputs + inputs // 2 <= widest and settings.max_weight >= inputs:
        dissolves = settings.pricing == AS_SUMS and not settings.is_sink
        _set_delays(cut, settings, PARITY, 2 - dissolves, 0)
        return inputs // 2 + settings.parity_area  # type: ignore[no-any-return]
    area = 1.0 * UNBUILDABLE
    for kind in range(CUBES, INVERTED_CUBES + 1):
        count = _cover(cut.table if kind == CUBES else ~cut.table, np.int64(cut.size), settings)
        if count and as_ands:
            area = _match_ands(cut, settings, kind, count, area)
        elif count:
            area = _match_cubes(cut, settings, kind, count, area)
    return area


@helper
def _set_delays(cut: Record, settings: Record, kind: int, delay: int, slower: int) -> None:
    cut.kind, cut.arrival = kind, 0
    for leaf in range(LEAVES):
        cut.delays[leaf] = delay + (slower >> leaf & 1)
        if cut.used >> leaf & 1:
            cut.arrival = max(cut.arrival, settings.arrivals[leaf] + cut.delays[leaf])


@helper
def _latest(settings: Record, leaves: int | np.int64) -> int:
    latest = 0
    for leaf in range(LEAVES):
        latest = max(latest, settings.arrivals[leaf] * (leaves >> leaf & 1))
    return latest


@helper
def _match_gate(cut: Record, settings: Record, gates: Array) -> bool:
    """Look the function up by its Chow parameters, which no other function shares."""
    chow = settings.chow
    key = ones = count_bits(cut.table)
    for leaf in range(LEAVES):
        chow[leaf] = 2 * count_bits(cut.table & COLUMNS[leaf]) - ones
    for leaf in range(LEAVES):
        rank = 0
        for other in range(LEAVES):
            rank += abs(chow[other]) + (other < leaf) > abs(chow[leaf])
        cut.form[leaf] = rank
        key += abs(chow[leaf]) << 7 * (rank + 1)
    row, beyond = 0, len(gates)
    while beyond - row > 1:
        middle = (row + beyond) >> 1
        if gates[middle, 0] <= key:
            row = middle
        else:
            beyond = middle
    threshold = gates[row, LEAVES + 1]
    for leaf in range(LEAVES):
        weight = gates[row, cut.form[leaf] + 1]
        cut.form[leaf] = -weight if chow[leaf] < 0 else weight
        threshold -= weight * (chow[leaf] < 0)
    cut.form[LEAVES] = threshold
    return bool(gates[row, 0] == key and max(gates[row, 1], abs(threshold)) <= settings.max_weight)


@helper
def _match_cubes(cut: Record, settings: Record, kind: int, count: int, best: float) -> float:
    """Take the cubes as gates if that beats the cut so far, of area `best`; return its area."""
    cubes = settings.cubes
    gate_count = first = most = 0
    for index in range(count):
        width = count_bits(cubes[index] >> LEAVES)
        gate_count += width > 1
        rank = (width > 1) * (8 * _latest(settings, cubes[index] >> LEAVES) + 8 - width)
        if rank > most:
            first, most = index, rank
    cubes[0], cubes[first] = cubes[first], cubes[0]  # the top gate takes in the latest cube
    slower = widest = 0
    for index in range(count):
        width = count_bits(cubes[index] >> LEAVES)
        widest = max(widest, width)
        if index and width > 1 and (settings.pricing == AS_GATES or settings.is_sink):
            slower |= cubes[index] >> LEAVES
    fan_in = max(widest, count - 1 + count_bits(cubes[0] >> LEAVES))
    if fan_in > settings.max_fan_in or widest * count > settings.max_weight:
        return best
    arrival = max(_latest(settings, slower) + 1, _latest(settings, np.int64(cut.used))) + 1
    area: float = 1 + settings.cube_area * max(gate_count - 1, 0)
    if arrival > cut.arrival or (arrival == cut.arrival and area >= best):
        return best
    _set_delays(cut, settings, kind, 1, slower)
    _keep_cubes(cut, settings, count)
    return area


@helper
def _match_ands(cut: Record, settings: Record, kind: int, count: int, best: float) -> float:
    """Likewise for balanced trees of ANDs, whose level is the log of the sum of 2^level."""
    base = _latest(settings, np.int64(cut.used)) - _PLACES
    total = literals = 0
    for index in range(count):
        product = 0
        for leaf in range(LEAVES):
            if settings.cubes[index] >> LEAVES + leaf & 1:
                product += 1 << max(settings.arrivals[leaf] - base, 0)
                literals += 1
        total += 1 << _log_above(product)
    arrival = base + _log_above(total)
    if arrival > cut.arrival or (arrival == cut.arrival and literals - 1 >= best):
        return best
    cut.kind, cut.arrival = kind, arrival
    for leaf in range(LEAVES):
        cut.delays[leaf] = min(arrival - settings.arrivals[leaf], _log_above(literals) + 1)
    _keep_cubes(cut, settings, count)
    return literals - 1.0


@helper
def _log_above(number: int) -> int:
    number -= 1
    for shift in range(5):
        number |= number >> (1 << shift)
    return count_bits(number)


@helper
def _keep_cubes(cut: Record, settings: Record, count: int) -> None:
    for index in range(MOST_CUBES):
        cut.form[index] = settings.cubes[index] * (index < count)


@helper
def _cover(table: int, size: np.int64, settings: Record) -> int:
    """Cover the function with large cubes; return their number, or 0 if it takes too many."""
    count, left = 0, table
    while left:
        if count == settings.most_cubes:
            return 0
        # A row with few neighbours in the function lies in few primes: start from one.
        rows = left
        for leaf in range(size):
            lonely = rows & ~_mirrored(table, leaf)
            rows = lonely if lonely else rows
        cube = rows & -rows
        row, care = count_bits(cube - 1), 0
        for leaf in range(LEAVES):
            mirror = _mirrored(cube, leaf)
            if mirror & ~table:
                care |= 1 << leaf
            else:
                cube |= mirror
        settings.cubes[count] = care << LEAVES | row & care
        count += 1
        left &= ~cube
        if settings.pricing == AS_SUMS and not settings.is_sink:
            table = left  # disjoint cubes add up to the function
    return count


@helper
def _mirrored(table: int, leaf: int) -> int:
    low: int = ~COLUMNS[leaf]
    return (table & low) << (1 << leaf) | table >> (1 << leaf) & low
