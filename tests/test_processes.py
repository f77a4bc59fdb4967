"""The library in threads, in child processes, and without its extras."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import threshold_logic as tl
from threshold_logic import blocks


def run(code, **environment):
    done = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, env=os.environ | environment
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def pairs_in_order(bits):
    return (4**bits - 2**bits) // 2


def test_threads_share_a_circuit():
    circuit = blocks.comparator(13)
    with ThreadPoolExecutor(4) as pool:
        counts = list(pool.map(lambda n: tl.count_ones(circuit, threads=n), [1, 2, 3, 4]))
    assert counts == [{"y": pairs_in_order(13)}] * 4


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize(
    "method", sorted({"fork", "spawn"} & set(multiprocessing.get_all_start_methods()))
)
def test_children_work_after_the_parent_has_used_its_threads(method):
    circuit = blocks.comparator(14)
    assert tl.count_ones(circuit, threads=2) == {"y": pairs_in_order(14)}
    with multiprocessing.get_context(method).Pool(1) as pool:
        counted = pool.apply_async(tl.count_ones, (circuit,), {"threads": 2})
        assert counted.get(200) == {"y": pairs_in_order(14)}


def test_ctrl_c_stops_a_sweep_and_leaves_the_process_usable():
    circuit = blocks.comparator(22)
    rows = 1 << 28
    before = tl.count_ones(circuit, stop=rows)
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.1, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        tl.count_ones(circuit, threads=2)
    signal.signal(signal.SIGINT, previous)
    assert tl.count_ones(circuit, stop=rows) == before == {"y": sum(a << 16 for a in range(64))}


def test_results_do_not_depend_on_the_hash_seed():
    code = """
import threshold_logic as tl
c = tl.compile("sum = a ^ b ^ cin; carry = a & b | cin & (a ^ b); pick = ite(cin, a, b)")
print(c, tl.optimize("a ^ b ^ c"), tl.draw_circuit(c), tl.to_dimacs(c, output="pick"))
print(tl.separate("a & b | c & d").explain(), tl.check_equivalence("p | q | r", "p ^ q ^ r"))
print(tl.Circuit.from_networkx(c.graph.copy()), tl.train("p -> q").gate)
"""
    assert run(code, PYTHONHASHSEED="1") == run(code, PYTHONHASHSEED="2")


@pytest.mark.parametrize(
    ("package", "extra", "use"),
    [
        ("matplotlib", "plot", "tl.plot_boundary(tl.AND)"),
        ("onnx", "onnx", "tl.write(tl.AND, folder + '/and.onnx')"),
        ("hypothesis", "testing", "import threshold_logic.strategies"),
    ],
)
def test_a_missing_extra_names_its_install_command(package, extra, use, tmp_path):
    code = f"""
import sys
sys.modules[{package!r}], folder = None, {str(tmp_path)!r}
import threshold_logic as tl
try:
    {use}
except tl.MissingExtraError as error:
    print(error)
"""
    assert f'pip install "threshold-logic[{extra}]"' in run(code)


def test_a_star_import_keeps_the_built_in_compile():
    namespace = {}
    exec("from threshold_logic import *", namespace)
    assert "compile" not in namespace
    assert namespace["truth_table"](tl.compile("a")).bits() == "01"
