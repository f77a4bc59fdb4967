"""Comparing two circuits: what is best done on their gates, before the search of their miter."""

from __future__ import annotations

import random
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice

from threshold_logic.core import Circuit
from threshold_logic.lowering import LogicNetwork, Lowered
from threshold_logic.lowering.adders import adder_count
from threshold_logic.lowering.forms import positive_form

from .algebra.trees import adder_miter
from .aligning import align, is_wide, wide_gates
from .deadline import Deadline
from .exhaustive import is_tiny
from .matching import Matching
from .miter import Miter, OtherForms, Side, join
from .search import find_row
from .sums import shared_sums

_MOST_TRIED_ROWS = 32
# In terms. Cuts see through shorter sums, and often do better on the gates as they are.
_LONG_SUM, _SHORT_SUM = 24, 8
_FEW_ADDER_NODES, _MOST_ADDER_NODES = 30_000, 600_000
_MANY_WIRES = 500  # of wide gates
_FEW_DIAGRAM_NODES, _MOST_DIAGRAM_NODES = 150_000, 1_500_000  # over all the wide gates


def circuit_difference(
    first: Circuit, second: Circuit, matching: Matching, deadline: Deadline
) -> list[int] | None:
    """A row of the shared inputs on which two circuits differ."""
    count = len(matching.inputs)
    sides = (
        Side(first, matching.first, range(len(first.outputs)), {}, {}),
        Side(second, matching.second, matching.outputs, {}, {}),
    )
    wide = [list(filter(is_wide, circuit.structure.gates)) for circuit in (first, second)]
    # A wide gate takes far longer to lower than to evaluate.
    is_dear = sum(len(gate.weights) for gates in wide for gate in gates) > _MANY_WIRES
    if is_dear and (row := _first_differing(sides, _random_rows(count), deadline)):
        return row
    first_form = _with_sums(sides, _LONG_SUM) if any(wide) else sides
    miter, *lowered = join(LogicNetwork(count), *first_form)
    if all(wide) and miter.pairs and not is_tiny(miter.network):
        sides, hints = _aligned(sides, lowered, deadline)
        if row := _first_differing(sides, _hinted_rows(sides[1], hints, count), deadline):
            return row
        if any(side.stand_ins for side in sides):
            miter = join(LogicNetwork(count), *sides)[0]
    unfolded = _unfolded_forms(sides, count, len(miter.network))
    by_gates = partial(_by_gates, sides, count) if any(wide) else None
    # Where adder trees are far larger than the usual lowering, the gates are no sums.
    most_nodes = min(_FEW_ADDER_NODES + 3 * len(miter.network), _MOST_ADDER_NODES)
    in_adders = partial(adder_miter, *sides, count, most_nodes, deadline)
    return find_row(miter, deadline, OtherForms(unfolded, by_gates, in_adders))


def _by_gates(sides: tuple[Side, Side], inputs: int) -> tuple[Miter, set[int]]:
    miter, *lowered = join(LogicNetwork(inputs), *sides)
    return miter, {literal >> 1 for side in lowered for literal in side.node_literals}


def _with_sums(sides: tuple[Side, Side], least_terms: int) -> tuple[Side, Side]:
    first, second = (side._replace(sums=shared_sums(side.circuit, least_terms)) for side in sides)
    return first, second


def _aligned(
    sides: tuple[Side, Side], lowered: list[Lowered], deadline: Deadline
) -> tuple[tuple[Side, Side], list[dict[int, int]]]:
    """The sides with stand-ins from each other, and hints about the second's nodes."""
    first, second = sides
    ours, theirs = wide_gates(first.circuit, lowered[0]), wide_gates(second.circuit, lowered[1])
    late = align(theirs, ours, deadline)
    # A gate of the second that reads fewer signals than its partner must be the model.
    early = align(ours, [gate for gate in theirs if gate.node not in late.stand_ins], deadline)
    sides = first._replace(stand_ins=early.stand_ins), second._replace(stand_ins=late.stand_ins)
    return sides, late.hints


def _unfolded_forms(
    sides: tuple[Side, Side], inputs: int, first_size: int
) -> Iterator[Miter | None]:
    """The miter with small diagrams and shared sums, then large ones; `None` for nothing new."""
    sizes, summed = {first_size}, _with_sums(sides, _SHORT_SUM)
    for pair, budget in (summed, _FEW_DIAGRAM_NODES), (sides, _MOST_DIAGRAM_NODES):
        miter = _unfolded(pair, inputs, budget)
        if miter is None or len(miter.network) in sizes:
            yield None
        else:
            sizes.add(len(miter.network))
            yield miter


def _unfolded(sides: tuple[Side, Side], inputs: int, budget: int) -> Miter | None:
    """The miter with wide gates as decision diagrams, within a budget of nodes.

    A gate's diagram is larger than its adder tree, but suits the solver, and the miter's own
    diagram stays small in any order of the inputs.
    """
    adders = sum(
        adder_count(positive_form(gate).weights)
        for side in sides
        for node, gate in enumerate(side.circuit.structure.gates, side.circuit.structure.first_gate)
        if node not in side.sums and is_wide(gate)
    )
    network = LogicNetwork(inputs)
    if adders and budget // adders > network.adder_cost:
        network.adder_cost = budget // adders
    elif not any(side.sums for side in sides):
        return None
    return join(network, *sides)[0]


def _random_rows(inputs: int) -> Iterator[list[int]]:
    generator = random.Random(0)
    while True:
        yield generator.choices((0, 1), k=inputs)


def _hinted_rows(side: Side, hints: list[dict[int, int]], inputs: int) -> Iterator[list[int]]:
    """Rows in which the inputs among the hinted nodes have their hinted values."""
    for hint, row in zip(hints, _random_rows(inputs), strict=False):
        for node, position in enumerate(side.inputs):
            row[position] = hint.get(node, row[position])
        yield row


def _first_differing(
    sides: tuple[Side, Side], rows: Iterable[list[int]], deadline: Deadline
) -> list[int] | None:
    for row in islice(rows, _MOST_TRIED_ROWS):
        deadline.check()
        if _outputs(sides[0], row) != _outputs(sides[1], row):
            return row
    return None


def _outputs(side: Side, row: list[int]) -> list[int]:
    values = dict(zip(side.circuit.inputs, (row[p] for p in side.inputs), strict=True))
    outputs = list(side.circuit.evaluate(values).values())
    return [outputs[position] for position in side.outputs]
