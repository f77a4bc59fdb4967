"""Searching for the smallest circuit of a small truth table."""

from .outputs import smallest_circuit

__all__ = ["smallest_circuit"]
