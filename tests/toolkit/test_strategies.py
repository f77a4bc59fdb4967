import os
import pickle
import subprocess
import sys
from itertools import product

import pytest
from hypothesis import Phase, find, given, settings
from hypothesis import strategies as st

import threshold_logic as tl
from threshold_logic import strategies
from threshold_logic.expressions.tree import bottom_up

NAMES = st.text(min_size=1, max_size=3)
EVERYTHING = st.one_of(
    strategies.gates(min_inputs=0),
    strategies.circuits(min_inputs=0, max_latches=2, names=NAMES),
    strategies.circuits(),
    strategies.truth_tables(min_inputs=0, max_inputs=9, max_outputs=2, dont_cares=True),
    strategies.expressions(),
)


def pasted(code):
    return eval(
        code, {name: getattr(tl, name) for name in ("Gate", "Circuit", "TruthTable", "parse")}
    )


def behaviour(circuit):
    circuit = circuit.combinational()
    return [circuit(*row) for row in product((0, 1), repeat=len(circuit.inputs))]


def sample(strategy, count=100):
    drawn = []

    @settings(max_examples=count, derandomize=True)
    @given(strategy)
    def collect(value):
        drawn.append(value)

    collect()
    return drawn


def smallest(strategy, condition):
    quick = settings(max_examples=500, derandomize=True, phases=[Phase.generate, Phase.shrink])
    return find(strategy, condition, settings=quick)


@given(EVERYTHING)
def test_code_and_pickles_rebuild_what_was_drawn(value):
    assert pasted(strategies.as_code(value)) == value
    assert pickle.loads(pickle.dumps(value)) == value


@pytest.mark.parametrize(
    "strategy",
    [
        strategies.circuits(min_gates=1, min_latches=1, max_gates=1, max_inputs=1),
        strategies.truth_tables(min_inputs=9),
        strategies.gates(min_inputs=65),
        strategies.expressions(),
        strategies.equivalent_pairs(min_gates=1, max_gates=1),
        strategies.mutants(tl.XOR),
    ],
)
def test_a_falsifying_example_can_be_pasted(strategy):
    seen = []

    @settings(phases=[Phase.generate])
    @given(strategy)
    def fail(value):
        seen.append(value)
        raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError) as caught:
        fail()
    report = caught.value.__notes__[0]
    assert pasted("dict" + report[report.index("(") :]) == {"value": seen[-1]}


def test_circuits_often_have_what_breaks_code():
    def has_tie(circuit):
        rows = product((0, 1), repeat=len(circuit.inputs))
        traces = (tl.trace(circuit, dict(zip(circuit.inputs, row, strict=True))) for row in rows)
        return any(step.sum == step.threshold != 0 for trace in traces for step in trace.values())

    def weights(circuit):
        return [weight for gate in circuit.structure.gates for weight in gate.weights]

    features = {
        "tie": has_tie,
        "negative": lambda c: any(weight < 0 for weight in weights(c)),
        "fraction": lambda c: any(weight.denominator > 1 for weight in weights(c)),
        "huge": lambda c: any(abs(weight) > 2**64 for weight in weights(c)),
        "constant": lambda c: () in c.structure.fanins,
        "input as output": lambda c: not set(c.drivers.values()).isdisjoint(c.inputs),
        "shared output": lambda c: len(set(c.drivers.values())) < len(c.outputs),
        "not separable": lambda c: not tl.separate(c, output=c.outputs[0]),
    }
    drawn = sample(strategies.circuits(), 200)
    counts = {name: sum(map(has, drawn)) for name, has in features.items()}
    assert min(counts.values()) >= 10, counts


def test_most_gates_have_a_tie():
    def has_tie(gate):
        rows = product((0, 1), repeat=len(gate.weights))
        return any(gate.weighted_sum(row) == gate.threshold for row in rows)

    assert sum(map(has_tie, sample(strategies.gates()))) > 60


def test_expressions_use_every_operator():
    used = {node.op for node in bottom_up(sample(strategies.expressions(), 200))}
    assert len(used) == 17


@given(
    strategies.circuits(
        min_inputs=2,
        max_inputs=3,
        min_gates=2,
        max_gates=5,
        max_outputs=1,
        max_fan_in=2,
        weights=st.sampled_from([-7, 7]),
    ),
    strategies.circuits(max_gates=4),
    strategies.expressions(max_inputs=2, max_leaves=4, operators="and not"),
)
def test_options_are_kept(circuit, mixed, expression):
    figures = tl.stats(circuit)
    assert figures.inputs in (2, 3)
    assert 2 <= figures.gates <= 5
    assert (figures.outputs, figures.latches) == (1, 0)
    assert figures.max_fan_in <= 2
    assert {abs(w) for gate in circuit.structure.gates for w in gate.weights} == {7}
    assert len(mixed.structure.gates) <= 4
    assert set(expression.inputs) <= {"a", "b"}
    assert set(str(expression)) <= set("ab&~() ")
    assert sum(map(str(expression).count, "ab")) <= 4


