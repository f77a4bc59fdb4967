"""Recognising arithmetic in plain AND, OR and XOR gates, and rebuilding it."""

import pickle
from itertools import combinations, product
from random import Random
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from threshold_logic import blocks, compile, optimize, stats, strategies, testing
from threshold_logic.blocks.carries import CarryChain
from threshold_logic.core.draft import FALSE, TRUE, Draft
from threshold_logic.core.table import input_mask
from threshold_logic.simulation import simulate_ints
from threshold_logic.synthesis.arithmetic import (
    designing,
    matching,
    opening,
    rebuild_arithmetic,
    rebuilding,
)
from threshold_logic.synthesis.arithmetic.aig import Aig
from threshold_logic.synthesis.arithmetic.decomposing import add_table
from threshold_logic.synthesis.arithmetic.distributing import distributed
from threshold_logic.synthesis.arithmetic.forests import unshared_parities
from threshold_logic.synthesis.arithmetic.multiplying import multiplied_out
from threshold_logic.synthesis.arithmetic.network import Network
from threshold_logic.synthesis.arithmetic.windows import truth_tables
from threshold_logic.synthesis.limits import Limits

limits = st.builds(
    Limits,
    st.none() | st.integers(4, 12),
    st.none() | st.sampled_from([3, 4, 7, 15, 20, 255]),
    st.none() | st.integers(1, 12),
)
objectives = st.sampled_from(["gates", "depth"])


