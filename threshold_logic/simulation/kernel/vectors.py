"""Vector instructions for Numba, written as LLVM types so that they suit any processor."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.extending import intrinsic

I8, I32, I64 = ir.IntType(8), ir.IntType(32), ir.IntType(64)
LINE_BYTES = 64
_FEATURES = cpu_target.target_context.codegen().magic_tuple()[2].split(",")
REGISTER_BYTES = 64 if "+avx512f" in _FEATURES else 32 if "+avx" in _FEATURES else 16


class VectorBuilder:
    """An LLVM builder with loads, stores and loops over addresses that are plain integers."""

    def __init__(self, builder: Any) -> None:
        self.ir = builder

    def pointer(self, kind: Any, base: Any, offset: Any) -> Any:
        """A pointer to `kind`, `offset` bytes past an address."""
        start = self.ir.inttoptr(base, I8.as_pointer())
        return self.ir.bitcast(self.ir.gep(start, [offset]), kind.as_pointer())

    def load(self, kind: Any, base: Any, offset: Any, align: int = 1) -> Any:
        """Read a value."""
        return self.ir.load(self.pointer(kind, base, offset), align=align)

    def store(self, value: Any, base: Any, offset: Any, align: int = 1) -> Any:
        """Write a value."""
        return self.ir.store(value, self.pointer(value.type, base, offset), align=align)

    def stream(self, value: Any, base: Any, offset: Any) -> None:
        """Write an aligned register past the caches."""
        store = self.store(value, base, offset, REGISTER_BYTES)
        store.set_metadata("nontemporal", self.ir.module.add_metadata([I32(1)]))

    def prefetch(self, base: Any, offset: Any) -> None:
        """Start fetching a line into the second-level cache. Any address is safe."""
        kind = ir.FunctionType(ir.VoidType(), [I8.as_pointer(), I32, I32, I32])
        function = self.ir.module.declare_intrinsic("llvm.prefetch", [I8.as_pointer()], kind)
        self.ir.call(function, [self.pointer(I8, base, offset), I32(0), I32(2), I32(1)])

    def shuffle(self, first: Any, second: Any, picks: list[int]) -> Any:
        """Pick elements from two vectors laid end to end."""
        return self.ir.shuffle_vector(first, second, ir.VectorType(I32, len(picks))(picks))

    @contextmanager
    def loop(self, stop: Any, step: int) -> Iterator[Any]:
        """Repeat the code written inside for offsets 0, step, ... below `stop`, at least once."""
        before = self.ir.block
        body, after = self.ir.append_basic_block(), self.ir.append_basic_block()
        self.ir.branch(body)
        self.ir.position_at_end(body)
        offset = self.ir.phi(I64)
        offset.add_incoming(I64(0), before)
        yield offset
        following = self.ir.add(offset, I64(step))
        offset.add_incoming(following, self.ir.block)
        self.ir.cbranch(self.ir.icmp_unsigned("<", following, stop), body, after)
        self.ir.position_at_end(after)

    def table(self, name: str, values: list[int]) -> Any:
        """The address of a constant array of 32-bit integers."""
        constant = ir.ArrayType(I32, len(values))(values)
        return self.ir.ptrtoint(cgutils.global_constant(self.ir, name, constant), I64)


def vector_routine(write: Callable[..., None]) -> Callable[..., None]:
    """Turn `write(builder, *values)` into a routine that compiled code calls with one tuple.

    All of the tuple's items are 64-bit integers.
    """
    count = len(inspect.signature(write).parameters) - 1

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        write(VectorBuilder(builder), *cgutils.unpack_tuple(builder, arguments[0]))

    def declare(_context: Any, _arguments: Any) -> tuple[Any, Any]:
        return types.void(types.UniTuple(types.int64, count)), generate

    routine: Callable[..., None] = intrinsic(declare)
    return routine


@vector_routine
def copy_bytes(builder: VectorBuilder, source: Any, target: Any, size: Any) -> None:
    """Copy between addresses."""
    ends = (builder.pointer(I8, address, I64(0)) for address in (target, source))
    cgutils.raw_memcpy(builder.ir, *ends, size, 1)
