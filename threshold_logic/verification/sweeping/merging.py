"""The sweep itself: each node in turn is rewired, and merged with a twin if a cut allows."""

from __future__ import annotations

from threshold_logic.core.jit import jit, jit_inner
from threshold_logic.lowering import SOURCE_NODE

from .cuts import equal_on_a_cut
from .graph import NONE, Nodes, Numbers, Words, link_to_operands, rewire

_MOST_NEIGHBOURS = 300
_MOST_READERS = 32
_MOST_DOUBT = 3  # past this, the solver would most likely fail too


@jit
def sweep_nodes(
    nodes: Nodes,
    table: Numbers,
    lists: Numbers,
    tables: Words,
    start: int,
    stop: int,
    tries: int,
    widest: int,
    deepest: int,
    conflicts: int,
) -> tuple[int, int]:
    """Sweep until `stop`, or, if the solver has `conflicts` to spend, until cuts fail on a node.

    Returns where it stopped, and that node's likeliest twin or NONE.
    """
    twins = lists[2]
    for node in range(start, stop):
        this = nodes[node]
        if this.alias >> 1 != node:  # merged before this sweep
            this.alias = nodes[this.alias >> 1].alias ^ this.alias & 1
            continue
        if rewire(nodes, table, node):
            continue
        count = _likely_twins(nodes, node, lists, tries)
        for place in range(count):
            if equal_on_a_cut(nodes, node, twins[place], lists, tables, widest, deepest):
                this.alias = 2 * twins[place] + (this.phase ^ nodes[twins[place]].phase)
                break
        else:
            link_to_operands(nodes, node)
            if conflicts and count and this.doubt <= _MOST_DOUBT:
                return node, twins[0]
    return stop, NONE


@jit_inner
def _likely_twins(nodes: Nodes, node: int, lists: Numbers, most: int) -> int:
    """List up to `most` of a node's twins; of a large class, the nearest and the leader."""
    twins, queue = lists[2], lists[3]
    leader = nodes[node].leader
    if leader == node or not most:
        return 0
    count, this = 0, nodes[node]
    while this.twin != NONE and count < 3:
        twin = this.twin
        if nodes[twin].alias >> 1 != twin:
            this.twin = nodes[twin].twin
        else:
            twins[count], this = twin, nodes[twin]
            count += 1
    if count < 3:
        return count
    visit = nodes[0].visit = nodes[0].visit + 1
    queue[0], nodes[node].visit = node, visit
    head, tail, count = 0, 1, 0
    while head < tail and count < most - 1:
        near = queue[head]
        this = nodes[near]
        head += 1
        if this.leader == leader and near != leader and near < node:
            twins[count] = near
            count += 1
        wire = this.reader
        for step in range(2 if this.kind == SOURCE_NODE else 0, _MOST_READERS):
            if tail == _MOST_NEIGHBOURS or (step > 1 and not wire):
                break
            if step < 2:
                neighbour = (this.right if step else this.left) >> 1
            else:
                neighbour = wire >> 1
                wire = nodes[neighbour].next_right if wire & 1 else nodes[neighbour].next_left
            if nodes[neighbour].visit != visit and nodes[neighbour].alias >> 1 == neighbour:
                nodes[neighbour].visit, queue[tail] = visit, neighbour
                tail += 1
    twins[count] = leader
    return count + 1
