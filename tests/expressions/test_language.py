"""Random text against an oracle that shares no code with the parser or the compiler."""

import operator
import pickle
from fractions import Fraction
from itertools import product

from hypothesis import given, settings
from hypothesis import strategies as st

import threshold_logic as tl

NAMES = ["a", "b", "x_1", "d[3]", "α"]
ROWS = [dict(zip(NAMES, row, strict=True)) for row in product((0, 1), repeat=len(NAMES))]
ATOM = 6
# name: (spellings, level, meaning)
BINARY = {
    "and": (["&", "&&", "*", "and", "AND", "∧", "·"], 5, lambda p, q: p and q),
    "nand": (["nand", "Nand"], 5, lambda p, q: not (p and q)),
    "xor": (["^", "xor", "⊕"], 4, lambda p, q: p != q),
    "xnor": (["xnor"], 4, lambda p, q: p == q),
    "or": (["|", "||", "+", "or", "∨"], 3, lambda p, q: p or q),
    "nor": (["NOR"], 3, lambda p, q: not (p or q)),
    "implies": (["->", "=>", "→"], 2, lambda p, q: q or not p),
    "iff": (["<->", "<=>", "↔"], 1, lambda p, q: p == q),
}
CHAINS_WITH = {kind: [kind] for kind in ("and", "or", "iff")}
CHAINS_WITH["xor"] = CHAINS_WITH["xnor"] = ["xor", "xnor"]
COUNTS = {"atleast": operator.ge, "atmost": operator.le, "exactly": operator.eq}
COMPARISONS = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le}
NUMBERS = ["0", "1", "2", "3", "0.5", ".1", "0.2", "0.3", "1/3", str(2**70)]


def sample(rng, depth, in_gate=False):
    """(text, its outermost operator, its value on every row)."""
    kind = rng.choice(["name", "name", "constant"] if depth == 0 else KINDS)

    def part(level=0, chain=(), gate=in_gate):
        text, outer, values = sample(rng, rng.randrange(depth), gate)
        loose = outer in BINARY and BINARY[outer][1] < level and outer not in chain
        return (f"({text})" if loose else text), values

    if kind == "name":
        name = rng.choice(NAMES)
        return name, kind, [bool(row[name]) for row in ROWS]
    if kind == "constant":
        text = rng.choice(["(0)", "(1)", "true", "FALSE"])
        return text, kind, [text in ("(1)", "true")] * len(ROWS)
    if kind == "not":
        text, values = part(ATOM)
        form = rng.choice(["~{}", "!{}", "not {}", "¬{}", "{}'"])
        return form.format(text), kind, [not value for value in values]
    if kind in BINARY:
        spellings, level, meaning = BINARY[kind]
        left, ps = part(level + 1, CHAINS_WITH.get(kind, ()))
        right, qs = part(level + 1, [kind] if kind == "implies" else CHAINS_WITH.get(kind, ()))
        sign = rng.choice([s for s in spellings if not (in_gate and s in "+*")])
        return f"{left} {sign} {right}", kind, list(map(meaning, ps, qs))
    if kind == "gate":
        terms = [part(ATOM, gate=True) for _ in range(rng.randint(1, 4))]
        *weights, bound = (rng.choice("+-") + rng.choice(NUMBERS) for _ in range(len(terms) + 1))
        comparison = rng.choice(list(COMPARISONS))
        pairs = list(zip(weights, terms, strict=True))
        text = " ".join(weight + rng.choice(["", "*", " "]) + term for weight, (term, _) in pairs)
        sums = [sum(Fraction(w) * v[row] for w, (_, v) in pairs) for row in range(len(ROWS))]
        values = [COMPARISONS[comparison](total, Fraction(bound)) for total in sums]
        return f"[{text} {comparison} {bound}]", kind, values
    texts, columns = zip(
        *(part() for _ in range(3 if kind == "ite" else rng.randint(1, 4))), strict=True
    )
    rows, k = list(zip(*columns, strict=True)), rng.randint(0, 5)
    if kind == "ite":
        values = [then if select else otherwise for select, then, otherwise in rows]
    elif kind == "maj":
        values = [2 * sum(row) > len(row) for row in rows]
    else:
        texts, values = (str(k), *texts), [COUNTS[kind](sum(row), k) for row in rows]
    return f"{kind}({', '.join(texts)})", kind, values


KINDS = ["name", "not", "not", "gate", "gate", "ite", "maj", *COUNTS, *BINARY, "and", "or", "xor"]
samples = st.randoms(use_true_random=False).map(lambda rng: sample(rng, 5))


@settings(max_examples=2 * settings().max_examples)
@given(samples)
def test_text_compiles_to_its_meaning(case):
    text, _, values = case
    circuit = tl.compile(text, inputs=NAMES)
    assert [circuit.evaluate(row)["y"] for row in ROWS] == values


@given(samples)
def test_printing_and_pickling_give_the_expression_back(case):
    expr = tl.parse(case[0])
    for copy in (tl.parse(str(expr)), pickle.loads(pickle.dumps(expr))):
        assert copy == expr
        assert hash(copy) == hash(expr)


@given(samples)
def test_a_listing_parses_back(case):
    text, _, values = case
    circuit = tl.compile(text, inputs=NAMES)
    if not (listing := str(circuit)).startswith("<"):
        again = tl.compile(listing, inputs=NAMES)
        assert [again.evaluate(row)["y"] for row in ROWS] == values


PIECES = [*"aAB01()[]~&|^+*-<>=,;'#./_\n ", "AB", "2", "e3", "->", "maj", "atleast(", "nand", "²"]


@settings(max_examples=5 * settings().max_examples)
@given(st.lists(st.sampled_from(PIECES)).map("".join), st.sampled_from(["standard", "textbook"]))
def test_any_text_parses_or_is_refused_with_a_place(text, dialect):
    try:
        expr = tl.parse(text, dialect=dialect)
    except tl.ParseError as error:
        line, column, shown = error.line, error.column, error.text
    else:
        assert tl.parse(str(expr)) == expr
        return
    assert shown == text.split("\n")[line - 1]
    assert 1 <= column <= len(shown) + 1
