"""From a netlist to a circuit: ordering, loops, undriven nets and clocks, for every reader."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

from threshold_logic.core import Circuit, ParseError
from threshold_logic.core.draft import Draft
from threshold_logic.core.progress import Progress
from threshold_logic.core.text import name_list

from .names import distinct_names
from .netlist import UNKNOWN, Cell, Net, Netlist, Operation, local_name, quoted
from .operations import buffer, not_

_CELLS_PER_STEP = 1 << 14


def assemble(netlist: Netlist, *, named: bool = True, wired_clock: bool = False) -> Circuit:
    """Order and check a flat netlist, and build its circuit. This uses up the netlist.

    Args:
        netlist: The nets and their drivers.
        named: False if the input names are placeholders.
        wired_clock: The clock is a net like any other, so something must drive it; and its input
            is left out if it does nothing else. Otherwise a clock may be just a name.
    """
    assembler = _Assembler(netlist)
    circuit = assembler.build(named)
    clock = assembler.clock_input(wired_clock)
    return _without_unused_input(circuit, clock) if wired_clock and clock is not None else circuit


class _Assembler:
    def __init__(self, netlist: Netlist) -> None:
        self.netlist, self.draft = netlist, Draft()
        # Each net's cell gives way to its literal, so that one look-up finds either. A net that
        # only renames an undriven one gets None.
        self.nets: dict[Net, Any] = netlist.cells
        self._gathered: dict[Net, list[int]] = {}
        self._dangling: dict[Net, tuple[Net, int | None]] = {}  # to the undriven net and its line

    def build(self, named: bool) -> Circuit:
        netlist, draft, nets = self.netlist, self.draft, self.nets
        names = distinct_names([p.name for p in netlist.inputs] + [s.name for s in netlist.latches])
        for name, port in zip(names, netlist.inputs, strict=False):
            nets[port.net] = draft.input(name)
        for name, latch in zip(names[len(netlist.inputs) :], netlist.latches, strict=True):
            nets[latch.state] = draft.latch(name, latch.initial)
        with Progress("Reading", len(nets)) as progress:
            listed = iter(nets.items())
            for _ in range(0, len(nets), _CELLS_PER_STEP):
                self._add_cells(islice(listed, _CELLS_PER_STEP))
                progress.advance(_CELLS_PER_STEP)
        names = distinct_names([port.name for port in netlist.outputs])
        for name, port in zip(names, netlist.outputs, strict=True):
            draft.output(name, self._literal(port.net, port.line))
        for latch in netlist.latches:
            draft.set_next(nets[latch.state], self._literal(latch.next, latch.line))
        return draft.build(named=named)

    def _add_cells(self, listed: Iterable[tuple[Net, Any]]) -> None:
        """Add the cells in the file's order, but each after those that it reads.

        Every reader spends its time here, so inverters and pairs are spelled out.
        """
        nets, pair, taken = self.nets, self.draft.pair, self.draft.names
        find, longest = nets.get, len(nets)
        path: list[tuple[Net, Cell]] = []  # the cells that wait, each for the next
        for net, cell in listed:
            while type(cell) is tuple:
                # `found` becomes the cell's literal, or else what drives the operand `wanted`.
                operation, operands, _ = cell
                if operation is not_:
                    if type(found := find(wanted := operands[0])) is int:
                        found ^= 1
                elif len(operands) != 2:
                    found, wanted = self._add_if_ready(net, operation, operands)
                elif (
                    type(first := (found := find(wanted := operands[0]))) is int
                    and type(found := find(wanted := operands[1])) is int
                ):
                    name = net if type(net) is str and net not in taken else None
                    found = pair(operation, first, found, name)
                if type(found) is int:
                    nets[net] = found
                    if not path:
                        break
                    net, cell = path.pop()
                else:
                    path.append((net, cell))
                    if found is None or len(path) > longest:
                        self._give_up(path, wanted)
                        path.clear()
                    net, cell = wanted, found

    def _add_if_ready(
        self, net: Net, operation: Operation, operands: Sequence[Net]
    ) -> tuple[Any, Net]:
        """Add a cell of any width and return its literal; or else a driver and its operand."""
        # Going on from where it last stopped keeps a wide cell linear.
        wires, find = self._gathered.pop(net, None) or [], self.nets.get
        for index in range(len(wires), len(operands)):
            if type(found := find(operands[index])) is not int:
                self._gathered[net] = wires
                return found, operands[index]
            wires.append(found)
        name = net if type(net) is str and net not in self.draft.names else None
        return self.draft.apply(operation, wires, name), None

    def _give_up(self, path: list[tuple[Net, Cell]], undriven: Net) -> None:
        """Report a loop or an undriven net, unless the path has only spare aliases."""
        if len(path) > len(self.nets):
            raise self._loop([net for net, _ in path])
        _, (_, _, line) = path[-1]
        only_aliases = all(operation is buffer for _, (operation, _, _) in path)
        if not (only_aliases and self.netlist.spare_aliases):
            raise self._undriven(undriven, line)
        origin = self._dangling.get(undriven, (undriven, line))
        for net, _ in path:
            self.nets[net], self._dangling[net] = None, origin

    def _literal(self, net: Net, line: int | None) -> int:
        literal: int | None = self.nets.get(net)
        if literal is None:
            raise self._undriven(net, line)
        return literal

    def _undriven(self, net: Net, line: int | None) -> ParseError:
        net, line = self._dangling.get(net, (net, line))
        if local_name(net) == UNKNOWN:
            return self.netlist.error(
                "an unknown or floating value (x or z) is used; write 0 or 1, as Yosys's "
                "setundef -zero does",
                line,
            )
        return self.netlist.error(
            f"nothing drives net {quoted(net)}; check its spelling, make it an input, "
            "or see whether the file is cut off",
            line,
        )

    def _loop(self, path: list[Net]) -> ParseError:
        """Name the loop that a path, which is longer than any without one, runs round."""
        places: dict[Net, int] = {}
        stop = next(i for i, net in enumerate(path) if places.setdefault(net, i) != i)
        start = path[stop]
        loop = path[stop : places[start] : -1]
        names = [local_name(net) for net in loop]
        shown = dict.fromkeys(map(str, [name for name in names if isinstance(name, str)] or names))
        return self.netlist.error(
            f"there is a combinational loop through {name_list(shown, 12)}; "
            "break it with a flip-flop",
            self.nets[start][2],
        )

    def clock_input(self, wired: bool) -> int | None:
        """Check that all latches tick together; return their clock's place among the inputs."""
        edges: set[tuple[Net, bool]] = set()
        position = None
        for latch in self.netlist.latches:
            if latch.clock is None:
                continue
            net, rising = latch.clock
            literal = self._literal(net, latch.line) if wired else self.nets.get(net)
            if literal is None:  # a global clock, only named
                edges.add((local_name(self._dangling.get(net, (net,))[0]), rising))
            else:
                position = (literal >> 1) - 1
                edges.add((position, rising ^ bool(literal & 1)))
            from_input = position is None or 0 <= position < len(self.netlist.inputs)
            if len(edges) > 1 or not from_input:
                problem = "a second clock or edge" if from_input else "a clock that is no input"
                raise self.netlist.error(
                    f"latch {quoted(latch.name)} has {problem} ({quoted(net)}); "
                    "all latches must load on the same edge of one clock input",
                    latch.line,
                )
        return position


def _without_unused_input(circuit: Circuit, position: int) -> Circuit:
    structure = circuit.structure
    readers = (*structure.fanins, structure.output_nodes, structure.next_nodes)
    if any(position in nodes for nodes in readers):
        return circuit
    *fanins, outputs, nexts = (tuple([n - (n > position) for n in nodes]) for nodes in readers)
    inputs = structure.inputs[:position] + structure.inputs[position + 1 :]
    return Circuit(
        structure._replace(
            inputs=inputs, fanins=tuple(fanins), output_nodes=outputs, next_nodes=nexts
        )
    )
