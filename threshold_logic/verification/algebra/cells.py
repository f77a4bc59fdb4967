"""Finding the half and full adders of a network, and adding the halves of them that it lacks."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from threshold_logic.lowering import FALSE, LogicNetwork
from threshold_logic.simulation import NetworkSimulator

from ..deadline import Deadline
from ..sampling import SAMPLE_ROWS, sample_columns
from .small_cuts import ALL_ROWS, LEAF_TABLES, SmallCuts

_MOST_NEAR = 40  # nodes below one, among which it may be the XOR of two
_ONES = (1 << SAMPLE_ROWS) - 1
_A, _B, _C = LEAF_TABLES


class Cell(NamedTuple):
    """Literals for which `sum(bits) == digit + 2 * carry` on every row.

    Without a carry, the digit is only known to be the parity of the bits.
    """

    bits: Sequence[int]
    digit: int
    carry: int | None


def complete_cells(network: LogicNetwork, cone: Iterable[int], deadline: Deadline) -> list[Cell]:
    """List the adders, giving each majority a digit, and each parity a carry if one seems in use.

    The new nodes are right by construction. It is for the sweep to show that the network has
    equal ones, perhaps made by carry lookahead.
    """
    evident = {literal >> 1 for literal, _ in SmallCuts(network).matches(_A ^ _B, 2)}
    _add_hidden_parities(network, (node for node in cone if node not in evident), deadline)
    cuts = SmallCuts(network)
    cells = list(_from_parities(network, cuts, deadline))
    parities = {tuple(cell.bits): cell.digit for cell in cells if cell.carry is None}
    for flips in range(4):
        table = _majority(_A ^ ALL_ROWS * (flips & 1), _B ^ ALL_ROWS * (flips >> 1), _C)
        for carry, leaves in cuts.matches(table, 3):
            deadline.check()
            a, b, c = leaves
            parity = parities.get((a, b, c)) or network.xor(network.xor(c, b), a)
            cells.append(Cell(_flipped(leaves, flips), parity ^ flips.bit_count() & 1, carry))
    return cells


def _from_parities(network: LogicNetwork, cuts: SmallCuts, deadline: Deadline) -> Iterator[Cell]:
    """A parity's carry can be any of four functions, since its bits may be inverted."""
    values = sampled_values(network)
    seen = set(map(_upright, values))
    for table, width in (_A ^ _B, 2), (_A ^ _B ^ _C, 3):
        for digit, leaves in cuts.matches(table, width):
            deadline.check()
            yield Cell(leaves, digit, None)
            if width == 3 and not all(_upright(values[leaf >> 1]) for leaf in leaves):
                continue  # the samples say nothing about so rare a bit
            for flips in range(4):
                bits = _flipped(leaves, flips)
                samples = (sample_of(values, bit) for bit in (*bits, FALSE)[:3])
                if _upright(_majority(*samples)) in seen:
                    yield Cell(bits, digit ^ flips.bit_count() & 1, network.count(bits[::-1])[1])


def _add_hidden_parities(network: LogicNetwork, nodes: Iterable[int], deadline: Deadline) -> None:
    """Add an XOR for each node that seems to be the XOR of two a little way below it.

    Optimisers fold XORs into their neighbours, after which no small cut shows them.
    """
    values = list(map(_upright, sampled_values(network)))
    plain: dict[int, int] = {}  # by node, its new XOR
    for node in nodes:
        deadline.check()
        is_balanced = abs(2 * values[node].bit_count() - SAMPLE_ROWS) < SAMPLE_ROWS // 2
        if is_balanced and (pair := _seeming_operands(network, node, values)):
            plain[node] = network.xor(*(plain.get(other, 2 * other) for other in pair))


def _seeming_operands(network: LogicNetwork, node: int, values: Sequence[int]) -> Sequence[int]:
    near = [node]
    by_value: dict[int, int] = {}
    for other in near:  # it grows, nearest first
        a, b = values[other], values[other] ^ values[node]
        # An OR of two that exclude each other is an XOR too, but no digit.
        if b in by_value and a & b and a & ~b and b & ~a:
            return other, by_value[b]
        by_value.setdefault(a, other)
        if other > network.source_count and len(near) < _MOST_NEAR:
            near += [x >> 1 for x in network.operands(other) if x >> 1 not in near]
    return ()


def sampled_values(network: LogicNetwork) -> list[int]:
    """For each node, an integer with a bit per random row."""
    simulator = NetworkSimulator(network, range(0, 2 * len(network), 2))
    return simulator.run_ints(sample_columns(network.source_count), SAMPLE_ROWS)


def sample_of(values: Sequence[int], literal: int) -> int:
    """A literal's bits, from the `sampled_values` of the nodes."""
    return values[literal >> 1] ^ _ONES * (literal & 1)


def _upright(value: int) -> int:
    """The same for a node's samples and their inverse."""
    return value ^ _ONES if value & 1 else value


def _flipped(literals: Sequence[int], flips: int) -> list[int]:
    return [literal ^ flips >> place & 1 for place, literal in enumerate(literals)]


def _majority(a: int, b: int, c: int) -> int:
    return a & b | (a ^ b) & c
