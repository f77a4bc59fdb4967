"""Timeouts and Ctrl-C, on a question that no method can answer."""

import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from typer.testing import CliRunner

import threshold_logic as tl
from threshold_logic import blocks
from threshold_logic.cli.app import build_app
from threshold_logic.core.draft import Draft
from threshold_logic.verification.solver import Solver


def products(swapped):
    """Bit 31 of a * b, or of b * a."""
    multiplier, draft = blocks.multiplier(32, max_weight=3), Draft()
    inputs = [draft.input(name) for name in multiplier.inputs]
    wiring = inputs[32:] + inputs[:32] if swapped else inputs
    draft.output("y", draft.include(multiplier, wiring)[31])
    return draft.build(prune=True)


@pytest.fixture
def hard_pair():
    before = set(threading.enumerate())
    yield products(swapped=False), products(swapped=True)
    for worker in set(threading.enumerate()) - before:
        if worker.daemon:
            worker.join(120)
            assert not worker.is_alive()


def test_a_timeout_gives_unknown(hard_pair):
    result = tl.check_equivalence(*hard_pair, timeout=0.2)
    assert (result.status, result.counterexample) == ("unknown", None)
    with pytest.raises(tl.UndecidedError, match=r"test \.status, or raise timeout="):
        bool(result)


def test_a_timeout_holds_in_a_step_that_never_looks_at_the_clock():
    released = threading.Event()
    try:
        with pytest.raises(tl.UndecidedError, match="no answer within 0 s; raise timeout="):
            tl.satisfy(lambda a: released.wait(), timeout=0)
    finally:
        released.set()


def test_ctrl_c_stops_the_solver_and_leaves_signals_working(hard_pair, monkeypatch):
    solve = Solver.solve

    def interrupted_solve(*arguments):
        monkeypatch.setattr(Solver, "solve", solve)
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        return solve(*arguments)

    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        for _ in range(2):
            monkeypatch.setattr(Solver, "solve", interrupted_solve)
            with pytest.raises(KeyboardInterrupt):
                tl.check_equivalence(*hard_pair)
    finally:
        signal.signal(signal.SIGINT, previous)
    assert tl.satisfy(" & ".join(f"x{i}" for i in range(50)))


def test_checks_in_several_threads():
    pair = blocks.adder(24, objective="gates"), blocks.adder(24, max_weight=7)
    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(lambda _: tl.check_equivalence(*pair), range(4)))


def test_the_command_exits_3_for_unknown(hard_pair, tmp_path):
    paths = [str(tmp_path / name) for name in ("a.th", "b.th")]
    for circuit, path in zip(hard_pair, paths, strict=True):
        tl.write(circuit, path)
    result = CliRunner().invoke(build_app(), ["equiv", *paths, "--timeout", "0"])
    assert (result.exit_code, result.output) == (3, "unknown: the time ran out\n")
