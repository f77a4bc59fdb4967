"""The kernel: a program run over a stretch of rows, block by block, in any of the layouts."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from threshold_logic.core.jit import jit, jit_inner
from threshold_logic.core.table import input_mask

from .interpreter import STRIP_BYTES, interpret
from .transposition import TILE_COLUMNS, TILE_ROWS, pack_tile, unpack_tile
from .vectors import copy_bytes

# Layouts: (ports, words) of bits; (rows, ports) of bytes; the rows of the truth table in order;
# (cycles, ports) of bytes, with the last ports fed back from cycle to cycle.
PACKED, ROWS, COUNTING, CYCLES = range(4)

_FAST_COLUMNS = tuple(
    mask - (mask >> 63 << 64) for mask in (input_mask(5 - place, 6) for place in range(6))
)


class Side(NamedTuple):
    """Where one worker finds a job's inputs, or puts its outputs."""

    layout: int
    ports: int
    address: int  # not an array, since Numba would compile again for a read-only one
    stride: int  # between ports if PACKED, else between rows
    first_word: int  # of the truth table, if COUNTING
    stage: Any  # int64 (ports in whole tiles, words): one block, packed
    edge: Any  # a tile's rows and some slack, for where a tile would reach past the stretch


@jit
def run_stretch(
    program: Any,
    memory: Any,
    width: int,
    source: Side,
    sink: Side,
    stream: int,
    start: int,
    stop: int,
) -> None:
    """Simulate rows `start` to `stop`. If either side is PACKED, they are whole strips."""
    code, slots, row = _address(program), _address(memory), start
    while row < stop:
        count = 1 if source.layout == CYCLES else min(8 * width, stop - row)
        size = (count + 8 * STRIP_BYTES - 1) // (8 * STRIP_BYTES) * STRIP_BYTES
        inputs, input_stride = _packed_block(source, row)
        outputs, output_stride = _packed_block(sink, row)
        if source.layout == ROWS:
            _pack(source, row, row + count, stop)
        elif source.layout == COUNTING:
            _count(source, source.first_word + row // 64, size // 8)
        elif source.layout == CYCLES:
            for port in range(source.stride):
                source.stage[port, 0] = 0
                copy_bytes(
                    (source.address + row * source.stride + port, inputs + port * input_stride, 1)
                )
                source.stage[port, 0] = source.stage[port, 0] != 0
        interpret((code, slots, size, inputs, input_stride, outputs, output_stride, stream))
        if sink.layout == ROWS:
            _unpack(sink, row, row + count, stop)
        elif sink.layout == CYCLES:
            for port in range(sink.stride):
                sink.stage[port, 0] &= 1
                copy_bytes(
                    (outputs + port * output_stride, sink.address + row * sink.stride + port, 1)
                )
            for latch in range(sink.ports - sink.stride):
                source.stage[source.stride + latch, 0] = sink.stage[sink.stride + latch, 0]
        row += count


@jit_inner
def _address(array: Any) -> int:
    return int(np.int64(array.ctypes.data))


@jit_inner
def _packed_block(side: Side, row: int) -> tuple[int, int]:
    if side.layout == PACKED:
        return side.address + row // 8, side.stride
    return _address(side.stage), side.stage.strides[0]


@jit_inner
def _count(source: Side, first_word: int, words: int) -> None:
    for port in range(source.ports):
        place, column = source.ports - 1 - port, source.stage[port]
        fixed = _FAST_COLUMNS[place] if place < 6 else 0
        shift = min(place - 6, 63) if place >= 6 else 63
        for word in range(words):
            column[word] = fixed | -((first_word + word) >> shift & 1)


@jit_inner
def _pack(source: Side, start: int, end: int, stop: int) -> None:
    ports, stride = source.ports, source.stage.strides[0]
    for row in range(start, end, TILE_ROWS):
        rows = source.address + row * ports
        if row + TILE_ROWS + TILE_COLUMNS > stop:
            copy_bytes((rows, _address(source.edge), min(stop - row, TILE_ROWS) * ports))
            rows = _address(source.edge)
        for port in range(0, ports, TILE_COLUMNS):
            columns = _address(source.stage) + port * stride + (row - start) // 8
            pack_tile((rows + port, ports, columns, stride, rows + TILE_ROWS * (ports + port)))


@jit_inner
def _unpack(sink: Side, start: int, end: int, stop: int) -> None:
    ports, stride = sink.ports, sink.stage.strides[0]
    for row in range(start, end, TILE_ROWS):
        at_edge = row + TILE_ROWS + TILE_COLUMNS > stop
        rows = _address(sink.edge) if at_edge else sink.address + row * ports
        # The last tile of a row spills into the next rows, so it is written first.
        for port in range((ports - 1) // TILE_COLUMNS * TILE_COLUMNS, -1, -TILE_COLUMNS):
            columns = _address(sink.stage) + port * stride + (row - start) // 8
            unpack_tile((rows + port, ports, columns, stride))
        if at_edge:
            copy_bytes((rows, sink.address + row * ports, min(stop - row, TILE_ROWS) * ports))
