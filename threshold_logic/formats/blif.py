"""The Berkeley Logic Interchange Format."""

from __future__ import annotations

import re
from collections.abc import Iterator

from threshold_logic.core import Circuit
from threshold_logic.core.text import counted

from .assembler import assemble
from .boolean import BooleanNets
from .covers import cover
from .hierarchy import flatten, named_top
from .names import Naming
from .netlist import Clock, FlipFlop, Instance, Netlist, Operation, quoted
from .operations import buffer
from .statements import FORBIDDEN, RULE, statements

_NAMING = Naming("BLIF", FORBIDDEN, RULE)
_INITIALS = {"0": 0, "1": 1, "2": None, "3": None}
# These programs end every model, so a file of theirs without its last `.end` has been cut off.
_SIGNATURE = re.compile(
    r"(?:\.model.*+\n)?#.*? (?:[Ww]ritten|Generated) by (ABC|Yosys|threshold-logic)\b"
)
# Timing, and the notes that Yosys adds: none of them changes the function.
_IGNORED = frozenset(
    {
        *(".area", ".delay", ".wire_load_slope", ".wire", ".and_gate_delay", ".input_arrival"),
        *(".default_input_arrival", ".output_required", ".default_output_required"),
        *(".input_drive", ".default_input_drive", ".max_input_load", ".default_max_input_load"),
        *(".output_load", ".default_output_load", ".clock", ".cycle", ".clock_event"),
        *(".attr", ".param", ".cname", ".attrib"),
    }
)


def parse_blif(text: str, source: str = "<text>", top: str | None = None) -> Circuit:
    """Read BLIF text. By default the first model is the top.

    Examples:
        >>> print(parse_blif(".inputs a b\\n.outputs y\\n.names a b y\\n10 1"))
        y = [a - b > 0]
    """
    models = _Parser(source).parse(text)
    top = next(iter(models)) if top is None else named_top(models, top)
    models[top].require_outputs("list them after .outputs")
    return assemble(flatten(models, top))


