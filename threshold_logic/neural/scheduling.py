"""Which layer each gate goes in, so that few wires have to be carried across a layer.

A node made in layer l and last read in layer r costs r - l - 1 pass-through units. Minimising
their total is a linear program whose constraints are all differences of two layers, so its
optimum is whole.
"""

from __future__ import annotations

from collections.abc import Sequence

from ..core.circuit import Circuit, Structure
from ..core.figures import node_levels

# Past this many wires whose length is in question, the better of earliest and latest is taken.
_MOST_PROGRAM_ROWS = 60_000


def schedule(circuit: Circuit) -> tuple[list[int], int]:
    """Each node's layer, with the inputs in layer 0, and the number of layers."""
    structure = circuit.structure
    earliest = node_levels(circuit, least_fan_in=0)
    depth = max([1, *earliest])
    if (latest := _latest(structure, depth)) == earliest:
        return earliest, depth
    candidates = [earliest, latest, *_solved(structure, earliest, latest, depth)]
    return min(candidates, key=lambda c: sum(last_layers(structure, c, depth)) - sum(c)), depth


def last_layers(structure: Structure, layers: Sequence[int], depth: int) -> list[int]:
    """For each node, the last layer that has to hold its value."""
    last = list(layers)
    for node, fanins in enumerate(structure.fanins, structure.first_gate):
        for fanin in fanins:
            last[fanin] = max(last[fanin], layers[node] - 1)
    for node in structure.output_nodes:
        last[node] = depth
    return last


def _latest(structure: Structure, depth: int) -> list[int]:
    first = structure.first_gate
    layers = [depth] * (first + len(structure.gates))
    for node in reversed(range(first, len(layers))):
        for fanin in structure.fanins[node - first]:
            layers[fanin] = min(layers[fanin], layers[node] - 1)
    return [0] * first + layers[first:]


def _solved(
    structure: Structure, earliest: list[int], latest: list[int], depth: int
) -> list[list[int]]:
    """The best schedule, unless the program is too large."""
    count = len(earliest)
    # Variable v is node v's layer, and variable count + v the last layer that holds it.
    lower = earliest + last_layers(structure, earliest, depth)
    upper = latest + last_layers(structure, latest, depth)
    wires = [
        (f, n) for n, fanins in enumerate(structure.fanins, structure.first_gate) for f in fanins
    ]
    rows = [(node, fanin, 1) for fanin, node in wires if lower[node] - upper[fanin] < 1]
    rows += [(count + f, node, -1) for f, node in wires if lower[count + f] - upper[node] < -1]
    if len(rows) > _MOST_PROGRAM_ROWS:
        return []
    layers = _minimise([-1] * count + [1] * count, lower, upper, rows)[:count]
    in_range = all(lower[v] <= layers[v] <= upper[v] for v in range(count))
    return [layers] if in_range and all(layers[f] < layers[node] for f, node in wires) else []


def _minimise(
    costs: list[int], lower: list[int], upper: list[int], rows: list[tuple[int, int, int]]
) -> list[int]:
    """Solve with `x[a] - x[b] >= gap` for each row (a, b, gap)."""
    import highspy
    import numpy as np

    table = np.array(rows, np.int32).reshape(-1, 3)
    solver = highspy.Highs()
    solver.silent()
    solver.setOptionValue("solver", "simplex")
    solver.addCols(len(costs), costs, lower, upper, 0, [], [], [])
    solver.addRows(
        len(rows),
        table[:, 2].astype(float),
        np.full(len(rows), np.inf),
        2 * len(rows),
        np.arange(0, 2 * len(rows), 2, dtype=np.int32),
        table[:, :2].ravel(),
        np.tile([1.0, -1.0], len(rows)),
    )
    solver.run()
    return [round(value) for value in solver.getSolution().col_value]
