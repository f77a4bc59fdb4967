"""Sixty-four sums side by side, one for each bit of a word, as LLVM vectors for any processor."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

BLOCK = 8  # floats in a vector
_WORD = ir.IntType(64)
_BITS = ir.VectorType(ir.IntType(1), 64)


class _Lanes(types.Type):  # type: ignore[misc]
    def __init__(self, bits: int) -> None:
        self.bits = bits
        super().__init__(f"Lanes{bits}")


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, lanes: _Lanes) -> None:
        super().__init__(manager, lanes, ir.VectorType(ir.IntType(lanes.bits), 64))


def _routine(declare: Callable[..., Any]) -> Callable[..., Any]:
    """A routine for compiled code. `declare` gives its signature and what writes its code."""
    routine: Callable[..., Any] = intrinsic(declare)
    return routine


def _spread(builder: Any, value: Any, kind: Any) -> Any:
    element = value if value.type == kind.element else builder.trunc(value, kind.element)
    first = builder.insert_element(kind(None), element, _WORD(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), kind.count)(None))


def _filler(lanes: _Lanes) -> Callable[[int], Any]:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return _spread(builder, arguments[0], context.get_value_type(lanes))

    return _routine(lambda _context, _value: (lanes(types.int64), generate))


short_sums, long_sums = _filler(_Lanes(16)), _filler(_Lanes(32))


@_routine
def add_where(_context: Any, sums: Any, _word: Any, _weight: Any) -> Any:
    """The sums, with a weight added where a word has a one."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        before, word, weight = arguments
        added = builder.add(before, _spread(builder, weight, before.type))
        return builder.select(builder.bitcast(word, _BITS), added, before)

    return sums(sums, types.int64, types.int64), generate


@_routine
def above(_context: Any, sums: Any, _bound: Any) -> Any:
    """The word that has a one for each sum above a bound."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        bounds = _spread(builder, arguments[1], arguments[0].type)
        return builder.bitcast(builder.icmp_signed(">", arguments[0], bounds), _WORD)

    return types.int64(sums, types.int64), generate


@_routine
def largest(_context: Any, sums: Any, _word: Any, _sign: Any) -> Any:
    """The largest of `sign * sum` where a word has a one; if nowhere, the least a lane can hold."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        values, word, sign = arguments
        kind = values.type
        signed = builder.mul(values, _spread(builder, sign, kind))
        least = _spread(builder, _WORD(-1 << sums.bits - 1), kind)
        name = f"llvm.vector.reduce.smax.v64i{sums.bits}"
        shape = ir.FunctionType(kind.element, [kind])
        reduce = cgutils.get_or_insert_function(builder.module, shape, name)
        chosen = builder.select(builder.bitcast(word, _BITS), signed, least)
        return builder.sext(builder.call(reduce, [chosen]), _WORD)

    return types.int64(sums, types.int64, types.int64), generate


@_routine
def ones(_context: Any, _word: Any) -> Any:
    """The number of ones in a word."""
    return types.int64(types.int64), lambda _c, builder, _s, words: builder.ctpop(words[0])


@_routine
def add_multiple(_context: Any, target: Any, source: Any, _factor: Any, _size: Any) -> Any:
    """Add a multiple of one row of floats to another, in whole blocks that cover `size`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        kind = ir.VectorType(ir.DoubleType(), BLOCK)
        pairs = zip(signature.args[:2], arguments, strict=False)
        rows = [context.make_array(row)(context, builder, value).data for row, value in pairs]
        factors = _spread(builder, arguments[2], kind)
        with cgutils.for_range_slice(builder, _WORD(0), arguments[3], _WORD(BLOCK)) as (at, _):
            ours, theirs = (builder.bitcast(builder.gep(r, [at]), kind.as_pointer()) for r in rows)
            added = builder.fmul(builder.load(theirs, align=8), factors)
            builder.store(builder.fadd(builder.load(ours, align=8), added), ours, align=8)

    return types.void(target, source, types.float64, types.int64), generate
