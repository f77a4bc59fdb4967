"""Lowering gates as adder trees that share their adders, which lays bare the sums that they read.

A gate that peels a digit off a sum, or reads `a + b + c - 2 * carry` in place of a sum bit, holds
the terms of an earlier gate. Putting that gate's digits in their place makes its output cancel.
Each step is an identity, so a poor choice costs time and never the answer.
"""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Sequence
from itertools import islice

from threshold_logic.core import Gate
from threshold_logic.lowering import FALSE, TRUE, LogicNetwork, lower_gate
from threshold_logic.lowering.adders import adder_count, signed_digits
from threshold_logic.lowering.gates import plan_for

from ..aligning import is_wide
from ..deadline import Deadline
from ..exhaustive import set_bits
from ..miter import Miter, Side, join
from .forms import Division, Form, form_of, simplest_division

_PER_WIRE = 4  # for `Deadline.spend`
_MOST_DIVISIONS = 3  # one within another
_MOST_NARROW = 7  # terms
_MOST_RECALLED = 8  # adders, for each bit
_LEAST_SHARED = 4  # terms of a sum that is worth replacing whole


def adder_miter(
    first: Side, second: Side, inputs: int, most_nodes: int, deadline: Deadline
) -> Miter | None:
    """The miter with gates as adder trees, or `None` if that takes too many nodes."""
    network = LogicNetwork(inputs)
    trees = TreeLowering(network)

    def lowering(gate: Gate, literals: Sequence[int]) -> int:
        deadline.check()
        deadline.spend(_PER_WIRE * len(literals))
        if len(network) + network.adder_cost * adder_count(gate.integer_form()[0]) > most_nodes:
            raise _TooLarge
        return trees.lower_gate(gate, literals)

    try:
        return join(network, first, second, lowering)[0]._replace(zeros=trees.zeros)
    except _TooLarge:
        return None


class _TooLarge(Exception):
    pass


