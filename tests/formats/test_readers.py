"""AIGER, BENCH, BLIF and .th: what they mean, and what their mistakes are called."""

import random
from functools import reduce
from operator import and_, or_, xor

import pytest

import threshold_logic as tl
from tests.formats.support import columns, read_text, refusal, written

BENCH = "INPUT(a)\nINPUT(b)\nINPUT(c)\nOUTPUT(y)\n"
BLIF = ".model m\n.inputs a b c\n.outputs y\n"
TH = "comment\n.model m\n.input a b\n.output y\n"


@pytest.mark.parametrize(
    ("suffix", "text", "bits"),
    [
        ("bench", BENCH + "y = XNOR(a, b, c)", "10010110"),
        ("bench", BENCH + "y = MUX(a, b, c)", "01010011"),
        ("bench", BENCH + "y = LUT 0xd8 (a, b, c)", "01010011"),
        ("bench", BENCH + "y = LUT 0x96 (a, b, c)", "01101001"),
        ("bench", BENCH + "y = LUT 0x3 (a, b)", "11001100"),
        ("bench", BENCH + "INPUT1 = NOR(a)\ny = AND(INPUT1, OUTPUTS)\nOUTPUTS = vdd", "11110000"),
        ("blif", BLIF + ".names a b c y\n11- 0\n--0 0", "01010100"),
        ("blif", BLIF + ".names a a y\n10 1", "00000000"),
        ("blif", BLIF + ".names a b y\n11 1\n-- 1", "11111111"),
        ("blif", BLIF + ".names y\n0", "00000000"),
        ("blif", ".inputs a\n.inputs b c # more\n.outputs y\n.conn c y", "01010101"),
        ("th", TH + ".threshold g y\n-1 0\n.threshold a b g\n2 -1 1", "1100"),
        ("th", TH + ".threshold a b CONST1 y\n1 1 -1 1\n.end", "0001"),
        ("th", TH + ".threshold a b y\n0.1 0.2 0.3", "0001"),
        ("th", ".input a b\n.output y\n.threshold a b y\n1 1 1", "0111"),
        ("th", TH + ".threshold a b y\n8 8 1\n", "0111"),
        ("aag", "aag 3 2 0 1 1\n2\n4\n6\n6 2 5", "0010"),
        ("aag", "aag 11 2 0 1 1\n2\n20\n22\n22 20 2\nc\n", "0001"),
        ("aag", "aag 9 2 0 0 1 1\n8\n2\n19\n18 8 3\n", "1101"),
        ("aig", b"aig 3 2 0 1 1\n6\n\x01\x03c\n\xff", "0010"),
    ],
)
def test_meaning(suffix, text, bits):
    assert columns(read_text(suffix, text)) == [bits]


@pytest.mark.parametrize(
    ("rows", "gate"),
    [
        ("101 1", "a - b + c > 1"),
        ("1-- 1\n-0- 1\n--1 1", "a - b + c > -1"),
        ("000 0", "a + b + c > 0"),
        ("1-- 0\n-1- 0", "-a - b > -1"),
        ("01- 1\n10- 1\n11- 1", "a + b > 0"),
        ("110 1\n111 1", "a + b > 1"),
    ],
)
def test_a_plain_and_or_or_is_one_gate_however_it_is_spelled(rows, gate):
    assert str(read_text("blif", f"{BLIF}.names a b c y\n{rows}")) == f"y = [{gate}]"


@pytest.mark.parametrize("width", [2, 3, 9])
def test_repeated_kinds_of_gate_with_constants_inversions_and_repeats(width):
    rng, nets = random.Random(width), {"a": 0x0F, "b": 0x33, "c": 0x55, "k": 0xFF}
    text = "INPUT(a)\nINPUT(b)\nINPUT(c)\nk = vdd\n"
    for index in range(300):
        operands = rng.choices([*"abck", *list(nets)[-12:]], k=width)
        kind, join = rng.choice([("AND", and_), ("OR", or_), ("XOR", xor)])
        value = reduce(join, map(nets.get, operands))
        nets |= {f"g{index}": value, f"n{index}": value ^ 0xFF}
        text += f"OUTPUT(g{index})\ng{index} = {kind}({', '.join(operands)})\n"
        text += f"n{index} = NOT(g{index})\n"
    assert columns(read_text("bench", text)) == [f"{nets[f'g{i}']:08b}" for i in range(300)]


