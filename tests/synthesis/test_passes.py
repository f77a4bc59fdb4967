"""Each pass keeps the function, the ports and the limits, and leaves its input alone."""

import pickle
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import threshold_logic as tl
from threshold_logic import strategies
from threshold_logic.core.draft import Draft
from threshold_logic.synthesis import Limits, passes

PASSES = [getattr(passes, name) for name in passes.__all__]

limit_sets = st.builds(
    Limits,
    st.sampled_from([None, 2, 3, 6]),
    st.sampled_from([None, 1, 2, 3, 15]),
    st.sampled_from([None, 2, 5]),
)


def tangle(seed, inputs=11, gates=70):
    """A deep circuit with much sharing: large enough for windows of several chunks."""
    chance, draft = random.Random(seed), Draft()
    signals = [draft.input(f"x{i}") for i in range(inputs)]
    for _ in range(gates):
        pool = signals[-9:] + chance.sample(signals[:inputs], 3)
        a, b, c = (signal ^ chance.getrandbits(1) for signal in chance.sample(pool, 3))
        kind = chance.randrange(5)
        made = [
            draft.and_((a, b)),
            draft.xor(a, b),
            draft.ite(a, b, c),
            draft.at_least(2, (a, b, c)),
        ]
        signals.append([*made, draft.gate((a, b, c), (2, 1, 1), 1)][kind])
    for number, signal in enumerate(signals[-1:inputs:-7]):
        draft.output(f"y{number}", signal ^ (number & 1))
    return draft.build(prune=True)


def check(run, circuit, limits):
    before = pickle.dumps(circuit)
    result = run(circuit, limits)
    assert pickle.dumps(circuit) == before
    assert (result.inputs, result.outputs) == (circuit.inputs, circuit.outputs)
    assert [(s, i) for s, _, i in result.latches] == [(s, i) for s, _, i in circuit.latches]
    ours, theirs = (tl.truth_table(c.combinational()).packed() for c in (result, circuit))
    assert (ours == theirs).all()
    assert all(map(limits.allows, result.structure.gates))
    return result


@pytest.mark.parametrize("run", PASSES)
@given(strategies.circuits(max_gates=16, max_latches=2, max_fan_in=7), limit_sets)
def test_any_small_circuit(run, circuit, limits):
    check(run, circuit, limits)


@pytest.mark.parametrize("run", PASSES)
@settings(max_examples=settings().max_examples // 6)
@given(st.integers(0, 10**6), limit_sets)
def test_tangled_circuits(run, seed, limits):
    check(run, tangle(seed), limits)


@pytest.mark.parametrize("run", [passes.collapse, passes.resubstitute, passes.minimise_weights])
@pytest.mark.parametrize("seed", range(3))
def test_local_passes_add_neither_gates_nor_levels(run, seed):
    circuit = tangle(seed)
    before = tl.stats(circuit)
    after = tl.stats(check(run, circuit, Limits(max_depth=before.logic_depth)))
    assert after.logic_gates <= before.logic_gates
    assert after.logic_depth <= before.logic_depth


def chain(length):
    """x0 | x1 & (x2 | x3 & ...), one gate for each step."""
    draft = Draft()
    *others, last = [draft.input(f"x{i}") for i in range(length)]
    for step, signal in enumerate(reversed(others)):
        last = draft.and_((signal, last)) if step & 1 else draft.or_((signal, last))
    draft.output("y", last)
    return draft.build()


def test_mapping_finds_the_threshold_function_of_a_cut():
    assert tl.stats(passes.map_cuts(tl.compile("a & b | a & c | b & c"))).logic_gates == 1
    assert tl.stats(passes.map_cuts(chain(11))).logic_gates == 2


def test_collapsing_goes_as_far_as_the_weights_may():
    assert tl.stats(passes.collapse(chain(14))).logic_gates == 1
    assert tl.stats(check(passes.collapse, chain(14), Limits(max_weight=30))).logic_gates == 2


def test_resubstitution_finds_the_two_gate_full_adder():
    adder = tl.compile("sum = a ^ b ^ c; carry = maj(a, b, c)")
    assert tl.stats(passes.resubstitute(adder)).logic_gates == 2


def test_resubstitution_uses_what_readers_cannot_see():
    # Where c is 1 the multiplexer is a, and where c is 0 the AND hides it.
    result = passes.resubstitute(tl.compile("ite(c, a, b) & c & d"))
    assert str(result) == "y = [a + c + d > 2]"


@pytest.mark.parametrize(
    ("run", "depth"), [(passes.balance, 12), (passes.flatten, 3), (passes.speed_up, 3)]
)
def test_restructuring_shortens_a_chain(run, depth):
    assert tl.stats(check(run, chain(20), Limits(max_weight=255))).logic_depth <= depth


def test_splitting_leaves_the_other_gates_alone():
    circuit = tl.compile("p = [2a + b + c > 2]; q = a & b & c & d & e")
    result = check(passes.split_gates, circuit, Limits(max_fan_in=3))
    assert "p = [2*a + b + c > 2]" in str(result)
    assert tl.stats(result).logic_gates == 5


def test_weights_become_least():
    circuit = tl.compile(tl.Gate((0.7, 0.29, -0.31, 0.001), 0.5))
    assert str(passes.minimise_weights(circuit)) == "y = [2*x1 + x2 - x3 > 1]"


def test_the_arithmetic_pass_also_splits_the_gates_that_it_does_not_rebuild():
    circuit = tl.compile("s = a ^ b ^ c; t = maj(a, b, c); y = a & b & c & d & e & f & g")
    check(passes.rebuild_arithmetic, circuit, Limits(max_fan_in=5))
    with pytest.raises(tl.InputError, match="objective must be 'gates' or 'depth', not 'area'"):
        passes.rebuild_arithmetic(circuit, objective="area")


@pytest.mark.parametrize("run", PASSES)
def test_a_pass_refuses_what_it_cannot_take(run):
    with pytest.raises(tl.InputTypeError, match="a pass takes a Circuit and Limits, not 'a & b'"):
        run("a & b", Limits())
    with pytest.raises(tl.InputError, match="max_fan_in of at least 2"):
        run(tl.XOR, Limits(max_fan_in=1))
