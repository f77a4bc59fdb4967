"""The network that the walk edits: its gates, their order and timing, and their sample rows."""

from __future__ import annotations

from ..kernels.compiling import Record, helper, record
from ..kernels.lanes import above, add_where, short_sums
from ..kernels.simplex import SIZE

NODES = 4096  # sources and gates
WIDTH = 128  # the most fan-ins of a gate
MOST_FAN_IN = SIZE - 8  # of a gate that is refitted
HEAVIEST_SUM = 32_000  # of a gate's weights and threshold: sums are simulated in 16 bits
WORDS = 64  # of sample rows
MOST_AFFECTED = 6
NEVER = 1 << 30
# Past the network's own nodes come the gates of one move: each affected gate after the move, the
# same with the pivot inverted, the gates of the miter, and the altered gate's new form.
AFTER = NODES
INVERTED = AFTER + MOST_AFFECTED
CHANGES = INVERTED + MOST_AFFECTED
MITER = CHANGES + 2 * MOST_AFFECTED
PIVOT_MITER = MITER + 1
ALTERATION = MITER + 2
SLOTS = ALTERATION + 1

_NETWORK = {
    "size": ("i4", SLOTS),
    "threshold": ("i4", SLOTS),
    "fanins": ("u2", (SLOTS, WIDTH)),  # the heaviest first
    "weights": ("i2", (SLOTS, WIDTH)),
    "deadline": ("i4", NODES),  # NEVER, except for a sink
    "level": ("i4", NODES),  # given for the sources
    "required": ("i4", NODES),
    "order": ("i8", NODES),  # of the sources and the live gates
    "position": ("i4", NODES),  # in the order, or -1
    "reader_count": ("i4", NODES),
    "first_reader": ("u4", NODES),
    "readers": ("u2", NODES * WIDTH),
    "stack": ("i8", NODES),
    "values": ("i8", (SLOTS, WORDS)),
    "useful": ("u1", 64 * WORDS),
    "tired": ("f8", NODES),  # the work spent on a gate since things changed near it
}
_MOVE = {
    "affected": ("i8", MOST_AFFECTED),
    "is_seen": ("u1", MOST_AFFECTED),
    "image": ("u2", NODES),  # a node's copy after the move, or itself
    "is_downstream": ("u1", NODES),  # of the pivot
    "duty": ("i8", (2, WORDS)),  # the rows where the pivot must rest, and must fire
    "hard": ("i8", (2, WORDS)),  # those of them that its present weights leave in doubt
    "score": ("f4", NODES),
    "columns": ("i8", SIZE),
    "basis_row": ("i8", SIZE),
    "basis_side": ("f8", SIZE),
    "terms": ("u2", SIZE),
    "shares": ("i8", SIZE),
}
STATE = record(
    "sources nodes live gates max_fan_in max_weight seed work "
    "words is_exhaustive fresh_word next_row "
    "subject reader banned tries pivot altered affected_count term_count is_scored",
    **_NETWORK,
    **_MOVE,
)


@helper
def below(state: Record, count: int) -> int:
    """A random whole number."""
    state.seed = state.seed * 6364136223846793005 + 1442695040888963407
    return (state.seed >> 33 & 0x7FFFFFFF) * count >> 31  # type: ignore[no-any-return]


@helper
def chance(state: Record) -> float:
    return below(state, 1 << 16) / (1 << 16)


@helper
def simulate(state: Record, node: int, start: int, stop: int) -> None:
    """Work out some words of a gate's values."""
    fanins, weights, size = state.fanins[node], state.weights[node], state.size[node]
    for word in range(start, stop):
        sums = short_sums(0)
        for edge in range(size):
            sums = add_where(sums, state.values[fanins[edge], word], weights[edge])
        state.values[node, word] = above(sums, state.threshold[node])
    state.work += (size + 2) * (stop - start + 1)


@helper
def simulate_all(state: Record, start: int, stop: int) -> None:
    for place in range(state.sources, state.live):
        simulate(state, state.order[place], start, stop)


@helper
def add_edge(state: Record, node: int, fanin: int, weight: int) -> None:
    """Give a gate a fan-in that it does not have yet."""
    fanins, weights, place = state.fanins[node], state.weights[node], state.size[node]
    while place and abs(weights[place - 1]) < abs(weight):
        fanins[place], weights[place] = fanins[place - 1], weights[place - 1]
        place -= 1
    fanins[place], weights[place] = fanin, weight
    state.size[node] += 1


@helper
def copy_gate(state: Record, target: int, node: int, without: int) -> int:
    """Copy a gate but for one fan-in, and return the weight of that."""
    size = dropped = 0
    for edge in range(state.size[node]):
        fanin, weight = state.fanins[node, edge], state.weights[node, edge]
        state.fanins[target, size], state.weights[target, size] = fanin, weight
        size += fanin != without
        dropped += weight * (fanin == without)
    state.size[target], state.threshold[target] = size, state.threshold[node]
    return dropped


@helper
def refresh(state: Record) -> None:
    """After an edit: find the live gates, their order, their timing and their readers."""
    for node in range(state.nodes):
        state.position[node] = node if node < state.sources else -1
        state.order[node], state.reader_count[node], state.first_reader[node] = node, 0, 0
        state.required[node] = state.deadline[node]
    state.live, state.gates = state.sources, 0
    for node in range(state.sources, state.nodes):
        if state.deadline[node] != NEVER and state.position[node] < 0:
            _order_cone(state, node)
    end = 0
    for node in range(state.nodes):
        end += state.reader_count[node]
        state.first_reader[node] = end
    for place in range(state.live - 1, state.sources - 1, -1):
        node = state.order[place]
        latest = state.required[node] - 1
        for edge in range(state.size[node]):
            fanin = state.fanins[node, edge]
            state.required[fanin] = min(state.required[fanin], latest)
            state.first_reader[fanin] -= 1
            state.readers[state.first_reader[fanin]] = node
    state.work += 6 * end


@helper
def _order_cone(state: Record, root: int) -> None:
    top, state.stack[0] = 0, root
    while top >= 0:
        node = state.stack[top]
        fanins, size, edge = state.fanins[node], state.size[node], state.first_reader[node]
        while edge < size and state.position[fanins[edge]] >= 0:
            edge += 1
        state.first_reader[node] = edge  # where to go on, until the readers are listed
        if edge < size:
            top += 1
            state.stack[top] = fanins[edge]
            continue
        level = 0
        for edge in range(size):
            level = max(level, state.level[fanins[edge]])
            state.reader_count[fanins[edge]] += 1
        state.level[node], state.position[node] = level + 1, state.live
        state.order[state.live] = node
        state.live += 1
        state.gates += size > 1
        top -= 1
