"""Expression text as a list of tokens, and errors that point into it."""

from __future__ import annotations

import re
from itertools import pairwise
from typing import NamedTuple

from ..core.errors import ParseError
from ..core.text import clipped

DIALECTS = ("standard", "textbook")
CALLS = ("maj", "atleast", "atmost", "exactly", "ite")

# How tightly each two-operand operator binds.
STRENGTH = {"iff": 1, "implies": 2, "or": 3, "nor": 3, "xor": 4, "xnor": 4, "and": 5, "nand": 5}

_SPELLINGS = {
    "not": "~ ! not ¬",
    "prime": "' ′ ’",
    "and": "& && * and ∧ ·",
    "nand": "nand",
    "xor": "^ xor ⊕",
    "xnor": "xnor",
    "or": "| || + or ∨",
    "nor": "nor",
    "implies": "-> => →",
    "iff": "<-> <=> ↔",
    "true": "true",
    "false": "false",
    "minus": "- −",
    ">=": ">= ≥",
    "<=": "<= ≤",
    **{sign: sign for sign in ("(", ")", "[", "]", ",", ";", "=", ">", "<")},
}
_KINDS = {text: kind for kind, texts in _SPELLINGS.items() for text in texts.split()}

# Any other character beyond ASCII joins a word, so that letters keep their combining marks.
_LETTER = r"[^\s\x00-@\[-^`{-\x7f¬′’∧·⊕∨→↔−≥≤]"
_TOKEN = re.compile(
    rf"""(?P<word>{_LETTER}(?:{_LETTER}|[0-9])*+(?:\[[0-9]+\])*+)
    |(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[ ]*+/[ ]*+[0-9]+)?)
    |(?P<newline>\r\n?|\n)
    |(?P<comment>\#[^\r\n]*)
    |(?P<sign><->|<=>|->|=>|&&|\|\||>=|<=|==|!=|>>|<<|\S)""",
    re.VERBOSE,
)
_TEXTBOOK_NAME = re.compile(r"[^\W\d_][0-9]*(?:\[[0-9]+\])*")
_LINE_BREAK = re.compile(r"\r\n?|\n")
_EXPECTS_MORE = frozenset({*STRENGTH, "not", "="})


class Token(NamedTuple):
    """One word or sign. `kind` is an operator's name, a sign, `name`, `number`, `end`, ..."""

    kind: str
    text: str
    start: int

    @property
    def shown(self) -> str:
        """The token as a message names it."""
        if self.kind in ("end", "newline"):
            return "the end of the line"
        return repr(clipped(self.text, 30))


def is_name(text: str) -> bool:
    """Whether the text reads as one variable."""
    match = _TOKEN.fullmatch(text)
    return match is not None and _kind(match) == "name"


class Tokens:
    """A cursor over the tokens of a text. `next` is the first that has not been taken."""

    def __init__(self, text: str, source: str, textbook: bool) -> None:
        self.text, self._source = text, source
        tokens = _join_lines(_scan(text))
        self._tokens = _split_words(tokens) if textbook else tokens
        self._position = 0
        self.next = self._tokens[0]

    def take(self) -> Token:
        """Move past the next token and return it."""
        token = self.next
        self._position += 1
        self.next = self._tokens[self._position]
        return token

    def peek(self, offset: int) -> Token:
        """The token that many places after the next one."""
        return self._tokens[self._position + offset]

    def error(self, message: str, token: Token | None = None) -> ParseError:
        """An error with its caret under a token, by default the next."""
        before = _LINE_BREAK.split(self.text[: (token or self.next).start])
        after = _LINE_BREAK.split(self.text[(token or self.next).start :], maxsplit=1)[0]
        column = len(before[-1]) + 1
        return ParseError(message, self._source, len(before), column, before[-1] + after)


def _scan(text: str) -> list[Token]:
    kinds: dict[str, str] = {}
    tokens = []
    for match in _TOKEN.finditer(text):
        spelling = match[0]
        kind = kinds.get(spelling) or kinds.setdefault(spelling, _kind(match))
        if kind != "comment":
            tokens.append(tuple.__new__(Token, (kind, spelling, match.start())))  # a hot path
    # Spare ends let the parser look ahead without counting.
    return tokens + [Token("end", "", len(text.rstrip()))] * 3


def _kind(match: re.Match[str]) -> str:
    if match.lastgroup not in ("word", "sign"):
        return str(match.lastgroup)
    if known := _KINDS.get(match[0].lower()):
        return known
    is_word = match.lastgroup == "word" and match[0].partition("[")[0].isidentifier()
    return "name" if is_word else "unknown"


def _join_lines(tokens: list[Token]) -> list[Token]:
    """Drop the line breaks inside brackets or after an operator, unless an assignment follows."""
    kept: list[Token] = []
    depth = 0
    held: Token | None = None
    for position, token in enumerate(tokens):
        kind = token.kind
        if kind == "newline":
            held = held or token
            continue
        if held and kept:
            unfinished = depth > 0 or kept[-1].kind in _EXPECTS_MORE
            if not unfinished or kind == "end" or tokens[position + 1].kind == "=":
                kept.append(held)
        held = None
        if kind in ("(", "["):
            depth += 1
        elif kind in (")", "]"):
            depth -= 1
        kept.append(token)
    return kept


def _split_words(tokens: list[Token]) -> list[Token]:
    """Read `AB2` as `A` and `B2`. Calls and the names that the text assigns stay whole."""
    assigned = {token.text for token, after in pairwise(tokens) if after.kind == "="}
    result = []
    for token, after in pairwise([*tokens, tokens[-1]]):
        is_call = after.kind == "(" and token.text.lower() in CALLS
        if token.kind != "name" or is_call or token.text in assigned:
            result.append(token)
            continue
        start = token.start
        parts = _TEXTBOOK_NAME.findall(token.text)
        if "".join(parts) != token.text or not all(map(is_name, parts)):
            result.append(token._replace(kind="long name"))
            continue
        for part in parts:
            result.append(Token("name", part, start))
            start += len(part)
    return result
