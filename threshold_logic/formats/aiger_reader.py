"""Reading AIGER 1.9, ASCII and binary."""

from __future__ import annotations

import codecs
import io
import re
from collections.abc import Iterator, Sequence

from threshold_logic.core import Circuit, ParseError
from threshold_logic.core.draft import Draft
from threshold_logic.core.ports import positional_names
from threshold_logic.core.text import counted

from . import operations
from .assembler import assemble
from .files import decoded, not_utf8
from .names import distinct_names, placeholder_outputs
from .netlist import (
    CUT_IN_A_NUMBER,
    FlipFlop,
    Netlist,
    check_port_count,
    check_signal_count,
    quoted,
)

_SYMBOL = re.compile(rb"[ \t]*([ilob])([0-9]{1,10})[ \t](.+)", re.IGNORECASE)
_UNSUPPORTED = ("invariant constraints", "justice properties", "fairness constraints")
_MOST_DIGITS = 40
_NEWLINE = ord("\n")

Row = tuple[int, list[int]]  # a line's number, and the numbers on it


def parse_aiger(data: bytes, source: str = "<bytes>") -> Circuit:
    """Read AIGER of either form; the header says which.

    Examples:
        >>> print(parse_aiger(b"aag 3 2 0 1 1\\n2\\n4\\n6\\n6 2 5\\n"))
        y = [x1 - x2 > 0]
    """
    data = data.removeprefix(codecs.BOM_UTF8)
    if data[:3].lower() == b"aig":
        return _Reader(data, source).read_binary()
    # The comment may be in any encoding, so it is cut off first.
    text = decoded(re.split(rb"(?<=[\r\n])c\r?(?:\n|\Z)", data, maxsplit=1)[0], source)
    return _Reader(text.encode(), source).read_ascii()


