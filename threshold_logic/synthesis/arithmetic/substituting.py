"""Reading a gate's sum in place of the gate, where the two are equal.

The sum of a full adder is `a + b + c - 2 * carry`. If all its readers take that instead, it costs
no gate and no level.
"""

from __future__ import annotations

from threshold_logic.blocks.digits import Style, Sums, Terms
from threshold_logic.core.draft import TRUE, Draft

_MOST_TERMS = 48  # of a sum that is passed on, so that wires stay linear
_MOST_SINGLE_TRIES = 16


class SubstitutingSums(Sums):
    """Substitutes wherever the gate stays within `room`.

    `forms` holds, by literal, the sums that equal it, and gains those of new gates.
    """

    def __init__(self, draft: Draft, style: Style, room: Style, forms: dict[int, Terms]) -> None:
        super().__init__(draft, style)
        self._room, self._forms = room, forms

    def bit(self, terms: Terms) -> int:
        """The literal of a sum that is always 0 or 1."""
        literal = super().bit(terms)
        is_new = literal > TRUE and all(literal >> 1 > other >> 1 for other, _ in terms)
        if is_new and len(form := self._substituted(terms, 1)) <= _MOST_TERMS:
            self._forms[literal] = form
        return literal

    def reaches(self, terms: Terms, bound: int) -> int:
        """`sum >= bound`."""
        return super().reaches(self._substituted(terms, bound), bound)

    def _substituted(self, terms: Terms, bound: int) -> Terms:
        """Substitute all that can be, or failing that, some one at a time."""
        known = [literal for literal, _ in terms if literal & ~1 in self._forms]
        if not known or sum(literal > TRUE for literal, _ in terms) < 2:
            return terms
        most = 3 * len(terms) + 4 * _MOST_TERMS
        if self._fits(trial := self._expanded(terms, set(known)), bound, most):
            return trial
        for literal in known[:_MOST_SINGLE_TRIES]:
            if self._fits(trial := self._expanded(terms, {literal}), bound, most):
                terms = trial
        return terms

    def _expanded(self, terms: Terms, literals: set[int]) -> Terms:
        result = [term for term in terms if term[0] not in literals]
        for literal, weight in terms:
            if literal in literals:
                signed = -weight if literal & 1 else weight
                result += [(x, signed * w) for x, w in self._forms[literal & ~1]]
                result += [(TRUE, weight)] * (literal & 1)
        return result

    def _fits(self, terms: Terms, bound: int, most: int) -> bool:
        """Whether the gate is within the limits in every polarity, with `most` wires at most."""
        weights: dict[int, int] = {}
        for literal, weight in terms:
            bound -= weight * (literal & 1)
            weights[literal >> 1] = weights.get(literal >> 1, 0) + (
                -weight if literal & 1 else weight
            )
        weights.pop(0, None)
        sizes = [abs(weight) for weight in weights.values() if weight]
        bound -= sum(weight for weight in weights.values() if weight < 0)
        heaviest = max(bound, sum(sizes) - bound + 1, *sizes)
        return len(sizes) <= most and self._room.holds(heaviest, len(sizes))
