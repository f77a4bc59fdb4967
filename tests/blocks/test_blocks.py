"""Blocks against Python's integers, and against their stated sizes."""

import operator
from functools import cache
from math import ceil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from threshold_logic import blocks
from threshold_logic.core import CircuitBuilder, InputError, InputTypeError, LimitError, stats
from threshold_logic.core.buses import find_buses

widths = st.integers(1, 128) | st.integers(1, 8)
weights = st.none() | st.integers(3, 20) | st.sampled_from([64, 255, 1000])
objectives = st.sampled_from(["gates", "depth"])
RELATIONS = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le}


def run(circuit, **numbers):
    row = [0] * len(circuit.inputs)
    for name, positions in find_buses(circuit.inputs).items():
        for place, position in enumerate(positions):
            row[position] = numbers[name] >> place & 1
    bits = list(circuit.evaluate(dict(zip(circuit.inputs, row, strict=True))).values())
    buses = find_buses(circuit.outputs).items()
    return {name: sum(bits[p] << i for i, p in enumerate(ports)) for name, ports in buses}


def within(circuit, max_weight):
    assert max_weight is None or stats(circuit).max_weight <= max_weight
    return circuit


def size(circuit):
    return stats(circuit).gates, stats(circuit).depth


def pairs(data, n):
    """Random operands, and ones that carry or tie a long way."""
    top = (1 << n) - 1
    a, b = data.draw(st.integers(0, top)), data.draw(st.randoms()).getrandbits(n)
    flip = 1 << data.draw(st.integers(0, n - 1))
    return [(a, b), (b, b), (b, b ^ flip), (b, top - b), (b, (top - b) ^ flip), (top, top), (0, 0)]


def with_ones(data, n, counts):
    random = data.draw(st.randoms(use_true_random=True))
    for count in {min(max(count, 0), n) for count in (*counts, 0, n, random.randint(0, n))}:
        yield count, sum(1 << place for place in random.sample(range(n), count))


@given(widths, objectives, weights, st.booleans(), st.booleans(), st.data())
def test_adder_and_subtractor(n, objective, max_weight, lookahead, carry, data):
    options = {"objective": objective, "max_weight": max_weight, "lookahead": lookahead}
    adder = within(blocks.adder(n, carry_in=carry, **options), max_weight)
    subtractor = within(blocks.subtractor(n, borrow_in=carry, **options), max_weight)
    for a, b in pairs(data, n):
        c = carry and data.draw(st.booleans())
        high, low = divmod(a + b + c, 1 << n)
        assert run(adder, a=a, b=b, cin=c) == {"sum": low, "cout": high}
        high, low = divmod(a - b - c, 1 << n)
        assert run(subtractor, a=a, b=b, bin=c) == {"difference": low, "bout": -high}


@given(widths, st.sampled_from(sorted(RELATIONS)), weights, st.booleans(), st.data())
def test_comparator_and_equality(n, relation, max_weight, lookahead, data):
    compare = blocks.comparator(n, relation, max_weight=max_weight, lookahead=lookahead)
    equal = within(blocks.equality(n, max_weight=max_weight), max_weight)
    within(compare, max_weight)
    for a, b in pairs(data, n):
        assert run(compare, a=a, b=b) == {"y": RELATIONS[relation](a, b)}
        assert run(equal, a=a, b=b) == {"y": a == b}


@given(st.integers(1, 20), st.integers(1, 20), objectives, weights, st.data())
def test_multiplier(n, m, objective, max_weight, data):
    circuit = blocks.multiplier(n, m, objective=objective, max_weight=max_weight)
    within(circuit, max_weight)
    for a, b in pairs(data, max(n, m)):
        assert run(circuit, a=a, b=b) == {"product": (a % (1 << n)) * (b % (1 << m))}


@cache
def wide_multiplier():
    return blocks.multiplier(128)


@settings(max_examples=8)
@given(st.integers(0, 2**128 - 1), st.randoms(use_true_random=True))
def test_multiplier_of_128_bits(a, random):
    a, b = 2**128 - 1 - a, random.getrandbits(128)
    assert run(wide_multiplier(), a=a, b=b) == {"product": a * b}


