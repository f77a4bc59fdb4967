"""Turning rows of bytes into packed columns and back, a tile of 128 rows by 32 columns at a time.

Eight rows fold into one byte per column with shifts. That leaves an eighth of the data for the
shuffles that bring each column's sixteen bytes together.
"""

from __future__ import annotations

from functools import reduce
from typing import Any

from llvmlite import ir

from .vectors import I8, I32, I64, VectorBuilder, vector_routine

TILE_ROWS, TILE_COLUMNS = 128, 32
_BYTES, _WORDS = ir.VectorType(I8, 32), ir.VectorType(I32, 8)
_HALF = ir.VectorType(I8, 16)
_BYTES_PER_PREFETCH = 64


@vector_routine
def pack_tile(
    builder: VectorBuilder, rows: Any, row_stride: Any, columns: Any, column_stride: Any, ahead: Any
) -> None:
    """Write 16 bytes to each of 32 columns, and prefetch a tile's worth of bytes at `ahead`."""
    emit, ones = builder.ir, _BYTES([1] * 32)
    groups = []
    for group in range(16):
        bits = []
        for bit in range(8):
            row = builder.load(_BYTES, rows, emit.mul(row_stride, I64(8 * group + bit)))
            # NumPy takes any byte but 0 in a bool array as true.
            row = emit.select(emit.icmp_unsigned("<", row, ones), row, ones)
            bits.append(emit.shl(emit.bitcast(row, _WORDS), _WORDS([bit] * 8)))
        groups.append(emit.bitcast(reduce(emit.or_, bits), _BYTES))
        for line in range(0, 8 * TILE_COLUMNS, _BYTES_PER_PREFETCH):
            builder.prefetch(ahead, I64(8 * TILE_COLUMNS * group + line))
    for column, pair in enumerate(_transposed(builder, groups)):
        for half in range(2):
            packed = builder.shuffle(pair, pair, list(range(16 * half, 16 * half + 16)))
            builder.store(packed, columns, emit.mul(column_stride, I64(column + 16 * half)))


@vector_routine
def unpack_tile(
    builder: VectorBuilder, rows: Any, row_stride: Any, columns: Any, column_stride: Any
) -> None:
    """Write 32 bytes to each of 128 rows, first row first."""
    emit = builder.ir

    def half(column: int) -> Any:
        return builder.load(_HALF, columns, emit.mul(column_stride, I64(column)))

    pairs = [builder.shuffle(half(c), half(c + 16), list(range(32))) for c in range(16)]
    for group, octets in enumerate(_transposed(builder, pairs)):
        for bit in range(8):
            shifted = emit.lshr(emit.bitcast(octets, _WORDS), _WORDS([bit] * 8))
            row = emit.and_(shifted, _WORDS([0x01010101] * 8))
            builder.store(row, rows, emit.mul(row_stride, I64(8 * group + bit)))


def _transposed(builder: VectorBuilder, vectors: list[Any]) -> list[Any]:
    """Transpose two 16 by 16 byte matrices, one in each half of the vectors, by interleaving."""
    low = [half + i + second for half in (0, 16) for i in range(8) for second in (0, 32)]
    high = [pick + 8 for pick in low]
    for _ in range(4):
        pairs = zip(vectors[:8], vectors[8:], strict=True)
        vectors = [builder.shuffle(a, b, picks) for a, b in pairs for picks in (low, high)]
    return vectors
