"""Structural Verilog."""

import pytest

import threshold_logic as tl
from tests.formats.support import columns, read_text, refusal, written


def module(body):
    return f"module m(input a, b, c, output y);\n{body}\nendmodule\n"


@pytest.mark.parametrize(
    ("body", "bits"),
    [
        ("assign y = a ? b : c;", "01010011"),
        ("assign y = a ? 1'b0 : b ? 1'b1 : c;", "01110000"),
        ("assign y = a ~^ b ^ c;", "10010110"),
        ("assign #1 t = !a, y = t && (b || c);", "01110000"),
        ("wire [0:2] v = {a, b, c}; assign y = v[0] & ~|v[1:2];", "00001000"),
        ("wire [1:0] v; assign v = ~a; assign y = v[1];", "11111111"),
        ("wire p, q; assign {p, q} = {2{a}} ^ 2'b01; assign y = q;", "11110000"),
        ("assign y = {a, b, c} == 3'd5;", "00000100"),
        ("assign y = 8'he8 >> {a, b, c};", "00010111"),
        ("assign y = 2*a + b + c >= 2;", "00011111"),
        ("assign y = (a ? 4'sd2 : 4'sd0) - $signed({1'b0, b}) > -4'sd1;", "11001111"),
        ("xnor #(1, 2) (y, a, b, c);", "10010110"),
        ("not n(p, q, a); supply1 one; nand g1(t, p, one), g2(y, t, q, 1);", "11111111"),
        ("and (t, a, a); and (u, b, c); and (v, t, u); or (y, v, 1'b0);", "00000001"),
        ("wire [4:0] v = {4'bx1z, nothing}; assign y = v[2] & a;", "00001111"),
        ("wire w[1:0]; and (w[0], a, b); or (y, w[0], c);", "01010111"),
        ("assign t = a & 0; assign u = b & 0; assign y = t | u | c;", "01010101"),
        ("assign t = 1'h a; assign y = 1'h b;", "11111111"),
        ('(* x = "*); /*" *) assign y = /* ; */ \\a // ;\n;', "00001111"),
    ],
)
def test_meaning(body, bits):
    assert columns(read_text("v", "`timescale 1ns / 1ps\n" + module(body))) == [bits]


def test_chains_are_one_gate_and_keep_their_names():
    circuit = read_text("v", module("wire t = ~(a | b | ~c);\nassign y = t & (b & ~(a | c));"))
    assert str(circuit) == "t = [-a - b + c > 0]\ny = [t + b - a - c > 1]"


def test_ports_keep_the_header_order_with_buses_from_their_lowest_index():
    text = "module m(y, d, \\d[0] ); input [2:1] d; input \\d[0] ; output [0:1] y;"
    circuit = read_text("v", text + "assign y = {d[2], \\d[0] }; endmodule")
    assert circuit.inputs == ("d[1]", "d[2]", "d[0]")
    assert circuit.drivers == {"y[0]": "d[2]", "y[1]": "d[0]"}


def test_an_escaped_name_is_not_a_bit_of_a_bus():
    text = "module m(input [1:0] d, output y); assign \\d[0] = ~d[1]; assign y = d[0] & \\d[0] ;"
    assert columns(read_text("v", text + "endmodule")) == ["0010"]


ADDER = """
module half(a, b, s, c); input a, b; output s, c; xor (s, a, b); and (c, a, b); endmodule
module add2(input [1:0] p, input [1:0] q, output [2:0] sum);
  wire [1:0] low;
  half h0(p[0], q[0], sum[0], k), h1(.c(k1), .s(t), .b(q[1]), .a(p[1] | 1'b0));
  pair h2(.both({t, k}), .out({k2, sum[1]}), .spare());
  assign sum[2] = k1 | k2;
endmodule
module pair(input [1:0] both, output [1:0] out, output spare);
  half h(both[0], both[1], out[0], out[1]);
endmodule
"""


def test_instances_by_place_and_by_name():
    adder = read_text("v", ADDER)
    for p in range(4):
        for q in range(4):
            bits = adder(p & 1, p >> 1, q & 1, q >> 1)
            assert sum(bit << place for place, bit in enumerate(bits)) == p + q
    assert read_text("v", ADDER, top="half").outputs == ("s", "c")


HALF = "module h(input a, b, output s, c); xor (s, a, b); and (c, a, b); endmodule "
PAIR = "module p(input [1:0] i, output [1:0] o); assign o = ~i; endmodule "


def test_a_port_alone_is_connected_to_the_net_of_its_name():
    assert columns(read_text("v", HALF + module("h u(.b, .a, .s(y));") + ";")) == ["00111100"]


