"""Whether a gate can fire: conflict-driven search on the threshold gates themselves.

A gate is two constraints, each saying that the weights of some true literals reach a bound. They
are loaded when the gate first gets a value, so a proof reads only as much of the network as it
needs. Decisions only justify gates that have a value. Learned clauses are constraints too.
"""

from __future__ import annotations

from ..kernels.compiling import Record, helper, record, widened
from .state import SLOTS, WIDTH

CANNOT_FIRE, CAN_FIRE, UNDECIDED = range(3)
_MOST_CONFLICTS = 600
_RESTART = 24
_TERMS = 1 << 16
_CONSTRAINTS = 2 * SLOTS + _MOST_CONFLICTS + 2
_DECIDED = _NONE = 0  # no constraint has this number
_DECAY = 1.1

# A literal is twice a node, plus one if inverted. The terms of a constraint are in a row, the
# heaviest first, and those with the same literal are a linked list. `slack` is the weight of the
# terms that are not `spent`, less the bound. `loaded[node]` is the constraint that holds when the
# gate fires; the next holds when it rests.
SOLVER = record(
    "assigned head depth terms constraints clause_size",
    bump="f8",
    is_true=("u1", 2 * SLOTS),
    spent=("u1", 2 * SLOTS),
    first_term=("u4", 2 * SLOTS),
    depth_of=("i4", SLOTS),
    time=("i4", SLOTS),
    reason=("u4", SLOTS),
    loaded=("u4", SLOTS),
    is_marked=("u1", SLOTS),
    activity=("f8", SLOTS),
    trail=("i8", SLOTS),
    justified_at=("i4", SLOTS),
    clause=("i8", SLOTS),
    literal=("u2", _TERMS),
    weight=("i4", _TERMS),
    owner=("u4", _TERMS),
    next_term=("u4", _TERMS),
    start=("u4", _CONSTRAINTS + 1),
    slack=("i4", _CONSTRAINTS),
    bound=("i4", _CONSTRAINTS),
)


@helper
def solve(state: Record, solver: Record, top: int) -> int:
    """After CAN_FIRE, every row with the sources that are set in `is_true` fires the gate."""
    _clear(solver)
    _assign(solver, 2 * top, _DECIDED)
    conflicts = 0
    while conflicts <= _MOST_CONFLICTS and solver.terms < _TERMS // 2:
        conflict = _propagate(state, solver)
        if conflict < 0:
            break
        if conflict:
            if not solver.depth:
                return CANNOT_FIRE
            conflicts += 1
            _learn(solver, conflict)
            if conflicts % _RESTART == 0 and solver.depth:
                _undo(solver, 0)
        elif not _decide(state, solver):
            return CAN_FIRE
    return UNDECIDED


@helper
def _clear(solver: Record) -> None:
    _undo(solver, -1)
    for term in range(solver.terms):
        literal = solver.literal[term]
        solver.first_term[literal] = solver.loaded[literal >> 1] = 0
        solver.activity[literal >> 1] = 0.0
    solver.terms = solver.constraints = solver.start[1] = 1
    solver.depth, solver.bump = 0, 1.0


@helper
def _assign(solver: Record, literal: int, reason: int) -> None:
    node = literal >> 1
    solver.is_true[literal], solver.trail[solver.assigned] = 1, literal
    solver.depth_of[node], solver.time[node] = solver.depth, solver.assigned
    solver.reason[node], solver.justified_at[solver.assigned] = reason, SLOTS
    solver.assigned += 1


@helper
def _undo(solver: Record, depth: int) -> None:
    while solver.assigned and solver.depth_of[solver.trail[solver.assigned - 1] >> 1] > depth:
        solver.assigned -= 1
        literal = solver.trail[solver.assigned]
        term = solver.first_term[literal ^ 1] * solver.spent[literal ^ 1]
        solver.is_true[literal] = solver.spent[literal ^ 1] = 0
        while term:
            solver.slack[solver.owner[term]] += solver.weight[term]
            term = solver.next_term[term]
    for time in range(solver.assigned):
        if solver.justified_at[time] > depth:
            solver.justified_at[time] = SLOTS
    solver.head, solver.depth = solver.assigned, depth


@helper
def _add_term(solver: Record, literal: int, weight: int) -> None:
    term, owner = solver.terms, solver.constraints
    solver.literal[term], solver.weight[term], solver.owner[term] = literal, weight, owner
    solver.next_term[term], solver.first_term[literal] = solver.first_term[literal], term
    solver.slack[owner] += weight * (1 - solver.spent[literal])
    solver.terms = solver.start[owner + 1] = term + 1


@helper
def _load(state: Record, solver: Record, node: int) -> None:
    low = high = 0
    for edge in range(state.size[node]):
        low += min(state.weights[node, edge], 0)
        high += max(state.weights[node, edge], 0)
    solver.loaded[node] = solver.constraints
    threshold = min(max(state.threshold[node], low - 1), high)
    for rests in range(2):
        bound = high - threshold if rests else threshold + 1 - low
        solver.bound[solver.constraints], solver.slack[solver.constraints] = bound, -bound
        _add_term(solver, 2 * node + 1 - rests, bound)
        for edge in range(state.size[node]):
            weight = state.weights[node, edge]
            literal = 2 * state.fanins[node, edge] + ((weight < 0) ^ rests)
            _add_term(solver, literal, min(abs(weight), bound))
        solver.constraints += 1
    state.work += 10 * state.size[node]


