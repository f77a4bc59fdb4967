"""A gate as a carry-save adder tree: linear in the bits of its weights, however wide it is."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import TypeAlias

from .counters import CountingNetwork
from .network import FALSE, TRUE, LogicNetwork

Columns: TypeAlias = defaultdict[int, list[int]]  # per binary place, the literals to add there

_LEAST_FOR_SHARED_TOTAL = 48


def adder_count(weights: Sequence[int]) -> int:
    """About how many full adders `add_adder_tree` needs."""
    return sum(map(int.bit_count, weights))


def add_adder_tree(
    network: LogicNetwork, weights: Sequence[int], bound: int, operands: Sequence[int]
) -> int:
    """Build `sum >= bound` for positive weights, heaviest first."""
    # Subtracting saves adders, but would hide from a solver that the gate is monotone.
    for_simulation = isinstance(network, CountingNetwork)
    shared = None
    if isinstance(network, CountingNetwork) and weights[0] == 1:
        shared = _through_shared_total(network, operands)
    columns, excess = shared or _columns(weights, operands, subtracting=for_simulation)
    bound += excess
    reached = TRUE  # whether the sum's low digits are at least the bound's
    for place, digit in enumerate(_sum_digits(network, columns)):
        reached = (network.and_ if bound >> place & 1 else network.or_)(digit, reached)
    return reached


def weighted_sum_digits(
    network: LogicNetwork, weights: Sequence[int], operands: Sequence[int]
) -> list[int]:
    """Build the binary digits of a sum with positive weights, and list them from the lowest."""
    return _sum_digits(network, _columns(weights, operands, subtracting=False)[0])


def signed_digits(weight: int) -> tuple[int, int]:
    """A positive weight as the difference of two numbers that have the fewest ones."""
    taken = (weight & ~(3 * weight)) >> 1  # the non-adjacent form
    if (weight + taken).bit_count() + taken.bit_count() >= weight.bit_count():
        taken = 0
    return weight + taken, taken


def _sum_digits(network: LogicNetwork, columns: Columns) -> list[int]:
    """The binary digits of the columns' sum, from the lowest."""
    digits = []
    for place in range(sum(len(bits) << place for place, bits in columns.items()).bit_length()):
        # Like polarities side by side let most counters skip their inversions.
        column, taken = sorted(columns.pop(place, ()), key=(1).__and__), 0
        for size in (*network.counter_sizes, 2):
            while len(column) - taken >= size:
                digit, *carries = network.count(column[taken : taken + size])
                taken += size
                column.append(digit)
                for higher, carry in enumerate(carries, place + 1):
                    columns[higher].append(carry)
        digits.append(column[-1] if column else FALSE)
    return digits


def _columns(
    weights: Sequence[int], operands: Sequence[int], *, subtracting: bool
) -> tuple[Columns, int]:
    """The columns, and by how much their sum exceeds the weighted sum.

    With `subtracting`, 7x is 8x - x, and -x is the inverse of x, less one.
    """
    by_weight = defaultdict(list)
    for weight, operand in zip(weights, operands, strict=True):
        by_weight[weight].append(operand)
    columns: Columns = defaultdict(list)
    excess = 0
    for weight, group in by_weight.items():
        added, taken = signed_digits(weight) if subtracting else (weight, 0)
        excess += taken * len(group)
        for digits, literals in ((added, group), (taken, [x ^ 1 for x in group])):
            while digits:
                place = digits.bit_length() - 1
                columns[place] += literals
                digits ^= 1 << place
    return columns, excess


def _through_shared_total(
    network: CountingNetwork, operands: Sequence[int]
) -> tuple[Columns, int] | None:
    """Halve the work of a layer of gates with weights of 1 and -1 on the same signals.

    With T the count of ones among the signals, and P among those that a gate reads plainly,
    its sum is 2P - T plus the number that it inverts. T is made once for the layer.
    """
    if len(operands) < _LEAST_FOR_SHARED_TOTAL:
        return None
    signals = tuple(sorted([operand & ~1 for operand in operands]))
    if signals not in network.totals:  # a lone gate would gain nothing
        network.totals[signals] = []
        return None
    if not network.totals[signals]:
        network.totals[signals] = _sum_digits(network, defaultdict(list, {0: list(signals)}))
    total = network.totals[signals]
    columns: Columns = defaultdict(list, {place: [x ^ 1] for place, x in enumerate(total)})
    plain = [operand for operand in operands if not operand & 1]
    columns[1] += plain
    return columns, (1 << len(total)) - 1 - (len(operands) - len(plain))
