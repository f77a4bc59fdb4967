"""A gate as a linear form, and the unit in which its weights are simplest."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from threshold_logic.lowering.adders import signed_digits

_MOST_UNITS = 4  # odd factors that are tried
_MOST_STEPS = 16


class Form(NamedTuple):
    """A constant plus a weighted sum of plain literals. A gate fires where its form is >= 0."""

    terms: dict[int, int]
    constant: int

    @property
    def least(self) -> int:
        """Its least value."""
        return self.constant + sum(weight for weight in self.terms.values() if weight < 0)

    @property
    def most(self) -> int:
        """Its greatest value."""
        return self.constant + sum(weight for weight in self.terms.values() if weight > 0)

    def negated(self) -> Form:
        """The form that is >= 0 where this one is not."""
        return Form({x: -weight for x, weight in self.terms.items()}, -self.constant - 1)


def form_of(terms: Iterable[tuple[int, int]], constant: int) -> Form:
    """The form of (literal, weight) pairs, which may repeat or be inverted."""
    merged: defaultdict[int, int] = defaultdict(int)
    for literal, weight in terms:
        merged[literal & ~1] += -weight if literal & 1 else weight
        constant += weight * (literal & 1)
    return Form({x: weight for x, weight in sorted(merged.items()) if x and weight}, constant)


class Division(NamedTuple):
    """A form as `unit * whole + rest`. Folding one gate into another's sum makes such forms."""

    unit: int
    whole: dict[int, int]
    rest: Form

    @property
    def steps(self) -> range:
        """The values that `rest // unit` may take."""
        return range(self.rest.least // self.unit, self.rest.most // self.unit + 1)


def simplest_division(form: Form) -> Division | None:
    """The division that takes the fewest adders, if it takes fewer than the form as it is."""
    sizes = sorted(map(abs, form.terms.values()), reverse=True)
    least = {size // (size & -size): size for size in sizes}  # by odd factor
    votes = Counter[int]()
    for size in sizes:
        votes[size // (size & -size)] += _digit_count(size) - 1
    factors = [factor for factor, count in votes.most_common(_MOST_UNITS) if count]
    divisions = (_divided(form, unit) for factor in factors for unit in {factor, least[factor]})
    fitting = (d for d in divisions if d.steps.stop - d.steps.start <= _MOST_STEPS)
    best = min(fitting, key=_adders, default=None)
    return best if best and _adders(best) < sum(map(_digit_count, sizes)) else None


def _divided(form: Form, unit: int) -> Division:
    def quotient(weight: int) -> int:
        near = weight // unit, -(-weight // unit)
        return min(
            near, key=lambda q: (2 * q.bit_count() + _digit_count(weight - q * unit), abs(q))
        )

    whole = {x: quotient(weight) for x, weight in form.terms.items()}
    rest = ((x, weight - unit * whole[x]) for x, weight in form.terms.items())
    return Division(unit, whole, form_of(rest, form.constant))


def _adders(division: Division) -> int:
    weights = *division.whole.values(), *division.rest.terms.values()
    return sum(map(_digit_count, weights)) + len(division.steps) - 1


def _digit_count(weight: int) -> int:
    return sum(map(int.bit_count, signed_digits(abs(weight))))
