"""Every row of a logic network, a stretch at a time."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from threshold_logic.core.table import word_count
from threshold_logic.lowering import LogicNetwork
from threshold_logic.simulation import NetworkSimulator

from .deadline import Deadline

# Work is counted in nodes times 64-row words.
_MOST_INTEGER_WORK = 1 << 24
_STRETCH_WORK = 1 << 30
_STRETCH_WORDS = 1 << 19  # over all the literals


class Stretch(NamedTuple):
    """Bit r of each column is one literal's value on row `start + r`."""

    start: int
    rows: int
    columns: list[int]


def is_tiny(network: LogicNetwork) -> bool:
    """Whether Python's integers get through every row sooner than Numba loads."""
    return len(network) * word_count(network.source_count) <= _MOST_INTEGER_WORK


def stretches(
    network: LogicNetwork, literals: Sequence[int], deadline: Deadline
) -> Iterator[Stretch]:
    """The literals' truth tables, in order and in bounded memory."""
    simulator, inputs = NetworkSimulator(network, literals), network.source_count
    if inputs < 6 or is_tiny(network):
        yield Stretch(0, 1 << inputs, simulator.sweep_ints(0, 1 << inputs))
        return
    words = min(words_at_once(network, len(literals)), word_count(inputs))
    for start in range(0, word_count(inputs), words):
        deadline.check()
        packed = simulator.sweep(start, words)
        columns = [int.from_bytes(c.tobytes(), "little") if c.any() else 0 for c in packed]
        yield Stretch(64 * start, 64 * words, columns)


def words_at_once(network: LogicNetwork, columns: int) -> int:
    """A power of two that keeps one simulation short, and so many columns of it small."""
    most = min(_STRETCH_WORK // len(network), _STRETCH_WORDS // max(1, columns))
    return 1 << max(most.bit_length() - 1, 7)


def first_row(network: LogicNetwork, target: int, deadline: Deadline) -> list[int] | None:
    """The first row that makes a literal true."""
    for start, _, (column,) in stretches(network, [target], deadline):
        if column:
            return row_bits(start + lowest_bit(column), network.source_count)
    return None


def row_bits(index: int, inputs: int) -> list[int]:
    """The inputs of a table's row."""
    return [index >> shift & 1 for shift in reversed(range(inputs))]


def lowest_bit(mask: int) -> int:
    """The position of the lowest 1."""
    return (mask & -mask).bit_length() - 1


def set_bits(mask: int) -> Iterator[int]:
    """The positions of the ones, in order, in time linear in the mask's length."""
    for start, octet in enumerate(mask.to_bytes(-(-mask.bit_length() // 8), "little")):
        if octet:
            yield from (8 * start + bit for bit in range(8) if octet >> bit & 1)
