import pytest

import threshold_logic as tl


@pytest.mark.parametrize(
    ("text", "printed"),
    [
        ("a | b ^ c & ~d -> e <-> f", "a | b ^ c & ~d -> e <-> f"),
        ("a -> (b -> c)", "a -> b -> c"),
        ("(a -> b) -> c", "(a -> b) -> c"),
        ("NOT a AnD TRUE", "~a & 1"),
        ("(a + b)''", "~~(a | b)"),
        ("a\u02bc & b\u02b9", "~a & ~b"),
        ("[2a + b - 0.5*c > 1]", "[2*a + b - 0.5*c > 1]"),
        ("[a*2 + 1 ≥ b − 1/3]", "[2*a - b >= -4/3]"),
        ("[a<-1]", "[a < -1]"),
        ("[2(a & b) + ~c + true > 3]", "[2*(a & b) + ~c + true > 3]"),
        ("[2e + 1 > 0]", "[2*e > -1]"),
        ("[0 > -1]", "[0 > -1]"),
        ("[AB + CD > 1]", "[AB + CD > 1]"),
        ("AB | CD", "AB | CD"),
        ("A*B + CIN*(A ^ B)", "A & B | CIN & (A ^ B)"),
        ("(A & ~EN) + B", "A & ~EN | B"),
        ("MAJ(A, B, CIN) + MAJ(D, E, F)", "maj(A, B, CIN) | maj(D, E, F)"),
        ("a xnor b xor c xnor d", "a xnor b ^ c xnor d"),
        ("a <-> b <-> (c <-> d)", "a <-> b <-> (c <-> d)"),
        ("A + B1 + cin + EN", "A | B1 | cin | EN"),
        ("AB = a; CD = b; y = AB + CD", "AB = a; CD = b; y = a | b"),
        ("हिंदी & 变量 & m[1][2]", "हिंदी & 变量 & m[1][2]"),
        ("maj = MAJ(a, b, c)", "maj = maj(a, b, c)"),
        ("# adder\r\n_t = a ^ b # half\r\n\r\ns = _t ^ c;\r\n", "s = a ^ b ^ c"),
        ("t = a & b\nu = t | c", "t = a & b; u = t | c"),
        ("f = a &\n  (b\n  | c)", "f = a & (b | c)"),
        ("_t = a & b; _t | c", "a & b | c"),
        ("\ufeffa", "a"),
        ("y = a; y & b", "y = a; y_1 = a & b"),
    ],
)
def test_standard_dialect(text, printed):
    assert str(tl.parse(text)) == printed


def test_a_letter_with_a_bar_is_a_name_except_in_textbook_notation():
    assert tl.parse("\u0100 & b").inputs == ("b", "\u0100")
    with pytest.raises(tl.ParseError, match="an overline is not part of the language"):
        tl.parse("\u0100B + A", dialect="textbook")


@pytest.mark.parametrize(
    ("text", "printed"),
    [
        ("AB + A'C", "A & B | ~A & C"),
        ("(A + B)(A' + C)'D", "(A | B) & ~(~A | C) & D"),
        ("x1x10' + a(b + c)", "x1 & ~x10 | a & (b | c)"),
        ("A B xor not C", "A & B ^ ~C"),
        ("Sum = A ^ B; Cout = Sum C + maj(A, B, C)", "Sum = A ^ B; Cout = Sum & C | maj(A, B, C)"),
        ("[2A + (BC) > 1]", "[2*A + (B & C) > 1]"),
    ],
)
def test_textbook_dialect(text, printed):
    assert str(tl.parse(text, dialect="textbook")) == printed


