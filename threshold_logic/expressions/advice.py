"""What to tell someone whose expression stops making sense at a token."""

from __future__ import annotations

from ..core.errors import ParseError
from .tokens import STRENGTH, Tokens

COMPARISONS = (">", ">=", "<", "<=")
STARTS_OPERAND = frozenset({"name", "number", "true", "false", "not", "(", "["})

_FOR_SIGN = {
    "==": "'==' is not an operator; write a <-> b for 'equal', or y = ... to name an output",
    "!=": "'!=' is not an operator; write a ^ b for 'different'",
    ">>": "'>>' is not an operator; write a -> b for 'implies'",
    "<<": "'<<' is not an operator; write b -> a for 'a is implied by b'",
    "?": "'?' is not an operator; write ite(select, then, otherwise)",
    **dict.fromkeys(
        "\u0304\u0305", "an overline is not part of the language; write a' or ~a for NOT"
    ),
    "{": "'{' is not part of the language; group with ( )",
    ".": "'.' is not an operator; write & for AND, or load a netlist file with read(path)",
    "/": "'/' is not an operator; write ~a for NOT, or load a netlist file with read(path)",
}
_COMPARISON = (
    "a comparison needs a gate's square brackets, as in [a + b > 1]; outside them + means OR, "
    "and 'implies' is ->"
)
_MINUS = "'-' belongs inside a gate, as in [a - b > 0]; write ~a for NOT"
_ARITHMETIC_IN_GATE = (
    "a gate's term is a sign, one number and one operand, and parentheses hold only logic; "
    "multiply out, as in [a - 2b + 1/2*c > 0]"
)
# Operators that other languages spell with a word.
_FOR_WORD = {"implies": "->", "iff": "<->", "equiv": "<->", "eq": "<->"}


def missing_operand(tokens: Tokens, in_gate: bool) -> ParseError:
    """The error for a token that stands where an operand should."""
    token = tokens.next
    if token.kind == "minus":
        return tokens.error(_ARITHMETIC_IN_GATE if in_gate else _MINUS)
    if token.kind == "prime":
        return tokens.error(f"{token.shown} goes after what it negates; write a' or ~a")
    if token.kind in STRENGTH and tokens.kind(-1) == "newline":
        return tokens.error(
            f"a line cannot start with {token.shown}; end the line before with it, "
            "or put the whole expression in parentheses"
        )
    if token.kind in STRENGTH and token.text.isalpha() and tokens.kind(1) == "(":
        return tokens.error(f"{token.shown} goes between its operands; write a {token.text} b")
    return _foreign(tokens) or tokens.error(
        f"expected a name, 0, 1 or '(' but found {token.shown}; add the missing operand"
    )


def not_a_constant(tokens: Tokens, position: int, in_gate: bool) -> ParseError:
    """The error for a number other than 0 and 1 that stands where an operand should."""
    token = tokens[position]
    if in_gate:
        remedy = _ARITHMETIC_IN_GATE
    elif len(token.text) > 3 and not token.text.strip("01"):
        remedy = "for the column of a truth table, use TruthTable.from_bits"
    else:
        remedy = (
            "other numbers belong in a gate, as in [2a + b > 1], and a name starts with a letter"
        )
    return tokens.error(f"the constants are 0 and 1, not {token.shown}; {remedy}", position)


