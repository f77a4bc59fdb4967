"""A network compiled for the kernel, and the sharing of its jobs among threads."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from threshold_logic.lowering import LogicNetwork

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
from .vectors import LINE_BYTES

_STRIP_ROWS = 8 * STRIP_BYTES
_WIDEST = 4096
_CACHE_BYTES = 400 << 10  # about what a core's second-level cache keeps
_MOST_SLOT_BYTES = 16 << 20
_BYTES_PER_DISPATCH = 8192  # an instruction moves enough that a mispredicted jump is cheap
_BYTES_PER_TASK = 1 << 31  # some hundredths of a second, so that Ctrl-C is seen
_BYTES_PER_THREAD = 1 << 26  # less is done before another thread has started
_STREAMING_BYTES = 8 << 20  # a larger result would only flush the caches
_NO_BYTES = np.zeros(0, np.uint8)


class Program:
    """Computes some literals of a network. One program serves any number of threads."""

    def __init__(self, network: LogicNetwork, literals: Sequence[int]) -> None:
        self._inputs, self._outputs = network.source_count, len(literals)
        steps = list_steps(*simplified_cover(graph_of(network, literals)))
        links = link(steps)
        # Output by output suits trees, and the netlist's own order suits arrays.
        as_written = np.flatnonzero(steps.tape[steps.starts[:-1]] != LOAD).astype(np.int32)
        stores = as_written[len(as_written) - len(literals) :]
        programs = [
            assemble(steps, links, order_for(steps, links, goals))
            for goals in (stores, stores[::-1].copy(), as_written)
        ]
        self._code, self._slots = min(programs, key=lambda program: program[1])
        self._steps = max(1, len(steps.starts) - 1)
        self._moves = max(1, len(steps.tape) - self._steps)  # slots read and written, roughly

    def run(self, words: NDArray[np.uint64], threads: int) -> NDArray[np.uint64]:
        """From (inputs, words), each row contiguous, to (outputs, words)."""
        count = words.shape[1]
        if 8 * count < STRIP_BYTES:
            return self.run(_padded(words), 1)[:, :count].copy()
        return self._to_packed(PACKED, words, 0, count, threads)

    def sweep(self, first_word: int, count: int, threads: int) -> NDArray[np.uint64]:
        """Some words of the truth table, as (outputs, words)."""
        if 8 * count < STRIP_BYTES:
            return self.sweep(first_word, STRIP_BYTES // 8, 1)[:, :count].copy()
        return self._to_packed(COUNTING, _NO_BYTES, first_word, count, threads)

    def run_rows(self, rows: NDArray[np.bool_], result: NDArray[np.bool_], threads: int) -> None:
        """Fill (rows, outputs) from (rows, inputs). `result` is contiguous."""
        layout, data = ROWS, rows
        if not rows.flags.c_contiguous:
            if rows.strides[0] == 1:  # stored by column, as data frames are
                layout, data = PACKED, _padded(np.packbits(rows.T, axis=1, bitorder="little"))
            else:
                data = np.ascontiguousarray(rows)
        width = self._width(len(rows), staged=self._inputs + self._outputs)

        def worker() -> Callable[[int, int], None]:
            source = _side(layout, self._inputs, data, width)
            return self._runner(width, source, _side(ROWS, self._outputs, result, width))

        self._share(worker, len(rows), width, threads)

    def run_cycles(
        self, rows: NDArray[np.bool_], result: NDArray[np.bool_], state: Sequence[int]
    ) -> list[int]:
        """Fill (cycles, outputs) from contiguous (cycles, inputs), and return the last state."""
        source = _side(CYCLES, self._inputs, rows, STRIP_BYTES)
        latches = source.stage[rows.shape[1] : self._inputs, 0]
        latches[:] = state
        run = self._runner(STRIP_BYTES, source, _side(CYCLES, self._outputs, result, STRIP_BYTES))
        step = max(1, _BYTES_PER_TASK // (4 * STRIP_BYTES * self._moves))
        share_out(lambda: run, _stretches(len(rows), step), 1)
        return [int(word) & 1 for word in latches]

    def _to_packed(
        self, layout: int, data: NDArray[Any], first_word: int, count: int, threads: int
    ) -> NDArray[np.uint64]:
        result = _aligned(8 * self._outputs * count).view(np.uint64).reshape(self._outputs, count)
        stream = result.nbytes >= _STREAMING_BYTES and 8 * count % LINE_BYTES == 0
        width = self._width(64 * count, staged=0 if layout == PACKED else self._inputs)

        def worker() -> Callable[[int, int], None]:
            source = _side(layout, self._inputs, data, width, first_word)
            return self._runner(width, source, _side(PACKED, self._outputs, result, width), stream)

        self._share(worker, 64 * count // _STRIP_ROWS * _STRIP_ROWS, width, threads)
        if 64 * count % _STRIP_ROWS:  # the last strip overlaps the one before it
            worker()(64 * count - _STRIP_ROWS, 64 * count)
        return result

    def _width(self, rows: int, staged: int) -> int:
        """The bytes of a slot: what fits the cache, unless dispatch would then dominate."""
        width = max(
            _CACHE_BYTES // max(1, self._slots + staged),
            _BYTES_PER_DISPATCH * self._steps // self._moves,
        )
        width = min(width, _WIDEST, _MOST_SLOT_BYTES // max(1, self._slots + staged))
        return STRIP_BYTES * max(1, min(width // STRIP_BYTES, -(-rows // _STRIP_ROWS)))

    def _runner(
        self, width: int, source: Side, sink: Side, stream: bool = False
    ) -> Callable[[int, int], None]:
        slots = _aligned(self._slots * width)

        def run(start: int, stop: int) -> None:
            addresses = self._code.ctypes.data, slots.ctypes.data
            run_stretch(*addresses, width, source, sink, start, stop, int(stream))

        return run

    def _share(
        self, worker: Callable[[], Callable[[int, int], None]], rows: int, width: int, threads: int
    ) -> None:
        block_bytes, blocks = self._moves * width, -(-rows // (8 * width))
        threads = max(1, min(threads, blocks, blocks * block_bytes // _BYTES_PER_THREAD))
        fair_share = blocks if threads == 1 else blocks // (16 * threads)
        step = 8 * width * max(1, min(fair_share, _BYTES_PER_TASK // block_bytes))
        share_out(worker, _stretches(rows, step), threads)


def _stretches(rows: int, step: int) -> list[tuple[int, int]]:
    return [(start, min(start + step, rows)) for start in range(0, rows, step)]


def _aligned(size: int) -> NDArray[np.uint8]:
    memory = np.empty(size + LINE_BYTES, np.uint8)
    start = -memory.ctypes.data % LINE_BYTES
    return memory[start : start + size]


def _padded(columns: NDArray[Any]) -> NDArray[Any]:
    """Packed columns, lengthened with zeros to whole strips."""
    per_strip = STRIP_BYTES // columns.itemsize
    result = np.zeros((len(columns), -(-columns.shape[1] // per_strip) * per_strip), columns.dtype)
    result[:, : columns.shape[1]] = columns
    return result


def _side(layout: int, ports: int, array: NDArray[Any], width: int, first_word: int = 0) -> Side:
    staged = 0 if layout == PACKED else -(-ports // TILE_COLUMNS) * TILE_COLUMNS
    # An odd number of lines per port spreads a tile's columns over the cache's sets.
    stage = _aligned(staged * (width + LINE_BYTES)).view(np.int64)
    edge, stride = _NO_BYTES, array.strides[0]
    if layout in (ROWS, CYCLES):
        edge = np.empty(TILE_ROWS * ports + TILE_COLUMNS, np.uint8)
        stride = array.shape[1]
    shape = staged, (width + LINE_BYTES) // 8
    return Side(layout, ports, array.ctypes.data, stride, first_word, stage.reshape(shape), edge)