@pytest.mark.parametrize(
    "body",
    [
        "wire [3:0] w; assign w[0] = a; assign y = w;",
        "wire [3:0] w; assign w[1:0] = {b, a}; assign y = |(w & 4'b0001);",
        "wire [3:0] w; assign w[1:0] = {b, ~a}; p u(w, y);",
        "wire t = ~a; p u(t, y);",
        "assign y = a & 1'h f; wire [1:0] f;",
        "wire [1:0] v = a; assign y = 1'h f & v; wire [1:0] f;",
        "wire t = a, w[1:0]; assign y = t;",
        r"wire [1:0] w; assign t = a; assign w[0] = t; wire [3:0] \w[0] ; assign y = w[0];",
    ],
)
def test_valid_text_is_not_taken_for_a_likely_mistake(body):
    assert columns(read_text("v", PAIR * ("p u" in body) + module(body))) == ["00001111"]


def test_ports_and_bits_of_buses_are_extended_to_a_wider_port():
    body = "wire [1:0] v; p u(a, v[0]), w(v[0], y);"
    assert columns(read_text("v", PAIR + module(body))) == ["00001111"]


def test_plain_flip_flops_lose_their_clock():
    circuit = read_text(
        "v",
        """module dff(CK, Q, D); input CK, D; output reg Q;
          always @(posedge CK) Q <= #1 D;
        endmodule
        module m(input a, clock, output reg [1:0] r = 2'b10);
          dff first(clock, t, a);
          reg s; initial s = 1;
          always @(posedge clock) begin r <= {r[0], t}; s <= s; end
        endmodule""",
    )
    assert circuit.inputs == ("a",)
    assert set(circuit.latches) == {
        ("r[0]", "first.Q", 0), ("r[1]", "r[0]", 1), ("s", "s", 1), ("first.Q", "a", None)
    }  # fmt: skip


def test_x_is_no_start_value():
    text = """module m(input clk, input [2:0] d, output reg [2:0] q = 3'b1x0);
      reg r = 1'hx; always @(posedge clk) begin q <= d; r <= r; end endmodule"""
    assert [latch.initial for latch in read_text("v", text).latches] == [0, None, 1, None]


def test_a_latch_that_is_an_output_keeps_its_name():
    circuit = read_text("blif", ".inputs a\n.outputs p q\n.latch a p 1\n.latch p r\n.latch r q 0")
    assert "output reg p = 1'b1," in written(circuit, "v").decode()
    assert read_text("v", written(circuit, "v")) == circuit


PLAIN_GATES = (
    "  nand g1 (p, a, b, c);\nnot(q,p);\n\txnor g3(r, q, a, c) ;\n"
    "buf g4 (s, r);\nnor (t, s, b);\nor g6 (y, t, q);\n"
)


@pytest.mark.parametrize(
    ("declaration", "net"), [("", "s"), ("wire [1:0] v;", "v[01]"), ("wire [0:0] v;", "v")]
)
def test_lines_of_gates_mean_what_they_do_on_one_line(declaration, net):
    lines = declaration + "\n" + PLAIN_GATES.replace("s,", f"{net},")
    circuit = read_text("v", module(lines))
    assert circuit == read_text("v", module(lines.replace("\n", " ")))
    assert columns(circuit) == ["01001001"]


def test_deep_and_long_expressions():
    assert columns(read_text("v", module(f"assign y = {'~(' * 5000}c{')' * 5000};"))) == ["01" * 4]
    chain = "".join(f"{name} & (" for name in "abc" * 1500) + "a" + ")" * 4500
    assert tl.stats(read_text("v", module(f"assign y = {chain};"))).gates == 1


def test_a_gate_is_written_as_its_inequality():
    text = written("[2a - 3b + c > -1]", "v").decode()
    assert "assign y = 3'd2*a + c + 3'd1 > 3'd3*b;" in text


