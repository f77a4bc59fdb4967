"""The walk: which moves are tried. None adds a gate, and every one that is proved is made."""

from __future__ import annotations

import numpy as np

from threshold_logic.core.jit import jit

from ..kernels.compiling import Array, Record, helper, widened
from ..kernels.simplex import SIZE
from .divisors import first_columns
from .fitting import keep_basis, round_weights, solve_rows
from .miters import build_miter
from .moves import commit_move, find_duty, has_same_fanins, open_move, simulate_pivot
from .sampling import add_neighbourhood
from .solver import CAN_FIRE, CANNOT_FIRE, solve
from .state import (
    ALTERATION,
    MITER,
    MOST_FAN_IN,
    NEVER,
    PIVOT_MITER,
    below,
    chance,
    copy_gate,
    refresh,
    simulate_all,
)

_SHAKES, _WIRES = 0.2, 0.35  # shares of the tasks; the rest try to remove a gate
_RIVALS = 4  # gates drawn for a task, of which the least tired gets it
_TASK_COST = 20_000
_TRIES = 3  # to drop one wire
_MOST_HELPED = 3  # readers of a gate that is asked to make up for a dropped wire
_MORE_COLUMNS = 8
_MOST_COUNTEREXAMPLES = 12


@jit
def walk(states: Array, programs: Array, solvers: Array, until: int) -> bool:
    """Walk until the count of work reaches `until`. False means that a move failed its check."""
    state, lp, solver = states[0], programs[0], solvers[0]
    if not state.live:
        refresh(state)
        simulate_all(state, widened(0), state.words)
    while state.work < until and state.gates:
        if not state.tries:
            _choose_task(state)
        before = state.work
        if _choose_move(state) and open_move(state) and _find_gate(state, lp, solver):
            _wake_neighbours(state)
            if not commit_move(state):
                return False
            state.tries = 0
            if state.banned == state.subject and state.reader_count[state.subject]:
                state.reader, state.tries = _some_reader(state, state.subject), _TRIES
        state.tired[state.subject] += state.work - before
    return True


@helper
def _choose_task(state: Record) -> None:
    """Refit a gate, which gives later moves new signals; or drop a wire; or all from a gate."""
    least = np.inf
    for _ in range(_RIVALS):
        rival = state.order[state.sources + below(state, state.live - state.sources)]
        if state.tired[rival] < least:
            state.subject, least = rival, state.tired[rival]
    node = state.reader = state.subject
    state.tired[node] += _TASK_COST
    state.work += 200
    luck = chance(state) if state.size[node] > 1 else 1.0
    if luck < _SHAKES:
        state.banned, state.tries = 0, 1
    elif luck < _SHAKES + _WIRES:
        state.banned, state.tries = _some_fanin(state, node), _TRIES
    elif state.reader_count[node] and (state.size[node] < 2 or _may_go(state, node)):
        state.banned, state.reader, state.tries = node, _some_reader(state, node), _TRIES


@helper
def _may_go(state: Record, node: int) -> bool:
    return bool(state.deadline[node] == NEVER and chance(state) * state.reader_count[node] < 1.5)


@helper
def _choose_move(state: Record) -> bool:
    """First the reader itself is refitted. Then it just drops the wire, and a neighbour is."""
    if not state.tries:
        return False
    state.pivot, state.altered = state.reader, 0
    state.tries -= 1
    if not state.banned or state.tries == _TRIES - 1:
        return bool(state.size[state.pivot] <= MOST_FAN_IN)
    weight = copy_gate(state, widened(ALTERATION), state.reader, state.banned)
    state.threshold[ALTERATION] -= weight * below(state, 2)
    state.altered = state.reader
    state.pivot = hidden = _some_fanin(state, state.reader)
    if state.reader_count[state.reader] and chance(state) < 0.3:
        state.pivot, hidden = _some_reader(state, state.reader), state.reader
    return bool(
        (state.pivot != state.banned)
        & (1 < state.size[state.pivot] <= MOST_FAN_IN)
        & (state.deadline[hidden] == NEVER)
        & (state.reader_count[hidden] <= _MOST_HELPED)
        & (abs(state.threshold[ALTERATION]) <= state.max_weight)
    )


@helper
def _some_fanin(state: Record, node: int) -> int:
    return widened(state.fanins[node, below(state, widened(state.size[node]))])


@helper
def _some_reader(state: Record, node: int) -> int:
    edge = state.first_reader[node] + below(state, widened(state.reader_count[node]))
    return widened(state.readers[edge])


@helper
def _wake_neighbours(state: Record) -> None:
    """What failed near a change may work now."""
    state.tired[state.pivot] /= 2
    for edge in range(state.size[state.pivot]):
        state.tired[state.fanins[state.pivot, edge]] /= 2


@helper
def _find_gate(state: Record, lp: Record, solver: Record) -> bool:
    """Fit the pivot's copy to the sample rows, and add rows until the solver proves it right."""
    first_columns(state, lp)
    most_columns = min(lp.size + _MORE_COLUMNS, SIZE)
    verdict = CAN_FIRE
    for _ in range(_MOST_COUNTEREXAMPLES):
        if not solve_rows(state, lp, most_columns) or not round_weights(state, lp):
            return False
        seems_same = simulate_pivot(state) and not state.altered
        if seems_same and has_same_fanins(state):
            break
        if state.is_exhaustive:
            return True
        build_miter(state)
        # A pivot that keeps its function needs no proof about its readers.
        verdict = solve(state, solver, widened(PIVOT_MITER)) if seems_same else CAN_FIRE
        if verdict == CAN_FIRE:
            verdict = solve(state, solver, widened(MITER))
        if verdict != CAN_FIRE:
            break
        word = add_neighbourhood(state, solver)
        if not find_duty(state, word, word + 1):
            return False
    keep_basis(state, lp)
    return verdict == CANNOT_FIRE
