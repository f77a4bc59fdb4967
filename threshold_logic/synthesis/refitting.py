"""Asking the kernels for another gate that does a gate's job, and making the change."""

from __future__ import annotations

import random
from typing import NamedTuple

import numpy as np

from .cubes import two_levels
from .editing import Editor
from .kernels import windows
from .kernels.compiling import Array
from .kernels.fitting import fit_gate
from .kernels.patterns import CHUNK_LEAVES
from .kernels.simplex import SIMPLEX
from .kernels.wiring import CHUNK
from .limits import Limits
from .netlist import Rule
from .products import product_rules, sum_rule
from .proving import require

_FREE_WEIGHT = 1 << 16
_FIELD = {name: at for at, name in enumerate(windows.WINDOW.names or ())}
_WORK, _LEAVES, _MEMBERS, _SIZE = (_FIELD[name] for name in ("work", "leaves", "members", "size"))


class Reach(NamedTuple):
    """How far a refit looks.

    Attributes:
        leaves: The inputs of a window, which is simulated on all their combinations.
        cone: The signals that a window takes in on its way down to the leaves.
        columns: The signals offered to the linear program.
        readers: The readers of each signal that are looked at for further signals.
        fan_in: The most inputs of a new gate, where the limits allow that many.
        siblings: The other fan-ins of a reader that are asked to take over a gate's job.
        scarcity: How strongly a fit avoids gates that have few readers.
        jitter: How much chance goes into the price of each signal.
    """

    leaves: int = 12
    cone: int = 64
    columns: int = 32
    readers: int = 30
    fan_in: int = 12
    siblings: int = 2
    scarcity: float = 1.0
    jitter: float = 0.3


