"""What users pass to the simulators, and what they are told when it is wrong."""

import subprocess
import sys

import numpy as np
import pytest

import threshold_logic as tl
from threshold_logic.simulation import NetworkSimulator
from threshold_logic.simulation.simulator import simulator_for

DELAY = tl.Circuit.from_gates(["d"], {}, {"y": "q", "z": "r"}, [("q", "d", None), ("r", "q", 1)])


def test_named_columns_and_rows_match_by_name():
    assert tl.simulate("a & ~b", {"b": [0, 1], "a": [1, 1]}).ravel().tolist() == [1, 0]
    assert tl.simulate("a & ~b", [{"b": 0, "a": 1}, {"a": 0, "b": 1}]).ravel().tolist() == [1, 0]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([[0, 1], [1, 2]], r"input 'b' in row 1 \(counting from 0\) must be 0 or 1, not 2"),
        (np.array([[0, -1]], np.int8), "not -1"),
        (np.array([[256, 0]]), "not 256"),
        ([[0.5, 1]], "not 0.5"),
        ([[np.nan, 1]], "not nan"),
        ([[None, 1]], "not None"),
        ([["0", "1"]], "zeros and ones"),
        (None, "not NoneType"),
        ([0, 1], r"pass one row as \[row\]"),
        ([[0, 1, 1]], r"shape \(1, 3\) but must have shape \(rows, 2\)"),
        (np.zeros((2, 5)), "transpose"),
        ([[0, 1], [1]], "differ in length"),
        ({"a": [1], "c": [1]}, "missing input: b; unknown input: c"),
        (np.ma.masked_array([[0, 1]], [[0, 1]]), "masked"),
        ([np.ma.masked_array([0, 1], [0, 1])], "masked"),
        ({"a": np.ma.masked_array([0], [1]), "b": [1]}, "masked"),
    ],
)
def test_bad_rows_are_refused(rows, message):
    with pytest.raises(tl.ThresholdLogicError, match=message):
        tl.simulate("a & b", rows)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: tl.simulate_packed("a & b", np.ones((2, 4), bool)), "uint64 array, not bool"),
        (lambda: tl.simulate_packed("a & b", np.ones((3, 4), np.uint64)), r"shape \(2, words\)"),
        (lambda: tl.simulate("a", [[1]], threads=0), "threads must be at least 1"),
        (lambda: tl.count_ones("a", stop=3), "within 0 to 2"),
        (lambda: tl.count_ones(tl.Gate([1] * 60, 0)), "give a range"),
        (lambda: tl.simulate_cycles(DELAY, [[1]]), "no initial value for latch q"),
        (lambda: tl.simulate_cycles(DELAY, [[1]], initial={"p": 1}), "latches are q, r"),
        (lambda: tl.simulate_cycles(DELAY, [[1]], initial=[1]), "1 value for 2 latches"),
        (lambda: tl.simulate_buses("n[0] & n[1]", n=4), "'n' has 2 bits and cannot hold 4"),
        (lambda: tl.simulate_buses("n[0] & n[1]", n=[1, -1]), "cannot hold -1"),
        (lambda: tl.simulate_buses("n[0] & n[1]", n=[1.0]), "whole number"),
        (lambda: tl.simulate_buses("a & b", a=[1], b=[1, 0]), "same number of rows"),
        (lambda: tl.simulate_buses("a", a=np.ma.masked_array([0], [1])), "masked"),
        (lambda: tl.simulate_buses("n[0] & c", n=1), "missing bus: c"),
    ],
)
def test_bad_arguments_are_refused(call, message):
    with pytest.raises(tl.ThresholdLogicError, match=message):
        call()


class Frame:
    """The little of a data frame that simulation looks at."""

    def __init__(self, columns):
        self.columns = columns

    def __getitem__(self, labels):
        return Frame({label: self.columns[label] for label in labels})

    def __array__(self, dtype=None, copy=None):
        return np.array(list(self.columns.values())).T


