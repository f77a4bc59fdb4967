"""Threshold gates as two-input AND and XOR: the one lowering behind simulation, CNF and export."""

from .circuits import Lowered, lower, lower_into
from .counters import CountingNetwork, count_bits
from .gates import lower_gate
from .network import AND_NODE, COUNT_NODE, FALSE, SOURCE_NODE, TRUE, XOR_NODE, LogicNetwork

__all__ = [
    "AND_NODE",
    "COUNT_NODE",
    "FALSE",
    "SOURCE_NODE",
    "TRUE",
    "XOR_NODE",
    "CountingNetwork",
    "LogicNetwork",
    "Lowered",
    "count_bits",
    "lower",
    "lower_gate",
    "lower_into",
]
