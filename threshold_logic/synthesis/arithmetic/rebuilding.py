"""The pass: recognise the arithmetic, plan it under the limits, and write the circuit again."""

from __future__ import annotations

from math import inf

from threshold_logic.blocks.digits import LEAST_FAN_IN, LEAST_WEIGHT, Style, Terms
from threshold_logic.core import Circuit, Gate
from threshold_logic.core.collector import collector_paused
from threshold_logic.core.draft import FALSE, Draft
from threshold_logic.synthesis.limits import Limits

from .cells import CHOICE, XOR
from .designing import Design, best_design
from .heaps import Heap
from .recognition import Recognised, recognise
from .substituting import SubstitutingSums
from .summing import BuiltHeap, shape_of

_MOST_COPIED = 16  # gates inside one cell


@collector_paused()
def rebuild_arithmetic(circuit: Circuit, limits: Limits, objective: str = "gates") -> Circuit:
    """Rebuild adders, multipliers, counters, comparators, parities and symmetric functions.

    Every step is an identity that was proved on its own, so the result needs no further
    check. The new gates keep the limits on weight and fan-in, however they are later inverted.
    Other gates stay, and count towards `max_depth` as what mapping is expected to leave of them.

    Args:
        circuit: Any circuit. Arithmetic is looked for among its gates of up to eight inputs.
        limits: The bounds on the new gates, and the depth to aim for.
        objective: `"gates"`, or `"depth"` for the fewest levels.

    Returns:
        An equivalent circuit with the same ports and latches; `circuit` itself if there is
        nothing to rebuild, or if the limits leave no room for a full adder.
    """
    if (limits.max_weight or inf) < LEAST_WEIGHT or (limits.max_fan_in or inf) < LEAST_FAN_IN:
        return circuit
    found = recognise(circuit)
    if not found.network.heaps:
        return circuit
    depth = 0 if objective == "depth" else inf if limits.max_depth is None else limits.max_depth
    result = _Writer(found, limits, best_design(found, limits, depth)).circuit()
    kept = all(map(limits.allows, set(result.structure.gates)))
    return result if kept or not all(map(limits.allows, set(circuit.structure.gates))) else circuit


class _Writer:
    """Writes heaps by their plans, and the rest as the gates that it was where those still fit."""

    def __init__(self, found: Recognised, limits: Limits, design: Design) -> None:
        self._found, self._limits, self._design = found, limits, design
        self._network = design.network
        self._draft = Draft()
        self._made = {0: FALSE}  # by node of the network, its literal in the draft
        self._forms: dict[int, Terms] = {}
        self._chosen: dict[int, tuple[Heap, BuiltHeap]] = {}
        self._shown = {x >> 1 for reads in self._network.operands.values() for x in reads}
        self._shown.update(x >> 1 for x in self._network.sinks)
        self._origins: dict[int, int] = {}
        for position, literal in enumerate(found.opened.literals):
            self._origins.setdefault(literal >> 1, position)

    def circuit(self) -> Circuit:
        opened, draft = self._found.opened, self._draft
        structure = opened.circuit.structure
        inputs = [draft.input(name) for name in structure.inputs]
        states = list(map(draft.latch, structure.states, structure.initials))
        self._made.update(enumerate(inputs + states, 1))
        for step in self._network.order:
            if isinstance(step, Heap):
                self._write_heap(step)
            else:
                self._made[step] = self._written(step)
        sinks = list(map(self._literal, self._network.sinks))
        for name, literal in zip(structure.outputs, sinks, strict=False):
            draft.output(name, literal)
        for state, literal in zip(states, sinks[len(structure.outputs) :], strict=True):
            draft.set_next(state, literal)
        return draft.build(prune=True, named=structure.named)

    def _literal(self, literal: int) -> int:
        return self._made[literal >> 1] ^ (literal & 1)

    def _sums(self, style: Style) -> SubstitutingSums:
        room = Style(self._limits.max_weight, self._limits.max_fan_in)
        return SubstitutingSums(self._draft, style, room, self._forms)

    def _write_heap(self, heap: Heap) -> None:
        sums = self._sums(self._design.choice[heap].style)
        columns = [list(map(self._literal, column)) for column in heap.columns]
        built = BuiltHeap(sums, shape_of(heap), columns)
        for literal, made in zip(heap.outputs(), built.outputs, strict=True):
            self._made[literal >> 1] = made ^ (literal & 1)
            if literal >> 1 in self._shown:  # it has a gate in any case
                self._forms.pop(made & ~1, None)
        self._chosen |= dict.fromkeys(heap.chosen, (heap, built))

    def _written(self, node: int) -> int:
        if node in self._chosen:
            heap, built = self._chosen[node]
            place, flip, otherwise = heap.chosen[node]
            enable = self._literal(heap.enable)
            terms = (
                built.enabled_digit(place, enable),
                enable ^ 1,
                self._literal(otherwise) ^ flip,
            )
            return self._draft.gate(terms, (2, 1, 1), 1) ^ flip
        if node in self._design.counted_xors and self._limits.max_fan_in is None:
            a, b = map(self._literal, self._network.operands[node])
            return self._sums(Style()).bit([(a, 1), (b, 1), (self._draft.and_((a, b)), -2)])
        is_new = self._network.definitions.get(node) is not self._found.cover.definitions.get(node)
        if not is_new and (original := self._as_it_was(node)) is not None:
            return original
        operation, operands, inverse = self._network.definitions[node]
        literals = list(map(self._literal, operands))
        if operation == XOR:
            return self._draft.parity(literals)
        if operation == CHOICE:
            select, then, otherwise = literals
            return self._draft.ite(select, then, otherwise)
        return self._draft.at_least(2, literals) ^ inverse

    def _as_it_was(self, node: int) -> int | None:
        """Copy the circuit's gate for a node, with the gates below it that the cover skipped."""
        opened, needed, stack = self._found.opened, dict[int, int](), [node]
        while stack:
            other = stack.pop()
            if other in self._made or other in needed:
                continue
            skipped = other == node or other not in self._found.cover.readers
            if not skipped or other not in self._origins or len(needed) > _MOST_COPIED:
                return None
            needed[other] = position = self._origins[other]
            stack += [x >> 1 for x in opened.fanins(position)]
        structure = opened.circuit.structure
        for other, position in sorted(needed.items(), key=lambda item: item[1]):
            gate = structure.gates[position - structure.first_gate]
            label = structure.labels[position - structure.first_gate]
            literals = self._upright(gate, list(map(self._literal, opened.fanins(position))))
            copy = self._draft.gate(literals, gate.weights, gate.threshold, label)
            self._made[other] = copy ^ (opened.literals[position] & 1)
        return self._made[node]

    def _upright(self, gate: Gate, literals: list[int]) -> list[int]:
        """Inverted inputs shift a threshold, so a gate near the limit gets real inverters."""
        if self._limits.max_weight is not None and any(x & 1 for x in literals):
            weights, threshold = gate.integer_form()
            threshold -= sum(w for w, x in zip(weights, literals, strict=True) if x & 1)
            if abs(threshold) > self._limits.max_weight:
                return [self._draft.or_([x]) if x & 1 else x for x in literals]
        return literals
