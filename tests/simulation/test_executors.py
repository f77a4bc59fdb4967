"""Both executors against the topological evaluator."""

import itertools
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import threshold_logic as tl
from threshold_logic import strategies

pytestmark = pytest.mark.usefixtures("executor")


def evaluated(circuit, rows):
    known = {}
    for row in map(tuple, rows.tolist()):
        if row not in known:
            known[row] = list(
                circuit.evaluate(dict(zip(circuit.inputs, row, strict=True))).values()
            )
    values = [known[tuple(row)] for row in rows.tolist()]
    return np.array(values, bool).reshape(len(rows), len(circuit.outputs))


def random_rows(count, width, seed=0):
    return np.random.default_rng(seed).random((count, width)) < 0.5


def packed(rows):
    columns = np.zeros((rows.shape[1], -(-len(rows) // 64) * 64), bool)
    columns[:, : len(rows)] = rows.T
    return np.packbits(columns, axis=1, bitorder="little").view(np.uint64)


def unpacked(words, count):
    return np.unpackbits(words.view(np.uint8), axis=1, count=count, bitorder="little").T


def random_logic(seed, inputs, gates, outputs):
    """Narrow gates on nearby signals, with adders among them: much for the mapper to merge."""
    chance, builder = random.Random(seed), tl.CircuitBuilder()
    signals = [builder.input(f"x{i}") for i in range(inputs)]
    adder = tl.compile("s = a ^ b ^ c; k = maj(a, b, c); h = a ^ b; g = a & b")
    for _ in range(gates):
        near = signals[-chance.choice([4, 8, len(signals)]) :]
        picks = [chance.choice([s, ~s]) for s in chance.choices(near, k=3)]
        if chance.random() < 0.3:
            signals += builder.include(adder, picks).values()
        else:
            signals.append(builder.gate([(s, 1) for s in picks[:2]], chance.randrange(2)))
    for index in range(outputs):
        signal = chance.choice(signals[len(signals) // 2 :])
        builder.output(f"y{index}", chance.choice([signal, ~signal]))
    return builder.build()


@given(strategies.circuits(), st.sampled_from([0, 1, 63, 64, 65, 1100]), st.integers(0, 99))
def test_rows_and_words_match_the_evaluator(circuit, count, seed):
    rows = random_rows(count, len(circuit.inputs), seed)
    expected = evaluated(circuit, rows)
    result = tl.simulate(circuit, rows)
    assert result.dtype == bool
    assert result.shape == expected.shape
    assert (result == expected).all()
    assert (unpacked(tl.simulate_packed(circuit, packed(rows)), count) == expected).all()


@pytest.mark.parametrize("seed", range(30))
def test_truth_tables_of_dense_logic_match_the_evaluator(seed):
    circuit = random_logic(seed, inputs=7, gates=60, outputs=25)
    rows = np.array(list(itertools.product((0, 1), repeat=7)))
    assert (tl.truth_table(circuit).to_numpy() == evaluated(circuit, rows)).all()


def test_functions_of_four_inputs():
    masks = random.Random(0).sample(range(1 << 16), 1500)
    names = [f"y{mask}" for mask in masks]
    circuit = tl.compile(tl.TruthTable.from_masks("abcd", names, masks))
    rows = np.array(list(itertools.product((0, 1), repeat=4)))
    assert (tl.simulate(circuit, rows) == (np.array(masks) >> np.arange(16)[:, None] & 1)).all()


@pytest.mark.parametrize("fan_in", [9, 30, 200, 1001])
@pytest.mark.parametrize("largest", [1, 127, 2**70])
def test_wide_gates_are_exact_on_ties(fan_in, largest):
    chance, rows = random.Random(fan_in), random_rows(70, fan_in)
    builder = tl.CircuitBuilder()
    inputs = [builder.input(f"x{i}") for i in range(fan_in)]
    weights = [chance.randint(-largest, largest) for _ in inputs]
    tie = sum(itertools.compress(weights, rows[0]))
    for below in (0, 1):
        builder.output(f"y{below}", builder.gate(zip(inputs, weights, strict=True), tie - below))
    circuit = builder.build()
    result = tl.simulate(circuit, rows)
    assert result[0].tolist() == [False, True]
    assert (result == evaluated(circuit, rows)).all()


@pytest.mark.parametrize("fan_in", [48, 63, 64, 130])
def test_a_layer_of_unit_weights_is_exact_at_every_threshold(fan_in):
    chance = np.random.default_rng(fan_in)
    signs = np.where(chance.random((fan_in, fan_in)) < chance.random((fan_in, 1)), 1, -1)
    signs[:2] = [[1], [-1]]
    thresholds = np.arange(fan_in) - (signs < 0).sum(axis=1)
    rows = chance.random((3000, fan_in)) < chance.random((3000, 1))
    circuit = tl.from_layers([(signs, -thresholds)])
    assert (tl.simulate(circuit, rows) == (rows @ signs.T > thresholds)).all()


@pytest.mark.parametrize("ports", [1, 31, 32, 33, 70])
@pytest.mark.parametrize("count", [127, 128, 160, 161, 1024, 33_000])
def test_every_shape_of_tile_is_transposed(ports, count):
    circuit = tl.compile({f"y{i}": f"~x{i}" for i in range(ports)})
    rows = random_rows(count, ports)
    assert (tl.simulate(circuit, rows) == ~rows).all()


@pytest.mark.parametrize(
    "arrange",
    [
        np.asfortranarray,
        lambda rows: np.repeat(rows, 2, axis=0)[::2],
        lambda rows: rows[::-1].copy()[::-1],
        lambda rows: np.broadcast_to(rows, rows.shape),
        lambda rows: (rows * np.uint8(254)).view(bool),
        lambda rows: rows.astype(np.uint8),
        lambda rows: np.asfortranarray(rows, np.int64),
        lambda rows: rows.astype(">i4"),
        lambda rows: rows.astype(np.float32),
        lambda rows: rows.astype(object),
        lambda rows: rows.tolist(),
    ],
)
def test_any_layout_and_type_of_rows(arrange):
    rows = random_rows(1500, 3)
    expected = rows[:, 0] & ~rows[:, 1] ^ rows[:, 2]
    assert (tl.simulate("a & ~b ^ c", arrange(rows))[:, 0] == expected).all()


@pytest.mark.parametrize("count", [0, 1, 15, 16, 17, 1000, 4099])
def test_any_layout_of_words(count):
    words = np.random.default_rng(0).integers(0, 2**64, (2, count), np.uint64)
    for arranged in (
        words,
        np.asfortranarray(words),
        words.astype(">u8"),
        words[::-1].copy()[::-1],
    ):
        assert (tl.simulate_packed("a & ~b", arranged) == [words[0] & ~words[1]]).all()


@given(st.integers(0, 1 << 13), st.integers(0, 1 << 13))
def test_counts_over_any_range(first, second):
    start, stop = sorted((first, second))
    text = "odd = " + " ^ ".join(f"x{i}" for i in range(13)) + "; ends = x0 & ~x12"
    assert tl.count_ones(text, start=start, stop=stop) == {
        "odd": sum(row.bit_count() & 1 for row in range(start, stop)),
        "ends": sum(row >> 12 & ~row & 1 for row in range(start, stop)),
    }


def test_counts_far_into_a_table_of_64_inputs():
    gate = tl.Gate([2**place for place in reversed(range(64))], 2**63 + 12345)
    assert tl.count_ones(gate, start=2**63 - 5000, stop=2**63 + 20_000) == {"y": 20_000 - 12346}


@given(strategies.circuits(max_latches=3), st.integers(0, 1), st.integers(0, 20))
def test_cycles_match_the_evaluator(circuit, initial, cycles):
    rows, cut = random_rows(cycles, len(circuit.inputs)), circuit.combinational()
    state = [initial if latch.initial is None else latch.initial for latch in circuit.latches]
    expected = []
    for row in rows.tolist():
        values = list(cut.evaluate(dict(zip(cut.inputs, row + state, strict=True))).values())
        expected.append(values[: len(circuit.outputs)])
        state = values[len(circuit.outputs) :]
    assert tl.simulate_cycles(circuit, rows, initial=initial).tolist() == expected


def test_threads_do_not_change_the_result(executor):
    circuit = random_logic(1, inputs=40, gates=600, outputs=70)
    rows = random_rows(1_000_003 if executor == "kernel" else 3000, 40)
    alone = tl.simulate(circuit, rows, threads=1)
    assert (alone[-40:] == evaluated(circuit, rows[-40:])).all()
    assert (tl.simulate(circuit, rows, threads=3) == alone).all()
    words = packed(rows)
    for count in (words.shape[1], words.shape[1] // 8 * 8):  # the second is aligned, so streamed
        result = tl.simulate_packed(circuit, words[:, :count], threads=3)
        covered = min(len(rows), 64 * count)
        assert (unpacked(result, covered) == alone[:covered]).all()
