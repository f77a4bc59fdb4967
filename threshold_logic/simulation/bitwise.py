"""The executor that needs no Numba: Python's bitwise operators, on integers or on arrays."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from threshold_logic.lowering import AND_NODE, COUNT_NODE, XOR_NODE, LogicNetwork, count_bits
from threshold_logic.lowering.counters import Bits

# An AND's code is how many of its operands are inverted.
_AND, _NOT_AND, _OR, _XOR, _COUNT = range(5)
_DISCARDED = -1


class BitwiseProgram:
    """The nodes that some literals need, with slots reused so that dead values are freed."""

    def __init__(self, network: LogicNetwork, literals: Sequence[int]) -> None:
        kinds, left, right = network.kinds, network.left, network.right
        kept = _kept_inverted(network)
        sources = network.source_count + 1
        # Walking backwards, a node takes a slot at its last use and returns it where it is made.
        slots = [*range(sources), *[_DISCARDED] * (len(network) - sources)]
        free = list(range(len(network) - 1, sources - 1, -1))

        def slot(literal: int) -> int:
            if (found := slots[literal >> 1]) == _DISCARDED:
                found = slots[literal >> 1] = free.pop()
            return found

        self._sinks = [(slot(x), x & 1 ^ kept[x >> 1]) for x in literals]
        self._steps: list[tuple[int, Any, Any, int]] = []
        for node in range(len(network) - 1, sources - 1, -1):
            if (target := slots[node]) == _DISCARDED:
                continue
            if kinds[node] != COUNT_NODE:
                a, b = left[node], right[node]
                a, b = a ^ kept[a >> 1], b ^ kept[b >> 1]
                free.append(target)
                if b & 1:
                    a, b = b, a
                code = _XOR if kinds[node] == XOR_NODE else (a & 1) + (b & 1)
                self._steps.append((code, target, slot(a), slot(b)))
            elif right[node]:
                slot(network.operands(node)[0])
            else:
                operands = network.operands(node)
                targets = slots[node : node + len(operands).bit_length()]
                free += [target for target in targets if target != _DISCARDED]
                bits = [2 * slot(x) + (x & 1 ^ kept[x >> 1]) for x in operands]
                self._steps.append((_COUNT, targets, bits, 0))
        self._steps.reverse()
        self._spare = max(slots) + 2 - sources  # the last slot takes what is discarded
        self.slots = sources + self._spare

    def run(self, columns: Sequence[Bits], ones: Bits) -> list[Bits]:
        """From a value per source to a value per literal. `ones` has a 1 for every row."""
        values = [ones ^ ones, *columns, *[ones] * self._spare]
        for code, target, a, b in self._steps:
            if code == _AND:
                value = values[a] & values[b]
            elif code == _NOT_AND:
                value = values[a] | values[b]
                value ^= values[a]
            elif code == _OR:
                value = values[a] | values[b]
            elif code == _XOR:
                value = values[a] ^ values[b]
            else:
                bits = [values[x >> 1] ^ ones if x & 1 else values[x >> 1] for x in a]
                for place, digit in zip(target, count_bits(bits), strict=True):
                    values[place] = digit
                continue
            values[target] = value
        return [values[slot] ^ ones if inverted else values[slot] for slot, inverted in self._sinks]


def _kept_inverted(network: LogicNetwork) -> bytearray:
    """Which nodes to hold as their inverse, so that a NOR or an XNOR takes one operator."""
    kept = bytearray(len(network))
    for node, (kind, a, b) in enumerate(
        zip(network.kinds, network.left, network.right, strict=True)
    ):
        if kind == AND_NODE:
            kept[node] = (a ^ kept[a >> 1]) & (b ^ kept[b >> 1]) & 1
        elif kind == XOR_NODE:
            kept[node] = kept[a >> 1] ^ kept[b >> 1]
    return kept
