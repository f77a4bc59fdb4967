"""Cutting out the part of a network in which one gate, the pivot, is to be refitted."""

from __future__ import annotations

from threshold_logic.core.jit import jit

from .compiling import Array, Record, helper, record
from .wiring import CHUNK

MOST_LEAVES = 16
MOST_FAN_IN = 40  # of a gate that a window can hold
MOST_MEMBERS = 176
MOST_DEPENDENTS = 36
MOST_COLUMNS = 63
SLOTS = MOST_MEMBERS + 2 * MOST_DEPENDENTS + 3
_OVERSHOOT = 8  # a cut may grow this far past its limit, in the hope that paths meet again
_FORCED = 1000

# The request, which the caller fills in:
#   pivot, and the `banned` node that it must not read, nor any whose time is `deadline` or later;
#   with_readers, to take in the pivot's readers and so gain its don't-cares;
#   altered, a reader that is to hold the banned node at the constant `held`.
REQUEST = (
    "pivot banned deadline with_readers altered held linear "
    "most_leaves most_members most_columns reach max_fan_in max_weight seed "
)
# The window numbers its signals by slot from 1: the leaves, the gates in order, and then copies
# of the gates that depend on the pivot, with the pivot at 0 and at 1. `watches` lists each slot
# that is seen from outside with its two copies; `columns` are the slots that the pivot may read.
WINDOW = record(
    REQUEST + "leaves members slots watch_count column_count simulated work size threshold",
    scarcity="f8",
    jitter="f8",
    fanins=("i8", MOST_COLUMNS),
    weights=("i8", MOST_COLUMNS),
    node=("i8", SLOTS + MOST_FAN_IN),
    step=("i8", SLOTS + MOST_FAN_IN),
    early=("i8", SLOTS),
    inner_readers=("i8", SLOTS),
    copy=("i8", SLOTS),
    needed=("i8", SLOTS),
    first_edge=("i8", SLOTS + 1),
    bound=("i8", SLOTS),
    source=("i8", SLOTS * MOST_FAN_IN),
    weight=("i8", SLOTS * MOST_FAN_IN),
    watches=("i8", (MOST_DEPENDENTS + 1, 3)),
    columns=("i8", SLOTS),
    cost=("f8", SLOTS),
    priority=("f8", SLOTS),
    sums=("i4", CHUNK),
    patterns=("u1", (MOST_LEAVES, CHUNK)),
)


@jit
def open_window(nodes: Array, edges: Array, windows: Array) -> bool:
    """Build the requested window, or return False if the gates have too many inputs."""
    window = windows[0]
    window.members = window.simulated = 0
    found = _grow_cut(nodes, edges, window)
    if found:
        _sort_members(nodes, window)
        _add_side_gates(nodes, edges, window)
        _copy_gates(nodes, edges, window)
        found = _copy_dependents(nodes, window)
    if found:
        _choose_columns(nodes, window)
    _drop_members(nodes, window, 0)
    window.work += 40 * window.members
    return found


@helper
def _add_member(nodes: Array, window: Record, node: int) -> int:
    if nodes[node].slot:
        return 0
    nodes[node].slot = window.members = window.members + 1
    window.node[window.members], window.step[window.members] = node, 0
    return 1


@helper
def _drop_members(nodes: Array, window: Record, kept: int) -> None:
    for slot in range(kept + 1, window.members + 1):
        nodes[window.node[slot]].slot = 0


@helper
def _grow_cut(nodes: Array, edges: Array, window: Record) -> bool:
    """Expand the leaf that adds the fewest others, again and again; keep the last cut that fits."""
    leaves = seeds = _add_member(nodes, window, window.pivot)
    edge = nodes[window.pivot].first_reader * window.with_readers
    while edge and seeds < MOST_DEPENDENTS:
        leaves = seeds = seeds + _add_member(nodes, window, edges[edge].reader)
        edge = edges[edge].next
    steps = kept_steps = kept_members = 0
    while True:
        best, least = 0, _FORCED
        for slot in range(1, window.members + 1):
            if not window.step[slot]:
                cost = _expansion_cost(nodes, edges, window, slot) - 2 * _FORCED * (slot <= seeds)
                later = nodes[window.node[slot]].time > nodes[window.node[best]].time
                if cost < least or (cost == least and best and later):
                    best, least = slot, cost
        if leaves <= window.most_leaves and least >= 0:
            kept_steps, kept_members = steps, window.members
        node = nodes[window.node[best]]
        full = window.members + node.size > window.most_members
        if not best or node.fixed or full or leaves > window.most_leaves + _OVERSHOOT:
            break
        window.step[best] = steps = steps + 1
        leaves -= 1
        for edge in range(node.start, node.start + node.size):
            leaves += _add_member(nodes, window, edges[edge].source)
    _drop_members(nodes, window, kept_members)
    window.members = kept_members
    for slot in range(1, kept_members + 1):
        window.step[slot] *= window.step[slot] <= kept_steps
    return kept_steps > 0


@helper
def _expansion_cost(nodes: Array, edges: Array, window: Record, slot: int) -> int:
    node = nodes[window.node[slot]]
    if node.fixed:
        return _FORCED
    cost = 0
    for edge in range(node.start, node.start + node.size):
        cost += nodes[edges[edge].source].slot == 0
    too_late = node.time >= window.deadline and not window.with_readers and not window.linear
    return cost - _FORCED if too_late or window.node[slot] == window.banned else cost


@helper
def _sort_members(nodes: Array, window: Record) -> None:
    """Put the leaves first, and then the gates by time, which is a topological order."""
    window.leaves = 0
    for slot in range(1, window.members + 1):
        node = window.node[slot]
        window.leaves += window.step[slot] == 0
        key, place = (nodes[node].time + 1) * (window.step[slot] > 0), slot
        while place > 1 and window.step[place - 1] > key:
            window.node[place], window.step[place] = window.node[place - 1], window.step[place - 1]
            place -= 1
        window.node[place], window.step[place] = node, key
    for slot in range(1, window.members + 1):
        nodes[window.node[slot]].slot = slot


