"""Two-level tables, as PLA and CSV files list them: rows of input cubes and output marks."""

from __future__ import annotations

import operator
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from threshold_logic.core import Circuit, TruthTable
from threshold_logic.core.draft import FALSE, TRUE, Draft
from threshold_logic.core.table import check_table_size, word_count

from .covers import cover_table, cube_literals
from .rows import DONT_CARE

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_CELLS_PER_BATCH = 1 << 21


class CubeTable(NamedTuple):
    """Rows such as (`1-0`, `10`), and Espresso's name for what the output marks mean."""

    inputs: Sequence[str]
    outputs: Sequence[str]
    cubes: list[str]
    marks: list[str]
    kind: str  # f, fd, fr, fdr or esop
    named: bool

    def to_circuit(self) -> Circuit:
        """A gate for each cube, shared between the outputs, and an OR for each output."""
        draft = Draft(share=True)
        inputs = [draft.input(name) for name in self.inputs]
        terms: list[list[int]] = [[] for _ in self.outputs]
        for cube, marks in zip(self.cubes, self.marks, strict=True):
            if "1" in marks:
                factors = [inputs[position] ^ flip for position, flip in cube_literals(cube)]
                term = draft.and_(factors) if len(factors) > 1 else [*factors, TRUE][0]
                for output in _positions(marks, "1"):
                    terms[output].append(term)
        for name, listed in zip(self.outputs, terms, strict=True):
            if self.kind == "esop":
                draft.output(name, draft.parity(listed))
            elif len(distinct := list(dict.fromkeys(listed))) > 1:
                draft.output(name, draft.or_(distinct))
            else:
                draft.output(name, [*distinct, FALSE][0])
        return draft.build(named=self.named)

    def to_table(self) -> TruthTable:
        """The truth table. A row that is listed both as on and as open is on."""
        import numpy as np

        check_table_size(len(self.inputs), len(self.outputs))
        ones = self._plane("1")
        open_rows = None
        if self.kind in ("fr", "fdr"):  # whatever is neither on nor off
            open_rows = self._plane("0")
            open_rows ^= np.uint64((1 << min(64, 1 << len(self.inputs))) - 1)
        elif self.kind == "fd" and any("-" in marks for marks in self.marks):
            open_rows = self._plane("-")
        if open_rows is not None:
            open_rows |= ones
            open_rows ^= ones
        return packed_table(self.inputs, self.outputs, ones, open_rows, self.named)

    def contradiction(self) -> tuple[int, int, int] | None:
        """Two rows that make an output both 1 and 0 somewhere, and that output."""
        pairs = self._rows_that_may_disagree() if self.kind in ("fr", "fdr") else ()
        for row, other in pairs:
            for output, marks in enumerate(zip(self.marks[row], self.marks[other], strict=True)):
                if marks in (("0", "1"), ("1", "0")):
                    return min(row, other), max(row, other), output
        return None

    def _rows_that_may_disagree(self) -> Iterator[tuple[int, int]]:
        # Equal cubes meet in a dict. A cube with dashes meets all others at once, as bit sets.
        first: dict[tuple[str, int], int] = {}
        seen: dict[str, int] = {}
        for row, cube in enumerate(self.cubes):
            if (earlier := seen.setdefault(cube, row)) != row:
                yield earlier, row
                for output, mark in enumerate(self.marks[row]):
                    if mark in "01":
                        yield first.setdefault((cube, output), row), row
        wide = [row for row, cube in enumerate(self.cubes) if "-" in cube]
        if not wide:
            return
        against_input, against_output = _opposites(self.cubes), _opposites(self.marks)
        for row in wide:
            apart = differing = 0
            for mark, against in zip(self.cubes[row], against_input, strict=True):
                apart |= against.get(mark, 0)
            for mark, against in zip(self.marks[row], against_output, strict=True):
                differing |= against.get(mark, 0)
            if clashing := differing & ~apart:
                yield row, clashing.bit_length() - 1

    def _plane(self, mark: str) -> NDArray[np.uint64]:
        """The rows that carry a mark, packed as (outputs, words)."""
        import numpy as np

        high = max(0, len(self.inputs) - 6)  # these inputs pick words, and the rest pick bits
        plane = np.zeros((len(self.outputs), word_count(len(self.inputs))), np.uint64)
        by_input: Any = plane.reshape(len(self.outputs), *[2] * high)
        combine: Any = operator.ixor if self.kind == "esop" else operator.ior
        choices = {"0": 0, "1": 1, "-": slice(None)}
        words: dict[str, np.uint64] = {}
        for cube, marks in zip(self.cubes, self.marks, strict=True):
            if mark in marks:
                if (low := cube[high:]) not in words:
                    words[low] = np.uint64(cover_table([cube_literals(low)], len(low)))
                place = [choices[value] for value in cube[:high]]
                for output in _positions(marks, mark):
                    index = output, *place
                    by_input[index] = combine(by_input[index], words[low])
        return plane


def _positions(marks: str, mark: str) -> Iterator[int]:
    position = -1
    while (position := marks.find(mark, position + 1)) >= 0:
        yield position


def _opposites(rows: Sequence[str]) -> list[dict[str, int]]:
    """Per column, for `0` and for `1`, the set of rows that have the other one there."""
    text, width = "".join(rows), len(rows[0])
    only = {"0": str.maketrans("01-~", "0100"), "1": str.maketrans("01-~", "1000")}
    columns = (text[column::width][::-1] for column in range(width))
    return [{mark: int(column.translate(only[mark]), 2) for mark in only} for column in columns]


def packed_table(
    inputs: Sequence[str],
    outputs: Sequence[str],
    ones: NDArray[Any],
    open_rows: NDArray[Any] | None,
    named: bool = True,
) -> TruthTable:
    """A table from arrays with a row of whole words for each output."""
    dont_cares = None
    if open_rows is not None and open_rows.any():
        dont_cares = [row.tobytes() for row in open_rows]
    return TruthTable(inputs, outputs, [row.tobytes() for row in ones], dont_cares, named)


def table_batches(table: TruthTable) -> Iterator[tuple[NDArray[np.uint8], NDArray[np.uint8]]]:
    """A table's rows in order, as batches of (inputs, outputs) with `DONT_CARE` where open."""
    import numpy as np

    ones = table.packed().view(np.uint8)
    open_rows = None
    if table.has_dont_cares:
        columns = (table.dont_cares(o).to_bytes(ones.shape[1], "little") for o in table.outputs)
        open_rows = np.frombuffer(b"".join(columns), np.uint8).reshape(ones.shape)
    step = 8 * (1 + _CELLS_PER_BATCH // (8 * (1 + len(table.inputs) + len(table.outputs))))
    for start in range(0, len(table), step):
        numbers = np.arange(start, min(start + step, len(table))).astype(">u4")
        inputs = np.unpackbits(numbers.view(np.uint8)).reshape(-1, 32)[:, 32 - len(table.inputs) :]
        stretch = slice(start // 8, (start + step) // 8)
        outputs = np.unpackbits(ones[:, stretch], 1, len(numbers), "little")
        if open_rows is not None:
            outputs += DONT_CARE * np.unpackbits(open_rows[:, stretch], 1, len(numbers), "little")
        yield inputs, outputs.T
