"""One sweep over a miter: cuts settle most candidates, and the solver is asked about the rest."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Container, Iterator
from typing import NamedTuple

from ..deadline import Deadline
from ..solver import Assignment, Solver
from .classes import Classes, RowFound
from .cuts import cut_lists, cut_tables
from .graph import NONE, empty_table
from .merging import sweep_nodes
from .signatures import WORDS

_ROWS_A_STEP = 1 << 22
_LIGHT_STEP = 1024
_PER_STRETCH, _PER_INNER_NODE = 20, 0.1  # the work of cuts, for `Deadline.spend`
_LARGE_MITER = 20_000  # nodes; from here it pays to simulate counterexamples in batches
# A solver that holds much that is no longer asked about wastes its decisions there.
_QUESTIONS_A_SOLVER, _LARGE_SOLVER = 100, 2000


class Effort(NamedTuple):
    """How hard a sweep tries on each node."""

    tries: int  # twins to try on cuts
    leaves: int  # of a cut
    inner_nodes: int  # of a cut
    conflicts: int  # of one question to the solver


_NO_CUTS, _LIGHT = Effort(0, 0, 0, 0), Effort(tries=4, leaves=10, inner_nodes=30, conflicts=0)


def sweep_light_edits(classes: Classes, deadline: Deadline) -> None:
    """Merge the second circuit into the first by small cuts alone, for as long as that works.

    Where one is a light edit of the other this finishes, and the first's own near-twins are
    never looked into.
    """
    nodes, sweep = classes.nodes, _stretch_sweeper(classes, deadline)
    node, _ = sweep(classes.source_count + 1, classes.second, _NO_CUTS)
    effort = _LIGHT
    while node < len(nodes):
        deadline.check()
        start, stop = node, min(node + _LIGHT_STEP, len(nodes))
        node, _ = sweep(start, stop, effort)
        if (nodes["alias"][start:stop] >= 2 * classes.second).mean() >= 0.5:
            effort = _NO_CUTS
    classes.compact()


def _stretch_sweeper(
    classes: Classes, deadline: Deadline
) -> Callable[[int, int, Effort], tuple[int, int]]:
    """`sweep_nodes` from one node to another, with what it keeps from call to call."""
    arrays = classes.nodes, empty_table(classes.nodes), cut_lists(), cut_tables()
    visits = classes.nodes["visit"]

    def sweep(start: int, stop: int, effort: Effort) -> tuple[int, int]:
        before = int(visits[0])
        result = sweep_nodes(*arrays, start, stop, *effort)
        searches = int(visits[0]) - before
        deadline.spend(_PER_STRETCH + searches * effort.inner_nodes * _PER_INNER_NODE)
        return result

    return sweep


class Sweeper:
    """Merges what it can prove equal, from the sources towards the outputs.

    The solver is asked only about the `wanted` nodes, if those are given.
    """

    def __init__(
        self,
        classes: Classes,
        effort: Effort,
        deadline: Deadline,
        wanted: Container[int] | None = None,
    ) -> None:
        self._wanted = range(len(classes.nodes)) if wanted is None else wanted
        self._classes, self._effort, self._deadline = classes, effort, deadline
        self._solver, self._questions = Solver(classes, deadline), 0
        self._counterexamples: list[Assignment] = []
        self._setbacks: Counter[int] = Counter()  # per class, since its last success

    def run(self) -> Iterator[None]:
        """Sweep every node once, then try the pairs of outputs that remain; yield now and then."""
        yield from self.sweep()
        self._classes.compact()
        self._solver, self._questions = Solver(self._classes, self._deadline), 0
        yield from self._try_outputs()
        self._classes.compact()
        yield

    def sweep(self, start: int = 0) -> Iterator[None]:
        """Only sweep, which leaves the nodes their numbers. It may be done again."""
        self._classes.nodes["reader"] = self._classes.nodes["doubt"] = 0
        size, sweep = len(self._classes.nodes), _stretch_sweeper(self._classes, self._deadline)
        node = max(start, self._classes.source_count + 1)
        step = _ROWS_A_STEP >> self._effort.leaves
        while node < size:
            yield
            node, twin = sweep(node, min(node + step, size), self._effort)
            if twin != NONE and (node not in self._wanted or self._settle(node, twin)):
                node += 1
        self._refine()

    def _settle(self, node: int, twin: int) -> bool:
        """Ask the solver about a node and a twin. False if the node deserves another try."""
        nodes = self._classes.nodes
        this = nodes[node]
        leader = int(this["leader"])
        literal = 2 * twin + int(this["phase"] ^ nodes["phase"][twin])
        differ = self._differ(2 * node, literal, leader)
        if differ is None:
            this["doubt"] += 1
        elif not differ:
            this["alias"] = literal
        else:
            self._counterexamples.append(self._solver.assigned())
            # With no other twin to try, the node need not wait for the simulation.
            only_twin = this["twin"] == leader
            if not only_twin or len(self._counterexamples) == WORDS or len(nodes) < _LARGE_MITER:
                self._refine()
            return bool(only_twin)
        return True

    def _try_outputs(self) -> Iterator[None]:
        pairs = self._classes.pairs
        for index in self._classes.shallowest_first():
            a, b = pairs[index].tolist()
            differ = self._differ(a, b, NONE)
            if differ:
                raise RowFound(self._solver.row())
            if differ is not None:
                self._classes.mark_proved(index)
            yield

    def _differ(self, a: int, b: int, group: int) -> bool | None:
        """The solver's answer. A group that it keeps failing on is asked about ever less."""
        setbacks = self._setbacks[group]
        answer = None
        if setbacks < 3 or setbacks.bit_count() == 1:
            if self._questions > _QUESTIONS_A_SOLVER and len(self._solver) > _LARGE_SOLVER:
                self._solver, self._questions = Solver(self._classes, self._deadline), 0
            self._questions += 1
            answer = self._solver.differ(a, b, self._effort.conflicts)
        self._setbacks[group] = setbacks + 1 if answer is None else 0
        return answer

    def _refine(self) -> None:
        if self._counterexamples:
            self._classes.refine(self._counterexamples)
            self._counterexamples = []