class Logic(Draft):
    """Arithmetic as a Boolean designer would write it."""

    def bus(self, name, width):
        return [self.input(f"{name}[{bit}]") for bit in range(width)]

    def done(self, literals):
        for position, literal in enumerate(literals):
            self.output(f"y[{position}]", literal)
        return self.build(prune=True)

    def full_adder(self, a, b, c, form=0):
        odd = self.xor(a, b)
        carries = (
            self.or_([self.and_([a, b]), self.and_([odd, c])]),
            self.or_([self.and_(pair) for pair in combinations((a, b, c), 2)]),
            self.ite(odd, c, a),
        )
        return self.xor(odd, c), carries[form]

    def ripple(self, a, b, carry=FALSE):
        digits = []
        for x, y in zip(a, b, strict=True):
            digit, carry = self.full_adder(x, y, carry)
            digits.append(digit)
        return [*digits, carry]

    def prefix(self, a, b):
        """A Kogge-Stone adder."""
        odd = list(map(self.xor, a, b))
        made, passed, span = [self.and_(pair) for pair in zip(a, b, strict=True)], list(odd), 1
        while span < len(a):
            for i in reversed(range(span, len(a))):
                made[i] = self.or_([made[i], self.and_([passed[i], made[i - span]])])
                passed[i] = self.and_([passed[i], passed[i - span]])
            span *= 2
        return [*map(self.xor, odd, [FALSE, *made]), made[-1]]

    def total(self, columns, random):
        """Full and half adders, wired at random."""
        columns = [*map(list, columns), *([] for _ in range(12))]
        for place, column in enumerate(columns):
            while len(column) > 1:
                random.shuffle(column)
                bits = [column.pop() for _ in range(min(3, len(column)))]
                digit, carry = self.full_adder(*[*bits, FALSE][:3], random.randrange(3))
                column.append(digit)
                columns[place + 1].append(carry)
        return [column[0] for column in columns if column]

    def partial_products(self, a, b):
        columns = [[] for _ in range(len(a) + len(b))]
        for (i, x), (j, y) in product(enumerate(a), enumerate(b)):
            columns[i + j].append(self.and_([x, y]))
        return columns

    def booth(self, a, b, step):
        """The columns of a product in radix 4 or 8, by rows of -4 to 4 times `a`."""
        width, b = len(a) + len(b), [FALSE, *b, *[FALSE] * step]
        multiples = {1: a, 2: [FALSE, *a], 3: self.ripple([*a, FALSE], [FALSE, *a])}
        multiples[4] = [FALSE, FALSE, *a]
        columns = [[] for _ in range(width)]
        for start in range(0, len(b) - step, step):
            *bits, negative = b[start : start + step + 1]
            bits, selects = [self.xor(bit, negative) for bit in bits], {}
            for row in range(1, 1 << step):
                term = self.and_([bit ^ (~row >> i & 1) for i, bit in enumerate(bits)])
                selects.setdefault((row + 1) // 2, []).append(term)
            selects = {size: self.or_(terms) for size, terms in selects.items()}
            for place in range(width - start):
                picks = [
                    self.and_([select, multiples[size][place]])
                    for size, select in selects.items()
                    if place < len(multiples[size])
                ]
                bit = self.xor(self.or_(picks), negative) if picks else negative
                columns[start + place] += [bit, negative] if not place else [bit]
        return columns

    def reaches(self, digits, bound):
        result = TRUE
        for place, digit in enumerate(digits):
            result = (self.and_ if bound >> place & 1 else self.or_)([digit, result])
        return result


def assert_same(a, b):
    """On every row if there are few, else on random rows of several densities."""
    assert (a.inputs, a.outputs, a.structure.initials) == (
        b.inputs,
        b.outputs,
        b.structure.initials,
    )
    a, b = a.combinational(), b.combinational()
    width, draw = len(a.inputs), Random(0).getrandbits
    if width <= 16:
        rows, columns = 1 << width, [input_mask(i, width) for i in range(width)]
    else:
        rows = 3 * 512
        columns = [draw(rows) & (draw(512) | -1 << 512) | draw(512) << 1024 for _ in range(width)]
    assert simulate_ints(a, columns, rows) == simulate_ints(b, columns, rows)


def rebuilt(circuit, objective="gates", **options):
    result = rebuild_arithmetic(circuit, Limits(**options), objective)
    assert_same(circuit, result)
    return stats(result)


@pytest.mark.parametrize("design", [Logic.ripple, Logic.prefix])
@pytest.mark.parametrize("flip", [0, 1])
def test_adders_of_any_design_and_polarity(design, flip):
    logic = Logic()
    a, b = logic.bus("a", 21), logic.bus("b", 21)
    circuit = logic.done(design(logic, a, [bit ^ flip for bit in b]))
    assert rebuilt(circuit).logic_gates <= 21 + 2
    assert rebuilt(circuit, max_weight=255).logic_gates <= 21 + 4
    assert rebuilt(circuit, "depth").logic_depth == 2
    for depth in (4, 6, 8):
        assert rebuilt(circuit, max_weight=255, max_depth=depth).logic_depth <= depth


def test_comparison_and_equality():
    logic = Logic()
    a, b = logic.bus("a", 24), logic.bus("b", 24)
    greater = logic.prefix(a, [bit ^ 1 for bit in b])[-1]
    circuit = logic.done([greater, logic.or_(list(map(logic.xor, a, b)))])
    result = rebuild_arithmetic(circuit, Limits(), "gates")
    assert stats(result).logic_gates == 3
    random = Random(1)
    for place in range(25):
        row = [random.getrandbits(1) for _ in range(24)]
        row += [bit ^ (at == place) for at, bit in enumerate(row)]
        assert result(*row) == circuit(*row)


def test_multiplier_is_its_products_and_a_few_gates_a_column():
    logic = Logic()
    columns = logic.partial_products(logic.bus("a", 8), logic.bus("b", 8))
    circuit = logic.done(logic.total(columns, Random(2))[:16])
    assert rebuilt(circuit, max_weight=255).logic_gates <= 64 + 3 * 16


@pytest.mark.parametrize("step", [2, 3])
def test_booth_recoding_is_undone(step):
    logic = Logic()
    columns = logic.booth(logic.bus("a", 12), logic.bus("b", 12), step)
    circuit = logic.done(logic.total(columns, Random(5))[:24])
    assert circuit(*[1] * 24) == tuple(4095**2 >> place & 1 for place in range(24))
    assert rebuilt(circuit, max_weight=255).logic_gates <= 144 + 3 * 24


@pytest.mark.parametrize(
    ("flips", "is_square", "digits", "most"),
    [(0, False, 56, 784), (0b1011, False, 56, 784), (0, False, 40, 660), (0b101, True, 56, 410)],
)
def test_wide_products_take_fewer_gates_than_pairs_of_bits(flips, is_square, digits, most):
    logic = Logic()
    a = [bit ^ (flips >> place & 1) for place, bit in enumerate(logic.bus("a", 28))]
    columns = logic.partial_products(a, a if is_square else logic.bus("b", 28))
    circuit = logic.done(logic.total(columns, Random(6))[:digits])
    assert rebuilt(circuit, max_weight=255).logic_gates <= most + 2 * digits


def as_cubes(logic, function, literals):
    """A look-up table, as a reader leaves it."""
    rows = [row for row in product((0, 1), repeat=len(literals)) if function(*row)]
    cubes = [logic.and_([x ^ 1 ^ bit for x, bit in zip(literals, r, strict=True)]) for r in rows]
    return logic.or_(cubes)


def test_adder_in_look_up_tables_of_two_columns():
    logic = Logic()
    a, b, carry, digits = logic.bus("a", 12), logic.bus("b", 12), logic.input("c"), []
    for at in range(0, 12, 2):
        bits = [carry, a[at], b[at], a[at + 1], b[at + 1]]
        *low, carry = (
            as_cubes(logic, lambda c, w, x, y, z, i=i: c + w + x + 2 * (y + z) >> i & 1, bits)
            for i in range(3)
        )
        digits += low
    assert rebuilt(logic.done([*digits, carry])).logic_gates == 13


@given(st.integers(0, 2**64 - 1) | st.integers(0, 2**16 - 1).map(lambda t: t * 0x1000100010001))
def test_any_table_is_decomposed_into_itself(table):
    aig = Aig(6)
    literal = add_table(aig, table, list(aig.sources))
    window = list(range(1, 7)), list(range(7, len(aig)))
    assert truth_tables(aig, window, [literal]) == [table]


def test_counter_whose_xors_are_bracketed_anyhow():
    logic = Logic()
    x = logic.bus("x", 5)
    low, first = logic.full_adder(*x[:3], 1)
    second = logic.full_adder(low, *x[3:], 1)[1]
    odd = logic.parity([x[0], x[3], x[1], x[4], x[2]])
    circuit = logic.done([odd, logic.xor(first, second), logic.and_([first, second])])
    assert rebuilt(circuit).logic_gates == 3


def test_carry_select_adder():
    logic = Logic()
    a, b = logic.bus("a", 16), logic.bus("b", 16)
    *digits, carry = logic.ripple(a[:4], b[:4])
    for at in range(4, 16, 4):
        zero, one = (logic.ripple(a[at : at + 4], b[at : at + 4], c) for c in (FALSE, TRUE))
        *more, carry = (logic.ite(carry, *pair) for pair in zip(one, zero, strict=True))
        digits += more
    assert rebuilt(logic.done([*digits, carry])).logic_gates == 17


def test_digit_that_is_wrong_on_one_row_is_not_taken_for_an_adders():
    logic = Logic()
    a, b = logic.bus("a", 20), logic.bus("b", 20)
    digits = logic.prefix(a, b)
    rare = logic.and_([logic.xor(x, y) for x, y in zip(a[1:], b, strict=False)])
    digits[10] = logic.xor(digits[10], rare)
    circuit = logic.done(digits)
    testing.assert_equivalent(rebuild_arithmetic(circuit, Limits()), circuit)


def test_largest_of_four_takes_four_gates_a_bit():
    logic = Logic()

    def larger(a, b):
        greater = logic.ripple(a, [bit ^ 1 for bit in b])[-1]
        return [logic.ite(greater, x, y) for x, y in zip(a, b, strict=True)]

    a, b, c, d = (logic.bus(name, 12) for name in "abcd")
    circuit = logic.done(larger(larger(a, b), larger(c, d)))
    result = optimize(circuit, effort="low")
    testing.assert_equivalent(result, circuit)
    assert stats(result).logic_gates <= 4 * 12 + 6 + 4


def test_check_bits_do_not_share_their_partial_parities():
    logic = Logic()
    parts = [logic.parity(logic.bus(name, 4)) for name in "abcd"]
    own = (logic.bus(f"x{i}", 5) for i in range(4))
    circuit = logic.done([logic.parity([parts[i], parts[i - 1], *x]) for i, x in enumerate(own)])
    assert rebuilt(circuit).logic_gates == 4 * 4


def test_parity_tree():
    logic = Logic()
    circuit = logic.done([logic.parity(logic.bus("x", 20))])
    assert rebuilt(circuit).logic_gates == 5
    assert rebuilt(circuit, "depth").logic_depth == 2


def test_count_and_comparison_are_one_gate_in_the_compiled_kernel(monkeypatch):
    monkeypatch.setattr(matching, "_WORTH_COMPILING", 0)
    logic = Logic()
    count = logic.total([logic.bus("x", 301)], Random(3))
    circuit = logic.done([logic.reaches(count, 151)])
    assert rebuilt(circuit).logic_gates == 1
    assert rebuilt(circuit, max_weight=31).logic_gates < 100


def test_distance_takes_one_gate_a_pair():
    logic = Logic()
    differences = list(map(logic.xor, logic.bus("a", 31), logic.bus("b", 31)))
    circuit = logic.done(logic.total([differences], Random(4))[:5])
    assert rebuilt(circuit, max_weight=255).logic_gates == 31 + 5


def test_symmetric_function_in_two_levels():
    logic = Logic()
    x = logic.bus("x", 7)
    x[2] ^= 1
    rows = ([bit ^ (bit not in ones) for bit in x] for k in (2, 3) for ones in combinations(x, k))
    assert rebuilt(logic.done([logic.or_([logic.and_(row) for row in rows])])).logic_gates == 2


def test_restoring_step_takes_two_gates_a_bit():
    logic = Logic()
    a, b = logic.bus("a", 8), logic.bus("b", 8)
    *digits, fits = logic.ripple(a, [bit ^ 1 for bit in b], logic.input("c"))
    circuit = logic.done([logic.ite(fits, new, old) for new, old in zip(digits, a, strict=True)])
    assert rebuilt(circuit).logic_gates == 2 * 8 + 1


def test_sum_that_feeds_its_own_higher_columns():
    logic = Logic()
    a, b = logic.bus("a", 6), logic.bus("b", 6)
    *low, carry = logic.ripple(a[:3], b[:3])
    high = logic.ripple(a[3:], [logic.and_(pair) for pair in zip(low, b[3:], strict=True)], carry)
    assert rebuilt(logic.done(low + high)).logic_gates <= 3 + 2 * 4


@pytest.mark.parametrize("form", range(3))
def test_a_wide_gate_that_cancels_in_a_sum_makes_no_loop(form):
    logic = Logic()
    a, b, c = (logic.bus(name, 3) for name in "abc")
    sums = list(map(logic.xor, map(logic.xor, a, c), b))
    sign = logic.at_least(4, [*sums, *a, *b])
    a, b = ([logic.xor(bit, sign) for bit in number] for number in (a, b))
    carries = [logic.full_adder(*bits, form)[1] for bits in zip(a, b, c, strict=True)]
    rebuilt(logic.done(carries))


def test_layers_of_wide_ands_are_opened_in_work_linear_in_their_wires():
    logic, random = Logic(), Random(0)
    layer = logic.bus("x", 24)
    for make in (logic.and_, logic.or_) * 2:
        layer = [make(random.sample(layer, 20)) for _ in layer]
    with patch.object(opening, "_as_conjunction", wraps=opening._as_conjunction) as looks:
        opening.open_circuit(logic.done(layer))
    assert looks.call_count < 5 * 4 * 24  # a few for each gate


def test_latches_and_other_gates_stay():
    logic = Logic()
    step, states = logic.bus("step", 5), [logic.latch(f"s{i}", i % 2) for i in range(5)]
    for state, digit in zip(states, logic.ripple(states, step), strict=False):
        logic.set_next(state, digit)
    circuit = logic.done([logic.gate(step + states, range(1, 11), 20, "wide")])
    result = rebuild_arithmetic(circuit, Limits(), "gates")
    assert_same(circuit, result)
    assert stats(result).logic_gates == 7
    assert result.graph.nodes["wide"] == circuit.graph.nodes["wide"]


def test_nothing_to_do_gives_the_same_object():
    plain, adder = compile("a & b | c & ~d"), compile("s = a ^ b ^ c; k = maj(a, b, c)")
    assert rebuild_arithmetic(plain, Limits(), "gates") is plain
    assert rebuild_arithmetic(adder, Limits(max_fan_in=3), "gates") is adder
    assert rebuild_arithmetic(adder, Limits(max_weight=2), "gates") is adder


@st.composite
def tangles(draw):
    """Arithmetic on shared, inverted and constant signals, with inner wires led out."""
    random, logic = Random(draw(st.integers(0, 2**32))), Logic()
    pool = logic.bus("x", draw(st.integers(3, 12)))
    outputs = []

    def pick(count):
        choices = [*pool, *pool[-6:] * 3, FALSE]
        return [random.choice(choices) ^ (random.random() < 0.3) for _ in range(count)]

    for kind in draw(st.lists(st.integers(0, 11), min_size=1, max_size=4)):
        n = random.randint(2, 6)
        if kind < 2:
            made = (logic.ripple, logic.prefix)[kind](pick(n), pick(n))
        elif kind < 4:
            made = logic.total([pick(random.randint(1, 7)) for _ in range(kind - 1)], random)
            made += [logic.reaches(made, random.getrandbits(len(made)))]
        elif kind == 4:
            old, (select,) = pick(n), pick(1)
            new = logic.ripple(old, pick(n), *pick(1))
            made = [logic.ite(select, *pair) for pair in zip(new, old, strict=False)] + new[-1:]
        elif kind == 5:
            made = [logic.parity(pick(n)), logic.or_(list(map(logic.xor, pick(n), pick(n))))]
        elif kind == 6:
            made = logic.total(logic.partial_products(pick(n), pick(n)), random)[: 2 * n]
        elif kind == 7:
            made = logic.total(logic.booth(pick(n), pick(n), n % 2 + 2), random)[: 2 * n]
        elif kind == 9:
            (select,), wide = pick(1), n + 3
            chosen = list(map(logic.ite, [select] * wide, pick(wide), pick(wide)))
            made = logic.ripple(chosen, pick(wide))[-1:]
        elif kind == 10:
            parts = [logic.parity(pick(n)) for _ in range(3)]
            made = [logic.parity([*pair, *pick(2)]) for pair in combinations(parts, 2)]
        elif kind == 8:
            made = [as_cubes(logic, lambda *_: random.random() < 0.4, pick(n - 1)) for _ in "ab"]
        else:
            made = logic.include(blocks.adder(n, max_weight=7), pick(2 * n))
        pool += made
        outputs += random.choice([made, made[-1:], made[:-1], [random.randint(0, max(pool))]])
    return logic.done(outputs + made[-1:])


@settings(max_examples=max(100, settings().max_examples))
@given(tangles() | strategies.circuits(), limits, objectives)
def test_same_function_limits_kept_input_untouched(circuit, limits, objective):
    before = pickle.dumps(circuit)
    result = rebuild_arithmetic(circuit, limits, objective)
    assert_same(circuit, result)
    if all(map(limits.allows, circuit.structure.gates)):
        assert all(map(limits.allows, result.structure.gates))
    assert pickle.dumps(circuit) == before


@settings(max_examples=max(40, settings().max_examples))
@given(tangles(), st.integers(0, 2))
def test_every_rewriting_holds_also_where_it_does_not_pay(circuit, levels):
    def eager(found, limits, depth):
        network = multiplied_out(found.formulas, levels)
        assert next(network.fresh_literals()) >= 2 * len(found.opened.aig)
        network = distributed(network, found.cover.choices) or network
        return designing._designed(unshared_parities(network) or network, limits, depth)

    with (
        patch.object(rebuilding, "best_design", eager),
        patch.object(Network, "rough_gates", return_value=10_000),
    ):
        assert_same(circuit, rebuild_arithmetic(circuit, Limits()))


@pytest.mark.parametrize("limits", [Limits(), Limits(max_weight=255, max_depth=4)])
def test_a_long_comparison_is_rebuilt_without_the_digits_of_its_sum(limits, monkeypatch):
    logic, carry = Logic(), TRUE
    for a, b in zip(logic.bus("a", 140), logic.bus("b", 140), strict=True):
        carry = logic.at_least(2, (a, b ^ 1, carry))
    circuit = logic.done([carry])
    monkeypatch.delattr(CarryChain, "digits")
    result = rebuild_arithmetic(circuit, limits)
    assert stats(result).logic_gates < 50
    testing.assert_equivalent(result, circuit)
