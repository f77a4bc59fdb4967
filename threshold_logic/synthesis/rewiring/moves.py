"""One move: a gate may be `altered` at will, and the `pivot` is refitted so that nothing shows.

The gates nearest downstream are `affected`, and may change. Those of them that are sinks or have
other readers are seen, and must not.
"""

from __future__ import annotations

from ..kernels.compiling import Record, helper, widened
from .state import (
    AFTER,
    ALTERATION,
    INVERTED,
    MOST_AFFECTED,
    NEVER,
    below,
    copy_gate,
    refresh,
    simulate,
)

_LEAST_AFFECTED = 3  # more gates bring more don't-cares, but much harder proofs


@helper
def open_move(state: Record) -> bool:
    """Find the pivot's duty on each sample row; False if on some row no value will do."""
    _find_affected(state, MOST_AFFECTED - below(state, MOST_AFFECTED - _LEAST_AFFECTED + 1))
    _copy_affected(state)
    first = min(2, state.words)  # most hopeless moves show at once
    return find_duty(state, 0, first) and find_duty(state, first, state.words)


@helper
def _find_affected(state: Record, most: int) -> None:
    """List the nearest gates, in order, but with those first that the pivot may read."""
    for node in range(state.nodes):
        state.is_downstream[node], state.image[node] = 0, node
    queue, count, done = state.stack, 1, 0
    queue[0], state.is_downstream[state.pivot] = state.pivot, 1
    while done < count:
        first = state.first_reader[queue[done]]
        for edge in range(first, first + state.reader_count[queue[done]]):
            reader = state.readers[edge]
            queue[count] = reader
            count += 1 - state.is_downstream[reader]
            state.is_downstream[reader] = 1
        state.work += 2 + 2 * state.reader_count[queue[done]]
        done += 1
    state.work += state.nodes // 2
    state.affected_count = 0
    _affect(state, state.pivot)
    if state.altered:
        _affect(state, state.altered)
        first = state.first_reader[state.altered]
        for edge in range(first, first + min(state.reader_count[state.altered], most // 2)):
            _affect(state, widened(state.readers[edge]))
    for index in range(count):
        if state.affected_count < most:
            _affect(state, queue[index])


@helper
def _affect(state: Record, node: int) -> None:
    if state.image[node] == node:
        place, state.image[node] = state.affected_count, AFTER
        while place and _rank(state, state.affected[place - 1]) > _rank(state, node):
            state.affected[place] = state.affected[place - 1]
            place -= 1
        state.affected[place] = node
        state.affected_count += 1


@helper
def _rank(state: Record, node: int) -> int:
    return state.position[node] + NEVER * state.is_downstream[node]  # type: ignore[no-any-return]


@helper
def _copy_affected(state: Record) -> None:
    for index in range(state.affected_count):
        node = state.affected[index]
        state.image[node] = AFTER + index
        seen, first = state.deadline[node] != NEVER, state.first_reader[node]
        for edge in range(first, first + state.reader_count[node]):
            seen |= state.image[state.readers[edge]] < AFTER
        state.is_seen[index] = seen
        model = ALTERATION if node == state.altered else node
        after, inverted = AFTER + index, INVERTED + index
        state.size[after] = state.size[inverted] = state.size[model]
        state.threshold[after] = state.threshold[inverted] = state.threshold[model]
        for edge in range(state.size[model]):
            image = state.image[state.fanins[model, edge]]
            state.fanins[after, edge] = image
            state.fanins[inverted, edge] = image + (INVERTED - AFTER) * (image >= AFTER)
            state.weights[after, edge] = state.weights[inverted, edge] = state.weights[model, edge]
        state.work += 10 + 3 * state.size[model]


@helper
def find_duty(state: Record, start: int, stop: int) -> bool:
    """Work out `duty` for some words; False if on some row no value will do."""
    values, pivot = state.values, state.pivot
    must_flip, must_stay = state.duty[0], state.duty[1]
    for word in range(start, stop):
        must_flip[word] = must_stay[word] = 0
    for index in range(state.affected_count):
        node, after, inverted = state.affected[index], AFTER + index, INVERTED + index
        if node == pivot:
            for word in range(start, stop):
                values[after, word] = values[node, word]
                values[inverted, word] = ~values[node, word]
        else:
            simulate(state, inverted, start, stop)
            if state.altered:
                simulate(state, after, start, stop)
        kept = after if state.altered else node
        for word in range(start, stop if state.is_seen[index] else start):
            must_flip[word] |= values[kept, word] ^ values[node, word]
            must_stay[word] |= values[inverted, word] ^ values[node, word]
    conflicts = 0
    for word in range(start, stop):
        flip, stay, value = must_flip[word], must_stay[word], values[pivot, word]
        conflicts |= flip & stay
        state.duty[0, word] = flip & value | stay & ~value
        state.duty[1, word] = flip & ~value | stay & value
    return not conflicts


@helper
def simulate_pivot(state: Record) -> bool:
    """Simulate the pivot's copy, and say whether it agrees with the pivot on the sample rows."""
    after, differs = widened(state.image[state.pivot]), 0
    simulate(state, after, 0, state.words)
    for word in range(state.words):
        differs |= state.values[after, word] ^ state.values[state.pivot, word]
    return not differs


@helper
def has_same_fanins(state: Record) -> bool:
    """Whether the pivot's copy seems to read what the pivot reads, judging by a checksum."""
    after, checksum = state.image[state.pivot], 0
    for edge in range(state.size[after]):
        checksum += widened(state.fanins[after, edge]) ** 2
    for edge in range(state.size[state.pivot]):
        checksum -= widened(state.fanins[state.pivot, edge]) ** 2
    return not checksum


@helper
def commit_move(state: Record) -> bool:
    """Make the move. False is a fault: on some sample row it shows."""
    pivot, after = state.pivot, widened(state.image[state.pivot])
    if state.altered:
        copy_gate(state, state.altered, ALTERATION, 0)
    copy_gate(state, pivot, after, 0)
    for edge in range(state.size[pivot]):
        if state.fanins[pivot, edge] >= AFTER:
            state.fanins[pivot, edge] = state.affected[state.fanins[pivot, edge] - AFTER]
    shown = 0
    for index in range(state.affected_count):
        node = state.affected[index]
        for word in range(state.words):
            state.values[after, word] = state.values[node, word]
        simulate(state, node, 0, state.words)
        for word in range(state.words * state.is_seen[index]):
            shown |= state.values[after, word] ^ state.values[node, word]
    refresh(state)
    return not shown
