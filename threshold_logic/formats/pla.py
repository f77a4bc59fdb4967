"""Espresso's PLA format."""

from __future__ import annotations

from collections.abc import Iterator

from threshold_logic.core import CircuitError, ParseError, TruthTable
from threshold_logic.core.ports import positional_names
from threshold_logic.core.text import counted

from .cubes import CubeTable, table_batches
from .files import encoded_lines
from .names import Naming, distinct_names, has_placeholder_inputs, placeholder_outputs
from .netlist import check_port_count, quoted
from .statements import FORBIDDEN, RULE, statements

_NAMING = Naming("PLA", FORBIDDEN, RULE)
_KINDS = ("f", "fd", "fr", "fdr", "esop")
_OUTPUT_SYNONYMS = str.maketrans("234", "-~1")


def parse_pla(text: str, source: str = "<text>") -> CubeTable:
    """Read PLA text.

    Examples:
        >>> parse_pla(".i 2\\n.o 1\\n1- 1\\n01 -\\n.e").to_table().bits()
        '0-11'
    """
    return _Parser(source).parse(text)


class _Parser:
    def __init__(self, source: str) -> None:
        self.source = source
        self.header: dict[str, tuple[int, list[str]]] = {}  # each keyword's line and words
        self.counts: dict[str, int] = {}
        self.cubes: list[str] = []
        self.marks: list[str] = []
        self.lines: list[int] = []

    def parse(self, text: str) -> CubeTable:
        row, start, line = "", 0, 1
        for line, words in statements(text, self.source):
            if ".e" in self.header:
                raise self._error("there is more after .e; a file holds one table", line)
            if words[0][0] == ".":
                if row:
                    raise self._wrong_length(row, start)
                self._directive(words[0].lower(), words[1:], line)
                continue
            if ".i" not in self.counts or ".o" not in self.counts:
                raise self._error(f"expected .i and .o before {quoted(words[0])}", line)
            start = start if row else line
            longer = row + "".join(words).replace("|", "")
            if (missing := self.counts[".i"] + self.counts[".o"] - len(longer)) < 0:
                raise self._wrong_length(row or longer, start)
            row = longer
            if not missing:
                self._add_row(row, start)
                row = ""
        if row:
            raise self._wrong_length(row, start)
        return self._finish(line)

    def _directive(self, keyword: str, words: list[str], line: int) -> None:
        keyword = ".e" if keyword == ".end" else keyword
        if keyword in self.header:
            raise self._error(f"{keyword} is given twice; keep one", line)
        self.header[keyword] = line, words
        value = " ".join(words).lower()
        if keyword in (".i", ".o", ".p"):
            if not (value.isdecimal() and len(value) < 30):
                raise self._error(f"{keyword} needs one whole number, not {quoted(value)}", line)
            self.counts[keyword] = int(value)
            if keyword != ".p":
                check_port_count(int(value), keyword, self.source, line)
        elif keyword == ".type" and value not in _KINDS:
            raise self._error(f".type is one of {', '.join(_KINDS)}, not {quoted(value)}", line)
        elif keyword not in (".type", ".ilb", ".ob", ".e"):
            raise self._error(
                f"{quoted(keyword)} is not supported; use .i, .o, .ilb, .ob, .p, .type and .e", line
            )

    def _add_row(self, row: str, line: int) -> None:
        cube = row[: self.counts[".i"]].replace("2", "-")
        marks = row[self.counts[".i"] :].translate(_OUTPUT_SYNONYMS)
        if wrong := cube.strip("01-") or marks.strip("01-~"):
            raise self._error(
                f"a row holds 0, 1 and - (and ~ as an output), not {wrong[0]!r}", line
            )
        self.cubes.append(cube)
        self.marks.append(marks)
        self.lines.append(line)

    def _finish(self, last_line: int) -> CubeTable:
        if ".i" not in self.counts or not self.counts.get(".o"):
            raise self._error("a PLA needs .i and .o, with at least one output", 1)
        if len(self.cubes) < self.counts.get(".p", 0):
            raise self._error(
                f".p promises {counted(self.counts['.p'], 'row')} but there are "
                f"{len(self.cubes):,}; the file is cut off, or .p needs correcting",
                self.header[".p"][0],
            )
        if not self.cubes and ".e" not in self.header and ".p" not in self.header:
            raise self._error("the file is cut off: it has no rows and no .e", last_line)
        inputs = self._names(".ilb", ".i") or positional_names(self.counts[".i"])
        if len(set(inputs)) < len(inputs):
            raise self._error("a name repeats in .ilb; rename one", self.header[".ilb"][0])
        outputs = distinct_names(self._names(".ob", ".o") or placeholder_outputs(self.counts[".o"]))
        kind = self.header[".type"][1][0].lower() if ".type" in self.header else "fd"
        named = ".ilb" in self.header or not inputs
        table = CubeTable(inputs, outputs, self.cubes, self.marks, kind, named)
        if clash := table.contradiction():
            raise self._error(
                f"this row and line {self.lines[clash[0]]} make {quoted(outputs[clash[2]])} "
                "both 1 and 0 on the same inputs; correct one",
                self.lines[clash[1]],
            )
        return table

    def _names(self, keyword: str, count: str) -> list[str]:
        line, names = self.header.get(keyword, (0, []))
        if line and len(names) != self.counts[count]:
            raise self._error(
                f"{keyword} has {counted(len(names), 'name')} but {count} is {self.counts[count]}",
                line,
            )
        return names

    def _wrong_length(self, row: str, line: int) -> ParseError:
        return self._error(
            f"row has {counted(len(row), 'column')} but .i and .o ask for "
            f"{self.counts['.i']} + {self.counts['.o']}",
            line,
        )

    def _error(self, message: str, line: int) -> ParseError:
        return ParseError(message, self.source, line)


def pla_bytes(table: TruthTable) -> Iterator[bytes]:
    """The table as a PLA of type fd: every row on which some output is 1 or open."""
    import numpy as np

    _NAMING.check(table.inputs + table.outputs)
    if not table.outputs:
        raise CircuitError("PLA needs at least one output; add one, or write .json")
    lines = [f".i {len(table.inputs)}", f".o {len(table.outputs)}"]
    if table.inputs and not has_placeholder_inputs(table.named, table.inputs):
        lines.append(" ".join([".ilb", *table.inputs]))
    count = sum(np.count_nonzero(outputs.any(axis=1)) for _, outputs in table_batches(table))
    yield from encoded_lines([*lines, " ".join([".ob", *table.outputs]), f".p {count}"])
    characters = bytes.maketrans(bytes(range(5)), b"01- \n")
    for inputs, outputs in table_batches(table):
        space, newline = (np.full((len(inputs), 1), code, np.uint8) for code in (3, 4))
        rows = np.hstack([inputs, space, outputs, newline])[outputs.any(axis=1)]
        yield rows.tobytes().translate(characters)
    yield b".e\n"
