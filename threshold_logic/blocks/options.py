"""The options and size limits that the blocks share."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal, TypeAlias

from threshold_logic.core import Circuit, InputError, LimitError
from threshold_logic.core.draft import Draft
from threshold_logic.core.ports import check_choice, checked_count

from .digits import LEAST_WEIGHT, Style, Sums

Objective: TypeAlias = Literal["gates", "depth"]

MAX_BLOCK_WIRES = 20_000_000
MAX_FREE_WEIGHT_BITS = 16_384


def wants_depth(objective: object) -> bool:
    """Read the `objective` option."""
    check_choice("objective", objective, ("gates", "depth"))
    return objective == "depth"


def new_sums(max_weight: int | None) -> Sums:
    """An empty draft whose gates keep to the `max_weight` option."""
    if max_weight is not None:
        max_weight = checked_count(max_weight, "max_weight", 1)
        if max_weight < LEAST_WEIGHT:
            raise InputError(
                f"blocks need max_weight of at least {LEAST_WEIGHT}, not {max_weight}; "
                f"for less, use optimize(block, max_weight={max_weight})"
            )
    return Sums(Draft(), Style(max_weight))


def check_wires(wires: int, remedy: str = "Use fewer bits") -> None:
    """Refuse a block that would be too large, before any of it is made."""
    if wires > MAX_BLOCK_WIRES:
        raise LimitError(
            f"the block would have over {MAX_BLOCK_WIRES:,} wires, the limit. {remedy}."
        )


def check_weight_bits(sums: Sums, bits: int) -> None:
    """Refuse numbers so wide that one gate's weights would fill the memory."""
    columns = min(bits, sums.style.most_digits or bits)
    if columns > MAX_FREE_WEIGHT_BITS:
        raise LimitError(
            f"the block would have weights of {columns:,} bits; the limit is "
            f"{MAX_FREE_WEIGHT_BITS:,}. Give a max_weight, such as 255."
        )


def input_bus(sums: Sums, name: str, width: int) -> list[int]:
    """Add the inputs `name[0]`, `name[1]`, ..."""
    return [sums.draft.input(f"{name}[{bit}]") for bit in range(width)]


def output_bus(sums: Sums, name: str, literals: Iterable[int]) -> None:
    """Add the outputs `name[0]`, `name[1]`, ..."""
    for bit, literal in enumerate(literals):
        sums.draft.output(f"{name}[{bit}]", literal)


def finish(sums: Sums, **outputs: int) -> Circuit:
    """Add single outputs and make the circuit."""
    for name, literal in outputs.items():
        sums.draft.output(name, literal)
    return sums.draft.build(prune=True)
