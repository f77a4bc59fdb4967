"""Unsharing parities: a wide one takes hardly more gates than a narrow one.

Boolean designs share partial XORs between check bits. Here the parity of n bits is about log2(n)
gates, so a shared part often costs more than it saves its readers.
"""

from __future__ import annotations

from collections import defaultdict

from threshold_logic.core.draft import TRUE

from .cells import XOR
from .heaps import Heap
from .network import Network, Step, outputs_of

_MOST_BITS = 127
_LEAST_SAVING = 3  # gates


def unshared_parities(network: Network) -> Network | None:
    """The network with parities written into those that read them; None if nowhere worth it."""
    # By node, the nodes that it is the parity of; with node 0 among them, it is the inverse.
    parities = {outputs_of(s)[0]: bits for s in network.order if (bits := _parity(network, s))}
    others = (s for s in network.order if parities.keys().isdisjoint(outputs_of(s)))
    shown = {x >> 1 for step in others for x in network.reads(step)}
    shown.update(x >> 1 for x in network.sinks)
    readers: defaultdict[int, set[int]] = defaultdict(set)
    for node, bits in parities.items():
        for bit in bits:
            readers[bit].add(node)
    changed, savings = set[int](), list[int]()
    for node, bits in parities.items():
        wider = {reader: parities[reader] ^ bits ^ {node} for reader in readers[node]}
        growth = sum(_gates(new) - _gates(parities[reader]) for reader, new in wider.items())
        fits = all(2 < len(new) <= _MOST_BITS for new in wider.values())
        if node not in shown and fits and growth <= _gates(bits):
            parities.update(wider)
            changed.update(wider)
            savings.append(_gates(bits) - growth)
    # A tie may open the way to a gain, but alone it only takes signals from the local search.
    if sum(savings) < max(len(savings) / 2, _LEAST_SAVING):
        return None
    order: list[Step] = []
    for step in network.order:
        if changed.isdisjoint(outputs_of(step)):
            order.append(step)
        else:
            (node,) = outputs_of(step)
            order.append(Heap([[2 * bit or TRUE for bit in sorted(parities[node])]], {0: 2 * node}))
    return network._replace(order=order).pruned()


def _parity(network: Network, step: Step) -> set[int] | None:
    if isinstance(step, Heap):
        if len(step.outputs()) > 1 or 0 not in step.digits or step.chosen:
            return None
        literals = [*step.columns[0], step.digits[0] & 1]
    elif step in network.definitions and network.definitions[step].operation == XOR:
        literals = network.operands[step]
    else:
        return None
    bits: set[int] = set()
    for literal in literals:
        bits ^= {literal >> 1} - {0}
        bits ^= {0} if literal & 1 else set()
    return bits


def _gates(bits: set[int]) -> int:
    """Without the last digit, which readers can mostly work out themselves."""
    return len(bits - {0}).bit_length() - 1
