"""Random sequences of building, composing, writing, reading and checking.

Each circuit travels with its truth table, worked out apart from the library.
"""

import itertools
import tempfile
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import Bundle, RuleBasedStateMachine, initialize, multiple, rule

import threshold_logic as tl
from threshold_logic import strategies

INPUTS = ("a", "b", "c", "d")
ROWS = list(itertools.product((0, 1), repeat=len(INPUTS)))


def composed(outer, parts):
    builder = tl.CircuitBuilder()
    inputs = {name: builder.input(name) for name in INPUTS}
    signals = [builder.include(circuit, inputs)["y"] for circuit, _ in parts]
    (signal,) = builder.include(outer, dict(zip(outer.inputs, signals, strict=True))).values()
    builder.output("y", signal)
    return builder.build()


class Workbench(RuleBasedStateMachine):
    functions = Bundle("functions")

    @initialize(target=functions)
    def start_with_the_inputs(self):
        columns = zip(INPUTS, zip(*ROWS, strict=True), strict=True)
        return multiple(*((tl.compile(name, inputs=INPUTS), column) for name, column in columns))

    @rule(
        target=functions,
        gate=strategies.gates(min_inputs=3, max_inputs=3),
        parts=st.tuples(functions, functions, functions),
    )
    def build(self, gate, parts):
        operands = zip(*(column for _, column in parts), strict=True)
        sums = (sum(itertools.compress(gate.weights, row)) for row in operands)
        return composed(tl.compile(gate), parts), tuple(int(s > gate.threshold) for s in sums)

    @rule(target=functions, outer=functions, parts=st.tuples(*[functions] * len(INPUTS)))
    def compose(self, outer, parts):
        if sum(tl.stats(circuit).gates for circuit, _ in (outer, *parts)) > 300:
            return multiple()
        operands = zip(*(column for _, column in parts), strict=True)
        return composed(outer[0], parts), tuple(outer[1][ROWS.index(row)] for row in operands)

    @rule(
        target=functions,
        function=functions,
        suffix=st.sampled_from(["aag", "aig", "bench", "blif", "json", "th", "v"]),
    )
    def write_and_read(self, function, suffix):
        with tempfile.TemporaryDirectory() as folder:
            tl.write(function[0], path := Path(folder, f"circuit.{suffix}"))
            copy = tl.read(path)
        assert tl.check_equivalence(function[0], copy)
        return copy, function[1]

    @rule(first=functions, second=functions)
    def check(self, first, second):
        result = tl.check_equivalence(first[0], second[0])
        assert bool(result) == (first[1] == second[1])
        if not result:
            row = ROWS.index(tuple(result.counterexample.values()))
            assert result.differences == {"y": (first[1][row], second[1][row])}

    @rule(function=functions)
    def list_solutions(self, function):
        found = [tuple(row.values()) for row in tl.solutions(function[0])]
        assert found == list(itertools.compress(ROWS, function[1]))


TestWorkbench = Workbench.TestCase
TestWorkbench.settings = settings(stateful_step_count=20)
