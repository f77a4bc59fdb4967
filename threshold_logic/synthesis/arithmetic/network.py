"""Heaps and the nodes between them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import count
from typing import NamedTuple, TypeAlias

from .cells import AND, CHOICE, MAJORITY, XOR, Definition
from .heaps import Heap

Step: TypeAlias = int | Heap  # a node that stays as it is, or a heap

# What mapping is expected to leave of a node that it cannot merge into its reader, and otherwise.
_GATES = {AND: (1, 0.3), MAJORITY: (1, 0.5), XOR: (2, 2), CHOICE: (2, 1.5)}


class Network(NamedTuple):
    """A circuit as steps."""

    order: list[Step]  # each after those that it reads
    operands: dict[int, list[int]]  # for each node that stays, the literals that it reads
    definitions: dict[int, Definition]  # also of the nodes in heaps, but not of wide gates
    sinks: list[int]
    first_gate: int
    opened_nodes: int  # in the AND network, whose unused nodes keep their numbers too

    @property
    def heaps(self) -> list[Heap]:
        """The heaps, each after those that it reads."""
        return [step for step in self.order if isinstance(step, Heap)]

    def reads(self, step: Step) -> list[int]:
        """The literals that a step reads."""
        return step.inputs() if isinstance(step, Heap) else self.operands[step]

    def fresh_literals(self) -> Iterator[int]:
        """Literals of nodes that are not in use."""
        used = [
            self.opened_nodes,
            *self.definitions,
            *(n for s in self.order for n in outputs_of(s)),
        ]
        return count(2 * max(used) + 2, 2)

    def below(self, literals: Iterable[int], steps: Iterable[Step]) -> set[Step]:
        """Of some steps, those that the literals depend on through no others."""
        owners = {node: step for step in steps for node in outputs_of(step)}
        needed, stack = set[Step](), list(literals)
        while stack:
            if (step := owners.get(stack.pop() >> 1)) is not None and step not in needed:
                needed.add(step)
                stack += self.reads(step)
        return needed

    def pruned(self) -> Network:
        """Without the steps that no sink depends on."""
        needed = self.below(self.sinks, self.order)
        operands = {node: literals for node, literals in self.operands.items() if node in needed}
        return self._replace(order=[s for s in self.order if s in needed], operands=operands)

    def rough_gates(self, steps: Collection[Step]) -> float:
        """About how many gates some steps take, with a gate for each output of a heap."""
        reads = Counter(x >> 1 for s in steps if isinstance(s, int) for x in self.operands[s])
        reads.update(x >> 1 for s in steps if isinstance(s, Heap) for x in s.inputs() * 2)
        gates = 0.0
        for step in steps:
            if isinstance(step, Heap):
                gates += len(step.outputs())
            elif (definition := self.definitions.get(step)) is not None:
                gates += rough_cost(definition, merges=reads[step] == 1)
        return round(gates, 1)  # the order of a set must not show


def rough_cost(definition: Definition, *, merges: bool) -> float:
    """The gates that mapping is expected to leave of a node."""
    return _GATES[definition.operation][merges]


def outputs_of(step: Step) -> list[int]:
    """The nodes that a step drives."""
    return [literal >> 1 for literal in step.outputs()] if isinstance(step, Heap) else [step]
