"""Truth tables, and values for a function's inputs."""

from __future__ import annotations

from functools import reduce
from operator import xor

from hypothesis import strategies as st

from threshold_logic.convert import FunctionLike, as_function
from threshold_logic.core import LimitError, TruthTable
from threshold_logic.core.table import input_mask

from ._options import check_names, draw_ports, refuse_strategy, size_range
from ._printing import pasteable

MAX_DRAWN_TABLE_INPUTS = 12  # Hypothesis gives one example about 8 kB of choices


def truth_tables(
    *,
    min_inputs: int = 1,
    max_inputs: int | None = None,
    min_outputs: int = 1,
    max_outputs: int | None = None,
    dont_cares: bool = False,
    names: st.SearchStrategy[str] | None = None,
) -> st.SearchStrategy[TruthTable]:
    """Truth tables: arbitrary columns, parities and the columns of gates.

    Args:
        min_inputs: The fewest inputs.
        max_inputs: The most inputs; 4 by default, and 12 at most.
        min_outputs: The fewest outputs.
        max_outputs: The most outputs; 1 by default.
        dont_cares: Whether some rows may be left open.
        names: A strategy for port names. By default the inputs are `a`, `b`, `c`, ...

    Examples:
        >>> from hypothesis import find
        >>> find(truth_tables(), lambda table: len(table) == 4)
        TruthTable.from_bits('0000', inputs=['a', 'b'])
    """
    inputs = size_range("inputs", min_inputs, max_inputs, 4)
    outputs = size_range("outputs", min_outputs, max_outputs, 1)
    if inputs[1] > MAX_DRAWN_TABLE_INPUTS:
        raise LimitError(
            f"truth_tables draws up to {MAX_DRAWN_TABLE_INPUTS} inputs, not {inputs[1]}; "
            "for more, take the truth_table of drawn circuits"
        )
    check_names(names)
    return _tables(st.integers(*inputs), st.integers(*outputs), dont_cares, names)


@st.composite
def _tables(
    draw: st.DrawFn,
    input_counts: st.SearchStrategy[int],
    output_counts: st.SearchStrategy[int],
    dont_cares: bool,
    names: st.SearchStrategy[str] | None,
) -> TruthTable:
    count = draw(input_counts)
    inputs, outputs, _ = draw_ports(draw, names, count, draw(output_counts), 0)
    ones = [_draw_column(draw, count) for _ in outputs]
    open_rows = [
        _draw_rows(draw, count) & _draw_rows(draw, count) if dont_cares else 0 for _ in outputs
    ]
    return pasteable(TruthTable.from_masks(inputs, outputs, ones, open_rows))


def _draw_rows(draw: st.DrawFn, inputs: int) -> int:
    rows = 1 << inputs
    if rows <= 8:
        return draw(st.integers(0, (1 << rows) - 1))
    return int.from_bytes(draw(st.binary(min_size=rows // 8, max_size=rows // 8)))


def _draw_column(draw: st.DrawFn, inputs: int) -> int:
    kind = draw(st.sampled_from(("any", "any", "parity", "gate")))
    if kind == "any":
        return _draw_rows(draw, inputs)
    every_row = (1 << (1 << inputs)) - 1
    if kind == "parity":
        terms = (input_mask(i, inputs) for i in range(inputs) if not draw(st.booleans()))
        return reduce(xor, terms, every_row * draw(st.booleans()))
    sums = [0]
    for _ in range(inputs):
        weight = draw(st.integers(-4, 4))
        sums += [total + weight for total in sums]
    threshold = sums[draw(st.integers(0, len(sums) - 1))]
    return sum(1 << row for row, total in enumerate(sums) if total > threshold)


def assignments(f: FunctionLike) -> st.SearchStrategy[dict[str, int]]:
    """Dicts that give each input of a function 0 or 1, ready for `evaluate`.

    Examples:
        >>> from hypothesis import find
        >>> from threshold_logic import XOR
        >>> find(assignments(XOR), lambda row: row["a"])
        {'a': 1, 'b': 0}
    """
    refuse_strategy(f, "assignments")
    return _assignments(as_function(f).inputs)


@st.composite
def _assignments(draw: st.DrawFn, inputs: tuple[str, ...]) -> dict[str, int]:
    if len(inputs) <= 64:
        return {name: int(draw(st.booleans())) for name in inputs}
    size = (len(inputs) + 7) // 8  # a choice per input would overrun Hypothesis's buffer
    octets = draw(st.binary(min_size=size, max_size=size))
    return {name: octets[i // 8] >> i % 8 & 1 for i, name in enumerate(inputs)}
