"""Names and numbers cut to a length that a picture can hold."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal

from ..core import Gate
from ..core.exact import Number, number_text
from ..core.text import printable

MINUS = "−"


def short_name(name: str, most: int = 24) -> str:
    """Cut the middle out of a long name, so that a bus index at its end survives.

    Examples:
        >>> short_name("datapath.accumulator[12]", 12)
        'datapa…r[12]'
    """
    text = printable(name)
    return text if len(text) <= most else f"{text[: most // 2]}…{text[1 - most // 2 :]}"


def short_names(names: Sequence[str], most: int) -> list[str]:
    """Cut several names, but less where that would make two of them alike.

    Examples:
        >>> short_names(["sepal length (cm)", "sepal width (cm)"], 12)
        ['sepal length (cm)', 'sepal width (cm)']
    """
    for length in range(most, 5 * most, most):
        if len(set(cut := [short_name(name, length) for name in names])) == len(set(names)):
            break
    return cut


def short_number(value: Number, most: int = 9) -> str:
    """Write a number exactly if that is short, and otherwise rounded and marked so.

    Examples:
        >>> short_number(-2), short_number(10**30), short_number(2**64)
        ('−2', '1e30', '≈1.84e19')
    """
    text = number_text(value)
    if len(text.lstrip("-")) > most:
        context = Context(prec=3, Emin=MIN_EMIN, Emax=MAX_EMAX)
        rounded = context.divide(Decimal(value.numerator), Decimal(value.denominator))
        digits = f"{context.normalize(rounded):g}".replace("e+", "e")
        text = digits if rounded == value else f"≈{digits}"
    return text.replace("-", MINUS)


def short_rule(gate: Gate, names: Sequence[str], most_terms: int = 5) -> str:
    """A gate's inequality as a person would write it on a plot.

    Examples:
        >>> short_rule(Gate((2, 0, "-1/3"), 0.5), "abc")
        '2·a − 1/3·c > 0.5'
    """
    terms = [term for term in zip(gate.weights, short_names(names, 12), strict=True) if term[0]]
    text = ""
    for weight, name in terms[:most_terms]:
        sign = (f" {MINUS} " if weight < 0 else " + ") if text else MINUS * (weight < 0)
        factor = "" if abs(weight) == 1 else f"{short_number(max(weight, -weight), 7)}·"
        text += sign + factor + name
    rest = " …" if len(terms) > most_terms else ""
    rule = f"{text or 0}{rest} > {short_number(gate.threshold, 8)}"
    # A sign on every number would bury the rule; a name's own sign stays.
    plain = re.sub(rf"≈(?={MINUS}?\d)", "", rule)
    return rule if plain == rule else f"{plain} (rounded)"


def text_width(text: str, size: float) -> float:
    """A width that the text stays within in the common sans-serif fonts."""
    return size * sum(map(_ems, text))


def _ems(character: str) -> float:
    if character in " .,:;'|!ijl":
        return 0.34
    if character in "()[]/-frt":
        return 0.42
    if character in "mwMW@%…":
        return 1.0
    if character.isdecimal() or character in "Σ_" or "a" <= character <= "z":
        return 0.64
    if character.isascii() or character in "−≤≈":
        return 0.84
    return 0.0 if unicodedata.combining(character) else 1.1
