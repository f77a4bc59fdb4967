"""Rows of zeros and ones as CSV, streamed in batches.

Reading takes what spreadsheets and people save: a byte-order mark, any line ending, commas,
semicolons or tabs, quotes, padding, blank rows, title rows, and TRUE and FALSE.
"""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from typing import TYPE_CHECKING, Any, BinaryIO

from threshold_logic.core import ParseError
from threshold_logic.core.text import counted, name_list

from .files import FileLimitError, not_utf8
from .names import Naming
from .netlist import quoted

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

DONT_CARE = 2
MAX_LINE_CHARACTERS = 64 << 20

_BATCH_CHARACTERS = 1 << 22
_MOST_TITLE_ROWS = 20
_MOST_HEADER_LINES = 1000  # a quoted name may hold line breaks
_MOST_SPELLINGS = 1000
_DELIMITERS = ",;\t|"
_BITS = {"0": 0, "1": 1, "false": 0, "true": 1, "f": 0, "t": 1, "no": 0, "yes": 1}
_OPEN_MARKS = dict.fromkeys(("-", "x", "?", "*"), DONT_CARE)
_WHOLE = re.compile(r"([01])(?:[.,]0+)?(?:e[-+]?0+)?")
# What a spreadsheet would run as a formula, or a reader would trim, goes behind an apostrophe.
_NEEDS_GUARD = re.compile(r"\A[\s\ufeff=+\-@'＝＋－＠]|\s\Z")
_NAMING = Naming("CSV", r"[\x00\ud800-\udfff]", "a name must be valid text")


def header_line(names: Sequence[str]) -> bytes:
    """A header whose names stay text in a spreadsheet, and read back unchanged.

    Examples:
        >>> header_line(["a", "=b", "c,d"])
        b'a,\\'=b,"c,d"\\n'
    """
    _NAMING.check(names)
    guarded = ("'" + name if _NEEDS_GUARD.search(name) else name for name in names)
    cells = (
        '"' + cell.replace('"', '""') + '"' if re.search('[,;\t|"\r\n]', cell) else cell
        for cell in guarded
    )
    return (",".join(cells) + "\n").encode()


def row_lines(*blocks: NDArray[Any]) -> bytes:
    """CSV lines for (rows, columns) arrays set side by side; `DONT_CARE` is written `-`."""
    import numpy as np

    values = np.hstack(blocks, dtype=np.uint8, casting="unsafe")
    if not values.size:
        return b"\n" * len(values)
    pairs = values.astype("<u2", order="C")  # a cell and the character after it
    pairs += ord(",") << 8 | ord("0")
    pairs[:, -1] -= (ord(",") - ord("\n")) << 8
    lines = pairs.tobytes()
    return lines.replace(b"2", b"-") if values.max() == DONT_CARE else lines


def read_rows(stream: BinaryIO, columns: Sequence[str], source: str) -> Iterator[NDArray[np.bool_]]:
    """Read the header now, and return the named columns as (rows, columns) batches.

    Other columns are passed over. `source` names the stream in messages.

    Examples:
        >>> stream = io.BytesIO(b"b;a\\r\\nTRUE;0\\r\\n")
        >>> [batch.tolist() for batch in read_rows(stream, ["a", "b"], "rows.csv")]
        [[[False, True]]]
    """
    reader = RowReader(stream, source, columns)
    return (batch.view(bool) for batch in reader.batches(reader.positions(columns)))


class _BorrowedText(io.TextIOWrapper):
    """Text over a stream that stays its owner's to close."""

    def close(self) -> None:
        pass


