"""Exact numbers: reading them from what users pass, and writing them back."""

from __future__ import annotations

import numbers
import re
import sys
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from typing import Any, TypeAlias

from .errors import InputError, InputTypeError, LimitError
from .limits import MAX_DIGITS
from .text import clipped, shown

Number: TypeAlias = int | Fraction
NumberLike: TypeAlias = int | float | Fraction | Decimal | str

_RATIO = re.compile(r"\s*([-+]?\d+)\s*/\s*(\d+)\s*")


def exact(value: Any, role: str = "a number") -> Number:
    """Read a number exactly. A float is the decimal that it prints as.

    Examples:
        >>> exact(0.1), exact("1/3"), exact(2.0)
        (Fraction(1, 10), Fraction(1, 3), 2)
    """
    if type(value) is int:
        return value
    if isinstance(value, numbers.Rational):
        return whole_if_possible(Fraction(int(value.numerator), int(value.denominator)))
    if isinstance(value, str | Decimal | numbers.Real):
        return _from_text(printed(value), role)
    if getattr(value, "shape", None) == () and hasattr(value, "__array__"):
        scalar = value.__array__()[()]
        if scalar.dtype.kind in "biuf":
            return exact(int(scalar) if scalar.dtype.kind == "b" else scalar, role)
    raise InputTypeError(
        f"{role} must be an int, float, Fraction or text such as '1/3', not {shown(value)}"
    )


def printed(value: Any) -> str:
    """A number's text. A float gets its shortest decimal, whatever NumPy's print options are."""
    if isinstance(value, float):
        return float.__repr__(value)
    if (numpy := sys.modules.get("numpy")) and isinstance(value, numpy.floating):
        return str(numpy.format_float_scientific(value))
    return str(value)


def _from_text(text: str, role: str) -> Number:
    if ratio := _RATIO.fullmatch(text):
        numerator, denominator = (_decimal(part, role) for part in ratio.groups())
        if not denominator:
            raise InputError(f"{role} divides by zero: {clipped(text)}")
        return whole_if_possible(numerator / denominator)
    return whole_if_possible(_decimal(text, role))


def _decimal(text: str, role: str) -> Fraction:
    # Decimal, unlike int, converts any number of digits.
    try:
        number = Decimal(text)
    except InvalidOperation:
        raise InputError(
            f"{role} is not a number: {clipped(text)!r}; write it like 2, -0.5 or 1/3"
        ) from None
    if not number.is_finite():
        raise InputError(f"{role} must be finite, not {text}")
    if max(len(text), abs(number.adjusted())) > MAX_DIGITS:
        raise LimitError(f"{role} has more than {MAX_DIGITS:,} digits, the limit for text")
    return Fraction(number)


def whole_if_possible(value: Number) -> Number:
    """Turn a fraction with denominator 1 into an int."""
    return value.numerator if value.denominator == 1 else value


def number_text(value: Number) -> str:
    """Write a number so that `exact` reads it back: as a decimal if a short one is exact.

    Examples:
        >>> number_text(Fraction(-1, 4)), number_text(Fraction(1, 3))
        ('-0.25', '1/3')
    """
    if value.denominator == 1:
        return str(Decimal(value.numerator))
    scaled, remainder = divmod(abs(value.numerator) * 10**20, value.denominator)
    if remainder:
        return f"{Decimal(value.numerator)}/{Decimal(value.denominator)}"
    digits = str(Decimal(scaled)).rjust(21, "0")
    return f"{'-' if value < 0 else ''}{digits[:-20]}.{digits[-20:].rstrip('0')}"
