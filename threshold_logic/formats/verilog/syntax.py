"""Parsing an expression into postfix order, with each part's own width and sign."""

from __future__ import annotations

import re
from decimal import Decimal
from typing import Any, NamedTuple

from threshold_logic.core.limits import MAX_DIGITS

from ..netlist import UNKNOWN, Net, quoted
from .bits import ONE, ZERO, Wire
from .module import MAX_WIDTH, Module, Range
from .scanner import OPERATOR_WORDS

COMPARISONS = ("<", "<=", ">", ">=", "==", "!=", "===", "!==")
ELEMENTWISE = ("&", "|", "^", "~^", "^~", "+", "-", "*", "unary ~", "unary -", "unary +")
_LEVELS = ("||", "&&", "|", "^ ~^ ^~", "&", "== != === !==", "< <= > >=", ">>", "+ -", "*")
_PRECEDENCE = {op: level for level, ops in enumerate(_LEVELS, 1) for op in ops.split()}
_UNARY = ("~", "!", "-", "+", "&", "|", "^", "~&", "~|", "~^", "^~")
_OTHER_OPERATORS = ("/", "%", "**", "<<", "<<<", ">>>")
_BRACKET, _CHOICE, _TIGHTEST = -1, 0, 99
_BASES = {"b": 2, "o": 8, "d": 10, "h": 16}
_DIGITS = "0123456789abcdef"
_BASED = re.compile(r"([0-9]*)'(s?)([bodh])(.*)")


class Node(NamedTuple):
    """An operator or an operand. Its children are earlier nodes, and the last is the root."""

    op: str  # also "nets", "wires", "number", "?:", "{}" and "cast"
    children: tuple[int, ...]
    width: int
    signed: bool
    position: int
    value: Any = None  # the nets, the wires, the number, or how often braces repeat


class _Waiting(NamedTuple):
    """An operator or an open bracket on the stack."""

    op: str
    precedence: int
    position: int
    operands: int  # how many it takes; for braces, how many were on the stack before them
    repeats: int | None = None


def parse_expression(module: Module, *, operand_only: bool = False) -> list[Node]:
    """Read an expression, or with `operand_only` just its first operand."""
    return _ExpressionParser(module).parse(operand_only)


def nets_node(module: Module, name: str, part: Range | None, position: int) -> Node:
    """The operand for a name, or for a part of it."""
    nets = module.nets(name, part, position)
    return Node("nets", (), len(nets), part is None and name in module.signed, position, nets)


def target_nets(module: Module, nodes: list[Node]) -> list[Net]:
    """The nets that an expression stands for as a target, least significant first."""
    for node in nodes:
        if node.op != "nets" and (node.op, node.value) != ("{}", 1):
            raise module.scanner.error("only nets can be driven, not an expression", node.position)
    return [net for node in reversed(nodes) if node.op == "nets" for net in node.value]


