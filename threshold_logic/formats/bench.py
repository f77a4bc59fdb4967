"""ISCAS BENCH, with ABC's constants, multiplexers, look-up tables and initial values."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain

from threshold_logic.core import Circuit
from threshold_logic.core.text import counted

from . import operations
from .assembler import assemble
from .boolean import BooleanNets
from .covers import lookup_table
from .files import FileLimitError
from .names import CONTROL, Naming
from .netlist import Cell, FlipFlop, Netlist, Operation, quoted
from .statements import line_blocks

MAX_LUT_INPUTS = 16

_NAMING = Naming("BENCH", rf"[\s#(),={CONTROL}]", "a name has no spaces and none of # ( ) , =")
_NAME = r"[^\s#(),=]++"
_GATE = re.compile(
    rf"({_NAME})\s*+=\s*+(\w++(?:\s++\w++)?+)\s*+"
    rf"(?:\(\s*+({_NAME}(?:\s*+,\s*+{_NAME})*+)?+\s*+\))?+"
)
_PORT = re.compile(rf"(INPUT|OUTPUT)\s*+\(\s*+({_NAME})\s*+\)", re.IGNORECASE)
# Takes apart the usual gate line, in plain ASCII, and gives any other line whole.
_PLAIN = r"[!-\"$-'*+\--<>-~]++"
_LINE = re.compile(
    rf"({_PLAIN}) *+= *+([A-Za-z]++)\(({_PLAIN})(?:, ?({_PLAIN})((?:, ?{_PLAIN})*+))?+\)\n|(.*)\n"
)
_LUT = re.compile(r"lut\s+0x([0-9a-f]+)")
_FIXED: dict[str, tuple[Operation, int]] = {
    "not": (operations.not_, 1),
    "buf": (operations.buffer, 1),
    "buff": (operations.buffer, 1),
    "mux": (operations.mux, 3),
    "vdd": (operations.one, 0),
    "gnd": (operations.zero, 0),
}
_INITIALS = {"dff": None, "dff0": 0, "dff1": 1, "dffrse": None}


def parse_bench(text: str, source: str = "<text>") -> Circuit:
    """Read BENCH text.

    >>> print(parse_bench("INPUT(a)\\nINPUT(b)\\nOUTPUT(y)\\ny = NAND(a, b)"))
    y = [-a - b > -2]
    """
    netlist = Netlist(source)
    cells = netlist.cells
    known: defaultdict[int, dict[str, Operation]] = defaultdict(dict)  # by width, then by kind
    unary, binary = known[1], known[2]
    operands: Sequence[str]
    lines = chain.from_iterable(map(_LINE.findall, line_blocks(text)))
    for line, (net, kind, first, second, more, other) in enumerate(lines, 1):
        if not second and kind in unary:
            cell: Cell = unary[kind], (first,), line
        elif second and not more and kind in binary:
            cell = binary[kind], (first, second), line
        else:
            if net:
                operands = f"{first} {second}{more}".replace(",", " ").split()
            elif other and (gate := _unusual_line(netlist, other, line)):
                net, kind, operands = gate
            else:
                continue
            if (word := kind.lower()) in _INITIALS:
                _add_latch(netlist, net, word, operands, line)
                continue
            if kind not in (kinds := known[len(operands)]):
                kinds[kind] = _operation(netlist, kind, len(operands), line)
            cell = kinds[kind], operands, line
        if cells.setdefault(net, cell) is not cell:
            raise netlist.second_driver(net, line)
    for net in filter(cells.__contains__, map(str, netlist.source_lines)):
        raise netlist.second_driver(net, cells[net][2])
    netlist.require_outputs("declare each as OUTPUT(y)")
    return assemble(netlist)


def _unusual_line(netlist: Netlist, content: str, line: int) -> tuple[str, str, list[str]] | None:
    """Add a port, or return a gate's net, kind and operands."""
    statement = content.partition("#")[0].strip()
    if port := _PORT.fullmatch(statement):
        (netlist.add_output if port[1].upper() == "OUTPUT" else netlist.add_input)(port[2], line)
    elif gate := _GATE.fullmatch(statement):
        return gate[1], gate[2], (gate[3] or "").replace(",", " ").split()
    elif statement:
        raise netlist.error(
            f"cannot read {quoted(statement)}; a line is INPUT(a), OUTPUT(y) or y = AND(a, b)", line
        )
    return None


def _add_latch(netlist: Netlist, net: str, kind: str, operands: Sequence[str], line: int) -> None:
    if not (list(operands[1:]) == ["gnd"] * 4 if kind == "dffrse" else len(operands) == 1):
        raise netlist.error(
            "a flip-flop takes its next value alone, as in q = DFF(d); "
            "there is no clock, reset or enable",
            line,
        )
    netlist.add_latch(FlipFlop(net, net, operands[0], _INITIALS[kind], line))


def _operation(netlist: Netlist, kind: str, width: int, line: int) -> Operation:
    word = kind.lower()
    if lut := _LUT.fullmatch(word):
        if width > MAX_LUT_INPUTS:
            message = f"a LUT has at most {MAX_LUT_INPUTS} inputs, not {width}"
            raise FileLimitError(message, netlist.source, line)
        if (table := int(lut[1], 16)) >> (1 << width):
            raise netlist.error(f"the LUT has too many bits for {counted(width, 'input')}", line)
        return lookup_table(table, width)
    if word in operations.VARIADIC:
        operation, wanted = operations.VARIADIC[word], max(width, 1)
    elif word in _FIXED:
        operation, wanted = _FIXED[word]
    else:
        raise netlist.error(
            f"{quoted(kind)} is not a BENCH gate; use AND, OR, NAND, NOR, XOR, XNOR, NOT, BUFF, "
            "MUX, LUT, DFF, vdd or gnd",
            line,
        )
    if width != wanted:
        raise netlist.error(f"{kind} needs {counted(wanted, 'operand')} but has {width}", line)
    return operation


def bench_lines(circuit: Circuit) -> Iterator[str]:
    """The circuit as BENCH, in two-input gates."""
    nets = BooleanNets(circuit, _NAMING)
    names = nets.names
    yield from (f"INPUT({name})" for name in circuit.inputs)
    yield from (f"OUTPUT({name})" for name in circuit.outputs)
    for state, following, initial in nets.latches:
        yield f"{state} = DFF{'' if initial is None else initial}({following})"
    inverters: dict[int, str] = {}
    for net, is_xor, left, right, inverted in nets.nodes():
        if left & 1:
            left, right = right, left
        first, second = names[left >> 1], names[right >> 1]
        if is_xor:
            kind = ("XOR", "XNOR")[(left ^ right ^ inverted) & 1]
        else:
            kind = ("AND", "NAND", "NOR", "OR")[2 * (left & 1) + inverted]
            if (left ^ right) & 1:
                if right not in inverters:
                    inverters[right] = f"{nets.prefix}{right >> 1}_not"
                    yield f"{inverters[right]} = NOT({second})"
                second = inverters[right]
        yield f"{net} = {kind}({first}, {second})"
    for net, literal in nets.copies:
        copy = f"{('BUFF', 'NOT')[literal & 1]}({names[literal >> 1]})"
        yield f"{net} = {copy if literal > 1 else ('gnd', 'vdd')[literal]}"
