"""Verilog's tokens, read one at a time."""

from __future__ import annotations

import re

from threshold_logic.core import ParseError

from ..files import FileLimitError
from ..netlist import quoted

# Verilog's and SystemVerilog's reserved words.
KEYWORDS = frozenset(
    """accept_on alias always always_comb always_ff always_latch and assert assign assume automatic
    before begin bind bins binsof bit bool break buf bufif0 bufif1 byte case casex casez cell
    chandle checker class clocking cmos config const constraint context continue cover covergroup
    coverpoint cross deassign default defparam design disable dist do edge else end endcase
    endchecker endclass endclocking endconfig endfunction endgenerate endgroup endinterface
    endmodule endpackage endprimitive endprogram endproperty endsequence endspecify endtable endtask
    enum event eventually expect export extends extern final first_match for force foreach forever
    fork forkjoin function generate genvar global highz0 highz1 if iff ifnone ignore_bins
    illegal_bins implements implies import incdir include initial inout input inside instance int
    integer interconnect interface intersect join join_any join_none large let liblist library local
    localparam logic longint macromodule matches medium modport module nand negedge nettype new
    nexttime nmos nor noshowcancelled not notif0 notif1 null or output package packed parameter pmos
    posedge primitive priority program property protected pull0 pull1 pulldown pullup
    pulsestyle_ondetect pulsestyle_onevent pure rand randc randcase randsequence rcmos real realtime
    ref reg reject_on release repeat restrict return rnmos rpmos rtran rtranif0 rtranif1 s_always
    s_eventually s_nexttime s_until s_until_with scalared sequence shortint shortreal showcancelled
    signed small soft solve specify specparam static string strong strong0 strong1 struct super
    supply0 supply1 sync_accept_on sync_reject_on table tagged task this throughout time
    timeprecision timeunit tran tranif0 tranif1 tri tri0 tri1 triand trior trireg type typedef union
    unique unique0 unsigned until until_with untyped use uwire var vectored virtual void wait
    wait_order wand weak weak0 weak1 while wildcard wire with within wone wor wreal xnor xor
    """.split()  # noqa: SIM905
)

SIMPLE_NAME = r"[A-Za-z_][A-Za-z0-9_$]*+"
NAME = rf"(?:{SIMPLE_NAME}|\\\S++)"
# Space, comments, attributes, and the directives that change no logic.
TRIVIA = (
    r"\s*+(?:(?://[^\n]*+|/\*(?s:.*?)\*/"
    r'|\(\*(?!\s*\))(?:"(?:[^"\\]|\\.)*+"|[^"*]|\*(?!\)))*+\*\)'
    r"|`(?:timescale(?:\s*+[0-9]++\s*+[a-z]++\s*+/?){2}|default_nettype\s++\w++"
    r"|(?:end)?celldefine|resetall))\s*+)*+"
)
_TOKEN = re.compile(
    rf"{TRIVIA}(?:(?P<name>{NAME})"
    r"|(?P<number>(?:[0-9][0-9_]*+\s*+)?'[sS]?[bodhBODH]\s*+[0-9a-zA-Z_?]++|[0-9][0-9_]*+)"
    r"|(?P<mark>[=!]==?|<<<?|>>>?|[<>]=|&&|\|\||~[&|^]|\^~|\*\*|/\*|[$`]\w++|\S)|(?P<end>\Z))"
)
OPERATOR_WORDS = {
    "not": "~a",
    "and": "a & b",
    "or": "a | b",
    "xor": "a ^ b",
    "nand": "~(a & b)",
    "nor": "~(a | b)",
    "xnor": "~(a ^ b)",
}
# What to write in place of the tokens that people bring from other notations.
_ADVICE = {
    **{word: f"in an expression, write {form}" for word, form in OPERATOR_WORDS.items()},
    "~&": "NAND is ~(a & b)",
    "~|": "NOR is ~(a | b)",
    "'": "NOT is ~a, and a constant is 1'b0 or 1'b1",
    "’": "a constant has a straight quote, as in 1'b0",
}
_USE_YOSYS = (
    "only structural Verilog is read. Make a netlist with Yosys: "
    "yosys -p 'synth -flatten; dffunmap; write_blif out.blif' in.v"
)


class Scanner:
    """A cursor over the text, which always holds the next token.

    Attributes:
        token: The token's text; empty at the end.
        kind: "name", "number", "mark" or "end".
        before: Where the space and comments before the token start.
        start: Where the token starts.
    """

    def __init__(self, text: str, source: str) -> None:
        self.text, self.source = text, source
        self._counted, self._line = 0, 1
        self.move_to(0)

    def move_to(self, position: int) -> None:
        """Read the first token at or after a position."""
        match = _TOKEN.match(self.text, position)
        assert match is not None
        self.kind = kind = match.lastgroup or ""
        self.token, self.before = match[kind], position
        self.start, self._end = match.span(kind)

    def take(self) -> str:
        """Return the token, and move on."""
        token = self.token
        self.move_to(self._end)
        return token

    def accept(self, *tokens: str) -> bool:
        """Move on if the token is one of these."""
        if found := self.token in tokens:
            self.move_to(self._end)
        return found

    def expect(self, token: str) -> None:
        """Move past a token that must be next."""
        if not self.accept(token):
            raise self.unexpected(repr(token))

    def name(self) -> str:
        """Take an identifier. `\\a ` and `a` are the same one."""
        if self.kind != "name":
            raise self.unexpected("a name")
        return self.take().removeprefix("\\")

    def index(self) -> int:
        """Take a plain whole number, as in a range."""
        sign = -1 if self.accept("-") else 1
        if self.kind != "number" or not self.token.isdecimal() or len(self.token) > 18:
            raise self.unexpected("a plain whole number")
        return sign * int(self.take())

    def line_at(self, position: int) -> int:
        """The line of a position. Counting goes on from the last one asked for."""
        if position < self._counted:
            self._line -= self.text.count("\n", position, self._counted)
        else:
            self._line += self.text.count("\n", self._counted, position)
        self._counted = position
        return self._line

    def unexpected(self, wanted: str) -> ParseError:
        """The error for a token that does not belong here."""
        if self.kind == "end":
            return self.error(f"the file is cut off: expected {wanted}")
        if self.token == "/*":
            return self.error("this comment is never closed")
        if self.token[0] in "`$":
            return self.unsupported(quoted(self.token))
        if wanted == "';'" and self.kind == "name" and "\n" in self.text[self.before : self.start]:
            return self.error("expected ';' at the end of this statement", self.before)
        advice = f"; {_ADVICE[self.token]}" if self.token in _ADVICE else ""
        return self.error(f"expected {wanted} but found {quoted(self.token)}{advice}")

    def unsupported(self, construct: str, position: int | None = None) -> ParseError:
        """The error for code that needs a synthesis tool."""
        return self.error(f"{construct} is not supported: {_USE_YOSYS}", position)

    def too_large(self, message: str, position: int) -> ParseError:
        """The error for a size past a limit."""
        return FileLimitError(*self.error(message, position).args)

    def error(self, message: str, position: int | None = None) -> ParseError:
        """An error with a caret under a position, by default the token's."""
        position = self.start if position is None else position
        first = self.text.rfind("\n", 0, position) + 1
        content = self.text[first : position + 200].partition("\n")[0]
        return ParseError(
            message, self.source, self.line_at(position), position - first + 1, content
        )
