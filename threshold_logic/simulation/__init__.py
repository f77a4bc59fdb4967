"""Running circuits on many rows at once, 64 to a word."""

from .batches import simulate, simulate_packed
from .bus_values import simulate_buses
from .cycles import simulate_cycles
from .simulator import NetworkSimulator, simulate_ints
from .tables import count_ones, truth_table

__all__ = [
    "NetworkSimulator",
    "count_ones",
    "simulate",
    "simulate_buses",
    "simulate_cycles",
    "simulate_ints",
    "simulate_packed",
    "truth_table",
]
