"""The parser: recursive descent, with each nested part a generator on an explicit stack."""

from __future__ import annotations

import re
from collections.abc import Generator
from typing import Any, TypeAlias, TypeVar

from ..core.errors import InputError, InputTypeError, ThresholdLogicError
from ..core.exact import Number, exact
from ..core.gate import Gate
from ..core.text import clipped, unused_name
from . import advice
from .tokens import CALLS, DIALECTS, STRENGTH, Token, Tokens
from .tree import CONSTANTS, Expr

Result = TypeVar("Result")
# A rule yields the rule for a nested expression, and is sent that expression.
Rule: TypeAlias = Generator[Any, Expr, Result]

_ENDS_STATEMENT = (";", "newline", "end")
_CAPITALS = re.compile(r"(?:[A-Z][0-9]*)+")
_SEVERAL_CAPITALS = re.compile(r"(?:[A-Z][0-9]*){2,}")
_NUMBER_SUFFIX = re.compile(r"[eE][-+]?[0-9]|_")


def parse(text: str, *, dialect: str = "standard", source: str = "<expression>") -> Expr:
    """Read expression text. Nothing in it is ever executed.

    Args:
        text: One expression, or assignments separated by `;` or line breaks.
        dialect: `"standard"`, or `"textbook"` for one-letter names and `AB` as AND.
        source: What errors call the text, such as a file's name.

    Raises:
        ParseError: With the line, the column, a caret and the fix.

    >>> parse("a and not b")
    <Expr a & ~b>
    >>> parse("AB + A'C", dialect="textbook")
    <Expr A & B | ~A & C>
    >>> parse("sum = a ^ b; carry = a & b").outputs
    {'sum': <Expr a ^ b>, 'carry': <Expr a & b>}
    """
    if not isinstance(text, str):
        raise InputTypeError(f"parse takes text such as 'a & b', not {type(text).__name__}")
    textbook = checked_dialect(dialect) == "textbook"
    return _Parser(Tokens(text, source, textbook), textbook).statements()


def checked_dialect(dialect: str) -> str:
    """Return `dialect` if it is one."""
    if dialect not in DIALECTS:
        raise InputError(f"dialect must be 'standard' or 'textbook', not {clipped(repr(dialect))}")
    return dialect


def _run(rule: Rule[Expr]) -> Expr:
    stack = [rule]
    result: Any = None
    while stack:
        try:
            stack.append(stack[-1].send(result))
            result = None
        except StopIteration as finished:
            stack.pop()
            result = finished.value
    return result  # type: ignore[no-any-return]