def test_a_wide_cover_is_not_tabulated():
    names = " ".join(f"x{i}" for i in range(600))
    rows = f"{'1' * 600} 1\n{'0' * 600} 1"
    circuit = read_text("blif", f".inputs {names}\n.outputs y\n.names {names} y\n{rows}")
    assert tl.stats(circuit).gates == 3
    assert [circuit(*[0] * 600), circuit(*[1] * 600), circuit(1, *[0] * 599)] == [1, 1, 0]


def test_a_long_chain_listed_backwards():
    gates = "".join(f"n{i} = NAND(n{i + 1}, a)\n" for i in range(5000))
    circuit = read_text("bench", f"INPUT(a)\nINPUT(n5000)\nOUTPUT(n0)\n{gates}")
    assert (tl.stats(circuit).depth, columns(circuit)) == (5000, ["1101"])


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        ("bench", "INPUT(a)\nOUTPUT(p)\np = DFF0(a)\nq = DFF1(p)\nr = dff(q)"),
        ("blif", ".inputs a\n.outputs p\n.latch a p 0\n.latch p q re NIL 1\n.latch q r 2"),
        ("blif", ".inputs a\n.outputs p\n.latch a p re k 0\n.latch p q re NIL 1\n.latch q r"),
        ("aag", "aag 4 1 3 1 0\n2\n4 2\n6 4 1\n8 6 8\n4\ni0 a\nl0 p\nl1 q\nl2 r\n"),
        ("aig", "aig 4 1 3 1 0\n2\n4 1\n6 8\n4\ni0 a\nl0 p\nl1 q\nl2 r\n"),
    ],
)
def test_latches(suffix, text):
    assert read_text(suffix, text).latches == (("p", "a", 0), ("q", "p", 1), ("r", "q", None))


def test_hierarchy_with_latches_and_a_chosen_top():
    text = (
        ".model m\n.inputs a clk\n.outputs y\n.subckt two i=a o=y c=clk\n.end\n"
        ".model two\n.inputs i c\n.outputs o\n.subckt one i=i o=t c=c\n.subckt one i=t o=o c=c\n"
        ".model one\n.inputs i c\n.outputs o\n.latch i o re c 1\n"
    )
    circuit = read_text("blif", text)
    assert circuit.inputs == ("a", "clk")
    assert circuit.latches == (("two_1.one_1.o", "a", 1), ("two_1.one_2.o", "two_1.one_1.o", 1))
    assert read_text("blif", text, top="one").latches == (("o", "i", 1),)
    with pytest.raises(tl.InputError, match="no model 'three' to be the top; there are m, two"):
        read_text("blif", text, top="three")


@pytest.mark.parametrize("function", ["a ^ b", "p = a & b; q = 1"])
def test_no_cut_of_our_blif_reads_as_a_circuit(function):
    text = written(function, "blif")
    for size in range(len(text) - 1):
        refusal("blif", text[:size])


def test_a_deep_hierarchy():
    model = ".model m{}\n.inputs a\n.outputs y\n{}\n"
    models = [model.format(i, f".subckt m{i + 1} a=a y=y") for i in range(2000)]
    text = "".join(models) + model.format(2000, ".names a y\n0 1")
    assert columns(read_text("blif", text)) == ["10"]


def test_aiger_without_symbols_matches_by_position():
    circuit = read_text("aag", "aag 3 2 0 1 1\n2\n4\n6\n6 2 5\n")
    assert (circuit.inputs, circuit.outputs) == (("x1", "x2"), ("y",))
    assert tl.check_equivalence(circuit, "p & ~q")


def test_made_up_and_repeated_names_give_way():
    circuit = read_text("aag", "aag 3 2 1 2 0\n2\n4\n6 2\n2\n4\ni1 x1\nl0 x1\no0 z\no1 z\n")
    assert (circuit.inputs, circuit.outputs) == (("x1_1", "x1"), ("z", "z_1"))
    assert circuit.latches[0].state == "x1_2"
    assert read_text("bench", "INPUT(a)\nOUTPUT(a)\nOUTPUT(a)").drivers == {"a": "a", "a_1": "a"}


