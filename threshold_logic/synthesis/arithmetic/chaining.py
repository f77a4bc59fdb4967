"""Finding adders by their digits alone, where restructuring has left no trace of the carries.

If `y` is the digit of a column with the bits `a` and `b`, the carry into it is `y ^ a ^ b`, and
their majority is the carry into the next. Simulation suggests such columns, and the solver proves
each digit equal to that of a plain ripple adder.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, pairwise
from typing import NamedTuple

from threshold_logic.core.draft import FALSE, TRUE
from threshold_logic.verification.deadline import Deadline
from threshold_logic.verification.solver import Solver

from .aig import Aig, Opened, Recipe
from .matching import Matches, Operands, upright_cut
from .signatures import Signatures, upright
from .windows import holds_nearby

_NEARBY = 24  # nodes below a digit, among whose operands its bits are looked for
_LEAST_COLUMNS = 4
_CONFLICTS, _MOST_FAILURES = 1000, 3


class _Column(NamedTuple):
    """Literals for which `digit == a ^ b ^ carry` on the simulated rows."""

    digit: int
    a: int
    b: int
    carry: int  # its signature
    is_plain: bool = False  # whether the digit is an XOR of three nodes, with these among them

    def readings(self, signatures: Signatures) -> Iterator[tuple[_Column, int]]:
        """The column in each polarity of its bits, with the signature of its carry out."""
        for x, y in ((0, 0), (0, 1), (1, 0), (1, 1)):
            a, b = signatures.of(self.a ^ x), signatures.of(self.b ^ y)
            column = self._replace(digit=self.digit ^ x ^ y, a=self.a ^ x, b=self.b ^ y)
            yield column, a & b | (a | b) & self.carry


_Links = dict[_Column, list[tuple[_Column, _Column]]]  # each reading that carries into a column


def chain_digits(opened: Opened, matches: Matches) -> Opened | None:
    """The same circuit with ripple adders for such digits; None if there are none."""
    opened = opened._replace(aig=opened.aig.copy())  # the carries are added to it
    live = opened.aig.cone(opened.roots())
    if sum(node in matches.xors for node in live) < _LEAST_COLUMNS:
        return None
    signatures = Signatures(opened.aig, opened.aig)
    signatures.offer(live)
    columns = _likely_columns(opened, matches, live, signatures)
    columns += _columns_without_xor(opened, matches, columns, signatures)
    rippler = _Rippler(opened.aig, matches, signatures)
    for chain in _chains(_links(columns, signatures), signatures):
        rippler.ripple(chain)
    return opened.rewritten(rippler.recipes) if rippler.recipes else None


def _likely_columns(
    opened: Opened, matches: Matches, live: list[int], signatures: Signatures
) -> list[_Column]:
    """For the outputs, and the XORs that are not added further, with what is XORed near them."""
    aig, of, columns = opened.aig, signatures.of, []
    xors = {
        node: list(map(upright_cut, matches.xors[node])) for node in live if node in matches.xors
    }
    carried = {upright_cut(cut) for node in live for cut in matches.majorities.get(node, ())}
    added = {x >> 1 for cuts in xors.values() for cut in cuts for x in cut}
    roots = {root >> 1 for root in opened.roots() if aig.kinds[root >> 1]}
    for node in sorted(roots | xors.keys() - added):
        cuts = [cut for cut in xors.get(node, ()) if cut in carried]
        cuts = cuts or [(FALSE, *cut) for x in _nearby(aig, node) for cut in xors.get(x, ())]
        for a, b in sorted({pair for cut in cuts for pair in combinations(cut, 2)}):
            if 2 * node not in (a, b):
                plain = any(len(cut) == 3 and a in cut and b in cut for cut in xors.get(node, ()))
                columns.append(_Column(2 * node, a, b, of(2 * node) ^ of(a) ^ of(b), plain))
    return columns


def _columns_without_xor(
    opened: Opened, matches: Matches, columns: list[_Column], signatures: Signatures
) -> list[_Column]:
    """For outputs that follow a digit but are no XOR: a top digit is often an OR."""
    above = {
        2 * low: 2 * high
        for low, high in pairwise(x >> 1 for x in opened.sinks())
        if low in matches.xors and high not in matches.xors
    }
    found = []
    for column in columns:
        for _, carry in column.readings(signatures) if column.digit in above else ():
            digit = above[column.digit]
            for a in (FALSE, *(2 * node for node in _nearby(opened.aig, digit >> 1)[1:])):
                b = signatures.literal_like(signatures.of(digit) ^ carry ^ signatures.of(a))
                if b is not None and b >> 1 != digit >> 1:
                    found.append(_Column(digit, a, b, carry))
    return found


def _nearby(aig: Aig, top: int) -> list[int]:
    nodes = [top]
    for node in nodes:  # it grows
        if aig.kinds[node] and len(nodes) < _NEARBY:
            nodes += [x for x in (aig.left[node] >> 1, aig.right[node] >> 1) if x not in nodes]
    return nodes


def _links(columns: list[_Column], signatures: Signatures) -> _Links:
    by_carry: defaultdict[int, list[_Column]] = defaultdict(list)
    for column in columns:
        if len(alike := by_carry[upright(column.carry)]) < _NEARBY:  # keeps the links linear
            alike.append(column)
    return {
        column: [
            (reading, above)
            for reading, carry in column.readings(signatures)
            for above in by_carry.get(upright(carry), ())
            if above.digit != column.digit and above.carry != column.carry
        ]
        for column in columns
    }


def _chains(links: _Links, signatures: Signatures) -> Iterator[list[_Column]]:
    """Runs of columns that carry into each other, longest first, with no digit twice."""
    lengths, taken = _path_lengths(links), set[int]()
    for column in sorted(links, key=lambda column: -lengths[column]):
        if lengths[column] < _LEAST_COLUMNS or signatures.literal_like(column.carry) is None:
            continue
        chain = []
        while column.digit not in taken:
            taken.add(column.digit)
            reading, column = max(
                links[column],
                key=lambda link: (lengths[link[1]], link[1].is_plain, -max(link[1].a, link[1].b)),
                default=(column, column),
            )
            chain.append(reading)
        if len(chain) >= _LEAST_COLUMNS:
            yield chain


def _path_lengths(links: _Links) -> dict[_Column, int]:
    """The columns on the longest path from each. One that is still open, in a loop, counts 0."""
    lengths: dict[_Column, int] = {}
    stack = [(column, False) for column in links]
    while stack:
        column, is_back = stack.pop()
        if is_back:
            lengths[column] = 1 + max((lengths[above] for _, above in links[column]), default=0)
        elif column not in lengths:
            lengths[column] = 0
            stack += ((column, True), *((above, False) for _, above in links[column]))
    return lengths


class _Rippler:
    """Adds ripple adders to a network, and recipes for the nodes that are proved to be theirs."""

    def __init__(self, aig: Aig, matches: Matches, signatures: Signatures) -> None:
        self._aig, self._matches, self._signatures = aig, matches, signatures
        self._solver: Solver | None = None
        self._deadline, self._failures = Deadline(), 0
        self._carries = {
            frozenset((*cut, FALSE)): 2 * node + inverse
            for node, found in matches.ands.items()
            for cut, inverse in found
        } | {frozenset(cut): 2 * node for node, cuts in matches.majorities.items() for cut in cuts}
        self.recipes: dict[int, Recipe] = {}

    def ripple(self, chain: list[_Column]) -> None:
        """Go up a chain. After a digit that is not proved, go on from the next carry there is."""
        aig, signatures, matches, carry = self._aig, self._signatures, self._matches, None
        before = len(self.recipes)
        for column in chain:
            if carry is None and (carry := signatures.literal_like(column.carry)) is None:
                continue
            bits = column.a, column.b, carry ^ (signatures.of(carry) != column.carry)
            leaves = tuple(sorted(x & ~1 for x in bits if x > TRUE))
            is_plain = leaves in map(upright_cut, matches.xors.get(column.digit >> 1, ()))
            if not is_plain and not self._replace(column.digit, aig.parity(*bits)):
                carry = None
            elif column is not chain[-1] or len(self.recipes) > before:
                carry = self._carry_out(bits)

    def _carry_out(self, bits: Operands) -> int:
        """The majority of the bits: a node that is it already, or a new one that stands in."""
        for flip in (0, 1):
            if (known := self._carries.get(frozenset(x ^ flip for x in bits))) is not None:
                return known ^ flip
        carry = self._aig.majority(*bits)
        twin = self._signatures.literal_like(self._signatures.of(carry))
        return twin if twin is not None and self._replace(twin, carry) else carry

    def _replace(self, literal: int, wanted: int) -> bool:
        """Whether two literals are proved equal. If so, the first is made from the second."""
        if wanted == literal:
            return True
        if self._failures > _MOST_FAILURES + len(self.recipes) // 4:
            return False
        if self._aig.kinds[literal >> 1] and self._are_equal(literal, wanted):
            self.recipes[literal >> 1] = Aig.conjunction, (wanted ^ literal & 1,)
            return True
        self._failures += 1
        return False

    def _are_equal(self, a: int, b: int) -> bool:
        if holds_nearby(self._aig, a, lambda table: table, [b]):
            return True
        solver = self._solver = self._solver or Solver(self._aig, self._deadline)
        return self._deadline.in_worker(lambda: solver.differ(a, b, _CONFLICTS)) is False
