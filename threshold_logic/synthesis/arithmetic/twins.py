"""Nodes that are equal beyond a small cut: simulation suggests them, and a window proves them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from threshold_logic.core.draft import FALSE
from threshold_logic.verification.deadline import Deadline
from threshold_logic.verification.solver import Solver

from .aig import Aig, Opened, Recipe
from .matching import Matches
from .signatures import Signatures
from .windows import holds_nearby

_WIDEST_CONJUNCTION = 256
_PATIENCE = 2  # failed proofs, after which a signature is taken to say little
_SPARE_FAILURES, _FAILURE_COST = 60, 100  # beyond those, one failed proof in so many questions
_NODES_PER_QUESTION = 400
_LARGEST_CONE, _CONFLICTS = 600, 100  # of a question to the solver


def merge_twins(opened: Opened) -> Opened:
    """The same circuit on a network in which nodes that are proved equal are one."""
    old, new = opened.aig, Aig(opened.aig.source_count)
    prover, literals = _Prover(new, old), [0, *new.sources]
    conjunctions = _Conjunctions()
    merged: dict[int, int] = {}
    live = set(old.cone(opened.roots()))
    for node in range(len(literals), len(old)):
        if not old.kinds[node]:
            literals.append(new.box())
            continue
        a, b = (literals[x >> 1] ^ (x & 1) for x in (old.left[node], old.right[node]))
        literal = new.and_(a, b)
        if node in live and literal not in merged and literal not in (a, b, FALSE):
            twin = conjunctions.first(literal, a, b)
            if twin == literal:
                prover.signatures.offer([literal >> 1])
                proved = prover.twin([literal], lambda x: x)
                twin = literal if proved is None else proved
            merged[literal] = twin
        literals.append(merged.get(literal, literal))
    return opened.moved(new, literals)


def missing_partners(opened: Opened, matches: Matches) -> dict[int, Recipe]:
    """Recipes for nodes that are the sum or the carry of a cell, but not over its own operands."""
    live = opened.aig.cone(opened.roots())
    prover, recipes = _Prover(opened.aig, opened.aig), {}
    prover.signatures.offer(live)
    for make, function, operands in _wanted_partners(matches, live):
        twin = prover.twin(operands, function)
        if twin is not None and opened.aig.kinds[twin >> 1] and twin >> 1 not in recipes:
            recipes[twin >> 1] = make, tuple([x ^ (twin & 1) for x in operands])
    return recipes


def _wanted_partners(
    matches: Matches, live: list[int]
) -> Iterator[tuple[Callable[..., int], Callable[..., int], Sequence[int]]]:
    """Both functions are self-dual, so inverting the operands inverts the result."""
    sums, carries = (
        {tuple([x & ~1 for x in cut]): None for node in live for cut in kind.get(node, ())}
        for kind in (matches.xors, matches.majorities)
    )
    for cut in carries:
        if cut not in sums:
            yield Aig.parity, _parity, cut
    for cut in sums:
        if len(cut) == 3 and cut not in carries:
            for flips in range(4):
                yield Aig.majority, _majority, (cut[0] + (flips & 1), cut[1] + (flips >> 1), cut[2])


def _parity(a: int, b: int, c: int) -> int:
    return a ^ b ^ c


def _majority(a: int, b: int, c: int) -> int:
    return a & b | (a | b) & c


class _Conjunctions:
    """Wide ANDs by the set of their operands: they are too seldom 1 for simulation to tell."""

    def __init__(self) -> None:
        self._operands: dict[int, frozenset[int]] = {}
        self._first: dict[frozenset[int], int] = {}

    def first(self, literal: int, a: int, b: int) -> int:
        """The first literal seen that is the same AND as `literal = a & b`."""
        operands = frozenset(self._operands.get(a, (a,))).union(self._operands.get(b, (b,)))
        if len(operands) <= _WIDEST_CONJUNCTION:
            self._operands[literal] = operands
        return self._first.setdefault(operands, literal)


class _Prover:
    """Proves what simulation suggests, and spends ever less on suggestions that keep failing."""

    def __init__(self, aig: Aig, like: Aig) -> None:
        self._aig, self.signatures = aig, Signatures(aig, like)
        self._failures: Counter[int] = Counter()
        self._credit = _SPARE_FAILURES * _FAILURE_COST
        self._questions = len(like) // _NODES_PER_QUESTION

    def twin(self, operands: Sequence[int], function: Callable[..., int]) -> int | None:
        """A literal of another node that equals a bitwise function of the operands."""
        twin = self.signatures.likely_twin(operands, function)
        self._credit += 1
        if twin is None or self._credit < 0:
            return None
        failures = self._failures[twin]
        if failures >= _PATIENCE and failures.bit_count() > 1:
            self._failures[twin] += 1
            return None
        proved = holds_nearby(self._aig, twin, function, operands) or (
            len(operands) == 1 and not failures and self._solver_proves(twin, operands[0])
        )
        self._failures[twin] = 0 if proved else failures + 1
        self._credit += _FAILURE_COST // 2 if proved else -_FAILURE_COST
        return twin if proved else None

    def _solver_proves(self, a: int, b: int) -> bool:
        """Near the inputs, wide logic is past a window but easy for the solver."""
        if self._questions <= 0 or not _has_small_cone(self._aig, [a >> 1, b >> 1]):
            return False
        self._questions -= 1
        deadline = Deadline()
        solver = Solver(self._aig, deadline)
        return deadline.in_worker(lambda: solver.differ(a, b, _CONFLICTS)) is False


def _has_small_cone(aig: Aig, stack: list[int]) -> bool:
    seen = set(stack)
    while stack and len(seen) <= _LARGEST_CONE:
        node = stack.pop()
        stack += (fanins := {aig.left[node] >> 1, aig.right[node] >> 1} - seen)
        seen |= fanins
    return not stack
