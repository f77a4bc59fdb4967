"""Each method of proof on its own, with the shortcuts off, against truth tables."""

import itertools
import random
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

import threshold_logic as tl
from tests.verification.support import METHODS, only, with_one_row_flipped
from threshold_logic import blocks, strategies
from threshold_logic.core.draft import Draft
from threshold_logic.lowering import FALSE, LogicNetwork
from threshold_logic.verification import search, solver
from threshold_logic.verification.deadline import Deadline
from threshold_logic.verification.miter import Miter
from threshold_logic.verification.sweeping import classes, portfolio, sweeper


def assert_every_method_agrees_with_the_tables(f, g):
    expected = "equivalent" if tl.truth_table(f) == tl.truth_table(g) else "different"
    for method in *METHODS, "every row", "small":
        with only(method):
            assert tl.check_equivalence(f, g).status == expected, method
    with only("_sweeps", blind=False):
        assert tl.check_equivalence(f, g).status == expected


@given(strategies.mutant_pairs(kinds="weight", min_inputs=3, min_gates=4))
def test_one_weight_mutants(pair):
    assert_every_method_agrees_with_the_tables(*pair)


@given(strategies.equivalent_pairs(min_inputs=3, min_gates=4), st.data())
def test_restructured_circuits_and_their_mutants(pair, data):
    assert_every_method_agrees_with_the_tables(*pair)
    assert_every_method_agrees_with_the_tables(pair[0], data.draw(strategies.mutants(pair[1])))


@pytest.mark.parametrize("seed", range(6))
def test_a_fault_on_one_row_of_a_wide_cut(seed):
    adder = blocks.adder(7, objective="gates")
    other = with_one_row_flipped(blocks.adder(7, max_weight=7, lookahead=True), seed)
    assert_every_method_agrees_with_the_tables(adder, other)


def nodes_merged_by_cuts(network, literal, partner):
    with only("_sweeps"):
        blind = classes.Classes(Miter(network, [(literal, partner)]), Deadline())
    sweep = sweeper._stretch_sweeper(blind, Deadline())
    sweep(network.source_count + 1, len(blind.nodes), sweeper.Effort(12, 20, 200, conflicts=0))
    return [node for node, alias in enumerate(blind.nodes["alias"]) if alias >> 1 != node]


@pytest.mark.parametrize("leaves", range(2, 21))
def test_a_cut_misses_no_row(leaves):
    generator = random.Random(leaves)
    for row in generator.sample(range(1, 1 << leaves), 3):
        network = LogicNetwork(leaves)
        operands = [literal ^ 1 ^ row >> p & 1 for p, literal in enumerate(network.sources)]
        assert nodes_merged_by_cuts(network, network.all_of(operands), FALSE) == []


def as_and_or_not(circuit, tmp_path):
    tl.write(circuit, tmp_path / "copy.aig")
    return tl.read(tmp_path / "copy.aig")


def test_cuts_alone_prove_a_rewritten_multiplier(tmp_path, monkeypatch):
    multiplier = blocks.multiplier(24, max_weight=3)
    monkeypatch.setattr(sweeper.Solver, "solve", None)
    assert tl.check_equivalence(multiplier, as_and_or_not(multiplier, tmp_path))


@pytest.mark.parametrize("method", METHODS)
def test_adders_past_the_reach_of_tables(method):
    ripple, lookahead = blocks.adder(16, objective="gates"), blocks.adder(16, max_weight=7)
    with only(method, blind=False):
        assert tl.check_equivalence(ripple, lookahead)
        assert not tl.check_equivalence(ripple, with_one_row_flipped(ripple, seed=1))


def test_parity_in_another_order():
    names = [f"x{i}" for i in range(150)]
    assert tl.check_equivalence("^".join(names), "^".join(random.Random(0).sample(names, 150)))


