"""Listing every threshold function of a few inputs."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from itertools import permutations, product

from threshold_logic.core import Gate, LimitError
from threshold_logic.core.ports import checked_count
from threshold_logic.core.table import input_mask

from .clock import UNLIMITED
from .tables import separate_table

MAX_ENUMERATED_INPUTS = 7


def threshold_functions(n: int, *, canonical: bool = False) -> Iterator[Gate]:
    """Yield the least integer gate of each threshold function of `n` inputs, once.

    Constants and functions that ignore some inputs count. From 0 inputs up there are 2, 4, 14,
    104, 1,882, 94,572, 15,028,134 and 8,378,070,864.

    Args:
        n: The number of inputs, 7 at most.
        canonical: Yield one gate for all the functions that differ only by the order and the
            signs of their inputs: the one whose weights are not negative and never rise.

    Examples:
        >>> sum(1 for _ in threshold_functions(3))
        104
        >>> print(*threshold_functions(2, canonical=True), sep="\\n")
        [0*x1 + 0*x2 > 0]
        [x1 + x2 > 1]
        [x1 + 0*x2 > 0]
        [x1 + x2 > 0]
        [0*x1 + 0*x2 > -1]
    """
    if (n := checked_count(n, "n")) > MAX_ENUMERATED_INPUTS:
        raise LimitError(
            f"threshold_functions lists up to {MAX_ENUMERATED_INPUTS} inputs, not {n}: "
            "there are over 17 trillion of 8. Draw random gates and use least_gate."
        )
    gates = (gate for _, gate in _canonical(n))
    return gates if canonical else (variant for gate in gates for variant in _variants(gate))


def _canonical(n: int) -> Iterator[tuple[int, Gate]]:
    """Each canonical function's ones and gate. Its two halves are canonical functions too."""
    for ones in _candidates(n):
        gate = separate_table(n, ones, ones ^ (1 << (1 << n)) - 1, UNLIMITED).gate
        if gate is not None:
            yield ones, gate


@cache
def _halves(n: int) -> list[int]:
    return [ones for ones, _ in _canonical(n)]


def _candidates(n: int) -> Iterator[int]:
    if n == 0:
        yield from (0, 1)
        return
    rows = 1 << (n - 1)
    second_input = input_mask(0, n - 1) if n > 1 else 0
    for low in _halves(n - 1):
        # The first input only helps, and helps at least as much as the second.
        needed = low | (low & second_input) >> rows // 2
        yield from (low | high << rows for high in _halves(n - 1) if not needed & ~high)


def _variants(gate: Gate) -> Iterator[Gate]:
    """The gate under every order and sign of its inputs.

    Up to eight inputs, swappable inputs have equal least weights, so no function comes twice.
    """
    weights, threshold = gate.integer_form()
    for order in dict.fromkeys(permutations(weights)):
        raised = 2 * threshold - sum(order)
        for signed in product(*[(weight, -weight) if weight else (0,) for weight in order]):
            yield Gate(signed, (raised + sum(signed)) // 2)
