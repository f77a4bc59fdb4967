"""What a reader collects from a file: nets and their drivers, in any order."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from itertools import count
from typing import NamedTuple, TypeAlias

from threshold_logic.core import ParseError
from threshold_logic.core.draft import Operation as Operation
from threshold_logic.core.limits import MAX_SIGNALS
from threshold_logic.core.text import clipped

from .files import FileLimitError

# Headers and bus declarations make ports that take no room in the file, but much in memory.
MAX_PORTS = 2_000_000
CUT_IN_A_NUMBER = (
    "the file may be cut off inside its last number; if it is whole, end its last line"
)

# A net that is text gives its name to its gate. Any other net is anonymous.
Net: TypeAlias = Hashable
UNKNOWN: Net = -1  # x and z, which nothing ever drives
Cell: TypeAlias = tuple[Operation, Sequence[Net], int | None]  # the last is its line


class Port(NamedTuple):
    """An input or an output."""

    name: str
    net: Net
    line: int | None


class Clock(NamedTuple):
    """The edge of a net on which a flip-flop loads."""

    net: Net
    rising: bool


class FlipFlop(NamedTuple):
    """A latch: net `state` takes the value of net `next`."""

    name: str
    state: Net
    next: Net
    initial: int | None
    line: int | None
    clock: Clock | None = None


class Instance(NamedTuple):
    """A use of another model, as pairs of a net inside it and the net outside."""

    model: str
    name: str
    connections: Sequence[tuple[Net, Net]]
    line: int


class Netlist:
    """One model or module. It refuses a second driver; `assemble` checks the rest.

    With `spare_aliases`, another name for an undriven net passes until something reads it. Yosys
    leaves such names behind for the bits that it has optimised away.
    """

    def __init__(self, source: str, *, spare_aliases: bool = False) -> None:
        self.source, self.spare_aliases = source, spare_aliases
        self.inputs: list[Port] = []
        self.outputs: list[Port] = []
        self.latches: list[FlipFlop] = []
        self.instances: list[Instance] = []
        self.cells: dict[Net, Cell] = {}
        self.source_lines: dict[Net, int | None] = {}  # where each input and state is declared

    def add_input(self, net: Net, line: int | None, name: str | None = None) -> None:
        """Add an input, named after its net unless `name` is given."""
        self._add_source(net, line)
        self.inputs.append(Port(name or str(net), net, line))

    def add_output(self, net: Net, line: int | None, name: str | None = None) -> None:
        """Add an output, named after its net unless `name` is given."""
        self.outputs.append(Port(name or str(net), net, line))

    def add_latch(self, latch: FlipFlop) -> None:
        """Add a flip-flop."""
        self._add_source(latch.state, latch.line)
        self.latches.append(latch)

    def drive(
        self, net: Net, operation: Operation, operands: Sequence[Net], line: int | None
    ) -> None:
        """Make `net` the result of an operation on other nets."""
        if net in self.cells or net in self.source_lines:
            raise self._second_driver(net, line)
        self.cells[net] = operation, operands, line

    def drive_all(
        self,
        nets: Sequence[Net],
        operations: Iterable[Operation],
        operands: Iterable[Sequence[Net]],
        first_line: int,
    ) -> None:
        """`drive` for cells on consecutive lines, without a step of Python for each.

        That none of the nets is an input or a latch is left to `check_sources`.
        """
        cells = list(zip(operations, operands, count(first_line)))
        first_drivers = list(map(self.cells.setdefault, nets, cells))
        if first_drivers != cells:
            for net, cell, first in zip(nets, cells, first_drivers, strict=True):
                if first is not cell:
                    raise self._second_driver(net, cell[2])

    def check_sources(self) -> None:
        """Refuse an input or a latch that a cell drives too."""
        for net in filter(self.cells.__contains__, self.source_lines):
            raise self._second_driver(net, self.cells[net][2])

    def require_outputs(self, remedy: str) -> None:
        """Refuse a file that computes nothing: it is empty, cut off or of another format."""
        if not (self.outputs or self.latches):
            raise self.error(f"the netlist has no outputs; {remedy}", 1)

    def error(self, message: str, line: int | None) -> ParseError:
        """An error at a line of this netlist's file."""
        return ParseError(message, self.source, line)

    def _add_source(self, net: Net, line: int | None) -> None:
        if net in self.source_lines:
            raise self._second_driver(net, line)
        self.source_lines[net] = line
        if net in self.cells:
            raise self._second_driver(net, self.cells[net][2] or line)

    def _second_driver(self, net: Net, line: int | None) -> ParseError:
        if net in self.source_lines:
            first, role = self.source_lines[net], "an input or a latch"
        else:
            first, role = self.cells[net][2], "driven"
        place = "" if first is None else f" on line {first}"
        return self.error(
            f"net {quoted(net)} has two drivers: it is already {role}{place}; remove or rename one",
            line,
        )


def local_name(net: Net) -> Net:
    """A net as its file spells it. Flattening makes a net the pair (instance, net)."""
    return net[-1] if isinstance(net, tuple) else net


def quoted(net: Net) -> str:
    """A net or a word of a file, as a message shows it."""
    return repr(clipped(str(local_name(net))))


def check_signal_count(count: int, subject: str, source: str, line: int | None) -> None:
    """Refuse a size that a file announces, before anything of that size is made."""
    if count > MAX_SIGNALS:
        raise FileLimitError(
            f"{subject} would make more than {MAX_SIGNALS:,} signals, which is the limit",
            source,
            line,
        )


def check_port_count(count: int, subject: str, source: str, line: int | None) -> None:
    """Refuse a number of ports that a file announces without listing them."""
    if count > MAX_PORTS:
        raise FileLimitError(
            f"{subject} would make more than {MAX_PORTS:,} ports, which is the limit", source, line
        )
