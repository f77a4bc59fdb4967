"""Nodes that are equal beyond a small cut: simulation suggests them, and a window proves them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

from threshold_logic.core.draft import FALSE
from threshold_logic.verification.deadline import Deadline
from threshold_logic.verification.solver import Solver

from .aig import Aig, Opened, Recipe
from .matching import Matches, Operands, upright_cut
from .signatures import Signatures
from .windows import holds_nearby

_WIDEST_CONJUNCTION = 256
_PATIENCE = 2  # failed proofs, after which a signature is taken to say little
_SPARE_FAILURES, _FAILURE_COST = 60, 100  # beyond those, one failed proof in so many questions
_SPARE_QUESTIONS, _NODES_PER_QUESTION = 24, 400
_LARGEST_CONE, _CONFLICTS = 600, 100  # of a question to the solver


class _Operation(NamedTuple):
    """A function on truth tables, the way to make it, and that on inverted operands and result."""

    table: Callable[..., int]
    make: Callable[..., int]
    dual: Callable[..., int]


_SAME = _Operation(lambda a: a, Aig.conjunction, Aig.conjunction)
_AND = _Operation(lambda a, b: a & b, Aig.and_, Aig.or_)
_PARITY = _Operation(lambda a, b, c: a ^ b ^ c, Aig.parity, Aig.parity)
_MAJORITY = _Operation(lambda a, b, c: a & b | (a | b) & c, Aig.majority, Aig.majority)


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
                proved = prover.twin(_SAME, (literal,))
                twin = literal if proved is None else proved
            merged[literal] = twin
        literals.append(merged.get(literal, literal))
    return opened.moved(new, literals)


def missing_partners(opened: Opened, matches: Matches) -> dict[int, Recipe]:
    """Recipes for nodes that are the sum or the carry of a cell, but not over its own operands."""
    live = opened.aig.cone(opened.roots())
    prover, recipes = _Prover(opened.aig, opened.aig), dict[int, Recipe]()
    prover.signatures.offer(live)
    for operation, operands in _wanted_partners(matches, live):
        likely = prover.signatures.likely_twin(operands, operation.table)
        if likely is None or any(cut == operands for cut, _ in matches.ands.get(likely >> 1, ())):
            continue
        twin = prover.twin(operation, operands)
        if twin is not None and opened.aig.kinds[twin >> 1]:
            make = operation.dual if twin & 1 else operation.make
            recipes.setdefault(twin >> 1, (make, tuple([x ^ (twin & 1) for x in operands])))
    return recipes


def _wanted_partners(matches: Matches, live: list[int]) -> Iterator[tuple[_Operation, Operands]]:
    sums, carries = (
        {upright_cut(cut): None for node in live for cut in kind.get(node, ())}
        for kind in (matches.xors, matches.majorities)
    )
    yield from ((_PARITY, cut) for cut in carries if cut not in sums)
    for cut in sums:
        for flips in range(4 if cut not in carries else 0):
            operands = cut[0] + (flips & 1), cut[1] + (flips >> 1), *cut[2:]
            yield _AND if len(cut) == 2 else _MAJORITY, operands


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
        self._questions = _SPARE_QUESTIONS + len(like) // _NODES_PER_QUESTION

    def twin(self, operation: _Operation, operands: Operands) -> int | None:
        """A literal of another node that equals a bitwise function of the operands."""
        twin = self.signatures.likely_twin(operands, operation.table)
        self._credit += 1
        if twin is None or self._credit < 0:
            return None
        failures = self._failures[twin]
        if failures >= _PATIENCE and failures.bit_count() > 1:
            self._failures[twin] += 1
            return None
        proved = holds_nearby(self._aig, twin, operation.table, operands) or (
            not failures and self._solver_proves(twin, operation, operands)
        )
        self._failures[twin] = 0 if proved else failures + 1
        self._credit += _FAILURE_COST // 2 if proved else -_FAILURE_COST
        return twin if proved else None

    def _solver_proves(self, twin: int, operation: _Operation, operands: Operands) -> bool:
        """Near the inputs, wide logic is past a window but easy for the solver."""
        nodes = [literal >> 1 for literal in (twin, *operands)]
        if self._questions <= 0 or not _has_small_cone(self._aig, nodes):
            return False
        self._questions -= 1
        wanted = operation.make(self._aig, *operands)
        deadline = Deadline()
        solver = Solver(self._aig, deadline)
        return deadline.in_worker(lambda: solver.differ(twin, wanted, _CONFLICTS)) is False


def _has_small_cone(aig: Aig, stack: list[int]) -> bool:
    seen = set(stack)
    while stack and len(seen) <= _LARGEST_CONE:
        node = stack.pop()
        stack += (fanins := {aig.left[node] >> 1, aig.right[node] >> 1} - seen)
        seen |= fanins
    return not stack
