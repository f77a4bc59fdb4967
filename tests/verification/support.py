"""What the tests of the methods of proof share."""

import math
import random
from contextlib import contextmanager

import numpy as np
import pytest

from threshold_logic.core.draft import Draft
from threshold_logic.verification import search
from threshold_logic.verification.sweeping import classes, patterns, portfolio

METHODS = ["_sweeps", "_solver_alone", "_diagrams", "_separate_diagrams"]


def zeros(self):
    return np.zeros((self._sources, patterns.WORDS), np.uint64)


@contextmanager
def only(method, blind=True):
    """Leave one method on. Blind simulation proposes every pair, so that it must do the work."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(search, "is_tiny", lambda _: False)
        patch.setattr(search, "sampled_row", lambda *_: None)
        patch.setattr(portfolio, "_random_rows", lambda *_: iter(()))
        plain_conflicts = math.inf if method == "small" else 0
        patch.setattr(search, "_conflicts_before_sweeping", lambda *_: plain_conflicts)
        patch.setattr(portfolio, "_FIRST_STEPS", 0)
        patch.setattr(portfolio, "_LATER_STEPS", (1 << 14, 1 << 20))
        patch.setattr(portfolio, "_can_afford_every_row", lambda *_: method == "every row")
        for other in {*METHODS, "_gates_alone", "_algebra"} - {method}:
            patch.setattr(portfolio, other, lambda *_: iter(()))
        if method != "_sweeps":
            patch.setattr(portfolio, "sweep_light_edits", lambda *_: None)
        if blind:
            patch.setattr(classes, "sample_columns", lambda sources: [0] * sources)
            patch.setattr(patterns.Patterns, "fresh", zeros)
            patch.setattr(patterns.Patterns, "bred", zeros)
        yield


def with_one_row_flipped(circuit, seed, fixed=None):
    """A copy with an inner gate inverted on one row of the first `fixed` inputs, or of all."""
    generator, structure, draft = random.Random(seed), circuit.structure, Draft()
    literals = [draft.input(name) for name in circuit.inputs]
    row = draft.and_([literal ^ generator.getrandbits(1) for literal in literals[:fixed]])
    victim = generator.randrange(len(structure.gates))
    for index, (gate, fanins) in enumerate(structure.wired_gates()):
        literal = draft.gate([literals[f] for f in fanins], gate.weights, gate.threshold)
        literals.append(draft.xor(literal, row) if index == victim else literal)
    for name, node in zip(circuit.outputs, structure.output_nodes, strict=True):
        draft.output(name, literals[node])
    return draft.build()
