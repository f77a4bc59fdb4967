"""ISCAS BENCH, with ABC's constants, multiplexers, look-up tables and initial values."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import count, repeat

from threshold_logic.core import Circuit
from threshold_logic.core.text import counted

from . import operations
from .assembler import assemble
from .boolean import BooleanNets
from .covers import lookup_table
from .files import FileLimitError
from .names import CONTROL, Naming
from .netlist import FlipFlop, Netlist, Operation, quoted

MAX_LUT_INPUTS = 16

_NAMING = Naming("BENCH", rf"[\s#(),={CONTROL}]", "a name has no spaces and none of # ( ) , =")
_NAME = r"[^\s#(),=]++"
_GATE = re.compile(
    rf"({_NAME})\s*+=\s*+(\w++(?:\s++\w++)?+)\s*+"
    rf"(?:\(\s*+({_NAME}(?:\s*+,\s*+{_NAME})*+)?+\s*+\))?+"
)
_PORT = re.compile(rf"(INPUT|OUTPUT)\s*+\(\s*+({_NAME})\s*+\)", re.IGNORECASE)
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

# Most of a file is runs of plain lines. One match checks a run, and `_read_run` takes it apart.
_PLAIN_KINDS = {
    spelling: operation
    for word, operation in operations.PRIMITIVES.items()
    for spelling in (word, word.upper())
} | dict.fromkeys(("buff", "BUFF"), operations.buffer)
_PLAIN = r"[!-\"$-'*+\--<>-~]++"  # a name in ASCII
_RUN = re.compile(
    rf"(?P<gates>(?:{_PLAIN} *+= *+(?:(?:NOT|BUFF?|not|buff?)\({_PLAIN}"
    rf"|(?:AND|NAND|NOR|OR|XOR|XNOR|and|nand|nor|or|xor|xnor)\({_PLAIN}(?:, *+{_PLAIN})*+)"
    r"\)\n){1,512}+)"
    rf"|(?P<latches>(?:{_PLAIN} *+= *+(?:DFF|dff)\({_PLAIN}\)\n){{1,512}}+)"
    rf"|(?P<INPUT>(?:INPUT\({_PLAIN}\)\n)++)|(?P<OUTPUT>(?:OUTPUT\({_PLAIN}\)\n)++)"
    r"|(?P<comments>(?:(?:#.*+)?+\n)++)|.*\n"
)
_SEPARATORS = str.maketrans("=()", "   ", " ")


def parse_bench(text: str, source: str = "<text>") -> Circuit:
    """Read BENCH text.

    Examples:
        >>> print(parse_bench("INPUT(a)\\nINPUT(b)\\nOUTPUT(y)\\ny = NAND(a, b)"))
        y = [-a - b > -2]
    """
    netlist = Netlist(source)
    known: dict[tuple[str, int], Operation] = {}
    line = 1
    for run in _RUN.finditer(text + "\n"):
        if run.lastgroup is None:
            _read_line(netlist, run[0], line, known)
        elif run.lastgroup != "comments":
            _read_run(netlist, run.lastgroup, run[0].translate(_SEPARATORS).split(), line)
        line += run[0].count("\n")
    netlist.check_sources()
    netlist.require_outputs("declare each as OUTPUT(y)")
    return assemble(netlist)


def _read_run(netlist: Netlist, kind: str, words: list[str], line: int) -> None:
    """Read plain lines of one kind: `INPUT(a)` is two words, and `y = AND(a, b)` three."""
    if kind == "gates":
        wiring = map(tuple, map(str.split, words[2::3], repeat(",")))  # tuples take less room
        netlist.drive_all(words[::3], map(_PLAIN_KINDS.__getitem__, words[1::3]), wiring, line)
    elif kind == "latches":
        states = words[::3]
        for latch in map(FlipFlop, states, states, words[2::3], repeat(None), count(line)):
            netlist.add_latch(latch)
    else:
        add_port = netlist.add_input if kind == "INPUT" else netlist.add_output
        for port_line, name in enumerate(words[1::2], line):
            add_port(name, port_line)


def _read_line(
    netlist: Netlist, content: str, line: int, known: dict[tuple[str, int], Operation]
) -> None:
    """Read a line of any kind. `known` keeps the operations, by kind and width."""
    statement = content.partition("#")[0].strip()
    if gate := _GATE.fullmatch(statement):
        net, kind, operands = gate[1], gate[2], (gate[3] or "").replace(",", " ").split()
        if kind.lower() in _INITIALS:
            _add_latch(netlist, net, kind.lower(), operands, line)
            return
        if (key := (kind, len(operands))) not in known:
            known[key] = _operation(netlist, *key, line)
        netlist.drive(net, known[key], operands, line)
    elif port := _PORT.fullmatch(statement):
        (netlist.add_output if port[1].upper() == "OUTPUT" else netlist.add_input)(port[2], line)
    elif statement:
        raise netlist.error(
            f"cannot read {quoted(statement)}; a line is INPUT(a), OUTPUT(y) or y = AND(a, b)", line
        )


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