@given(widths, objectives, weights, st.data())
def test_parity_and_popcount(n, objective, max_weight, data):
    parity = within(blocks.parity(n, objective=objective, max_weight=max_weight), max_weight)
    popcount = within(blocks.popcount(n, objective=objective, max_weight=max_weight), max_weight)
    for count, x in with_ones(data, n, [1, n // 2, n - 1]):
        assert run(parity, x=x) == {"y": count % 2}
        assert run(popcount, x=x) == {"count": count}


@given(widths, weights, st.data())
def test_functions_of_the_count(n, max_weight, data):
    k, counts = data.draw(st.integers(0, n)), data.draw(st.sets(st.integers(0, n), max_size=9))
    cases = [
        (blocks.at_least(k, n, max_weight=max_weight), range(k, n + 1)),
        (blocks.exactly(k, n, max_weight=max_weight), [k]),
        (blocks.majority(n, max_weight=max_weight), range(n // 2 + 1, n + 1)),
        (blocks.symmetric(counts, n, max_weight=max_weight), counts),
    ]
    for circuit, ones in cases:
        within(circuit, max_weight)
        for count, x in with_ones(data, n, [k - 1, k, k + 1, n // 2, n // 2 + 1, *counts]):
            assert run(circuit, x=x) == {"y": count in ones}


@given(st.integers(1, 7), weights, st.data())
def test_decoder_and_multiplexer(n, max_weight, data):
    select, bits = data.draw(st.integers(0, 2**n - 1)), data.draw(st.integers(0, 2**2**n - 1))
    decoder = within(blocks.decoder(n, max_weight=max_weight), max_weight)
    multiplexer = within(blocks.multiplexer(n, max_weight=max_weight), max_weight)
    assert run(decoder, select=select) == {"y": 1 << select}
    for word in (bits, bits ^ 1 << select):
        assert run(multiplexer, select=select, data=word) == {"y": word >> select & 1}


@given(st.lists(st.integers(0, 255), min_size=4, max_size=4), st.integers(0, 3))
def test_multiplexer_of_buses(words, select):
    buses = {f"data{i}": word for i, word in enumerate(words)}
    assert run(blocks.multiplexer(2, 8), select=select, **buses) == {"y": words[select]}


@pytest.mark.parametrize("n", [4, 5, 7, 8, 31, 64, 128])
def test_stated_sizes(n):
    digits = n.bit_length()
    assert size(blocks.parity(n)) == size(blocks.popcount(n)) == (digits, digits)
    assert size(blocks.parity(n, objective="depth")) == (n // 2 + 1, 2)
    gates, depth = size(blocks.popcount(n, objective="depth"))
    assert gates <= n // 2 + digits
    assert depth == 2
    for circuit in (blocks.majority(n), blocks.at_least(2, n), blocks.comparator(n)):
        assert size(circuit) == (1, 1)
    assert size(blocks.exactly(2, n)) == size(blocks.equality(n)) == (2, 2)
    assert size(blocks.symmetric({1, 3}, n)) == (3, 2)
    carry_blocks = ceil(n / 7)
    for block in (blocks.adder, blocks.subtractor):
        assert size(block(n)) == (2 * n, 2)
        assert size(block(n, objective="gates")) == (n + 1, n + 1)
        assert size(block(n, max_weight=255)) == (2 * n, carry_blocks + 1)
        gates, depth = size(block(n, objective="gates", max_weight=255))
        assert gates == n + carry_blocks
        assert depth <= carry_blocks + 7
    assert size(blocks.comparator(n, max_weight=255)) == (carry_blocks, carry_blocks)
    assert size(blocks.equality(n, max_weight=255)) == (2 * carry_blocks + (n > 7), 2)


def test_sizes_of_selectors_and_lookahead():
    assert size(blocks.decoder(5)) == (32, 1)
    assert size(blocks.multiplexer(3, 4)) == (32, 2)
    assert size(blocks.adder(128, max_weight=255, lookahead=True))[1] <= 6


def test_stated_sizes_of_multipliers():
    assert [size(blocks.multiplier(n))[0] for n in (16, 64)] == [322, 3237]


def test_include_by_bus():
    builder = CircuitBuilder()
    x = builder.input_bus("x", 4)
    builder.output_bus("y", builder.include(blocks.adder(4), {"a": x, "b": x}).values())
    assert run(builder.build(), x=11) == {"y": 22}


@pytest.mark.parametrize(
    ("make", "error", "text"),
    [
        (lambda: blocks.adder(0), InputError, "n must be at least 1, not 0"),
        (lambda: blocks.parity(2.5), InputTypeError, "n must be a whole number"),
        (lambda: blocks.adder(4, objective=None), InputError, "'gates' or 'depth', not None"),
        (lambda: blocks.adder(4, max_weight=2), InputError, r"optimize\(block, max_weight=2\)"),
        (lambda: blocks.at_least(5, 3), InputError, "k is 5, but there are only 3 inputs"),
        (lambda: blocks.symmetric(2, 3), InputTypeError, "a collection of whole numbers"),
        (lambda: blocks.symmetric([0, 1, 1, 0], 3), InputError, "counts repeats a number"),
        (lambda: blocks.adder(4, carry_in="no"), InputError, "carry_in must be 0 or 1"),
        (lambda: blocks.comparator(4, "=="), InputError, "use equality"),
        (lambda: blocks.decoder(10**12), LimitError, "over 20,000,000 wires"),
        (lambda: blocks.multiplier(10**5), LimitError, "over 20,000,000 wires"),
        (lambda: blocks.adder(10**4), LimitError, "Give a smaller max_weight"),
        (lambda: blocks.comparator(10**6), LimitError, "weights of 1,000,000 bits"),
        (lambda: blocks.parity(10**5, objective="depth"), LimitError, "objective='gates'"),
    ],
)
def test_refusals(make, error, text):
    with pytest.raises(error, match=text):
        make()