def test_a_wide_gate_against_a_tree_in_another_order():
    names = [f"x{i}" for i in range(40)]
    first, second = ", ".join(names[::2]), ", ".join(names[1::2])
    split = " | ".join(f"atleast({k}, {first}) & atleast({20 - k}, {second})" for k in range(21))
    with only("_diagrams", blind=False):
        assert tl.check_equivalence(f"atleast(20, {', '.join(names)})", split)


def test_depth_is_no_obstacle():
    def chain(order):
        draft = Draft()
        inputs, last = [draft.input(f"x{i}") for i in range(1500)], 1
        for position in order:
            last = draft.and_([last, inputs[position]])
        draft.output("y", last)
        return draft.build()

    assert tl.check_equivalence(chain(range(1500)), chain(reversed(range(1500))))
    result = tl.check_equivalence(chain(range(1500)), chain(reversed(range(1, 1500))))
    assert list(result.counterexample.values()) == [0] + [1] * 1499


def test_random_rows_find_a_rare_difference(monkeypatch):
    names = [f"x{i}" for i in range(60)]
    parity, random_rows = "^".join(names), portfolio._random_rows
    fault = "&".join(name if i % 3 else f"~{name}" for i, name in enumerate(names[:20]))
    with only("random rows"), monkeypatch.context() as patch:
        patch.setattr(portfolio, "_random_rows", random_rows)
        assert not tl.check_equivalence(parity, f"{'^'.join(names[::-1])} ^ ({fault})")


def test_the_counterexample_does_not_depend_on_the_clock(monkeypatch):
    monkeypatch.setattr(solver, "_SLICE_WORK", 2000)
    first, second = blocks.multiplier(12, max_weight=3), blocks.multiplier(12)
    # Many rows differ, and none that simulation tries.
    second = with_one_row_flipped(second, seed=2, fixed=20)
    monkeypatch.setattr(portfolio, "_random_rows", lambda *_: iter(()))
    monkeypatch.setattr(portfolio, "_PATIENCE", 0)
    expected = tl.check_equivalence(first, second)
    assert expected.status == "different"
    for clock in "monotonic", "thread_time", "process_time", "perf_counter":
        monkeypatch.setattr(time, clock, itertools.count(step=100).__next__)
    assert tl.check_equivalence(first, second) == expected


def test_outputs_that_each_need_their_own_order():
    """Comparisons of x with three shufflings of y: no one order keeps all their diagrams small."""

    def comparisons(mirrored):
        lines = []
        for seed in range(3):
            partners = enumerate(random.Random(seed).sample(range(40), 40))
            terms = [f"(x{i} ^ y{j})" for i, j in partners]
            lines.append(f"out{seed} = " + " | ".join(terms[::-1] if mirrored else terms))
        return "; ".join(line + " | x0 & ~x0" * mirrored for line in lines)

    with only("_separate_diagrams"):
        assert tl.check_equivalence(comparisons(False), comparisons(True))


@pytest.mark.parametrize("fixed", [1, 4, 7])
def test_the_counterexample_is_the_same_before_and_after_numba_loads(fixed, monkeypatch):
    adder = blocks.adder(64, max_weight=3)
    faulty, results = with_one_row_flipped(blocks.adder(64, max_weight=7), 3, fixed), []
    for loaded in False, True:
        monkeypatch.setattr(search, "_is_sweep_loaded", lambda loaded=loaded: loaded)
        results.append(tl.check_equivalence(adder, faulty))
    assert results[0] == results[1]
    assert results[0].status == "different"


@pytest.mark.parametrize("seed", range(3))
def test_sweeping_only_the_outputs_of_wide_gates(seed):
    wide, narrow = blocks.adder(8, objective="gates"), blocks.adder(8, max_weight=3)
    faulty = with_one_row_flipped(narrow, seed)
    with only("_gates_alone"):
        assert tl.check_equivalence(narrow, wide)
        assert bool(tl.check_equivalence(faulty, wide)) == (
            tl.truth_table(faulty) == tl.truth_table(wide)
        )