@helper
def _propagate(state: Record, solver: Record) -> int:
    """Draw the consequences; return a broken constraint, 0 for none, or -1 if space ran out."""
    conflict = _NONE
    while solver.head < solver.assigned and not conflict:
        false = solver.trail[solver.head] ^ 1
        if false >> 1 >= state.sources and not solver.loaded[false >> 1]:
            if solver.terms + 2 * WIDTH + SLOTS + 2 > _TERMS:
                return -1
            _load(state, solver, false >> 1)
        solver.head += 1
        solver.spent[false] = 1
        term = solver.first_term[false]
        while term:
            owner = solver.owner[term]
            slack = solver.slack[owner] = solver.slack[owner] - solver.weight[term]
            at = solver.start[owner]
            if slack < 0:
                conflict = owner
            while not conflict and at < solver.start[owner + 1] and solver.weight[at] > slack:
                literal = solver.literal[at]
                if not solver.is_true[literal] | solver.is_true[literal ^ 1]:
                    _assign(solver, widened(literal), widened(owner))
                at += 1
            term = solver.next_term[term]
            state.work += 16
    return conflict


@helper
def _decide(state: Record, solver: Record) -> bool:
    """Set the most active literal that helps a gate not yet justified; False if there is none."""
    best, most = -1, -1.0
    for time in range(solver.assigned - 1, -1, -1):
        literal = solver.trail[time]
        if literal >> 1 < state.sources or solver.justified_at[time] <= solver.depth:
            continue
        owner = solver.loaded[literal >> 1] + (literal & 1)
        lacking, choice, merit = solver.bound[owner], -1, -1.0
        for term in range(solver.start[owner] + 1, solver.start[owner + 1]):
            fanin = solver.literal[term]
            lacking -= solver.weight[term] * solver.is_true[fanin]
            if not solver.is_true[fanin] | solver.is_true[fanin ^ 1]:
                activity = solver.activity[fanin >> 1] * solver.weight[term]
                if activity > merit:
                    choice, merit = fanin, activity
        state.work += 4 * (solver.start[owner + 1] - solver.start[owner])
        merit /= solver.weight[solver.start[owner] + 1] + 1e-9
        if lacking <= 0:
            solver.justified_at[time] = solver.depth
        elif merit > most:
            best, most = choice, merit
    if best >= 0:
        solver.depth += 1
        _assign(solver, best, _DECIDED)
    return best >= 0


@helper
def _blame(solver: Record, owner: int, implied: int, before: int) -> int:
    """Mark enough false literals to explain a step; count the new ones of the present depth."""
    room, count = -solver.bound[owner], 0
    for term in range(solver.start[owner], solver.start[owner + 1]):
        literal = solver.literal[term]
        is_free = solver.is_marked[literal >> 1] or not solver.depth_of[literal >> 1]
        is_false = solver.is_true[literal ^ 1] and solver.time[literal >> 1] < before
        room += solver.weight[term] * (literal != implied and not (is_false and is_free))
    for term in range(solver.start[owner], solver.start[owner + 1]):
        literal = solver.literal[term]
        node = literal >> 1
        is_false = solver.is_true[literal ^ 1] and solver.time[node] < before
        if room >= 0 and is_false and not solver.is_marked[node] and solver.depth_of[node]:
            room -= solver.weight[term]
            solver.is_marked[node] = 1
            solver.activity[node] += solver.bump
            if solver.depth_of[node] == solver.depth:
                count += 1
            else:
                solver.clause[solver.clause_size] = literal
                solver.clause_size += 1
    return count


@helper
def _learn(solver: Record, conflict: int) -> None:
    """Resolve back to the first literal that every path to the conflict passes, and jump back."""
    solver.clause_size, time = 0, solver.head
    pending = _blame(solver, conflict, -1, time)
    literal = 0
    while pending:
        time -= 1
        literal = solver.trail[time]
        if solver.is_marked[literal >> 1]:
            solver.is_marked[literal >> 1] = 0
            pending -= 1
            if pending:
                pending += _blame(solver, widened(solver.reason[literal >> 1]), literal, time)
    depth = 0
    for index in range(solver.clause_size):
        solver.is_marked[solver.clause[index] >> 1] = 0
        depth = max(depth, solver.depth_of[solver.clause[index] >> 1])
    _undo(solver, depth)
    solver.bound[solver.constraints], solver.slack[solver.constraints] = 1, -1
    _add_term(solver, literal ^ 1, 1)
    for index in range(solver.clause_size):
        _add_term(solver, solver.clause[index], 1)
    _assign(solver, literal ^ 1, solver.constraints)
    solver.constraints += 1
    solver.bump *= _DECAY
