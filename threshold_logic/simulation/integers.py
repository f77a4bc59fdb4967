"""The executor for small jobs: a network run on Python integers, one bit per row."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from threshold_logic.lowering import COUNT_NODE, XOR_NODE, LogicNetwork, count_bits

# An AND's code is its operands' inversions, as two bits.
_AND, _NOT_AND, _AND_NOT, _NOR, _XOR, _COUNT = range(6)
_DISCARDED = -1


class IntegerProgram:
    """The nodes that some literals need, with slots reused so that dead values are freed."""

    def __init__(self, network: LogicNetwork, literals: Sequence[int]) -> None:
        kinds, left, right = network.kinds, network.left, network.right
        sources = network.source_count + 1
        # Walking backwards, a node takes a slot at its last use and returns it where it is made.
        slots = [*range(sources), *[_DISCARDED] * (len(network) - sources)]
        free = list(range(len(network) - 1, sources - 1, -1))

        def slot(literal: int) -> int:
            if (found := slots[literal >> 1]) == _DISCARDED:
                found = slots[literal >> 1] = free.pop()
            return found

        self._sinks = [(slot(literal), literal & 1) for literal in literals]
        self._steps: list[tuple[int, Any, Any, int]] = []
        for node in range(len(network) - 1, sources - 1, -1):
            if (target := slots[node]) == _DISCARDED:
                continue
            if kinds[node] != COUNT_NODE:
                a, b = left[node], right[node]
                free.append(target)
                code = _XOR if kinds[node] == XOR_NODE else (a & 1) | (b & 1) << 1
                self._steps.append((code, target, slot(a), slot(b)))
            elif right[node]:
                slot(network.operands(node)[0])
            else:
                operands = network.operands(node)
                targets = slots[node : node + len(operands).bit_length()]
                free += [target for target in targets if target != _DISCARDED]
                self._steps.append((_COUNT, targets, [2 * slot(o) + (o & 1) for o in operands], 0))
        self._steps.reverse()
        self._spare = max(slots) + 2 - sources  # the last slot takes what is discarded

    def run(self, columns: Sequence[int], rows: int) -> list[int]:
        """From an integer per source to an integer per literal; bit r is row r."""
        ones = (1 << rows) - 1
        values = [0, *columns, *[0] * self._spare]
        for code, target, a, b in self._steps:
            if code == _AND:
                values[target] = values[a] & values[b]
            elif code == _NOR:
                values[target] = (values[a] | values[b]) ^ ones
            elif code == _NOT_AND:
                values[target] = (values[a] ^ ones) & values[b]
            elif code == _AND_NOT:
                values[target] = values[a] & (values[b] ^ ones)
            elif code == _XOR:
                values[target] = values[a] ^ values[b]
            else:
                bits = [values[x >> 1] ^ ones if x & 1 else values[x >> 1] for x in a]
                for place, digit in zip(target, count_bits(bits), strict=True):
                    values[place] = digit
        return [values[slot] ^ ones if inverted else values[slot] for slot, inverted in self._sinks]
