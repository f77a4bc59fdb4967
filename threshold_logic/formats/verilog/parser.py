"""Verilog's modules and statements."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import reduce

from threshold_logic.core import Circuit

from ..assembler import assemble
from ..hierarchy import flatten, named_top
from ..netlist import UNKNOWN, Clock, FlipFlop, Net, quoted
from ..operations import PRIMITIVES, VARIADIC
from .bits import ONE, ZERO, Bit, Logic, inverse
from .instances import Use, link, only_top, parse_connections
from .meaning import evaluate
from .module import Budget, Module, Range
from .scanner import KEYWORDS, Scanner
from .shapes import Shapes
from .syntax import Node, parse_expression, target_nets

_DIRECTIONS = ("input", "output")
_NET_TYPES = ("wire", "tri", "uwire", "reg", "logic", "supply0", "supply1")
_ADDED_SUFFIX = re.compile(r'\(\*\s*added_suffix\s*=\s*"(\w+)"\s*\*\)')


def parse_verilog(text: str, source: str = "<text>", top: str | None = None) -> Circuit:
    """Read structural Verilog. By default the top is the module that no other uses.

    Examples:
        >>> print(parse_verilog("module m(input a, b, output y); assign y = a & ~b; endmodule"))
        y = [a - b > 0]
    """
    parser = _Parser(text, source)
    parser.parse()
    link(parser.modules, parser.uses)
    models = {name: module.netlist for name, module in parser.modules.items()}
    top = only_top(models) if top is None else named_top(models, top)
    for module in parser.modules.values():
        del module.scalars  # as large as the netlist, and it would keep its module alive
    del parser
    models[top].require_outputs("declare each with output")
    return assemble(flatten(models, top), wired_clock=True)


class _Parser:
    module: Module

    def __init__(self, text: str, source: str) -> None:
        self.scanner = Scanner(text, source)
        self.budget, self.shapes = Budget(self.scanner), Shapes()
        escaped = re.findall(r"\\(\S++)", text)
        self.lookalikes = {name.rpartition("[")[0] for name in escaped if name[-1] == "]"}
        self.modules: dict[str, Module] = {}
        self.uses: list[Use] = []

    def parse(self) -> None:
        scanner = self.scanner
        while scanner.kind != "end" or not self.modules:
            if scanner.token in KEYWORDS and scanner.token != "module":
                raise scanner.unsupported(f"{quoted(scanner.token)} outside a module")
            scanner.expect("module")
            position = scanner.start
            if (name := scanner.name()) in self.modules:
                raise scanner.error(f"module {quoted(name)} is defined twice", position)
            self.module = self.modules[name] = Module(scanner, self.budget, self.lookalikes)
            self._header()
            self.module.end_statement(position)
            self.shapes.read_familiar(self.module)
            while not scanner.accept("endmodule"):
                position = scanner.start
                self._statement()
                self.module.end_statement(position)
                self.shapes.learn(self.module)
                self.shapes.read_familiar(self.module)
            if scanner.accept(":"):
                scanner.name()
            scanner.accept(";")
            self.module.close()

    def _header(self) -> None:
        scanner, kind = self.scanner, None
        if scanner.token == "#":
            raise scanner.unsupported("a parameter")
        if scanner.accept("(") and not scanner.accept(")"):
            for _ in self._list(")"):
                if scanner.token == "inout":
                    raise scanner.error("an inout port is not supported; make it input or output")
                if scanner.token in _DIRECTIONS:
                    kind = self._declaration_kind()
                position, name = scanner.start, scanner.token.removeprefix("\\")
                if self.module.port_order.setdefault(name, position) != position:
                    raise scanner.error(f"port {quoted(name)} is listed twice")
                if kind is None:
                    scanner.name()
                else:
                    self._declare(*kind)
        scanner.expect(";")

    def _list(self, end: str = ";") -> Iterator[None]:
        """Stop before each item of a list with commas, for the caller to read it."""
        yield
        while self.scanner.accept(","):
            yield
        self.scanner.expect(end)

    def _statement(self) -> None:
        scanner, word = self.scanner, self.scanner.token
        if word in _DIRECTIONS or word in _NET_TYPES:
            kind = self._declaration_kind()
            for _ in self._list():
                self._declare(*kind)
        elif scanner.accept("assign"):
            self._skip_delay()
            for _ in self._list():
                targets = self._targets()
                scanner.expect("=")
                self._assign(targets)
        elif word in PRIMITIVES:
            scanner.take()
            self._skip_delay()
            for _ in self._list():
                self._primitive(word)
        elif word in ("always", "always_ff", "initial"):
            self._process()
        elif word == "end":
            raise scanner.error("this 'end' closes nothing; a module ends with endmodule, one word")
        elif word in KEYWORDS and word != "module":
            raise scanner.unsupported(quoted(word))
        elif scanner.kind == "name" and word != "module":
            self._instances()
        elif not scanner.accept(";"):
            raise scanner.unexpected("a statement or 'endmodule'")

    def _declaration_kind(self) -> tuple[str, str, bool, Range | None, str]:
        scanner = self.scanner
        marked = _ADDED_SUFFIX.search(scanner.text, scanner.before, scanner.start)
        direction = scanner.take() if scanner.token in _DIRECTIONS else ""
        net_type = scanner.take() if scanner.token in _NET_TYPES else "wire"
        signed = scanner.accept("signed")
        return direction, net_type, signed, self._range(), marked[1] if marked else ""

    def _range(self) -> Range | None:
        scanner = self.scanner
        if not scanner.accept("["):
            return None
        if scanner.kind == "name":
            raise scanner.unsupported("a parameter")
        left = scanner.index()
        scanner.expect(":")
        span = Range(left, scanner.index())
        scanner.expect("]")
        return span

    def _declare(
        self, direction: str, net_type: str, signed: bool, span: Range | None, suffix: str
    ) -> None:
        scanner, module, position = self.scanner, self.module, self.scanner.start
        name = scanner.name()
        if span is None and not signed:
            span = self._range()  # `wire w[3:0]` has the same bits as a bus
        module.declare(name, span, signed, position)
        if direction:
            if name not in module.port_order:
                raise scanner.error(f"{quoted(name)} is not in the module's port list", position)
            if module.directions.setdefault(name, direction) != direction:
                raise scanner.error(f"{quoted(name)} is both an input and an output", position)
            if suffix:
                module.port_names[name] = name.removesuffix(suffix)
        if scanner.token == "[":
            raise scanner.unsupported("a memory")
        if net_type.startswith("supply"):
            for net in module.nets(name, None, position):
                self._logic().drive(net, ONE if net_type == "supply1" else ZERO)
        elif scanner.accept("="):
            is_variable = net_type in ("reg", "logic")
            (self._initialise if is_variable else self._assign)(module.nets(name, None, position))

    def _skip_delay(self) -> None:
        scanner = self.scanner
        if scanner.accept("#"):
            bracketed = scanner.accept("(")
            scanner.index()
            while scanner.accept(*(".,:" if bracketed else ".")):
                scanner.index()
            if bracketed:
                scanner.expect(")")

    def _logic(self) -> Logic:
        return Logic(self.module, self.scanner.line_at(self.scanner.start))

    def _targets(self) -> list[Net]:
        return target_nets(self.module, parse_expression(self.module, operand_only=True))

    def _value(self, logic: Logic, width: int) -> list[Bit]:
        return evaluate(self.module, logic, parse_expression(self.module), width)

    def _assign(self, targets: list[Net]) -> None:
        logic = self._logic()
        for net, bit in zip(targets, self._value(logic, len(targets)), strict=True):
            logic.drive(net, bit)

    def _initialise(self, targets: list[Net]) -> None:
        position = self.scanner.start
        for net, bit in zip(targets, self._value(self._logic(), len(targets)), strict=True):
            if bit not in (ZERO, ONE, (UNKNOWN, 0)):
                raise self.scanner.unsupported("a start value that is not constant", position)
            self.module.initials[net] = int(bit == ONE) if bit in (ZERO, ONE) else None

    def _primitive(self, gate: str) -> None:
        scanner, module, logic = self.scanner, self.module, self._logic()
        if scanner.kind == "name":
            scanner.take()
        if scanner.token == "[":
            raise scanner.unsupported("an array of gates")
        scanner.expect("(")
        if scanner.token == ".":
            raise scanner.error(f"a gate's terminals go by place, output first: {gate} (y, a, ...)")
        terminals = [self._terminal() for _ in self._list(")")]
        if len(terminals) < 2:
            raise scanner.error(f"{gate} needs an output and an input", terminals[0][0].position)
        outputs = 1 if gate in VARIADIC else len(terminals) - 1
        bits = [evaluate(module, logic, nodes, 1)[0] for nodes in terminals[outputs:]]
        combine = logic.xor if "x" in gate else logic.or_ if "or" in gate else logic.and_
        bit = reduce(combine, bits) if outputs == 1 else logic.wire(bits[0])
        bit = inverse(bit) if gate in ("nand", "nor", "xnor", "not") else bit
        for nodes in terminals[:outputs]:
            logic.drive(target_nets(module, nodes)[0], bit)

    def _terminal(self) -> list[Node]:
        nodes = parse_expression(self.module)
        if nodes[-1].width > 1 and nodes[-1].op != "number":
            raise self.scanner.error("a gate's terminal is one bit, not a bus", nodes[0].position)
        return nodes

    def _process(self) -> None:
        """Plain flip-flops, `always @(posedge clk) q <= d;`, and their `initial` values."""
        scanner, position, clock = self.scanner, self.scanner.start, None
        keyword = scanner.take()
        refusal = f"behavioural code ({keyword!r} with more than plain flip-flops)"
        if not self.module.port_order:
            raise scanner.error(
                "a module without ports is a test bench; move it to another file", position
            )
        if keyword != "initial":
            opened = scanner.accept("@") and scanner.accept("(")
            if not opened or scanner.token not in ("posedge", "negedge"):
                raise scanner.unsupported(refusal, position)
            rising, logic = scanner.take() == "posedge", self._logic()
            clock = Clock(logic.net(self._value(logic, 1)[0]), rising)
            if not scanner.accept(")"):
                raise scanner.unsupported(refusal, position)
        is_block = scanner.accept("begin")
        while not (is_block and scanner.accept("end")):
            if scanner.token in KEYWORDS or scanner.token == "#":
                raise scanner.unsupported(refusal)
            targets = self._targets()
            if clock is None and scanner.accept("=", "<="):
                self._initialise(targets)
            elif clock is not None and scanner.accept("<="):
                self._skip_delay()
                self._flip_flops(targets, clock)
            else:
                raise scanner.unsupported(refusal)
            scanner.expect(";")
            if not is_block:
                break

    def _flip_flops(self, states: list[Net], clock: Clock) -> None:
        logic, line = self._logic(), self.scanner.line_at(self.scanner.start)
        for state, bit in zip(states, self._value(logic, len(states)), strict=True):
            name = str(state).replace(" ", "")
            self.module.netlist.add_latch(FlipFlop(name, state, logic.net(bit), None, line, clock))

    def _instances(self) -> None:
        scanner, position = self.scanner, self.scanner.start
        model = scanner.name()
        if scanner.token in ("=", "<=", "["):
            raise scanner.error("an assignment needs its keyword: assign y = ...;", position)
        if scanner.token == "#":
            raise scanner.unsupported("a parameter")
        for _ in self._list():
            position = scanner.start
            name = model if scanner.token == "(" else scanner.name()
            if scanner.token == "[":
                raise scanner.unsupported("an array of instances")
            connections = parse_connections(self.module)
            self.uses.append(Use(self.module, model, name, connections, position))