class RowReader:
    """A CSV stream whose header has been read.

    Attributes:
        header: The column names, with "" for a column that has none.
        header_line: The line that the header is on.
    """

    def __init__(self, stream: BinaryIO, source: str, expected: Sequence[str] = ()) -> None:
        self.source, self._line, self._read_ahead = source, 0, ""
        # Columns that are passed over may hold any bytes.
        self._text = _BorrowedText(stream, "utf-8-sig", "surrogateescape", newline="")
        self._find_header({name.casefold() for name in expected})

    def positions(self, columns: Sequence[str]) -> list[int]:
        """Where each name is in the header; in another letter case, if that is unambiguous."""
        exact: dict[str, list[int]] = {}
        loose: dict[str, list[int]] = {}
        wanted = set(columns)
        for position, name in enumerate(self.header):
            exact.setdefault(name, []).append(position)
            if name not in wanted:
                loose.setdefault(name.casefold(), []).append(position)
        found = {name: exact.get(name) or loose.pop(name.casefold(), []) for name in columns}
        if missing := [name for name in columns if not found[name]]:
            problem = f"no column for {name_list(missing)}; the header has {name_list(self.header)}"
        elif repeated := [name for name in columns if len(found[name]) > 1]:
            problem = f"more than one column is called {name_list(repeated)}; keep one"
        else:
            return [found[name][0] for name in columns]
        raise ParseError(problem, self.source, self.header_line)

    def batches(
        self, positions: Sequence[int], *, dont_cares: bool = False
    ) -> Iterator[NDArray[np.uint8]]:
        """The cells of some columns as 0, 1 and, if allowed, `DONT_CARE`."""
        values = _BITS | (_OPEN_MARKS if dont_cares else {})
        in_order = list(positions) == list(range(len(self.header)))
        with self._reporting():
            while text := self._read_ahead + self._text.read(_BATCH_CHARACTERS):
                text, self._read_ahead = text + self._read_line(), ""
                if (batch := self._regular_rows(text, dont_cares)) is not None:
                    self._line += len(batch)
                    yield batch if in_order else batch.take(positions, axis=1)
                elif len(batch := self._irregular_rows(text, positions, values)):
                    yield batch

    def _find_header(self, expected: set[str]) -> None:
        """Take the first row that has the expected names, or else the one that has most."""
        candidates: list[tuple[int, list[str], str, int, str]] = []
        while len(candidates) < _MOST_TITLE_ROWS and (text := self._next_filled_record()):
            readings = [(_header_cells(text, delimiter), delimiter) for delimiter in _DELIMITERS]
            fit, names, delimiter = max(
                ((_fit(names, expected), names, delimiter) for names, delimiter in readings),
                key=lambda reading: (reading[0], len(reading[1])),
            )
            candidates.append((fit, names, delimiter, self._line, text))
            if fit == max(len(expected), 1):
                break
        if not candidates:
            raise ParseError("the file is empty; name the columns on line 1", self.source, 1)
        best = max(range(len(candidates)), key=lambda index: candidates[index][0])
        _, self.header, self._delimiter, self._line, _ = candidates[best]
        self.header_line = self._line
        if re.search(_NAMING.forbidden, "".join(self.header)):
            raise not_utf8(self.source, self._line)
        self._read_ahead = "".join(candidate[-1] for candidate in candidates[best + 1 :])

    def _next_filled_record(self) -> str:
        while text := self._read_line():
            self._line += 1
            if text.strip().strip(_DELIMITERS + " "):
                break
        lines = [text]
        quotes = text.count('"') if re.search(r'(?:\A|[,;\t|])"', text) else 0
        while quotes % 2 and len(lines) < _MOST_HEADER_LINES and (text := self._read_line()):
            self._line += 1
            lines.append(text)
            quotes += text.count('"')
        return "".join(lines)

    def _read_line(self) -> str:
        text = self._text.readline(MAX_LINE_CHARACTERS)
        if len(text) == MAX_LINE_CHARACTERS:
            raise FileLimitError(
                f"a line is past the limit of {MAX_LINE_CHARACTERS:,} characters", self.source
            )
        return text

    def _regular_rows(self, text: str, dont_cares: bool) -> NDArray[np.uint8] | None:
        """All rows at once, if common respellings leave one character in every cell."""
        import numpy as np

        data = text.encode(errors="replace") + b"\n" * (text[-1] not in "\r\n")
        if b"\r" in data:
            data = data.replace(b"\r\n", b"\n")
        if b"e" in data or b"E" in data:
            data = data.lower().replace(b"true", b"1").replace(b"false", b"0")
        if b'"' in data:
            data = data.replace(b'"0"', b"0").replace(b'"1"', b"1")
        if b" " in data:
            data = data.replace(b" ", b"")
        if not self.header or len(data) % (2 * len(self.header)):
            return None
        # Taking away "0," from each pair of characters leaves 0 or 1 only if both are right.
        zeros = ("0" + self._delimiter) * (len(self.header) - 1) + "0\n"
        pairs = np.frombuffer(data, "<u2").reshape(-1, len(self.header))
        cells: NDArray[np.uint16] = pairs ^ np.frombuffer(zeros.encode(), "<u2")
        if cells.max(initial=0) > 1:
            open_cells = cells == ord("-") ^ ord("0")
            if not dont_cares or np.count_nonzero(cells > 1) > np.count_nonzero(open_cells):
                return None
            cells[open_cells] = DONT_CARE
        return cells.astype(np.uint8)

    def _irregular_rows(
        self, text: str, positions: Sequence[int], values: dict[str, int]
    ) -> NDArray[np.uint8]:
        import numpy as np

        lines = io.StringIO(text, newline="").readlines()
        # A quoted cell may run on past the end of the batch.
        records = _records(chain(lines, iter(self._read_line, "")), self._delimiter)
        first, count, cells = self._line, 0, bytearray()
        for record in records:
            self._line = first + records.line_num
            if len(record) == len(self.header):
                try:
                    cells += bytes([values[record[position]] for position in positions])
                    count += 1
                    record = []
                except KeyError:
                    pass
            if "".join(record).strip():
                cells += self._checked_row(record, positions, values)
                count += 1
            if records.line_num >= len(lines):
                break
        return np.frombuffer(cells, np.uint8).reshape(count, len(positions))

    def _checked_row(
        self, record: list[str], positions: Sequence[int], values: dict[str, int]
    ) -> bytes:
        width = len(self.header)
        if "".join(record[width:]).strip() or any(self.header[len(record) :]):
            raise ParseError(
                f"the row has {counted(len(record), 'cell')} but the header has {width}",
                self.source,
                self._line,
            )
        row = []
        for position in positions:
            cell = record[position].strip().lower()
            whole = _WHOLE.fullmatch(cell)
            if (value := values.get(whole[1] if whole else cell)) is None:
                found = quoted(record[position].strip()) if cell else "empty"
                choices = "0, 1, or - for a don't-care" if "-" in values else "0 or 1"
                raise ParseError(
                    f"column {quoted(self.header[position])} is {found}; write {choices}",
                    self.source,
                    self._line,
                )
            if len(values) < _MOST_SPELLINGS:  # a file keeps to its spellings: learn this one
                values[record[position]] = value
            row.append(value)
        return bytes(row)

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except csv.Error as error:
            raise ParseError(
                f"this is not valid CSV ({error}); check its quotes", self.source, self._line + 1
            ) from None


def _fit(names: list[str], expected: set[str]) -> int:
    """How many expected names a row has; with none expected, 1 unless it looks like a title."""
    if expected:
        return len(expected.intersection(map(str.casefold, names)))
    return int(sum(map(bool, names)) > 1)


def _records(lines: Iterable[str], delimiter: str) -> Any:
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)


def _header_cells(text: str, delimiter: str) -> list[str]:
    lines = io.StringIO(text, newline="")
    try:
        cells = next(csv.reader(lines, delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error:  # a long header is one huge cell under the wrong delimiter
        return []
    return [c[1:] if c[:1] == "'" and _NEEDS_GUARD.search(c[1:]) else c.strip() for c in cells]
