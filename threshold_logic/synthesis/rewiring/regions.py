"""Cutting a netlist into regions, walking each, and putting it back."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np

from threshold_logic.core.collector import collector_paused

from ..editing import Editor
from ..kernels.compiling import Record
from ..kernels.simplex import SIMPLEX
from ..limits import Limits
from ..netlist import Netlist, Rule
from ..proving import require
from .sampling import first_rows
from .solver import SOLVER
from .state import HEAVIEST_SUM, NEVER, NODES, STATE, WIDTH
from .walking import walk

_MOST_GATES = 1500  # of a region
_WORK_PER_GATE = 150_000  # with less, smaller regions do better: their counterexamples cost less
_LEAST_GATES = 100
_SLICE = 50_000_000  # of work between two chances for Ctrl-C


@collector_paused()
def rewire(
    netlist: Netlist,
    limits: Limits,
    depth: int | None,
    work: int,
    seed: int = 0,
    spend: Callable[[int], None] = lambda work: None,
) -> Netlist:
    """A netlist with no more gates, within `depth` or else the present one.

    It takes about `work` steps, and reports them to `spend` as it goes.
    """
    editor = Editor(netlist)
    editor.schedule(depth if depth is not None else 2 * editor.depth())
    share = work // max(len(editor.live), 1)
    size = _MOST_GATES if share > _WORK_PER_GATE else _LEAST_GATES
    for gates in _regions(editor, size, backwards=bool(seed & 1)):
        live = [node for node in gates if node in editor.live]
        for node in live:
            editor.hasten(node)
        if held := [node for node in live if _can_hold(editor.rules[node])]:
            region = _Region(editor, held, limits, seed)
            for steps in region.walk(share * len(held)):
                spend(steps)
            region.put_back()
    return editor.netlist()


def _can_hold(rule: Rule) -> bool:
    total = sum(map(abs, (rule.threshold, *rule.weights)))
    return len(rule.fanins) <= WIDTH and total <= HEAVIEST_SUM


def _regions(editor: Editor, size: int, *, backwards: bool) -> list[list[int]]:
    """Runs of a depth-first order, so that cones stay together and fan-ins come first."""
    count = -(-len(editor.live) // size)
    regions: list[list[int]] = [[]]
    signals: set[int] = set()
    seen = set(range(editor.first_gate))
    stack = [literal >> 1 for literal in editor.sinks][:: 1 if backwards else -1]
    while stack:
        if (node := stack.pop()) < 0:
            if count * len(regions[-1]) >= len(editor.live) or len(signals) > NODES - WIDTH - 2:
                regions.append([])
                signals.clear()
            regions[-1].append(~node)
            signals.update((~node, *editor.rules[~node].fanins[:WIDTH]))
        elif node not in seen:
            seen.add(node)
            stack += [~node, *editor.rules[node].fanins]
    return regions


class _Region:
    """Some gates as a network of their own. The times of the gates around it stay as they are,
    which rules out both loops and too deep a circuit.
    """

    def __init__(self, editor: Editor, gates: list[int], limits: Limits, seed: int) -> None:
        self._editor = editor
        sources = sorted({f for node in gates for f in editor.rules[node].fanins} - set(gates))
        self._nodes = [0, *sources, *gates]
        self._states = np.zeros(1, STATE)
        state: Record = self._states[0]
        state["sources"], state["nodes"], state["seed"] = len(sources) + 1, len(self._nodes), seed
        state["max_fan_in"] = min(limits.max_fan_in or WIDTH, WIDTH)
        state["max_weight"] = min(limits.max_weight or HEAVIEST_SUM, HEAVIEST_SUM)
        state["level"][1 : len(sources) + 1] = [editor.times[node] for node in sources]
        rows = first_rows(len(sources), seed)
        state["words"] = words = rows.shape[1]
        state["is_exhaustive"] = 64 * words >= 1 << len(sources)
        state["values"][1 : len(sources) + 1, :words] = rows
        self._copy_gates(state, gates)

    def walk(self, work: int) -> Iterator[int]:
        """Walk, yielding the work of each slice."""
        scratch = np.zeros(1, SIMPLEX), np.zeros(1, SOLVER)
        for start in range(0, max(work, 1), _SLICE):
            stop = min(start + _SLICE, work)
            require(walk(self._states, *scratch, stop), "rewiring")
            yield stop - start

    def put_back(self) -> None:
        """Write the gates to the editor."""
        state, nodes, changes = self._states[0], self._nodes, {}
        for place in state["order"][state["sources"] : state["live"]].tolist():
            size = state["size"][place]
            fanins = tuple(nodes[fanin] for fanin in state["fanins"][place, :size].tolist())
            weights = tuple(state["weights"][place, :size].tolist())
            changes[nodes[place]] = Rule(fanins, weights, int(state["threshold"][place]))
            self._editor.times[nodes[place]] = int(state["level"][place])
        self._editor.replace(changes)

    def _copy_gates(self, state: Record, gates: list[int]) -> None:
        editor, inside = self._editor, set(gates)
        places = {node: place for place, node in enumerate(self._nodes)}
        state["deadline"] = NEVER
        for node in gates:
            place, (fanins, weights, threshold) = places[node], editor.rules[node]
            edges = sorted(zip(weights, fanins, strict=True), key=lambda edge: -abs(edge[0]))
            state["size"][place], state["threshold"][place] = len(edges), threshold
            state["fanins"][place, : len(edges)] = [places[fanin] for _, fanin in edges]
            state["weights"][place, : len(edges)] = [weight for weight, _ in edges]
            outside = [editor.times[r] - 1 for r in editor.readers[node] if r not in inside]
            if outside or node in editor.sink_nodes:
                state["deadline"][place] = min(outside, default=editor.horizon)
