"""A circuit under construction, wired with integer literals.

A literal is twice a node's number, plus one if inverted, so `literal ^ 1` is NOT. Node 0 is the
constant. Inversions and constants cost no gates: they fold into the weights that read them.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import compress, repeat
from typing import Any, TypeAlias

from .circuit import Circuit, Structure
from .collector import collector_paused
from .errors import CircuitError
from .exact import Number
from .gate import Gate
from .text import name_list

FALSE, TRUE = 0, 1
_WIDEST_REMEMBERED = 8

# Adds gates to a draft, from its operands' literals and a name; returns the result's literal.
Operation: TypeAlias = Callable[["Draft", list[int], str | None], int]


class Draft:
    """The builder behind the compiler, the readers and the passes. It trusts its literals.

    With `share`, a gate that was already made on the same literals is not made again.
    """

    def __init__(self, *, share: bool = False) -> None:
        self._gates: list[Gate | None] = [None]
        self._fanins: list[tuple[int, ...]] = [()]
        self._labels: list[str | None] = [None]
        self.names: set[str] = set()
        self._inputs: dict[str, int] = {}
        self._states: dict[str, int] = {}
        self._initials: dict[int, int | None] = {}
        self._nexts: dict[int, int] = {}
        self._outputs: dict[str, int] = {}
        self._kinds: dict[tuple[tuple[Number, ...], Number], Gate] = {}
        self._shared: dict[tuple[Gate, tuple[int, ...]], int] | None = {} if share else None
        self._remembered: defaultdict[Operation, dict[int, Gate | None]] = defaultdict(dict)

    def input(self, name: str) -> int:
        """Add an input and return its literal."""
        literal = self._add(None, (), name)
        self._inputs[name] = literal >> 1
        return literal

    def latch(self, name: str, initial: int | None = None) -> int:
        """Add a latch and return its state's literal; `set_next` closes the loop."""
        literal = self._add(None, (), name)
        self._states[name] = literal >> 1
        self._initials[literal >> 1] = initial
        return literal

    def set_next(self, state: int, literal: int) -> None:
        """Say what a latch takes at each clock tick."""
        if state & 1 or state >> 1 not in self._initials:
            raise CircuitError("only a signal that latch() returned has a next value")
        if state >> 1 in self._nexts:
            raise CircuitError(f"latch {self._labels[state >> 1]!r} already has a next value")
        self._nexts[state >> 1] = literal

    def output(self, name: str, literal: int) -> None:
        """Add an output."""
        if name in self._outputs:
            raise CircuitError(f"there is already an output {name!r}; give each its own name")
        self._outputs[name] = literal

    def gate(
        self,
        literals: Iterable[int],
        weights: Iterable[Number],
        threshold: Number,
        name: str | None = None,
    ) -> int:
        """Add the gate `sum(weight * literal) > threshold`. Repeated signals add their weights."""
        terms: dict[int, Number] = {}
        for literal, weight in zip(literals, weights):  # noqa: B905 - weights may be endless
            if literal & 1:
                threshold -= weight
                weight = -weight
            node = literal >> 1
            terms[node] = terms[node] + weight if node in terms else weight
        terms.pop(0, None)
        if not all(terms.values()):
            terms = {node: weight for node, weight in terms.items() if weight}
        if self._shared is None or name is not None:
            return self._add(self._kind(tuple(terms.values()), threshold), tuple(terms), name)
        fanins = tuple(sorted(terms))
        key = self._kind(tuple([terms[node] for node in fanins]), threshold), fanins
        if key not in self._shared:
            self._shared[key] = self._add(*key, None)
        return self._shared[key]

    def at_least(self, count: int, literals: Iterable[int], name: str | None = None) -> int:
        """One gate that fires when `count` or more of the literals are 1."""
        return self.gate(literals, repeat(1), count - 1, name)

    def and_(self, literals: Sequence[int], name: str | None = None) -> int:
        """AND of any width, as one gate."""
        return self.gate(literals, repeat(1), len(literals) - 1, name)

    def or_(self, literals: Iterable[int], name: str | None = None) -> int:
        """OR of any width, as one gate."""
        return self.gate(literals, repeat(1), 0, name)

    def xor(self, a: int, b: int, name: str | None = None) -> int:
        """The three-gate network: AND of OR and NAND."""
        return self.and_((self.or_((a, b)), self.or_((a ^ 1, b ^ 1))), name)

    def parity(self, literals: Sequence[int], name: str | None = None) -> int:
        """XOR of any width, as a balanced tree of three-gate networks."""
        level = list(literals) or [FALSE]
        while len(level) > 2:
            pairs = [self.xor(level[i], level[i + 1]) for i in range(0, len(level) - 1, 2)]
            level = pairs + level[2 * len(pairs) :]
        return self.xor(level[0], level[1], name) if len(level) == 2 else level[0]

    def ite(self, select: int, then: int, otherwise: int, name: str | None = None) -> int:
        """A multiplexer, as two ANDs and an OR."""
        return self.or_((self.and_((select, then)), self.and_((select ^ 1, otherwise))), name)

    def apply(self, operation: Operation, literals: list[int], name: str | None) -> int:
        """A quick `operation(self, literals, name)`, which need not share gates or check the name.

        Netlists repeat a few kinds of narrow gate, so the gate that an operation makes of each
        pattern of inversions is remembered.
        """
        if len(literals) > _WIDEST_REMEMBERED:
            return operation(self, literals, name)
        nodes, pattern = [], 1
        for literal in literals:
            if literal < 2 or literal >> 1 in nodes:  # constants and repeats fold away
                return operation(self, literals, name)
            nodes.append(literal >> 1)
            pattern = 2 * pattern + (literal & 1)
        gates, fanins, literal = self._gates, tuple(nodes), 2 * len(self._gates)
        if (gate := self._remembered[operation].get(pattern)) is None:
            result = operation(self, literals, name)
            if result == literal == 2 * len(gates) - 2 and self._fanins[-1] == fanins:
                self._remembered[operation][pattern] = gates[-1]
            return result
        gates.append(gate)
        self._fanins.append(fanins)
        self._labels.append(name)
        return literal

    def pair(self, operation: Operation, a: int, b: int, name: str | None) -> int:
        """`apply` for two operands, which is what most gates have."""
        gate = self._remembered[operation].get(4 + 2 * (a & 1) + (b & 1))
        if gate is None or a < 2 or b < 2 or a ^ b < 2:
            return self.apply(operation, [a, b], name)
        self._gates.append(gate)
        self._fanins.append((a >> 1, b >> 1))
        self._labels.append(name)
        return 2 * len(self._gates) - 2

    def include(self, circuit: Circuit, sources: Sequence[int]) -> list[int]:
        """Copy a circuit's gates, fed by a literal for each of its inputs and states.

        Returns the literals of its outputs, followed by those of its latches' next values.
        """
        structure, literals = circuit.structure, list(sources)
        for gate, fanins in structure.wired_gates():
            literals.append(self.gate([literals[f] for f in fanins], gate.weights, gate.threshold))
        return [literals[node] for node in structure.output_nodes + structure.next_nodes]

    @collector_paused()
    def build(self, *, prune: bool = False, named: bool = True) -> Circuit:
        """Make the circuit; the draft stays usable.

        Args:
            prune: Drop the gates that no output or latch depends on.
            named: False if the input names are placeholders.
        """
        if open_latches := [name for name, n in self._states.items() if n not in self._nexts]:
            raise CircuitError(
                f"no next value for latch {name_list(open_latches)}; give it with set_next"
            )
        sinks = [*self._outputs.values(), *(self._nexts[n] for n in self._states.values())]
        sources = [*self._inputs.values(), *self._states.values()]
        is_kept: Sequence[object] = self._cone(sinks) if prune else self._gates
        kept = list(compress(range(len(is_kept)), is_kept))
        numbers = [0] * len(self._gates)
        for number, node in enumerate(sources + kept):
            numbers[node] = number

        flipped = self._flippable(sinks)
        fanins = list(compress(self._fanins, is_kept))
        gates: list[Any] = list(compress(self._gates, is_kept))
        if flipped:
            for index, node in enumerate(kept):
                if node in flipped or not flipped.isdisjoint(fanins[index]):
                    gates[index] = self._with_flips(node, flipped)
        fanins = [
            (numbers[f[0]], numbers[f[1]]) if len(f) == 2 else tuple([numbers[n] for n in f])
            for f in fanins
        ]
        labels = list(compress(self._labels, is_kept))
        extra: dict[int, int] = {}
        for literal in sinks:
            node = literal >> 1
            if literal not in extra and (not node or (literal & 1 and node not in flipped)):
                extra[literal] = len(sources) + len(gates)
                gates.append(self._kind((-1,), -1) if node else self._kind((), -literal))
                fanins.append((numbers[node],) if node else ())
                labels.append(None)
        sink_nodes = tuple(extra.get(literal, numbers[literal >> 1]) for literal in sinks)
        return Circuit(
            Structure(
                inputs=tuple(self._inputs),
                states=tuple(self._states),
                gates=tuple(gates),
                fanins=tuple(fanins),
                labels=tuple(labels),
                outputs=tuple(self._outputs),
                output_nodes=sink_nodes[: len(self._outputs)],
                next_nodes=sink_nodes[len(self._outputs) :],
                initials=tuple(self._initials.values()),
                named=named,
            )
        )

    def _add(self, gate: Gate | None, fanins: tuple[int, ...], name: str | None) -> int:
        if name is not None:
            if name in self.names:
                raise CircuitError(f"there is already a signal {name!r}; give each its own name")
            self.names.add(name)
        self._gates.append(gate)
        self._fanins.append(fanins)
        self._labels.append(name)
        return 2 * len(self._gates) - 2

    def _kind(self, weights: tuple[Number, ...], threshold: Number) -> Gate:
        """One `Gate` object for all equal gates: large netlists have few kinds."""
        gate = self._kinds.get((weights, threshold))
        if gate is None:
            gate = self._kinds[weights, threshold] = Gate(weights, threshold)
        return gate

    def _cone(self, sinks: Sequence[int]) -> list[object]:
        """For each node, whether it is a gate that a sink depends on."""
        needed = bytearray(len(self._gates))
        for literal in sinks:
            needed[literal >> 1] = 1
        for node in reversed(range(len(needed))):
            if needed[node]:
                for fanin in self._fanins[node]:
                    needed[fanin] = 1
        return [gate and is_needed for gate, is_needed in zip(self._gates, needed, strict=True)]

    def _flippable(self, sinks: Sequence[int]) -> set[int]:
        """Gates that leave only inverted: negating them saves the inverter.

        A named gate is left alone, since its name stands for the value it was given.
        """
        plain = set(sinks)
        nodes = (literal >> 1 for literal in sinks if literal & 1 and literal ^ 1 not in plain)
        return {node for node in nodes if self._gates[node] and self._labels[node] is None}

    def _with_flips(self, node: int, flipped: set[int]) -> Gate:
        gate, fanins = self._gates[node], self._fanins[node]
        assert gate is not None
        if not flipped.isdisjoint(fanins):
            terms = [(w, fanin in flipped) for w, fanin in zip(gate.weights, fanins, strict=True)]
            threshold = gate.threshold - sum(w for w, flip in terms if flip)
            gate = self._kind(tuple(-w if flip else w for w, flip in terms), threshold)
        return gate.negated() if node in flipped else gate
