"""Truth tables, one bit per row and output."""

from __future__ import annotations

import html
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeAlias

from .errors import InputError, InputTypeError, LimitError
from .frozen import Frozen
from .limits import MAX_TABLE_BYTES, MAX_TABLE_INPUTS
from .ports import (
    checked_bit,
    checked_count,
    is_sequence,
    output_index,
    port_names,
    positional_names,
)
from .text import clipped, columns, counted, name_list, printable, unused_name

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Packed: TypeAlias = bytes | memoryview
Column: TypeAlias = str | Sequence[int | None]

_MOST_ROWS_SHOWN = 64
_MOST_OUTPUTS_SHOWN = 32


class TruthTable(Frozen):
    """The outputs of a function on every row. The first input is the most significant bit.

    Make one with `truth_table`, `read_table` or `TruthTable.from_bits`.

    Examples:
        >>> print(TruthTable.from_bits("011-", inputs="a b"))
        a b | y
        0 0 | 0
        0 1 | 1
        1 0 | 1
        1 1 | -

    Attributes:
        inputs: The input names, in order.
        outputs: The output names, in order.
    """

    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    named: bool  # false where the input names are placeholders, matched by position
    # Per output, row r is bit r % 8 of byte r // 8, in whole 64-bit words. Spare bits are 0,
    # and so is a don't-care's bit in `_ones`.
    _ones: tuple[Packed, ...]
    _dont_cares: tuple[Packed, ...] | None

    def __init__(
        self,
        inputs: Sequence[str],
        outputs: Sequence[str] = (),
        ones: Sequence[Packed] | None = None,
        dont_cares: Sequence[Packed] | None = None,
        named: bool = True,
    ) -> None:
        if ones is None:
            raise InputTypeError('make a table with truth_table, or TruthTable.from_bits("0110")')
        vars(self).update(
            inputs=tuple(inputs),
            outputs=tuple(outputs),
            named=named,
            _ones=tuple(ones),
            _dont_cares=None if dont_cares is None else tuple(dont_cares),
        )

    @staticmethod
    def from_bits(
        bits: Column | Mapping[str, Column], inputs: str | Iterable[str] | None = None
    ) -> TruthTable:
        """Read a column of `0`, `1` and `-` (don't care), or a dict of named columns.

        Spaces and underscores are ignored. A list of 0, 1 and `None` will do for the text.
        Without `inputs`, the inputs are unnamed.
        """
        texts = bits if isinstance(bits, Mapping) else {"y": bits}
        cleaned = [_clean_column(text) for text in texts.values()]
        lengths = {len(text) for text in cleaned}
        if len(lengths) != 1:
            raise InputError("give one or more columns, all of the same length")
        count = (rows := lengths.pop()).bit_length() - 1
        if rows.bit_count() != 1:
            raise InputError(f"a truth table has 1, 2, 4, 8, ... rows, but there are {rows} bits")
        names = positional_names(count) if inputs is None else port_names(inputs)
        if len(names) != count:
            raise InputError(
                f"{counted(rows, 'bit')} make a table of {counted(count, 'input')}, "
                f"but inputs= names {len(names)}"
            )
        return TruthTable.from_masks(
            names,
            port_names(list(texts), "output") if texts is bits else [unused_name("y", names)],
            [int(text[::-1].replace("-", "0"), 2) for text in cleaned],
            [int(text[::-1].replace("1", "0").replace("-", "1"), 2) for text in cleaned],
            named=inputs is not None,
        )

    @staticmethod
    def from_masks(
        inputs: Sequence[str],
        outputs: Sequence[str],
        ones: Sequence[int],
        dont_cares: Sequence[int] | None = None,
        *,
        named: bool = True,
    ) -> TruthTable:
        """Make a table from one integer per output, whose bit r is row r."""
        check_table_size(len(inputs), len(outputs))
        rows, size = 1 << len(inputs), 8 * word_count(len(inputs))
        open_rows = dont_cares or [0] * len(ones)
        if not len(outputs) == len(ones) == len(open_rows) or any(
            mask >> rows for mask in (*ones, *open_rows)
        ):
            raise InputError(f"give one mask of {counted(rows, 'bit')} for each output")
        return TruthTable(
            inputs,
            outputs,
            [(m & ~o).to_bytes(size, "little") for m, o in zip(ones, open_rows, strict=True)],
            [mask.to_bytes(size, "little") for mask in open_rows] if any(open_rows) else None,
            named,
        )

    @property
    def has_dont_cares(self) -> bool:
        """Whether some output is left open on some row."""
        return self._dont_cares is not None

    def ones(self, output: str | None = None) -> int:
        """An integer whose bit r is set where the output is 1 on row r."""
        return int.from_bytes(self._ones[self._position(output)], "little")

    def dont_cares(self, output: str | None = None) -> int:
        """An integer whose bit r is set where the output is left open on row r."""
        index = self._position(output)
        return 0 if self._dont_cares is None else int.from_bytes(self._dont_cares[index], "little")

    def masks(self, position: int, start: int, rows: int) -> tuple[int, int]:
        """`ones` and `dont_cares` of the output at a position, for some rows from `start`."""
        octets, skipped = slice(start // 8, (start + rows + 7) // 8), start % 8
        open_rows = b"" if self._dont_cares is None else self._dont_cares[position][octets]
        ones, dont_cares = (
            int.from_bytes(part, "little") >> skipped & ((1 << rows) - 1)
            for part in (self._ones[position][octets], open_rows)
        )
        return ones, dont_cares

    def bits(self, output: str | None = None) -> str:
        """One output's column as text, first row first."""
        text = format(self.ones(output), f"0{len(self)}b")[::-1]
        if not (open_rows := self.dont_cares(output)):
            return text
        marks = format(open_rows, f"0{len(self)}b")[::-1]
        return "".join("-" if mark == "1" else bit for bit, mark in zip(text, marks, strict=True))

    def packed(self) -> NDArray[np.uint64]:
        """The table as (outputs, words), row r in bit r % 64 of word r // 64; `-` is 0."""
        import numpy as np

        words = np.frombuffer(bytearray().join(self._ones), "<u8")
        return words.reshape(len(self.outputs), word_count(len(self.inputs)))

    def to_numpy(self) -> NDArray[np.bool_]:
        """The outputs as a (rows, outputs) bool array; a masked array if there are don't-cares."""
        import numpy as np

        if len(self) * len(self.outputs) > 2 * MAX_TABLE_BYTES:
            raise LimitError(f"{self._summary()} is too large for a byte per bit; use packed()")

        def unpacked(buffers: Sequence[Packed]) -> NDArray[np.bool_]:
            result = np.empty((len(buffers), len(self)), np.bool_)
            for row, buffer in zip(result, buffers, strict=True):
                octets = np.frombuffer(buffer, np.uint8)
                row[:] = np.unpackbits(octets, count=len(self), bitorder="little").view(np.bool_)
            return result.T

        if self._dont_cares is None:
            return unpacked(self._ones)
        return np.ma.masked_array(unpacked(self._ones), unpacked(self._dont_cares))

    def row(self, index: int) -> tuple[tuple[int, ...], tuple[int | None, ...]]:
        """One row's inputs and outputs, with `None` for a don't-care."""
        if checked_count(index, "the row") >= len(self):
            raise InputError(f"there is no row {index}; the rows are 0 to {len(self) - 1}")
        byte, bit = divmod(index, 8)
        values: list[int | None] = [buffer[byte] >> bit & 1 for buffer in self._ones]
        for position, buffer in enumerate(self._dont_cares or ()):
            if buffer[byte] >> bit & 1:
                values[position] = None
        shifts = reversed(range(len(self.inputs)))
        return tuple(index >> shift & 1 for shift in shifts), tuple(values)

    def __iter__(self) -> Iterator[tuple[tuple[int, ...], tuple[int | None, ...]]]:
        return map(self.row, range(len(self)))

    def __len__(self) -> int:
        return 1 << len(self.inputs)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, TruthTable):
            return NotImplemented
        ports = self.inputs == other.inputs and self.outputs == other.outputs
        return ports and self._ones == other._ones and self._dont_cares == other._dont_cares

    def __hash__(self) -> int:
        return hash((self.inputs, self.outputs, *(bytes(ones[:64]) for ones in self._ones)))

    def __reduce__(self) -> tuple[Any, ...]:
        ones = [bytes(buffer) for buffer in self._ones]
        return TruthTable, (self.inputs, self.outputs, ones, self._dont_cares, self.named)

    def __repr__(self) -> str:
        if not 0 < len(self) * len(self.outputs) <= 256:
            return f"<TruthTable {self._summary()}>"
        texts = {output: self.bits(output) for output in self.outputs}
        default = unused_name("y", self.inputs)
        bits = texts[default] if self.outputs == (default,) else texts
        inputs = f", inputs={list(self.inputs)!r}" if self.named else ""
        return f"TruthTable.from_bits({bits!r}{inputs})"

    def __str__(self) -> str:
        split = len(self.inputs)
        lines = columns([[*row[:split], "|", *row[split:]] for row in self._cells()])
        return "\n".join([*lines, *self._footnote()])

    def _repr_html_(self) -> str:
        lines = ["<table>", *(f"<caption>{html.escape(n)}</caption>" for n in self._footnote())]
        for number, row in enumerate(self._cells()):
            tag = "td" if number else "th"
            cells = ""
            for position, cell in enumerate(row):
                rule = ' style="border-left:1px solid"' if position == len(self.inputs) else ""
                cells += f"<{tag}{rule}>{html.escape(cell)}</{tag}>"
            lines.append(f"<tr>{cells}</tr>")
        return "\n".join([*lines, "</table>"])

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {name: position for position, name in enumerate(self.outputs)}

    def _position(self, output: str | None) -> int:
        if isinstance(output, str) and output in self._positions:
            return self._positions[output]
        return output_index(self.outputs, output)

    def _summary(self) -> str:
        ports = f"{name_list(self.inputs, 6)} -> {name_list(self.outputs, 6)}"
        return f"{ports}; {counted(len(self), 'row')}"

    def _footnote(self) -> list[str]:
        whole = len(self) <= _MOST_ROWS_SHOWN and len(self.outputs) <= _MOST_OUTPUTS_SHOWN
        return [] if whole else [f"{len(self):,} rows, {counted(len(self.outputs), 'output')}"]

    def _cells(self) -> list[list[str]]:
        """The header and the rows to show: of a long table, the first and last few."""
        names = self.inputs + self.outputs[:_MOST_OUTPUTS_SHOWN]
        long = len(self) > _MOST_ROWS_SHOWN
        cells = [[clipped(printable(name)) for name in names]]
        for index in [*range(8), *range(len(self) - 8, len(self))] if long else range(len(self)):
            inputs, outputs = self.row(index)
            cells.append(["-" if v is None else str(v) for v in (*inputs, *outputs)[: len(names)]])
        if long:
            cells.insert(9, [":"] * len(names))
        return cells