def test_frames_match_by_name_unless_one_side_has_none():
    gate = tl.Gate((1, -1), 0)
    assert tl.simulate(tl.compile(gate, inputs="p q"), Frame({"q": [0], "p": [1]})).all()
    assert tl.simulate(tl.compile(gate, inputs="1 0"), Frame({0: [0], 1: [1]})).all()
    assert tl.simulate(tl.compile(gate, inputs="p q"), Frame({0: [1], 1: [0]})).all()
    assert tl.simulate(gate, Frame({"q": [1], "p": [0]})).all()


def test_a_circuit_without_inputs_takes_a_number_of_cycles():
    blink = tl.Circuit.from_gates([], {"n": ({"q": -1}, -1)}, {"y": "q"}, [("q", "n", 0)])
    assert tl.simulate_cycles(blink, 3).ravel().tolist() == [0, 1, 0]


def test_initial_values():
    assert tl.simulate_cycles(DELAY, [[1], [1]], initial=0).tolist() == [[0, 1], [1, 0]]
    assert tl.simulate_cycles(DELAY, [[1]], initial={"q": 1, "r": 0}).tolist() == [[1, 0]]
    assert tl.simulate_cycles(DELAY, [[1]], initial=[1, 0]).tolist() == [[1, 0]]


@pytest.mark.parametrize("width", [1, 8, 62, 63, 64, 65, 130])
def test_buses_carry_whole_numbers_of_any_width(width):
    xor = tl.compile("\n".join(f"y[{i}] = a[{i}] ^ b[{i}]" for i in reversed(range(width))))
    top = 2**width - 1
    numbers = [0, 1, top, top // 3, top // 2 + 1]
    assert tl.simulate_buses(xor, a=numbers, b=top)["y"].tolist() == [top - n for n in numbers]
    assert tl.simulate_buses(xor, a=[], b=top)["y"].tolist() == []
    assert tl.simulate_buses(xor, {"a": top, "b": np.uint8(1)}) == {"y": top - 1}


def words_printed_by(code):
    return subprocess.check_output([sys.executable, "-c", code], text=True).split()


def test_small_jobs_load_nothing_heavy():
    code = (
        "import sys, threshold_logic as tl; tl.truth_table('a ^ b').bits();"
        "print({'numpy', 'numba', 'networkx', 'hypothesis'} & set(sys.modules));"
        "tl.simulate(tl.XOR, [[0, 1]] * 1000); print('numba' in sys.modules)"
    )
    assert words_printed_by(code) == ["set()", "False"]


def test_one_large_job_does_not_wait_for_numba_but_more_of_them_load_it():
    code = (
        "import sys, numpy as np, threshold_logic as tl; from threshold_logic import blocks\n"
        "circuit, words = blocks.multiplier(16), np.ones((32, 1 << 13), np.uint64)\n"
        "for _ in range(2): tl.simulate_packed(circuit, words); print('numba' in sys.modules)"
    )
    assert words_printed_by(code) == ["False", "True"]


def test_a_wide_layer_goes_to_the_kernel_at_once(monkeypatch):
    """Counters are slow on integers and quick to prepare."""
    monkeypatch.setattr(NetworkSimulator, "_forgone_in_process", 1.0)
    weights = np.random.default_rng(0).integers(-127, 128, (16, 256))
    assert simulator_for(tl.from_layers([(weights, np.zeros(16))])).wants_kernel(1024)


INTERRUPTED_IMPORT = """
import os, signal, sys, threshold_logic as tl

pending = [signal.SIGINT]
def interrupt_once(event, arguments):
    if pending and event == "import" and arguments[0].startswith("numba.np"):
        os.kill(os.getpid(), pending.pop())

signal.signal(signal.SIGINT, signal.default_int_handler)
sys.addaudithook(interrupt_once)
parity = "^".join(f"x{i}" for i in range(26))
try:
    tl.count_ones(parity)
except KeyboardInterrupt:
    print(tl.count_ones(parity)["y"])
"""


def test_ctrl_c_while_numba_loads_leaves_the_process_usable():
    assert words_printed_by(INTERRUPTED_IMPORT) == [str(2**25)]
