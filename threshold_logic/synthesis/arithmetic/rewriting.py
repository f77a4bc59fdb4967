"""Substituting nodes in a polynomial, in an order that keeps it short."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Container
from heapq import heapify, heappop, heappush

from .algebra import Change, Polynomial, Variables, negated
from .network import rough_cost

_MOST_FACTORS = 12  # of a monomial; more are the sign of other logic
_SPARE_TERMS, _TERMS_PER_NODE = 200, 8  # more than any recoding takes
_SPARE_WORK, _WORK_PER_NODE = 20_000, 100  # terms visited
_USUAL_GROWTH = 4  # by the sum of a full adder, before its carry cancels that


def substituted(
    total: Polynomial, nodes: list[int], variables: Variables, built: Container[int]
) -> tuple[Change, float]:
    """What writing out some nodes adds to a polynomial, and about how many gates they were.

    If the terms grow out of hand, it goes only as far as was best. Its variables are all `built`.
    """
    literals = list(map(variables.literal, nodes))
    start = {m: total.terms[m] for literal in literals for m in total.uses.get(literal, ())}
    part = Polynomial(total.width)
    part.add(start)
    readers = Counter(x for node in nodes for x in variables.operands(node))
    inside, unbuilt = set(nodes), set[int]()
    ready = [(0, -node) for node in nodes if not readers[node]]
    heapify(ready)
    changes: list[Change] = []
    work = grown = 0
    saved, best = 0.0, (0.0, 0, 0.0)
    while ready and work < _SPARE_WORK + _WORK_PER_NODE * len(changes):
        refusals, node = heappop(ready)
        change = _change(part, -node, variables)
        work += len(change)
        if (growth := part.growth(change)) > _USUAL_GROWTH << refusals and ready:
            heappush(ready, (refusals + 1, node))  # other nodes may cancel its products first
            continue
        grown += growth
        if grown > _SPARE_TERMS + _TERMS_PER_NODE * len(changes):
            break
        part.add(change)
        changes.append(change)
        saved += rough_cost(variables.definitions[-node], merges=True)
        unbuilt.discard(-node)
        for operand in variables.operands(-node):
            readers[operand] -= 1
            if operand not in built:
                unbuilt.add(operand)
            if operand in inside and not readers[operand]:
                heappush(ready, (0, -operand))
        if not unbuilt and (len(changes) == len(nodes) or grown - saved < best[0]):
            best = grown - saved, len(changes), saved
    for change in changes[best[1] :]:
        part.add(negated(change))
    part.add(negated(start))
    is_narrow = all(len(monomial) <= _MOST_FACTORS for monomial in part.terms)
    return (part.terms, best[2]) if is_narrow else ({}, 0)


def _change(part: Polynomial, node: int, variables: Variables) -> Change:
    change: Change = defaultdict(int)
    literal, terms = variables.literal(node), variables.terms(node)
    for monomial in part.uses[literal]:
        amount, rest = part.terms[monomial], monomial - {literal}
        change[monomial] = -amount
        for other, times in terms:
            change[rest | other] += amount * times
    return change
