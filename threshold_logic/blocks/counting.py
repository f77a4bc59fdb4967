"""Blocks that depend only on how many inputs are 1."""

from __future__ import annotations

from collections.abc import Iterable

from threshold_logic.core import Circuit, InputError, InputTypeError
from threshold_logic.core.ports import checked_count

from .columns import add_columns, columns_reach
from .digits import Sums
from .intervals import changes_of, sum_function
from .options import Objective, check_wires, finish, input_bus, new_sums, output_bus, wants_depth


def parity(n: int, *, objective: Objective = "gates", max_weight: int | None = None) -> Circuit:
    """`y` is 1 when an odd number of `x[0]` to `x[n-1]` are.

    Args:
        n: The number of inputs.
        objective: `"gates"` takes ⌊log₂ n⌋ + 1 gates, one after the other. `"depth"` takes
            ⌊n/2⌋ + 1 gates at depth 2.
        max_weight: A bound on every |weight| and |threshold|.

    Examples:
        >>> print(parity(3))
        g1 = [x[0] + x[1] + x[2] > 1]
        y = [x[0] + x[1] + x[2] - 2*g1 > 0]
    """
    sums, bits = _counter(n, objective, max_weight)
    return finish(sums, y=add_columns(sums, [bits], 1)[0])


def popcount(n: int, *, objective: Objective = "gates", max_weight: int | None = None) -> Circuit:
    """The bus `count` is how many of `x[0]` to `x[n-1]` are 1.

    Args:
        n: The number of inputs.
        objective: `"gates"` takes one gate per output, one after the other. `"depth"` takes at
            most ⌊n/2⌋ more, at depth 2.
        max_weight: A bound on every |weight| and |threshold|.

    Examples:
        >>> popcount(3)(1, 0, 1)
        (0, 1)
    """
    sums, bits = _counter(n, objective, max_weight)
    output_bus(sums, "count", add_columns(sums, [bits], len(bits).bit_length()))
    return finish(sums)


def at_least(k: int, n: int, *, max_weight: int | None = None) -> Circuit:
    """`y` is 1 when `k` or more of `x[0]` to `x[n-1]` are: one gate, if `k - 1 <= max_weight`.

    Examples:
        >>> print(at_least(2, 4))
        y = [x[0] + x[1] + x[2] + x[3] > 1]
    """
    sums, bits = _counter(n, "gates", max_weight)
    k = _checked_ones(k, len(bits), "k")
    if max_weight is None or k - 1 <= max_weight:
        return finish(sums, y=sums.reaches([(bit, 1) for bit in bits], k))
    return finish(sums, y=columns_reach(sums, [bits], k))


def majority(n: int, *, max_weight: int | None = None) -> Circuit:
    """`y` is 1 when more than half of `x[0]` to `x[n-1]` are, so a tie gives 0. One gate.

    Examples:
        >>> print(majority(3))
        y = [x[0] + x[1] + x[2] > 1]
    """
    return at_least(checked_count(n, "n", 1) // 2 + 1, n, max_weight=max_weight)


def exactly(k: int, n: int, *, max_weight: int | None = None) -> Circuit:
    """`y` is 1 when exactly `k` of `x[0]` to `x[n-1]` are. Two gates.

    Examples:
        >>> print(exactly(1, 3))
        g1 = [x[0] + x[1] + x[2] > 1]
        y = [x[0] + x[1] + x[2] - 3*g1 > 0]
    """
    return symmetric([_checked_ones(k, checked_count(n, "n", 1), "k")], n, max_weight=max_weight)


def symmetric(counts: Iterable[int], n: int, *, max_weight: int | None = None) -> Circuit:
    """`y` is 1 when the number of ones among `x[0]` to `x[n-1]` is in `counts`.

    It has depth 2, and at most one gate more than `counts` has runs of consecutive numbers.

    Examples:
        >>> all_equal = symmetric({0, 3}, 3)
        >>> all_equal(1, 1, 1), all_equal(1, 0, 1)
        (1, 0)
    """
    sums, bits = _counter(n, "gates", max_weight)
    if isinstance(counts, str) or not isinstance(counts, Iterable):
        raise InputTypeError("counts must be a collection of whole numbers, such as {0, 3}")
    listed = [_checked_ones(count, len(bits), "a count") for count in counts]
    if len(chosen := set(listed)) < len(listed):
        raise InputError(
            "counts repeats a number. List each number of ones for which y is 1 once, such as "
            "{1, 2}, not y's value for each number"
        )
    changes = changes_of([count in chosen for count in range(len(bits) + 1)])
    check_wires(len(changes) // 2 * min(len(bits), max_weight or n), "Give a smaller max_weight")
    if sums.style.holds(len(bits) + 1, len(bits)):
        sums.style = sums.style._replace(radix=len(bits))  # depth 2 for parity too
    return finish(sums, y=sum_function(sums, [bits], changes))


def _counter(n: int, objective: Objective, max_weight: int | None) -> tuple[Sums, list[int]]:
    n, sums = checked_count(n, "n", 1), new_sums(max_weight)
    largest = min(n, sums.style.max_weight or n)
    check_wires(n * largest.bit_length())
    if wants_depth(objective):
        check_wires(n * largest // 2, "Give a smaller max_weight, or use objective='gates'")
        sums.style = sums.style._replace(radix=n.bit_length(), run=1)
    if largest < n:
        sums.style = sums.style._replace(rows=2 if wants_depth(objective) else None)
    return sums, input_bus(sums, "x", n)


def _checked_ones(count: int, n: int, option: str) -> int:
    count = checked_count(count, option)
    if count > n:
        raise InputError(f"{option} is {count}, but there are only {n} inputs; give 0 to {n}")
    return count