class _Parser:
    def __init__(self, tokens: Tokens, textbook: bool) -> None:
        self._tokens, self._textbook = tokens, textbook
        self._meanings: dict[str, Expr] = {}
        self._first_uses: dict[str, Token] = {}  # of the inputs
        self._last_name = ""
        self._plus_after_capitals: tuple[Token, str] | None = None

    def statements(self) -> Expr:
        tokens = self._tokens
        outputs: dict[str, Expr] = {}  # a bare expression is under "" until all names are known
        while tokens.next.kind != "end":
            if tokens.next.kind in _ENDS_STATEMENT:
                tokens.take()
            else:
                self._statement(outputs)
        if not outputs:
            raise tokens.error(
                "there is no output; add a name that does not start with _"
                if self._meanings
                else "the text is empty; write an expression such as a & b"
            )
        if list(outputs) == [""]:
            return outputs[""]
        names = tuple(name or unused_name("y", self._meanings) for name in outputs)
        return Expr("outputs", tuple(outputs.values()), names)

    def _statement(self, outputs: dict[str, Expr]) -> None:
        tokens = self._tokens
        first, assigns = tokens.next, tokens.peek(1).kind == "="
        if assigns:
            if first.kind != "name":
                raise tokens.error(f"{first.shown} cannot name an output; use a name such as y")
            tokens.take(), tokens.take()
        self._last_name, self._plus_after_capitals = "", None
        value = _run(self._expression(in_gate=False))
        if tokens.next.kind not in _ENDS_STATEMENT:
            raise advice.after_expression(tokens, None)
        if assigns:
            self._assign(first, value)
        elif "" in outputs:
            raise tokens.error(
                "a second expression without a name; name each, as in f = a & b; g = a | b", first
            )
        if not (assigns and first.text.startswith("_")):
            outputs[first.text if assigns else ""] = value

    def _assign(self, name: Token, value: Expr) -> None:
        if name.text in self._first_uses:
            raise self._tokens.error(
                f"{name.shown} is used before it is assigned; assign it on an earlier line, "
                "or give the output another name",
                self._first_uses[name.text],
            )
        if name.text in self._meanings:
            raise self._tokens.error(
                f"{name.shown} is assigned twice; give each value its own name", name
            )
        self._meanings[name.text] = value

    def _expression(self, in_gate: bool) -> Rule[Expr]:
        """Operands joined by two-operand operators, by operator precedence."""
        tokens = self._tokens
        waiting: list[tuple[Expr, Token]] = []  # left operands, with ever tighter operators
        while True:
            value = yield from self._operand(in_gate)
            operator = self._operator(in_gate)
            strength = STRENGTH[operator.kind] if operator else 0
            while waiting and STRENGTH[waiting[-1][1].kind] >= strength:
                left, earlier = waiting[-1]
                if operator and STRENGTH[earlier.kind] == strength:
                    if operator.kind == "implies":
                        break
                    if earlier.kind != operator.kind or earlier.kind not in ("and", "xor", "or"):
                        raise tokens.error(_ambiguous_chain(earlier, operator), operator)
                waiting.pop()
                value = Expr(earlier.kind, (left, value))
            if operator is None:
                return value
            waiting.append((value, operator))

    def _operator(self, in_gate: bool) -> Token | None:
        tokens = self._tokens
        token = tokens.next
        if token.kind not in STRENGTH:
            adjacent = self._textbook and token.kind in advice.STARTS_OPERAND
            return Token("and", "&", token.start) if adjacent else None
        if in_gate and token.text in ("+", "*"):
            raise tokens.error(
                f"{token.shown} within parentheses in a gate would mean {token.kind.upper()}, not "
                f"arithmetic; multiply the weights out, as in [2a + 2b > 3], or write "
                f"{'|' if token.kind == 'or' else '&'} for {token.kind.upper()}"
            )
        if token.text == "+" and not self._textbook and _CAPITALS.fullmatch(self._last_name):
            self._plus_after_capitals = token, self._last_name
        return tokens.take()

    def _operand(self, in_gate: bool) -> Rule[Expr]:
        """An atom with its negations."""
        tokens = self._tokens
        negations = 0
        while tokens.next.kind == "not":
            tokens.take()
            negations += 1
        kind = tokens.next.kind
        if kind not in advice.STARTS_OPERAND:
            raise advice.missing_operand(tokens)
        token = tokens.take()
        if kind == "name":
            if tokens.next.kind == "(" and (not self._textbook or token.text.lower() in CALLS):
                value = yield from self._call(token, in_gate)
            else:
                value = self._name(token)
        elif kind == "(":
            value = yield self._expression(in_gate)
            self._close(token)
        elif kind == "[":
            value = yield self._gate(token)
        else:
            value = self._constant(token)
        while tokens.next.kind == "prime":
            tokens.take()
            negations += 1
        for _ in range(negations):
            value = Expr("not", (value,))
        return value

    def _close(self, opener: Token) -> None:
        if self._tokens.next.kind != ")":
            raise advice.after_expression(self._tokens, opener)
        self._tokens.take()

    def _name(self, token: Token) -> Expr:
        name = token.text
        if name not in self._meanings:
            self._meanings[name] = Expr("var", data=name)
            self._first_uses[name] = token
        if self._plus_after_capitals:
            self._refuse_sum_of_products(*self._plus_after_capitals, name)
            self._plus_after_capitals = None
        self._last_name = name
        return self._meanings[name]

    def _refuse_sum_of_products(self, plus: Token, left: str, right: str) -> None:
        inputs = (name for name in (left, right) if name in self._first_uses)
        product = next(filter(_SEVERAL_CAPITALS.fullmatch, inputs), None)
        if product and _CAPITALS.fullmatch(right):
            raise self._tokens.error(
                f"{clipped(product)!r} beside '+' could be one name or an AND of letters; use "
                'dialect="textbook" for the AND, or write | in place of + to keep the name whole',
                plus,
            )

    def _constant(self, token: Token) -> Expr:
        if token.kind == "number" and token.text not in ("0", "1"):
            raise self._tokens.error(
                f"the constants are 0 and 1, not {token.shown}; other numbers belong in a gate, "
                "as in [2a + b > 1], and a name starts with a letter",
                token,
            )
        return CONSTANTS[token.kind == "true" or token.text == "1"]

    def _call(self, name: Token, in_gate: bool) -> Rule[Expr]:
        tokens, call = self._tokens, name.text.lower()
        if call not in CALLS:
            raise tokens.error(
                f"{name.shown} is not a function; the functions are {', '.join(CALLS)}. For AND, "
                "write & before '(' or use dialect=\"textbook\"",
                name,
            )
        opener = tokens.take()
        count = None if call in ("maj", "ite") else self._count(call)
        args = [(yield self._expression(in_gate))]
        while tokens.next.kind == ",":
            tokens.take()
            args.append((yield self._expression(in_gate)))
        self._close(opener)
        if call == "ite" and len(args) != 3:
            raise tokens.error(
                f"ite takes 3 arguments, not {len(args)}; write ite(select, then, otherwise)", name
            )
        return Expr(call, tuple(args), count)

    def _count(self, call: str) -> Number:
        tokens = self._tokens
        if not (tokens.next.kind == "number" and tokens.next.text.isdigit()) or (
            tokens.peek(1).kind != ","
        ):
            raise tokens.error(
                f"{call} takes a whole number and then its operands; write {call}(2, a, b, c)"
            )
        count = self._number()
        tokens.take()
        return count

    def _gate(self, opener: Token) -> Rule[Expr]:
        """`sum comparison sum ]`, with the operands gathered left and the numbers right."""
        tokens = self._tokens
        terms: list[tuple[Number, Expr]] = []
        self._plus_after_capitals = None
        left = yield from self._sum(terms, 1)
        if tokens.next.kind not in advice.COMPARISONS:
            raise advice.inside_gate(tokens, opener, compared=False)
        comparison = tokens.take().kind
        right = yield from self._sum(terms, -1)
        if tokens.next.kind != "]":
            raise advice.inside_gate(tokens, opener, compared=True)
        tokens.take()
        self._last_name = ""
        gate = Gate([weight for weight, _ in terms], -left - right)
        return Expr("gate", tuple([operand for _, operand in terms]), (gate, comparison))

    def _sum(self, terms: list[tuple[Number, Expr]], side: int) -> Rule[Number]:
        """Add one side's weighted operands to `terms`, and return the total of its numbers."""
        tokens = self._tokens
        total: Number = 0
        while True:
            weight: Number = side
            while tokens.next.kind == "minus" or tokens.next.text == "+":
                weight = -weight if tokens.take().kind == "minus" else weight
            has_operand = True
            if tokens.next.kind == "number":
                weight *= self._number()
                has_operand = self._times() or tokens.next.kind in advice.STARTS_OPERAND
            if has_operand:
                terms.append((yield from self._term(weight)))
            else:
                total += weight
            if tokens.next.kind != "minus" and tokens.next.text != "+":
                return total

    def _term(self, weight: Number) -> Rule[tuple[Number, Expr]]:
        tokens = self._tokens
        if tokens.next.kind == "number":
            raise tokens.error("a term has one number; multiply them out, or put + between them")
        operand = yield from self._operand(in_gate=True)
        if tokens.peek(1).kind == "number" and self._times():
            weight *= self._number()
        return weight, operand

    def _times(self) -> bool:
        return self._tokens.next.text in ("*", "·") and bool(self._tokens.take())

    def _number(self) -> Number:
        tokens = self._tokens
        token = tokens.take()
        if _NUMBER_SUFFIX.match(tokens.text, token.start + len(token.text)):
            raise tokens.error(
                "numbers have no exponent notation and no _; write the digits out, as in 1000 or "
                "0.001, or put * between a weight and a name, as in 2*e1"
            )
        if len(token.text) < 19 and token.text.isdigit():
            return int(token.text)
        try:
            return exact(token.text, "the number")
        except ThresholdLogicError as error:
            raise tokens.error(str(error), token) from None


def _ambiguous_chain(first: Token, second: Token) -> str:
    one, two = first.text, second.text
    return (
        f"'a {one} b {two} c' can be read in more than one way; add parentheses: "
        f"(a {one} b) {two} c, or a {one} (b {two} c)"
    )
