"""Finding XORs and majorities by the truth tables of cuts of up to three nodes.

Nodes that compute the same over the same cut are merged on the way.
"""

from __future__ import annotations

from array import array
from collections.abc import Callable
from functools import cache
from itertools import permutations, product
from typing import NamedTuple, TypeAlias

from .aig import Opened

Ints: TypeAlias = "array[int]"
Operands: TypeAlias = tuple[int, ...]

_CUTS = 24  # per node, with the node itself as the first
_STRETCH = 1 << 16  # nodes between two chances for Ctrl-C
_WORTH_COMPILING = 1000  # nodes


class Matches(NamedTuple):
    """For each node that has any, the operand literals of which it is each operation."""

    xors: dict[int, list[Operands]]  # of two or three; only the first operand may be inverted
    ands: dict[int, list[tuple[Operands, int]]]  # of two, with 1 if the node is the inverse
    majorities: dict[int, list[Operands]]
    choices: dict[int, list[Operands]]  # select, then, otherwise


def match_cuts(opened: Opened) -> tuple[Opened, Matches]:
    """Merge the nodes that a cut proves equal, and list what the others compute."""
    aig, size = opened.aig.copy(), len(opened.aig)
    zero = array("i", [0])
    same, counts, cuts = zero * size, zero * size, zero * (4 * _CUTS * size)
    table = zero * (1 << (_CUTS * size).bit_length())
    kernel = _compiled() if size > _WORTH_COMPILING else _enumerate_cuts
    for start in range(0, size, _STRETCH):
        kernel(aig.left, aig.right, same, counts, cuts, table, start, min(size, start + _STRETCH))
    return opened.moved(aig, same.tolist()), _read_matches(counts, cuts)


def upright_cut(operands: Operands) -> Operands:
    """The operands without their inversions."""
    return tuple([literal & ~1 for literal in operands])


def _read_matches(counts: Ints, cuts: Ints) -> Matches:
    matches, kinds = Matches({}, {}, {}, {}), _kinds()
    for node, count in enumerate(counts):
        for at in range(4 * (_CUTS * node + 1), 4 * (_CUTS * node + count), 4):
            if (kind := kinds.get(cuts[at + 3])) is None:
                continue
            name, shape, inverse = kind
            operands = tuple([2 * cuts[at + (x >> 1)] + (x & 1) for x in shape])
            if name == "and":
                matches.ands.setdefault(node, []).append((operands, inverse))
            else:
                getattr(matches, name).setdefault(node, []).append(operands)
    return matches


@cache
def _kinds() -> dict[int, tuple[str, tuple[int, ...], int]]:
    """By truth table: the operation, its operands as literals of leaves, and 1 if inverted."""
    kinds: dict[int, tuple[str, tuple[int, ...], int]] = {}
    columns = 0xAA, 0x55, 0xCC, 0x33, 0xF0, 0x0F
    for shape in product((0, 1), (2, 3), (4, 5)):
        a, b, c = (columns[x] for x in shape)
        kinds[a & b | a & c | b & c] = "majorities", shape, 0
        kinds[a & b], kinds[a & b ^ 255] = ("and", shape[:2], 0), ("and", shape[:2], 1)
        if shape[1:] == (2, 4):
            kinds[a ^ b], kinds[a ^ b ^ c] = ("xors", shape[:2], 0), ("xors", shape, 0)
        for s, t, o in permutations(shape):
            kinds[columns[s] & columns[t] | columns[s ^ 1] & columns[o]] = "choices", (s, t, o), 0
    return kinds


@cache
def _compiled() -> Callable[[Ints, Ints, Ints, Ints, Ints, Ints, int, int], None]:
    from threshold_logic.core.jit import jit

    return jit(_enumerate_cuts)


