"""Truth tables as CSV: a header, then a row of inputs and outputs on each line."""

from __future__ import annotations

import io
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from threshold_logic.core import ParseError, TruthTable
from threshold_logic.core.table import word_count
from threshold_logic.core.text import counted, name_list

from .cubes import CubeTable, packed_table, table_batches
from .netlist import quoted
from .rows import DONT_CARE, RowReader, header_line, row_lines

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


def table_csv(table: TruthTable) -> Iterator[bytes]:
    """The table as CSV, in pieces. A don't-care is `-`.

    Examples:
        >>> b"".join(table_csv(TruthTable.from_bits("1-", inputs="a")))
        b'a,y\\n0,1\\n1,-\\n'
    """
    yield header_line(table.inputs + table.outputs)
    for inputs, outputs in table_batches(table):
        yield row_lines(inputs, outputs)


def parse_csv_table(
    data: bytes, source: str, inputs: Sequence[str] | None, outputs: Sequence[str] | None
) -> TruthTable | CubeTable:
    """Read a table, whose missing rows are don't-cares.

    Unless `inputs` or `outputs` names some columns, the table must have all its rows, and its
    inputs must come first.
    """
    import numpy as np

    reader = RowReader(io.BytesIO(data), source, [*(inputs or ()), *(outputs or ())])

    def error(message: str) -> ParseError:
        return ParseError(message, source, reader.header_line)

    sources, sinks = _columns(reader, inputs, outputs)
    positions = sources + sinks
    if not (batches := list(reader.batches(positions, dont_cares=True))):
        raise error("there are no rows under the header")
    cells = np.concatenate(batches)
    guessing = inputs is None and outputs is None
    count = len(cells).bit_length() - 1 if guessing else len(sources)
    names = [reader.header[position] for position in positions]
    order = _row_numbers(cells[:, :count]) if count < len(names) else None
    if guessing and (doubt := _doubt(cells, count, order is not None)):
        raise error(
            f"cannot tell the inputs from the outputs among {name_list(names)}: {doubt}. "
            "Name the output columns with outputs="
        )
    if count == len(names):
        raise error("no column is left to be an output")
    for group in (names[:count], names[count:]):
        if len(set(group)) < len(group):
            raise error(f"a column name repeats among {name_list(group)}; rename one")
    if order is not None:
        return _whole_table(names[:count], names[count:], cells[:, count:], order)
    table = _listed_rows(names[:count], names[count:], cells)
    if clash := table.contradiction():
        raise error(
            f"rows {clash[0] + 1} and {clash[1] + 1} under the header make "
            f"{quoted(table.outputs[clash[2]])} both 1 and 0 on the same inputs; correct one"
        )
    return table


def _columns(
    reader: RowReader, inputs: Sequence[str] | None, outputs: Sequence[str] | None
) -> tuple[list[int], list[int]]:
    """Where the inputs and the outputs are. What is not named gets the remaining columns."""
    sources, sinks = reader.positions(inputs or ()), reader.positions(outputs or ())
    used = {*sources, *sinks}
    rest = [
        position for position, name in enumerate(reader.header) if name and position not in used
    ]
    if inputs is None:
        return rest, sinks
    return sources, rest if outputs is None else sinks


def _doubt(cells: NDArray[np.uint8], count: int, has_every_row: bool) -> str | None:
    """Why the first `count` columns cannot be taken for the inputs, if they cannot."""
    if not has_every_row:
        rows = counted(len(cells), "row")
        return f"the first columns do not run through every combination in {rows}"
    # With XOR in it, a table has several sets of columns that run through every combination.
    places = [_counting_column(cells, bit) for bit in range(count)]
    if places and min(places) >= 0 and max(places) >= count:
        return "the columns that count through the rows are not the first ones"
    return None


def _counting_column(cells: NDArray[np.uint8], bit: int) -> int:
    """The first column that is a bit of the line's number, or its inverse; or else -1."""
    for position in (cells[0] ^ cells[1 << bit] == 1).nonzero()[0].tolist():
        halves = cells[:, position].reshape(-1, 2, 1 << bit)
        if (halves == halves[:1, :, :1]).all():
            return int(position)
    return -1


def _row_numbers(inputs: NDArray[np.uint8]) -> NDArray[np.int64] | None:
    """Each line's row in the truth table, if every row is there exactly once."""
    import numpy as np

    if len(inputs) != 1 << inputs.shape[1] or inputs.max(initial=0) > 1:
        return None
    numbers = np.zeros(len(inputs), np.int64)
    for column in inputs.T:
        numbers <<= 1
        numbers |= column
    return numbers if np.bincount(numbers).max() == 1 else None


def _whole_table(
    inputs: list[str], outputs: list[str], values: NDArray[np.uint8], order: NDArray[np.int64]
) -> TruthTable:
    import numpy as np

    columns = np.zeros((len(outputs), 64 * word_count(len(inputs))), np.uint8)
    columns[:, order] = values.T
    ones, open_rows = (np.packbits(columns == mark, 1, "little") for mark in (1, DONT_CARE))
    return packed_table(inputs, outputs, ones, open_rows)


def _listed_rows(inputs: list[str], outputs: list[str], cells: NDArray[np.uint8]) -> CubeTable:
    text = cells.tobytes().translate(bytes.maketrans(bytes(range(3)), b"01-")).decode()
    split, width = len(inputs), cells.shape[1]
    cubes = [text[start : start + split] for start in range(0, len(text), width)]
    marks = [text[start + split : start + width] for start in range(0, len(text), width)]
    return CubeTable(inputs, outputs, cubes, marks, "fr", named=True)
