"""The loop that runs a program on one block of rows.

A slot holds one signal for the whole block, `width` bytes of it. Each instruction streams over
its slots, so the cost of decoding it is shared by thousands of rows.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from llvmlite import ir

from threshold_logic.lowering import AND_NODE

from .operations import (
    LOAD,
    OPERAND_COUNTS,
    OPERATIONS,
    RESULT_COUNTS,
    STEP_LENGTHS,
    STOP,
    STORE,
    Operation,
)
from .vectors import I32, I64, LINE_BYTES, REGISTER_BYTES, VectorBuilder, vector_routine

STRIP_BYTES = 128  # what one pass of an instruction's loop covers; widths are multiples of it


@vector_routine
def interpret(
    builder: VectorBuilder, code: Any, slots: Any, width: Any, inputs: Any, input_stride: Any,
    outputs: Any, output_stride: Any, streaming: Any,
) -> None:  # fmt: skip
    """Run `code`. Port p's bytes start at `inputs + p * input_stride`, and outputs likewise."""
    emit = builder.ir
    entry = emit.block
    dispatch, invalid, done = (emit.append_basic_block() for _ in range(3))
    emit.branch(dispatch)
    with emit.goto_block(invalid):
        emit.unreachable()
    emit.position_at_end(dispatch)
    address = emit.phi(I64)
    address.add_incoming(code, entry)
    step = _Step(builder, address, slots, width)
    switch = emit.switch(emit.and_(step.head, I64(0xFF)), invalid)
    switch.add_case(I64(STOP), done)
    for opcode in range(STOP):
        switch.add_case(I64(opcode), block := emit.append_basic_block())
        emit.position_at_end(block)
        if opcode == LOAD:
            step.load_port(inputs, input_stride)
        elif opcode == STORE:
            step.store_port(outputs, output_stride, streaming)
        else:
            step.compute(
                OPERATIONS[opcode], int(RESULT_COUNTS[opcode]), int(OPERAND_COUNTS[opcode])
            )
        address.add_incoming(emit.add(address, I64(4 * int(STEP_LENGTHS[opcode]))), emit.block)
        emit.branch(dispatch)
    emit.position_at_end(done)
    emit.fence("seq_cst")  # streamed stores must land before another thread reads them


class _Step:
    """Writes the code for the instruction at an address."""

    def __init__(self, builder: VectorBuilder, address: Any, slots: Any, width: Any) -> None:
        self._builder, self._emit = builder, builder.ir
        self._address, self._slots, self._width = address, slots, width
        self._register = ir.VectorType(I32, REGISTER_BYTES // 4)
        # Row n spells out the four bits of n, each as a whole word, ready to be broadcast.
        self._masks = builder.table("masks", [-(n >> i & 1) for n in range(16) for i in range(4)])
        self.head = self._field(0)

    def load_port(self, inputs: Any, stride: Any) -> None:
        target = self._slot(1)
        source, upcoming = self._row(inputs, stride, 2), self._row(inputs, stride, 3)
        for index, offset in enumerate(self._offsets(STRIP_BYTES)):
            value = self._builder.load(self._register, source, offset)
            self._builder.store(value, target, offset, REGISTER_BYTES)
            if index * REGISTER_BYTES % LINE_BYTES == 0:
                self._builder.prefetch(upcoming, offset)

    def store_port(self, outputs: Any, stride: Any, streaming: Any) -> None:
        source, mask, target = self._slot(1), self._mask(0), self._row(outputs, stride, 2)
        with self._emit.if_else(self._emit.icmp_signed("!=", streaming, I64(0))) as branches:
            writers = self._builder.stream, self._builder.store
            for branch, write in zip(branches, writers, strict=True):
                with branch:
                    for offset in self._offsets(STRIP_BYTES):
                        write(self._read(source, offset, mask), target, offset)

    def compute(self, operation: Operation, results: int, operands: int) -> None:
        targets = [self._slot(1 + i) for i in range(results)]
        sources = [self._slot(1 + results + i) for i in range(operands)]
        masks = [self._mask(i) if operation.inverts else None for i in range(operands)]
        for offset in self._offsets(STRIP_BYTES if operands <= 4 else REGISTER_BYTES):
            read = [self._read(s, offset, mask) for s, mask in zip(sources, masks, strict=True)]
            for value, target in zip(self._apply(operation, read), targets, strict=True):
                self._builder.store(value, target, offset, REGISTER_BYTES)

    def _apply(self, operation: Operation, operands: list[Any]) -> list[Any]:
        network, values = operation.network, [self._register(None), *operands]

        def value(literal: int) -> Any:
            return self._emit.not_(values[literal >> 1]) if literal & 1 else values[literal >> 1]

        for node in range(len(values), len(network)):
            combine = self._emit.and_ if network.kinds[node] == AND_NODE else self._emit.xor
            values.append(combine(value(network.left[node]), value(network.right[node])))
        return [value(result) for result in operation.results]

    def _offsets(self, strip: int) -> Iterator[Any]:
        with self._builder.loop(self._width, strip) as start:
            for within in range(0, strip, REGISTER_BYTES):
                yield self._emit.add(start, I64(within))

    def _read(self, slot: Any, offset: Any, mask: Any) -> Any:
        value = self._builder.load(self._register, slot, offset, REGISTER_BYTES)
        return value if mask is None else self._emit.xor(value, mask)

    def _field(self, index: int) -> Any:
        return self._emit.zext(self._builder.load(I32, self._address, I64(4 * index), 4), I64)

    def _row(self, base: Any, stride: Any, field: int) -> Any:
        return self._emit.add(base, self._emit.mul(self._field(field), stride))

    def _slot(self, field: int) -> Any:
        return self._row(self._slots, self._width, field)

    def _mask(self, operand: int) -> Any:
        """All ones if the operand is inverted, else zeros."""
        emit, (group, bit) = self._emit, divmod(operand, 4)
        row = emit.and_(emit.lshr(self.head, I64(4 + 4 * group)), I64(0xF0))
        word = self._builder.load(I32, self._masks, emit.add(row, I64(4 * bit)), 4)
        single = emit.insert_element(self._register(ir.Undefined), word, I32(0))
        return self._builder.shuffle(single, single, [0] * self._register.count)
