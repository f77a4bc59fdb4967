"""Circuits, drawn as a list of steps so that shrinking can drop any of them."""

from __future__ import annotations

from typing import NamedTuple, TypeAlias

from hypothesis import strategies as st

from threshold_logic.core import Circuit, InputError
from threshold_logic.core.draft import FALSE, Draft
from threshold_logic.core.exact import Number, NumberLike
from threshold_logic.core.ports import checked_count

from ._gates import Offset, offsets, threshold_near
from ._options import check_names, draw_ports, exact_weights, size_range
from ._printing import pasteable

_XOR_GATES = 3
_KINDS = ("gate",) * 9 + ("and", "or", "xor", "xor", "xor", "xor", "constant")

# A wire's source, its weight, and its value on the row that sets the threshold.
_Term: TypeAlias = tuple[int, Number, bool]
_Step: TypeAlias = tuple[str, list[_Term], Offset]


class _Parts(NamedTuple):
    inputs: st.SearchStrategy[int]
    latches: st.SearchStrategy[list[tuple[int, int | None]]]
    steps: st.SearchStrategy[list[_Step]]
    ends_in_xor: st.SearchStrategy[bool]
    outputs: st.SearchStrategy[list[int]]
    names: st.SearchStrategy[str] | None


def circuits(
    *,
    min_inputs: int = 1,
    max_inputs: int | None = None,
    min_gates: int = 0,
    max_gates: int | None = None,
    min_outputs: int = 1,
    max_outputs: int | None = None,
    min_latches: int = 0,
    max_latches: int | None = None,
    max_fan_in: int = 4,
    weights: st.SearchStrategy[NumberLike] | None = None,
    names: st.SearchStrategy[str] | None = None,
) -> st.SearchStrategy[Circuit]:
    """Circuits with ties, parity, constants, repeated operands and shared outputs.

    An output may also be an input, and some gates may feed no output.

    Args:
        min_inputs: The fewest inputs.
        max_inputs: The most inputs; 6 by default.
        min_gates: The fewest gates, constants included.
        max_gates: The most gates; 12 by default.
        min_outputs: The fewest outputs.
        max_outputs: The most outputs; 3 by default.
        min_latches: The fewest latches. Their initial values are 0, 1 or `None`.
        max_latches: The most latches; none by default.
        max_fan_in: The most wires into one gate.
        weights: A strategy for the weights, as in `gates`. With it there are no ready-made
            AND, OR and XOR gates, and no repeated operands, whose weights would be others.
        names: A strategy for port names. By default the inputs are `a`, `b`, `c`, ...

    Examples:
        >>> from hypothesis import find
        >>> find(circuits(max_inputs=3), lambda circuit: len(circuit.outputs) == 2)
        <Circuit a -> y1, y2; 0 gates>
    """
    inputs = size_range("inputs", min_inputs, max_inputs, 6)
    fewest_gates, most_gates = size_range("gates", min_gates, max_gates, 12)
    fewest_outputs, most_outputs = size_range("outputs", min_outputs, max_outputs, 3)
    fewest_latches, most_latches = size_range("latches", min_latches, max_latches, 0)
    if not most_outputs and not most_latches:
        raise InputError("a circuit needs an output or a latch; raise max_outputs")
    check_names(names)
    fan_in = checked_count(max_fan_in, "max_fan_in", 1)
    numbers = exact_weights(weights)
    source = st.integers(0, inputs[1] + most_latches + most_gates)
    terms = st.lists(st.tuples(source, numbers, st.booleans()), min_size=1, max_size=fan_in)
    ready_made = weights is None and fan_in > 1
    kinds = st.sampled_from(_KINDS) if ready_made else st.just("plain")
    step = st.tuples(kinds, terms, offsets(numbers))
    latch = st.tuples(source, st.sampled_from((0, 1, None)))
    parts = _Parts(
        st.integers(*inputs),
        st.lists(latch, min_size=fewest_latches, max_size=most_latches),
        st.lists(step, min_size=fewest_gates, max_size=most_gates),
        st.booleans() if ready_made else st.just(False),
        st.lists(source, min_size=fewest_outputs, max_size=most_outputs),
        names,
    )
    return _circuits(parts, most_gates)


@st.composite
def _circuits(draw: st.DrawFn, parts: _Parts, most_gates: int) -> Circuit:
    count, latches = draw(parts.inputs), draw(parts.latches)
    steps, picks = draw(parts.steps), draw(parts.outputs)
    inputs, outputs, states = draw_ports(draw, parts.names, count, len(picks), len(latches))
    wiring = _Wiring()
    for name in inputs:
        wiring.add(wiring.draft.input(name))
    for name, (_, initial) in zip(states, latches, strict=True):
        wiring.add(wiring.draft.latch(name, initial))
    room = most_gates - _XOR_GATES
    # Gates that follow an XOR often mask it, so one may go last.
    if ends_in_xor := room >= 0 and draw(parts.ends_in_xor):
        steps, most_gates = steps[:room], room
    spare = most_gates - len(steps)
    for kind, terms, offset in steps:
        if kind == "xor" and spare >= _XOR_GATES - 1:
            spare -= _XOR_GATES - 1
            wiring.add_xor(terms)
        else:
            wiring.add_gate(kind, terms, offset)
    if ends_in_xor:
        wiring.xor_newest()
    for name, pick in zip(outputs, picks, strict=True):
        wiring.draft.output(name, wiring.sink(pick))
    for state, (pick, _) in zip(wiring.signals[count:], latches, strict=False):
        wiring.draft.set_next(state, wiring.sink(pick))
    return pasteable(wiring.draft.build())


class _Wiring:
    """Turns drawn numbers into wires. It favours unread signals, so most gates reach an output."""

    def __init__(self) -> None:
        self.draft = Draft()
        self.signals: list[int] = []
        self._unread: list[int] = []

    def add(self, literal: int) -> None:
        self.signals.append(literal)
        self._unread.append(literal)

    def add_xor(self, terms: list[_Term]) -> None:
        first, second = self._operand(terms[0][0]), self._operand(terms[-1][0] + 1)
        self.add(self.draft.xor(first, second ^ terms[0][2]))

    def xor_newest(self) -> None:
        self.add(self.draft.xor(self.sink(0), self._operand(0)))

    def add_gate(self, kind: str, terms: list[_Term], offset: Offset) -> None:
        operands = [] if kind == "constant" else [self._operand(pick) for pick, _, _ in terms]
        if kind in ("and", "or", "constant"):
            literals = [x ^ flip for x, (_, _, flip) in zip(operands, terms, strict=False)]
            is_and = kind == "and" or (kind == "constant" and terms[0][2])
            self.add(self.draft.and_(literals) if is_and else self.draft.or_(literals))
            return
        wires = list(zip(operands, terms, strict=True))
        if kind == "plain":
            wires = list(dict(wires).items())
        weights, row = [term[1] for _, term in wires], [term[2] for _, term in wires]
        threshold = threshold_near(weights, row, offset)
        self.add(self.draft.gate([operand for operand, _ in wires], weights, threshold))

    def sink(self, pick: int) -> int:
        """What an output reads: most often the newest signal that nothing reads yet."""
        if self._unread and pick % 4 != 3:
            return self._unread.pop()
        return self._any(~(pick // 4))

    def _operand(self, pick: int) -> int:
        if self._unread and pick % 3 != 2:
            return self._unread.pop(pick // 3 % len(self._unread))
        return self._any(pick)

    def _any(self, pick: int) -> int:
        return self.signals[pick % len(self.signals)] if self.signals else FALSE
