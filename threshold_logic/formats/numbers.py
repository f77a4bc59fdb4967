"""Exact weights and thresholds in files."""

from __future__ import annotations

import sys

from threshold_logic.core import LimitError, ThresholdLogicError
from threshold_logic.core.exact import Number, exact, number_text
from threshold_logic.core.limits import MAX_DIGITS

from .files import FileLimitError
from .netlist import Netlist, quoted


def read_number(value: object, netlist: Netlist, line: int) -> Number:
    """A weight or a threshold, from an integer or from text such as `0.25` or `1/3`."""
    if type(value) is int:
        return value
    if not isinstance(value, str):
        raise netlist.error(
            f"a weight or threshold must be a number, not {quoted(str(value))}", line
        )
    try:
        return exact(value, "a weight or threshold")
    except LimitError as error:
        raise FileLimitError(str(error), netlist.source, line) from None
    except ThresholdLogicError as error:
        raise netlist.error(str(error), line) from None


def written_number(value: Number) -> str:
    """Text that `read_number` takes back."""
    if max(abs(value.numerator), value.denominator).bit_length() > 3.32 * MAX_DIGITS:
        raise LimitError(f"a weight has about {MAX_DIGITS:,} digits or more, the limit for files")
    return number_text(value)


def nearest_float(value: Number) -> float:
    """A number for tools that know only floats; never infinite."""
    return float(max(-sys.float_info.max, min(value, sys.float_info.max)))