class _Parser:
    def __init__(self, source: str) -> None:
        self.models: dict[str, Netlist] = {}
        self.model = Netlist(source, spare_aliases=True)
        self.ended = False
        self.uses_end = False
        self.covers: dict[tuple[object, ...], Operation] = {}  # most files repeat a few

    def parse(self, text: str) -> dict[str, Netlist]:
        nets: list[str] = []  # those of the open `.names`
        rows: list[str] = []
        start, value, width, line = 0, "", 0, 1
        for line, words in statements(text, self.model.source):
            first = words[0]
            if first[0] != ".":
                if len(words) == 2 and len(first) == width and words[1] == (value or "1"):
                    row, value = first, words[1]
                else:
                    row, value = self._row(words, nets, value, line)
                if row.strip("01-"):
                    raise self.model.error(f"a row holds 0, 1 and -, not {quoted(row)}", line)
                rows.append(row)
                continue
            if nets:
                self._close_cover(nets, rows, value, start)
                nets, rows, width = [], [], 0
            if first.lower() == ".names" and len(words) > 1 and not self.ended:
                nets, start, value, width = words[1:], line, "", len(words) - 2
            else:
                self._directive(first.lower(), words[1:], line)
        if not self.ended:
            self._refuse_cut(text, rows if nets else None, line)
        if nets:
            self._close_cover(nets, rows, value, start)
        return self.models or {"": self.model}

    def _refuse_cut(self, text: str, open_rows: list[str] | None, line: int) -> None:
        """`.end` is optional, so a file without it is refused only on a further sign."""
        if open_rows == []:
            sign = "this .names has no rows and no .end"
        elif signature := _SIGNATURE.match(text):
            sign = f"{signature[1]} always writes .end, and it is missing"
        elif self.uses_end and open_rows:
            sign = "the last model has no .end, unlike an earlier one"
        else:
            return
        raise self.model.error(f"the file is cut off: {sign}; if it is whole, add .end", line)

    def _row(self, words: list[str], nets: list[str], before: str, line: int) -> tuple[str, str]:
        """Check a cover's row, and return its inputs and its output."""
        row, value = "".join(words[:-1]), words[-1]
        if not nets:
            problem = f"cannot read {quoted(' '.join(words))}; rows belong under a .names line"
        elif value not in ("0", "1"):
            problem = f"a row ends with a space and then 0 or 1, not with {quoted(value)}"
        elif len(row) != len(nets) - 1:
            problem = (
                f"row has {counted(len(row), 'column')} but {quoted(nets[-1])} has "
                f"{counted(len(nets) - 1, 'input')}"
            )
        elif before and value != before:
            problem = (
                f"the rows of {quoted(nets[-1])} end in both 1 and 0; "
                "list either the on-set or the off-set"
            )
        else:
            return row, value
        raise self.model.error(problem, line)

    def _close_cover(self, nets: list[str], rows: list[str], value: str, line: int) -> None:
        key = value, *rows
        if (operation := self.covers.get(key)) is None:
            operation = self.covers[key] = cover(rows, int(value == "0"))
        self.model.drive(nets.pop(), operation, nets, line)

    def _directive(self, keyword: str, words: list[str], line: int) -> None:
        model = self.model
        if keyword == ".model":
            self._open_model(" ".join(words), line)
        elif keyword == ".end":
            self.ended = self.uses_end = True
        elif self.ended:
            raise model.error(f"{quoted(keyword)} comes after .end; start a .model first", line)
        elif keyword in (".inputs", ".outputs"):
            for net in words:
                (model.add_input if keyword == ".inputs" else model.add_output)(net, line)
        elif keyword == ".latch":
            model.add_latch(self._latch(words, line))
        elif keyword == ".subckt":
            model.instances.append(self._instance(words, line))
        elif keyword in (".conn", ".barbuf") and len(words) == 2:
            model.drive(words[1], buffer, words[:1], line)
        elif keyword == ".exdc":  # read on, into a netlist that nothing uses
            self.models = self.models or {"": model}
            self.model = Netlist(model.source)
        elif keyword == ".names":
            raise model.error(".names needs its inputs and then its output", line)
        elif keyword not in _IGNORED:
            raise model.error(
                f"{quoted(keyword)} is not supported; logic must be .names, .latch or .subckt "
                "(ABC's unmap turns library gates into .names)",
                line,
            )

    def _open_model(self, name: str, line: int) -> None:
        model = self.model
        if not self.models and (model.source_lines or model.outputs or model.cells):
            self.models[""] = model
        if name in self.models:
            raise model.error(f"model {quoted(name)} is defined twice; rename one", line)
        self.model = self.models[name] = Netlist(model.source, spare_aliases=True)
        self.ended = False

    def _latch(self, words: list[str], line: int) -> FlipFlop:
        # In `.latch d q re 0`, the 0 is an initial value, and the clock is missing.
        is_digit = len(words) == 4 and words[3] in _INITIALS
        lacks_clock = is_digit and words[3] not in self.model.source_lines
        initial = words.pop() if len(words) in (3, 5) or lacks_clock else "3"
        if len(words) not in (2, 4) or initial not in _INITIALS:
            raise self.model.error(
                "write a latch as .latch input output [type clock] [0, 1, 2 or 3]", line
            )
        clock = None
        if len(words) == 4:
            if (edge := words[2].lower()) not in ("re", "fe"):
                raise self.model.error(
                    f"latch type {quoted(edge)} is not supported; only the edge-triggered "
                    "types re and fe are",
                    line,
                )
            clock = None if words[3] == "NIL" else Clock(words[3], edge == "re")
        return FlipFlop(words[1], words[1], words[0], _INITIALS[initial], line, clock)

    def _instance(self, words: list[str], line: int) -> Instance:
        pairs = [word.partition("=")[::2] for word in words[1:]]
        if not words or not all(map(all, pairs)):
            raise self.model.error("write .subckt model formal=actual formal=actual ...", line)
        return Instance(words[0], f"{words[0]}_{len(self.model.instances) + 1}", pairs, line)


def blif_lines(circuit: Circuit, model: str) -> Iterator[str]:
    """The circuit as BLIF, in two-input covers."""
    nets = BooleanNets(circuit, _NAMING)
    names = nets.names
    yield f".model {model}"
    yield "# Written by threshold-logic"
    for keyword, ports in ((".inputs", circuit.inputs), (".outputs", circuit.outputs)):
        lines = [" ".join(ports[start : start + 8]) for start in range(0, len(ports), 8)]
        if lines:
            yield f"{keyword} " + " \\\n  ".join(lines)
    for state, following, initial in nets.latches:
        yield f".latch {following} {state} {3 if initial is None else initial}"
    for net, is_xor, left, right, inverted in nets.nodes():
        if is_xor:
            rows = ("01 1\n10 1", "00 1\n11 1")[(left ^ right ^ inverted) & 1]
        else:
            rows = f"{~left & 1}{~right & 1} {inverted ^ 1}"
        yield f".names {names[left >> 1]} {names[right >> 1]} {net}\n{rows}"
    for net, literal in nets.copies:
        if literal > 1:
            yield f".names {names[literal >> 1]} {net}\n{~literal & 1} 1"
        else:
            yield f".names {net}" + "\n1" * literal
    yield ".end"