MISTAKES = [
    (module("always @(*) y = a;"), "2: behavioural code ('always' with more than plain"),
    (module("always @(posedge a) if (b) y <= c;"), "2: behavioural code"),
    (module("always @(posedge a or negedge b) y <= c;"), "2: behavioural code"),
    (module("reg y; always @(posedge typo) y <= a;"), "2: nothing drives net 'typo'"),
    (module(PLAIN_GATES + "or (s, a, b);"), "8: net 's' has two drivers: it is already driven on"),
    (module(PLAIN_GATES + "or (c, a, b);"), "8: net 'c' has two drivers"),
    (module("always @(posedge a) s <= b;\n" + PLAIN_GATES), "6: net 's' has two drivers"),
    (module("wire [1:0] s;\n" + PLAIN_GATES), "6: a gate's terminal is one bit"),
    (module("generate"), "2: 'generate' is not supported: only structural Verilog is read"),
    (module("assign y = a + b;"), "2: arithmetic outside < or > is not supported"),
    (module("assign y = a << 1;"), "2: the operator << is not supported"),
    (module("assign y = 1'bx;"), "2: an unknown or floating value (x or z) is used"),
    (module("`ifdef A"), "2: '`ifdef' is not supported"),
    (module("assign y = a + b > c;"), "2: a side of this comparison can wrap around"),
    (module("assign y = a - b > 0;"), "2: a side of this comparison can wrap around"),
    (module("assign y = (a & b;"), "2: expected ')' but found ';'"),
    (module("assign y = a b;"), "2: expected ';' but found 'b'"),
    (module("assign y = 2'b12;"), '2: "2\'b12" is not a number'),
    (module("assign ~y = a;"), "2: only nets can be driven"),
    (module("assign y = a[0];"), "2: 'a' is not a bus"),
    (module("wire [1:0] v; assign y = v[2];"), "2: the selection does not fit 'v', which is [1:0]"),
    (module("wire [1:0] v; and (y, v, a);"), "2: a gate's terminal is one bit"),
    (module("assign y = typo;"), "2: nothing drives net 'typo'"),
    (module("assign y = typo & 1'b0;"), "2: nothing drives net 'typo'"),
    (module("assign t = a & 0;\nassign y = typo & 0;"), "3: nothing drives net 'typo'"),
    (module("wire t; assign y = 1 ? a : t;"), "2: nothing drives net 't'"),
    (module("assign y = {typo, a};"), "2: nothing drives net 'typo'"),
    (module("or (y, typo, 1'b1);"), "2: nothing drives net 'typo'"),
    (HALF + module("h u(a, typo & 0, y);"), "2: nothing drives net 'typo'"),
    (HALF + module("h u(.a(a), .s(y));"), "2: nothing drives net '.b() of u'"),
    (PAIR + module("p u({a, b}, t), v(t, {y, z});"), "2: 't' is one bit but port 'o' has 2"),
    (PAIR + module("p u({a, b}, t);\nwire [1:0] t;"), "3: 't' is used before this declaration"),
    (module("assign t = a, y = b;\nassign u = c, z = v;\nwire [1:0] v;"), "4: 'v' is used before"),
    (module(PLAIN_GATES + "wire [1:0] s;"), "8: 's' is used before this declaration"),
    (module("assign y = a > 0;\nwire signed a;"), "3: 'a' is used before this declaration"),
    (module("assign y = {a, 1} == 3;"), "2: a number in { } needs a width"),
    (module("and (t, a, b)\nor (y, t, c);"), "2: expected ';' at the end of this statement"),
    (module("assign y = not a;"), "2: expected a net or a number but found 'not'; in an expr"),
    (module("assign y = a ~& b;"), "2: expected ';' but found '~&'; NAND is ~(a & b)"),
    (module("y = a;"), "2: an assignment needs its keyword"),
    (module("AND (y, a, b);"), "2: 'AND' is not defined; letter case matters, so write 'and'"),
    (module("and (.y(y), .a(a));"), "2: a gate's terminals go by place"),
    (module("end module"), "2: this 'end' closes nothing"),
    (HALF + module("h u(.*);"), "2: '.*' is not supported"),
    (module("") + "module bench; initial $finish; endmodule", "4: a module without ports is a"),
    (module("assign y = a;\n\nassign y = b;"), "4: net 'y' has two drivers"),
    (module("assign y = a ^ (y & b);"), "2: there is a combinational loop through y;"),
    (module("NAND2 u(y, a, b);"), "2: module 'NAND2' is used but not defined"),
    (module("m again(a, b, c, y);"), "2: 'm' is recursive"),
    (module("m again(.z(a));"), "2: 'm' has no port 'z'; its ports are a, b, c, y"),
    (module("/* open"), "2: this comment is never closed"),
    (module("assign y = a;")[:-10], "3: the file is cut off"),
    (module("assign y = a;") + "module n(output z); endmodule", "4: several modules could be"),
    ("module m(a); endmodule", "1: port 'a' is declared neither input nor output"),
    ("module m(inout a); endmodule", "1: an inout port is not supported"),
    ("// nothing", "1: the file is cut off: expected 'module'"),
]


@pytest.mark.parametrize(("text", "message"), MISTAKES, ids=[m[1] for m in MISTAKES])
def test_mistake(text, message):
    found = refusal("v", text)
    assert found.startswith(message)
    assert "Yosys" in found or "behavioural" not in message