def word_count(inputs: int) -> int:
    """The 64-bit words that one output of a table takes."""
    return max(1, (1 << inputs) // 64)


def input_mask(position: int, inputs: int) -> int:
    """The column of the input at `position` in a table of `inputs`, with bit r for row r."""
    run = 1 << (inputs - 1 - position)
    mask, length = ((1 << run) - 1) << run, 2 * run
    while length < 1 << inputs:
        mask |= mask << length
        length *= 2
    return mask


def check_table_size(inputs: int, outputs: int = 1) -> None:
    """Refuse a table that is past the limits, before any of it is made."""
    if inputs > MAX_TABLE_INPUTS:
        raise LimitError(
            f"a truth table of {inputs} inputs has 2^{inputs} rows; the limit is "
            f"{MAX_TABLE_INPUTS} inputs. Use simulate on chosen rows, or check_equivalence."
        )
    if 8 * word_count(inputs) * outputs > MAX_TABLE_BYTES:
        raise LimitError(
            f"a truth table of {inputs} inputs and {outputs:,} outputs is past the limit of "
            f"{MAX_TABLE_BYTES >> 30} GiB. Take fewer outputs, or use count_ones."
        )


def _clean_column(text: object) -> str:
    if is_sequence(text):
        values = enumerate(text, 1)
        return "".join("-" if v is None else str(checked_bit(v, f"bit {i}")) for i, v in values)
    if not isinstance(text, str):
        raise InputTypeError(f"bits must be text such as '0110', not {type(text).__name__}")
    cleaned = "".join(text.replace("_", " ").split())
    if wrong := cleaned.lstrip("01-"):
        raise InputError(
            f"bit {len(cleaned) - len(wrong) + 1} is {wrong[0]!r}; use 0, 1, or - for a don't-care"
        )
    return cleaned
