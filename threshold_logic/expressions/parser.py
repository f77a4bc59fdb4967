"""The parser: recursive descent, with each nested part a generator on an explicit stack."""

from __future__ import annotations

import re
from collections.abc import Generator
from typing import Any, TypeAlias, TypeVar

from ..core.collector import collector_paused
from ..core.errors import InputTypeError, ThresholdLogicError
from ..core.exact import Number, exact
from ..core.gate import Gate
from ..core.ports import check_choice
from ..core.text import clipped, unused_name
from . import advice
from .tokens import ASSOCIATIVE, CALLS, DIALECTS, STRENGTH, Tokens
from .tree import CONSTANTS, Expr

Result = TypeVar("Result")
# A rule yields the rule for a nested expression, and is sent that expression.
Rule: TypeAlias = Generator[Any, Expr, Result]

_SIGNS, _TIMES = {"+": 1, "-": -1, "−": -1}, ("*", "·")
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

    Examples:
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
    with collector_paused():
        return _Parser(Tokens(text.removeprefix("\ufeff"), source, textbook), textbook).statements()


def checked_dialect(dialect: str) -> str:
    """Return `dialect` if it is one."""
    check_choice("dialect", dialect, DIALECTS)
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
    """Tokens are passed around as their positions."""

    def __init__(self, tokens: Tokens, textbook: bool) -> None:
        self._tokens, self._textbook = tokens, textbook
        self._meanings: dict[str, Expr] = {}
        self._first_uses: dict[str, int] = {}  # of the inputs

    def statements(self) -> Expr:
        tokens = self._tokens
        outputs: dict[str, Expr] = {}  # a bare expression is under "" until all names are known
        while tokens.kind() != "end":
            if tokens.kind() in _ENDS_STATEMENT:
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
        tokens, first, name = self._tokens, self._tokens.position, ""
        if tokens.kind(1) == "=":
            if tokens.kind() != "name":
                raise tokens.error(f"{tokens.next.shown} cannot name an output; use a name like y")
            name = tokens.texts[tokens.take()]
            tokens.take()
        value = _run(self._expression(in_gate=False))
        if tokens.kind() not in _ENDS_STATEMENT:
            raise advice.after_expression(tokens, None, in_gate=False)
        if name:
            self._assign(first, value)
        elif "" in outputs:
            raise tokens.error(
                "a second expression without a name; name each, as in f = a & b; g = a | b", first
            )
        if not name.startswith("_"):
            outputs[name] = value

    def _assign(self, position: int, value: Expr) -> None:
        name = self._tokens[position]
        if name.text in self._first_uses:
            raise self._tokens.error(
                f"{name.shown} is used before it is assigned; assign it on an earlier line, "
                "or give the output another name",
                self._first_uses[name.text],
            )
        if name.text in self._meanings:
            raise self._tokens.error(
                f"{name.shown} is assigned twice; give each value its own name", position
            )
        self._meanings[name.text] = value

    def _expression(self, in_gate: bool) -> Rule[Expr]:
        """Operands joined by two-operand operators, by operator precedence."""
        tokens, kinds = self._tokens, self._tokens.kinds
        # Left operands with their operator's strength, kind and position; ever tighter.
        waiting: list[tuple[Expr, int, str, int]] = []
        while True:
            negated = kinds[tokens.position] == "not"
            at = tokens.position + negated
            if kinds[at] == "name" and kinds[at + 1] not in ("(", "prime"):
                # Most operands are `a` or `~a`, and need no generator.
                value = Expr("not", (self._name(at),)) if negated else self._name(at)
                tokens.position = at + 1
            else:
                value = yield from self._operand(in_gate)
            at = tokens.position
            kind = self._operator(in_gate)
            strength = STRENGTH.get(kind, 0)
            while waiting and waiting[-1][1] >= strength:
                left, earlier_strength, earlier, earlier_at = waiting[-1]
                if earlier_strength == strength and not {earlier, kind} <= ASSOCIATIVE:
                    if kind == "implies":
                        break
                    raise advice.ambiguous_chain(tokens, earlier_at, at)
                waiting.pop()
                value = Expr(earlier, (left, value))
            if not strength:
                return value
            waiting.append((value, strength, kind, at))

    def _operator(self, in_gate: bool) -> str:
        """Take a two-operand operator and return its kind, or "" if there is none."""
        tokens = self._tokens
        kind, text = tokens.kinds[tokens.position], tokens.texts[tokens.position]
        if kind not in STRENGTH:
            return "and" if self._textbook and kind in advice.STARTS_OPERAND else ""
        if in_gate and text in ("+", "*"):
            raise advice.arithmetic_in_parentheses(tokens)
        if text == "+" and not self._textbook:
            self._refuse_textbook_sum()
        tokens.position += 1
        return kind

    def _refuse_textbook_sum(self) -> None:
        """Stop at `AB + CD`, which was probably meant as a sum of products."""
        tokens = self._tokens
        left = tokens.past(("prime", ")"), tokens.position, -1)
        right = tokens.past(("not", "("), tokens.position, 1)
        if tokens.kinds[right] == "name" and tokens.kinds[right + 1] == "(":
            return
        if not all(
            tokens.kinds[at] == "name" and _CAPITALS.fullmatch(tokens.texts[at])
            for at in (left, right)
        ):
            return
        for at, outward in (left, -1), (right, 1):
            name = tokens.texts[at]
            is_input = name in self._first_uses or name not in self._meanings
            # Whoever writes A*B + CIN*D or maj(A, B, CIN) + D spells AND out, and means a name.
            spelled_out = tokens.kinds[tokens.past(("not", "prime"), at, outward)] in ("and", ",")
            if is_input and not spelled_out and _SEVERAL_CAPITALS.fullmatch(name):
                raise tokens.error(
                    f"{clipped(name)!r} beside '+' could be one name or an AND of letters; use "
                    'dialect="textbook" for the AND, or write | in place of + to keep the name'
                )

    def _operand(self, in_gate: bool) -> Rule[Expr]:
        """An atom with its negations."""
        tokens, kinds = self._tokens, self._tokens.kinds
        first = tokens.position
        while kinds[tokens.position] == "not":
            tokens.take()
        if (kind := kinds[tokens.position]) not in advice.STARTS_OPERAND:
            raise advice.missing_operand(tokens, in_gate)
        at = tokens.take()
        if kind == "(":
            value = yield self._expression(in_gate)
            self._close(at, in_gate)
        elif kind == "[":
            value = yield self._gate(at)
        elif kind != "name":
            value = self._constant(at, in_gate)
        elif kinds[at + 1] == "(" and (not self._textbook or tokens.texts[at].lower() in CALLS):
            value = yield from self._call(at, in_gate)
        else:
            value = self._name(at)
        negations = at - first
        while kinds[tokens.position] == "prime":
            tokens.take()
            negations += 1
        while negations:
            value, negations = Expr("not", (value,)), negations - 1
        return value

    def _close(self, opener: int, in_gate: bool) -> None:
        if not self._tokens.accept(")"):
            raise advice.after_expression(self._tokens, opener, in_gate)

    def _name(self, position: int) -> Expr:
        name = self._tokens.texts[position]
        if (value := self._meanings.get(name)) is None:
            value = self._meanings[name] = Expr("var", (), name)
            self._first_uses[name] = position
        return value

    def _constant(self, position: int, in_gate: bool) -> Expr:
        token = self._tokens[position]
        if token.kind == "number" and token.text not in ("0", "1"):
            raise advice.not_a_constant(self._tokens, position, in_gate)
        return CONSTANTS[token.kind == "true" or token.text == "1"]

    def _call(self, name: int, in_gate: bool) -> Rule[Expr]:
        tokens = self._tokens
        if (call := tokens.texts[name].lower()) not in CALLS:
            raise tokens.error(
                f"{tokens[name].shown} is not a function; the functions are {', '.join(CALLS)}. "
                "For AND, write & before '(' or use dialect=\"textbook\"",
                name,
            )
        opener = tokens.take()
        count = None if call in ("maj", "ite") else self._count(call)
        args = [(yield self._expression(in_gate))]
        while tokens.accept(","):
            args.append((yield self._expression(in_gate)))
        self._close(opener, in_gate)
        if call == "ite" and len(args) != 3:
            raise tokens.error(
                f"ite takes 3 arguments, not {len(args)}; write ite(select, then, otherwise)", name
            )
        return Expr(call, tuple(args), count)

    def _count(self, call: str) -> Number:
        tokens = self._tokens
        if tokens.kind() != "number" or not tokens.next.text.isdigit() or tokens.kind(1) != ",":
            raise tokens.error(
                f"{call} takes a whole number and then its operands; write {call}(2, a, b, c)"
            )
        count = self._number()
        tokens.take()
        return count

    def _gate(self, opener: int) -> Rule[Expr]:
        """`sum comparison sum ]`, with the operands gathered left and the numbers right."""
        tokens = self._tokens
        terms: list[tuple[Number, Expr]] = []
        left = yield from self._sum(terms, 1)
        if tokens.kind() not in advice.COMPARISONS:
            raise advice.inside_gate(tokens, opener, compared=False)
        comparison = tokens.kinds[tokens.take()]
        right = yield from self._sum(terms, -1)
        if not tokens.accept("]"):
            raise advice.inside_gate(tokens, opener, compared=True)
        gate = Gate([weight for weight, _ in terms], -left - right)
        return Expr("gate", tuple([operand for _, operand in terms]), (gate, comparison))

    def _sum(self, terms: list[tuple[Number, Expr]], side: int) -> Rule[Number]:
        """Add one side's weighted operands to `terms`, and return the total of its numbers."""
        tokens = self._tokens
        total: Number = 0
        while True:
            weight: Number = side
            while tokens.texts[tokens.position] in _SIGNS:
                weight *= _SIGNS[tokens.texts[tokens.take()]]
            has_operand = True
            if tokens.kind() == "number":
                weight *= self._number()
                has_operand = tokens.accept(*_TIMES) or tokens.kind() in advice.STARTS_OPERAND
            if has_operand:
                terms.append((yield from self._term(weight)))
            else:
                total += weight
            if tokens.texts[tokens.position] not in _SIGNS:
                return total

    def _term(self, weight: Number) -> Rule[tuple[Number, Expr]]:
        tokens = self._tokens
        if tokens.kind() == "number":
            raise tokens.error("a term has one number; multiply them out, or put + between them")
        operand = yield from self._operand(in_gate=True)
        if tokens.kind(1) == "number" and tokens.accept(*_TIMES):
            weight *= self._number()
        return weight, operand

    def _number(self) -> Number:
        tokens = self._tokens
        _, text, start = tokens[at := tokens.take()]
        if _NUMBER_SUFFIX.match(tokens.text, start + len(text)):
            raise tokens.error(
                "numbers have no exponent notation and no _; write the digits out, as in 1000 or "
                "0.001, or put * between a weight and a name, as in 2*e1"
            )
        if len(text) < 19 and text.isdigit():
            return int(text)
        try:
            return exact(text, "the number")
        except ThresholdLogicError as error:
            raise tokens.error(str(error), at) from None
