import copy
import pickle

import pytest

import threshold_logic as tl

a, b, c = tl.variables("a b c")


def test_python_builds_what_the_parser_does():
    assert (a & ~b & c | 1 ^ a) == tl.parse("a & ~b & c | 1 ^ a")
    assert a.implies(b).iff(True) == tl.parse("a -> b <-> 1")
    assert tl.maj([a, b, c]) == tl.maj(a, b, c) == tl.parse("maj(a, b, c)")
    assert tl.exactly(1, a, tl.atmost(0, b), tl.atleast(2, b, c, 0)) == tl.parse(
        "exactly(1, a, atmost(0, b), atleast(2, b, c, 0))"
    )
    assert tl.ite(a, b, 0) == tl.parse("ite(a, b, false)")
    assert (a & b) != (b & a)


@pytest.mark.parametrize(
    ("misuse", "advice"),
    [
        (lambda: a and b, "no truth value"),
        (lambda: a + b, "takes only ~, &"),
        (lambda: a >> b, "a.implies"),
        (lambda: a & 2, "must be 0 or 1, not 2"),
        (lambda: a | "b", "make one with variables or parse"),
        (lambda: ~tl.parse("f = a; g = b"), r"pick one with .outputs\['f'\]"),
        (lambda: tl.variables("a and"), "'and' cannot name a variable"),
        (lambda: tl.variables(["a b"]), "cannot name a variable"),
        (lambda: tl.maj(), "at least one operand"),
        (lambda: tl.atleast(a, b), "must be a whole number"),
        (lambda: tl.Expr("a & b"), "with parse or variables"),
        (lambda: setattr(a, "op", "const"), "immutable"),
    ],
)
def test_misuse_is_explained(misuse, advice):
    with pytest.raises(tl.ThresholdLogicError, match=advice):
        misuse()


@pytest.mark.parametrize(
    ("text", "gates"),
    [
        ("a", 0),
        ("~a", 1),
        ("~~a", 0),
        ("a & ~a", 0),
        ("a ^ b ^ a", 0),
        ("a & ~b & (c & d)", 1),
        ("~(a | b | c)", 1),
        ("a nand b", 1),
        ("a -> b", 1),
        ("maj(a, ~b, c)", 1),
        ("atleast(2, a, b, c, d)", 1),
        ("atmost(2, a, b, c, d)", 1),
        ("[2a + b <= 2]", 1),
        ("exactly(2, a, b, c, d)", 2),
        ("a ^ b", 3),
        ("a <-> b", 3),
        ("a & b & c | a & b & d", 3),
        ("f = a & b | c; g = b & a | d", 3),
        ("s = a ^ b ^ c; k = a & b | c & (a ^ b)", 9),
    ],
)
def test_gate_counts(text, gates):
    assert tl.stats(tl.compile(text)).gates == gates


def test_xor_is_the_textbook_network():
    assert tl.compile("a ^ b") == tl.XOR


def test_a_long_chain_is_one_gate():
    figures = tl.stats(tl.compile(" & ".join(f"x{i}" for i in range(10_000))))
    assert (figures.gates, figures.wires) == (1, 10_000)


def test_deep_parentheses():
    assert tl.parse("(" * 50_000 + "a" + ")" * 50_000) == a


@pytest.mark.parametrize(("before", "after"), [("~(b | ", ")"), ("[", " > 0]"), ("maj(", ")")])
def test_nothing_recurses_on_depth(before, after):
    expr = tl.parse(before * 3000 + "a" + after * 3000)
    assert tl.parse(str(expr)) == pickle.loads(pickle.dumps(expr)) == copy.deepcopy(expr)
    assert len(repr(expr)) < 130
    assert tl.compile(expr).evaluate({name: int(name == "a") for name in expr.inputs}) == {"y": 1}


def test_heavy_sharing_stays_linear():
    expr, clash = tl.variables("a _1")
    for _ in range(500):
        expr = expr & b | ~expr & clash
    assert len(str(expr)) < 500 * 40
    assert tl.parse(str(expr)) == expr
    assert tl.stats(tl.compile(expr)).gates == 1500


def test_shared_prefixes_of_a_chain_are_not_copied():
    prefixes = [a]
    for x in tl.variables([f"x{i}" for i in range(1000)]):
        prefixes.append(prefixes[-1] & x)
    circuit = tl.compile({f"p{i}": prefix for i, prefix in enumerate(prefixes)})
    assert tl.stats(circuit).wires == 2000
