"""What a reader collects from a file: nets and their drivers, in any order."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple, TypeAlias

from threshold_logic.core import ParseError
from threshold_logic.core.draft import Draft
from threshold_logic.core.limits import MAX_SIGNALS
from threshold_logic.core.text import clipped

from .files import FileLimitError

# Headers and bus declarations make ports that take no room in the file, but much in memory.
MAX_PORTS = 2_000_000

# A net that is text gives its name to its gate. Any other net is anonymous.
Net: TypeAlias = Hashable
UNKNOWN: Net = -1  # x and z, which nothing ever drives
# Adds a cell's gates to a draft, from its operands' literals and a name; returns its literal.
Operation: TypeAlias = Callable[[Draft, list[int], str | None], int]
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
    """One model or module. It refuses a second driver; `assemble` checks the rest."""

    def __init__(self, source: str) -> None:
        self.source = source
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
            raise self.second_driver(net, line)
        self.cells[net] = operation, operands, line

    def require_outputs(self, remedy: str) -> None:
        """Refuse a file that computes nothing: it is empty, cut off or of another format."""
        if not (self.outputs or self.latches):
            raise self.error(f"the netlist has no outputs; {remedy}", 1)

    def error(self, message: str, line: int | None) -> ParseError:
        """An error at a line of this netlist's file."""
        return ParseError(message, self.source, line)

    def _add_source(self, net: Net, line: int | None) -> None:
        if net in self.cells or net in self.source_lines:
            raise self.second_driver(net, line)
        self.source_lines[net] = line

    def second_driver(self, net: Net, line: int | None) -> ParseError:
        """The error for a net that is driven again."""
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