def after_expression(tokens: Tokens, opener: int | None, in_gate: bool) -> ParseError:
    """The error for a token that neither continues an expression nor ends it."""
    token = tokens.next
    if (sign := _FOR_WORD.get(token.text.lower())) is not None:
        return tokens.error(f"{token.shown} is not an operator; write {sign}")
    if token.kind == "not" and tokens.kind(1) in ("and", "xor", "or"):
        return tokens.error("a negated operator is a word; write nand, xnor or nor")
    if token.kind == "[" and tokens.kind(-1) == "name":
        return tokens.error(
            "an index is one whole number with no spaces, as in d[3]; before a gate, put & or |"
        )
    if token.kind in STARTS_OPERAND:
        return tokens.error(
            f"an operator is missing before {token.shown}; put & or | there, or use "
            'dialect="textbook", where AB means A & B'
        )
    if token.kind in COMPARISONS:
        return tokens.error(_COMPARISON)
    if token.kind == "minus":
        return tokens.error(_ARITHMETIC_IN_GATE if in_gate else _MINUS)
    if token.kind == "=":
        return tokens.error(
            "'=' only names an output, as in y = a & b, one to a line; write a <-> b for 'equal'"
        )
    if token.kind == ",":
        return tokens.error("',' only separates a call's arguments; separate outputs with ';'")
    if foreign := _foreign(tokens):
        return foreign
    if opener is None:
        return tokens.error(f"{token.shown} closes nothing; remove it, or open it earlier")
    return tokens.error(f"this '(' is not closed; add ')' before {token.shown}", opener)


def inside_gate(tokens: Tokens, opener: int, compared: bool) -> ParseError:
    """The error for a token that neither continues a gate's sum nor ends it."""
    token = tokens.next
    if token.kind == "]":
        return tokens.error(
            "a gate needs a comparison, as in [a + b > 1]; to group, use ( ) and not [ ]"
        )
    if token.kind in COMPARISONS:
        return tokens.error("a gate has one comparison; join two gates with &")
    if token.text in ("=", "==", "!=", "=>"):
        return tokens.error(
            f"a gate compares with >, >=, < or <=, not {token.shown}; "
            "for equality write exactly(k, ...)"
        )
    if token.kind in STRENGTH or token.kind in STARTS_OPERAND:
        return tokens.error(
            f"expected +, - or a comparison but found {token.shown}; a gate's term is a weight "
            "and one operand, so put logic in parentheses: [2(a & b) + c > 1]"
        )
    if token.text == "/":
        return tokens.error("a fraction goes before its operand; write 1/2*a")
    if token.kind == ",":
        return tokens.error("',' cannot stand in a gate; write numbers like 1000 or 0.5")
    wanted = "']'" if compared else "a comparison and ']'"
    return _foreign(tokens) or tokens.error(
        f"this '[' is not closed; add {wanted} before {token.shown}", opener
    )


def _foreign(tokens: Tokens) -> ParseError | None:
    """The error for a token that is wrong wherever it stands."""
    token = tokens.next
    if token.kind == "long name":
        return tokens.error(
            f"{token.shown} is not a textbook name, which is one letter with optional digits; "
            "rename it, or use the standard dialect"
        )
    if token.kind != "unknown":
        return None
    if token.text in _FOR_SIGN:
        return tokens.error(_FOR_SIGN[token.text])
    # The token may be a word with one stray character in it.
    strays = (i for i, c in enumerate(token.text) if not (("_" if i else "") + c).isidentifier())
    offset = next(strays, 0)
    return tokens.error(
        f"{token.text[offset]!r} is not part of the language; names are letters, digits and _, "
        "and the operators are ~ & ^ | -> <->",
        offset=offset,
    )


def ambiguous_chain(tokens: Tokens, first: int, second: int) -> ParseError:
    """The error for two operators whose grouping matters and is not agreed on."""
    one, two = (
        tokens.texts[position] if tokens.kinds[position] in STRENGTH else "&"
        for position in (first, second)
    )
    return tokens.error(
        f"'a {one} b {two} c' can be read in more than one way; add parentheses: "
        f"(a {one} b) {two} c, or a {one} (b {two} c)",
        second,
    )


def arithmetic_in_parentheses(tokens: Tokens) -> ParseError:
    """The error for a `+` or `*` that a gate's reader would take for arithmetic."""
    token = tokens.next
    meaning, sign = ("OR", "|") if token.kind == "or" else ("AND", "&")
    return tokens.error(
        f"{token.shown} within parentheses in a gate would mean {meaning}, not arithmetic; "
        f"multiply the weights out, as in [2a + 2b > 3], or write {sign} for {meaning}"
    )
