"""A network that can be edited in place, and the simulation that proves each edit."""

from __future__ import annotations

from threshold_logic.core.jit import jit

from .compiling import Array, helper, record

CHUNK = 256  # rows that are simulated at a time
MOST_SIGNALS = 512
TOO_WIDE, OPAQUE = 1, 2  # for a window; and for any simulation: a source, or very large weights

# A gate's edges are `size` in a row from `start`. The edges that read a node are a linked list
# from `first_reader`, ended by edge 0. Every gate's `time` is later than its fan-ins'. `fixed` is
# 0, TOO_WIDE or OPAQUE. `slot` is scratch, 0 between calls.
NODE = record("start size threshold time first_reader readers is_sink fixed slot")
EDGE = record("source weight reader next previous")


@jit
def set_gates(nodes: Array, edges: Array, packed: Array) -> None:
    """Rewire gates, each packed as node, start, size, threshold, fan-ins, weights."""
    at = 0
    while at < len(packed):
        node = nodes[packed[at]]
        for index in range(node.start, node.start + node.size):
            edge = edges[index]
            edges[edge.next].previous = edge.previous
            edges[edge.previous].next = edge.next
            nodes[edge.source].readers -= 1
            if not edge.previous:
                nodes[edge.source].first_reader = edge.next
        node.start, node.size, node.threshold = packed[at + 1], packed[at + 2], packed[at + 3]
        for position in range(node.size):
            index = node.start + position
            edge = edges[index]
            edge.reader, edge.source = packed[at], packed[at + 4 + position]
            edge.weight = packed[at + 4 + node.size + position]
            source = nodes[edge.source]
            edge.previous, edge.next = 0, source.first_reader
            edges[edge.next].previous = source.first_reader = index
            source.readers += 1
        at += 4 + 2 * node.size


@jit
def observe(
    nodes: Array,
    edges: Array,
    leaves: Array,
    watched: Array,
    order: Array,
    values: Array,
    sums: Array,
    tables: Array,
) -> bool:
    """Simulate the watched nodes on every combination of the leaves, or return False.

    This reads the network itself and shares no code with the search, whose results it checks.
    """
    count = _cone(nodes, edges, leaves, watched, order)
    for chunk in range(tables.shape[1] // CHUNK if count > 0 else 0):
        for slot in range(len(leaves)):
            for row in range(CHUNK):
                values[slot, row] = chunk * CHUNK + row >> slot & 1
        for slot in range(len(leaves), count):
            node = nodes[order[slot]]
            for row in range(CHUNK):
                sums[row] = 0
            for edge in range(node.start, node.start + node.size):
                weight, source = edges[edge].weight, values[nodes[edges[edge].source].slot - 1]
                for row in range(CHUNK):
                    sums[row] += weight * source[row]
            threshold, result = node.threshold, values[slot]
            for row in range(CHUNK):
                result[row] = sums[row] > threshold
        for position in range(len(watched)):
            source, result = (
                values[nodes[watched[position]].slot - 1],
                tables[position, chunk * CHUNK :],
            )
            for row in range(CHUNK):
                result[row] = source[row]
    for slot in range(abs(count)):
        nodes[order[slot]].slot = 0
    return count > 0


@helper
def _cone(nodes: Array, edges: Array, leaves: Array, watched: Array, order: Array) -> int:
    """List the leaves and the gates above them in order; a negative count if they are no cut."""
    count = 0
    for leaf in leaves:
        order[count] = leaf
        nodes[leaf].slot = count = count + 1
    for root in watched:
        top = MOST_SIGNALS  # the stack grows from the middle of `order`
        order[top] = root
        while top >= MOST_SIGNALS and not nodes[root].slot:
            node = nodes[order[top]]
            if node.fixed == OPAQUE or count + top >= 2 * MOST_SIGNALS - 1:
                return -count
            edge = node.start
            while edge < node.start + node.size and nodes[edges[edge].source].slot:
                edge += 1
            if edge < node.start + node.size:
                top += 1
                order[top] = edges[edge].source
            else:
                order[count] = order[top]
                node.slot = count = count + 1
                top -= 1
    return count
