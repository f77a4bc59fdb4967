"""A module's names: its ports, its buses, and the net behind each bit."""

from __future__ import annotations

from collections.abc import Container
from typing import NamedTuple

from ..netlist import Net, Netlist, check_port_count, quoted
from ..operations import zero
from .scanner import Scanner

MAX_WIDTH = 1 << 20
MAX_VECTOR_BITS = 4_000_000  # beyond what the file spells out one by one
ZERO_NET = 0  # the other integer nets are the inner results of expressions


class Budget:
    """Counts the bits that buses expand to, and refuses too many before they are made."""

    def __init__(self, scanner: Scanner) -> None:
        self._scanner, self._left = scanner, MAX_VECTOR_BITS + 32 * len(scanner.text)

    def spend(self, width: int, position: int) -> None:
        """Account for a vector."""
        self._left -= width
        if width > MAX_WIDTH:
            raise self._scanner.too_large(
                f"a vector is past the limit of {MAX_WIDTH:,} bits", position
            )
        if self._left < 0:
            raise self._scanner.too_large(
                f"the vectors expand to more than {MAX_VECTOR_BITS:,} bits, which is the limit",
                position,
            )


class Range(NamedTuple):
    """The indices of a bus, as in `[left:right]`."""

    left: int
    right: int

    def indices(self) -> range:
        """The indices, least significant first."""
        step = 1 if self.left >= self.right else -1
        return range(self.right, self.left + step, step)


class Module:
    """One module's declarations, and the netlist that its statements fill.

    Args:
        scanner: The file.
        budget: The file's allowance of bits.
        lookalikes: The names `d` for which an escaped `\\d[0] ` appears in the file.
    """

    def __init__(self, scanner: Scanner, budget: Budget, lookalikes: Container[str]) -> None:
        self.scanner, self.budget, self._lookalikes = scanner, budget, lookalikes
        self.netlist = Netlist(scanner.source, spare_aliases=True)
        self.netlist.drive(ZERO_NET, zero, (), None)
        self.port_order: dict[str, int] = {}  # each port's place in the text
        self.directions: dict[str, str] = {}
        self.port_names: dict[str, str] = {}  # where a port is called other than it is spelled
        self.buses: dict[str, Range] = {}
        self.signed: set[str] = set()
        self.initials: dict[Net, int | None] = {}
        self.inner_nets = 0
        self.scalars = _Scalars(self)
        self.unread: dict[Net, None] = {}  # named in this statement, but read by no cell so far
        self._used: set[str] = set()

    def declare(self, name: str, span: Range | None, signed: bool, position: int) -> None:
        """Record a net's range and sign. A port may be declared twice, if the two agree."""
        widens = span is not None and name not in self.buses
        if (widens or (signed and name not in self.signed)) and self._is_used(name):
            raise self.scanner.error(
                f"{quoted(name)} is used before this declaration; move the declaration up", position
            )
        if span is not None:
            self.budget.spend(abs(span.left - span.right) + 1, position)
            if self.buses.setdefault(name, span) != span:
                raise self.scanner.error(f"{quoted(name)} is declared with two ranges", position)
        if signed:
            self.signed.add(name)

    def _is_used(self, name: str) -> bool:
        """Whether the parser or either fast path has met the name in a statement."""
        is_scalar = name in (self.scalars.get(name), self.scalars.get("\\" + name))
        return name in self._used or is_scalar or name in self.netlist.cells

    def nets(self, name: str, part: Range | None, position: int) -> list[Net]:
        """The nets of a name or of a part of it, least significant first."""
        self._used.add(name)
        span = self.buses.get(name)
        if span is None:
            if part is not None:
                raise self.scanner.error(
                    f"{quoted(name)} is not a bus; declare it first, as in wire [3:0] d", position
                )
            return [name]
        whole = span.indices()
        wanted = whole if part is None else part.indices()
        backwards = wanted[0] != wanted[-1] and wanted.step != whole.step
        if wanted[0] not in whole or wanted[-1] not in whole or backwards:
            raise self.scanner.error(
                f"the selection does not fit {quoted(name)}, which is [{span.left}:{span.right}]",
                position,
            )
        self.budget.spend(len(wanted), position)
        return [self.bit(name, index) for index in wanted]

    def is_inner_scalar(self, net: str) -> bool:
        """Whether a net has a name of its own, and is neither a port nor a bit of a bus."""
        return net in self._used and net not in self.port_order

    def bit(self, bus: str, index: int) -> str:
        """The net of one bit. No identifier has a space, which keeps it apart from `\\d[0] `."""
        return f"{bus} [{index}]" if bus in self._lookalikes else f"{bus}[{index}]"

    def inner_net(self) -> int:
        """A fresh anonymous net."""
        self.inner_nets += 1
        return self.inner_nets

    def end_statement(self, position: int) -> None:
        """Have the assembler check the nets that were folded or cut away, as in `typo & 0`."""
        if self.unread:
            line = self.scanner.line_at(position)
            self.netlist.drive(self.inner_net(), zero, tuple(self.unread), line)
            self.unread.clear()

    def close(self) -> None:
        """Give the netlist its ports, each bus from its lowest index up, and its start values."""
        netlist, count = self.netlist, 0
        netlist.check_sources()
        for port, position in self.port_order.items():
            line = self.scanner.line_at(position)
            if port not in self.directions:
                raise self.scanner.error(
                    f"port {quoted(port)} is declared neither input nor output", position
                )
            add = netlist.add_input if self.directions[port] == "input" else netlist.add_output
            if (span := self.buses.get(port)) is None:
                add(port, line, self.port_names.get(port))
                continue
            count += len(span.indices())
            check_port_count(count, "the buses", netlist.source, line)
            for index in sorted(span.indices()):
                add(self.bit(port, index), line, f"{port}[{index}]")
        netlist.latches = [
            latch._replace(initial=self.initials.get(latch.state)) for latch in netlist.latches
        ]


class _Scalars(dict[str, Net]):
    """The net of each spelling, such as `a`, `\\a` or `d[3]`, that means one unsigned bit."""

    def __init__(self, module: Module) -> None:
        self._module = module

    def keep_first(self, count: int) -> None:
        """Forget the later spellings: only the parser can tell whether they are nets in use."""
        while len(self) > count:
            self.popitem()

    def __missing__(self, spelling: str) -> Net:
        module = self._module
        if spelling[-1] == "]" and spelling[0] != "\\":
            bus, _, index = spelling[:-1].partition("[")
            if int(index) not in module.buses[bus].indices():
                raise KeyError(spelling)
            net = module.bit(bus, int(index))
        elif (net := spelling.removeprefix("\\")) in module.buses or net in module.signed:
            raise KeyError(spelling)
        self[spelling] = net
        return net
