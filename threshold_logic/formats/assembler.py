"""From a netlist to a circuit: ordering, loops, undriven nets and clocks, for every reader."""

from __future__ import annotations

from collections.abc import Iterable

from threshold_logic.core import Circuit, ParseError
from threshold_logic.core.draft import Draft
from threshold_logic.core.text import name_list

from .names import distinct_names
from .netlist import Net, Netlist, local_name, quoted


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
        self.netlist, self.draft = netlist, Draft()
        self.literals: dict[Net, int] = {}

    def build(self, named: bool) -> Circuit:
        netlist, draft, literals = self.netlist, self.draft, self.literals
        names = distinct_names([p.name for p in netlist.inputs] + [s.name for s in netlist.latches])
        for name, port in zip(names, netlist.inputs, strict=False):
            literals[port.net] = draft.input(name)
        for name, latch in zip(names[len(netlist.inputs) :], netlist.latches, strict=True):
            literals[latch.state] = draft.latch(name, latch.initial)
        self._add_cells()
        names = distinct_names([port.name for port in netlist.outputs])
        for name, port in zip(names, netlist.outputs, strict=True):
            draft.output(name, self._literal(port.net, port.line))
        for latch in netlist.latches:
            draft.set_next(literals[latch.state], self._literal(latch.next, latch.line))
        return draft.build(named=named)

    def _add_cells(self) -> None:
        """Add the cells in the file's order, but each after those that it reads."""
        cells, draft, literals = self.netlist.cells, self.draft, self.literals
        taken = draft.names
        for net, (operation, operands, _) in cells.items():
            if net in literals:
                continue
            try:
                wires = [literals[operand] for operand in operands]
            except KeyError:
                self._add_cone(net)
            else:
                name = net if type(net) is str and net not in taken else None
                literals[net] = operation(draft, wires, name)

    def _add_cone(self, root: Net) -> None:
        """Add a cell and all that it waits for, depth first."""
        cells, draft, literals = self.netlist.cells, self.draft, self.literals
        path = [(root, iter(cells[root][1]))]
        entered = {root}
        while path:
            net, unvisited = path[-1]
            for operand in unvisited:
                if operand not in literals:
                    if operand in entered:
                        raise self._loop(operand, (step for step, _ in path))
                    if operand not in cells:
                        raise self._undriven(operand, cells[net][2])
                    entered.add(operand)
                    path.append((operand, iter(cells[operand][1])))
                    break
            else:
                path.pop()
                operation, operands, _ = cells[net]
                name = net if type(net) is str and net not in draft.names else None
                literals[net] = operation(draft, [literals[o] for o in operands], name)

    def _literal(self, net: Net, line: int | None) -> int:
        if net not in self.literals:
            raise self._undriven(net, line)
        return self.literals[net]

    def _undriven(self, net: Net, line: int | None) -> ParseError:
        return self.netlist.error(
            f"nothing drives net {quoted(net)}; check its spelling, make it an input, "
            "or see whether the file is cut off",
            line,
        )

    def _loop(self, start: Net, path: Iterable[Net]) -> ParseError:
        nets = list(path)
        loop = [start, *reversed(nets[nets.index(start) + 1 :])]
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
