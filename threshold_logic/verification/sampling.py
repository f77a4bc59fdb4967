"""The random rows that every search tries first. Most differences show on them."""

from __future__ import annotations

import random

from threshold_logic.lowering import LogicNetwork
from threshold_logic.simulation import NetworkSimulator

from .exhaustive import lowest_bit

SAMPLE_ROWS = 512


def sample_columns(sources: int) -> list[int]:
    """For each source, an integer with a bit per row."""
    generator = random.Random(0)
    return [generator.getrandbits(SAMPLE_ROWS) for _ in range(sources)]


def sampled_row(network: LogicNetwork, target: int) -> list[int] | None:
    """The first of these rows that makes a literal true, found without NumPy or Numba."""
    columns = sample_columns(network.source_count)
    (hits,) = NetworkSimulator(network, [target]).run_ints(columns, SAMPLE_ROWS)
    return [column >> lowest_bit(hits) & 1 for column in columns] if hits else None