class _ExpressionParser:
    def __init__(self, module: Module) -> None:
        self.module, self.scanner = module, module.scanner
        self.nodes: list[Node] = []
        self.operands: list[int] = []
        self.waiting: list[_Waiting] = []
        self._unsized: set[int] = set()  # the nodes that are numbers without a width

    def parse(self, operand_only: bool) -> list[Node]:
        scanner = self.scanner
        self._operand()
        while self.waiting or not operand_only:
            token, position = scanner.token, scanner.start
            if token in _PRECEDENCE:
                self._reduce(_PRECEDENCE[token])
                self.waiting.append(_Waiting(scanner.take(), _PRECEDENCE[token], position, 2))
            elif token == "?":
                self._reduce(_CHOICE + 1)
                self.waiting.append(_Waiting(scanner.take(), _BRACKET, position, 0))
            elif token in _OTHER_OPERATORS:
                raise scanner.unsupported(f"the operator {token}")
            else:
                self._reduce(_CHOICE)
                if not self.waiting:
                    break
                if self._close_bracket():
                    continue
            self._operand()
        return self.nodes

    def _close_bracket(self) -> bool:
        """Take what the innermost bracket waits for; false if an operand must follow."""
        scanner, bracket = self.scanner, self.waiting[-1]
        if bracket.op == "{" and bracket.repeats is None and scanner.accept(","):
            return False
        scanner.expect({"?": ":", "{": "}"}.get(bracket.op, ")"))
        self.waiting.pop()
        if bracket.op == "?":
            self.waiting.append(_Waiting("?:", _CHOICE, bracket.position, 3))
            return False
        if bracket.op == "{":
            parts = self._pop(len(self.operands) - bracket.operands)
            for part in self._unsized.intersection(parts):
                raise scanner.error(
                    "a number in { } needs a width, as in 1'b1", self.nodes[part].position
                )
            repeats = 1 if bracket.repeats is None else bracket.repeats
            width = repeats * sum(self.nodes[part].width for part in parts)
            self.module.budget.spend(width, bracket.position)
            self._push(Node("{}", parts, width, False, bracket.position, repeats))
        elif bracket.op != "(":
            inner = self._pop(1)
            width = self.nodes[inner[0]].width
            self._push(Node("cast", inner, width, bracket.op == "$signed", bracket.position))
        return True

    def _operand(self) -> None:
        """Read any opening brackets and unary operators, and then a name or a number."""
        scanner, waiting = self.scanner, self.waiting
        while scanner.kind != "name":
            token, position = scanner.token, scanner.start
            if scanner.kind == "number":
                number = self._number(scanner.take(), position)
                if not (scanner.token == "{" and waiting and waiting[-1].op == "{"):
                    if token[0] == "'" or "'" not in token:
                        self._unsized.add(len(self.nodes))
                    return self._push(number)
                if not number.value or waiting[-1].operands != len(self.operands):
                    raise scanner.error("write a repetition as {3{a}}", position)
                waiting[-1] = waiting[-1]._replace(repeats=number.value)
            elif token in _UNARY:
                waiting.append(_Waiting(f"unary {scanner.take()}", _TIGHTEST, position, 1))
            elif scanner.accept("(", "{", "$signed", "$unsigned"):
                waiting.append(_Waiting(token, _BRACKET, position, len(self.operands)))
                if token[0] == "$":
                    scanner.expect("(")
            else:
                raise scanner.unexpected("a net or a number")
        return self._push(self._nets())

    def _nets(self) -> Node:
        scanner, position, part = self.scanner, self.scanner.start, None
        if scanner.token in OPERATOR_WORDS:
            raise scanner.unexpected("a net or a number")
        name = scanner.name()
        if scanner.accept("["):
            if scanner.kind == "name":
                raise scanner.unsupported("a variable index")
            left = scanner.index()
            part = Range(left, scanner.index() if scanner.accept(":") else left)
            scanner.expect("]")
        return nets_node(self.module, name, part, position)

    def _number(self, token: str, position: int) -> Node:
        scanner, text = self.scanner, "".join(token.lower().replace("_", "").split())
        based = _BASED.fullmatch(text)
        size, sign, base, digits = based.groups() if based else ("", "s", "d", text)
        if len(size) > 9 or int(size or 0) > MAX_WIDTH or len(digits) > MAX_DIGITS:
            raise scanner.too_large(
                f"a number is past the limit of {MAX_WIDTH:,} bits or {MAX_DIGITS:,} digits",
                position,
            )
        if re.search("[xz?]", digits) and int(size or 0) and (base != "d" or len(digits) == 1):
            self.module.budget.spend(int(size), position)
            if wires := _partly_unknown(digits, _BASES[base], int(size)):
                return Node("wires", (), len(wires), bool(sign), position, wires)
        if not digits or digits.strip(_DIGITS[: _BASES[base]]) or not int(size or 1):
            raise scanner.error(f"{quoted(token)} is not a number of zeros and ones", position)
        value = int(Decimal(digits)) if base == "d" else int(digits, _BASES[base])
        width = int(size) if size else max(32, value.bit_length() + bool(sign))
        if value.bit_length() > width:
            value &= (1 << width) - 1
        return Node("number", (), width, bool(sign), position, value)

    def _reduce(self, precedence: int) -> None:
        while self.waiting and self.waiting[-1].precedence >= precedence:
            op, _, position, count, _ = self.waiting.pop()
            children = self._pop(count)
            sizing = [self.nodes[child] for child in sized_together(op, children)]
            if op in COMPARISONS or not sizing:
                self._push(Node(op, children, 1, False, position))
            else:
                width, signed = max(n.width for n in sizing), all(n.signed for n in sizing)
                self._push(Node(op, children, width, signed, position))

    def _pop(self, count: int) -> tuple[int, ...]:
        children = tuple(self.operands[-count:])
        del self.operands[-count:]
        return children

    def _push(self, node: Node) -> None:
        self.operands.append(len(self.nodes))
        self.nodes.append(node)


def _partly_unknown(digits: str, base: int, width: int) -> list[Wire] | None:
    """The bits of a number such as `4'b10xx`, least significant first."""
    wires: list[Wire] = []
    for digit in reversed(digits):
        places = range((base - 1).bit_length())
        if digit in "xz?":
            wires += [(UNKNOWN, 0) for _ in places]
        elif digit in _DIGITS[:base]:
            wires += [ONE if int(digit, base) >> place & 1 else ZERO for place in places]
        else:
            return None
    return (wires + [wires[-1] if digits[0] in "xz?" else ZERO] * (width - len(wires)))[:width]


def sized_together(op: str, children: tuple[int, ...]) -> tuple[int, ...]:
    """The operands that Verilog extends to a common width before it applies the operator."""
    if op in ELEMENTWISE or op in COMPARISONS:
        return children
    return {"?:": children[1:], ">>": children[:1]}.get(op, ())
