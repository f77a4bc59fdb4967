"""A network compiled for the kernel, and the sharing of its jobs among threads."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from threshold_logic.lowering import LogicNetwork

from ..rows import packed_columns, padded
from ..workers import share_out
from .assembly import assemble
from .blocks import COUNTING, CYCLES, PACKED, ROWS, Side, run_stretch
from .graph import graph_of
from .interpreter import STRIP_BYTES
from .operations import LOAD
from .ordering import link, order_for
from .rewriting import simplified_cover
from .steps import list_steps
from .transposition import TILE_COLUMNS, TILE_ROWS
from .vectors import LINE_BYTES, REGISTER_BYTES

_STRIP_ROWS = 8 * STRIP_BYTES
_WIDEST = 4096
_CACHE_BYTES = 400 << 10  # about what a core's second-level cache keeps
_MOST_SLOT_BYTES = 16 << 20
_BYTES_PER_DISPATCH = 256 * REGISTER_BYTES  # enough moves that a mispredicted jump is cheap
_BYTES_PER_TASK = 1 << 31  # some hundredths of a second, so that Ctrl-C is seen
_BYTES_PER_THREAD = 1 << 26  # less is done before another thread has started
_STREAMING_BYTES = 8 << 20  # a larger result would only flush the caches
_NO_BYTES = np.zeros(0, np.uint8)


class Program:
    """Computes some literals of a network. One program serves any number of threads."""

    def __init__(self, network: LogicNetwork, literals: Sequence[int]) -> None:
        self.inputs, self.outputs = network.source_count, len(literals)
        graph = graph_of(network, literals)
        steps = list_steps(*simplified_cover(graph))
        links = link(steps)
        # Output by output suits trees, and the netlist's own order suits arrays.
        as_written = np.flatnonzero(steps.tape[steps.starts[:-1]] != LOAD).astype(np.int32)
        stores = as_written[len(as_written) - len(literals) :]
        programs = [
            assemble(steps, links, order_for(steps, links, goals))
            for goals in (stores, stores[::-1].copy(), as_written)
        ]
        self.code, self.slots = min(programs, key=lambda program: program[1])
        self._steps = max(1, len(steps.starts) - 1)
        # The work, in slots read or written. A counter's operand takes as long as two.
        self._moves = max(1, len(steps.tape) - self._steps + len(graph.counted))

    def run(self, words: NDArray[np.uint64], threads: int) -> NDArray[np.uint64]:
        """From (inputs, words), each row contiguous, to (outputs, words)."""
        count = words.shape[1]
        if 8 * count < STRIP_BYTES:
            return self.run(padded(words, STRIP_BYTES), 1)[:, :count].copy()
        return self._to_packed(_Data(PACKED, words), count, threads)

    def sweep(self, first_word: int, count: int, threads: int) -> NDArray[np.uint64]:
        """Some words of the truth table, as (outputs, words)."""
        if 8 * count < STRIP_BYTES:
            return self.sweep(first_word, STRIP_BYTES // 8, 1)[:, :count].copy()
        return self._to_packed(_Data(COUNTING, _NO_BYTES, first_word), count, threads)

    def run_rows(self, rows: NDArray[np.bool_], result: NDArray[np.bool_], threads: int) -> None:
        """Fill (rows, outputs) from (rows, inputs). `result` is contiguous."""
        if rows.strides[0] == 1 and not rows.flags.c_contiguous:  # by column, as in a data frame
            source = _Data(PACKED, packed_columns(rows, STRIP_BYTES))
        else:
            source = _Data(ROWS, np.ascontiguousarray(rows))
        self._share(source, _Data(ROWS, result), len(rows), threads)

    def run_cycles(
        self, rows: NDArray[np.bool_], result: NDArray[np.bool_], state: Sequence[int]
    ) -> list[int]:
        """Fill (cycles, outputs) from contiguous (cycles, inputs), and return the last state."""
        worker = _Worker(self, STRIP_BYTES, _Data(CYCLES, rows), _Data(CYCLES, result))
        latches = worker.source.stage[rows.shape[1] : self.inputs, 0]
        latches[:] = state
        share_out([worker], len(rows), 1, _BYTES_PER_TASK // (4 * STRIP_BYTES * self._moves))
        return [int(word) & 1 for word in latches]

    def _to_packed(self, source: _Data, count: int, threads: int) -> NDArray[np.uint64]:
        result = _aligned(8 * self.outputs * count).view(np.uint64).reshape(self.outputs, count)
        sink, rows = _Data(PACKED, result), 64 * count
        self._share(source, sink, rows - rows % _STRIP_ROWS, threads)
        if rows % _STRIP_ROWS:  # the last strip overlaps the one before it
            _Worker(self, STRIP_BYTES, source, sink)(rows - _STRIP_ROWS, rows)
        return result

    def _share(self, source: _Data, sink: _Data, rows: int, threads: int) -> None:
        staged = self.inputs * (source.layout != PACKED) + self.outputs * (sink.layout != PACKED)
        width = self._width(rows, max(1, self.slots + staged))
        block_bytes, blocks = self._moves * width, -(-rows // (8 * width))
        threads = max(1, min(threads, blocks, blocks * block_bytes // _BYTES_PER_THREAD))
        workers = [_Worker(self, width, source, sink) for _ in range(threads)]
        share_out(workers, rows, 8 * width, _BYTES_PER_TASK // block_bytes)

    def _width(self, rows: int, signals: int) -> int:
        """The bytes of a slot: what fits the cache, unless dispatch would then dominate."""
        width = max(_CACHE_BYTES // signals, _BYTES_PER_DISPATCH * self._steps // self._moves)
        width = min(width, _WIDEST, _MOST_SLOT_BYTES // signals)
        return STRIP_BYTES * max(1, min(width // STRIP_BYTES, -(-rows // _STRIP_ROWS)))


class _Data(NamedTuple):
    layout: int
    array: NDArray[Any]
    first_word: int = 0


class _Worker:
    """One thread's memory for a job. Call it with the rows to start and stop at."""

    def __init__(self, program: Program, width: int, source: _Data, sink: _Data) -> None:
        # The kernel knows the arrays by address only, and may still run after a Ctrl-C.
        self._kept_alive = source, sink
        self.source = _side(source, program.inputs, width)
        aligned = sink.array.strides[0] % LINE_BYTES == 0
        stream = sink.layout == PACKED and aligned and sink.array.nbytes >= _STREAMING_BYTES
        self._arguments = (
            *(program.code, _aligned(program.slots * width), width),
            *(self.source, _side(sink, program.outputs, width), int(stream)),
        )

    def __call__(self, start: int, stop: int) -> None:
        run_stretch(*self._arguments, start, stop)


def _aligned(size: int) -> NDArray[np.uint8]:
    memory = np.empty(size + LINE_BYTES, np.uint8)
    start = -memory.ctypes.data % LINE_BYTES
    return memory[start : start + size]


def _side(data: _Data, ports: int, width: int) -> Side:
    layout, array, first_word = data
    staged = 0 if layout == PACKED else -(-ports // TILE_COLUMNS) * TILE_COLUMNS
    # An odd number of lines per port spreads a tile's columns over the cache's sets.
    stage = _aligned(staged * (width + LINE_BYTES)).view(np.int64)
    edge, stride = _NO_BYTES, array.strides[0]
    if layout in (ROWS, CYCLES):
        edge = np.empty(TILE_ROWS * ports + TILE_COLUMNS, np.uint8)
        stride = array.shape[1]
    shape = staged, (width + LINE_BYTES) // 8
    return Side(layout, ports, array.ctypes.data, stride, first_word, stage.reshape(shape), edge)
