"""Ready-made circuits with bus ports: counters, comparators, selectors and arithmetic."""

from .counting import at_least, exactly, majority, parity, popcount, symmetric
from .selection import decoder, multiplexer
from .words import adder, comparator, equality, multiplier, subtractor

__all__ = [
    "adder",
    "at_least",
    "comparator",
    "decoder",
    "equality",
    "exactly",
    "majority",
    "multiplexer",
    "multiplier",
    "parity",
    "popcount",
    "subtractor",
    "symmetric",
]
