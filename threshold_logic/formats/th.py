"""The threshold netlists of TLCollapseVerify. A gate there fires at `sum >= T`."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

from threshold_logic.core import Circuit, CircuitError, Gate
from threshold_logic.core.text import counted

from . import operations
from .assembler import assemble
from .names import Naming, check_ports, distinct_names
from .netlist import CUT_IN_A_NUMBER, Netlist, Operation, quoted
from .numbers import read_number, written_number
from .statements import FORBIDDEN, RULE, statements

_TRUE = "CONST1"
_NAMING = Naming(".th", rf"{FORBIDDEN}|\A{_TRUE}\Z", f"{RULE}, and {_TRUE} is taken")
_KEYWORDS = (".model", ".input", ".inputs", ".output", ".outputs", ".threshold")


def parse_th(text: str, source: str = "<text>") -> Circuit:
    """Read `.th` text.

    Examples:
        >>> print(parse_th("AND\\n.input a b\\n.output y\\n.threshold a b y\\n1 1 2"))
        y = [a + b > 1]
    """
    netlist = Netlist(source)
    netlist.drive(_TRUE, operations.one, (), None)
    known: dict[tuple[str, ...], Operation] = {}
    buffers = set()
    lines = statements(text, source)
    open_line = text.count("\n") + 1 if text[-1:].isdigit() else None  # a last line without its end
    for index, (line, (first, *nets)) in enumerate(lines):
        keyword = first.lower()
        if keyword == ".threshold" and nets:
            row_line, row = next(lines, (line, []))
            if len(row) != len(nets) or row[0].lower() in _KEYWORDS:
                raise netlist.error(
                    f"gate {quoted(nets[-1])} needs a line of {counted(len(nets) - 1, 'weight')} "
                    "and then its threshold",
                    row_line,
                )
            if (key := tuple(row)) not in known:
                *weights, least = _numbers(netlist, row, row_line)
                known[key] = operations.threshold_gate(weights, least - 1)
            if row_line == open_line and _could_go_on(_numbers(netlist, row, row_line)):
                raise netlist.error(CUT_IN_A_NUMBER, row_line)
            if key == ("1", "1"):
                buffers.add(nets[-1])
            netlist.drive(nets.pop(), known[key], nets, line)
        elif keyword in (".input", ".inputs", ".output", ".outputs"):
            for net in nets:
                (netlist.add_input if keyword[1] == "i" else netlist.add_output)(net, line)
        elif keyword == ".end":
            if extra := next(lines, None):
                raise netlist.error("there is more after .end; a file holds one model", extra[0])
        elif keyword != ".model" and line > 1 and (index or first[0] == "."):  # else the title
            raise netlist.error(
                f"cannot read {quoted(first)}; expected .input, .output or .threshold with nets",
                line,
            )
    netlist.require_outputs("list them after .output")
    for port in netlist.outputs:  # the format's way to name an output is no part of the circuit
        if port.net in buffers:
            netlist.cells[port.net] = operations.buffer, *netlist.cells[port.net][1:]
    return assemble(netlist)


def _numbers(netlist: Netlist, row: Sequence[str], line: int) -> list[int]:
    """A gate's weights and its T, scaled to integers."""
    try:
        return list(map(int, row))
    except ValueError:
        numbers = [read_number(word, netlist, line) for word in row]
        scale = math.lcm(*{number.denominator for number in numbers})
        return [int(number * scale) for number in numbers]


def _could_go_on(numbers: list[int]) -> bool:
    """Whether a gate would still depend on its inputs if its T had another digit."""
    *weights, least = numbers
    lowest, highest = sum(w for w in weights if w < 0), sum(w for w in weights if w > 0)
    return least != 0 and lowest < 10 * least <= highest


def th_lines(circuit: Circuit, model: str) -> Iterator[str]:
    """The circuit as `.th`, gate for gate, with fractions scaled to integers."""
    structure = circuit.structure
    if structure.states:
        raise CircuitError(
            ".th cannot hold latches; write circuit.combinational(), or use .blif, .v or .json"
        )
    check_ports(circuit, _NAMING)
    labels = _NAMING.fitted(circuit.node_names[structure.first_gate :])
    names = [*circuit.inputs, *distinct_names(labels, circuit.inputs + circuit.outputs)]
    yield "Threshold logic gate list: a gate fires when its sum is at least its last number."
    yield f".model {model}"
    yield " ".join([".input", *circuit.inputs])
    yield " ".join([".output", *circuit.outputs])
    for output, node in zip(circuit.outputs, structure.output_nodes, strict=True):
        if output != names[node]:
            yield f".threshold {names[node]} {output}\n1 1"
    rows: dict[Gate, str] = {}
    for node, (gate, fanins) in enumerate(structure.wired_gates(), structure.first_gate):
        if gate not in rows:
            weights, threshold = gate.integer_form()
            rows[gate] = " ".join(map(written_number, (*(weights or [0]), threshold + 1)))
        operands = " ".join([names[fanin] for fanin in fanins]) or _TRUE
        yield f".threshold {operands} {names[node]}\n{rows[gate]}"
    yield ".end"
