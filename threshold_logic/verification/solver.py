"""CaDiCaL on the part of a logic network that its questions reach."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol

from threshold_logic.lowering import SOURCE_NODE

from .clauses import node_clauses
from .deadline import Deadline

_FIRST_SLICE = 100  # conflicts
# In the units of `Deadline.spend`.
_SLICE_WORK = 50_000
_PER_CALL, _PER_NODE, _PER_CONFLICT, _PER_PROPAGATION = 20, 3, 12, 0.1


class Assignment(NamedTuple):
    """Values for some of the sources."""

    positions: list[int]
    values: list[int]


class Nodes(Protocol):
    """The arrays of a `LogicNetwork`, or anything laid out like them."""

    @property
    def source_count(self) -> int: ...
    @property
    def kinds(self) -> Sequence[int]: ...
    @property
    def left(self) -> Sequence[int]: ...
    @property
    def right(self) -> Sequence[int]: ...


class Solver:
    """Answers questions about a network's literals, loading each node when first needed.

    Call `solve` from `Deadline.in_worker`.
    """

    def __init__(self, network: Nodes, deadline: Deadline) -> None:
        from pysat.solvers import Cadical195

        self._source_count, self._deadline = network.source_count, deadline
        self._nodes = network.kinds, network.left, network.right
        self._cadical = Cadical195(bootstrap_with=[(-1,)])
        self._variables = {0: 1}
        self._sources: dict[int, int] = {}  # the variable of each loaded source, by position
        self._work = 0.0

    def __len__(self) -> int:
        return len(self._variables)

    def require_any(self, literals: Iterable[int]) -> None:
        """From now on, one of the literals must be true."""
        self._cadical.add_clause([self._load(literal) for literal in literals])

    def solve(self, assumed: Iterable[int] = (), conflicts: float = math.inf) -> bool | None:
        """Whether some row makes the literals true; `None` if the conflicts run out first.

        CaDiCaL cannot be interrupted and holds the GIL, so it runs in short slices.
        """
        assumptions, size = [self._load(literal) for literal in assumed], _FIRST_SLICE
        while conflicts > 0:
            self._deadline.check()
            self._cadical.conf_budget(int(min(size, conflicts)))
            answer: bool | None = self._cadical.solve_limited(assumptions)
            work = self._account()
            if answer is not None:
                return answer
            conflicts -= size
            size = 2 * size if work < _SLICE_WORK else size // 2 + 1
        return None

    def differ(self, a: int, b: int, conflicts: float) -> bool | None:
        """Whether some row makes two literals differ; `None` if the conflicts run out first."""
        answer = self.solve([a, b ^ 1], conflicts)
        return self.solve([a ^ 1, b], conflicts) if answer is False else answer

    def assigned(self) -> Assignment:
        """After `solve` said yes: the values of the sources that were loaded."""
        model = self._cadical.get_model()
        known = len(model)  # a variable in no clause may be past its end
        values = [int(v <= known and model[v - 1] > 0) for v in self._sources.values()]
        return Assignment(list(self._sources), values)

    def row(self) -> list[int]:
        """After `solve` said yes: a value for every source."""
        row = [0] * self._source_count
        for position, value in zip(*self.assigned(), strict=True):
            row[position] = value
        return row

    def _account(self) -> float:
        """Spend and return the work done since the last call."""
        counts, before = self._cadical.accum_stats(), self._work
        searching = _PER_CONFLICT * counts["conflicts"] + _PER_PROPAGATION * counts["propagations"]
        self._work = searching + _PER_NODE * len(self)
        self._deadline.spend(self._work - before + _PER_CALL)
        return self._work - before

    def _load(self, literal: int) -> int:
        """Add the clauses of a literal's cone, and return its signed variable."""
        variables, add = self._variables, self._cadical.add_clause
        kinds, left, right = self._nodes
        stack = [literal >> 1] if literal >> 1 not in variables else []
        while stack:
            node = stack[-1]
            a, b, variable = left[node], right[node], len(variables) + 1
            if kinds[node] == SOURCE_NODE:
                self._sources[node - 1] = variable
            elif (x := variables.get(a >> 1)) is None:
                stack.append(a >> 1)
                continue
            elif (y := variables.get(b >> 1)) is None:
                stack.append(b >> 1)
                continue
            else:
                signed = -x if a & 1 else x, -y if b & 1 else y
                for clause in node_clauses(kinds[node], variable, *signed):
                    add(clause)
            variables[stack.pop()] = variable
            if not variable % 16384:
                self._deadline.check()
        return -variables[literal >> 1] if literal & 1 else variables[literal >> 1]
