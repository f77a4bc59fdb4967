"""Lowering the gates that take one sum apart through one adder tree.

Threshold circuits add by peeling digits off a sum: each gate reads the whole sum, less the digits
before it. Gate by gate that is a tree each, and nothing like an adder. Here the sum's binary
digits are made once and replace its terms. That is an identity, so a poor choice of sum costs
time and never the answer.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import TypeAlias

from threshold_logic.core import Circuit, Gate
from threshold_logic.lowering import LogicNetwork, lower_gate
from threshold_logic.lowering.adders import weighted_sum_digits

Terms: TypeAlias = Mapping[int, int]  # a weight for each of some nodes


class SharedSum:
    """A weighted sum of some of a circuit's nodes, with no common factor."""

    def __init__(self, terms: Terms) -> None:
        factor = math.gcd(*terms.values())
        self._terms = {node: weight // factor for node, weight in terms.items()}

    def multiple_in(self, terms: Terms) -> int:
        """How many times the terms hold this sum, but for a few of its own; or else 0."""
        ratios = Counter(divmod(terms.get(node, 0), w) for node, w in self._terms.items())
        (((multiple, left_over), count),) = ratios.most_common(1)
        return multiple if not left_over and 4 * count >= 3 * len(self._terms) else 0

    def digits(self, network: LogicNetwork, literals: Sequence[int]) -> list[int]:
        """Add the binary digits of the sum less its least value, and list them from the lowest."""
        operands = [literals[node] ^ (weight < 0) for node, weight in self._terms.items()]
        return weighted_sum_digits(network, list(map(abs, self._terms.values())), operands)

    def lower_reader(
        self,
        network: LogicNetwork,
        gate: Gate,
        fanins: Sequence[int],
        literals: Sequence[int],
        digits: Sequence[int],
    ) -> int:
        """Add a gate to the network, with the sum's digits in the place of its terms."""
        terms, threshold = Counter(_terms_of(gate, fanins)), gate.integer_form()[1]
        multiple = self.multiple_in(terms)
        terms.subtract({node: multiple * weight for node, weight in self._terms.items()})
        threshold -= multiple * sum(weight for weight in self._terms.values() if weight < 0)
        wires = [(literals[node], weight) for node, weight in terms.items()]
        wires += [(digit, multiple << place) for place, digit in enumerate(digits)]
        # Here a digit cancels against the gate that peeled it off.
        merged = Counter[int]()
        for literal, weight in wires:
            merged[literal & ~1] += -weight if literal & 1 else weight
            threshold -= weight * (literal & 1)
        kept = {literal: weight for literal, weight in merged.items() if literal and weight}
        return lower_gate(network, Gate(list(kept.values()), threshold), list(kept))


def shared_sums(circuit: Circuit, least_terms: int) -> dict[int, SharedSum]:
    """By node, the sum that a gate peels a digit off, or reads the remainder of."""
    structure = circuit.structure
    sums: dict[int, SharedSum] = {}
    known: dict[int, Terms] = {}
    for node, (gate, fanins) in enumerate(structure.wired_gates(), structure.first_gate):
        if len(fanins) < least_terms:
            continue
        terms = known[node] = _terms_of(gate, fanins)
        for fanin in sorted(filter(known.__contains__, fanins), reverse=True):
            if fanin not in sums and _peels(known[fanin], terms[fanin], terms):
                sums[fanin] = SharedSum(known[fanin])
            if fanin in sums and sums[fanin].multiple_in(terms):
                sums[node] = sums[fanin]
                break
    return sums


def _peels(first: Terms, weight: int, reader: Terms) -> bool:
    """Whether a reader's sum is a multiple of a gate's, with the gate standing for a part of it."""
    if len(reader) != len(first) + 1 or not first.keys() <= reader.keys():
        return False
    is_multiple = len({Fraction(reader[node], first[node]) for node in first}) == 1
    return is_multiple and abs(weight) <= sum(abs(reader[node]) for node in first)


def _terms_of(gate: Gate, fanins: Sequence[int]) -> Terms:
    return dict(zip(fanins, gate.integer_form()[0], strict=True))