MISTAKES = [
    ("bench", "", "1: the netlist has no outputs"),
    ("bench", BENCH, "4: nothing drives net 'y'"),
    ("bench", BENCH + "y = AND(a, b", "5: cannot read 'y = AND(a, b'"),
    ("bench", BENCH + "y = AND(a,, b)", "5: cannot read"),
    ("bench", BENCH + "y = AND()", "5: AND needs 1 operand but has 0"),
    ("bench", BENCH + "y = NOT(a, b)", "5: NOT needs 1 operand but has 2"),
    ("bench", BENCH + "y = FOO(a)", "5: 'FOO' is not a BENCH gate"),
    ("bench", BENCH + "y = LUT 0x1ff (a, b)", "5: the LUT has too many bits for 2 inputs"),
    ("bench", BENCH + "y = DFF(a, b)", "5: a flip-flop takes its next value alone"),
    ("bench", BENCH + "y = OR(a)\ny = OR(b)", "6: net 'y' has two drivers: it is already driven"),
    ("bench", BENCH + "a = OR(b)", "5: net 'a' has two drivers: it is already an input"),
    ("bench", BENCH + "y = OR(a)\ndead = OR(typo)", "6: nothing drives net 'typo'"),
    ("bench", BENCH + "y = OR(p)\np = NOT(r)\nq = OR(p)\nr = OR(q)", "6: there is a combinational"
     " loop through p, q, r"),
    ("bench", BENCH + "p = BUFF(typo)\nq = BUFF(p)\ny = NOT(q)", "5: nothing drives net 'typo'"),
    ("bench", BENCH + "p = OR(a)\n" * 2 + "y = OR(b)", "6: net 'p' has two drivers: it is already"
     " driven on line 5"),
    ("bench", BENCH + "y = DFF(a)\ny = OR(b)", "6: net 'y' has two drivers"),
    ("bench", BENCH + "".join(f"n{i} = OR(a)\n" for i in range(600)) + "y = OR(z)", "605: nothing"),
    ("bench", b"INPUT(a)\n# caf\xe9", "2: the file is not UTF-8 text"),
    ("blif", BLIF + ".names a b y\n111 1", "5: row has 3 columns but 'y' has 2 inputs"),
    ("blif", BLIF + ".names a b y\n1x 1", "5: a row holds 0, 1 and -, not '1x'"),
    ("blif", BLIF + ".names a b y\n11", "5: a row ends with a space and then 0 or 1"),
    ("blif", BLIF + ".names a b y", "4: the file is cut off"),
    ("blif", BLIF + ".names y\n", "4: the file is cut off"),
    ("blif", ".model s\n.end\n" + BLIF + ".names a y\n1 1\n", "7: the file is cut off: the last"),
    ("blif", BLIF + "11 1", "4: cannot read '11 1'"),
    ("blif", BLIF + ".names a \\", "4: the file is cut off"),
    ("blif", BLIF + ".gate nand2 a=a b=b O=y", "4: '.gate' is not supported"),
    ("blif", BLIF + ".end\n.names a y\n1 1", "5: '.names' comes after .end"),
    ("blif", BLIF + ".latch a y 7", "4: write a latch as"),
    ("blif", BLIF + ".latch a y re 1", "4: write a latch as"),
    ("bench", BENCH + "y = OR(a)\ndead = BUFF(typo)", "6: nothing drives net 'typo'"),
    ("th", "# note\n.outptu z\n" + TH, "2: cannot read '.outptu'"),
    ("blif", BLIF + ".latch a y ah b 0", "4: latch type 'ah' is not supported"),
    ("blif", BLIF + ".latch a y re b\n.latch a z re c", "5: latch 'z' has a second clock or edge"),
    ("blif", BLIF + ".latch a y re b\n.latch a z fe b", "5: latch 'z' has a second clock or edge"),
    ("blif", BLIF + ".latch a y re g\n.names b c g\n11 1", "4: latch 'y' has a clock that is no"),
    ("blif", BLIF + ".clock k m\n.subckt s c=k o=y\n.subckt s c=m\n.model s\n.inputs c\n.outputs o"
     "\n.latch o o re c", "10: latch 's_2.o' has a second clock"),
    ("blif", BLIF + ".subckt s p=a", "4: 's' is used but not defined"),
    ("blif", BLIF + ".subckt s p\n.model s", "4: write .subckt model formal=actual"),
    ("blif", BLIF + ".subckt s p=a\n.model s\n.inputs q", "4: 's' has no port 'p'; its ports are"),
    ("blif", BLIF + ".subckt s p=y\n.model s\n.inputs q\n.outputs p\n.conn q p", "8: nothing"),
    ("blif", BLIF + ".subckt s\n.model s\n.subckt m", "6: 'm' is recursive: it contains itself"),
    ("blif", BLIF + ".model m", "4: model 'm' is defined twice"),
    ("th", TH + ".threshold a b y", "5: gate 'y' needs a line of 2 weights and then its threshold"),
    ("th", TH + ".threshold a b y\n1 1", "6: gate 'y' needs a line of 2 weights"),
    ("th", TH + ".threshold a b y\n1 nan 1", "6: a weight or threshold must be finite"),
    ("th", TH + ".threshold a b y\n8 8 1", "6: the file may be cut off inside its last number"),
    ("aag", "aag 11 2 0 1 1\n2\n20\n22\n22 3 2", "5: the file may be cut off inside its last"),
    ("th", TH + "1 1", "5: cannot read '1'"),
    ("aag", "", "1: an AIGER file starts with 'aag M I L O A'"),
    ("aag", "aag 1 1 0 0 0 0 1\n2\n2\n", "1: invariant constraints are not supported"),
    ("aag", "aag 1 1 0 0 0 0 0 1\n2\n", "1: justice properties are not supported"),
    ("aag", "aag 1 1 0 0 0 0 0 0 1\n2\n", "1: fairness constraints are not supported"),
    ("aag", "aag 3 2 0 1 1\n2\n4\n6\n6 2", "5: expected an AND gate (3 numbers), not '6 2'"),
    ("aag", "aag 3 1 0 1 1\n2\n6\n6 2 4\n", "4: nothing drives net '4'"),
    ("aag", "aag 2 1 0 1 1\n2\n4\n4 2 5\n", "4: there is a combinational loop through 4"),
    ("aag", "aag 1 1 0 1 0\n2\n4\n", "3: literal 4 is past the header's highest, 3"),
    ("aag", "aag 1 1 0 1 0\n3\n2\n", "2: 3 cannot be defined"),
    ("aag", "aag 2 1 1 0 0\n2\n4 2 2\n", "3: a latch resets to 0, 1 or its own literal"),
    ("aag", "aag 2 1 0 1 0\n2\n2\n4 2 2\n", "4: expected a symbol"),
    ("aag", "aag 2 2 0 0 0\n2\n4\ni0 a\ni1 a\n", "5: two inputs are called 'a'"),
    ("aag", "aag 1 1 0 0 0\n2\ni1 a\n", "3: symbol i1 is repeated, or past the header's count"),
    ("aig", "aig 1 1 0 1 0\r\n2\r\n", "1: a binary file's line endings were changed"),
    ("aig", "aig 4 2 0 1 1\n6\n\x02\x02", "1: in a binary header, M must equal I + L + A"),
    ("aig", "aig 3 2 0 1 1\n6\n\x00\x02", "3: AND gate 6 (byte 17) is damaged"),
    ("aig", "aig 1 1 0 1 0\n2\ni0 nam", "3: the file is cut off in its symbol table"),
    ("aig", b"aig 3 2 0 1 1\n6\n\x02\x82", "3: the file is cut off in AND gate 6"),
]  # fmt: skip


@pytest.mark.parametrize(("suffix", "text", "message"), MISTAKES, ids=[m[2] for m in MISTAKES])
def test_mistake(suffix, text, message):
    assert refusal(suffix, text).startswith(message)
