"""The fastest path: runs of lines that each hold one gate primitive on plain names."""

from __future__ import annotations

import re
from itertools import repeat
from typing import Any

from ..operations import PRIMITIVES
from .module import Module
from .scanner import SIMPLE_NAME

_TERMINAL = rf" *+{SIMPLE_NAME}(?:\[[0-9]{{1,9}}\])?+ *+"
_OPENING = rf"(?: ++{SIMPLE_NAME})?+ *+\({_TERMINAL},{_TERMINAL}"
_RUN = re.compile(
    rf"\s*+((?:[ \t]*+(?:(?:not|buf){_OPENING}|(?:n?and|n?or|xn?or){_OPENING}"
    rf"(?:,{_TERMINAL})++)\) *+; *+\n){{4,512}}+)"
)
_KIND = re.compile(r"([a-z]++).*+\n")
_TERMINALS = re.compile(r"\(([^)]++)")


class PlainGates:
    """Reads many lines such as `nand g1 (y, a, b);` at once."""

    def __init__(self) -> None:
        self._declined_until = 0  # the end of a run that the parser must read

    def read(self, module: Module, position: int) -> int:
        """Read the runs that start at a position, and return where they end."""
        scanner, net_of = module.scanner, module.scalars.__getitem__
        while position >= self._declined_until and (run := _RUN.match(scanner.text, position)):
            lines = run[1]
            terminals = _TERMINALS.findall(lines.replace(" ", ""))
            nets: list[list[Any]] = list(map(str.split, terminals, repeat(",")))
            if module.buses or "[" in lines:
                try:
                    nets = [list(map(net_of, names)) for names in nets]
                except KeyError:  # not all are single bits
                    self._declined_until = run.end()
                    break
            outputs = list(map(list.pop, nets, repeat(0)))
            operations = map(PRIMITIVES.__getitem__, _KIND.findall(lines))
            module.netlist.drive_all(outputs, operations, nets, scanner.line_at(run.start(1)))
            position = run.end()
        return position
