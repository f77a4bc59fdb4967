"""A wrong step never reaches the caller: the checks are fed faults, and must catch them."""

import numpy as np
import pytest

import threshold_logic as tl
from threshold_logic.synthesis import covers, driver, passes, refitting
from threshold_logic.synthesis.conversion import to_netlist
from threshold_logic.synthesis.editing import Editor
from threshold_logic.synthesis.netlist import Rule
from threshold_logic.synthesis.proving import ProofError


def off_by_one(rule):
    return rule and rule._replace(threshold=rule.threshold + 1)


@pytest.mark.parametrize("source", ["a & b | a & c", "(a ^ b) ^ c"])
def test_a_wrong_fit_is_caught(monkeypatch, source):
    fit = refitting.Refitter._fit
    monkeypatch.setattr(refitting.Refitter, "_fit", lambda self: off_by_one(fit(self)))
    with pytest.raises(ProofError, match="failed its equivalence check, so no circuit is returned"):
        passes.resubstitute(tl.compile(source))


def test_a_wrong_match_is_caught(monkeypatch):
    rule_on = covers.rule_on
    monkeypatch.setattr(covers, "rule_on", lambda *parts: off_by_one(rule_on(*parts)))
    with pytest.raises(ProofError, match="mapping failed"):
        passes.map_cuts(tl.compile("a & b | a & c"))


@pytest.mark.parametrize("inputs", [5, 30])
def test_a_wrong_result_is_caught(monkeypatch, inputs):
    def spoiled(netlist, _limits):
        return netlist._replace(rules=[*netlist.rules[:-1], off_by_one(netlist.rules[-1])])

    monkeypatch.setattr(driver, "minimise_weights", spoiled)
    with pytest.raises(ProofError, match="the result failed"):
        tl.optimize(tl.Gate([1] * inputs, inputs // 2))


def test_leaves_that_do_not_enclose_a_change_are_caught():
    editor = Editor(to_netlist(tl.compile("a & b & c")))
    with pytest.raises(ProofError, match="a window failed"):
        editor.prove_and_replace({4: Rule((1, 2), (1, 1), 1)}, np.array([1, 2]), {4})


def test_a_loop_is_caught():
    editor = Editor(to_netlist(tl.compile("a & b | c")))
    with pytest.raises(ProofError, match="the order of gates failed"):
        editor.replace({4: Rule((1, 5), (1, 1), 1)})
