"""Sweeping and algebra in turns, each going on from the equalities that the other has proved."""

from __future__ import annotations

import itertools
from collections.abc import Generator, Iterator, Sequence

from ..deadline import Deadline
from ..miter import Miter
from ..solver import Assignment
from ..sweeping.classes import Classes
from ..sweeping.sweeper import Effort, Sweeper
from .cells import complete_cells, sampled_values
from .claims import guessed_claims, swept_claims
from .knowledge import Knowledge
from .ladder import Ladder
from .rewriting import Rewriter

# The solver's conflicts, the ladder's tries of each claim, and the work that it may do in vain.
# They are raised whenever a round proves nothing.
_EFFORTS = (300, 2, 500_000), (3000, 2, 2_000_000), (10_000, 3, 10_000_000)
_CUTS = Effort(tries=6, leaves=12, inner_nodes=60, conflicts=0)
_MOST_NODES_AN_ADDER = 40  # of a miter, for each adder of a side that is largely adders
_PER_NODE, _PER_CELL = 6, 4  # for `Deadline.spend`


class Algebra:
    """Works on a miter whose gates were lowered by `TreeLowering`.

    Attributes:
        classes: After `run`, what is left of the miter.
        is_gaining: Whether both sides are largely adders, and every round has proved something.
    """

    def __init__(self, miter: Miter, deadline: Deadline) -> None:
        self._miter, self._deadline, self._first_new = miter, deadline, len(miter.network)
        cone = miter.network.cone([literal for pair in miter.pairs for literal in pair])
        self._cone, self._cells = set(cone), complete_cells(miter.network, cone, deadline)
        deadline.spend(_PER_NODE * len(miter.network))
        self.classes = Classes(miter, deadline, keep_all=True)
        for literal in miter.zeros:
            self.classes.nodes["alias"][literal >> 1] = literal & 1
        known = self._knowledge()
        self.is_gaining = _MOST_NODES_AN_ADDER * min(known.adders_by_side()) >= len(known.read)

    def run(self) -> Iterator[None]:
        """Prove what can be proved, yielding now and then."""
        for conflicts, patience, most_idle in _EFFORTS:
            is_news = True
            while is_news and not self.classes.settled:
                yield from self._sweep(conflicts)
                is_news = yield from self._climb(patience, most_idle)
                self.is_gaining &= is_news
        if not self.classes.settled:
            self.classes.compact()

    def _sweep(self, conflicts: int) -> Iterator[None]:
        """Most nodes are only there to be compared, so the solver is kept for those that count."""
        yield
        self.classes.explore(most_batches=40, least_splits=10)
        yield from Sweeper(self.classes, _CUTS, self._deadline).sweep()
        known = self._knowledge()
        in_use = (cell for cell in self._cells if known.node(cell.digit) in known.read)
        wanted = known.read.union(cell.carry >> 1 for cell in in_use if cell.carry is not None)
        effort = _CUTS._replace(conflicts=conflicts)
        # The new carries come last. Doubts about the nodes before them must not hold them up.
        for start in 0, self._first_new:
            yield from Sweeper(self.classes, effort, self._deadline, wanted).sweep(start)

    def _climb(self, patience: int, most_idle: int) -> Generator[None, None, bool]:
        """Put the claims to a ladder, and say whether that proved anything new."""
        known = self._knowledge()
        rewriter = Rewriter(known, sampled_values(self._miter.network), self._deadline)
        ladder, is_news = Ladder(rewriter, patience), False
        guessed = guessed_claims(self.classes.nodes, known, rewriter)
        for claim in itertools.chain(swept_claims(known, rewriter, self._cone), guessed):
            if ladder.is_full:
                break
            ladder.add(claim)
            yield
        last_proof = rewriter.spent
        for claim, odd in ladder.climb():
            if not odd:
                known.merge(*claim.pair)
                is_news, last_proof = is_news or claim.is_news, rewriter.spent
            elif (ones := rewriter.ones_for_odd_value(odd)) is not None:
                self._simulate(ones)
                ladder.drop(claim)
            if not any(known.open_pairs()) or rewriter.spent > last_proof + most_idle:
                break
            yield
        self.classes.nodes["alias"] = known.aliases
        if not any(known.open_pairs()):
            self.classes.mark_proved()
        return is_news

    def _knowledge(self) -> Knowledge:
        self._deadline.check()
        self._deadline.spend(_PER_CELL * len(self._cells))
        return Knowledge(self._miter, self.classes.nodes, self._cells)

    def _simulate(self, ones: Sequence[int]) -> None:
        """Try the row on which just these sources are 1."""
        values = [0] * self.classes.source_count
        for node in ones:
            values[node - 1] = 1
        self.classes.refine([Assignment(list(range(len(values))), values)])