class TreeLowering:
    """Adds gates to one network. Digits that no gate needs are left in it, to be compared.

    Attributes:
        zeros: Literals that are never 1, since no sum can pass the total of its weights. Nothing
            else could prove that of a large sum's last carries.
    """

    def __init__(self, network: LogicNetwork) -> None:
        self._network = network
        self.zeros: list[int] = []
        self._adders: defaultdict[int, list[Sequence[int]]] = defaultdict(list)  # by node read
        self._sums: dict[int, tuple[Form, Form]] = {}  # by a gate's node: its form, and in digits

    def lower_gate(self, gate: Gate, literals: Sequence[int]) -> int:
        """Add a gate that reads `literals`, and return its output's literal."""
        plan = plan_for(gate, self._network.adder_cost)
        weights, threshold = gate.integer_form()
        sizes = set(map(abs, weights))
        is_binary = all(size.bit_count() == 1 for size in sizes)
        if ((plan.is_and or plan.is_or) and len(sizes) < 2) or not (is_binary or is_wide(gate)):
            return lower_gate(self._network, gate, literals)
        form = form_of(zip(literals, weights, strict=True), -threshold - 1)
        return self._sign(form, _MOST_DIVISIONS)

    def _sign(self, form: Form, divisions: int) -> int:
        """The literal of `form >= 0`."""
        # One polarity for all the gates on a sum, so that they divide it alike.
        if inverted := next(iter(form.terms.values()), 0) < 0:
            form = form.negated()
        if divisions and (division := simplest_division(form)):
            form = self._in_units(division, divisions - 1)
        digits = self._offset_digits(self._shortened(form))
        if len(form.terms) >= _LEAST_SHARED:
            in_digits = form_of(((x, 1 << p) for p, x in enumerate(digits)), -1 << len(digits) - 1)
            self._sums[digits[-1] >> 1] = form, in_digits
        return digits[-1] ^ inverted

    def _in_units(self, division: Division, divisions: int) -> Form:
        """The form over its unit, rounded down. The rest becomes a gate for each unit it adds."""
        unit, whole, (terms, constant) = division
        marks = []
        for step in division.steps[1:]:
            if len(terms) > _MOST_NARROW:
                marks.append(self._sign(Form(terms, constant - step * unit), divisions))
            else:
                gate = Gate(list(terms.values()), step * unit - constant - 1)
                marks.append(lower_gate(self._network, gate, list(terms)))
        return form_of([*whole.items(), *((mark, 1) for mark in marks)], division.steps.start)

    def _shortened(self, form: Form) -> Form:
        """The form with the sum of a gate that it reads replaced by that sum's digits."""
        read = (self._sums[x >> 1] for x in form.terms if x >> 1 in self._sums)
        for theirs, in_digits in sorted(read, key=lambda sums: -len(sums[0].terms)):
            first, weight = next(iter(theirs.terms.items()))
            multiple = form.terms.get(first, 0) // weight
            if multiple and all(form.terms.get(x) == multiple * w for x, w in theirs.terms.items()):
                terms = [term for term in form.terms.items() if term[0] not in theirs.terms]
                terms += [(x, multiple * w) for x, w in in_digits.terms.items()]
                offset = multiple * (in_digits.constant - theirs.constant)
                return form_of(terms, form.constant + offset)
        return form

    def _offset_digits(self, form: Form) -> list[int]:
        """The digits of the form plus the weight of the last of them, which is so its sign."""
        heap = _Heap(form.constant)
        for literal, weight in form.terms.items():
            added, taken = signed_digits(abs(weight))
            for bits, sign in (added, weight), (taken, -weight):
                for place in set_bits(bits):
                    heap.add(place, literal, sign)
        least, most = form.least, form.most
        digits: list[int] = []
        while heap.columns and 1 << len(digits) <= most - heap.constant:
            digits.append(self._digit(heap, len(digits)))
        self.zeros += (literal for column in heap.columns.values() for literal in column)
        most = min(most, heap.constant + sum(1 << p for p, digit in enumerate(digits) if digit))
        top = max(most, -1 - max(least, heap.constant), 0).bit_length()
        return self._plus(digits, heap.constant + (1 << top), top + 1)

    def _plus(self, digits: list[int], offset: int, width: int) -> list[int]:
        """A number plus a constant, where the sum is known to have `width` digits."""
        carry, result = FALSE, []
        for place, digit in enumerate((digits + [FALSE] * width)[:width]):
            one = offset >> place & 1
            result.append(self._network.xor(digit, carry) ^ one)
            carry = (self._network.or_ if one else self._network.and_)(digit, carry)
        if len(digits) <= width:
            self.zeros.append(carry ^ (offset < 0))
        return result

    def _digit(self, heap: _Heap, place: int) -> int:
        """Add up one column."""
        column = heap.columns[place]
        waiting = deque(column)
        while len(column) > 1:
            bits = self._known_adder(waiting, column) or self._new_adder(column)
            for bit in bits:
                del column[bit]
            digit, carry = self._network.count(bits)
            heap.add(place, digit)
            heap.add(place + 1, carry)
            waiting.append(digit)
        return next(iter(heap.columns.pop(place)), FALSE)

    def _known_adder(self, waiting: deque[int], column: dict[int, None]) -> Sequence[int]:
        while waiting:
            literal = waiting.popleft()
            for bits in self._adders.get(literal >> 1, ()) if literal in column else ():
                flip = literal not in bits
                is_full = len(bits) == min(3, len(column))
                if is_full and all(bit ^ flip in column for bit in bits):
                    return [bit ^ flip for bit in bits]
        return ()

    def _new_adder(self, column: dict[int, None]) -> Sequence[int]:
        bits = sorted(islice(column, 3))
        for bit in bits:
            recalled = self._adders[bit >> 1]
            recalled.append(bits)
            del recalled[:-_MOST_RECALLED]
        return bits


class _Heap:
    """A constant plus columns of literals. No column has a node twice."""

    def __init__(self, constant: int) -> None:
        self.constant = constant
        self.columns: defaultdict[int, dict[int, None]] = defaultdict(dict)

    def add(self, place: int, literal: int, sign: int = 1) -> None:
        if sign < 0:
            self.constant -= 1 << place
            literal ^= 1
        while literal in self.columns[place]:
            del self.columns[place][literal]
            place += 1
        column = self.columns[place]
        if literal <= TRUE:
            self.constant += literal << place
        elif literal ^ 1 in column:
            del column[literal ^ 1]
            self.constant += 1 << place
        else:
            column[literal] = None