def _enumerate_cuts(
    left: Ints,
    right: Ints,
    same: Ints,
    counts: Ints,
    cuts: Ints,
    table: Ints,
    start: int,
    stop: int,
) -> None:
    """Fill in `same` (the literal that stands for each node) and the cuts of a stretch of nodes.

    A cut is four entries: its leaves in rising order, padded with 0, and its truth table. `table`
    is a hash table of the places of cuts. This runs compiled or, on small networks, as it is.
    """

    def unite(x: int, y: int, at: int) -> int:
        """Put the leaves of two cuts at `at`. Returns their number, or 4 for too many."""
        i = j = size = 0
        while size < 4:
            p = cuts[x + i] if i < 3 else 0
            q = cuts[y + j] if j < 3 else 0
            if p == 0 and q == 0:
                break
            leaf = p if q == 0 or 0 < p < q else q
            i, j = i + (p == leaf), j + (q == leaf)
            cuts[at + size] = leaf
            size += 1
        for spare in range(size, 3):
            cuts[at + spare] = 0
        return size

    def widened(x: int, at: int) -> int:
        """The truth table of cut `x` over the leaves at `at`."""
        truth = 0
        for row in range(8):
            term = 255 * (cuts[x + 3] >> row & 1)
            for i in range(3):
                leaf = cuts[x + i]
                column = 0xAA if leaf == cuts[at] else 0xCC if leaf == cuts[at + 1] else 0xF0
                if leaf:
                    term &= column if row >> i & 1 else ~column
            truth |= term
        return truth

    def drop_unused(at: int, size: int, truth: int) -> int:
        """Store a truth table without the leaves that it ignores. Returns how many remain."""
        for i in range(size - 1, -1, -1):
            if (truth ^ truth >> (1 << i)) & (0x0F3355 >> 8 * i) & 255 == 0:
                narrow = 0
                for row in range(8):
                    low = row & ((1 << i) - 1)
                    narrow |= (truth >> ((row - low) << 1 & 7 | low) & 1) << row
                for later in range(i, 3):
                    cuts[at + later] = cuts[at + later + 1] if later < 2 else 0
                truth, size = narrow, size - 1
        cuts[at + 3] = truth
        return size

    def known(at: int) -> int:
        """The place of the first cut with these leaves and this function or its inverse."""
        truth = cuts[at + 3] ^ 255 * (cuts[at + 3] & 1)
        mixed = (cuts[at] * 73856093) ^ (cuts[at + 1] * 19349663) ^ (cuts[at + 2] * 83492791)
        slot = (mixed + truth * 40503) & (len(table) - 1)
        while table[slot]:
            x = table[slot]
            leaves = cuts[x] == cuts[at] and cuts[x + 1] == cuts[at + 1]
            if leaves and cuts[x + 2] == cuts[at + 2] and cuts[x + 3] in (truth, truth ^ 255):
                return x
            slot = (slot + 1) & (len(table) - 1)
        table[slot] = at
        return at

    for node in range(max(start, 1), stop):
        base = 4 * _CUTS * node
        same[node], counts[node], cuts[base], cuts[base + 3] = 2 * node, 1, node, 0xAA
        counts[0] = 1
        if left[node] == 0:
            continue
        a = left[node] = same[left[node] >> 1] ^ (left[node] & 1)
        b = right[node] = same[right[node] >> 1] ^ (right[node] & 1)
        for pair in range(counts[a >> 1] * counts[b >> 1]):
            x = 4 * (_CUTS * (a >> 1) + pair // counts[b >> 1])
            y = 4 * (_CUTS * (b >> 1) + pair % counts[b >> 1])
            at = base + 4 * counts[node]
            size = unite(x, y, at)
            if size > 3:
                continue
            truth = (widened(x, at) ^ 255 * (a & 1)) & (widened(y, at) ^ 255 * (b & 1))
            if drop_unused(at, size, truth) < 2:
                same[node] = 2 * cuts[at] + (cuts[at + 3] & 1)
                break
            first = known(at)
            if first < base:
                same[node] = same[first // (4 * _CUTS)] ^ (cuts[first + 3] != cuts[at + 3])
                break
            counts[node] += first == at
            if counts[node] == _CUTS:
                break
        if same[node] != 2 * node:
            counts[node] = 0
