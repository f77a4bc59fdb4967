"""The algebraic method on its own, against truth tables, and on pairs that need it."""

import itertools
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import threshold_logic as tl
from tests.verification.support import only, with_one_row_flipped
from threshold_logic import blocks, strategies
from threshold_logic.core.draft import FALSE, Draft
from threshold_logic.lowering import LogicNetwork
from threshold_logic.simulation import NetworkSimulator
from threshold_logic.verification.algebra import engine, ladder, rewriting, trees
from threshold_logic.verification.algebra.cells import complete_cells
from threshold_logic.verification.deadline import Deadline
from threshold_logic.verification.miter import Side
from threshold_logic.verification.sweeping import classes, portfolio


def adder_miter(f, g, most_nodes=10**6):
    sides = (Side(c, range(len(c.inputs)), range(len(c.outputs)), {}, {}) for c in (f, g))
    return trees.adder_miter(*sides, len(f.inputs), most_nodes, Deadline())


def tables(network):
    """The truth table of every literal."""
    simulator = NetworkSimulator(network, range(2 * len(network)))
    return simulator.sweep_ints(0, 1 << network.source_count)


def algebra_alone(f, g):
    """The verdict with no sweep and blind simulation. Each equality that it proves is checked."""
    miter, merges = adder_miter(f, g), []
    merge = engine.Knowledge.merge
    with only("algebra"), pytest.MonkeyPatch.context() as patch:
        patch.setattr(engine.Algebra, "_sweep", lambda *_: iter(()))
        patch.setattr(engine, "_EFFORTS", [(0, 2, 10**6)])
        patch.setattr(engine.Knowledge, "merge", lambda k, *p: merge(k, *p) or merges.append(p))
        try:
            algebra = engine.Algebra(miter, Deadline())
            list(algebra.run())
            verdict = "equivalent" if algebra.classes.settled else "unknown"
        except classes.RowFound as found:
            row = dict(zip(f.inputs, found.row, strict=True))
            assert f.evaluate(row) != g.evaluate(row)
            verdict = "different"
    truth = tables(miter.network)
    assert all(truth[a] == truth[b] for a, b in merges)
    return verdict


def verdict_of_tables(f, g):
    return "equivalent" if tl.truth_table(f) == tl.truth_table(g) else "different"


@given(strategies.mutant_pairs(kinds="weight", min_inputs=3, max_inputs=6, min_gates=4))
def test_one_weight_mutants(pair):
    assert algebra_alone(*pair) == verdict_of_tables(*pair)


@given(strategies.equivalent_pairs(min_inputs=3, max_inputs=6, min_gates=4))
def test_restructured_circuits(pair):
    assert algebra_alone(*pair) == "equivalent"


def added_up(draft, columns, seed):
    """The digits of a sum, by full adders on bits that are picked at random."""
    generator, digits, carries = random.Random(seed), [], []
    for column in columns:
        bits, carries = [*column, *carries], []
        while len(bits) > 1:
            generator.shuffle(bits)
            a, b, c = (bits.pop() if bits else FALSE for _ in range(3))
            odd = draft.xor(a, b)
            bits.append(draft.xor(odd, c))
            carries.append(draft.or_([draft.and_([a, b]), draft.and_([odd, c])]))
        digits.append(bits[0] if bits else FALSE)
    return digits


def random_multiplier(width, seed):
    draft = Draft()
    a, b = ([draft.input(f"{bus}[{i}]") for i in range(width)] for bus in "ab")
    columns = [
        [draft.and_([a[i], b[place - i]]) for i in range(width) if 0 <= place - i < width]
        for place in range(2 * width)
    ]
    for place, digit in enumerate(added_up(draft, columns, seed)):
        draft.output(f"product[{place}]", digit)
    return draft.build()


def random_counter(width, seed, bound=None):
    """A population count, or whether it reaches a bound."""
    draft = Draft()
    bits = [draft.input(f"x[{i}]") for i in range(width)]
    digits = added_up(draft, [bits] + [[]] * (width.bit_length() - 1), seed)
    if bound is None:
        for place, digit in enumerate(digits):
            draft.output(f"count[{place}]", digit)
    else:
        draft.output("y", draft.gate(digits, [1 << p for p in range(len(digits))], bound - 1))
    return draft.build()


