"""Structural Verilog, with threshold gates as weighted sums and comparisons."""

from .parser import parse_verilog
from .writer import verilog_lines

__all__ = ["parse_verilog", "verilog_lines"]