class _Reader:
    def __init__(self, data: bytes, source: str) -> None:
        self.data, self.source = data, source
        self.stream = io.BytesIO(data)
        self.line, self.line_is_whole = 0, True
        self.filled_lines = self._filled_lines()
        self.symbols: dict[tuple[str, int], str] = {}

    def read_binary(self) -> Circuit:
        self._read_header(b"aig")
        if self.data[: self.stream.tell()].endswith(b"\r\n"):
            raise self._error("a binary file's line endings were changed; copy it again as binary")
        if self.variables != self.inputs + self.latches + self.ands:
            raise self._error("in a binary header, M must equal I + L + A")
        latches = self._rows(self.latches, "a latch", 1, 2)
        outputs = self._rows(self.outputs + self.bads, "an output", 1, 1)
        operands = self._binary_operands()
        input_names, state_names, output_names = self._read_names()
        draft = Draft()  # which numbers its nodes as the file does
        for name in input_names:
            draft.input(name)
        for name, (line, (following, *reset)) in zip(state_names, latches, strict=True):
            state = 2 * len(draft.names) + 2
            draft.set_next(draft.latch(name, self._initial(state, reset, line)), following)
        for low, high in zip(operands[1::2], operands[::2], strict=True):
            draft.pair(operations.and_, low, high, None)
        for name, (_, (literal,)) in zip(output_names, outputs, strict=True):
            draft.output(name, literal)
        return draft.build(named=self._is_named())

    def read_ascii(self) -> Circuit:
        self._read_header(b"aag")
        inputs = self._rows(self.inputs, "an input", 1, 1)
        latches = self._rows(self.latches, "a latch", 2, 3)
        outputs = self._rows(self.outputs + self.bads, "an output", 1, 1)
        gates = self._rows(self.ands, "an AND gate", 3, 3)
        input_names, state_names, output_names = self._read_names()
        for line, numbers in (*inputs, *latches, *gates):
            if numbers[0] & 1 or not numbers[0]:
                raise self._error(f"{numbers[0]} cannot be defined; use an even literal", line)
        netlist = Netlist(self.source)  # its nets are the literals
        netlist.drive(0, operations.zero, (), None)
        for name, (line, (literal,)) in zip(input_names, inputs, strict=True):
            netlist.add_input(literal, line, name)
        for name, (line, (state, following, *reset)) in zip(state_names, latches, strict=True):
            initial = self._initial(state, reset, line)
            netlist.add_latch(FlipFlop(name, state, _net(netlist, following, line), initial, line))
        kinds = [operations.conjunction((a, b)) for a in (0, 1) for b in (0, 1)]
        for line, (literal, a, b) in gates:
            netlist.drive(literal, kinds[2 * (a & 1) + (b & 1)], (a & ~1, b & ~1), line)
        for name, (line, (literal,)) in zip(output_names, outputs, strict=True):
            netlist.add_output(_net(netlist, literal, line), line, name)
        return assemble(netlist, named=self._is_named())

    def _read_header(self, magic: bytes) -> None:
        self.is_binary = magic == b"aig"
        word, *numbers = next(self.filled_lines, b"").lower().split() or [b""]
        well_formed = all(number.isdigit() and len(number) <= _MOST_DIGITS for number in numbers)
        if word != magic or not well_formed or not 5 <= len(numbers) <= 9:
            raise self._error("an AIGER file starts with 'aag M I L O A' or 'aig M I L O A'")
        counts = [*map(int, numbers), 0, 0, 0, 0]
        self.variables, self.inputs, self.latches, self.outputs, self.ands, self.bads = counts[:6]
        for count, feature in zip(counts[6:], _UNSUPPORTED, strict=False):
            if count:
                raise self._error(f"{feature} are not supported; remove them or make them outputs")
        signals = max(self.variables, sum(counts[1:6]))
        check_signal_count(signals, "the header", self.source, self.line)
        listed = sum(counts[2:6]) + (0 if self.is_binary else self.inputs)
        if 2 * listed > len(self.data) - self.stream.tell() + 1:
            raise self._error(
                f"the header promises {counted(listed, 'record')}, more than the file can hold; "
                "it is cut off or damaged"
            )
        check_port_count(self.inputs, "the header", self.source, self.line)

    def _filled_lines(self) -> Iterator[bytes]:
        for content in self.stream:
            self.line += 1
            self.line_is_whole = content[-1] == _NEWLINE
            if not content.isspace():
                yield content

    def _rows(self, count: int, role: str, least: int, most: int) -> list[Row]:
        rows = []
        highest = 2 * self.variables + 1
        for _ in range(count):
            if not (words := next(self.filled_lines, b"").split()):
                raise self._error(f"the file is cut off: the header promises {role} here")
            digits = b"".join(words)
            if not (least <= len(words) <= most and digits.isdigit()) or digits[_MOST_DIGITS:]:
                wanted = counted(most, "number") if least == most else f"{least} or {most} numbers"
                found = quoted(b" ".join(words).decode(errors="replace"))
                raise self._error(f"expected {role} ({wanted}), not {found}")
            numbers = list(map(int, words))
            if max(numbers) > highest:
                raise self._error(f"literal {max(numbers)} is past the header's highest, {highest}")
            rows.append((self.line, numbers))
        if rows and not self.line_is_whole and 0 < 10 * rows[-1][1][-1] <= highest:
            raise self._error(CUT_IN_A_NUMBER)
        return rows

    def _binary_operands(self) -> list[int]:
        """Two literals for each AND gate, from differences written in 7-bit groups."""
        operands: list[int] = []
        if not (remaining := 2 * self.ands):
            return operands
        start = position = self.stream.tell()
        gate = previous = 2 * (self.inputs + self.latches + 1)
        delta = shift = 0
        for byte in memoryview(self.data)[start:]:
            position += 1
            if byte > 127 and shift < 35:
                delta |= (byte & 127) << shift
                shift += 7
                continue
            previous -= delta | byte << shift
            if not 0 <= previous < gate:
                raise self._error(
                    f"AND gate {gate} (byte {position:,}) is damaged: it reads no earlier literal",
                    self.line + 1,
                )
            operands.append(previous)
            delta = shift = 0
            remaining -= 1
            if not remaining & 1:
                gate = previous = gate + 2
                if not remaining:
                    self.line += self.data.count(b"\n", start, position)
                    self.stream.seek(position)
                    return operands
        raise self._error(f"the file is cut off in AND gate {gate}", self.line + 1)

    def _read_names(self) -> tuple[list[str], list[str], list[str]]:
        """Read the symbol table, and name the inputs, the latches and the outputs."""
        counts = {"i": self.inputs, "l": self.latches, "o": self.outputs, "b": self.bads}
        input_names = set()
        for content in self.filled_lines:
            # ABC puts binary extensions straight after the `c`.
            if content.lstrip()[:1] in b"cC":
                break
            if not (symbol := _SYMBOL.fullmatch(content.rstrip(b"\r\n"))):
                raise self._error(
                    "expected a symbol such as 'i0 name', or 'c'; do the header's counts fit?"
                )
            if not self.line_is_whole and self.is_binary:
                raise self._error("the file is cut off in its symbol table")
            kind, index = symbol[1].decode().lower(), int(symbol[2])
            if index >= counts[kind] or (kind, index) in self.symbols:
                raise self._error(f"symbol {kind}{index} is repeated, or past the header's count")
            try:
                name = self.symbols[kind, index] = symbol[3].decode().strip(" \t") or "_"
            except UnicodeDecodeError:
                raise not_utf8(self.source, self.line) from None
            if kind == "i":
                if name in input_names:
                    raise self._error(f"two inputs are called {quoted(name)}; rename one")
                input_names.add(name)
        inputs = self._names("i", positional_names(self.inputs))
        states = self._names("l", [f"q{index + 1}" for index in range(self.latches)])
        outputs = self._names("o", placeholder_outputs(self.outputs))
        outputs += self._names("b", [f"bad{index + 1}" for index in range(self.bads)])
        return inputs, distinct_names(states, inputs), distinct_names(outputs)

    def _names(self, kind: str, defaults: Sequence[str]) -> list[str]:
        given = {index: name for (of, index), name in self.symbols.items() if of == kind}
        spare = iter(
            distinct_names([d for i, d in enumerate(defaults) if i not in given], given.values())
        )
        return [given.get(index) or next(spare) for index in range(len(defaults))]

    def _is_named(self) -> bool:
        return not self.inputs or any(kind == "i" for kind, _ in self.symbols)

    def _initial(self, state: int, reset: list[int], line: int) -> int | None:
        if reset == [state]:
            return None
        if reset and reset[0] > 1:
            raise self._error(f"a latch resets to 0, 1 or its own literal, not {reset[0]}", line)
        return sum(reset)

    def _error(self, message: str, line: int | None = None) -> ParseError:
        return ParseError(message, self.source, line or max(self.line, 1))


def _net(netlist: Netlist, literal: int, line: int) -> int:
    if literal & 1 and literal not in netlist.cells:
        netlist.drive(literal, operations.not_, (literal ^ 1,), line)
    return literal