@pytest.mark.parametrize(
    ("text", "column", "advice"),
    [
        ("", 1, "the text is empty"),
        ("a &", 4, "add the missing operand"),
        ("a & & b", 5, "found '&'"),
        ("(a & b", 1, "'(' is not closed"),
        ("a & b)", 6, "closes nothing"),
        ("a b", 3, 'put & or | there, or use dialect="textbook"'),
        ("a nand b nand c", 10, "(a nand b) nand c, or a nand (b nand c)"),
        ("a or b nor c", 8, "add parentheses"),
        ("a nand b & c", 10, "add parentheses"),
        ("a nor b & c nor d", 13, "add parentheses"),
        ("a implies b", 3, "write ->"),
        ("a ~^ b", 3, "write nand, xnor or nor"),
        ("xor(a, b)", 1, "write a xor b"),
        ("d[i]", 2, "as in d[3]"),
        ("s ? a : b", 3, "write ite("),
        ("A\u0305 + B", 2, "write a' or ~a"),
        ("x\u0304 + y", 2, "write a' or ~a"),
        ("[a + (-1)*b > 0]", 7, "multiply out"),
        ("[2(a - b) > 0]", 6, "multiply out"),
        ("[(1/2)*a > 0]", 3, "multiply out"),
        ("AB + C*D", 4, "'AB' beside '+'"),
        ("(A + BC) * D", 4, "'BC' beside '+'"),
        ("a == b", 3, "write a <-> b"),
        ("a != b", 3, "write a ^ b"),
        ("a >> b", 3, "write a -> b"),
        ("a + b > 1", 7, "[a + b > 1]"),
        ("2a + b > 1", 1, "[2a + b > 1]"),
        ("0110", 1, "TruthTable.from_bits"),
        ("a - b", 3, "write ~a for NOT"),
        ("'a", 1, "goes after"),
        ("a, b", 2, "separate outputs with ';'"),
        ("a $ b", 3, "'$' is not part of the language"),
        ("ab² & c", 3, "'²' is not part of the language"),
        ("a\u200b & c", 2, "'\\u200b' is not part of the language"),
        ("AB + CD", 4, 'dialect="textbook" for the AND, or write |'),
        ("A + BC'", 3, "'BC' beside '+'"),
        ("[2(a + b) > 3]", 6, "would mean OR"),
        ("[(a * b) > 0]", 5, "would mean AND"),
        ("[maj(a + b, c, d) > 0]", 8, "would mean OR"),
        ("[1e3*a > 1]", 3, "no exponent notation"),
        ("[a > 2E-3]", 7, "no exponent notation"),
        ("[a > 1_000]", 7, "no _"),
        ("[a + b]", 7, "needs a comparison"),
        ("[a + b = 1]", 8, "exactly(k, ...)"),
        ("[a + b => 1]", 8, "compares with >, >=, < or <="),
        ("[0 < a < 2]", 8, "one comparison"),
        ("[a & b > 0]", 4, "put logic in parentheses"),
        ("[a*b > 0]", 3, "put logic in parentheses"),
        ("[2 3 > a]", 4, "one number"),
        ("[a/2 > 0]", 3, "write 1/2*a"),
        ("[a > 1/0]", 6, "divides by zero"),
        ("[a > 1", 1, "'[' is not closed"),
        ("atleast(a, b)", 9, "atleast(2, a, b, c)"),
        ("exactly(1.5, a, b)", 9, "whole number"),
        ("ite(a, b)", 1, "3 arguments, not 2"),
        ("__import__('os')", 1, "is not a function"),
        ("a & b = c", 7, "only names an output"),
        ("or = a", 1, "cannot name an output"),
        ("f = a; f = b", 8, "assigned twice"),
        ("f = g; g = a", 5, "used before it is assigned"),
        ("f = f & a", 5, "used before it is assigned"),
        ("a; b", 4, "second expression without a name"),
        ("_t = a", 7, "there is no output"),
    ],
)
def test_errors_give_the_place_and_the_fix(text, column, advice):
    with pytest.raises(tl.ParseError) as caught:
        tl.parse(text)
    assert advice in caught.value.message
    assert (caught.value.line, caught.value.column) == (1, column)


def test_an_error_shows_its_line_with_a_caret():
    with pytest.raises(tl.ParseError) as caught:
        tl.parse("s = a ^ b\r\nc = a &\r\nd = b", source="adder.expr")
    assert str(caught.value) == (
        "adder.expr:2:8: expected a name, 0, 1 or '(' but found the end of the line; "
        "add the missing operand\n  c = a &\n         ^"
    )


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("A_1 B", "not a textbook name"),
        ("F = Sum; Sum = AB", "used before it is assigned"),
        ("AB nand C", "add parentheses"),
    ],
)
def test_textbook_errors(text, advice):
    with pytest.raises(tl.ParseError, match=advice):
        tl.parse(text, dialect="textbook")


def test_a_line_that_starts_with_an_operator():
    with pytest.raises(tl.ParseError, match=r"2:2: a line cannot start with '\|'; end the line"):
        tl.parse("f = a\n | b")


def test_a_chain_of_iff_is_a_balanced_tree():
    assert tl.stats(tl.compile(" <-> ".join("abcdefgh"))).depth == 6


def test_wrong_arguments():
    with pytest.raises(tl.InputError, match="'standard' or 'textbook', not 'latex'"):
        tl.parse("a", dialect="latex")
    with pytest.raises(tl.InputTypeError, match="not bytes"):
        tl.parse(b"a")


def test_inputs_are_in_natural_order_and_the_output_avoids_them():
    circuit = tl.compile("x10 & y & x2 & b & a & y_1")
    assert circuit.inputs == ("a", "b", "x2", "x10", "y", "y_1")
    assert circuit.outputs == ("y_2",)
