"""A netlist that is edited in place, one proved step at a time."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence

import numpy as np

from .kernels import wiring
from .kernels.compiling import Array
from .kernels.windows import MOST_FAN_IN
from .netlist import SOURCE, Netlist, Rule
from .proving import require

_HEAVIEST_SUM = 1 << 24  # the kernels add in 32 bits


class Editor:
    """The gates, who reads them, and the same again as the arrays that the kernels read.

    Every gate has a time later than its fan-ins' and at most `horizon`. Keeping that up takes
    only local changes, and it rules out both loops and too deep a circuit.
    """

    def __init__(self, netlist: Netlist) -> None:
        self.first_gate, self.sinks = netlist.first_gate, netlist.sinks
        self.sink_nodes = {literal >> 1 for literal in netlist.sinks}
        self.rules = [SOURCE] * len(netlist.rules)
        self.readers: list[dict[int, None]] = [{} for _ in netlist.rules]
        self.live = dict.fromkeys(netlist.gate_nodes)
        self.horizon = 0
        self.edges = np.zeros(1, wiring.EDGE)
        self._set_nodes(np.zeros(len(netlist.rules), wiring.NODE))
        self.nodes["fixed"][: self.first_gate] = wiring.OPAQUE
        self.nodes["is_sink"][sorted(self.sink_nodes)] = 1
        self._spaces = [(0, 0)] * len(netlist.rules)  # each node's edges: start and room
        self._edge_count = 1
        self._scratch = (
            np.zeros(2 * wiring.MOST_SIGNALS, np.int64),
            np.zeros((wiring.MOST_SIGNALS, wiring.CHUNK), np.uint8),
            np.zeros(wiring.CHUNK, np.int32),
        )
        self._write({node: netlist.rules[node] for node in self.live})
        for node in self.live:
            self.hasten(node)

    def order(self) -> list[int]:
        """The gates in a topological order."""
        return sorted(self.live, key=self.times.__getitem__)

    def netlist(self) -> Netlist:
        """The circuit as it is now."""
        return Netlist(self.first_gate, self.rules, self.sinks).pruned(self.order())

    def hasten(self, node: int) -> int:
        """Give a gate the earliest time that its fan-ins allow."""
        times = self.times
        time = times[node] = 1 + max([times[f] for f in self.rules[node].fanins], default=0)
        return time

    def deadline(self, node: int) -> int:
        """The latest time that a gate's readers allow."""
        times = self.times
        return min([times[reader] for reader in self.readers[node]], default=self.horizon + 1) - 1

    def depth(self) -> int:
        """Give every gate its earliest time, and return the latest of them."""
        return max(map(self.hasten, self.order()), default=0)

    def schedule(self, horizon: int) -> list[int]:
        """Give every gate its latest time for a depth of `horizon`, or of the present depth.

        Returns the gates by level. Visiting them so and hastening each leaves it all its slack.
        """
        self.horizon = max(self.depth(), min(horizon, len(self.live)))
        order = self.order()
        for node in reversed(order):
            self.times[node] = self.deadline(node)
        return order

    def add(self, rule: Rule, time: int | None = None) -> int:
        """Add a gate that nothing reads yet, at this time or else the earliest."""
        node = len(self.rules)
        if node == len(self.nodes):
            self._set_nodes(np.concatenate([self.nodes, np.zeros(node, wiring.NODE)]))
        self.rules.append(SOURCE)
        self.readers.append({})
        self._spaces.append((0, 0))
        self.live[node] = None
        self._write({node: rule})
        self.times[node] = time or self.hasten(node)
        self._settle([node])
        return node

    def drop_unread(self, candidates: list[int]) -> None:
        """Drop those of these gates that nothing reads, and then what only they read."""
        while candidates:
            node = candidates.pop()
            if not self.readers[node] and node in self.live and node not in self.sink_nodes:
                del self.live[node]
                candidates += self.rules[node].fanins
                self._write({node: SOURCE})

    def replace(self, changes: Mapping[int, Rule]) -> None:
        """Make a change that the caller has proved, and drop the gates that it leaves unread."""
        former = [fanin for node in changes for fanin in self.rules[node].fanins]
        self._write(changes)
        self._settle(changes)
        self.drop_unread(former)

    def prove_and_replace(
        self, changes: Mapping[int, Rule], leaves: Array, inside: Collection[int]
    ) -> None:
        """Make a change within a window, checking on every row that nothing outside can tell."""
        reached, seen = dict.fromkeys(changes), []
        pending = list(changes)
        while pending:
            node = pending.pop()
            readers = [reader for reader in self.readers[node] if reader in inside]
            if node in self.sink_nodes or len(readers) < len(self.readers[node]):
                seen.append(node)  # it must not change, so it passes no change on
            else:
                pending += [reader for reader in readers if reader not in reached]
                reached.update(dict.fromkeys(readers))
        former = [fanin for node in changes for fanin in self.rules[node].fanins]
        before = self.tables(seen, leaves).tobytes()
        self._write(changes)
        require(self.tables(seen, leaves).tobytes() == before, "resubstitution")
        self._settle(changes)
        self.drop_unread(former)

    def tables(self, nodes: Sequence[int], leaves: Array) -> Array:
        """The value of each node on every combination of the leaves."""
        tables = np.empty((len(nodes), max(1 << len(leaves), wiring.CHUNK)), np.uint8)
        watched = np.array(nodes, np.int64)
        enclosed = wiring.observe(self.nodes, self.edges, leaves, watched, *self._scratch, tables)
        require(enclosed or not len(leaves), "a window")
        return tables

    def _set_nodes(self, nodes: Array) -> None:
        self.nodes = nodes
        self.times, self.fixed = memoryview(nodes["time"]), memoryview(nodes["fixed"])

    def _write(self, changes: Mapping[int, Rule]) -> None:
        packed: list[int] = []
        for node, rule in changes.items():
            for fanin in self.rules[node].fanins:
                del self.readers[fanin][node]
            fanins, weights, threshold = self.rules[node] = rule
            for fanin in fanins:
                self.readers[fanin][node] = None
            size = len(fanins)
            if size > self._spaces[node][1]:
                self._spaces[node] = self._edge_count, size + size // 2
                self._edge_count += size + size // 2
            self.fixed[node] = wiring.TOO_WIDE if size > MOST_FAN_IN else 0
            if sum(map(abs, (threshold, *weights))) > _HEAVIEST_SUM:
                self.fixed[node], weights, threshold = wiring.OPAQUE, (0,) * size, 0
            packed += (node, self._spaces[node][0], size, threshold, *fanins, *weights)
        if self._edge_count > len(self.edges):
            self.edges = np.concatenate([self.edges, np.zeros(self._edge_count, wiring.EDGE)])
        wiring.set_gates(self.nodes, self.edges, np.array(packed, np.int64))

    def _settle(self, changed: Iterable[int]) -> None:
        """Move fan-ins earlier until each is before its reader; round a loop, that never ends."""
        times, pending = self.times, list(changed)
        while pending:
            node = pending.pop()
            for fanin in self.rules[node].fanins:
                if times[fanin] >= times[node]:
                    require(fanin >= self.first_gate and times[node] > 1, "the order of gates")
                    times[fanin] = times[node] - 1
                    pending.append(fanin)
