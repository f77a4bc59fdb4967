"""Circuits made from a given one: rewritten to compute the same, or changed in one place."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any, overload

from hypothesis import strategies as st

from threshold_logic.convert import FunctionLike, compile
from threshold_logic.core import Circuit, Gate, InputError
from threshold_logic.core.draft import Draft
from threshold_logic.core.exact import Number
from threshold_logic.core.ports import port_names
from threshold_logic.core.text import name_list

from ._circuits import circuits
from ._options import refuse_strategy
from ._printing import pasteable

_REWRITES = ("scale", "negate", "shift", "expand", "duplicate", "mask")
_MUTATIONS = ("weight", "threshold", "wire", "output")
_FACTORS: tuple[Number, ...] = (2, 3, Fraction(1, 10), Fraction(1, 3), 1 << 70)
_NUDGES: tuple[Number, ...] = (1, -1, 2, -2, Fraction(1, 2), Fraction(-1, 2))


def equivalents(f: FunctionLike) -> st.SearchStrategy[Circuit]:
    """Circuits that compute what `f` does, by construction, with other gates and weights.

    Gates are scaled, negated, split on an input, duplicated, or XORed twice with a signal. None
    of the library's provers or optimisers has a part in it, so these can test them.
    """
    refuse_strategy(f, "equivalents")
    return _equivalents(compile(f))


def equivalent_pairs(**options: Any) -> st.SearchStrategy[tuple[Circuit, Circuit]]:
    """A circuit and one of its `equivalents`. The options are those of `circuits`."""
    return circuits(**options).flatmap(lambda c: st.tuples(st.just(c), _equivalents(c)))


@overload
def mutants(f: Gate, *, kinds: str | Iterable[str] = ...) -> st.SearchStrategy[Gate]: ...
@overload
def mutants(
    f: Circuit | str, *, kinds: str | Iterable[str] = ...
) -> st.SearchStrategy[Circuit]: ...
def mutants(
    f: FunctionLike, *, kinds: str | Iterable[str] = _MUTATIONS
) -> st.SearchStrategy[Gate | Circuit]:
    """Copies of `f` with one small change, which may or may not alter what it computes.

    Args:
        f: A `Gate`, whose mutants are gates, or any other function, whose mutants are circuits.
        kinds: What may change: a `weight`, a `threshold`, the source of a `wire`, or an `output`,
            which is inverted. If `f` offers none of these, an output is inverted.

    Examples:
        >>> from hypothesis import find
        >>> find(mutants(Gate((1, 1), 1), kinds="threshold"), lambda gate: gate(1, 0))
        Gate(weights=(1, 1), threshold=0)
    """
    refuse_strategy(f, "mutants")
    chosen = _checked_kinds(kinds)
    return _gate_mutants(f, chosen) if isinstance(f, Gate) else _mutants(compile(f), chosen)


def mutant_pairs(
    *, kinds: str | Iterable[str] = _MUTATIONS, **options: Any
) -> st.SearchStrategy[tuple[Circuit, Circuit]]:
    """A circuit and one of its `mutants`. The other options are those of `circuits`."""
    chosen = _checked_kinds(kinds)
    return circuits(**options).flatmap(lambda c: st.tuples(st.just(c), _mutants(c, chosen)))


def _checked_kinds(kinds: str | Iterable[str]) -> tuple[str, ...]:
    chosen = port_names(kinds, "mutation")
    if not chosen or not set(chosen) <= set(_MUTATIONS):
        raise InputError(f"kinds must be among {name_list(_MUTATIONS)}, not {name_list(chosen)}")
    return chosen


@st.composite
def _equivalents(draw: st.DrawFn, circuit: Circuit) -> Circuit:
    gates = circuit.structure.gates
    if not gates:
        return pasteable(Circuit(circuit.structure))
    # Only some gates of a large circuit are rewritten, so that an example stays small.
    rewrite = st.tuples(_index(gates), st.sampled_from(_REWRITES), st.integers(0, 255))
    chosen = {i: (kind, pick) for i, kind, pick in draw(st.lists(rewrite, min_size=1, max_size=24))}
    draft, literals = _with_sources(circuit)
    for index, (gate, fanins) in enumerate(circuit.structure.wired_gates()):
        kind, pick = chosen.get(index, ("keep", 0))
        operands = [literals[fanin] for fanin in fanins]
        other = literals[pick % len(literals)] if literals else 0
        literals.append(_rewritten(draft, gate, operands, other, kind, pick))
    return _finished(draft, circuit, literals)


def _rewritten(
    draft: Draft, gate: Gate, operands: list[int], other: int, kind: str, pick: int
) -> int:
    """A literal equal to the gate's output. `other` is any earlier signal."""

    def add(gate: Gate, operands: Sequence[int] = operands) -> int:
        return draft.gate(operands, gate.weights, gate.threshold)

    if kind == "scale":
        factor = _FACTORS[pick % len(_FACTORS)]
        return add(Gate([weight * factor for weight in gate.weights], gate.threshold * factor))
    if kind == "negate":
        return add(gate.negated()) ^ 1
    if kind == "shift":  # whole sums leave room for a pull of less than one
        weights, threshold = gate.integer_form()
        return add(Gate([*weights, Fraction(1, 2)], threshold + Fraction(1, 2)), [*operands, other])
    if kind == "expand" and operands:
        select = operands[pick % len(operands)]
        low, high = (add(gate, [bit if x == select else x for x in operands]) for bit in (0, 1))
        return draft.ite(select, high, low)
    if kind == "duplicate":
        return draft.at_least(2, (add(gate), add(gate), other))
    if kind == "mask":
        return draft.xor(draft.xor(add(gate), other), other)
    return add(gate)


