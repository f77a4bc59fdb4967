"""Expression text as a list of tokens, and errors that point into it."""

from __future__ import annotations

import re
from collections.abc import Callable, Container, Sequence
from itertools import accumulate, pairwise, repeat
from operator import itemgetter
from typing import NamedTuple, TypeAlias
from unicodedata import normalize

from ..core.errors import ParseError
from ..core.text import clipped

DIALECTS = ("standard", "textbook")
CALLS = ("maj", "atleast", "atmost", "exactly", "ite")

# How tightly each two-operand operator binds.
STRENGTH = {"iff": 1, "implies": 2, "or": 3, "nor": 3, "xor": 4, "xnor": 4, "and": 5, "nand": 5}
# Those whose grouping does not change the value, so that they chain without parentheses.
ASSOCIATIVE = frozenset({"and", "or", "xor", "xnor", "iff"})

_SPELLINGS = {
    "not": "~ ! not ¬",
    "prime": "' ′ ’ ʼ ʹ",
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
_KINDS = {text: kind for kind, texts in _SPELLINGS.items() for text in texts.split()} | {"": "end"}

# Any other character beyond ASCII joins a word, so that letters keep their combining marks.
# An overline does not: it is meant as NOT, and would silently make another name.
_LETTER = r"[^\s\x00-@\[-^`{-\x7f¬′’ʼʹ∧·⊕∨→↔−≥≤\u0304\u0305]"
_WORD = re.compile(rf"{_LETTER}(?:{_LETTER}|[0-9])*+(?:\[[0-9]+\])*+")
_NUMBER = re.compile(r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?: *+/ *+[0-9]+)?")
_TOKEN = re.compile(
    rf"({_WORD.pattern}|[()~^]|{_NUMBER.pattern}|\r\n?|\n|#[^\r\n]*"
    r"|<[-=]>|[-=]>|&&|\|\||[<>=!]=|>>|<<|\S)"
)
_TEXTBOOK_NAME = re.compile(r"[^\W\d_][0-9]*(?:\[[0-9]+\])*")
_LINE_BREAK = re.compile(r"\r\n?|\n")
_EXPECTS_MORE = frozenset({*STRENGTH, "not", "="})
_NESTING = {"(": 1, "[": 1, ")": -1, "]": -1}

_Fields: TypeAlias = tuple[str, str, int]  # a `Token`, as a plain tuple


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
    return bool(_WORD.fullmatch(text)) and _kind(text) == "name"


class Tokens:
    """A cursor over the tokens of a text. `position` is the first that has not been taken.

    They are kept as three lists, which the parser's inner loop reads directly.
    """

    def __init__(self, text: str, source: str, textbook: bool) -> None:
        self.text, self._source, self.position = text, source, 0
        gaps_and_tokens = _TOKEN.split(text)
        # Spare ends let the parser look ahead without counting.
        self.texts: Sequence[str] = [*gaps_and_tokens[1::2], "", "", ""]
        self._starts: Sequence[int] = [
            *[*accumulate(map(len, gaps_and_tokens))][:-1:2],
            *[len(text.rstrip())] * 3,
        ]
        kinds = {spelling: _kind(spelling) for spelling in set(self.texts)}
        self.kinds: Sequence[str] = list(map(kinds.__getitem__, self.texts))
        if "#" in text or _LINE_BREAK.search(text):
            self._rewrite(_join_lines)
        if textbook:
            self._rewrite(_split_words)

    def _rewrite(self, step: Callable[[list[_Fields]], list[_Fields]]) -> None:
        fields = step(list(zip(self.kinds, self.texts, self._starts, strict=True)))
        self.kinds, self.texts, self._starts = (
            list(map(itemgetter(column), fields)) for column in range(3)
        )

    def __getitem__(self, position: int) -> Token:
        return Token(self.kinds[position], self.texts[position], self._starts[position])

    @property
    def next(self) -> Token:
        """The first token that has not been taken."""
        return self[self.position]

    def kind(self, offset: int = 0) -> str:
        """The kind of the next token, or of one that many places after it."""
        return self.kinds[self.position + offset]

    def past(self, kinds: Container[str], position: int, step: int) -> int:
        """The nearest token after a position (or before, for step -1) that is of another kind."""
        position += step
        while self.kinds[position] in kinds:
            position += step
        return position

    def take(self) -> int:
        """Move past the next token and return its position."""
        self.position += 1
        return self.position - 1

    def accept(self, *spellings: str) -> bool:
        """Take the next token if it is one of these."""
        found = self.texts[self.position] in spellings
        self.position += found
        return found

    def error(self, message: str, position: int | None = None, offset: int = 0) -> ParseError:
        """An error with its caret under a token, by default the next."""
        start = self._starts[self.position if position is None else position] + offset
        before = _LINE_BREAK.split(self.text[:start])
        after = _LINE_BREAK.split(self.text[start:], maxsplit=1)[0]
        column = len(before[-1]) + 1
        return ParseError(message, self._source, len(before), column, before[-1] + after)


def _kind(spelling: str) -> str:
    if known := _KINDS.get(spelling.lower()):
        return known
    if spelling.partition("[")[0].isidentifier():
        return "name"
    if _NUMBER.match(spelling):
        return "number"
    return {"#": "comment", "\n": "newline", "\r": "newline"}.get(spelling[0], "unknown")


def _join_lines(tokens: list[_Fields]) -> list[_Fields]:
    """Drop comments, and the line breaks inside brackets or after an operator.

    A break before an assignment stays, so that an unfinished line is reported on that line.
    """
    kept: list[_Fields] = []
    depth = 0
    held: _Fields | None = None
    for position, token in enumerate(tokens):
        kind = token[0]
        if kind in ("newline", "comment"):
            held = held or ("newline", *token[1:])
            continue
        if held and kept:
            unfinished = depth > 0 or kept[-1][0] in _EXPECTS_MORE
            if not unfinished or kind == "end" or tokens[position + 1][0] == "=":
                kept.append(held)
        held = None
        depth += _NESTING.get(kind, 0)
        kept.append(token)
    return kept


def _split_words(tokens: list[_Fields]) -> list[_Fields]:
    """Read `AB2` as `A` and `B2`. Calls and the names that the text assigns stay whole."""
    assigned = {text for (_, text, _), (following, _, _) in pairwise(tokens) if following == "="}
    result: list[_Fields] = []
    for (kind, text, start), (following, _, _) in pairwise([*tokens, tokens[-1]]):
        if kind != "name" or text in assigned or (following == "(" and text.lower() in CALLS):
            result.append((kind, text, start))
        elif "\u0304" in normalize("NFD", text):  # one character, such as Ā, with its overline
            result.append(("unknown", "\u0304", start))
        elif "".join(parts := _TEXTBOOK_NAME.findall(text)) == text and all(map(is_name, parts)):
            starts = accumulate(map(len, parts), initial=start)
            result += zip(repeat("name"), parts, starts, strict=False)
        else:
            result.append(("long name", text, start))
    return result
