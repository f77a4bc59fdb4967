"""Netlist and truth-table files: a module per format, behind `read` and `write`."""

from .registry import FORMATS, is_netlist_path, read, read_table, write, write_table

__all__ = ["FORMATS", "is_netlist_path", "read", "read_table", "write", "write_table"]