def test_failures_shrink_to_small_cases():
    circuit = smallest(
        strategies.circuits(max_outputs=1, max_gates=6), lambda c: not tl.separate(c)
    )
    assert len(circuit.inputs) <= 3
    assert tl.stats(circuit).gates <= 4
    assert len(str(smallest(strategies.expressions(), lambda e: not tl.separate(e)))) <= 20
    table = smallest(strategies.truth_tables(), lambda t: not tl.separate(t))
    assert len(table.inputs) <= 3


@given(strategies.equivalent_pairs(min_inputs=0, max_inputs=4, max_latches=1))
def test_equivalent_pairs_agree_on_every_row(pair):
    assert behaviour(pair[0]) == behaviour(pair[1])


def test_equivalent_pairs_differ_in_structure():
    assert sum(a != b for a, b in sample(strategies.equivalent_pairs(min_gates=1), 50)) >= 30


def test_mutants_differ_in_structure_and_often_in_behaviour():
    pairs = sample(strategies.mutant_pairs(max_inputs=4, max_latches=1))
    assert sum(a != b for a, b in pairs) > 90
    assert all((a.inputs, a.outputs) == (b.inputs, b.outputs) for a, b in pairs)
    assert 20 < sum(behaviour(a) != behaviour(b) for a, b in pairs) < 100


@given(strategies.mutants(tl.XOR, kinds="weight"))
def test_a_weight_mutant_changes_one_gate(mutant):
    pairs = zip(mutant.structure.gates, tl.XOR.structure.gates, strict=True)
    assert [a.threshold == b.threshold for a, b in pairs if a != b] == [True]


@given(st.data(), st.sampled_from([0, 3, 5000]))
def test_assignments_fit_any_width(data, width):
    gate = tl.Gate([1] * width, 0)
    row = data.draw(strategies.assignments(gate))
    assert tl.compile(gate).evaluate(row) == {"y": int(any(row.values()))}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (
            lambda: strategies.gates(min_inputs=3, max_inputs=2),
            "min_inputs=3 is above max_inputs=2",
        ),
        (lambda: strategies.gates(weights=[1, 2]), "weights must be a Hypothesis strategy"),
        (lambda: strategies.circuits(names="ab"), "names must be a Hypothesis strategy"),
        (lambda: strategies.circuits(max_gates=-1), "max_gates must be at least 0"),
        (lambda: strategies.truth_tables(max_inputs=13), "up to 12 inputs, not 13"),
        (lambda: strategies.expressions(operators="plus"), "unknown operator plus"),
        (lambda: strategies.mutants(tl.AND, kinds="colour"), "kinds must be among weight"),
    ],
)
def test_bad_options_are_refused_at_once(call, message):
    with pytest.raises(tl.ThresholdLogicError, match=message):
        call()


def run_python(script):
    environment = {k: v for k, v in os.environ.items() if k != "HYPOTHESIS_NO_PLUGINS"}
    subprocess.run([sys.executable, "-c", script], check=True, env=environment)


FROM_TYPE = """
for kind in tl.Gate, tl.Circuit, tl.TruthTable, tl.Expr:
    assert isinstance(find(st.from_type(kind), lambda _: True), kind)
"""


def test_types_are_registered_when_hypothesis_comes_second():
    run_python(
        "import sys, threshold_logic as tl, threshold_logic.testing\n"
        "assert 'hypothesis' not in sys.modules\n"
        "from hypothesis import find, strategies as st" + FROM_TYPE
    )


def test_types_are_registered_when_hypothesis_comes_first():
    run_python(
        "import sys; from hypothesis import find, strategies as st\n"
        "assert 'threshold_logic.core' not in sys.modules\n"
        "import threshold_logic as tl" + FROM_TYPE
    )


def test_without_hypothesis_the_assertions_work_and_the_strategies_name_the_extra():
    run_python(
        """
import sys
sys.modules["hypothesis"] = None
from threshold_logic import MissingExtraError, testing
testing.assert_truth_table("a ^ b", "0110")
try:
    import threshold_logic.strategies
except MissingExtraError as error:
    sys.exit('pip install "threshold-logic[testing]"' not in str(error))
sys.exit(1)
"""
    )


@given(strategies.gates(weights=st.sampled_from([float("nan"), float("inf"), 0.5, 0.5, 0.5])))
def test_weights_that_no_gate_can_have_are_skipped(gate):
    assert set(gate.weights) == {0.5}


@pytest.mark.parametrize("name", ["assignments", "equivalents", "mutants"])
def test_a_strategy_in_place_of_a_function_gets_advice(name):
    with pytest.raises(tl.InputTypeError, match=rf"circuits\(\).flatmap\({name}\)"):
        getattr(strategies, name)(strategies.circuits())
