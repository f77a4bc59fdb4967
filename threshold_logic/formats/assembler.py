"""From a netlist to a circuit: ordering, loops, undriven nets and clocks, for every reader."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import islice

from threshold_logic.core import Circuit, ParseError
from threshold_logic.core.progress import Progress
from threshold_logic.core.text import name_list

from .names import distinct_names
from .netlist import UNKNOWN, Cell, Net, Netlist, Operation, local_name, quoted
from .operations import buffer, not_
from .pairs import PairDraft

_CELLS_PER_STEP = 1 << 14


def assemble(netlist: Netlist, *, named: bool = True, drop_clock: bool = False) -> Circuit:
    """Order and check a flat netlist, and build its circuit.

    Args:
        netlist: The nets and their drivers.
        named: False if the input names are placeholders.
        drop_clock: Leave out the input that clocks the latches, if it does nothing else.
    """
    assembler = _Assembler(netlist)
    circuit = assembler.build(named)
    clock = assembler.clock_input()
    return _without_unused_input(circuit, clock) if drop_clock and clock is not None else circuit


class _Assembler:
    def __init__(self, netlist: Netlist) -> None:
        self.netlist, self.draft = netlist, PairDraft()
        self._gathered: dict[Net, list[int]] = {}
        self._dangling: dict[Net, tuple[Net, int | None]] = {}  # to the undriven net and its line
        self.literals: dict[Net, int] = {}

    def build(self, named: bool) -> Circuit:
        netlist, draft, literals = self.netlist, self.draft, self.literals
        names = distinct_names([p.name for p in netlist.inputs] + [s.name for s in netlist.latches])
        for name, port in zip(names, netlist.inputs, strict=False):
            literals[port.net] = draft.input(name)
        for name, latch in zip(names[len(netlist.inputs) :], netlist.latches, strict=True):
            literals[latch.state] = draft.latch(name, latch.initial)
        with Progress("Reading", len(netlist.cells)) as progress:
            cells = iter(netlist.cells.items())
            for _ in range(0, len(netlist.cells), _CELLS_PER_STEP):
                self._add_cells(islice(cells, _CELLS_PER_STEP))
                progress.advance(_CELLS_PER_STEP)
        names = distinct_names([port.name for port in netlist.outputs])
        for name, port in zip(names, netlist.outputs, strict=True):
            draft.output(name, self._literal(port.net, port.line))
        for latch in netlist.latches:
            draft.set_next(literals[latch.state], self._literal(latch.next, latch.line))
        return draft.build(named=named)

    def _add_cells(self, listed: Iterable[tuple[Net, Cell]]) -> None:
        """Add the cells in the file's order, but each after those that it reads.

        Every reader spends its time here, so inverters and pairs are spelled out.
        """
        cells, draft, literals = self.netlist.cells, self.draft, self.literals
        find, pair, taken, dangling = literals.get, draft.pair, draft.names, self._dangling
        path: list[tuple[Net, Cell]] = []  # the cells that wait, each for the next
        longest = len(cells)
        for net, cell in listed:
            if net in literals:
                continue
            while True:
                operation, operands, _ = cell
                if operation is not_:
                    literal = None if (a := find(wanted := operands[0])) is None else a ^ 1
                elif len(operands) != 2:
                    literal, wanted = self._add_if_ready(net, operation, operands)
                elif (a := find(wanted := operands[0])) is None or (
                    b := find(wanted := operands[1])
                ) is None:
                    literal = None
                else:
                    name = net if type(net) is str and net not in taken else None
                    literal = pair(operation, a, b, name)
                if literal is not None:
                    literals[net] = literal
                    if not path:
                        break
                    net, cell = path.pop()
                    continue
                path.append((net, cell))
                if wanted not in cells or wanted in dangling or len(path) > longest:
                    self._give_up([step for step, _ in path], wanted)
                    path.clear()
                    break
                net, cell = wanted, cells[wanted]

    def _add_if_ready(
        self, net: Net, operation: Operation, operands: Sequence[Net]
    ) -> tuple[int | None, Net]:
        """Add a cell of any width and return its literal, or else an operand that it waits for."""
        # Going on from where it last stopped keeps a wide cell linear.
        wires, find = self._gathered.pop(net, None) or [], self.literals.get
        for index in range(len(wires), len(operands)):
            if (literal := find(operands[index])) is None:
                self._gathered[net] = wires
                return None, operands[index]
            wires.append(literal)
        name = net if type(net) is str and net not in self.draft.names else None
        return operation(self.draft, wires, name), None

    def _give_up(self, path: list[Net], undriven: Net) -> None:
        """Report a path that runs round a loop, or that ends at an undriven net.

        Mere other names for such a net pass, until a gate or a port reads one: Yosys leaves them
        behind for the bits that it has optimised away.
        """
        cells = self.netlist.cells
        if len(path) > len(cells):
            raise self._loop(path)
        if any(cells[net][0] is not buffer for net in path):
            raise self._undriven(undriven, cells[path[-1]][2])
        origin = self._dangling.get(undriven, (undriven, cells[path[-1]][2]))
        self._dangling.update(dict.fromkeys(path, origin))

    def _literal(self, net: Net, line: int | None) -> int:
        if net not in self.literals:
            raise self._undriven(net, line)
        return self.literals[net]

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
            self.netlist.cells[start][2],
        )

    def clock_input(self) -> int | None:
        """Check that all latches tick together; return their clock's place among the inputs."""
        edges: set[tuple[Net, bool]] = set()
        position = None
        for latch in self.netlist.latches:
            if latch.clock is None:
                continue
            net, rising = latch.clock
            if (literal := self.literals.get(net)) is None:  # a global clock, only named
                edges.add((local_name(net), rising))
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