@st.composite
def _gate_mutants(draw: st.DrawFn, gate: Gate, kinds: Sequence[str]) -> Gate:
    offered = {"weight": bool(gate.weights), "wire": False}
    kind = draw(st.sampled_from([kind for kind in kinds if offered.get(kind, True)] or ["output"]))
    return pasteable(gate.negated() if kind == "output" else _nudged(draw, gate, kind))


@st.composite
def _mutants(draw: st.DrawFn, circuit: Circuit, kinds: Sequence[str]) -> Circuit:
    structure = circuit.structure
    wired = [index for index, fanins in enumerate(structure.fanins) if fanins]
    places: dict[str, Sequence[int]] = {
        "weight": wired,
        "threshold": range(len(structure.gates)),
        "wire": [index for index in wired if structure.first_gate + index > 1],
        "output": range(len(structure.output_nodes + structure.next_nodes)),
    }
    kind = draw(st.sampled_from([kind for kind in kinds if places[kind]] or ["output"]))
    place = places[kind][draw(_index(places[kind]))]
    draft, literals = _with_sources(circuit)
    for index, (gate, fanins) in enumerate(structure.wired_gates()):
        operands = [literals[fanin] for fanin in fanins]
        if index == place and kind == "wire":
            position = draw(_index(operands))
            others = [literal for literal in literals if literal != operands[position]]
            operands[position] = others[draw(_index(others))]
        elif index == place and kind != "output":
            gate = _nudged(draw, gate, kind)
        literals.append(draft.gate(operands, gate.weights, gate.threshold, structure.labels[index]))
    return _finished(draft, circuit, literals, place if kind == "output" else None)


def _nudged(draw: st.DrawFn, gate: Gate, kind: str) -> Gate:
    if kind == "threshold":
        return Gate(gate.weights, gate.threshold + draw(st.sampled_from(_NUDGES)))
    weights, position = list(gate.weights), draw(_index(gate.weights))
    weight = weights[position]
    changes = (*_NUDGES, -weight, -2 * weight) if weight else _NUDGES
    weights[position] += draw(st.sampled_from(changes))
    return Gate(weights, gate.threshold)


def _index(items: Sequence[object]) -> st.SearchStrategy[int]:
    return st.integers(0, len(items) - 1)


def _with_sources(circuit: Circuit) -> tuple[Draft, list[int]]:
    draft, structure = Draft(), circuit.structure
    inputs = [draft.input(name) for name in circuit.inputs]
    return draft, [*inputs, *map(draft.latch, structure.states, structure.initials)]


def _finished(
    draft: Draft, circuit: Circuit, literals: list[int], inverted_sink: int | None = None
) -> Circuit:
    structure = circuit.structure
    nodes = enumerate(structure.output_nodes + structure.next_nodes)
    sinks = [literals[node] ^ (number == inverted_sink) for number, node in nodes]
    for name, literal in zip(circuit.outputs, sinks, strict=False):
        draft.output(name, literal)
    for state, literal in enumerate(sinks[len(circuit.outputs) :], len(circuit.inputs)):
        draft.set_next(literals[state], literal)
    return pasteable(draft.build(named=structure.named))
