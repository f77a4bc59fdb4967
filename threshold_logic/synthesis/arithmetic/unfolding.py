"""A heap's sum as a polynomial in the signals from which its bits are made.

The logic that only the heap reads is substituted from the top down. Adders cancel to linear terms
on the way whatever their structure, so this also crosses those that no cell was found for.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from heapq import heappop, heappush
from statistics import median

from threshold_logic.blocks.digits import weighed

from .aig import Aig
from .algebra import Polynomial, Variables, negated
from .decoding import Decoder
from .heaps import Heap
from .network import Network, Step, outputs_of
from .rewriting import substituted

_SHARED, _SHARED_DIGIT = 5, 3  # readers, from which a signal is taken to be an operand
_LEAST_MULTIPLE = 4  # digits


class Unfolder:
    """Works out the polynomials of a network's heaps, which must be taken from the last back."""

    def __init__(self, network: Network, variables: Variables, aig: Aig) -> None:
        self._network, self._variables, self._aig = network, variables, aig
        self._owners = {node: step for step in network.order for node in outputs_of(step)}
        self._built = {*range(1, network.first_gate), *self._owners}  # before the current heap
        self._latest_first = reversed(network.order)
        self._spills = {node: heap.spilled for heap in network.heaps for node in heap.spilled}
        self._shared = _shared_nodes(network)
        self._readers = Counter(x >> 1 for d in network.definitions.values() for x in d.operands)

    def private_nodes(self, heap: Heap) -> set[int]:
        """The nodes below a heap's bits that lead only to its digits, down to its operands."""
        definitions = self._network.definitions
        digits = {x >> 1 for x in heap.digits.values()}
        # The digits of a word are new names for its bits.
        tops = digits & definitions.keys() or {x >> 1 for x in heap.inputs()} & definitions.keys()
        queue, seen, private = sorted(-node for node in tops), Counter[int](), set()
        while queue:
            node = -heappop(queue)
            is_own = seen[node] == self._readers[node] and node not in self._shared
            if node in definitions and (is_own or node in tops):
                private.add(node)
                for literal in definitions[node].operands:
                    seen[operand := literal >> 1] += 1
                    if seen[operand] == 1 and operand not in tops:
                        heappush(queue, -operand)
        private -= digits
        stack = [bit >> 1 for bit, _ in self._bits(heap, private)]
        below = set()
        while stack:
            if (node := stack.pop()) in private and node not in below:
                below.add(node)
                stack += self._variables.operands(node)
        return below

    def polynomial(self, heap: Heap, nodes: set[int]) -> Polynomial | None:
        """The heap's sum, as far as its digits show it, in nodes that are made before it."""
        total, built = Polynomial(max(heap.digits) + 1), self._built
        for step in self._latest_first:
            built.difference_update(outputs_of(step))
            if step is heap:
                break
        total.add(self._variables.linear(self._bits(heap, nodes)))
        undoings = []
        for cluster in self._clusters(nodes):
            change, gates = substituted(total, cluster, self._variables, built)
            total.add(change)
            undoings.append((negated(change), max(gates, 1)))
        Decoder(total, self._variables, built, self._owners, self._aig).run()
        for undoing, gates in undoings:  # logic that is no part of a product is better as it was
            if total.growth(undoing) + gates < 0:
                total.add(undoing)
        return total if all(literal >> 1 in built for literal in total.variables()) else None

    def replaced(self, nodes: set[int], total: Polynomial) -> set[Step]:
        """The steps among some private nodes that the polynomial has no need of."""
        definitions = self._network.definitions
        steps = {self._owners[node] for node in nodes if node in self._owners}
        outputs = (node for step in steps for node in outputs_of(step))
        shared = [2 * node for node in outputs if node in definitions and node not in nodes]
        return steps - self._network.below(total.variables() + shared, steps)

    def _bits(self, heap: Heap, private: set[int]) -> list[tuple[int, int]]:
        """The heap's terms, with the very carries that others spill into it where it can."""
        terms = weighed(heap.columns)
        present, opened = {bit >> 1 for bit, _ in terms}, dict[int, list[int]]()
        for spilled in filter(None, map(self._spills.get, present)):
            carries = {x >> 1 for literals in spilled.values() for x in literals}
            if spilled.keys() <= present and carries <= private:
                opened |= spilled
        return [(x, weight) for bit, weight in terms for x in opened.get(bit >> 1, [bit])]

    def _clusters(self, nodes: set[int]) -> Iterator[list[int]]:
        """The connected parts."""
        neighbours = defaultdict(list)
        for node in nodes:
            for operand in nodes.intersection(self._variables.operands(node)):
                neighbours[node].append(operand)
                neighbours[operand].append(node)
        seen = set()
        for first in sorted(nodes):
            if first not in seen:
                seen.add(first)
                cluster = [first]
                for node in cluster:  # it grows
                    cluster += (fresh := set(neighbours[node]) - seen)
                    seen |= fresh
                yield cluster


def _shared_nodes(network: Network) -> set[int]:
    """The sinks, and what looks like an operand: much read, or a digit of a sum that is."""
    reads = Counter(x >> 1 for step in network.order for x in network.reads(step))
    shared = {node for node, count in reads.items() if count >= _SHARED}
    for nodes in map(outputs_of, network.heaps):
        if len(nodes) >= _LEAST_MULTIPLE and median(reads[x] for x in nodes) >= _SHARED_DIGIT:
            shared.update(nodes)
    return shared.union(x >> 1 for x in network.sinks)
