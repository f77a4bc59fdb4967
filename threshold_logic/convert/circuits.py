"""Circuits with other ports."""

from __future__ import annotations

from collections.abc import Sequence

from ..core.circuit import Circuit
from ..core.draft import Draft
from ..core.errors import InputError
from ..core.text import name_list


def renamed(circuit: Circuit, names: tuple[str, ...]) -> Circuit:
    """The same gates with other input names."""
    taken = set(names)
    if clash := taken.intersection(circuit.structure.states):
        raise InputError(f"{name_list(sorted(clash))} names a latch; give the input another name")
    labels = tuple(None if label in taken else label for label in circuit.structure.labels)
    return Circuit(circuit.structure._replace(inputs=names, labels=labels, named=True))


def rewired(circuit: Circuit, inputs: Sequence[str], only_output: int | None = None) -> Circuit:
    """A copy with its inputs in another order, or with one output and the gates that it needs."""
    structure, draft = circuit.structure, Draft()
    by_name = {name: draft.input(name) for name in inputs}
    states = list(map(draft.latch, structure.states, structure.initials))
    literals = [*(by_name[name] for name in circuit.inputs), *states]
    for (gate, fanins), label in zip(structure.wired_gates(), structure.labels, strict=True):
        sources = [literals[fanin] for fanin in fanins]
        name = None if label in by_name else label
        literals.append(draft.gate(sources, gate.weights, gate.threshold, name))
    for state, node in zip(states, structure.next_nodes, strict=True):
        draft.set_next(state, literals[node])
    for index, node in enumerate(structure.output_nodes):
        if only_output in (None, index):
            draft.output(circuit.outputs[index], literals[node])
    return draft.build(prune=only_output is not None, named=structure.named)
