"""Parts in columns, with a lane for each signal that skips a column."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...core.buses import find_buses
from .parts import Part


class Habit(NamedTuple):
    """Blocks of one column that a reader expects in this order."""

    blocks: list[int]
    weight: float  # what a pair out of order costs, in crossings


class Grid(NamedTuple):
    """Blocks and the links between them.

    A block is a part, under the part's number, or a lane: a level run through one or more
    columns, shared by all the far readers of one signal. Links join neighbouring columns only.
    """

    spans: list[range]  # per block, its columns
    lanes: dict[int, int]  # the lane of each part that has one
    channels: list[list[tuple[int, int]]]  # per column, links to the next; a lane links to itself
    habits: list[Habit]

    def feeder(self, source: int, reader: int) -> int:
        """The block that brings a signal to the column before its reader."""
        adjacent = self.spans[source].stop == self.spans[reader].start
        return source if adjacent else self.lanes[source]


def make_grid(parts: Sequence[Part]) -> Grid:
    """Put sources on the left, sinks on the right, and each gate after all that it reads."""
    readers: list[list[int]] = [[] for _ in parts]
    for reader, part in enumerate(parts):
        for source in part.fanins:
            readers[source].append(reader)
    columns = _columns(parts, readers)
    grid = Grid(
        spans=[range(column, column + 1) for column in columns],
        lanes={},
        channels=[[] for _ in range(max(columns, default=0) + 1)],
        habits=list(_habits(parts, columns)),
    )
    for source, column in enumerate(columns):
        if span := range(column + 1, max((columns[r] for r in readers[source]), default=0)):
            lane = grid.lanes[source] = len(grid.spans)
            grid.spans.append(span)
            grid.channels[column].append((source, lane))
            for passed in span[:-1]:
                grid.channels[passed].append((lane, lane))
        for reader in readers[source]:
            grid.channels[columns[reader] - 1].append((grid.feeder(source, reader), reader))
    return grid


def _habits(parts: Sequence[Part], columns: Sequence[int]) -> Iterator[Habit]:
    """Bus bits go by significance, other ports as listed, and gates too where it costs nothing."""
    by_column: dict[int, list[int]] = {}
    for number, column in enumerate(columns):
        by_column.setdefault(column, []).append(number)
    for blocks in by_column.values():
        ports = [block for block in blocks if parts[block].is_source or parts[block].is_sink]
        buses = find_buses([parts[port].name for port in ports]).values()
        bits = {ports[at]: bit for bus in buses if len(bus) > 1 for bit, at in enumerate(bus)}
        yield Habit(sorted(bits, key=lambda port: (bits[port], port)), 1 / 2)
        yield Habit([port for port in ports if port not in bits], 3 / 8)
        yield Habit(sorted(set(blocks).difference(ports)), 1 / 256)


def _columns(parts: Sequence[Part], readers: Sequence[Sequence[int]]) -> list[int]:
    columns: list[int] = []
    for part in parts:
        columns.append(max((columns[source] + 1 for source in part.fanins), default=0))
    last = 1 + max((c for c, p in zip(columns, parts, strict=True) if not p.is_sink), default=0)
    # A gate waits as long as that saves a lane, which is while its inputs travel on anyway.
    reach = [0] * len(parts)
    for number in reversed(range(len(parts))):
        part = parts[number]
        if part.is_sink:
            columns[number] = last
        elif readers[number] and not part.is_source:
            latest = min(columns[reader] for reader in readers[number]) - 1
            free = min((reach[source] for source in part.fanins), default=latest)
            columns[number] = max(columns[number], min(latest, free))
        for source in part.fanins:
            reach[source] = max(reach[source], columns[number])
    return columns
