"""Proving the digits of two sums equal, from the lowest up, however each was added.

The difference of two bits is -1, 0 or 1. If it can be rewritten so that every coefficient is even,
it is 0. Half of that polynomial is then 0 too: it says that the two sides carry the same amount
into the next column, and adding it is what makes the next pair's coefficients even.

Which zero goes with which pair is guessed. Adding any zero is harmless, so a wrong guess costs
time and never the answer.
"""

from __future__ import annotations

import heapq
import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from .claims import Claim
from .polynomials import Monomial, Polynomial, odd_terms, weighted_sum
from .rewriting import Rewriter

_MOST_HALVINGS = 8
_FIRST_TERMS, _GROWTH = 300, 8  # room for a rewriting, and its growth after each failure
_BLIND_TRIES = 2
_WITHOUT_A_ZERO, _AFTER_A_FAILURE = 2, 2  # doubts; a less likely sign or claim adds 1
_LOCAL_TERMS, _LOCAL_HALVINGS = 60, 3
_MOST_HELD = 1_000_000  # terms of the claims, and as many again of the zeros that are queued


class Attempt(NamedTuple):
    """A way to prove a claim: rewrite `start + zero`."""

    doubt: int  # the least doubtful go first, and among those the shallowest
    level: int
    serial: int
    claim: Claim
    start: Polynomial
    zero: Polynomial
    failures: int = 0


class Ladder:
    """Works on the claim whose odd terms are shallowest, since its column is likely the lowest."""

    def __init__(self, rewriter: Rewriter, patience: int) -> None:
        self._rewriter, self._patience = rewriter, patience
        self._level = rewriter.level
        self._open: dict[Claim, list[Polynomial]] = {}  # its difference, and then the simplest
        self._readers: defaultdict[Monomial, list[Claim]] = defaultdict(list)
        self._queue: list[Attempt] = []
        self._serials = itertools.count()
        self._claimed_terms = self._queued_terms = 0

    @property
    def is_full(self) -> bool:
        """Whether further claims must wait. Each can be as long as the miter."""
        return self._claimed_terms > _MOST_HELD

    def add(self, claim: Claim) -> None:
        """Queue a claim."""
        if not claim.is_news and self._is_local(claim.difference):
            return
        start = self._rewriter.through_adders(claim.difference)
        self._open[claim] = [start]
        self._claimed_terms += len(start)
        for monomial in odd_terms(start):
            self._readers[monomial].append(claim)
        self._offer(claim, start, {}, _WITHOUT_A_ZERO if odd_terms(start) else 0)

    def drop(self, claim: Claim) -> None:
        """Forget a claim that is false."""
        del self._open[claim]

    def climb(self) -> Iterator[tuple[Claim, list[Monomial]]]:
        """Yield each attempt's claim and the odd terms that it left. None left is a proof."""
        while self._queue:
            attempt = heapq.heappop(self._queue)
            self._queued_terms -= len(attempt.zero)
            if attempt.claim not in self._open:
                continue
            total = weighted_sum([(1, attempt.start), (1, attempt.zero)])
            budget = len(total) + (_FIRST_TERMS + len(total)) * _GROWTH**attempt.failures
            rest = self._rewriter.through_gates(total, budget)
            yield attempt.claim, (odd := odd_terms(rest))
            if not odd:
                del self._open[attempt.claim]
                self._go_on(attempt, rest)
            elif attempt.failures + 1 < self._patience:
                doubt = attempt.doubt + _AFTER_A_FAILURE
                self._enqueue(attempt._replace(doubt=doubt, failures=attempt.failures + 1))

    def _is_local(self, zero: Polynomial) -> bool:
        """Whether a zero vanishes by itself, and so says nothing that rewriting would not."""
        for _ in range(_LOCAL_HALVINGS):
            zero = _reduced(self._rewriter.through_gates(zero, _LOCAL_TERMS))
            if 2 * len(zero) > _LOCAL_TERMS:
                break
        return not zero

    def _go_on(self, attempt: Attempt, rest: Polynomial) -> None:
        """Learn from a proof. It holds with the zero subtracted too, and only one way leads on."""
        ways = [rest, weighted_sum([(1, rest), (-2, attempt.zero)])] if attempt.zero else [rest]
        zeros = sorted(map(self._halved, ways), key=self._depth)
        for doubt, zero in enumerate(zeros):
            self._learn(zero, doubt, attempt.claim)

    def _learn(self, zero: Polynomial, doubt: int, source: Claim) -> None:
        """Offer a zero to the claims that have much of it, and to the next in depth."""
        odd = [monomial for monomial in odd_terms(zero) if self._level(monomial)]
        depth = self._depth(odd)
        readers = dict.fromkeys(claim for monomial in odd for claim in self._readers[monomial])
        for claim in filter(self._open.__contains__, readers):
            starts = self._open[claim]
            for start in starts[:]:
                ratios = Counter[int]()
                for monomial in odd:
                    if start.get(monomial, 0) & 1:
                        ratios[start[monomial] // zero[monomial] | 1] += self._level(monomial)
                if 4 * ratios.total() > min(depth, 2 * self._depth(odd_terms(start))):
                    multiple = weighted_sum([(-ratios.most_common(1)[0][0], zero)])
                    total = self._offer(claim, start, multiple, doubt)
                    if self._depth(odd_terms(total)) < self._depth(odd_terms(starts[-1])):
                        starts[1:] = [total]
        if odd:
            later = (claim for claim in self._open if claim.level >= source.level)
            for claim in heapq.nsmallest(_BLIND_TRIES, later, key=lambda claim: claim.level):
                self._offer(claim, self._open[claim][0], zero, doubt + 1)

    def _halved(self, zero: Polynomial) -> Polynomial:
        for _ in range(_MOST_HALVINGS):
            if not zero or odd_terms(zero):
                break
            zero = self._rewriter.through_adders(_reduced(zero))
        return zero

    def _offer(self, claim: Claim, start: Polynomial, zero: Polynomial, doubt: int) -> Polynomial:
        total = weighted_sum([(1, start), (1, zero)])
        level = max(map(self._level, odd_terms(total)), default=0)
        self._enqueue(Attempt(doubt, level, next(self._serials), claim, start, zero))
        return total

    def _enqueue(self, attempt: Attempt) -> None:
        if self._queued_terms + len(attempt.zero) <= _MOST_HELD:
            self._queued_terms += len(attempt.zero)
            heapq.heappush(self._queue, attempt)

    def _depth(self, monomials: Iterable[Monomial]) -> int:
        return sum(map(self._level, monomials))


def _reduced(zero: Polynomial) -> Polynomial:
    factor = math.gcd(*zero.values())
    return {monomial: coefficient // factor for monomial, coefficient in zero.items()}
