"""`optimize` as its users call it."""

import json
import os
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

import threshold_logic as tl
from threshold_logic import strategies, testing
from threshold_logic.cli.app import build_app
from threshold_logic.core.draft import Draft
from threshold_logic.synthesis.trials import Trials

FULL_ADDER = "sum = a ^ b ^ c; carry = a & b | c & (a ^ b)"
MIXED = "p = ite(a, b ^ c, d & e) | f & g; q = (a | f) ^ (g & h) ^ d; r = p & ~q | b & h"


def figures(circuit):
    stats = tl.stats(circuit)
    return stats.logic_gates, stats.logic_depth


def ripple_adder(bits):
    lines = ["_c0 = 0"]
    for i in range(bits):
        lines.append(f"s{i} = a{i} ^ b{i} ^ _c{i}; _c{i + 1} = a{i} & b{i} | _c{i} & (a{i} ^ b{i})")
    return tl.compile("\n".join([*lines, f"carry = _c{bits}"]))


@settings(max_examples=settings().max_examples * 3 // 2)
@given(
    strategies.circuits(max_inputs=7, max_gates=14, max_latches=1, max_fan_in=6),
    st.sampled_from(["gates", "depth"]),
    st.sampled_from([None, 2, 4]),
    st.sampled_from([None, 1, 3, 15]),
    st.sampled_from(["low", "low", "medium"]),
)
def test_same_function_within_limits_and_never_worse(circuit, objective, fan_in, weight, effort):
    result = tl.optimize(
        circuit, objective=objective, max_fan_in=fan_in, max_weight=weight, effort=effort
    )
    assert (result.inputs, result.outputs) == (circuit.inputs, circuit.outputs)
    assert [(s, i) for s, _, i in result.latches] == [(s, i) for s, _, i in circuit.latches]
    testing.assert_equivalent(result.combinational(), circuit.combinational(), match="position")

    def within(stats):
        return stats.max_fan_in <= (fan_in or 99) and (not weight or stats.max_weight <= weight)

    assert within(tl.stats(result))
    if within(tl.stats(circuit)):
        order = 1 if objective == "gates" else -1
        assert figures(result)[::order] <= figures(circuit)[::order]


@settings(max_examples=settings().max_examples // 4)
@given(strategies.truth_tables(min_inputs=3, max_inputs=6, max_outputs=2, dont_cares=True))
def test_tables_agree_on_the_rows_that_matter(table):
    testing.assert_equivalent(tl.optimize(table, effort="low"), table)


@pytest.mark.parametrize(
    ("function", "gates"),
    [
        ("a ^ b", 2),
        (FULL_ADDER, 2),
        ("a & ~a", 0),
        ("~a", 0),
        ("a & b | a & c | b & c", 1),
        ("a & (b | c & (d | e & (f | g & (h | i & (j | k)))))", 1),
        (lambda a, b, c, d, e, f: 4 * a + 2 * b + c > 4 * d + 2 * e + f, 1),
        (tl.TruthTable.from_bits("011-"), 1),
        ("a ^ b ^ c ^ d ^ e", 3),
    ],
)
def test_small_functions_take_the_fewest_gates(function, gates):
    result = tl.optimize(function)
    assert figures(result)[0] == gates
    testing.assert_equivalent(result, function)


def test_every_function_of_three_inputs_takes_the_fewest_gates():
    counts = [figures(tl.optimize(tl.TruthTable.from_bits(f"{n:08b}")))[0] for n in range(256)]
    assert (sum(count <= 1 for count in counts), counts.count(2)) == (104, 152)


def test_dont_cares_of_a_larger_table_are_used():
    chance, whole = random.Random(1), tl.truth_table("a & b & c | d & e & f | g & h").bits()
    table = tl.TruthTable.from_bits("".join(chance.choice([bit, bit, "-"]) for bit in whole))
    result = tl.optimize(table)
    testing.assert_equivalent(result, table)
    assert figures(result)[0] <= 3


def test_a_depth_limit_is_met_or_its_best_is_named():
    adder = ripple_adder(12)
    result = tl.optimize(adder, max_weight=15, max_depth=5)
    assert figures(result)[1] <= 5
    assert figures(result)[0] <= 36
    testing.assert_equivalent(result, adder)
    with pytest.raises(tl.ConstraintError, match="max_depth=1 was not met: the best reached is 2"):
        tl.optimize("a ^ b", max_depth=1)


def test_the_depth_objective_flattens_a_wide_multiplexer():
    level = [f"d{i}" for i in range(16)]
    for select in "pqrs":
        level = [f"ite({select}, {a}, {b})" for a, b in zip(level[::2], level[1::2], strict=True)]
    result = tl.optimize(level[0], objective="depth")
    assert figures(result)[1] == 2
    testing.assert_equivalent(result, level[0])


def test_a_clumsy_priority_encoder_is_rebuilt():
    lines = ["_y0 = 0"] + [f"_y{i + 1} = ite(x{i}, {i & 1}, _y{i})" for i in range(40)]
    source = "\n".join([*lines, "y = _y40 & (x3 | ~x3)"])
    result = tl.optimize(source, max_weight=255)
    assert figures(result)[0] <= 4
    testing.assert_equivalent(result, source)


@pytest.mark.parametrize(
    ("gate", "limits"),
    [
        (tl.Gate([1] * 21, 10), {"max_fan_in": 4}),
        (tl.Gate([3**i for i in range(14)], 10**6), {"max_weight": 7}),
        (tl.Gate([(-1) ** i * (10**30 + 7**i) for i in range(22)], 10**30), {"max_weight": 99}),
    ],
)
def test_wide_and_heavy_gates_are_split(gate, limits):
    result = tl.optimize(gate, effort="low", **limits)
    assert all(getattr(tl.stats(result), name) <= most for name, most in limits.items())
    testing.assert_equivalent(result, gate)


def test_weights_past_64_bits_pass_through():
    draft, chance = Draft(), random.Random(2)
    inputs = [draft.input(f"x{i}") for i in range(22)]
    weights = [chance.getrandbits(90) - (1 << 89) for _ in inputs]
    heavy = draft.gate([draft.xor(*inputs[:2]), *inputs[1:]], weights, 1)
    draft.output("y", draft.xor(heavy, inputs[0]))
    circuit = draft.build()
    result = tl.optimize(circuit, effort="low")
    assert figures(result)[0] <= 5
    testing.assert_equivalent(result, circuit)


@pytest.mark.parametrize(
    ("options", "error", "text"),
    [
        ({"max_fan_in": 1}, tl.ConstraintError, "max_fan_in=1 was not met: the best reached is 2"),
        ({"max_weight": 0}, tl.ConstraintError, "max_weight=0 was not met: the best reached is 1"),
        ({"max_depth": 0}, tl.ConstraintError, "max_depth=0 was not met: the best reached is 1"),
        ({"max_depth": -1}, tl.InputError, "max_depth must be at least 0, not -1"),
        ({"max_weight": 2.5}, tl.InputTypeError, "max_weight must be a whole number, not 2.5"),
        ({"objective": "area"}, tl.InputError, "objective must be 'gates' or 'depth', not 'area'"),
        ({"effort": 3}, tl.InputError, "effort must be 'low', 'medium' or 'high', not 3"),
        ({"effort": 10**5000}, tl.InputError, "or 'high', not a huge number"),
    ],
)
def test_refusals(options, error, text):
    with pytest.raises(error, match=text):
        tl.optimize("a & b", **options)


def run_python(code, hash_seed):
    environment = {**os.environ, "PYTHONHASHSEED": hash_seed}
    command = [sys.executable, "-c", f"import sys, threshold_logic as tl; {code}"]
    return subprocess.run(
        command, env=environment, capture_output=True, text=True, check=True
    ).stdout


def test_the_result_is_the_same_in_threads_and_other_processes():
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(lambda source: str(tl.optimize(source)), [MIXED] * 2)
    assert first == second == run_python(f"print(tl.optimize({MIXED!r}), end='')", "7")


def test_small_functions_do_not_load_numba():
    code = f"tl.optimize('a ^ b'); tl.optimize({FULL_ADDER!r}); print('numba' in sys.modules)"
    assert run_python(code, "0") == "False\n"


def test_the_command_shows_the_gates_and_both_sets_of_figures():
    result = CliRunner().invoke(build_app(), ["optimize", "a & b | a & c"])
    assert result.stdout.startswith("y = [2*a + b + c > 2]\n\n")
    assert ["logic", "gates", "3", "1"] in [line.split() for line in result.stdout.splitlines()]


def test_the_command_writes_a_file(tmp_path):
    target = tmp_path / "adder.th"
    options = ["-o", str(target), "--max-fan-in", "3", "--effort", "low", "--json"]
    report = json.loads(CliRunner().invoke(build_app(), ["optimize", FULL_ADDER, *options]).stdout)
    assert report["stats"]["max_fan_in"] <= 3
    assert report["stats"]["logic_gates"] < report["before"]["logic_gates"]
    testing.assert_equivalent(tl.read(target), FULL_ADDER, match="position")


def test_a_depth_far_out_of_reach_is_refused_after_one_cover(monkeypatch):
    polish, covers = Trials.polish, []
    monkeypatch.setattr(Trials, "polish", lambda *given: covers.append(given) or polish(*given))
    lines = [f"_y{i + 1} = ite(s{i}, _y{i} ^ t{i}, d{i})" for i in range(24)]
    chain = "\n".join(["_y0 = z", *lines, "y = _y24"])
    with pytest.raises(tl.ConstraintError, match="max_depth=1 was not met"):
        tl.optimize(chain, max_weight=255, max_depth=1, effort="low")
    assert len(covers) == 1