class Refitter:
    """Refits of the gates of one editor. Each is proved before it stands."""

    def __init__(self, editor: Editor, limits: Limits, reach: Reach, seed: int = 0) -> None:
        self.editor, self.limits = editor, limits
        self._windows = np.zeros(1, windows.WINDOW)
        self._programs = np.zeros(1, SIMPLEX)
        shape = 1 << windows.MOST_LEAVES - CHUNK_LEAVES, windows.SLOTS, CHUNK
        self._values = np.empty(shape, np.uint8)
        window = self._window = self._windows[0]
        self._fields = self._windows.view(np.int64).data
        self._nodes, self._fanins, self._weights = (
            window["node"],
            window["fanins"],
            window["weights"],
        )
        window["seed"], window["patterns"] = seed, _patterns()
        window["max_weight"] = min(limits.max_weight or _FREE_WEIGHT, _FREE_WEIGHT)
        self.set_reach(reach)

    def set_reach(self, reach: Reach) -> None:
        """Change how far later refits look."""
        window = self._window
        self.reach = reach
        window["most_leaves"], window["most_members"] = reach.leaves, reach.cone
        window["most_columns"], window["reach"] = reach.columns, reach.readers
        window["scarcity"], window["jitter"] = reach.scarcity, reach.jitter
        fan_in = min(reach.fan_in, self.limits.max_fan_in or reach.fan_in)
        window["max_fan_in"] = fan_in
        self.working_limits = Limits(fan_in, self.limits.max_weight)

    @property
    def work(self) -> int:
        """A count of the kernels' steps so far, which stands in for time."""
        return self._fields[_WORK]

    def refit(self, node: int, *, without: int = 0, deadline: int | None = None) -> bool:
        """Refit a gate, so that it does not read the node `without` and is in time."""
        editor = self.editor
        latest = editor.deadline(node) if deadline is None else deadline
        hidden = (
            deadline is None and node not in editor.sink_nodes and len(editor.readers[node]) < 4
        )
        opened = hidden and self._open(node, without, latest, with_readers=True)
        if not (opened or self._open(node, without, latest)) or not (rule := self._fit()):
            return False
        if dict(zip(*rule[:2], strict=True)) == dict(zip(*editor.rules[node][:2], strict=True)):
            return False
        self._commit({node: rule}, node, latest)
        return True

    def hand_over(self, node: int, reader: int, sibling: int, held: int) -> bool:
        """Let a reader take a node as the constant `held`, refitting another of its fan-ins."""
        rest, weight = self.editor.rules[reader].without(node)
        rest = rest._replace(threshold=rest.threshold - held * weight)
        latest = self.editor.deadline(sibling)
        if not self._open(sibling, node, latest, with_readers=True, altered=reader, held=held):
            return False
        if not rest.fits(self.limits) or not (rule := self._fit()):
            return False
        self._commit({sibling: rule, reader: rest}, sibling, latest)
        return True

    def as_sum(self, node: int, deadline: int) -> Rule | None:
        """Signals whose weighted sum, less the rule's threshold, is the gate's value itself."""
        editor = self.editor
        if not self._open(node, 0, deadline, linear=True):
            return None
        if rule := self._fit():
            tables = editor.tables((node, *rule.fanins), self._leaves())
            total = np.array((-1, *rule.weights), np.int32) @ tables
            require(bool((total == rule.threshold).all()), "a linear identity")
        return rule

    def rebuild(self, node: int, deadline: int, most_cubes: int) -> bool:
        """Rebuild a gate by its deadline as a sum of products, or the inverse of one."""
        editor = self.editor
        if deadline < 2 or not self._open(node, 0, deadline - 1):
            return False
        slots = slice(1, self._fields[_MEMBERS] + 1)
        early = self._window["early"][slots]
        usable = (early < deadline) & (self._window["copy"][slots] == 0)
        signals = self._nodes[slots][usable].tolist()
        tables = editor.tables([node, *signals], self._leaves())
        found = two_levels(tables, signals, early[usable] < deadline - 1, most_cubes)
        if found is None:
            return False
        cubes, inverted = found
        added = [editor.add(rule, deadline - 1) for rule in product_rules(cubes)]
        rule = sum_rule(cubes, added, inverted)
        fits = all(rule.fits(self.limits) for rule in (rule, *(editor.rules[n] for n in added)))
        if fits:
            self._commit({node: rule}, node, deadline)
        editor.drop_unread(added)
        return fits

    def _open(
        self,
        pivot: int,
        banned: int,
        deadline: int,
        *,
        with_readers: bool = False,
        altered: int = 0,
        held: int = 0,
        linear: bool = False,
    ) -> bool:
        fields = self._fields
        fields[0], fields[1], fields[2], fields[3] = pivot, banned, deadline, with_readers
        fields[4], fields[5], fields[6] = altered, held, linear
        return windows.open_window(self.editor.nodes, self.editor.edges, self._windows)

    def _fit(self) -> Rule | None:
        if not fit_gate(self._windows, self._programs, self._values):
            return None
        size, threshold = self._fields[_SIZE], self._fields[_SIZE + 1]
        fanins, weights = self._fanins[:size].tolist(), self._weights[:size].tolist()
        return Rule(tuple(fanins), tuple(weights), threshold)

    def _leaves(self) -> Array:
        return self._nodes[1 : self._fields[_LEAVES] + 1]

    def _commit(self, changes: dict[int, Rule], pivot: int, latest: int) -> None:
        editor, times = self.editor, self.editor.times
        earliest = 1 + max([times[fanin] for fanin in changes[pivot].fanins], default=0)
        times[pivot] = min(latest, max(times[pivot], earliest))
        inside = self._nodes[self._fields[_LEAVES] + 1 : self._fields[_MEMBERS] + 1]
        editor.prove_and_replace(changes, self._leaves(), set(inside.tolist()))


def _patterns() -> Array:
    """The leaves' values in the first chunk: the first eight count, and the rest are random."""
    counting = np.arange(CHUNK) >> np.arange(CHUNK_LEAVES)[:, None] & 1
    noise = random.Random(0).randbytes((windows.MOST_LEAVES - CHUNK_LEAVES) * CHUNK)
    return np.vstack([counting, np.frombuffer(noise, np.uint8).reshape(-1, CHUNK) & 1])