def with_one_weight_changed(circuit, seed):
    generator, structure, draft = random.Random(seed), circuit.structure, Draft()
    literals = [draft.input(name) for name in circuit.inputs]
    victim = generator.randrange(len(structure.gates) // 2, len(structure.gates))
    for index, (gate, fanins) in enumerate(structure.wired_gates()):
        weights = list(gate.weights)
        if index == victim:
            weights[generator.randrange(len(weights))] += generator.choice([-1, 1])
        literals.append(draft.gate([literals[f] for f in fanins], weights, gate.threshold))
    for name, node in zip(circuit.outputs, structure.output_nodes, strict=True):
        draft.output(name, literals[node])
    return draft.build()


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("mutated", [with_one_weight_changed, with_one_row_flipped])
def test_mutants_of_unlike_arithmetic(mutated, seed):
    pairs = [
        (random_multiplier(4, seed), blocks.multiplier(4)),
        (random_counter(8, seed), blocks.popcount(8, objective="depth")),
    ]
    f, g = pairs[seed % 2]
    g = mutated(g, seed)
    assert algebra_alone(f, g) in (verdict_of_tables(f, g), "unknown")


@pytest.mark.parametrize("seed", range(6))
def test_all_that_is_learnt_of_a_rare_fault_is_true(seed, monkeypatch):
    """The samples miss the fault, and no counterexample ends the run."""
    pairs = [
        (random_multiplier(7, seed), blocks.multiplier(7)),
        (random_counter(14, seed), blocks.popcount(14)),
    ]
    f, g = pairs[seed % 2]
    g = with_one_row_flipped(g, seed)
    miter, rewriters = adder_miter(f, g), []

    def recorded(*arguments):
        rewriters.append(rewriting.Rewriter(*arguments))
        return rewriters[-1]

    monkeypatch.setattr(engine, "Rewriter", recorded)
    monkeypatch.setattr(engine, "_EFFORTS", [(0, 2, 30_000)])
    monkeypatch.setattr(classes.Classes, "_look_for_difference", lambda _: None)
    algebra = engine.Algebra(miter, Deadline())
    list(algebra.run())
    truth = tables(miter.network)
    assert verdict_of_tables(f, g) == "equivalent" or not algebra.classes.settled
    for rewriter in rewriters:
        assert [truth[alias] for alias in rewriter._known.aliases] == truth[::2]
        for pair, linear in rewriter._products.items():
            x, y = (2 * rewriter.nodes[variable] for variable in pair)
            for a, b in itertools.product((0, 1), repeat=2):
                if linear is not None and truth[x + 1 - a] & truth[y + 1 - b]:
                    values = {(): 1, pair[:1]: a, pair[1:]: b}
                    assert sum(c * values[term] for term, c in linear.items()) == a * b


@given(st.data())
def test_adder_trees_compute_their_gates(data):
    """Each gate has a multiple of the last one's sum, scaled or upset by a few small weights."""
    network, small = LogicNetwork(9), st.integers(-3, 3)
    lowering, literals = trees.TreeLowering(network), [*network.sources, *network.sources[:5]]
    weights = [data.draw(st.sampled_from([-4, -2, -1, 1, 2, 4, 8])) for _ in literals]
    for _ in range(3):
        scale, span = data.draw(st.sampled_from([1, 1, -1, 2, 3, -5])), sum(map(abs, weights))
        upsets = data.draw(st.dictionaries(st.integers(0, len(literals) - 1), small, max_size=3))
        scaled = [scale * weight + upsets.get(p, 0) for p, weight in enumerate(weights)]
        gate = tl.Gate(scaled, data.draw(st.integers(-span // 2, span // 2)))
        output = lowering.lower_gate(gate, literals)
        expected = trees.lower_gate(network, gate, literals)
        truth = tables(network)
        assert truth[output] == truth[expected]
        assert not any(truth[literal] for literal in lowering.zeros)
        literals.append(output ^ data.draw(st.booleans()))
        weights.append(data.draw(st.sampled_from([-16, -8, 8])))


def test_every_cell_is_an_identity():
    miter = adder_miter(random_multiplier(3, 0), blocks.multiplier(3, objective="depth"))
    network = miter.network
    cells = complete_cells(network, range(7, len(network)), Deadline())
    truth = tables(network)
    assert len(cells) > 50
    for bits, digit, carry in cells:
        for row in range(64):
            total = sum(truth[bit] >> row & 1 for bit in bits)
            assert truth[digit] >> row & 1 == total & 1
            assert carry is None or truth[carry] >> row & 1 == total >> 1


@pytest.mark.parametrize(
    "make_pair",
    [
        lambda: (random_multiplier(20, 1), blocks.multiplier(20)),
        lambda: (blocks.multiplier(20, objective="depth"), random_multiplier(20, 2)),
        lambda: (random_counter(300, 3), blocks.popcount(300)),
        lambda: (blocks.majority(301), random_counter(301, 4, bound=151)),
    ],
)
def test_unlike_arithmetic_past_the_reach_of_every_other_method(make_pair):
    with only("_algebra", blind=False):
        assert tl.check_equivalence(*make_pair())


def test_a_top_digit_that_is_only_a_carry():
    """With 258 bits, the ninth digit of each count is the carry of a half adder."""
    with only("_algebra", blind=False):
        assert tl.check_equivalence(random_counter(258, 5, 130), random_counter(258, 6, 130))


def test_a_fault_on_one_row_of_a_large_multiplier_is_no_proof(monkeypatch):
    monkeypatch.setattr(engine, "_EFFORTS", [(50, 1, 10**5)])
    monkeypatch.setattr(ladder, "_FIRST_TERMS", 100)
    faulty = with_one_row_flipped(random_multiplier(14, 0), seed=5)
    try:
        algebra = engine.Algebra(adder_miter(blocks.multiplier(14), faulty), Deadline())
        list(algebra.run())
    except classes.RowFound as found:
        row = dict(zip(faulty.inputs, found.row, strict=True))
        assert faulty.evaluate(row) != blocks.multiplier(14).evaluate(row)
    else:
        assert not algebra.classes.settled


def running_parities(groups, backwards):
    """The parity of the first 20 inputs, of the first 40, and so on."""
    draft, total = Draft(), FALSE
    for group in range(groups):
        bits = [draft.input(f"x{group}_{place}") for place in range(20)]
        for bit in reversed(bits) if backwards else bits:
            total = draft.xor(total, bit)
        draft.output(f"y{group}", total)
    return draft.build()


def test_claims_wait_for_a_later_round_once_the_ladder_is_full(monkeypatch):
    """Together they would take memory that is quadratic in the miter's size."""
    sizes, climb = [], ladder.Ladder.climb

    def measured(self):
        sizes.append(sum(len(starts[0]) for starts in self._open.values()))
        return climb(self)

    monkeypatch.setattr(ladder.Ladder, "climb", measured)
    monkeypatch.setattr(ladder, "_MOST_HELD", 1000)
    monkeypatch.setattr(engine.Algebra, "_sweep", lambda *_: iter(()))
    miter = adder_miter(running_parities(20, backwards=False), running_parities(20, backwards=True))
    algebra = engine.Algebra(miter, Deadline())
    list(algebra.run())
    assert algebra.classes.settled
    assert 1000 < max(sizes) < 1000 + len(miter.network)


def test_a_long_rewriting_stops_when_the_time_is_up(monkeypatch):
    miter, deadline = adder_miter(random_multiplier(8, 0), blocks.multiplier(8)), Deadline()
    known = engine.Algebra(miter, deadline)._knowledge()
    rewriter = rewriting.Rewriter(known, engine.sampled_values(miter.network), deadline)
    clock = itertools.count()

    def check():
        if next(clock) == 3:
            raise tl.UndecidedError("the time is up")

    monkeypatch.setattr(deadline, "check", check)
    with pytest.raises(tl.UndecidedError):
        rewriter.through_adders(rewriter.value(miter.pairs[len(miter.pairs) // 2][0]))


def test_the_other_methods_take_few_steps_while_the_algebra_gains_ground(monkeypatch):
    pair, deadlines = (random_multiplier(20, 1), blocks.multiplier(20)), [Deadline()]
    list(engine.Algebra(adder_miter(*pair), deadlines[0]).run())
    settle = portfolio.settle
    monkeypatch.setattr(portfolio, "settle", lambda *a: deadlines.append(a[1]) or settle(*a))
    assert tl.check_equivalence(*pair)
    assert deadlines[1].spent < 3 * deadlines[0].spent


def test_a_miter_too_large_for_adder_trees_is_left_to_the_rest():
    assert adder_miter(blocks.popcount(40), random_counter(40, 0), most_nodes=100) is None
