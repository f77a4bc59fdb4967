"""The walk, on circuits with too many inputs for its sample to hold every row."""

import random

import pytest

import threshold_logic as tl
from threshold_logic import testing
from threshold_logic.core.draft import Draft
from threshold_logic.synthesis import Limits, passes
from threshold_logic.synthesis.conversion import to_circuit, to_netlist
from threshold_logic.synthesis.proving import ProofError
from threshold_logic.synthesis.restructuring import split
from threshold_logic.synthesis.rewiring import regions, rewire


def tangle(seed, inputs=18, gates=40):
    """Random gates, some of them wide ANDs, which hardly any random row fires."""
    chance, draft = random.Random(seed), Draft()
    signals = [draft.input(f"x{i}") for i in range(inputs)]
    for _ in range(gates):
        if chance.random() < 0.2:
            fanins = chance.sample(signals[:inputs], chance.randint(9, 14))
            weights, threshold = [1] * len(fanins), len(fanins) - 1
        else:
            fanins = chance.sample(signals[-24:], chance.randint(2, 5))
            weights = [chance.randint(1, 3) for _ in fanins]
            threshold = chance.randrange(sum(weights))
        signals.append(draft.gate([f ^ chance.getrandbits(1) for f in fanins], weights, threshold))
    for index, signal in enumerate(signals[-8:]):
        draft.output(f"y{index}", signal)
    return draft.build()


@pytest.mark.parametrize("seed", range(24))
def test_every_row_and_every_limit_is_kept(monkeypatch, seed):
    monkeypatch.setattr(regions, "_MOST_GATES", [1000, 20][seed % 2])
    circuit, limits = tangle(seed), [Limits(), Limits(4, 3), Limits(None, 15)][seed % 3]
    netlist = split(to_netlist(circuit), limits)
    result = rewire(netlist, limits, netlist.depth(), 60_000_000, seed)
    assert result.fits(limits)
    assert result.size() < netlist.size()
    assert result.depth() <= netlist.depth()
    assert tl.truth_table(to_circuit(result, circuit, limits)) == tl.truth_table(circuit)


def test_a_redundancy_wider_than_any_window_goes():
    names = [f"x{i}" for i in range(24)]
    low, high = " & ".join(names[:12]), " & ".join(names[12:])
    even, odd = " & ".join(names[::2]), " & ".join(names[1::2])
    circuit = tl.compile(f"a = {low}; b = {high}; _e = {even}; _o = {odd}; y = (_e & _o) ^ (a & b)")
    result = passes.rewire(circuit)
    assert tl.stats(result).logic_gates == 2
    testing.assert_equivalent(result, circuit)


def test_gates_that_a_region_cannot_hold_stay():
    total = " + ".join(f"x{i}" for i in range(200))
    source = f"_v = [{total} + (p & q | p & r) > 190]; y = _v & s | _v & t"
    result = passes.rewire(tl.compile(source))
    assert tl.stats(result).logic_gates == 3
    testing.assert_equivalent(result, source)


def test_a_move_that_fails_its_check_gives_no_circuit(monkeypatch):
    monkeypatch.setattr(regions, "walk", lambda *_: False)
    with pytest.raises(ProofError, match="rewiring failed"):
        passes.rewire(tl.XOR)
