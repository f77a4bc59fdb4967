"""Expressions beside boolean.py, pyeda and SymPy (`pip install boolean.py pyeda sympy`)."""

import random

import numpy as np
from harness import argument_parser, best_time, print_header, print_row, processor, timed

import threshold_logic as tl


def products(terms, names, width=3, seed=0):
    """A random sum of products, in the signs that all four libraries read."""
    rng = random.Random(seed)
    cubes = (rng.sample(range(names), width) for _ in range(terms))
    return " | ".join(
        "(" + " & ".join(f"{rng.choice(['', '~'])}x{i}" for i in cube) + ")" for cube in cubes
    )


def nested(leaves, rng):
    """A random tree of AND and OR. With XOR in it, SymPy takes most of a minute."""
    if len(leaves) == 1:
        return rng.choice(["", "~"]) + leaves[0]
    cut = rng.randrange(1, len(leaves))
    return f"({nested(leaves[:cut], rng)} {rng.choice('&|')} {nested(leaves[cut:], rng)})"


def parse():
    import boolean

    texts = {
        "10,000 names joined by AND": " & ".join(f"x{i}" for i in range(10_000)),
        "10,000 products of three": products(10_000, 100),
        "1,000 products of three": products(1_000, 100),
    }
    print_header("parsing", "ours, ms", "boolean.py, ms", "times as fast")
    for name, text in texts.items():
        ours = best_time(lambda text=text: tl.parse(text), 3)
        theirs = best_time(lambda text=text: boolean.BooleanAlgebra().parse(text), 3)
        print_row(name, 1e3 * ours, 1e3 * theirs, theirs / ours)


def growth():
    shapes = {
        "chain of terms": lambda n: " | ".join(f"x{i}" for i in range(n)),
        "nested parentheses": lambda n: "(" * n + "a" + ")" * n,
        "alternating nest": lambda n: (
            "".join(f"x{i} {'&|'[i % 2]} (" for i in range(n)) + "a" + ")" * n
        ),
        "wide gate": lambda n: "[" + " + ".join(f"{i}x{i}" for i in range(n)) + " > 9]",
    }
    print_header("text to circuit", "5,000, ms", "50,000, ms", "growth")
    for name, make in shapes.items():
        texts = make(5_000), make(50_000)
        small, large = (best_time(lambda text=text: tl.compile(text), 3) for text in texts)
        print_row(name, 1e3 * small, 1e3 * large, large / small)


def sympy_table(text, names):
    import sympy

    function = sympy.lambdify(sympy.symbols(names), sympy.parse_expr(text), "numpy")
    return function(*np.indices((2,) * len(names), dtype=bool).reshape(len(names), -1))


def table_texts():
    rng = random.Random(0)
    leaves = [f"x{i % 20}" for i in range(60)]
    rng.shuffle(leaves)
    return {"30 products of five": products(30, 20, 5), "tree of 60 leaves": nested(leaves, rng)}


def sympy():
    names = [f"x{i}" for i in range(20)]
    print_header("text to a table of 20 inputs", "ours, ms", "SymPy lambdify, ms", "times as fast")
    for name, text in table_texts().items():
        assert (tl.truth_table(text).to_numpy()[:, 0] == sympy_table(text, names)).all()
        ours = best_time(lambda text=text: tl.truth_table(text))
        theirs = best_time(lambda text=text: sympy_table(text, names))
        print_row(name, 1e3 * ours, 1e3 * theirs, theirs / ours)


def pyeda():
    from pyeda.inter import expr, expr2truthtable

    text = table_texts()["30 products of five"]
    print_header("text to a table of 20 inputs", "ours, ms", "pyeda, ms", "times as fast")
    ours = best_time(lambda: tl.truth_table(text))
    theirs, table = timed(lambda: expr2truthtable(expr(text)))
    assert sum(item == 2 for item in table.pcdata) == tl.truth_table(text).ones().bit_count()
    print_row("30 products of five", 1e3 * ours, 1e3 * theirs, theirs / ours)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (parse, growth, sympy, pyeda)}
    parser = argument_parser(__doc__)
    parser.add_argument("names", nargs="*", help=f"some of: {', '.join(parts)}")
    print(processor())
    for part in parser.parse_args().names or parts:
        parts[part]()