@helper
def _add_side_gates(nodes: Array, edges: Array, window: Record) -> None:
    """Add the other gates that read only members."""
    slot = 0
    while slot < window.members:
        slot += 1
        edge = nodes[window.node[slot]].first_reader
        for _ in range(window.reach):
            if not edge or window.members == MOST_MEMBERS:
                break
            reader = nodes[edges[edge].reader]
            if not reader.slot and not reader.fixed:
                at, stop = reader.start, reader.start + reader.size
                while at < stop and nodes[edges[at].source].slot:
                    at += 1
                if at == stop:
                    _add_member(nodes, window, edges[edge].reader)
            edge = edges[edge].next


@helper
def _copy_gates(nodes: Array, edges: Array, window: Record) -> None:
    """Copy the members' gates, and work out the earliest time that each could be given."""
    at = 0
    for slot in range(1, window.members + 1):
        node = nodes[window.node[slot]]
        window.inner_readers[slot] = window.copy[slot] = window.needed[slot] = 0
        early = node.time if slot <= window.leaves else 1
        for edge in range(node.start, node.start + node.size * (slot > window.leaves)):
            source = nodes[edges[edge].source].slot
            window.source[at], window.weight[at] = source, edges[edge].weight
            window.inner_readers[source] += 1
            early = max(early, window.early[source] + 1)
            at += 1
        window.early[slot], window.bound[slot], window.first_edge[slot + 1] = (
            early,
            node.threshold,
            at,
        )


@helper
def _copy_dependents(nodes: Array, window: Record) -> bool:
    """Make the two copies of the pivot and of what depends on it, and list those that are seen."""
    pivot = nodes[window.pivot].slot
    window.slots, window.watch_count = window.members, 0
    alone = window.linear or _is_seen(nodes, window, pivot)
    for slot in range(pivot, window.members + 1):
        depends = slot == pivot
        for edge in range(window.first_edge[slot], window.first_edge[slot + 1]):
            depends |= window.copy[window.source[edge]] != 0
        if not depends:
            continue
        window.copy[slot] = -1
        if window.slots - window.members > 2 * MOST_DEPENDENTS - 2:
            alone, window.watch_count = True, 1  # too many: keep the pivot's function as it is
            window.watches[0, 0] = pivot
            window.watches[0, 1], window.watches[0, 2] = window.members + 1, window.members + 2
        if slot == pivot or not alone:
            window.copy[slot] = window.slots + 1
            for value in range(2):
                _add_copy(window, slot, value)
            if alone or _is_seen(nodes, window, slot):
                watch = window.watches[window.watch_count]
                watch[0], watch[1], watch[2] = slot, window.slots - 1, window.slots
                window.watch_count += 1
    return not (alone and window.altered)


@helper
def _is_seen(nodes: Array, window: Record, slot: int) -> bool:
    node = nodes[window.node[slot]]
    return bool(node.is_sink or node.readers > window.inner_readers[slot])


@helper
def _add_copy(window: Record, slot: int, value: int) -> None:
    copy = window.slots = window.slots + 1
    at, bound = window.first_edge[copy], -value
    if window.node[slot] != window.pivot:
        bound = window.bound[slot]
        for edge in range(window.first_edge[slot], window.first_edge[slot + 1]):
            source = window.source[edge]
            if window.node[slot] == window.altered and window.node[source] == window.banned:
                bound -= window.held * window.weight[edge]
            else:
                window.source[at] = window.copy[source] + value if window.copy[source] else source
                window.weight[at] = window.weight[edge]
                at += 1
    window.bound[copy], window.first_edge[copy + 1], window.needed[copy] = bound, at, 0


@helper
def _random(window: Record) -> float:
    window.seed = window.seed * 6364136223846793005 + 1442695040888963407
    return (window.seed >> 40 & 0xFFFF) / 65536  # type: ignore[no-any-return]


@helper
def _choose_columns(nodes: Array, window: Record) -> None:
    """Pick and price the signals that the pivot may read, and mark what must be simulated."""
    for slot in range(1, window.members + 1):
        window.priority[slot] = _random(window) + 0.5 * (slot <= window.leaves)
        if window.node[slot] == window.pivot or window.node[slot] == window.banned:
            for edge in range(window.first_edge[slot], window.first_edge[slot + 1]):
                window.priority[window.source[edge]] += 2
    count = 0
    for slot in range(1, window.members + 1):
        in_time = window.early[slot] < window.deadline
        if in_time and not window.copy[slot] and window.node[slot] != window.banned:
            place = count
            while place and window.priority[window.columns[place - 1]] < window.priority[slot]:
                window.columns[place] = window.columns[place - 1]
                place -= 1
            window.columns[place] = slot
            count += 1
    window.column_count = min(count, window.most_columns)
    for column in range(window.column_count):
        node = nodes[window.node[window.columns[column]]]
        # Gates with few readers cost more, so that they lose them and can go.
        scarcity = 0.0 if node.fixed or node.is_sink else window.scarcity / max(node.readers, 1)
        window.cost[column] = (1 + scarcity) * (1 + window.jitter * _random(window))
        window.needed[window.columns[column]] = 1
    for watch in range(window.watch_count):
        for version in range(3):
            window.needed[window.watches[watch, version]] = 1
    for slot in range(window.slots, 0, -1):
        for edge in range(window.first_edge[slot], window.first_edge[slot + 1]):
            window.needed[window.source[edge]] |= window.needed[slot]
