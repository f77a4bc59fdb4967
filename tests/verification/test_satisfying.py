"""Solutions, and the problems that are written for other solvers."""

import itertools

import pytest
from hypothesis import given
from pysat.formula import CNF
from pysat.solvers import Cadical195

import threshold_logic as tl
from threshold_logic import strategies
from threshold_logic.verification import satisfying

one_output = strategies.circuits(max_outputs=1)


def true_rows(f):
    return [row for row, (value,) in tl.truth_table(f) if value == 1]


@given(one_output | strategies.gates() | strategies.truth_tables(dont_cares=True))
def test_solutions_are_the_true_rows_in_order(f):
    rows = true_rows(f)
    assert [tuple(row.values()) for row in tl.solutions(f)] == rows
    found = tl.satisfy(f)
    assert tuple(found.values()) in rows if rows else found is None


@given(strategies.circuits(min_inputs=3, max_outputs=1))
def test_the_solver_finds_each_solution_once(circuit):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(satisfying, "_MOST_ORDERED_INPUTS", 0)
        patch.setattr(satisfying, "_BLOCK_INPUTS", 2)
        found = [tuple(row.values()) for row in tl.solutions(circuit)]
    assert sorted(found) == true_rows(circuit)


def test_solutions_of_wide_functions():
    names = ", ".join(f"x{i}" for i in range(40))
    assert len({tuple(row.values()) for row in tl.solutions(f"exactly(2, {names})")}) == 780
    assert sum(next(tl.solutions(f"atleast(3, {names})")).values()) >= 3
    assert list(tl.solutions(f"atleast(3, {names}) & atmost(2, {names})")) == []


def test_options():
    assert tl.satisfy("s = a ^ b; c = a & b", output="c") == {"a": 1, "b": 1}
    assert tl.satisfy("AB'", dialect="textbook", inputs="C B A") == {"C": 0, "B": 0, "A": 1}
    assert (tl.satisfy("1"), tl.satisfy("0"), list(tl.solutions("1"))) == ({}, None, [{}])
    with pytest.raises(tl.InputError, match="pick one with output="):
        tl.solutions("s = a ^ b; c = a & b")


def cnf_rows(f):
    """The inputs of every model, so that a row with two models shows twice."""
    text = tl.to_dimacs(f)
    formula, inputs = CNF(from_string=text), len(tl.compile(f).inputs)
    variables, clauses = map(int, text.split("p cnf ")[1].split()[:2])
    assert (len(formula.clauses), formula.nv <= variables) == (clauses, True)
    with Cadical195(bootstrap_with=[*formula.clauses, [variables, -variables]]) as solver:
        solver.add_clause([variables + 1])  # so that a model lists variables that are in no clause
        return sorted(tuple(int(v > 0) for v in m[:inputs]) for m in solver.enum_models())


def opb_rows(f):
    header, *lines = tl.to_opb(f).splitlines()
    rules = [line.split() for line in lines if not line.startswith("*")]
    assert header.endswith(f" #constraint= {len(rules)}")

    def holds(rule, values):
        *terms, sign, bound, end = rule
        assert (sign, end) == (">=", ";")
        pairs = zip(terms[::2], terms[1::2], strict=True)
        return sum(int(weight) * values[int(x[1:]) - 1] for weight, x in pairs) >= int(bound)

    everything = itertools.product((0, 1), repeat=int(header.split()[2]))
    inputs = len(tl.compile(f).inputs)
    return [values[:inputs] for values in everything if all(holds(r, values) for r in rules)]


@pytest.mark.parametrize(("inputs", "heaviest"), [(0, 0), (1, 3), (2, 3), (3, 2), (4, 1)])
def test_the_clauses_and_inequalities_of_every_small_gate(inputs, heaviest):
    for weights in itertools.product(range(-heaviest, heaviest + 1), repeat=inputs):
        rows = list(itertools.product((0, 1), repeat=inputs))
        sums = [sum(itertools.compress(weights, row)) for row in rows]
        for threshold in range(min(sums) - 1, max(sums) + 1):
            expected = [row for row, total in zip(rows, sums, strict=True) if total > threshold]
            assert cnf_rows(tl.Gate(weights, threshold)) == expected
            assert opb_rows(tl.Gate(weights, threshold)) == expected


def test_the_clauses_of_an_adder_tree(monkeypatch):
    monkeypatch.setattr("threshold_logic.lowering.LogicNetwork.adder_cost", 0)
    for threshold in range(-6, 15):
        gate = tl.Gate((7, -5, 3, 3, 1, -1), threshold)
        assert cnf_rows(gate) == true_rows(gate)


@given(strategies.circuits(max_inputs=4, max_gates=5, max_outputs=1))
def test_the_models_of_a_circuit_are_its_true_rows(circuit):
    assert cnf_rows(circuit) == opb_rows(circuit) == true_rows(circuit)


def test_a_name_cannot_end_its_comment():
    circuit = tl.compile(tl.NOT, inputs=["a\n1 0"])
    assert tl.to_dimacs(circuit) == 'c input 1 "a\\n1 0"\np cnf 1 1\n-1 0\n'
    assert '\n* input x1 "a\\n1 0"\n' in tl.to_opb(circuit)
